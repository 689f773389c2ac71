# A DaemonSet follows labels and taints, and passes over a cordon.
apiVersion: schedsim/v1
kind: Scenario
name: daemon-set-follows-nodes
until: 4200s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Node, metadata: {name: a0, labels: {zone: a0, group: a}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Node, metadata: {name: a1, labels: {zone: a1, group: a}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Node, metadata: {name: a2, labels: {zone: a2, group: a}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}, spec: {nodeSelector: {group: a}, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: hardy}, spec: {selector: {matchLabels: {app: hardy}}, template: {metadata: {labels: {app: hardy}}, spec: {nodeSelector: {group: a}, tolerations: [{key: gpu, operator: Exists}], containers: [{name: c, image: 'app:v1'}]}}}}
events:
  - {at: 600s, create: {apiVersion: v1, kind: Node, metadata: {name: a3, labels: {zone: a3, group: a}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}, spec: {unschedulable: true}}}
  - {at: 1200s, create: {apiVersion: v1, kind: Node, metadata: {name: a4, labels: {zone: a4, group: a}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}, spec: {taints: [{key: gpu, effect: NoSchedule}]}}}
  - {at: 1800s, patch: {kind: Node, name: a0}, with: {spec: {taints: [{key: gpu, effect: NoSchedule}]}}}
  - {at: 2400s, patch: {kind: Node, name: a1}, with: {spec: {taints: [{key: gpu, effect: NoExecute}]}}}
  - {at: 3000s, patch: {kind: Node, name: a2}, with: {metadata: {labels: {group: none}}}}
  - {at: 3600s, patch: {kind: Node, name: a1}, with: {spec: {taints: null}}}
