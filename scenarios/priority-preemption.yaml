# When web pods surge into a cluster full of batch work, how long do they wait, and who pays?
#
#   schedsim run scenarios/priority-preemption.yaml
#   schedsim run scenarios/priority-preemption.yaml --set scheduler.preemption.mode=off
apiVersion: schedsim/v1
kind: Scenario
name: priority-preemption
until: 30m
objects:
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: batch}, value: 100}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: web}, value: 1000}
generate:
  nodes:
    worker:
      count: 60
      zones: 3
      template: {status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}}}
  pods:
    batch:
      rate: 40/m
      lifetime: {type: logNormal, median: 8m, sigma: 0.5}
      requests: {cpu: {type: empirical, values: [2, 4], weights: [3, 1]}, memory: 4Gi}
      template: {spec: {priorityClassName: batch}}
    web:
      start: 10m
      rate: 12/m
      arrivals: bursty
      burstSize: {type: uniform, min: 20, max: 60}
      lifetime: {type: exponential, mean: 3m}
      requests: {cpu: 4, memory: 8Gi}
      template: {spec: {priorityClassName: web}}
