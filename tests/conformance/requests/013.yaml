apiVersion: schedsim/v1
kind: Scenario
name: pod-level-defaults
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a, disk: hdd, generation: new, spot: 'true'}}, status: {allocatable: {cpu: 3920m, memory: 4Gi, pods: 110, hugepages-2Mi: 128Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, rack: r2, generation: '3'}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110, hugepages-2Mi: 128Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: c, disk: hdd, rack: r1, generation: '3', spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110, hugepages-2Mi: 256Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: b, disk: ssd, rack: r3}}, status: {allocatable: {cpu: 2, memory: 7901Mi, pods: 110, hugepages-2Mi: 128Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: c, disk: ssd, generation: '8'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110, hugepages-2Mi: 128Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: b, disk: ssd, rack: r2}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110, hugepages-2Mi: 256Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n7, labels: {kubernetes.io/hostname: n7, topology.kubernetes.io/zone: c, rack: r3, generation: new, spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110, hugepages-2Mi: 512Mi}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: cache, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {memory: 100Mi}}}, {name: c1, image: app, resources: {requests: {memory: 100Mi}, limits: {cpu: 200m}}}], nodeName: n6, initContainers: [{name: setup, image: app, resources: {requests: {cpu: 150m}}}], resources: {}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 512Mi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: web, version: v1}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 150m}, limits: {hugepages-2Mi: 64Mi, cpu: 200m}}}], nodeName: n6, initContainers: [{name: sidecar, image: app, resources: {requests: {cpu: 50m}}, restartPolicy: Always}], resources: {limits: {cpu: 1100m, hugepages-2Mi: 128Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: db, version: v1}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: '0'}}}], nodeName: n5, resources: {limits: {hugepages-2Mi: 128Mi, cpu: 1100m}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: '0', memory: 100Mi}}}], nodeName: n6, resources: {limits: {memory: 1500Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: web, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {memory: 100Mi}}}], nodeName: n3, initContainers: [{name: sidecar, image: app, resources: {requests: {cpu: 150m, memory: 100Mi}, limits: {cpu: 200m, memory: 250Mi}}, restartPolicy: Always}], resources: {limits: {cpu: 1100m, hugepages-2Mi: 128Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: web, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 2Gi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 200Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: web, version: v1}}, spec: {containers: [{name: c0, image: app, resources: {requests: {memory: 100Mi}}}], nodeName: n6, initContainers: [{name: sidecar, image: app, resources: {limits: {cpu: 200m}}, restartPolicy: Always}], resources: {limits: {memory: 1500Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: cache, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 2Gi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p12, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 512Mi}}}], nodeName: n1}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: cache, version: v1}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 150m}, limits: {hugepages-2Mi: 64Mi, cpu: 200m}}}], initContainers: [{name: sidecar, image: app, resources: {requests: {memory: 100Mi}}, restartPolicy: Always}], resources: {limits: {cpu: 1100m}}}}}
