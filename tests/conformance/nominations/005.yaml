apiVersion: schedsim/v1
kind: Scenario
name: terminating-victims
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-1000}, value: 1000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: minus-10}, value: -10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-10}, value: 10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-2000}, value: 2000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-100}, value: 100}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-500}, value: 500}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db}, status: {observedGeneration: 1, disruptionsAllowed: 0, expectedPods: 7, currentHealthy: 7, desiredHealthy: 7}, spec: {minAvailable: 7, selector: {matchLabels: {app: db}}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1536Mi}}}], nodeName: n1, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:34:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}], nodeName: n1, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:21:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1000m, memory: 1Gi}}}], nodeName: n1}, status: {phase: Running, startTime: '2020-01-01T00:33:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 512Mi}}}], nodeName: n1, priorityClassName: plus-2000}, status: {phase: Running, startTime: '2020-01-01T00:14:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}], nodeName: n1, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:54:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1536Mi}}}], nodeName: n1, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:28:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2500m, memory: 1Gi}}}], nodeName: n2, priorityClassName: plus-500}, status: {phase: Running, startTime: '2020-01-01T00:55:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1250m, memory: 512Mi}}}], nodeName: n2, priorityClassName: plus-500}, status: {phase: Running, startTime: '2020-01-01T00:39:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 512Mi}}}], nodeName: n2, priorityClassName: plus-500}, status: {phase: Running, startTime: '2020-01-01T00:19:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1536Mi}}}], nodeName: n3, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:26:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1536Mi}}}], nodeName: n3, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:11:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p12, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 512Mi}}}], nodeName: n3, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:31:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p13, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 1Gi}}}], nodeName: n3, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:48:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p14, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2750m, memory: 512Mi}}}], nodeName: n4, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:35:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p15, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1250m, memory: 512Mi}}}], nodeName: n4, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:20:00Z'}}
events:
  - {at: 500ms, gracePeriod: 10m, delete: {kind: Pod, namespace: default, name: p2}}
  - {at: 500ms, gracePeriod: 10m, delete: {kind: Pod, namespace: default, name: p3}}
  - {at: 500ms, gracePeriod: 10m, delete: {kind: Pod, namespace: default, name: p10}}
  - {at: 500ms, gracePeriod: 10m, delete: {kind: Pod, namespace: default, name: p11}}
  - {at: 500ms, gracePeriod: 10m, delete: {kind: Pod, namespace: default, name: p12}}
  - {at: 500ms, gracePeriod: 10m, delete: {kind: Pod, namespace: default, name: p13}}
  - {at: 500ms, gracePeriod: 10m, delete: {kind: Pod, namespace: default, name: p14}}
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: probe}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1000m, memory: 1Gi}}}], priorityClassName: plus-1000}}}
