# A NoExecute taint deletes the pods that do not tolerate it, whatever their budget.
apiVersion: schedsim/v1
kind: Scenario
name: taint-evicts
until: 1200s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Node, metadata: {name: t1, labels: {zone: t1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, replicas: 1, template: {metadata: {labels: {app: web}}, spec: {nodeSelector: {zone: n1}, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-0, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}, spec: {nodeName: t1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: hardy, labels: {app: hardy}}, spec: {nodeName: t1, tolerations: [{key: gpu, operator: Exists}], containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: brief, labels: {app: brief}}, spec: {nodeName: t1, tolerations: [{key: gpu, operator: Exists, effect: NoExecute, tolerationSeconds: 1}], containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, minAvailable: 1}}
events:
  - {at: 600s, patch: {kind: Node, name: t1}, with: {spec: {taints: [{key: gpu, effect: NoExecute}]}}}
