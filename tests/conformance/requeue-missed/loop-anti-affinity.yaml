# A victim's successor is bound against the anti-affinity of the pod that is nominated there.
# So where victims come back, their preemptor can preempt for ever.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: loop-anti-affinity
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: a}}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim, labels: {app: a}}, spec: {containers: [{name: c}], nodeName: n1, terminationGracePeriodSeconds: 600}}
  - {apiVersion: v1, kind: Pod, metadata: {name: nominee}, spec: {containers: [{name: c}], priorityClassName: urgent, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: a}}}]}}}}
events:
  - {at: 3s, create: {apiVersion: v1, kind: Pod, metadata: {name: successor, labels: {app: a}}, spec: {containers: [{name: c}], terminationGracePeriodSeconds: 600}}}
  - {at: 6s, delete: {kind: Pod, name: victim}, gracePeriod: 0s}
