apiVersion: schedsim/v1
kind: Scenario
name: pod-level-defaults
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a, disk: ssd, generation: '5', spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, disk: ssd, generation: '5'}}, status: {allocatable: {cpu: 3920m, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: c, rack: r3, generation: '8', spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a, disk: hdd, rack: r4, generation: '5'}}, status: {allocatable: {cpu: 16, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, disk: hdd, rack: r1, generation: '1'}}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: c, disk: hdd, rack: r3, generation: '1', spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n7, labels: {kubernetes.io/hostname: n7, topology.kubernetes.io/zone: c, disk: ssd, rack: r1, generation: '12', spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 900Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 200Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 200Mi}}}], nodeName: n7}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 512Mi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 2Gi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 512Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: cache, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 150m, memory: 100Mi}}}], nodeName: n6, resources: {requests: {cpu: 700m}, limits: {memory: 1500Mi}}}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: cache, version: v2, canary: 'true'}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 150m, memory: 100Mi}, limits: {memory: 250Mi}}}, {name: c1, image: app, resources: {requests: {cpu: '0', memory: 100Mi}, limits: {cpu: 200m}}}], resources: {limits: {memory: 1500Mi}}}}}
scheduler: {release: '1.32'}
