# A Deployment with its ReplicaSet and pods makes nothing twice.
apiVersion: schedsim/v1
kind: Scenario
name: deployment-dump
until: 3000s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, replicas: 3, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-abc, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, controller: true}]}, spec: {selector: {matchLabels: {app: web, pod-template-hash: abc}}, replicas: 3, template: {metadata: {labels: {app: web, pod-template-hash: abc}}, spec: {containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-0, labels: {app: web, pod-template-hash: abc}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-abc, controller: true}]}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-1, labels: {app: web, pod-template-hash: abc}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-abc, controller: true}]}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: web-2, labels: {app: web, pod-template-hash: abc}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-abc, controller: true}]}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
events:
  - {at: 600s, evict: {kind: Pod, name: web-0}}
  - {at: 1200s, patch: {kind: Deployment, name: web}, with: {spec: {replicas: 5}}}
  - {at: 1800s, patch: {kind: Deployment, name: web}, with: {spec: {template: {metadata: {labels: {app: web}, annotations: {schedsim/startup: 0s}}, spec: {containers: [{name: c, image: 'app:v2'}]}}}}}
  - {at: 2400s, delete: {kind: Deployment, name: web}}
