# Once two pods are marked as spot, how soon does spot_reclaim.c get a team's pods placed?
#
#   cc -shared -fPIC $(pkg-config --cflags schedsim) scenarios/plugins/spot_reclaim.c -o spot_reclaim.so
#   schedsim run scenarios/plugins/spot_reclaim.yaml --plugin ./spot_reclaim.so
apiVersion: schedsim/v1
kind: Scenario
name: spot-reclaim
until: 2m
scheduler: {preemption: {mode: sync}}
objects:
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 1, pods: 110}}}
- {apiVersion: v1, kind: Node, metadata: {name: n2}, status: {allocatable: {cpu: 1, pods: 110}}}
- {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {nodeName: n1, containers: &one-cpu [{name: c, resources: {requests: {cpu: 1}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {nodeName: n2, containers: *one-cpu}}
- {apiVersion: v1, kind: Pod, metadata: {name: early, labels: {team: ml}}, spec: {containers: *one-cpu}}
events:
- {at: 5s, patch: {kind: Pod, name: a}, with: {metadata: {labels: {spot: "true"}}}}
- {at: 5s, patch: {kind: Pod, name: b}, with: {metadata: {labels: {spot: "true"}}}}
- {at: 10s, create: {apiVersion: v1, kind: Pod, metadata: {name: late, labels: {team: ml}}, spec: {containers: *one-cpu}}}
