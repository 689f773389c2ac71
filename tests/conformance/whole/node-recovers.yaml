# A StatefulSet's pod comes back once its failed node does.
apiVersion: schedsim/v1
kind: Scenario
until: 49.1s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [node-recovers.dump.json]
events:
  - {at: 1s, failNode: {name: n1}}
  - {at: 20s, recoverNode: {name: n1}}
