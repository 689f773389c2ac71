apiVersion: schedsim/v1
kind: Scenario
name: blank-service
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Service, metadata: {name: blank, namespace: default}, spec: {ports: [{port: 80}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: c, disk: hdd, rack: r3, generation: '5', spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: c, disk: ssd, rack: r2, generation: '10'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a, rack: r1, generation: '8'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: b, disk: ssd, rack: r4, generation: '1', spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: b, disk: ssd}}, status: {allocatable: {cpu: 3920m, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: a, disk: hdd, rack: r2, generation: '12'}}, status: {allocatable: {cpu: 3920m, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 200Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 1Gi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 64Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 900Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 200Mi}}}], nodeName: n6}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 900Mi}}}]}}}
