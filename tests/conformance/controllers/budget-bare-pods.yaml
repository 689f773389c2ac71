# Without owners, only a whole number in minAvailable allows anything.
apiVersion: schedsim/v1
kind: Scenario
name: budget-bare-pods
until: 1800s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: bare-0, labels: {app: bare}}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: bare-1, labels: {app: bare}}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: bare-2, labels: {app: bare}}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: bare-3, labels: {app: bare}}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: neither}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-0}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, minAvailable: 0}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-2}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, minAvailable: 2}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-9}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, minAvailable: 9}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-0-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, minAvailable: 0%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-30-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, minAvailable: 30%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-50-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, minAvailable: 50%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: min-100-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, minAvailable: 100%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-0}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, maxUnavailable: 0}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-2}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, maxUnavailable: 2}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-9}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, maxUnavailable: 9}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-0-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, maxUnavailable: 0%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-30-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, maxUnavailable: 30%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-50-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, maxUnavailable: 50%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: max-100-percent}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [bare]}]}, maxUnavailable: 100%}}
events:
  - {at: 600s, patch: {kind: Pod, name: bare-0}, with: {metadata: {labels: {app: other}}}}
  - {at: 1200s, patch: {kind: Pod, name: bare-1}, with: {status: {phase: Succeeded, conditions: []}}}
