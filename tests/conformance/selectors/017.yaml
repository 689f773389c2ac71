apiVersion: schedsim/v1
kind: Scenario
name: blank-budget
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-1000}, value: 1000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-500}, value: 500}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-100}, value: 100}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-10}, value: 10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: minus-10}, value: -10}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: blank}, status: {observedGeneration: 1, disruptionsAllowed: 0, expectedPods: 15, currentHealthy: 15, desiredHealthy: 15}, spec: {minAvailable: 15, selector: {}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: b}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1250m, memory: 1Gi}}}], nodeName: n1, priorityClassName: plus-500}, status: {phase: Running, startTime: '2020-01-01T00:44:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1536Mi}}}], nodeName: n1, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:53:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1Gi}}}], nodeName: n1, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:35:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 1Gi}}}], nodeName: n1, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:57:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 3500m, memory: 1Gi}}}], nodeName: n2, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:43:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}], nodeName: n2, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:02:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1250m, memory: 1Gi}}}], nodeName: n3, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:17:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}], nodeName: n3, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:12:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 1536Mi}}}], nodeName: n3, priorityClassName: plus-500}, status: {phase: Running, startTime: '2020-01-01T00:32:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1Gi}}}], nodeName: n3, priorityClassName: plus-500}, status: {phase: Running, startTime: '2020-01-01T00:46:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 1536Mi}}}], nodeName: n4}, status: {phase: Running, startTime: '2020-01-01T00:58:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p12}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 1536Mi}}}], nodeName: n4, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:05:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p13, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 1536Mi}}}], nodeName: n5, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:06:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p14}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 512Mi}}}], nodeName: n5}, status: {phase: Running, startTime: '2020-01-01T00:55:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p15, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1536Mi}}}], nodeName: n5, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:49:00Z'}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: probe}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 1Gi}}}], priorityClassName: plus-1000}}}
