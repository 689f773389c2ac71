# Each victim that goes wakes the preemptor, whose nomination keeps a smaller pod out.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: victims-leave-one-by-one-sync
until: 15s
scheduler: {featureGates: {SchedulerAsyncPreemption: false}, config: {podInitialBackoffSeconds: 1, podMaxBackoffSeconds: 1}}
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: dire}, value: 2000}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim-n1-1}, spec: {nodeName: n1, terminationGracePeriodSeconds: 600, containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim-n1-2}, spec: {nodeName: n1, terminationGracePeriodSeconds: 600, containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim-n1-3}, spec: {nodeName: n1, terminationGracePeriodSeconds: 600, containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: modest}, spec: {containers: [{name: c, image: app, resources: {requests: {cpu: '2'}}}]}}
events:
  - {at: 3s, create: {apiVersion: v1, kind: Pod, metadata: {name: preemptor}, spec: {priorityClassName: urgent, containers: [{name: c, image: app, resources: {requests: {cpu: '4'}}}]}}}
  - {at: 6s, delete: {kind: Pod, name: victim-n1-2}, gracePeriod: 0s}
  - {at: 9s, delete: {kind: Pod, name: victim-n1-1}, gracePeriod: 0s}
  - {at: 12s, delete: {kind: Pod, name: victim-n1-3}, gracePeriod: 0s}
