# A small zone that has lost most of its nodes is not emptied.
apiVersion: schedsim/v1
kind: Scenario
until: 44.0s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [zone-mostly-lost.dump.json]
events:
  - {at: 1s, failNode: {name: n1}}
  - {at: 2s, failNode: {name: n2}}
  - {at: 3s, failNode: {name: n3}}
