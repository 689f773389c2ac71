# Under Parallel, no pod waits for another.
apiVersion: schedsim/v1
kind: Scenario
name: stateful-set-parallel
until: 1800s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: ordered}, spec: {selector: {matchLabels: {app: ordered}}, replicas: 3, template: {metadata: {labels: {app: ordered}, annotations: {schedsim/startup: 1d}}, spec: {containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, replicas: 3, podManagementPolicy: Parallel, template: {metadata: {labels: {app: db}, annotations: {schedsim/startup: 1d}}, spec: {terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}}}}
events:
  - {at: 600s, delete: {kind: Pod, name: db-2}, gracePeriod: 0s}
  - {at: 1200s, patch: {kind: StatefulSet, name: db}, with: {spec: {replicas: 1}}}
