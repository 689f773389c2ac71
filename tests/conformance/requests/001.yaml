apiVersion: schedsim/v1
kind: Scenario
name: pod-level-defaults.overhead
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: sandbox, overhead: {podFixed: {cpu: 250m, memory: 120Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b, rack: r4, generation: '1', spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, disk: ssd, rack: r4, generation: '8', spot: 'true'}}, status: {allocatable: {cpu: 16, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: b, disk: ssd, rack: r4, generation: '12', spot: 'true'}}, status: {allocatable: {cpu: 16, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: c, disk: hdd, rack: r1, generation: '8'}}, status: {allocatable: {cpu: 16, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: c, rack: r1, generation: new}}, status: {allocatable: {cpu: 8, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: '0'}, limits: {cpu: 200m, memory: 250Mi}}}, {name: c1, image: app, resources: {limits: {cpu: 200m}}}], nodeName: n2, resources: {}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 2Gi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db, version: v2}}, spec: {containers: [{name: c0, image: app}], nodeName: n4, resources: {limits: {memory: 1500Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: cache, version: v1}}, spec: {containers: [{name: c0, image: app}], nodeName: n3, resources: {limits: {cpu: 1100m, memory: 1500Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {memory: 100Mi}, limits: {memory: 250Mi}}}, {name: c1, image: app}], nodeName: n5, initContainers: [{name: setup, image: app, resources: {requests: {cpu: 50m, memory: 100Mi}, limits: {cpu: 200m}}}], resources: {limits: {cpu: 1100m, memory: 1500Mi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 50m, memory: 100Mi}}}, {name: c1, image: app, resources: {requests: {cpu: '0', memory: 100Mi}}}], nodeName: n3, initContainers: [{name: sidecar, image: app, restartPolicy: Always}], resources: {limits: {cpu: 1100m}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: c0, image: app}], nodeName: n2, resources: {}}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: db, version: v2}}, spec: {containers: [{name: c0, image: app}], resources: {limits: {memory: 1500Mi}}, runtimeClassName: sandbox, overhead: {cpu: 250m, memory: 120Mi}}}}
