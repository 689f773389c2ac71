# Rollout.
apiVersion: schedsim/v1
kind: Scenario
until: 32.8s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [1229-007.dump.json]
events:
  - {at: 1s, patch: {kind: StatefulSet, name: sta1}, with: {spec: {template: {metadata: {labels: {app: sta1}}, spec: {terminationGracePeriodSeconds: 3, priorityClassName: mid, tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 1}], containers: [{name: c, image: 'app:v2', resources: {requests: {cpu: 500m}}}]}}}}}
