# A pod that counts towards the skew starts to terminate.
# That does not wake the waiter p1, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: spread-pod-terminates
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {topology.kubernetes.io/zone: a}}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: a}}, spec: {containers: [{name: c}], topologySpreadConstraints: [{minDomains: 2, topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: a}}, spec: {containers: [{name: c}], nodeName: n2}}
events:
  - {at: 3s, delete: {kind: Pod, name: p3}, gracePeriod: 10m}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin, labels: {app: a}}, spec: {containers: [{name: c}], topologySpreadConstraints: [{minDomains: 2, topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}}]}}}
