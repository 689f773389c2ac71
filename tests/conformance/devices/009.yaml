apiVersion: schedsim/v1
kind: Scenario
name: changing-pools
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {selectors: [{cel: {expression: device.driver == 'gpu.example.com'}}]}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: n1}, spec: {driver: gpu.example.com, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0, attributes: {model: {string: A100}, index: {int: 0}, healthy: {bool: true}, firmware: {version: 1.2.0}}, capacity: {memory: {value: 24Gi}}}, {name: gpu-1, attributes: {model: {string: A100}, index: {int: 1}, healthy: {bool: true}, firmware: {version: 1.10.0}, topology.example.com/numa: {int: 2}}, capacity: {memory: {value: 80G}}}, {name: gpu-2, attributes: {model: {string: H100-SXM}, index: {int: 2}, healthy: {bool: true}, firmware: {version: 1.10.0-rc.2}, topology.example.com/numa: {int: 2}}, capacity: {memory: {value: 81920Mi}}}], nodeName: n1}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: on-n1}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, count: 2}}]}}, status: {allocation: {devices: {results: [{request: r, driver: gpu.example.com, pool: n1, device: gpu-0}, {request: r, driver: gpu.example.com, pool: n1, device: gpu-2}]}, nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n1]}]}]}}}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: n1-b}, spec: {driver: gpu.example.com, pool: {name: n1, generation: 2, resourceSliceCount: 1}, devices: [{name: gpu-8, attributes: {model: {string: H100-SXM}, index: {int: 8}, healthy: {bool: false}, firmware: {version: 1.10.0-rc.2}, topology.example.com/numa: {int: 2}}, capacity: {memory: {value: 80G}}}], nodeName: n1}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: gpus}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, selectors: [{cel: {expression: 'device.capacity[''gpu.example.com''].memory.isGreaterThan(quantity(''80Gi''))'}}], count: 1}}]}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 10, memory: 40Gi, pods: 110}}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: '1', memory: 4Gi}}}], resourceClaims: [{name: gpus, resourceClaimName: gpus}]}}}
