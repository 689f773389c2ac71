# One node is busy with little requested, and one idle with much. Where do new pods go?
#
#   cc -shared -fPIC $(pkg-config --cflags schedsim) scenarios/plugins/measured_load.c -o measured_load.so
#   schedsim run scenarios/plugins/measured_load.yaml --plugin ./measured_load.so
apiVersion: schedsim/v1
kind: Scenario
name: measured-load
scheduler:
  config:
    profiles:
    - pluginConfig: [{name: MeasuredLoad, args: {metricsLagSeconds: 30}}]
objects:
- {apiVersion: v1, kind: Node, metadata: {name: busy}, status: {allocatable: {cpu: 8, pods: 110}}}
- {apiVersion: v1, kind: Node, metadata: {name: idle}, status: {allocatable: {cpu: 8, pods: 110}}}
- {apiVersion: v1, kind: Pod, metadata: {name: modest}, spec: {nodeName: busy, containers: &one-cpu [{name: c, resources: {requests: {cpu: 1}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: greedy}, spec: {nodeName: idle, containers: [{name: c, resources: {requests: {cpu: 4}}}]}}
- {apiVersion: metrics.k8s.io/v1beta1, kind: NodeMetrics, metadata: {name: busy}, usage: {cpu: 5}}
- {apiVersion: metrics.k8s.io/v1beta1, kind: NodeMetrics, metadata: {name: idle}, usage: {cpu: 500m}}
events:
- {at: 1m, create: {apiVersion: v1, kind: Pod, metadata: {name: first, annotations: {example.com/expected-cpu: "6"}}, spec: {containers: *one-cpu}}}
- {at: 70s, create: {apiVersion: v1, kind: Pod, metadata: {name: second}, spec: {containers: *one-cpu}}}
- {at: 2m, patch: {kind: NodeMetrics, name: idle}, with: {usage: {cpu: 2}}}
- {at: 3m, create: {apiVersion: v1, kind: Pod, metadata: {name: third}, spec: {containers: *one-cpu}}}
