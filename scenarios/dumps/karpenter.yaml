# A small cluster under Karpenter, as `kubectl get nodepools,nodes,deployments,pods -A -o yaml`
# prints it, but shortened. It is made up.
#   schedsim diagnose scenarios/dumps/karpenter.yaml
apiVersion: v1
kind: List
items:
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata: {name: general, uid: p1, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec:
    limits: {cpu: "40", memory: 1000Gi}
    disruption:
      consolidationPolicy: WhenEmptyOrUnderutilized
      consolidateAfter: 10m0s
      budgets:
      - nodes: 20%
      - {nodes: "0", reasons: [Underutilized], schedule: 0 9 * * mon-fri, duration: 8h0m0s}
    template:
      spec:
        expireAfter: 720h
        nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
        requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
        - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
        - {key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m, r], minValues: 2}
        - {key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ["4"]}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-1
    uid: node-1
    creationTimestamp: "2026-03-02T08:00:00Z"
    finalizers: [karpenter.sh/termination]
    labels:
      karpenter.k8s.aws/instance-category: m
      karpenter.k8s.aws/instance-generation: "6"
      karpenter.sh/capacity-type: on-demand
      karpenter.sh/nodepool: general
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: node-1
      node.kubernetes.io/instance-type: m6i.2xlarge
      topology.kubernetes.io/zone: a
  status:
    capacity: {cpu: "8", memory: 32Gi, pods: "58"}
    allocatable: {cpu: 7920m, memory: 31Gi, pods: "58"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata:
    name: node-2
    uid: node-2
    creationTimestamp: "2026-03-02T08:00:00Z"
    finalizers: [karpenter.sh/termination]
    labels:
      karpenter.k8s.aws/instance-category: m
      karpenter.k8s.aws/instance-generation: "6"
      karpenter.sh/capacity-type: on-demand
      karpenter.sh/nodepool: general
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: node-2
      node.kubernetes.io/instance-type: m6i.2xlarge
      topology.kubernetes.io/zone: b
  status:
    capacity: {cpu: "8", memory: 32Gi, pods: "58"}
    allocatable: {cpu: 7920m, memory: 31Gi, pods: "58"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata:
    name: node-3
    uid: node-3
    creationTimestamp: "2026-03-02T08:00:00Z"
    finalizers: [karpenter.sh/termination]
    labels:
      karpenter.k8s.aws/instance-category: m
      karpenter.k8s.aws/instance-generation: "6"
      karpenter.sh/capacity-type: on-demand
      karpenter.sh/nodepool: general
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: node-3
      node.kubernetes.io/instance-type: m6i.xlarge
      topology.kubernetes.io/zone: a
  status:
    capacity: {cpu: "4", memory: 16Gi, pods: "58"}
    allocatable: {cpu: 3920m, memory: 15Gi, pods: "58"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop, uid: web}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {containers: [{name: main, resources: {requests: {cpu: "1"}}}]}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-5d9-0
    namespace: shop
    uid: web-0
    creationTimestamp: "2026-03-03T15:00:00Z"
    labels: {app: web, pod-template-hash: 5d9}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-5d9, controller: true}]
  spec: {nodeName: node-1, containers: [{name: main, resources: {requests: {cpu: "1"}}}]}
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-5d9-1
    namespace: shop
    uid: web-1
    creationTimestamp: "2026-03-03T15:00:00Z"
    labels: {app: web, pod-template-hash: 5d9}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-5d9, controller: true}]
  spec: {nodeName: node-3, containers: [{name: main, resources: {requests: {cpu: "1"}}}]}
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: ledger, namespace: shop, uid: ledger}
  spec:
    replicas: 1
    selector: {matchLabels: {app: ledger}}
    template:
      metadata: {labels: {app: ledger}, annotations: {karpenter.sh/do-not-disrupt: "true"}}
      spec: {containers: [{name: main, resources: {requests: {cpu: "1"}}}]}
- apiVersion: v1
  kind: Pod
  metadata:
    name: ledger-5d9-0
    namespace: shop
    uid: ledger-0
    creationTimestamp: "2026-03-03T15:00:00Z"
    labels: {app: ledger, pod-template-hash: 5d9}
    annotations: {karpenter.sh/do-not-disrupt: "true"}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: ledger-5d9, controller: true}]
  spec: {nodeName: node-2, containers: [{name: main, resources: {requests: {cpu: "1"}}}]}
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: render, namespace: shop, uid: render}
  spec:
    replicas: 1
    selector: {matchLabels: {app: render}}
    template:
      metadata: {labels: {app: render}}
      spec: {containers: [{name: main, resources: {requests: {cpu: "7"}}}]}
- apiVersion: v1
  kind: Pod
  metadata:
    name: render-5d9-0
    namespace: shop
    uid: render-0
    creationTimestamp: "2026-03-03T15:00:00Z"
    labels: {app: render, pod-template-hash: 5d9}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: render-5d9, controller: true}]
  spec: {containers: [{name: main, resources: {requests: {cpu: "7"}}}]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: train, namespace: shop, uid: train}
  spec:
    replicas: 1
    selector: {matchLabels: {app: train}}
    template:
      metadata: {labels: {app: train}}
      spec: {containers: [{name: main, resources: {requests: {cpu: "12"}}}]}
- apiVersion: v1
  kind: Pod
  metadata:
    name: train-5d9-0
    namespace: shop
    uid: train-0
    creationTimestamp: "2026-03-03T15:00:00Z"
    labels: {app: train, pod-template-hash: 5d9}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: train-5d9, controller: true}]
  spec: {containers: [{name: main, resources: {requests: {cpu: "12"}}}]}
metadata: {resourceVersion: ""}
