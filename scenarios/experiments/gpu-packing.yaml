# How much of its GPUs can Alibaba's cluster allocate, under each policy of Weng et al. (ATC 2023)?
#
# In the folder that holds the two files of the trace (docs/traces.md says where they come from):
#   $ schedsim experiment PATH/TO/gpu-packing.yaml \
#     --set "trace.files=[$PWD/openb_node_list_gpu_node.csv, $PWD/openb_pod_list_default.csv]"
apiVersion: schedsim/v1
kind: Experiment
trace:
  files: [openb_node_list_gpu_node.csv, openb_pod_list_default.csv]
  pack: 1.2
seeds: 10
baseline: random
variants:
  random: {scheduler.gpuPlacement: random}
  dotprod: {scheduler.gpuPlacement: dotprod}
  clustering: {scheduler.gpuPlacement: clustering}
  packing: {scheduler.gpuPlacement: packing}
  bestfit: {scheduler.gpuPlacement: bestfit}
  fgd: {scheduler.gpuPlacement: fgd}
