# Training gangs on 64 GPUs that are kept full by smaller gangs: the base of gang-preemption.yaml.
apiVersion: schedsim/v1
kind: Scenario
name: gpu-training
until: 6h
model: {resubmitOwnerless: true} # a preempted pod starts over
objects:
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: research}, value: 100}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: release}, value: 1000}
generate:
  nodes:
    gpu:
      count: 8
      template: {status: {allocatable: {cpu: 96, memory: 768Gi, nvidia.com/gpu: 8, pods: 110}}}
  pods:
    research:
      rate: 24/h
      lifetime: {type: exponential, mean: 20m}
      requests: {cpu: 16, nvidia.com/gpu: 2}
      template: {spec: {priorityClassName: research}}
      gang: {size: 2, podGroup: {spec: {priorityClassName: research}}}
    release:
      rate: 2/h
      lifetime: {type: exponential, mean: 20m}
      requests: {cpu: 64, nvidia.com/gpu: 8}
      template: {spec: {priorityClassName: release}}
      gang:
        size: {type: uniform, min: 4, max: 6}
        podGroup: {spec: {priorityClassName: release}}
