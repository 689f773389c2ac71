apiVersion: schedsim/v1
kind: Scenario
name: pod-level-defaults
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, disk: ssd, generation: '10'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110, hugepages-2Mi: 128Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, disk: hdd, rack: r1, spot: 'true'}}, status: {allocatable: {cpu: 3920m, memory: 16Gi, pods: 110, hugepages-2Mi: 128Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: b, disk: hdd, rack: r4, generation: '3'}}, status: {allocatable: {cpu: 3920m, memory: 7901Mi, pods: 110, hugepages-2Mi: 256Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: b, disk: ssd, rack: r3, generation: new, spot: 'true'}}, status: {allocatable: {cpu: 3920m, memory: 16Gi, pods: 110, hugepages-2Mi: 256Mi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: b, disk: ssd, rack: r2, generation: new}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110, hugepages-2Mi: 256Mi}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 200Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 64Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 150m, memory: 100Mi}}}], nodeName: n1, resources: {requests: {cpu: 700m}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: web, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 200Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 2Gi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache, version: v2}}, spec: {containers: [{name: c0, image: app, resources: {limits: {memory: 250Mi, hugepages-2Mi: 64Mi, cpu: 200m}}}], nodeName: n3, initContainers: [{name: setup, image: app, resources: {requests: {cpu: '0'}}}], resources: {requests: {cpu: 700m}, limits: {cpu: 1100m}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 1Gi}}}], nodeName: n2}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: web, version: v1}}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 150m, memory: 100Mi}, limits: {hugepages-2Mi: 64Mi, cpu: 200m}}}, {name: c1, image: app, resources: {requests: {cpu: '0', memory: 100Mi}}}], resources: {limits: {cpu: 1100m, memory: 1500Mi, hugepages-2Mi: 128Mi}}}}}
