# An empty zone stops counting when its only node loses the label that the waiter selects.
# That does not wake the waiter p2, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: spread-node-unselected
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: a, disk: ssd}}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {zone: b, disk: ssd}}, spec: {taints: [{key: a, effect: NoSchedule}]}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: a}}, spec: {containers: [{name: c}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: a}}, spec: {containers: [{name: c}], nodeSelector: {disk: ssd}, topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}}]}}
events:
  - {at: 3s, patch: {kind: Node, name: n2}, with: {metadata: {labels: {disk: null}}}}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin, labels: {app: a}}, spec: {containers: [{name: c}], nodeSelector: {disk: ssd}, topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}}]}}}
