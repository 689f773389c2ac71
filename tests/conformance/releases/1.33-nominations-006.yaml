apiVersion: schedsim/v1
kind: Scenario
name: nominated-probe
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-1000}, value: 1000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-100}, value: 100}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-500}, value: 500}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: plus-10}, value: 10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: minus-10}, value: -10}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: c}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: db}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1750m, memory: 1Gi}}}], nodeName: n1, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:26:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1250m, memory: 512Mi}}}], nodeName: n1}, status: {phase: Running, startTime: '2020-01-01T00:34:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1000m, memory: 512Mi}}}], nodeName: n1, priorityClassName: plus-1000}, status: {phase: Running, startTime: '2020-01-01T00:42:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: cache}, deletionTimestamp: '2020-01-02T00:00:30Z', deletionGracePeriodSeconds: 30}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1536Mi}}}], nodeName: n3, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:04:00Z', conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: cache}, deletionTimestamp: '2020-01-02T00:00:30Z', deletionGracePeriodSeconds: 30}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1500m, memory: 512Mi}}}], nodeName: n3, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:05:00Z', conditions: [{type: DisruptionTarget, status: 'True', reason: EvictionByEvictionAPI}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1250m, memory: 1Gi}}}], nodeName: n3, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:19:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p12, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}], nodeName: n3, priorityClassName: plus-500}, status: {phase: Running, startTime: '2020-01-01T00:37:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p13, labels: {app: cache}, deletionTimestamp: '2020-01-02T00:00:30Z', deletionGracePeriodSeconds: 30}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1Gi}}}], nodeName: n3, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:17:00Z', conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p14, labels: {app: web}, deletionTimestamp: '2020-01-02T00:00:30Z', deletionGracePeriodSeconds: 30}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1536Mi}}}], nodeName: n3, priorityClassName: plus-10}, status: {phase: Running, startTime: '2020-01-01T00:58:00Z', conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p15, labels: {app: web}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 1536Mi}}}], nodeName: n4, priorityClassName: minus-10}, status: {phase: Running, startTime: '2020-01-01T00:38:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p16, labels: {app: cache}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 3250m, memory: 1536Mi}}}], nodeName: n4, priorityClassName: plus-100}, status: {phase: Running, startTime: '2020-01-01T00:31:00Z'}}
  - {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: probe}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 3000m, memory: 1Gi}}}], priorityClassName: plus-1000}, status: {nominatedNodeName: n3}}
events: []
scheduler: {release: '1.33'}
