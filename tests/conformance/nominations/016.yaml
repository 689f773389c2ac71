apiVersion: schedsim/v1
kind: Scenario
name: rules-about-nominees
until: 6s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-1000}, value: 1000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-10}, value: 10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: minus-10}, value: -10}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110, example.com/token: 1}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110, example.com/token: 1}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110, example.com/token: 1}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 1Gi}, limits: {example.com/token: 1}}}], nodeName: n1, priorityClassName: plus-10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2000m, memory: 1536Mi}, limits: {example.com/token: 1}}}], nodeName: n2, priorityClassName: minus-10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 512Mi}, limits: {example.com/token: 1}}}], nodeName: n3, priorityClassName: plus-10}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: nominee-n3, labels: {app: nominee}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m}, limits: {example.com/token: 1}}}], nodeSelector: {kubernetes.io/hostname: n3}, priorityClassName: plus-1000, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: probe}}}]}}}}}
  - {at: 2s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: probe}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1Gi}}}], priorityClassName: plus-1000}}}
