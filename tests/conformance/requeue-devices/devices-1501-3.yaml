# Template is missing; holder is deleted.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: devices-1501-3
until: 21s
scheduler: {config: {podInitialBackoffSeconds: 1, podMaxBackoffSeconds: 1}}
model: {kubelet: false, controllers: true}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {zone: n2}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: bystander}, spec: {nodeName: n1, containers: [{name: c, image: app}]}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: w0}, spec: {selectors: [{cel: {expression: device.driver == 'w0.example.com'}}]}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: w0}, spec: {driver: w0.example.com, pool: {name: w0, generation: 1, resourceSliceCount: 1}, devices: [{name: d0}], nodeName: n1}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: w1}, spec: {selectors: [{cel: {expression: device.driver == 'w1.example.com'}}]}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: w1}, spec: {driver: w1.example.com, pool: {name: w1, generation: 1, resourceSliceCount: 1}, devices: [{name: d0}], nodeName: n1}}
  - {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: w1}, spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: w1, count: 1}}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: w1-holder}, spec: {resourceClaims: [{name: dev, resourceClaimTemplateName: w1}], containers: [{name: c, image: app}]}}
events:
  - {at: 3s, create: {apiVersion: v1, kind: Pod, metadata: {name: w0}, spec: {resourceClaims: [{name: dev, resourceClaimTemplateName: w0}], containers: [{name: c, image: app}]}}}
  - {at: 3s, create: {apiVersion: v1, kind: Pod, metadata: {name: w1}, spec: {resourceClaims: [{name: dev, resourceClaimTemplateName: w1}], containers: [{name: c, image: app}]}}}
  - {at: 6s, create: {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {zone: n3}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}}
  - {at: 9s, delete: {kind: Pod, name: w1-holder}}
  - {at: 12s, create: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: w0}, spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: w0, count: 1}}]}}}}}
  - {at: 15s, patch: {kind: Node, name: n1}, with: {status: {allocatable: {cpu: '8'}}}}
  - {at: 18s, delete: {kind: Pod, name: w1-holder}, gracePeriod: 0s}
