# A ReplicaSet adopts the pods that it selects, and sheds unready ones first.
apiVersion: schedsim/v1
kind: Scenario
name: replica-set-adopts
until: 1800s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, replicas: 4, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: web}}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: b, labels: {app: web}}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'False'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: c, labels: {app: web}}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
events:
  - {at: 600s, patch: {kind: ReplicaSet, name: web}, with: {spec: {replicas: 3}}}
  - {at: 1200s, evict: {kind: Pod, name: a}}
