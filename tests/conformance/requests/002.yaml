apiVersion: schedsim/v1
kind: Scenario
name: resizes
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b, rack: r2, generation: '3'}}, status: {allocatable: {cpu: 16, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, disk: hdd, rack: r2, generation: '8'}}, status: {allocatable: {cpu: 2, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: b, disk: ssd, rack: r4, generation: '8'}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: b, disk: hdd, generation: '10', spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: b, disk: hdd, rack: r2, generation: '5'}}, status: {allocatable: {cpu: 4, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: a, disk: hdd, rack: r1, generation: '12'}}, status: {allocatable: {cpu: 8, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: cache, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 200Mi}}}], nodeName: n2}, status: {containerStatuses: [{name: main, image: app, imageID: '', resources: {requests: {memory: 64Mi}}}], phase: Running, conditions: [{type: PodResizePending, status: 'True', reason: Infeasible}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 200Mi}}}], nodeName: n4}, status: {containerStatuses: [{name: main, image: app, imageID: '', resources: {requests: {cpu: 50m, memory: 1Gi}}, allocatedResources: {cpu: 333m, memory: 512Mi}}], phase: Running, conditions: [{type: PodResizePending, status: 'True', reason: Deferred}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 900Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 64Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}], nodeName: n4}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: db, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}]}}}
