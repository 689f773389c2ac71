until: 1h
model: {podStartup: 1s, podShutdown: 2s, resubmitOwnerless: true, costs: {filter: 1ms, apiCall: 1ms}}
scheduler: {preemption: {mode: sync, victimOrder: leastWorkLost}, gangs: {timeout: 10s}}
generate:
  nodes:
    n:
      count: 3
      zones: 2
      template: {status: {allocatable: {cpu: 4, memory: 8Gi, pods: 9}}}
      joins: {rate: 1/m, readyAfter: 3s, lifetime: {type: exponential, mean: 1m}}
      failures: {rate: 1/m, downtime: {type: pareto, min: 30s, alpha: 1.5, max: 1d}}
      labelChurn: {rate: 1/m, arrivals: constant, key: k, values: [x, null]}
  pods:
    p:
      rate: 1/10s
      arrivals: bursty
      burstSize: {type: uniform, min: 1, max: 3}
      lifetime: {type: logNormal, median: 20s, sigma: 1}
      requests: {cpu: {type: empirical, values: [1, 2], weights: [3, 1]}}
      templates: {low: {apps: 3}, high: {gang: {size: 2}, template: {spec: {priority: 9}}}}
  services:
    s: {rate: 1/m, arrivals: daily, amplitude: 0.5, period: 1h, lifetime: 1m}
