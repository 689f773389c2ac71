# Rollout, then scaling.
apiVersion: schedsim/v1
kind: Scenario
until: 43.9s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [1229-014.dump.json]
events:
  - {at: 1s, patch: {kind: Deployment, name: dep3}, with: {spec: {template: {metadata: {labels: {app: dep3}}, spec: {terminationGracePeriodSeconds: 4, priorityClassName: low, tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 2}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: dep3}}, topologyKey: kubernetes.io/hostname}]}}, containers: [{name: c, image: 'app:v2', resources: {requests: {cpu: 500m}}}]}}}}}
  - {at: 6s, patch: {kind: StatefulSet, name: sta5}, with: {spec: {replicas: 1}}}
