# The scales of owners add up, and a pod without one adds nothing.
apiVersion: schedsim/v1
kind: Scenario
name: budget-several-owners
until: 1800s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, replicas: 4, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, replicas: 3, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: bare, labels: {app: bare}}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: neither}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-0}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, minAvailable: 0}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-2}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, minAvailable: 2}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-9}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, minAvailable: 9}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-0-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, minAvailable: 0%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-30-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, minAvailable: 30%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-50-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, minAvailable: 50%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-100-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, minAvailable: 100%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-0}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, maxUnavailable: 0}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-2}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, maxUnavailable: 2}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-9}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, maxUnavailable: 9}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-0-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, maxUnavailable: 0%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-30-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, maxUnavailable: 30%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-50-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, maxUnavailable: 50%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-100-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, db, bare]}]}, maxUnavailable: 100%}}
events:
  - {at: 600s, patch: {kind: Deployment, name: web}, with: {spec: {template: {metadata: {labels: {app: web}, annotations: {schedsim/startup: 1d}}, spec: {containers: [{name: c, image: 'app:v2'}]}}}}}
  - {at: 1200s, delete: {kind: StatefulSet, name: db}}
