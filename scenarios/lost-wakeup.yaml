# How does 1.31's preCheck lose a wake-up, and how long does the pod then wait?
#
#   schedsim run scenarios/lost-wakeup.yaml --requeue unconditional,events,hints --audit
#
# A taint rejects `web`. When the taint goes, the node is still full, so preCheck drops the event.
# When room comes, TaintToleration is still the only rejector, and it does not listen to pods.
# Only the five-minute flush rescues `web`.
apiVersion: schedsim/v1
kind: Scenario
name: lost-wakeup
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: n1}
  spec: {taints: [{key: maintenance, effect: NoSchedule}]}
  status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}
- apiVersion: v1
  kind: Pod
  metadata: {name: backup, annotations: {schedsim/duration: 40s}}
  spec: {nodeName: n1, containers: [{name: c, resources: {requests: {cpu: 3}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec: {containers: [{name: c, resources: {requests: {cpu: 2}}}]}
events:
- {at: 20s, patch: {kind: Node, name: n1}, with: {spec: {taints: null}}}
