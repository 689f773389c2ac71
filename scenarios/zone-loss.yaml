# If zone `a` is lost, which workloads are preempted to bring the important ones back?
#
#   schedsim run scenarios/zone-loss.yaml
#   schedsim run scenarios/zone-loss.yaml --set scheduler.preemption.budgets=hard
#
# For your own cluster, name its dump under `objects`, and the nodes of one zone under `events`.
apiVersion: schedsim/v1
kind: Scenario
name: zone-loss
until: 15m
objects: [dumps/three-zones.yaml]
events:
- {at: 1m, failNode: {name: a1}}
- {at: 1m, failNode: {name: a2}}
