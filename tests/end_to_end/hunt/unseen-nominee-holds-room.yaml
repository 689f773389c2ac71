# A preemptor is deleted before the watch shows its nomination, which held the room of p3.
apiVersion: schedsim/v1
kind: Scenario
until: 6m
model:
  kubelet: false
  controllers: false
  costs:
    apiCall: 100ms
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: n1}
  status: {allocatable: {pods: 110, cpu: 1}}
- apiVersion: v1
  kind: Pod
  metadata: {name: p1}
  spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], priority: 10}
- apiVersion: v1
  kind: Pod
  metadata: {name: p2}
  spec: {containers: [{name: c, resources: {requests: {cpu: 500m}}}], nodeName: n1}
- apiVersion: v1
  kind: Pod
  metadata: {name: p3}
  spec: {containers: [{name: c, resources: {requests: {cpu: 500m}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: p4}
  spec: {containers: [{name: c}]}
events:
- at: 50ms
  delete: {kind: Pod, name: p2}
  gracePeriod: 0s
- at: 100ms
  delete: {kind: Pod, name: p4}
  gracePeriod: 0s
- at: 100ms
  delete: {kind: Pod, name: p1}
  gracePeriod: 0s
