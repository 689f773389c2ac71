apiVersion: schedsim/v1
kind: Scenario
name: network-attached
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {selectors: [{cel: {expression: device.driver == 'gpu.example.com'}}]}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: n1}, spec: {driver: gpu.example.com, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0, attributes: {model: {string: A100}, index: {int: 0}, healthy: {bool: true}, firmware: {version: 1.2.0}, topology.example.com/numa: {int: 0}}, capacity: {memory: {value: 24Gi}}}, {name: gpu-1, attributes: {model: {string: A100}, index: {int: 1}, healthy: {bool: true}, firmware: {version: 2.0.0+build5}, topology.example.com/numa: {int: 1}}, capacity: {memory: {value: 80G}}}], nodeName: n1}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: nic}, spec: {selectors: [{cel: {expression: device.driver == 'nic.example.com'}}]}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: fabric}, spec: {driver: nic.example.com, pool: {name: fabric, generation: 1, resourceSliceCount: 1}, devices: [{name: nic-0}], nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}]}]}}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: both}, spec: {devices: {requests: [{name: nic, exactly: {deviceClassName: nic, count: 1}}]}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 6, memory: 24Gi, pods: 110}}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: '1', memory: 4Gi}}}], resourceClaims: [{name: both, resourceClaimName: both}]}}}
