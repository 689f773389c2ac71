# The variants of ../drain-workers.yaml, which asks the question.
apiVersion: schedsim/v1
kind: Experiment
scenario: ../drain-workers.yaml
seeds: 1
baseline: 1-worker
variants:
  1-worker: {events.0.preset: singleWorker}
  100-workers: {}
  no-qps-limit: {events.0.qps: 0}
  1-worker-budget: {events.0.preset: singleWorker, objects.0.spec.maxUnavailable: 5%}
  100-workers-budget: {objects.0.spec.maxUnavailable: 5%}
