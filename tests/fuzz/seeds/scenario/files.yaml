scheduler: {config: b}
objects: [c]
trace: {files: d, nodes: 0}
=====
clientConnection: {qps: 0.5, burst: 1}
podMaxBackoffSeconds: 20
profiles:
  - pluginConfig:
      - name: NodeResourcesFit
        args:
          scoringStrategy:
            type: RequestedToCapacityRatio
            resources: [{name: cpu, weight: 3}]
            requestedToCapacityRatio: {shape: [{utilization: 0, score: 0}, {utilization: 100, score: 10}]}
=====
{kind: NodeList, items: [{metadata: {name: n}, status: {capacity: {cpu: 1, pods: 9}}}]}
=====
arrival,duration,cpu,count
0,5,600m,3
