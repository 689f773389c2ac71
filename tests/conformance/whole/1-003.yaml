# Node failure.
apiVersion: schedsim/v1
kind: Scenario
until: 36.6s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [1-003.dump.json]
events:
  - {at: 1s, failNode: {name: n3}}
