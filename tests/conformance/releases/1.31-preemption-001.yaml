apiVersion: schedsim/v1
kind: Scenario
name: mixed-priorities
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-1000}, value: 1000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: minus-10}, value: -10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-100}, value: 100}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-10}, value: 10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-500}, value: 500}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: b}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: b}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 512Mi}}}], nodeName: n1, priorityClassName: plus-1000}, status: {phase: Running, startTime: '2020-01-01T00:27:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}], nodeName: n1}, status: {phase: Running, startTime: '2020-01-01T00:38:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1750m, memory: 1Gi}}}], nodeName: n1, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:28:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}], nodeName: n1, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:57:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1000m, memory: 1Gi}}}], nodeName: n1, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:25:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 512Mi}}}], nodeName: n2, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:12:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1000m, memory: 1Gi}}}], nodeName: n2, priorityClassName: plus-500}, status: {phase: Running, startTime: '2020-01-01T00:59:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 512Mi}}}], nodeName: n2}, status: {phase: Running, startTime: '2020-01-01T00:14:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1Gi}}}], nodeName: n3, priorityClassName: plus-500}, status: {phase: Running, startTime: '2020-01-01T00:37:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1750m, memory: 1Gi}}}], nodeName: n3, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:13:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 512Mi}}}], nodeName: n3}, status: {phase: Running, startTime: '2020-01-01T00:29:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p12, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}], nodeName: n3, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:32:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p13, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 1536Mi}}}], nodeName: n3, priorityClassName: plus-1000}, status: {phase: Running, startTime: '2020-01-01T00:34:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p14, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}], nodeName: n3, priorityClassName: plus-500}, status: {phase: Running, startTime: '2020-01-01T00:53:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p15, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1Gi}}}], nodeName: n4}, status: {phase: Running, startTime: '2020-01-01T00:04:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p16, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1536Mi}}}], nodeName: n4, priorityClassName: plus-500}, status: {phase: Running, startTime: '2020-01-01T00:18:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p17, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 1536Mi}}}], nodeName: n4, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:03:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p18, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1250m, memory: 1Gi}}}], nodeName: n4, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:20:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p19, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1250m, memory: 512Mi}}}], nodeName: n4, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:43:00Z'}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: probe}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 3000m, memory: 1Gi}}}], priorityClassName: plus-1000}}}
scheduler: {release: '1.31'}
