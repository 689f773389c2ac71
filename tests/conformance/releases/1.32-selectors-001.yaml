apiVersion: schedsim/v1
kind: Scenario
name: blank-spread
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, rack: r1, generation: '10', spot: 'true'}}, status: {allocatable: {cpu: 16, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: c, disk: ssd, rack: r4, generation: new}}, status: {allocatable: {cpu: 8, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: c, disk: hdd, generation: '1', spot: 'true'}}, status: {allocatable: {cpu: 16, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: b, disk: ssd, generation: new, spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: a, disk: ssd, rack: r4, spot: 'true'}}, status: {allocatable: {cpu: 16, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: b, rack: r1, generation: '5'}}, status: {allocatable: {cpu: 3920m, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 64Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 200Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 900Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 900Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 200Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 900Mi}}}], nodeName: n2}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 512Mi}}}], topologySpreadConstraints: [{maxSkew: 2, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {}}}]}}}
scheduler: {release: '1.32'}
