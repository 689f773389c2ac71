# An M/M/c queue: three one-pod nodes, Poisson arrivals and exponential lifetimes, at 70% load.
# Lifetimes are long, so that backoff and the scheduler's own work do not matter.
apiVersion: schedsim/v1
kind: Scenario
name: mmc-queue
until: 100d
scheduler:
  queue: {flush: "off"}
model: {podStartup: 0s}
generate:
  nodes:
    server:
      count: 3
      template: {status: {allocatable: {cpu: 1, memory: 1Gi, pods: 110}}}
  pods:
    job:
      rate: 2.1/h
      lifetime: {type: exponential, mean: 1h}
      requests: {cpu: 1}
