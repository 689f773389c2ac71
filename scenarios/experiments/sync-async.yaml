# While a surge preempts its way in, how much sooner are pods placed if the scheduler does not wait
# for the victims' API calls?
#   schedsim experiment scenarios/experiments/sync-async.yaml
apiVersion: schedsim/v1
kind: Experiment
scenario: ../priority-preemption.yaml
seeds: 20
results:
  window: {from: 10m} # when the surges begin
set:
  model.costs.apiCall: 50ms # a loaded API server
  scheduler.preemption.gracePeriod: 1s
baseline: sync
variants:
  sync: {scheduler.featureGates.SchedulerAsyncPreemption: false}
  async: {}
