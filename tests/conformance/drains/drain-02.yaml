# Random nodes, each drained by a kubectl of its own.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: drain-02
until: 14s
scheduler: {config: {podInitialBackoffSeconds: 1, podMaxBackoffSeconds: 1}}
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: c, image: app}]}}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: replica-n1-0, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}], labels: {name: replica-n1-0}}, spec: {nodeName: n1, terminationGracePeriodSeconds: 0, containers: [{name: c, image: app}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: replica-n1-1, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}], labels: {name: replica-n1-1}}, spec: {nodeName: n1, terminationGracePeriodSeconds: 0, containers: [{name: c, image: app}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: bare-n1-2, labels: {name: bare-n1-2}}, spec: {nodeName: n1, terminationGracePeriodSeconds: 0, containers: [{name: c, image: app}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {zone: n2}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: bare-n2-0, labels: {name: bare-n2-0}}, spec: {nodeName: n2, terminationGracePeriodSeconds: 0, containers: [{name: c, image: app}]}, status: {phase: Succeeded, conditions: [{type: Ready, status: 'False'}]}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: bare-n2-0-0}, spec: {minAvailable: 2, selector: {matchLabels: {name: bare-n2-0}}}, status: {observedGeneration: 1, expectedPods: 2, desiredHealthy: 2, currentHealthy: 2, disruptionsAllowed: 0}}
  - {apiVersion: v1, kind: Pod, metadata: {name: daemon-n2-1, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: agent, controller: true}], labels: {name: daemon-n2-1}}, spec: {volumes: [{name: scratch, emptyDir: {}}], nodeName: n2, terminationGracePeriodSeconds: 0, containers: [{name: c, image: app}]}, status: {phase: Running, conditions: [{type: Ready, status: 'False'}]}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: daemon-n2-1-0}, spec: {minAvailable: 2, selector: {matchLabels: {name: daemon-n2-1}}}, status: {observedGeneration: 1, expectedPods: 2, desiredHealthy: 2, currentHealthy: 3, disruptionsAllowed: 1}}
events:
  - {at: 1s, drain: {kind: Node, name: n1}, ignoreDaemonSets: true, force: true, gracePeriod: 0s, timeout: 4s}
  - {at: 1s, drain: {kind: Node, name: n2}, ignoreDaemonSets: true, deleteEmptyDirData: true, force: true, gracePeriod: 0s, timeout: 4s}
  - {at: 4s, patch: {kind: PodDisruptionBudget, name: bare-n2-0-0}, with: {status: {currentHealthy: 3, disruptionsAllowed: 1}}}
  - {at: 9s, create: {apiVersion: v1, kind: Pod, metadata: {name: latecomer}, spec: {nodeSelector: {zone: n1}, containers: [{name: c, image: app}]}}}
