# A small cluster, as `kubectl get priorityclasses,nodes,deployments,statefulsets,pdb,pods -A -o yaml`
# prints it, without the fields that play no part. It is made up.
apiVersion: v1
kind: List
items:
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: critical}, value: 1000}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: standard}, value: 500}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: batch}, value: 100}
- apiVersion: v1
  kind: Node
  metadata: {name: a1, labels: {kubernetes.io/hostname: a1, topology.kubernetes.io/zone: a}}
  status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}}
- apiVersion: v1
  kind: Node
  metadata: {name: a2, labels: {kubernetes.io/hostname: a2, topology.kubernetes.io/zone: a}}
  status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}}
- apiVersion: v1
  kind: Node
  metadata: {name: b1, labels: {kubernetes.io/hostname: b1, topology.kubernetes.io/zone: b}}
  status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}}
- apiVersion: v1
  kind: Node
  metadata: {name: b2, labels: {kubernetes.io/hostname: b2, topology.kubernetes.io/zone: b}}
  status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}}
- apiVersion: v1
  kind: Node
  metadata: {name: c1, labels: {kubernetes.io/hostname: c1, topology.kubernetes.io/zone: c}}
  status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}}
- apiVersion: v1
  kind: Node
  metadata: {name: c2, labels: {kubernetes.io/hostname: c2, topology.kubernetes.io/zone: c}}
  status: {allocatable: {cpu: 16, memory: 64Gi, pods: 110}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: checkout, namespace: shop}
  spec:
    replicas: 6
    selector: {matchLabels: {app: checkout}}
    template:
      metadata: {labels: {app: checkout}}
      spec: {priorityClassName: critical, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: search, namespace: shop}
  spec:
    replicas: 6
    selector: {matchLabels: {app: search}}
    template:
      metadata: {labels: {app: search}}
      spec: {priorityClassName: standard, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: reports, namespace: data}
  spec:
    replicas: 6
    selector: {matchLabels: {app: reports}}
    template:
      metadata: {labels: {app: reports}}
      spec: {priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: indexer, namespace: data}
  spec:
    replicas: 6
    selector: {matchLabels: {app: indexer}}
    template:
      metadata: {labels: {app: indexer}}
      spec: {priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 3}}}]}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: reports, namespace: data}
  spec: {minAvailable: 3, selector: {matchLabels: {app: reports}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: checkout-6d8f7c9b5-2xk4q, namespace: shop, labels: {app: checkout, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: checkout-6d8f7c9b5, controller: true}]}
  spec: {nodeName: a1, priorityClassName: critical, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: checkout-6d8f7c9b5-7mdp9, namespace: shop, labels: {app: checkout, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: checkout-6d8f7c9b5, controller: true}]}
  spec: {nodeName: a2, priorityClassName: critical, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: checkout-6d8f7c9b5-b5wzt, namespace: shop, labels: {app: checkout, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: checkout-6d8f7c9b5, controller: true}]}
  spec: {nodeName: b1, priorityClassName: critical, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: checkout-6d8f7c9b5-hq8cn, namespace: shop, labels: {app: checkout, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: checkout-6d8f7c9b5, controller: true}]}
  spec: {nodeName: b2, priorityClassName: critical, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: checkout-6d8f7c9b5-r6vlj, namespace: shop, labels: {app: checkout, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: checkout-6d8f7c9b5, controller: true}]}
  spec: {nodeName: c1, priorityClassName: critical, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: checkout-6d8f7c9b5-z9fg2, namespace: shop, labels: {app: checkout, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: checkout-6d8f7c9b5, controller: true}]}
  spec: {nodeName: c2, priorityClassName: critical, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: search-6d8f7c9b5-2xk4q, namespace: shop, labels: {app: search, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: search-6d8f7c9b5, controller: true}]}
  spec: {nodeName: a1, priorityClassName: standard, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: search-6d8f7c9b5-7mdp9, namespace: shop, labels: {app: search, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: search-6d8f7c9b5, controller: true}]}
  spec: {nodeName: a2, priorityClassName: standard, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: search-6d8f7c9b5-b5wzt, namespace: shop, labels: {app: search, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: search-6d8f7c9b5, controller: true}]}
  spec: {nodeName: b1, priorityClassName: standard, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: search-6d8f7c9b5-hq8cn, namespace: shop, labels: {app: search, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: search-6d8f7c9b5, controller: true}]}
  spec: {nodeName: b2, priorityClassName: standard, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: search-6d8f7c9b5-r6vlj, namespace: shop, labels: {app: search, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: search-6d8f7c9b5, controller: true}]}
  spec: {nodeName: c1, priorityClassName: standard, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: search-6d8f7c9b5-z9fg2, namespace: shop, labels: {app: search, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: search-6d8f7c9b5, controller: true}]}
  spec: {nodeName: c2, priorityClassName: standard, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: reports-6d8f7c9b5-2xk4q, namespace: data, labels: {app: reports, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: reports-6d8f7c9b5, controller: true}]}
  spec: {nodeName: a1, priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: reports-6d8f7c9b5-7mdp9, namespace: data, labels: {app: reports, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: reports-6d8f7c9b5, controller: true}]}
  spec: {nodeName: a2, priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: reports-6d8f7c9b5-b5wzt, namespace: data, labels: {app: reports, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: reports-6d8f7c9b5, controller: true}]}
  spec: {nodeName: b1, priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: reports-6d8f7c9b5-hq8cn, namespace: data, labels: {app: reports, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: reports-6d8f7c9b5, controller: true}]}
  spec: {nodeName: b2, priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: reports-6d8f7c9b5-r6vlj, namespace: data, labels: {app: reports, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: reports-6d8f7c9b5, controller: true}]}
  spec: {nodeName: c1, priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: reports-6d8f7c9b5-z9fg2, namespace: data, labels: {app: reports, pod-template-hash: 6d8f7c9b5},
             ownerReferences: [{kind: ReplicaSet, name: reports-6d8f7c9b5, controller: true}]}
  spec: {nodeName: c2, priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 4}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: indexer-0, namespace: data, labels: {app: indexer},
             ownerReferences: [{kind: StatefulSet, name: indexer, controller: true}]}
  spec: {nodeName: a1, priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 3}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: indexer-1, namespace: data, labels: {app: indexer},
             ownerReferences: [{kind: StatefulSet, name: indexer, controller: true}]}
  spec: {nodeName: a2, priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 3}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: indexer-2, namespace: data, labels: {app: indexer},
             ownerReferences: [{kind: StatefulSet, name: indexer, controller: true}]}
  spec: {nodeName: b1, priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 3}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: indexer-3, namespace: data, labels: {app: indexer},
             ownerReferences: [{kind: StatefulSet, name: indexer, controller: true}]}
  spec: {nodeName: b2, priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 3}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: indexer-4, namespace: data, labels: {app: indexer},
             ownerReferences: [{kind: StatefulSet, name: indexer, controller: true}]}
  spec: {nodeName: c1, priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 3}}}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: indexer-5, namespace: data, labels: {app: indexer},
             ownerReferences: [{kind: StatefulSet, name: indexer, controller: true}]}
  spec: {nodeName: c2, priorityClassName: batch, containers: [{name: c, resources: {requests: {cpu: 3}}}]}
