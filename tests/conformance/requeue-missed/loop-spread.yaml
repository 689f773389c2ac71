# A victim's successor fills the domain that a nominated pod is to spread into.
# So where victims come back, their preemptor can preempt for ever.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: loop-spread
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: a}}, status: {allocatable: {pods: 110, cpu: 1}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim, labels: {app: a}}, spec: {containers: [{name: c}], nodeName: n1, terminationGracePeriodSeconds: 600}}
  - {apiVersion: v1, kind: Pod, metadata: {name: slow-victim}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], nodeName: n1, terminationGracePeriodSeconds: 600}}
  - {apiVersion: v1, kind: Pod, metadata: {name: nominee, labels: {app: a}}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], priorityClassName: urgent, topologySpreadConstraints: [{minDomains: 2, topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}}]}}
events:
  - {at: 3s, create: {apiVersion: v1, kind: Pod, metadata: {name: successor, labels: {app: a}}, spec: {containers: [{name: c}], terminationGracePeriodSeconds: 600}}}
  - {at: 6s, delete: {kind: Pod, name: slow-victim}, gracePeriod: 0s}
