# An evicted index that may not be retried.
apiVersion: schedsim/v1
kind: Scenario
until: 45.1s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [index-fails.dump.json]
events:
  - {at: 1s, drain: {kind: Node, name: n1}}
