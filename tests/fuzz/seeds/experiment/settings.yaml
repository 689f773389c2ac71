trace: {files: [a, b], nodes: 10%}
seeds: [3, 5]
set:
  - events[0].at=5s
  - "events.2={at: 3s}"
  - objects[0].metadata.labels["example.com/tier"]=b
  - objects.0.metadata.labels.example\.com/tier=null
variants: {one: {until: null}, two: ["events[1].with[0][0]=x"]}
grid: {scheduler.requeue: [hints, events]}
baseline: two
