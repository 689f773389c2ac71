# The Service that brings the waiter its default constraints is deleted.
# That does not wake the waiter p3, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: spread-service-deleted
until: 8s
model: {kubelet: false, controllers: false}
scheduler: {config: {profiles: [{pluginConfig: [{name: PodTopologySpread, args: {defaultingType: List, defaultConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, minDomains: 2}]}}]}]}}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: b}}, spec: {containers: [{name: c}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: 80}], selector: {app: b}}}
events:
  - {at: 3s, delete: {kind: Service, name: s}}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin, labels: {app: b}}, spec: {containers: [{name: c}]}}}
