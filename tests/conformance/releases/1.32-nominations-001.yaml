apiVersion: schedsim/v1
kind: Scenario
name: room-held-for-nominees
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-1000}, value: 1000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-500}, value: 500}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-10}, value: 10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-1500}, value: 1500}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 1536Mi}}}], nodeName: n1, priorityClassName: plus-500}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 1Gi}}}], nodeName: n2, priorityClassName: plus-500}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 1536Mi}}}], nodeName: n3, priorityClassName: plus-10}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: nominee-n3, labels: {app: nominee}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2750m}}}], nodeSelector: {kubernetes.io/hostname: n3}, priorityClassName: plus-1500}}}
  - {at: 2s, create: {apiVersion: v1, kind: Pod, metadata: {name: nominee-n1, labels: {app: nominee}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 3500m}}}], nodeSelector: {kubernetes.io/hostname: n1}, priorityClassName: plus-1000}}}
  - {at: 3s, create: {apiVersion: v1, kind: Pod, metadata: {name: nominee-n2, labels: {app: nominee}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 3500m}}}], nodeSelector: {kubernetes.io/hostname: n2}, priorityClassName: plus-1000}}}
  - {at: 4s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: probe}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 1Gi}}}], priorityClassName: plus-1000}}}
scheduler: {release: '1.32'}
