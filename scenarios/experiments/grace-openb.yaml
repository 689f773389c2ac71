# On Alibaba's GPU trace, how much sooner do preemptors start if their victims get less grace?
#
# In the folder that holds the two files of the trace (docs/traces.md says where they come from):
#   $ schedsim experiment PATH/TO/grace-openb.yaml \
#     --set "trace.files=[$PWD/openb_node_list_all_node.csv, $PWD/openb_pod_list_default.csv]"
apiVersion: schedsim/v1
kind: Experiment
trace:
  files: [openb_node_list_all_node.csv, openb_pod_list_default.csv]
  nodes: 30
  from: 115d # its busy month
  speedup: 10
seeds: 4
baseline: 30s
variants:
  30s: {}
  5s: {scheduler.preemption.gracePeriod: 5s}
  5m: {scheduler.preemption.gracePeriod: 5m}
