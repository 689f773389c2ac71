# Why does this drain never end, although the budget allows one pod to be down?
#
#   schedsim run scenarios/drain-blocked.yaml
#   schedsim run scenarios/drain-blocked.yaml --set events.0.then=uncordon
#
# The three queue pods refuse to share a node. The first one evicted has nowhere to go, so it never
# becomes Ready and the budget stays spent. If each node comes back after its drain, all three end.
apiVersion: schedsim/v1
kind: Scenario
name: drain-blocked
generate:
  nodes:
    worker:
      count: 3
      template: {status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
objects:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: queue}
    spec:
      replicas: 3
      selector: {matchLabels: {app: queue}}
      template:
        metadata: {labels: {app: queue}}
        spec:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: queue}}}
          containers: [{name: queue, resources: {requests: {cpu: 1}}}]
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: queue}
    spec: {maxUnavailable: 1, selector: {matchLabels: {app: queue}}}
events:
  - {at: 1m, drain: {kind: Node, selector: {}}, by: kubectl, thenAfter: 2m}
