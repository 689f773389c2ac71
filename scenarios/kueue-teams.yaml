# Two teams share 16 GPUs through Kueue. Research borrows what serving leaves idle, and gives it back.
#
#   schedsim run scenarios/kueue-teams.yaml --db teams.db
#   schedsim why teams.db default/sweep
#   schedsim diagnose scenarios/kueue-teams.yaml --set until=15m
apiVersion: schedsim/v1
kind: Scenario
generate:
  nodes:
    gpu: {count: 2, template: {status: {allocatable: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8, pods: 110}}}}
objects:
- {apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: a100}}
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata: {name: research}
  spec: &half
    cohortName: all
    namespaceSelector: {}
    preemption: {reclaimWithinCohort: Any}
    resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors: [{name: a100, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}]
- {apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: serving}, spec: *half}
- {apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: research}, spec: {clusterQueue: research}}
- {apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: serving}, spec: {clusterQueue: serving}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: train, labels: {kueue.x-k8s.io/queue-name: research}}
  spec: &eight_gpus
    parallelism: 2
    completions: 2
    template:
      metadata: {annotations: {schedsim/duration: 1h}}
      spec: {containers: [{name: main, resources: {limits: {nvidia.com/gpu: 4}}}]}
events:
- at: 1m
  create:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: sweep, labels: {kueue.x-k8s.io/queue-name: research}}
    spec: *eight_gpus
- at: 10m
  create:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: evaluate, labels: {kueue.x-k8s.io/queue-name: serving}}
    spec: *eight_gpus
