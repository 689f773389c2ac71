# Every form of budget over a ReplicaSet with unready and terminating pods.
apiVersion: schedsim/v1
kind: Scenario
name: budget-replica-set
until: 2400s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, replicas: 7, template: {metadata: {labels: {app: web}}, spec: {terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-0, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-1, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-2, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-3, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-4, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-5, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'False'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-6, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'False'}]}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: neither}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-0}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, minAvailable: 0}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-2}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, minAvailable: 2}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-9}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, minAvailable: 9}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-0-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, minAvailable: 0%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-30-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, minAvailable: 30%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-50-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, minAvailable: 50%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-100-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, minAvailable: 100%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-0}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, maxUnavailable: 0}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-2}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, maxUnavailable: 2}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-9}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, maxUnavailable: 9}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-0-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, maxUnavailable: 0%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-30-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, maxUnavailable: 30%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-50-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, maxUnavailable: 50%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-100-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, maxUnavailable: 100%}}
events:
  - {at: 600s, delete: {kind: Pod, name: web-0}}
  - {at: 1200s, patch: {kind: ReplicaSet, name: web}, with: {spec: {replicas: 11}}}
  - {at: 1800s, patch: {kind: ReplicaSet, name: web}, with: {spec: {replicas: 0}}}
