# A node joins while a throttled preemptor is still deleting its victims.
# That does not wake the waiter, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: queue-gated-preemptor
until: 16s
model: {kubelet: false, controllers: false}
scheduler: {config: {clientConnection: {qps: 2, burst: 1}}}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
  - {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {pods: 110, cpu: 7}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: v0}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], nodeName: n1, terminationGracePeriodSeconds: 600}}
  - {apiVersion: v1, kind: Pod, metadata: {name: v1}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], nodeName: n1, terminationGracePeriodSeconds: 600}}
  - {apiVersion: v1, kind: Pod, metadata: {name: v2}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], nodeName: n1, terminationGracePeriodSeconds: 600}}
  - {apiVersion: v1, kind: Pod, metadata: {name: v3}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], nodeName: n1, terminationGracePeriodSeconds: 600}}
  - {apiVersion: v1, kind: Pod, metadata: {name: v4}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], nodeName: n1, terminationGracePeriodSeconds: 600}}
  - {apiVersion: v1, kind: Pod, metadata: {name: v5}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], nodeName: n1, terminationGracePeriodSeconds: 600}}
  - {apiVersion: v1, kind: Pod, metadata: {name: v6}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], nodeName: n1, terminationGracePeriodSeconds: 600}}
  - {apiVersion: v1, kind: Pod, metadata: {name: waiter}, spec: {containers: [{name: c, resources: {requests: {cpu: 7}}}], priorityClassName: urgent}}
events:
  - {at: 3s, create: {apiVersion: v1, kind: Node, metadata: {name: n2}, status: {allocatable: {pods: 110, cpu: 7}}}}
  - {at: 12s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin}, spec: {containers: [{name: c, resources: {requests: {cpu: 7}}}], priorityClassName: urgent}}}
