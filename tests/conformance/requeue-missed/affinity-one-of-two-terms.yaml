# A pod that matches one of the waiter's two anti-affinity terms is deleted.
# That does not wake the waiter, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: affinity-one-of-two-terms
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: a}}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: a}}, spec: {containers: [{name: c}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: waiter}, spec: {containers: [{name: c}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: a}}}, {topologyKey: zone, labelSelector: {matchLabels: {app: b}}}]}}}}
events:
  - {at: 3s, delete: {kind: Pod, name: p1}, gracePeriod: 0s}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin}, spec: {containers: [{name: c}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: a}}}, {topologyKey: zone, labelSelector: {matchLabels: {app: b}}}]}}}}}
