# Which releases strand a pod that could run?
#
#   schedsim run scenarios/upgrade.yaml --release 1.31,1.34,1.36 --audit
#
# The anti-affinity of `database` keeps `web` off the only node. When `database` goes, the hint of
# 1.32 to 1.35 looks at the terms of `web` alone, finds none, and lets it sleep until the
# five-minute flush. 1.36 reads the deleted pod's terms too. 1.31 has no hints, and wakes it anyway.
apiVersion: schedsim/v1
kind: Scenario
name: upgrade
until: 2m
objects:
- apiVersion: v1
  kind: Node
  metadata: {name: n1, labels: {kubernetes.io/hostname: n1}}
  status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}
- apiVersion: v1
  kind: Pod
  metadata: {name: database}
  spec:
    nodeName: n1
    containers: [{name: c}]
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - {labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}
- apiVersion: v1
  kind: Pod
  metadata: {name: web, labels: {app: web}}
  spec: {containers: [{name: c}]}
events:
- {at: 20s, delete: {kind: Pod, name: database}, gracePeriod: 0s}
