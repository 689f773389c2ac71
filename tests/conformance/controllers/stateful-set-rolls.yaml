# An update goes from the top down to the partition, and stops at an unready pod.
apiVersion: schedsim/v1
kind: Scenario
name: stateful-set-rolls
until: 3000s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, replicas: 4, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 2}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, image: 'app:v1'}]}}}}
events:
  - {at: 600s, patch: {kind: StatefulSet, name: db}, with: {spec: {template: {metadata: {labels: {app: db}, annotations: {schedsim/startup: 0s}}, spec: {containers: [{name: c, image: 'app:v2'}]}}}}}
  - {at: 1200s, delete: {kind: Pod, name: db-0}, gracePeriod: 0s}
  - {at: 1800s, patch: {kind: StatefulSet, name: db}, with: {spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}}}}
  - {at: 2400s, patch: {kind: StatefulSet, name: db}, with: {spec: {template: {metadata: {labels: {app: db}, annotations: {schedsim/startup: 1d}}, spec: {containers: [{name: c, image: 'app:v3'}]}}}}}
