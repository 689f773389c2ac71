# Draining 100 nodes at once: do 100 eviction workers beat one, and what is the limit then?
#
#   schedsim experiment scenarios/experiments/drain-workers.yaml
#
# One worker makes one call at a time. A hundred are four times as fast, and then sit waiting for
# the client's 200 QPS: see "mean wait for drain QPS". Under a budget of 5%, evictions go only as fast
# as replacements become Ready, and more workers only get more refusals.
apiVersion: schedsim/v1
kind: Scenario
name: drain-workers
scheduler:
  config: {clientConnection: {qps: 500, burst: 1000}}
model: {podStartup: 20s, podShutdown: 2s}
generate:
  nodes:
    old:
      count: 100
      template:
        metadata: {labels: {version: old}}
        status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}}
    new:
      count: 100
      template: {status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}}}
objects:
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec: {maxUnavailable: 100%, selector: {matchLabels: {app: web}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 10000
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, resources: {requests: {cpu: 100m, memory: 256Mi}}}]}
events:
  - at: 10m
    drain: {kind: Node, selector: {matchLabels: {version: old}}}
    by: karpenter
    preset: current
