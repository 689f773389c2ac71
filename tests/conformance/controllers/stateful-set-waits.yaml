# A StatefulSet's pod comes back once it is gone, and only after those before it.
apiVersion: schedsim/v1
kind: Scenario
name: stateful-set-waits
until: 3600s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, replicas: 3, template: {metadata: {labels: {app: db}}, spec: {terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}}}}
events:
  - {at: 600s, evict: {kind: Pod, name: db-0}}
  - {at: 1200s, delete: {kind: Pod, name: db-2}, gracePeriod: 0s}
  - {at: 1800s, delete: {kind: Pod, name: db-0}, gracePeriod: 0s}
  - {at: 2400s, patch: {kind: StatefulSet, name: db}, with: {spec: {replicas: 1}}}
  - {at: 3000s, delete: {kind: Pod, name: db-2}, gracePeriod: 0s}
