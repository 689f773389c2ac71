# Preemption.
apiVersion: schedsim/v1
kind: Scenario
until: 19.3s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [1229-000.dump.json]
events:
  - {at: 1s, create: {apiVersion: batch/v1, kind: Job, metadata: {name: job6}, spec: {parallelism: 8, completions: 10, completionMode: Indexed, podReplacementPolicy: Failed, template: {metadata: {labels: {app: job6}, annotations: {schedsim/duration: 5s}}, spec: {terminationGracePeriodSeconds: 2, priorityClassName: high, tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 4}], restartPolicy: Never, containers: [{name: c, image: 'app:v1', resources: {requests: {cpu: 1000m}}}]}}}}}
