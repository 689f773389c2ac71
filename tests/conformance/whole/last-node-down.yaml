# The loss of the last node calls off the evictions.
apiVersion: schedsim/v1
kind: Scenario
until: 59.0s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [last-node-down.dump.json]
events:
  - {at: 1s, failNode: {name: n1}}
  - {at: 6s, failNode: {name: n2}}
  - {at: 30s, patch: {kind: Deployment, name: dep}, with: {spec: {replicas: 3}}}
