# Node failure.
apiVersion: schedsim/v1
kind: Scenario
until: 24.5s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [1-005.dump.json]
events:
  - {at: 1s, failNode: {name: n3}}
