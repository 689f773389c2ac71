# A node joins, where only a placed pod's anti-affinity held the waiter back.
# That does not wake the waiter p2, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: affinity-new-node
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {topology.kubernetes.io/zone: a}}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1}, spec: {containers: [{name: c}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: a}}}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: a}}, spec: {containers: [{name: c}]}}
events:
  - {at: 3s, create: {apiVersion: v1, kind: Node, metadata: {name: n3}, status: {allocatable: {pods: 110}}}}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin, labels: {app: a}}, spec: {containers: [{name: c}]}}}
