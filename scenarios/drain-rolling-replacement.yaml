# How long does it take to replace 300 nearly full nodes, 30 at a time, and what does it cost?
#
#   schedsim run scenarios/drain-rolling-replacement.yaml
#   schedsim run scenarios/drain-rolling-replacement.yaml --set objects.3.spec.maxUnavailable=5
#
# Each node gets a replacement from its pool before it is drained. The database's budget sets the
# pace: its pods move one at a time, and each takes two minutes to be Ready. The second command lets
# five move at once. Node-hours count both the old node and its replacement while they overlap.
apiVersion: schedsim/v1
kind: Scenario
name: drain-rolling-replacement
model: {podStartup: 20s}
generate:
  nodes:
    old:
      count: 300
      zones: 3
      template:
        metadata: {labels: {pool: general, version: old}}
        status: &size {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}
nodePools:
  - name: general
    selector: {matchLabels: {pool: general}}
    maxNodes: 340
    bootTime: 90s
    template:
      metadata: {labels: {pool: general, version: new}}
      status: *size
objects:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: agent}
    spec:
      selector: {matchLabels: {app: agent}}
      template:
        metadata: {labels: {app: agent}}
        spec:
          priorityClassName: system-node-critical
          tolerations: [{operator: Exists}]
          containers: [{name: agent, resources: {requests: {cpu: 500m, memory: 512Mi}}}]
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 20
      podManagementPolicy: Parallel
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}, annotations: {schedsim/startup: 2m}}
        spec: {containers: [{name: db, resources: {requests: {cpu: 2, memory: 8Gi}}}]}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 4000
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, resources: {requests: {cpu: 500m, memory: 1Gi}}}]}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: db}
    spec: {maxUnavailable: 1, selector: {matchLabels: {app: db}}}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec: {maxUnavailable: 5%, selector: {matchLabels: {app: web}}}
events:
  - at: 10m
    drain: {kind: Node, selector: {matchLabels: {version: old}}}
    by: karpenter
    maxConcurrent: 30
    cordon: all
    thenAfter: 30s
