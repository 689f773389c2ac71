# An update takes one node at a time, and mends a pod that is not available first.
apiVersion: schedsim/v1
kind: Scenario
name: daemon-set-rolls
until: 2400s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Node, metadata: {name: c0, labels: {zone: c0, group: c}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Node, metadata: {name: c1, labels: {zone: c1, group: c}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Node, metadata: {name: c2, labels: {zone: c2, group: c}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}, spec: {nodeSelector: {group: c}, containers: [{name: c, image: 'app:v1'}]}}}}
events:
  - {at: 600s, patch: {kind: DaemonSet, name: agent}, with: {spec: {template: {metadata: {labels: {app: agent}, annotations: {schedsim/startup: 0s}}, spec: {nodeSelector: {group: c}, containers: [{name: c, image: 'app:v2'}]}}}}}
  - {at: 1200s, patch: {kind: DaemonSet, name: agent}, with: {spec: {template: {metadata: {labels: {app: agent}, annotations: {schedsim/startup: 1d}}, spec: {nodeSelector: {group: c}, containers: [{name: c, image: 'app:v3'}]}}}}}
  - {at: 1800s, patch: {kind: DaemonSet, name: agent}, with: {spec: {template: {metadata: {labels: {app: agent}, annotations: {schedsim/startup: 0s}}, spec: {nodeSelector: {group: c}, containers: [{name: c, image: 'app:v4'}]}}}}}
