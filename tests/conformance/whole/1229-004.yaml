# Rollout, then node failure.
apiVersion: schedsim/v1
kind: Scenario
until: 46.2s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [1229-004.dump.json]
events:
  - {at: 1s, patch: {kind: Deployment, name: dep0}, with: {spec: {template: {metadata: {labels: {app: dep0}}, spec: {terminationGracePeriodSeconds: 4, priorityClassName: low, tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 3}], containers: [{name: c, image: 'app:v2', resources: {requests: {cpu: 1500m}}}]}}}}}
  - {at: 4s, failNode: {name: n2}}
