# How much scheduling does Service churn waste while a backlog waits, and who gets left behind?
#
#   schedsim run scenarios/service-churn.yaml --requeue unconditional,events,hints,ideal --audit
#
# 1.20 retries every waiting pod whenever a Service changes. 1.31 and 1.34 ignore Services, but
# 1.34 wakes the oversized pods on each deletion, and leaves pods in the pool that could run.
apiVersion: schedsim/v1
kind: Scenario
name: service-churn
until: 15m
scheduler:
  config: {clientConnection: {qps: 500, burst: 1000}}
generate:
  nodes:
    worker:
      count: 400
      zones: 3
      template: {status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
    cache:
      count: 4
      template:
        metadata: {labels: {pool: cache}}
        spec: {taints: [{key: cache, effect: NoSchedule}]}
        status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}
  services:
    preview: {rate: 1/s, lifetime: {type: exponential, mean: 1m}}
  pods:
    web:
      start: 10s
      rate: 5/s
      lifetime: {type: logNormal, median: 2m, sigma: 0.7}
      requests: {cpu: {type: empirical, values: [500m, 1, 2]}, memory: 2Gi}
    gpu: # waits for a kind of node that never comes
      count: 1000
      requests: {cpu: 1}
      template: {spec: {nodeSelector: {example.com/accelerator: gpu}}}
    oversized: # fits no node
      count: 4
      requests: {cpu: 12}
    warmer: # has a cache node to itself while it runs
      count: 4
      lifetime: {type: uniform, min: 1m, max: 2m}
      requests: {cpu: 6}
      template:
        spec:
          nodeSelector: {pool: cache}
          tolerations: [{key: cache, operator: Exists}]
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: reader}}}
    reader: # can run once a warmer has ended
      start: 10s
      count: 12
      rate: 1/4s
      lifetime: 1m
      requests: {cpu: 500m}
      template:
        metadata: {labels: {app: reader}}
        spec:
          nodeSelector: {pool: cache}
          tolerations: [{key: cache, operator: Exists}]
