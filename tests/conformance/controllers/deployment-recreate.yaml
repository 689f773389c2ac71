# Recreate waits until the old pods are gone.
apiVersion: schedsim/v1
kind: Scenario
name: deployment-recreate
until: 1800s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: quick}, spec: {selector: {matchLabels: {app: quick}}, replicas: 3, strategy: {type: Recreate}, template: {metadata: {labels: {app: quick}}, spec: {containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: slow}, spec: {selector: {matchLabels: {app: slow}}, replicas: 3, strategy: {type: Recreate}, template: {metadata: {labels: {app: slow}}, spec: {terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}}}}
events:
  - {at: 600s, patch: {kind: Deployment, name: quick}, with: {spec: {template: {metadata: {labels: {app: quick}, annotations: {schedsim/startup: 0s}}, spec: {containers: [{name: c, image: 'app:v2'}]}}}}}
  - {at: 1200s, patch: {kind: Deployment, name: slow}, with: {spec: {template: {metadata: {labels: {app: slow}, annotations: {schedsim/startup: 0s}}, spec: {containers: [{name: c, image: 'app:v2'}]}}}}}
