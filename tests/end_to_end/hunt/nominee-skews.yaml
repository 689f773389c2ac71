# A nominee that counted in the spread of p4 is deleted.
apiVersion: schedsim/v1
kind: Scenario
until: 6m
model:
  kubelet: false
  controllers: false
scheduler:
  config:
    profiles: [{pluginConfig: [{name: PodTopologySpread, args: {defaultingType: List, defaultConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, minDomains: 2}]}}]}]
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {topology.kubernetes.io/zone: a}}
  status: {allocatable: {pods: 110, cpu: 1}}
- apiVersion: v1
  kind: Pod
  metadata: {name: p1}
  spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], nodeName: n1}
- apiVersion: v1
  kind: Pod
  metadata: {name: p3, labels: {app: a}}
  spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], priority: 10}
- apiVersion: v1
  kind: Pod
  metadata: {name: p4, labels: {app: a}}
  spec: {containers: [{name: c}]}
- apiVersion: v1
  kind: Service
  metadata: {name: s}
  spec: {ports: [{port: 80}], selector: {app: a}}
events:
- at: 3s
  delete: {kind: Pod, name: p3}
  gracePeriod: 0s
