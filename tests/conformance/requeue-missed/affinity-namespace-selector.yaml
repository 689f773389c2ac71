# A pod comes to match a waiter's affinity, which selects its namespace by label.
# That does not wake the waiter p3, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: affinity-namespace-selector
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: other, labels: {team: x}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {topology.kubernetes.io/zone: a}}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3}, spec: {containers: [{name: c}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{namespaceSelector: {matchLabels: {team: x}}, topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: a}}}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, namespace: other}, spec: {containers: [{name: c}], nodeName: n1}}
events:
  - {at: 3s, patch: {kind: Pod, namespace: other, name: p4}, with: {metadata: {labels: {app: a}}}}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin}, spec: {containers: [{name: c}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{namespaceSelector: {matchLabels: {team: x}}, topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: a}}}]}}}}}
