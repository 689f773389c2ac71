# A DaemonSet's pod comes back on its node once it is gone.
apiVersion: schedsim/v1
kind: Scenario
name: daemon-set-waits
until: 1800s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Node, metadata: {name: b0, labels: {zone: b0, group: b}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Node, metadata: {name: b1, labels: {zone: b1, group: b}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, updateStrategy: {type: OnDelete}, template: {metadata: {labels: {app: agent}}, spec: {nodeSelector: {group: b}, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: agent-0, labels: {app: agent}, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]}, spec: {nodeName: b0, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
events:
  - {at: 600s, evict: {kind: Pod, name: agent-0}}
  - {at: 1200s, delete: {kind: Pod, name: agent-0}, gracePeriod: 0s}
