# The last peer of a pod that is affine to its own like is deleted from a cordoned node.
# That does not wake the waiter, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: affinity-last-peer
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: a}}, spec: {unschedulable: true}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {zone: b}}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: a}}, spec: {containers: [{name: c}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: waiter, labels: {app: a}}, spec: {containers: [{name: c}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: a}}}]}}}}
events:
  - {at: 3s, delete: {kind: Pod, name: p1}, gracePeriod: 0s}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin, labels: {app: b}}, spec: {containers: [{name: c}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: b}}}]}}}}}
