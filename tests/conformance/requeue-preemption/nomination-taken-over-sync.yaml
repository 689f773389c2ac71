# A pod of higher priority chooses the same victims, and the first preemptor loses the node to it.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: nomination-taken-over-sync
until: 15s
scheduler: {featureGates: {SchedulerAsyncPreemption: false}, config: {podInitialBackoffSeconds: 1, podMaxBackoffSeconds: 1}}
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: dire}, value: 2000}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim-n1-1}, spec: {nodeName: n1, terminationGracePeriodSeconds: 600, containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim-n1-2}, spec: {nodeName: n1, terminationGracePeriodSeconds: 600, containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: preemptor}, spec: {priorityClassName: urgent, containers: [{name: c, image: app, resources: {requests: {cpu: '4'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: needs-ssd}, spec: {nodeSelector: {disk: ssd}, containers: [{name: c, image: app, ports: [{containerPort: 8080, hostPort: 8080}]}]}}
events:
  - {at: 3s, create: {apiVersion: v1, kind: Pod, metadata: {name: usurper}, spec: {priorityClassName: dire, containers: [{name: c, image: app, resources: {requests: {cpu: '3'}}}]}}}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: modest}, spec: {containers: [{name: c, image: app, resources: {requests: {cpu: '1'}}}]}}}
  - {at: 9s, patch: {kind: Node, name: n1}, with: {metadata: {labels: {disk: ssd}}}}
  - {at: 12s, delete: {kind: Pod, name: victim-n1-1}, gracePeriod: 0s}
