# Does the mean wait match queueing theory? Erlang's C formula gives 32.8 min for three nodes and
# 6.28 min for four.
#   schedsim experiment scenarios/experiments/mmc.yaml
apiVersion: schedsim/v1
kind: Experiment
scenario: mmc-queue.yaml
seeds: 20
results:
  level: summary
  window: {from: 2d, until: 98d}
grid:
  generate.nodes.server.count: [3, 4]
