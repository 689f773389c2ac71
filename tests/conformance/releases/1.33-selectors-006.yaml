apiVersion: schedsim/v1
kind: Scenario
name: blank-node-terms
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b, disk: ssd, rack: r3, generation: '10'}}, status: {allocatable: {cpu: 8, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: a, disk: hdd, rack: r3, generation: '3', spot: 'true'}}, status: {allocatable: {cpu: 3920m, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: b, disk: ssd, rack: r2, generation: '10'}}, status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: b, disk: hdd, rack: r2}}, status: {allocatable: {cpu: 4, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: a, generation: '1'}}, status: {allocatable: {cpu: 3920m, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 1Gi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 2Gi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 2Gi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 512Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 64Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 1Gi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 2Gi}}}], nodeName: n3}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 900Mi}}}], affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 30, preference: {}}, {weight: 5, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}], requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}, {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}]}}}}}}
scheduler: {release: '1.33'}
