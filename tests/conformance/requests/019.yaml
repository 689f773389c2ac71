apiVersion: schedsim/v1
kind: Scenario
name: pod-level-defaults
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a, disk: hdd, rack: r3, generation: '10'}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: c, disk: ssd, rack: r3, generation: '1'}}, status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: b, disk: hdd, rack: r2}}, status: {allocatable: {cpu: 8, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a, disk: ssd, rack: r3, generation: '1'}}, status: {allocatable: {cpu: 3920m, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, disk: hdd, rack: r2}}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, disk: ssd, rack: r1, generation: '12', spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n7, labels: {kubernetes.io/hostname: n7, topology.kubernetes.io/zone: b, rack: r1, generation: '5', spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: cache, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 200Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 2Gi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 512Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 150m}}}], nodeName: n1, initContainers: [{name: setup, image: app}], resources: {requests: {memory: 900Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 50m}, limits: {cpu: 200m}}}, {name: c1, image: app, resources: {requests: {cpu: '0'}}}], nodeName: n1, resources: {}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: web, version: v2}}, spec: {containers: [{name: c0, image: app}], nodeName: n3, resources: {limits: {cpu: 1100m}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 512Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: db, version: v1}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: '0'}}}], nodeName: n4, initContainers: [{name: sidecar, image: app, resources: {requests: {cpu: 150m, memory: 100Mi}}, restartPolicy: Always}, {name: setup, image: app, resources: {requests: {cpu: 150m, memory: 100Mi}, limits: {memory: 250Mi}}}], resources: {limits: {cpu: 1100m}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 64Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p12, labels: {app: db, version: v1}}, spec: {containers: [{name: c0, image: app}], nodeName: n6, initContainers: [{name: setup, image: app, resources: {limits: {cpu: 200m, memory: 250Mi}}}], resources: {requests: {cpu: 700m}, limits: {cpu: 1100m, memory: 1500Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p13, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 2Gi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p14, labels: {app: db, version: v1, canary: 'true'}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: '0', memory: 100Mi}}}, {name: c1, image: app, resources: {requests: {cpu: 50m, memory: 100Mi}, limits: {cpu: 200m, memory: 250Mi}}}], nodeName: n5, initContainers: [{name: setup, image: app, resources: {requests: {memory: 100Mi}}}], resources: {requests: {memory: 900Mi}, limits: {cpu: 1100m}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p15, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p16, labels: {app: db, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 150m}, limits: {cpu: 200m, memory: 250Mi}}}, {name: c1, image: app, resources: {requests: {memory: 100Mi}}}], nodeName: n6, resources: {limits: {cpu: 1100m, memory: 1500Mi}}}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: web, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 150m, memory: 100Mi}, limits: {cpu: 200m, memory: 250Mi}}}, {name: c1, image: app}], initContainers: [{name: sidecar, image: app, resources: {requests: {cpu: 150m, memory: 100Mi}}, restartPolicy: Always}], resources: {requests: {memory: 900Mi}, limits: {memory: 1500Mi}}}}}
