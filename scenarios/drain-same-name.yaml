# Why must an eviction queue know pods by UID, and not by name?
#
#   schedsim run scenarios/drain-same-name.yaml
#   schedsim run scenarios/drain-same-name.yaml --set events.0.queueKey=uid
#
# A budget refuses the eviction of db-0, so it waits in the queue. Someone deletes the pod by hand,
# and its StatefulSet brings a new db-0 up on the other node. A queue that is keyed by name then evicts
# that one: see "wrong pods evicted". Keyed by UID, as Karpenter's is, the queue lets it be.
apiVersion: schedsim/v1
kind: Scenario
name: drain-same-name
generate:
  nodes:
    old:
      count: 1
      template:
        metadata: {labels: {version: old}}
        status: &size {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}
    new:
      count: 1
      template: {status: *size}
objects:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 1
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}, annotations: {schedsim/startup: 1m}}
        spec:
          affinity:
            nodeAffinity: # so that it starts on the node that is drained
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 100
                  preference: {matchExpressions: [{key: version, operator: In, values: [old]}]}
          containers: [{name: db}]
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: db}
    spec:
      minAvailable: 1
      unhealthyPodEvictionPolicy: AlwaysAllow # the new pod is not protected while it starts
      selector: {matchLabels: {app: db}}
events:
  - {at: 2m, drain: {kind: Node, name: old-0}, by: karpenter, queueKey: name}
  - {at: 3m, delete: {kind: Pod, name: db-0}, gracePeriod: 0s}
