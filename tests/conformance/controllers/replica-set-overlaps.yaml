# A ReplicaSet replaces a pod while it terminates, and one that leaves its selector.
apiVersion: schedsim/v1
kind: Scenario
name: replica-set-overlaps
until: 3000s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, replicas: 3, template: {metadata: {labels: {app: web}}, spec: {terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-0, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-1, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-2, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true}]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
events:
  - {at: 600s, evict: {kind: Pod, name: web-0}}
  - {at: 1200s, delete: {kind: Pod, name: web-0}, gracePeriod: 0s}
  - {at: 1800s, patch: {kind: Pod, name: web-1}, with: {metadata: {labels: {app: debug}}}}
  - {at: 2400s, delete: {kind: ReplicaSet, name: web}}
