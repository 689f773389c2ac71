# A starting scenario: web pods and bursts of batch pods compete for a small cluster.
# docs/scenarios.md describes every key.
apiVersion: schedsim/v1
kind: Scenario
seed: 1
until: 30m

scheduler:
  requeue: hints # unconditional (1.20), events (1.31), hints (1.34) or ideal
  config: # a KubeSchedulerConfiguration, inline or as a path
    podMaxBackoffSeconds: 10

# The cluster at time 0: manifests, or paths such as that of `kubectl get nodes,pods -A -o yaml`.
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: web}, value: 1000}

# Nodes and pods from a few lines; see docs/generators.md.
generate:
  nodes:
    worker:
      count: 20
      zones: 3
      template: {status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
  pods:
    web:
      rate: 20/m
      lifetime: {type: exponential, mean: 4m}
      requests: {cpu: 1, memory: 2Gi}
      template: {spec: {priorityClassName: web}}
    batch:
      rate: 10/m
      arrivals: bursty
      burstSize: 20
      lifetime: {type: uniform, min: 1m, max: 5m}
      requests: {cpu: 2, memory: 8Gi}

# What happens later: create, patch, delete, evict, drain, failNode or recoverNode.
events:
  - {at: 10m, drain: {name: worker-0}, force: true, then: uncordon, thenAfter: 5m}
