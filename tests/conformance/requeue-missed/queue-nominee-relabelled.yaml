# A nominated pod sheds the label that the waiter shuns.
# That does not wake the waiter, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: queue-nominee-relabelled
until: 14s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: a}}, status: {allocatable: {pods: 110, cpu: 1}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], nodeName: n1, terminationGracePeriodSeconds: 600}}
  - {apiVersion: v1, kind: Pod, metadata: {name: nominee, labels: {app: a}}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], priorityClassName: urgent}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: a}}, spec: {containers: [{name: c}], nodeName: n1, priorityClassName: urgent}}
events:
  - {at: 3s, create: {apiVersion: v1, kind: Pod, metadata: {name: waiter}, spec: {containers: [{name: c}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: a}}}]}}}}}
  - {at: 6s, delete: {kind: Pod, name: p1}, gracePeriod: 0s}
  - {at: 9s, patch: {kind: Pod, name: nominee}, with: {metadata: {labels: {app: null}}}}
  - {at: 12s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin}, spec: {containers: [{name: c}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: a}}}]}}}}}
