# A namespace comes to match the namespaceSelector of a waiter's affinity.
# That does not wake the waiter p2, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: affinity-namespace-relabelled
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: other}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {topology.kubernetes.io/zone: a}}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: a}, namespace: other}, spec: {containers: [{name: c}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{namespaceSelector: {matchLabels: {team: x}}, topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: a}}}]}}}}
events:
  - {at: 3s, patch: {kind: Namespace, name: other}, with: {metadata: {labels: {team: x}}}}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin, labels: {app: a}, namespace: other}, spec: {containers: [{name: c}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{namespaceSelector: {matchLabels: {team: x}}, topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: a}}}]}}}}}
