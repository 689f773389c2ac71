# Scaling, then rollout.
apiVersion: schedsim/v1
kind: Scenario
until: 42.1s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [1229-012.dump.json]
events:
  - {at: 1s, patch: {kind: Deployment, name: dep3}, with: {spec: {replicas: 1}}}
  - {at: 8s, patch: {kind: Deployment, name: dep2}, with: {spec: {template: {metadata: {labels: {app: dep2}}, spec: {terminationGracePeriodSeconds: 1, priorityClassName: mid, tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 4}], topologySpreadConstraints: [{labelSelector: {matchLabels: {app: dep2}}, topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}], containers: [{name: c, image: 'app:v1', resources: {requests: {cpu: 1000m}}}]}}}}}
