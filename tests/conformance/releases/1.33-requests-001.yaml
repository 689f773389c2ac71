apiVersion: schedsim/v1
kind: Scenario
name: pod-level-defaults
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: c, disk: hdd, generation: '1'}}, status: {allocatable: {cpu: 2, memory: 16Gi, pods: 110, hugepages-2Mi: 128Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, rack: r3, generation: '8'}}, status: {allocatable: {cpu: 2, memory: 4Gi, pods: 110, hugepages-2Mi: 128Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: b, rack: r4, generation: new}}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 110, hugepages-2Mi: 128Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a, generation: '5'}}, status: {allocatable: {cpu: 8, memory: 8Gi, pods: 110, hugepages-2Mi: 128Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: a, disk: ssd, rack: r4, generation: '1'}}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 110, hugepages-2Mi: 128Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: a, disk: ssd, rack: r3, generation: '1', spot: 'true'}}, status: {allocatable: {cpu: 3920m, memory: 4Gi, pods: 110, hugepages-2Mi: 128Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n7, labels: {kubernetes.io/hostname: n7, topology.kubernetes.io/zone: a, disk: ssd, rack: r4, generation: '5'}}, status: {allocatable: {cpu: 16, memory: 4Gi, pods: 110, hugepages-2Mi: 256Mi}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 512Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: '0', memory: 100Mi}}}, {name: c1, image: app, resources: {requests: {cpu: '0'}}}], nodeName: n2, initContainers: [{name: sidecar, image: app, resources: {requests: {memory: 100Mi}, limits: {cpu: 200m, memory: 250Mi}}, restartPolicy: Always}], resources: {limits: {cpu: 1100m, memory: 1500Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 64Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 900Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: cache, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 50m, memory: 100Mi}, limits: {cpu: 200m}}}, {name: c1, image: app, resources: {requests: {cpu: 150m}, limits: {memory: 250Mi}}}], nodeName: n4, initContainers: [{name: sidecar, image: app, resources: {requests: {memory: 100Mi}}, restartPolicy: Always}, {name: setup, image: app}], resources: {limits: {memory: 1500Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 200Mi}}}], nodeName: n7}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}], nodeName: n1}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: cache, version: v1}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 50m, memory: 100Mi}}}], resources: {limits: {cpu: 1100m}}}}}
scheduler: {release: '1.33'}
