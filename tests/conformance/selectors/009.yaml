apiVersion: schedsim/v1
kind: Scenario
name: blank-affinity
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: red, labels: {stage: prod}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: blue, labels: {stage: test}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, disk: ssd, rack: r4, generation: '10'}}, status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, disk: hdd, rack: r2, generation: '12'}}, status: {allocatable: {cpu: 3920m, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a, disk: hdd, rack: r1, generation: new}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: c, disk: ssd, rack: r4, spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: c, disk: ssd, rack: r4, generation: '10'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 512Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n3, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack, labelSelector: {}, matchLabelKeys: [version], namespaceSelector: {matchLabels: {}}}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db, version: v2}, namespace: blue}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 1Gi}}}], nodeName: n1, affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone, labelSelector: {}, namespaceSelector: {matchExpressions: []}}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 2Gi}}}], nodeName: n5, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: db, version: v1, canary: 'true'}, namespace: red}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 2Gi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: db, version: v2}, namespace: red}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 900Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: db, version: v1}, namespace: red}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 900Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 1Gi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m}}}], nodeName: n3}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 900Mi}}}], affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 90, podAffinityTerm: {topologyKey: rack, labelSelector: {matchLabels: {}}}}]}}}}}
