apiVersion: schedsim/v1
kind: Scenario
name: preempting-beside-nominees
until: 7s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-1000}, value: 1000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-100}, value: 100}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-500}, value: 500}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-10}, value: 10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: minus-10}, value: -10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-999}, value: 999}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-1500}, value: 1500}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 1Gi}}}], nodeName: n1, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:31:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2500m, memory: 1Gi}}}], nodeName: n1}, status: {phase: Running, startTime: '2020-01-01T00:17:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 1536Mi}}}], nodeName: n1}, status: {phase: Running, startTime: '2020-01-01T00:54:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1250m, memory: 1536Mi}}}], nodeName: n2, priorityClassName: plus-500}, status: {phase: Running, startTime: '2020-01-01T00:04:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 1Gi}}}], nodeName: n2, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:01:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1250m, memory: 1Gi}}}], nodeName: n2, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:59:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1000m, memory: 1Gi}}}], nodeName: n3, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:40:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2500m, memory: 1Gi}}}], nodeName: n3, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:52:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}], nodeName: n3, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:57:00Z'}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: nominee-n2, labels: {app: nominee}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 3000m}}}], nodeSelector: {kubernetes.io/hostname: n2}, priorityClassName: plus-999}}}
  - {at: 2s, create: {apiVersion: v1, kind: Pod, metadata: {name: nominee-n1, labels: {app: nominee}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m}}}], nodeSelector: {kubernetes.io/hostname: n1}, priorityClassName: plus-1500}}}
  - {at: 3s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: probe}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1000m, memory: 1Gi}}}], priorityClassName: plus-1000}}}
