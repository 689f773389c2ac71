apiVersion: schedsim/v1
kind: Scenario
name: extended-resource
until: 5s
scheduler: {featureGates: {DRAExtendedResource: true}}
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {selectors: [{cel: {expression: device.driver == 'gpu.example.com'}}]}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: n1}, spec: {driver: gpu.example.com, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0, attributes: {model: {string: L4}, index: {int: 0}, healthy: {bool: false}, firmware: {version: 2.0.0+build5}, topology.example.com/numa: {int: 0}}, capacity: {memory: {value: 81920Mi}}}, {name: gpu-1, attributes: {model: {string: A100}, index: {int: 1}, healthy: {bool: true}, firmware: {version: 1.10.0-rc.2}, topology.example.com/numa: {int: 1}}, capacity: {memory: {value: 40Gi}}}, {name: gpu-2, attributes: {model: {string: H100-SXM}, index: {int: 2}, healthy: {bool: true}, firmware: {version: 2.0.0+build5}, topology.example.com/numa: {int: 0}}, capacity: {memory: {value: 80G}}}], nodeName: n1}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: n2}, spec: {driver: gpu.example.com, pool: {name: n2, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0, attributes: {model: {string: L4}, index: {int: 0}, healthy: {bool: true}, firmware: {version: 1.10.0}, topology.example.com/numa: {int: 2}}, capacity: {memory: {value: 80G}}}, {name: gpu-1, attributes: {model: {string: H100-SXM}, index: {int: 1}, healthy: {bool: true}, firmware: {version: 1.2.0}, topology.example.com/numa: {int: 2}}, capacity: {memory: {value: 24Gi}}}, {name: gpu-2, attributes: {model: {string: H100-SXM}, index: {int: 2}, healthy: {bool: true}, firmware: {version: 1.2.0}, topology.example.com/numa: {int: 0}}, capacity: {memory: {value: 24Gi}}}], nodeName: n2}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: on-n2}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, count: 2}}]}}, status: {allocation: {devices: {results: [{request: r, driver: gpu.example.com, pool: n2, device: gpu-2}, {request: r, driver: gpu.example.com, pool: n2, device: gpu-1}]}, nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n2]}]}]}}}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: any-gpu}, spec: {selectors: [{cel: {expression: device.driver == 'gpu.example.com'}}], extendedResourceName: example.com/gpu}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110, example.com/gpu: 1}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: '1', memory: 4Gi, example.com/gpu: 1}, limits: {example.com/gpu: 1}}}]}}}
