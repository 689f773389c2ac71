apiVersion: schedsim/v1
kind: Scenario
name: blank-affinity
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: red, labels: {stage: prod}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: blue, labels: {stage: test}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: c, disk: hdd, rack: r4, generation: '12'}}, status: {allocatable: {cpu: 8, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: a, disk: ssd, rack: r3, generation: '3'}}, status: {allocatable: {cpu: 2, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a, disk: ssd, rack: r2, generation: '1', spot: 'true'}}, status: {allocatable: {cpu: 3920m, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: c, disk: hdd, rack: r4, spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: cache, version: v1, canary: 'true'}, namespace: blue}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 900Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 64Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 64Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: db, version: v2}, namespace: red}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 64Mi}}}], nodeName: n1, affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: cache, version: v2}, namespace: red}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 900Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache, version: v1}, namespace: blue}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 1Gi}}}], nodeName: n3, affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 59, podAffinityTerm: {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchExpressions: []}}}]}}}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 512Mi}}}], affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 56, podAffinityTerm: {topologyKey: kubernetes.io/hostname, namespaceSelector: {}}}]}}}}}
