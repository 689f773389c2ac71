# Does a shorter backoff get pods placed sooner on a busy cluster, and what does it cost?
#   schedsim experiment scenarios/experiments/backoff.yaml
apiVersion: schedsim/v1
kind: Experiment
scenario: busy-cluster.yaml
seeds: 10
results:
  window: {from: 10m} # the cluster starts empty
set: {scheduler.requeue: events}
baseline: default
variants:
  default: {}
  short-backoff: {scheduler.config.podMaxBackoffSeconds: 1}
  hints: {scheduler.requeue: hints}
