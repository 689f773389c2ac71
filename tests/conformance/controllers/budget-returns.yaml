# A spent budget returns when the replacement is Ready, and not before.
apiVersion: schedsim/v1
kind: Scenario
name: budget-returns
until: 4200s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: quick}, spec: {selector: {matchLabels: {app: quick}}, replicas: 3, template: {metadata: {labels: {app: quick}}, spec: {containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: quick-0, labels: {app: quick}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: quick, controller: true}]}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: quick-1, labels: {app: quick}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: quick, controller: true}]}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: quick-2, labels: {app: quick}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: quick, controller: true}]}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: slow}, spec: {selector: {matchLabels: {app: slow}}, replicas: 3, template: {metadata: {labels: {app: slow}, annotations: {schedsim/startup: 1d}}, spec: {containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: slow-0, labels: {app: slow}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: slow, controller: true}], annotations: {schedsim/startup: 1d}}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: slow-1, labels: {app: slow}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: slow, controller: true}], annotations: {schedsim/startup: 1d}}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: slow-2, labels: {app: slow}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: slow, controller: true}], annotations: {schedsim/startup: 1d}}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: quick}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [quick]}]}, maxUnavailable: 1}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: slow}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [slow]}]}, maxUnavailable: 1}}
events:
  - {at: 600s, evict: {kind: Pod, name: quick-0}}
  - {at: 1200s, evict: {kind: Pod, name: quick-1}}
  - {at: 1800s, evict: {kind: Pod, name: slow-0}}
  - {at: 2400s, evict: {kind: Pod, name: slow-1}}
  - {at: 3000s, patch: {kind: PodDisruptionBudget, name: slow}, with: {spec: {maxUnavailable: 2}}}
  - {at: 3600s, evict: {kind: Pod, name: slow-1}}
