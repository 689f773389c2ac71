# Rollout, then rollout.
apiVersion: schedsim/v1
kind: Scenario
until: 15.3s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [1-004.dump.json]
events:
  - {at: 1s, patch: {kind: Deployment, name: dep0}, with: {spec: {template: {metadata: {labels: {app: dep0}}, spec: {terminationGracePeriodSeconds: 3, priorityClassName: low, tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 1}], containers: [{name: c, image: 'app:v2', resources: {requests: {cpu: 500m}}}]}}}}}
  - {at: 8s, patch: {kind: StatefulSet, name: sta1}, with: {spec: {template: {metadata: {labels: {app: sta1}}, spec: {terminationGracePeriodSeconds: 3, priorityClassName: low, tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 4}], containers: [{name: c, image: 'app:v1', resources: {requests: {cpu: 1000m}}}]}}}}}
