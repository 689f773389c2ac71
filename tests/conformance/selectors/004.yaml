apiVersion: schedsim/v1
kind: Scenario
name: blank-spread
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a, disk: hdd, rack: r1, generation: '10'}}, status: {allocatable: {cpu: 2, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, rack: r3, generation: '8'}}, status: {allocatable: {cpu: 8, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a, disk: hdd, rack: r2, generation: '1'}}, status: {allocatable: {cpu: 4, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: c, disk: ssd, rack: r3, generation: '3'}}, status: {allocatable: {cpu: 8, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: c, disk: hdd, generation: '10'}}, status: {allocatable: {cpu: 4, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, disk: hdd, rack: r4, generation: '1'}}, status: {allocatable: {cpu: 4, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 200Mi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 200Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 64Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 1Gi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: cache, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 2Gi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 64Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 900Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 200Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 2Gi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 1Gi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 64Mi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p12, labels: {app: db, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 512Mi}}}], nodeName: n5}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 900Mi}}}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {}}, matchLabelKeys: [absent]}, {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}]}}}
