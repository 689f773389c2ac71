# Twenty nodes kept about 90% full by jobs of mixed sizes: the base of backoff.yaml.
apiVersion: schedsim/v1
kind: Scenario
name: busy-cluster
until: 1h
generate:
  nodes:
    worker:
      count: 20
      template: {status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}}}
  pods:
    job:
      rate: 48/m
      lifetime: {type: exponential, mean: 2m}
      requests:
        cpu: {type: empirical, values: [1, 4, 8], weights: [5, 4, 1]}
