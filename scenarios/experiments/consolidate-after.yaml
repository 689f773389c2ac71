# What does consolidateAfter of 0, 5 and 30 minutes save, and whom does it disturb? The baseline
# removes only empty nodes.
#   schedsim experiment scenarios/experiments/consolidate-after.yaml --db cost.db
#   schedsim report cost.db -o cost.html
apiVersion: schedsim/v1
kind: Experiment
scenario: ../consolidation.yaml
seeds: 10
baseline: when-empty
variants:
  when-empty: {objects.0.spec.disruption.consolidationPolicy: WhenEmpty}
  after-0m: {}
  after-5m: {objects.0.spec.disruption.consolidateAfter: 5m}
  after-30m: {objects.0.spec.disruption.consolidateAfter: 30m}
