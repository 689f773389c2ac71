# A lost zone is emptied one node in ten seconds.
apiVersion: schedsim/v1
kind: Scenario
until: 42.1s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [zone-lost.dump.json]
events:
  - {at: 1s, failNode: {selector: {matchLabels: {topology.kubernetes.io/zone: a}}}}
