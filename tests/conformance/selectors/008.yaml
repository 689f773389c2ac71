apiVersion: schedsim/v1
kind: Scenario
name: blank-spread
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b, disk: hdd, rack: r1, generation: '5'}}, status: {allocatable: {cpu: 3920m, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: c, disk: hdd, generation: '12'}}, status: {allocatable: {cpu: 16, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a, disk: ssd, rack: r3}}, status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: b, disk: hdd, rack: r3}}, status: {allocatable: {cpu: 16, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 200Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 512Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 512Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 512Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 2Gi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 2Gi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 2Gi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 64Mi}}}], nodeName: n4}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 64Mi}}}], topologySpreadConstraints: [{maxSkew: 3, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}]}}}
