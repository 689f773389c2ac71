# Each of two nodes turns not ready, gets what a pod waits for, and turns ready again.
apiVersion: schedsim/v1
kind: Scenario
name: not-ready-hides-a-remedy
until: 21s
scheduler: {config: {podInitialBackoffSeconds: 1, podMaxBackoffSeconds: 1}}
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {zone: n2, disk: ssd}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}, spec: {taints: [{key: a, effect: NoSchedule}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: needs-nvme}, spec: {nodeSelector: {disk: nvme}, tolerations: [{key: a, operator: Exists}], containers: [{name: c, image: app}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: needs-nvme-ready-or-not}, spec: {nodeSelector: {disk: nvme}, tolerations: [{key: a, operator: Exists}, {key: node.kubernetes.io/not-ready, operator: Exists}], containers: [{name: c, image: app}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: needs-ssd}, spec: {nodeSelector: {disk: ssd}, containers: [{name: c, image: app}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: needs-ssd-ready-or-not}, spec: {nodeSelector: {disk: ssd}, tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}], containers: [{name: c, image: app}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: needs-tape}, spec: {nodeSelector: {disk: tape}, tolerations: [{key: a, operator: Exists}], containers: [{name: c, image: app}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: needs-tape-untainted}, spec: {nodeSelector: {disk: tape}, containers: [{name: c, image: app}]}}
events:
  - {at: 3s, patch: {kind: Node, name: n1}, with: {spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}}}
  - {at: 6s, patch: {kind: Node, name: n1}, with: {metadata: {labels: {disk: nvme}}}}
  - {at: 9s, patch: {kind: Node, name: n1}, with: {spec: {taints: null}}}
  - {at: 12s, patch: {kind: Node, name: n2}, with: {spec: {taints: [{key: a, effect: NoSchedule}, {key: node.kubernetes.io/not-ready, effect: NoSchedule}]}}}
  - {at: 15s, patch: {kind: Node, name: n2}, with: {spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}}}
  - {at: 18s, patch: {kind: Node, name: n2}, with: {spec: {taints: null}}}
