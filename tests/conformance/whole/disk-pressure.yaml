# A node under pressure takes no pods.
apiVersion: schedsim/v1
kind: Scenario
until: 32.1s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [disk-pressure.dump.json]
events:
  - {at: 1s, patch: {kind: Node, name: n1}, with: {status: {conditions: [{type: Ready, status: 'True'}, {type: DiskPressure, status: 'True'}]}}}
  - {at: 3s, patch: {kind: Deployment, name: dep}, with: {spec: {replicas: 2}}}
