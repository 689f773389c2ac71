# A paused Deployment scales, and does not roll.
apiVersion: schedsim/v1
kind: Scenario
name: deployment-paused
until: 3000s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, replicas: 3, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: 'app:v1'}]}}}}
events:
  - {at: 600s, patch: {kind: Deployment, name: web}, with: {spec: {paused: true}}}
  - {at: 1200s, patch: {kind: Deployment, name: web}, with: {spec: {template: {metadata: {labels: {app: web}, annotations: {schedsim/startup: 0s}}, spec: {containers: [{name: c, image: 'app:v2'}]}}}}}
  - {at: 1800s, patch: {kind: Deployment, name: web}, with: {spec: {replicas: 5}}}
  - {at: 2400s, patch: {kind: Deployment, name: web}, with: {spec: {paused: false}}}
