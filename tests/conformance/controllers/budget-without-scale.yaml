# A Job has no scale, so budgets that need one allow nothing.
apiVersion: schedsim/v1
kind: Scenario
name: budget-without-scale
until: 1200s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: work}, spec: {parallelism: 4, completions: 4, template: {metadata: {labels: {app: work}}, spec: {restartPolicy: Never, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: neither}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-0}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, minAvailable: 0}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-2}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, minAvailable: 2}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-9}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, minAvailable: 9}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-0-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, minAvailable: 0%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-30-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, minAvailable: 30%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-50-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, minAvailable: 50%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-100-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, minAvailable: 100%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-0}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, maxUnavailable: 0}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-2}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, maxUnavailable: 2}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-9}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, maxUnavailable: 9}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-0-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, maxUnavailable: 0%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-30-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, maxUnavailable: 30%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-50-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, maxUnavailable: 50%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-100-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [work]}]}, maxUnavailable: 100%}}
events:
  - {at: 600s, patch: {kind: Job, name: work}, with: {spec: {parallelism: 2}}}
