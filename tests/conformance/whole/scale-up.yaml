# A large scale-up goes at the client's rate.
apiVersion: schedsim/v1
kind: Scenario
until: 30.1s
model: {podStartup: 3s, nodeMonitorGracePeriod: 10s}
objects: [scale-up.dump.json]
events:
  - {at: 1s, patch: {kind: Deployment, name: web}, with: {spec: {replicas: 300}}}
