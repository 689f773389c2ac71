# The same with no pod to spare.
apiVersion: schedsim/v1
kind: Scenario
name: rollout-no-gap
until: 2400s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, replicas: 5, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 50%, maxUnavailable: 0}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}, maxUnavailable: 30%}}
events:
  - {at: 600s, patch: {kind: Deployment, name: web}, with: {spec: {template: {metadata: {labels: {app: web}, annotations: {schedsim/startup: 1d}}, spec: {containers: [{name: c, image: 'app:v2'}]}}}}}
  - {at: 1200s, patch: {kind: Deployment, name: web}, with: {spec: {replicas: 10}}}
  - {at: 1800s, patch: {kind: Deployment, name: web}, with: {spec: {template: {metadata: {labels: {app: web}, annotations: {schedsim/startup: 0s}}, spec: {containers: [{name: c, image: 'app:v3'}]}}}}}
