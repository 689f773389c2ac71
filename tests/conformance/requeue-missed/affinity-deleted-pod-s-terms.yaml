# The pod whose anti-affinity keeps the waiter away is deleted.
# That does not wake the waiter, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: affinity-deleted-pod-s-terms
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: a}}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1}, spec: {containers: [{name: c}], nodeName: n1, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: a}}}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: waiter, labels: {app: a}}, spec: {containers: [{name: c}]}}
events:
  - {at: 3s, delete: {kind: Pod, name: p1}, gracePeriod: 0s}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin, labels: {app: a}}, spec: {containers: [{name: c}]}}}
