# How much work is lost when each pod of a gang preempts on its own, although the gang cannot fit?
#   schedsim experiment scenarios/experiments/gang-preemption.yaml
apiVersion: schedsim/v1
kind: Experiment
scenario: gpu-training.yaml
seeds: 20
baseline: per-pod
variants:
  per-pod: {}
  delayed: {scheduler.preemption.delayed: true}
  workload-aware: {scheduler.featureGates.WorkloadAwarePreemption: true}
