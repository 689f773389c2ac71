apiVersion: schedsim/v1
kind: Scenario
name: blank-spread
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: c, disk: hdd, rack: r4, generation: '5'}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: a, rack: r2}}, status: {allocatable: {cpu: 4, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a, disk: ssd, generation: '1'}}, status: {allocatable: {cpu: 3920m, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: c, disk: hdd, rack: r2, generation: '12'}}, status: {allocatable: {cpu: 2, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1Gi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 200Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 64Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 1Gi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 2Gi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m}}}], nodeName: n2}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 64Mi}}}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}, matchLabelKeys: [version]}, {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}]}}}
scheduler: {release: '1.33'}
