# GPUs through dynamic resource allocation. Small jobs take one card wherever the scheduler puts
# them, and nothing packs claimed devices, so the jobs that need all eight of a node wait.
#
#   schedsim run scenarios/devices.yaml
#   schedsim explain scenarios/devices.yaml --pod default/whole-0
apiVersion: schedsim/v1
kind: Scenario
name: devices
objects:
  - apiVersion: resource.k8s.io/v1
    kind: DeviceClass
    metadata: {name: gpu}
    spec:
      selectors:
        - cel: {expression: "device.driver == 'gpu.example.com'"}
generate:
  nodes:
    gpu:
      count: 10
      template: {status: {allocatable: {cpu: 64, memory: 512Gi, pods: 110}}}
      devices:
        driver: gpu.example.com
        count: 8
        template: {capacity: {memory: {value: 80Gi}}}
  pods:
    small:
      rate: 1/m
      until: 4h
      lifetime: {type: exponential, mean: 30m}
      requests: {cpu: 4}
      devices: {deviceClassName: gpu, count: 1}
    whole:
      rate: 2/h
      start: 30m
      until: 4h
      lifetime: 30m
      requests: {cpu: 32}
      devices:
        deviceClassName: gpu
        count: 8
        selectors:
          - cel:
              expression: device.capacity['gpu.example.com'].memory.isGreaterThan(quantity('40Gi'))
