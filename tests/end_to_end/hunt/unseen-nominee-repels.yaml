# A preemptor is deleted before the watch shows its nomination, which repelled p4.
apiVersion: schedsim/v1
kind: Scenario
until: 6m
model:
  kubelet: false
  controllers: false
  costs:
    attempt: 100ms
    watch: 100ms
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {topology.kubernetes.io/zone: a}}
  status: {allocatable: {pods: 110, cpu: 1}}
- apiVersion: v1
  kind: Pod
  metadata: {name: p2}
  spec: {containers: [{name: c}], nodeName: n1, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: a}}}]}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: p4}
  spec: {containers: [{name: c}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: a}}}]}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: urgent, labels: {app: a}}
  spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], priority: 10}
events:
- at: 50ms
  delete: {kind: Pod, name: urgent}
  gracePeriod: 0s
