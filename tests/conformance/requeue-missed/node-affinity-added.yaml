# A node comes to meet the profile's addedAffinity.
# That does not wake the waiter, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: node-affinity-added
until: 8s
model: {kubelet: false, controllers: false}
scheduler: {config: {profiles: [{pluginConfig: [{name: NodeAffinity, args: {addedAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}]}]}}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: waiter}, spec: {containers: [{name: c}]}}
events:
  - {at: 3s, patch: {kind: Node, name: n1}, with: {metadata: {labels: {zone: a}}}}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin}, spec: {containers: [{name: c}]}}}
