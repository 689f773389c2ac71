# On Alibaba's GPU trace, what if best-effort jobs could borrow the GPUs that services leave idle?
#
# In the folder that holds the two files of the trace (docs/traces.md says where they come from):
#   $ schedsim experiment PATH/TO/borrowing-openb.yaml \
#     --set "trace.files=[$PWD/openb_node_list_all_node.csv, $PWD/openb_pod_list_default.csv]"
apiVersion: schedsim/v1
kind: Experiment
trace:
  files: [openb_node_list_all_node.csv, openb_pod_list_default.csv]
  nodes: 30 # with 128 GPUs
  from: 115d # its busy month
  speedup: 10
set:
  kueue.queueBy: class # `be` has a queue of its own, and the other classes go to `default`
  objects:
  - {apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: any}}
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata: {name: default}
    spec:
      cohortName: all
      resourceGroups:
      - coveredResources: [nvidia.com/gpu]
        flavors: [{name: any, resources: [{name: nvidia.com/gpu, nominalQuota: 100}]}]
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata: {name: be}
    spec:
      resourceGroups:
      - coveredResources: [nvidia.com/gpu]
        flavors: [{name: any, resources: [{name: nvidia.com/gpu, nominalQuota: 10}]}]
seeds: 4
baseline: separate
variants:
  separate: {}
  borrows:
    events:
    - &join {at: 0s, patch: {kind: ClusterQueue, name: be}, with: {spec: {cohortName: all}}}
  reclaimed:
    events:
    - *join
    - {at: 0s, patch: {kind: ClusterQueue, name: default}, with: {spec: {preemption: {reclaimWithinCohort: Any}}}}
