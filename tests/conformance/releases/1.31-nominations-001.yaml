apiVersion: schedsim/v1
kind: Scenario
name: room-held-for-nominees
until: 6s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-1000}, value: 1000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-100}, value: 100}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-10}, value: 10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: minus-10}, value: -10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-999}, value: 999}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n7, labels: {kubernetes.io/hostname: n7, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 1536Mi}}}], nodeName: n1, priorityClassName: plus-100}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 1536Mi}}}], nodeName: n2, priorityClassName: plus-10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 1Gi}}}], nodeName: n3, priorityClassName: plus-100}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 1Gi}}}], nodeName: n4, priorityClassName: plus-10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 512Mi}}}], nodeName: n5, priorityClassName: plus-10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 512Mi}}}], nodeName: n6, priorityClassName: plus-100}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 1Gi}}}], nodeName: n7, priorityClassName: minus-10}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: nominee-n7, labels: {app: nominee}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2750m}}}], nodeSelector: {kubernetes.io/hostname: n7}, priorityClassName: plus-999}}}
  - {at: 2s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: probe}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1000m, memory: 1Gi}}}], priorityClassName: plus-1000}}}
scheduler: {release: '1.31'}
