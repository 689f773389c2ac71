# On a busy 5,000-node cluster with a backlog, how many retries does each requeue policy waste?
#
#   schedsim run scenarios/churn-5000-nodes.yaml --requeue unconditional,events,hints
#
# Under `unconditional`, every finished pod and Service retries the backlog, and new pods queue behind
# it. Under `hints`, changes to node taints still wake it, which preCheck prevents under `events`.
# The `requeues` table names the events and plugins.
apiVersion: schedsim/v1
kind: Scenario
name: churn-5000-nodes
until: 10m
scheduler:
  config: {clientConnection: {qps: 500, burst: 1000}}
generate:
  nodes:
    worker:
      count: 5000
      zones: 3
      template: {status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}}}
      joins: {rate: 6/m, readyAfter: {type: uniform, min: 20s, max: 60s}}
      failures: {rate: 2/m, downtime: {type: exponential, mean: 3m}}
      labelChurn: {rate: 1/s, key: example.com/patched, values: ["true", "false"]}
  services:
    preview: {rate: 1/s, lifetime: {type: exponential, mean: 2m}}
  pods:
    web:
      rate: 50/s
      lifetime: {type: logNormal, median: 3m, sigma: 1}
      requests: {cpu: {type: empirical, values: [1, 2, 4], weights: [6, 3, 1]}, memory: 4Gi}
    backlog: # waits for a kind of node that never comes
      count: 500
      requests: {cpu: 1}
      template: {spec: {nodeSelector: {example.com/accelerator: tpu}}}
