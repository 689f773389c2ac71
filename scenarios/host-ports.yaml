# When pods wait for a host port, how many retries does it save to look at *which* pod was deleted?
#
#   schedsim run scenarios/host-ports.yaml --requeue unconditional,events,hints
#
# 1.20 and 1.31 retry them after every deletion. 1.34's hint waits for one that frees the port.
apiVersion: schedsim/v1
kind: Scenario
name: host-ports
until: 10m
generate:
  nodes:
    worker:
      count: 50
      template: {status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
  pods:
    ingress:
      count: 80
      lifetime: {type: uniform, min: 4m, max: 20m}
      template:
        spec:
          containers: [{name: proxy, ports: [{containerPort: 443, hostPort: 443}]}]
    job:
      rate: 3/s
      lifetime: {type: exponential, mean: 30s}
      requests: {cpu: 1}
