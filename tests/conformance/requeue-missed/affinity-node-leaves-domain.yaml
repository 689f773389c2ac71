# A node leaves the zone that a placed pod's anti-affinity closes.
# That does not wake the waiter p4, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: affinity-node-leaves-domain
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {topology.kubernetes.io/zone: a}}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3}, spec: {containers: [{name: c}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: a}}}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: a}}, spec: {containers: [{name: c}]}}
events:
  - {at: 3s, patch: {kind: Node, name: n1}, with: {metadata: {labels: {topology.kubernetes.io/zone: null}}}}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin, labels: {app: a}}, spec: {containers: [{name: c}]}}}
