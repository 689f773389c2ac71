nodePools:
  - {name: g, maxNodes: 4, bootTime: 9s, template: {metadata: {labels: {p: g}}, status: {allocatable: {cpu: 2, pods: 9}}}}
objects:
  - {kind: Node, metadata: {name: n, labels: {p: g}}, status: {allocatable: {cpu: 2, pods: 9}}}
  - {kind: PodDisruptionBudget, metadata: {name: w}, spec: {maxUnavailable: 50%, selector: {}}}
  - kind: Deployment
    metadata: {name: w}
    spec:
      replicas: 3
      selector: {matchLabels: {a: w}}
      template: {metadata: {labels: {a: w}}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}]}}
events:
  - {at: 20s, drain: {name: n}, by: karpenter, preset: current, workers: 2, terminationGracePeriod: 1m}
  - {at: 30s, drain: {selector: {}}, qps: 5, burst: 1, callLatency: 1s, timeout: 1m, force: true, then: uncordon}
  - {at: 40s, failNode: {name: g-new-1}}
