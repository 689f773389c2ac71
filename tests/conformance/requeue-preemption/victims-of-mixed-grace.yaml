# On one node all victims go at once. On the other one lingers, and one is terminating beforehand.
apiVersion: schedsim/v1
kind: Scenario
name: victims-of-mixed-grace
until: 15s
scheduler: {config: {podInitialBackoffSeconds: 1, podMaxBackoffSeconds: 1}}
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: dire}, value: 2000}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim-n1-1}, spec: {nodeName: n1, terminationGracePeriodSeconds: 0, containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim-n1-2}, spec: {nodeName: n1, terminationGracePeriodSeconds: 0, containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim-n1-3}, spec: {nodeName: n1, terminationGracePeriodSeconds: 0, containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {zone: n2}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim-n2-1}, spec: {nodeName: n2, terminationGracePeriodSeconds: 0, containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim-n2-2}, spec: {nodeName: n2, terminationGracePeriodSeconds: 600, containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim-n2-3}, spec: {nodeName: n2, terminationGracePeriodSeconds: 600, containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim-n2-4}, spec: {nodeName: n2, terminationGracePeriodSeconds: 0, containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: giant}, spec: {containers: [{name: c, image: app, resources: {requests: {cpu: '64'}}}]}}
events:
  - {at: 3s, create: {apiVersion: v1, kind: Pod, metadata: {name: first}, spec: {priorityClassName: urgent, nodeSelector: {zone: n1}, containers: [{name: c, image: app, resources: {requests: {cpu: '4'}}}]}}}
  - {at: 3s, delete: {kind: Pod, name: victim-n2-3}}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: {priorityClassName: urgent, nodeSelector: {zone: n2}, containers: [{name: c, image: app, resources: {requests: {cpu: '4'}}}]}}}
  - {at: 9s, delete: {kind: Pod, name: victim-n2-2}, gracePeriod: 0s}
  - {at: 12s, delete: {kind: Pod, name: victim-n2-3}, gracePeriod: 0s}
