apiVersion: schedsim/v1
kind: Scenario
name: pod-level-defaults
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a, disk: ssd, rack: r2, generation: '1'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, disk: hdd, rack: r4}}, status: {allocatable: {cpu: 16, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, disk: hdd, rack: r2, generation: '3'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a, disk: ssd, rack: r4, generation: '1', spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: b, disk: ssd, rack: r3, generation: new}}, status: {allocatable: {cpu: 2, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: b, disk: ssd, rack: r2}}, status: {allocatable: {cpu: 2, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n7, labels: {kubernetes.io/hostname: n7, topology.kubernetes.io/zone: b, rack: r3, generation: '8', spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n8, labels: {kubernetes.io/hostname: n8, topology.kubernetes.io/zone: c, disk: hdd, rack: r1, generation: '3'}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: cache, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {memory: 100Mi}, limits: {cpu: 200m}}}], nodeName: n7, initContainers: [{name: setup, image: app, resources: {requests: {cpu: 50m, memory: 100Mi}, limits: {cpu: 200m}}}], resources: {requests: {cpu: 700m}, limits: {cpu: 1100m, memory: 1500Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 200Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: cache, version: v1}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: '0', memory: 100Mi}, limits: {cpu: 200m}}}, {name: c1, image: app, resources: {requests: {cpu: 50m}}}], nodeName: n5, initContainers: [{name: setup, image: app}], resources: {limits: {cpu: 1100m}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: c0, image: app, resources: {requests: {memory: 100Mi}}}, {name: c1, image: app, resources: {requests: {cpu: 50m, memory: 100Mi}, limits: {memory: 250Mi}}}], nodeName: n4, resources: {limits: {cpu: 1100m, memory: 1500Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 512Mi}}}], nodeName: n8}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: web, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {limits: {cpu: 200m}}}, {name: c1, image: app, resources: {requests: {cpu: 50m}, limits: {memory: 250Mi}}}], nodeName: n7, initContainers: [{name: sidecar, image: app, resources: {requests: {memory: 100Mi}, limits: {cpu: 200m}}, restartPolicy: Always}], resources: {requests: {memory: 900Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app}], nodeName: n8}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: db, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 50m}}}, {name: c1, image: app, resources: {requests: {memory: 100Mi}}}], nodeName: n1, initContainers: [{name: setup, image: app, resources: {limits: {memory: 250Mi}}}], resources: {requests: {memory: 900Mi}, limits: {cpu: 1100m}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: cache, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 150m}}}, {name: c1, image: app, resources: {requests: {memory: 100Mi}, limits: {cpu: 200m}}}], nodeName: n7, resources: {}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p12, labels: {app: web, version: v1}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 150m, memory: 100Mi}}}, {name: c1, image: app, resources: {requests: {cpu: 50m}}}], nodeName: n2, resources: {limits: {memory: 1500Mi}}}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: '0'}}}, {name: c1, image: app, resources: {requests: {cpu: 150m}}}], resources: {limits: {cpu: 1100m}}}}}
scheduler: {release: '1.31'}
