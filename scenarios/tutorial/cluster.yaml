# A made-up cluster as kubectl dumps it, without the fields that play no part.
# docs/tutorial.md starts from it.
apiVersion: v1
items:
- apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  metadata: {name: high, uid: 3c6da5d7}
  value: 1000
- apiVersion: v1
  kind: Node
  metadata:
    name: node-a1
    uid: 4da4f9fc
    labels: {kubernetes.io/hostname: node-a1, topology.kubernetes.io/zone: zone-a}
  status:
    allocatable: {cpu: 3920m, memory: 15Gi, pods: '110'}
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-a2
    uid: 1a6916c7
    labels: {kubernetes.io/hostname: node-a2, topology.kubernetes.io/zone: zone-a}
  status:
    allocatable: {cpu: 3920m, memory: 15Gi, pods: '110'}
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-b1
    uid: b8a1abcd
    labels: {kubernetes.io/hostname: node-b1, topology.kubernetes.io/zone: zone-b}
  status:
    allocatable: {cpu: 3920m, memory: 15Gi, pods: '110'}
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-b2
    uid: 656412a9
    labels: {kubernetes.io/hostname: node-b2, topology.kubernetes.io/zone: zone-b}
  status:
    allocatable: {cpu: 3920m, memory: 15Gi, pods: '110'}
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-c1
    uid: 7a97c643
    labels: {kubernetes.io/hostname: node-c1, topology.kubernetes.io/zone: zone-c}
  status:
    allocatable: {cpu: 3920m, memory: 15Gi, pods: '110'}
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-c2
    uid: 27ac435a
    labels: {kubernetes.io/hostname: node-c2, topology.kubernetes.io/zone: zone-c}
  status:
    allocatable: {cpu: 3920m, memory: 15Gi, pods: '110'}
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Node
  metadata:
    name: node-gpu
    uid: 1710cf53
    labels: {kubernetes.io/hostname: node-gpu, topology.kubernetes.io/zone: zone-a}
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: 7910m, memory: 30Gi, pods: '110', nvidia.com/gpu: '1'}
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: node-exporter, namespace: monitoring, uid: '11072231'}
  spec:
    selector:
      matchLabels: {app: node-exporter}
    template:
      metadata:
        labels: {app: node-exporter}
      spec:
        containers:
        - name: node-exporter
          image: example.com/node-exporter:1.4
          resources:
            requests: {cpu: 100m, memory: 128Mi}
        tolerations:
        - {operator: Exists}
        priorityClassName: system-node-critical
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-bqwm8
    namespace: monitoring
    uid: fd724452
    labels: {app: node-exporter}
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: node-exporter, controller: true}
  spec:
    containers:
    - name: node-exporter
      image: example.com/node-exporter:1.4
      resources:
        requests: {cpu: 100m, memory: 128Mi}
    tolerations:
    - {operator: Exists}
    priorityClassName: system-node-critical
    nodeName: node-a1
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-7ckvw
    namespace: monitoring
    uid: 5c3902b3
    labels: {app: node-exporter}
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: node-exporter, controller: true}
  spec:
    containers:
    - name: node-exporter
      image: example.com/node-exporter:1.4
      resources:
        requests: {cpu: 100m, memory: 128Mi}
    tolerations:
    - {operator: Exists}
    priorityClassName: system-node-critical
    nodeName: node-a2
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-l7h9f
    namespace: monitoring
    uid: 43000de0
    labels: {app: node-exporter}
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: node-exporter, controller: true}
  spec:
    containers:
    - name: node-exporter
      image: example.com/node-exporter:1.4
      resources:
        requests: {cpu: 100m, memory: 128Mi}
    tolerations:
    - {operator: Exists}
    priorityClassName: system-node-critical
    nodeName: node-b1
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-jb928
    namespace: monitoring
    uid: 42a00403
    labels: {app: node-exporter}
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: node-exporter, controller: true}
  spec:
    containers:
    - name: node-exporter
      image: example.com/node-exporter:1.4
      resources:
        requests: {cpu: 100m, memory: 128Mi}
    tolerations:
    - {operator: Exists}
    priorityClassName: system-node-critical
    nodeName: node-b2
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-8ljhm
    namespace: monitoring
    uid: 4a25e466
    labels: {app: node-exporter}
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: node-exporter, controller: true}
  spec:
    containers:
    - name: node-exporter
      image: example.com/node-exporter:1.4
      resources:
        requests: {cpu: 100m, memory: 128Mi}
    tolerations:
    - {operator: Exists}
    priorityClassName: system-node-critical
    nodeName: node-c1
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-26pdz
    namespace: monitoring
    uid: '56600224'
    labels: {app: node-exporter}
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: node-exporter, controller: true}
  spec:
    containers:
    - name: node-exporter
      image: example.com/node-exporter:1.4
      resources:
        requests: {cpu: 100m, memory: 128Mi}
    tolerations:
    - {operator: Exists}
    priorityClassName: system-node-critical
    nodeName: node-c2
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: node-exporter-4qvkh
    namespace: monitoring
    uid: 3f508249
    labels: {app: node-exporter}
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: node-exporter, controller: true}
  spec:
    containers:
    - name: node-exporter
      image: example.com/node-exporter:1.4
      resources:
        requests: {cpu: 100m, memory: 128Mi}
    tolerations:
    - {operator: Exists}
    priorityClassName: system-node-critical
    nodeName: node-gpu
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop, uid: 793d0e45}
  spec:
    replicas: 6
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - name: web
          image: example.com/web:1.4
          resources:
            requests: {cpu: 500m, memory: 512Mi}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-ld9w9mbmx
    namespace: shop
    uid: b474c7e8
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: web, controller: true}
  spec:
    replicas: 6
    selector:
      matchLabels: {app: web, pod-template-hash: ld9w9mbmx}
    template:
      metadata:
        labels: {app: web, pod-template-hash: ld9w9mbmx}
      spec:
        containers:
        - name: web
          image: example.com/web:1.4
          resources:
            requests: {cpu: 500m, memory: 512Mi}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-ld9w9mbmx-m7vjr
    namespace: shop
    uid: 6c79a3de
    labels: {app: web, pod-template-hash: ld9w9mbmx}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-ld9w9mbmx, controller: true}
  spec:
    containers:
    - name: web
      image: example.com/web:1.4
      resources:
        requests: {cpu: 500m, memory: 512Mi}
    nodeName: node-a1
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-ld9w9mbmx-zmrsh
    namespace: shop
    uid: 3bb4a570
    labels: {app: web, pod-template-hash: ld9w9mbmx}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-ld9w9mbmx, controller: true}
  spec:
    containers:
    - name: web
      image: example.com/web:1.4
      resources:
        requests: {cpu: 500m, memory: 512Mi}
    nodeName: node-a2
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-ld9w9mbmx-ml98c
    namespace: shop
    uid: 14c15c91
    labels: {app: web, pod-template-hash: ld9w9mbmx}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-ld9w9mbmx, controller: true}
  spec:
    containers:
    - name: web
      image: example.com/web:1.4
      resources:
        requests: {cpu: 500m, memory: 512Mi}
    nodeName: node-b1
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-ld9w9mbmx-cs2lv
    namespace: shop
    uid: 88dcf943
    labels: {app: web, pod-template-hash: ld9w9mbmx}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-ld9w9mbmx, controller: true}
  spec:
    containers:
    - name: web
      image: example.com/web:1.4
      resources:
        requests: {cpu: 500m, memory: 512Mi}
    nodeName: node-b2
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-ld9w9mbmx-2t5ng
    namespace: shop
    uid: ff4dab10
    labels: {app: web, pod-template-hash: ld9w9mbmx}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-ld9w9mbmx, controller: true}
  spec:
    containers:
    - name: web
      image: example.com/web:1.4
      resources:
        requests: {cpu: 500m, memory: 512Mi}
    nodeName: node-c1
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-ld9w9mbmx-4jdrj
    namespace: shop
    uid: a2909cb6
    labels: {app: web, pod-template-hash: ld9w9mbmx}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-ld9w9mbmx, controller: true}
  spec:
    containers:
    - name: web
      image: example.com/web:1.4
      resources:
        requests: {cpu: 500m, memory: 512Mi}
    nodeName: node-c2
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: checkout, namespace: shop, uid: a1f65507}
  spec:
    replicas: 2
    selector:
      matchLabels: {app: checkout}
    template:
      metadata:
        labels: {app: checkout}
      spec:
        containers:
        - name: checkout
          image: example.com/checkout:1.4
          resources:
            requests: {cpu: '1', memory: 2Gi}
        priorityClassName: high
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: checkout-slhpr6xn2
    namespace: shop
    uid: 8efbc170
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: checkout, controller: true}
  spec:
    replicas: 2
    selector:
      matchLabels: {app: checkout, pod-template-hash: slhpr6xn2}
    template:
      metadata:
        labels: {app: checkout, pod-template-hash: slhpr6xn2}
      spec:
        containers:
        - name: checkout
          image: example.com/checkout:1.4
          resources:
            requests: {cpu: '1', memory: 2Gi}
        priorityClassName: high
- apiVersion: v1
  kind: Pod
  metadata:
    name: checkout-slhpr6xn2-jnf9c
    namespace: shop
    uid: b54a2302
    labels: {app: checkout, pod-template-hash: slhpr6xn2}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: checkout-slhpr6xn2, controller: true}
  spec:
    containers:
    - name: checkout
      image: example.com/checkout:1.4
      resources:
        requests: {cpu: '1', memory: 2Gi}
    priorityClassName: high
    nodeName: node-a1
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: checkout-slhpr6xn2-kl7xz
    namespace: shop
    uid: dcb285f8
    labels: {app: checkout, pod-template-hash: slhpr6xn2}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: checkout-slhpr6xn2, controller: true}
  spec:
    containers:
    - name: checkout
      image: example.com/checkout:1.4
      resources:
        requests: {cpu: '1', memory: 2Gi}
    priorityClassName: high
    nodeName: node-a2
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: search, namespace: shop, uid: 3cc75f3e}
  spec:
    replicas: 3
    selector:
      matchLabels: {app: search}
    template:
      metadata:
        labels: {app: search}
      spec:
        containers:
        - name: search
          image: example.com/search:1.4
          resources:
            requests: {cpu: '2', memory: 4Gi}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: search-fnhmsbcp5
    namespace: shop
    uid: 1525f363
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: search, controller: true}
  spec:
    replicas: 3
    selector:
      matchLabels: {app: search, pod-template-hash: fnhmsbcp5}
    template:
      metadata:
        labels: {app: search, pod-template-hash: fnhmsbcp5}
      spec:
        containers:
        - name: search
          image: example.com/search:1.4
          resources:
            requests: {cpu: '2', memory: 4Gi}
- apiVersion: v1
  kind: Pod
  metadata:
    name: search-fnhmsbcp5-m64nb
    namespace: shop
    uid: 52a3b181
    labels: {app: search, pod-template-hash: fnhmsbcp5}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: search-fnhmsbcp5, controller: true}
  spec:
    containers:
    - name: search
      image: example.com/search:1.4
      resources:
        requests: {cpu: '2', memory: 4Gi}
    nodeName: node-b1
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: search-fnhmsbcp5-mng72
    namespace: shop
    uid: 6911c9dd
    labels: {app: search, pod-template-hash: fnhmsbcp5}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: search-fnhmsbcp5, controller: true}
  spec:
    containers:
    - name: search
      image: example.com/search:1.4
      resources:
        requests: {cpu: '2', memory: 4Gi}
  status: {phase: Pending}
- apiVersion: v1
  kind: Pod
  metadata:
    name: search-fnhmsbcp5-z49dm
    namespace: shop
    uid: 9e2387a5
    labels: {app: search, pod-template-hash: fnhmsbcp5}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: search-fnhmsbcp5, controller: true}
  spec:
    containers:
    - name: search
      image: example.com/search:1.4
      resources:
        requests: {cpu: '2', memory: 4Gi}
  status: {phase: Pending}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: queue, namespace: shop, uid: '31009624'}
  spec:
    replicas: 3
    serviceName: queue
    selector:
      matchLabels: {app: queue}
    template:
      metadata:
        labels: {app: queue}
      spec:
        containers:
        - name: queue
          image: example.com/queue:1.4
          resources:
            requests: {cpu: '1', memory: 4Gi}
        priorityClassName: high
- apiVersion: v1
  kind: Pod
  metadata:
    name: queue-0
    namespace: shop
    uid: e4e2aafd
    labels: {app: queue}
    ownerReferences:
    - {apiVersion: apps/v1, kind: StatefulSet, name: queue, controller: true}
  spec:
    containers:
    - name: queue
      image: example.com/queue:1.4
      resources:
        requests: {cpu: '1', memory: 4Gi}
    priorityClassName: high
    nodeName: node-a1
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: queue-1
    namespace: shop
    uid: 71b34e47
    labels: {app: queue}
    ownerReferences:
    - {apiVersion: apps/v1, kind: StatefulSet, name: queue, controller: true}
  spec:
    containers:
    - name: queue
      image: example.com/queue:1.4
      resources:
        requests: {cpu: '1', memory: 4Gi}
    priorityClassName: high
    nodeName: node-b2
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: queue-2
    namespace: shop
    uid: 4ac034cf
    labels: {app: queue}
    ownerReferences:
    - {apiVersion: apps/v1, kind: StatefulSet, name: queue, controller: true}
  spec:
    containers:
    - name: queue
      image: example.com/queue:1.4
      resources:
        requests: {cpu: '1', memory: 4Gi}
    priorityClassName: high
    nodeName: node-c2
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: etl, namespace: batch, uid: 22ed9387}
  spec:
    replicas: 4
    selector:
      matchLabels: {app: etl}
    template:
      metadata:
        labels: {app: etl}
      spec:
        containers:
        - name: etl
          image: example.com/etl:1.4
          resources:
            requests: {cpu: 1500m, memory: 3Gi}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: etl-lqzhnxbpc
    namespace: batch
    uid: 746ccfcd
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: etl, controller: true}
  spec:
    replicas: 4
    selector:
      matchLabels: {app: etl, pod-template-hash: lqzhnxbpc}
    template:
      metadata:
        labels: {app: etl, pod-template-hash: lqzhnxbpc}
      spec:
        containers:
        - name: etl
          image: example.com/etl:1.4
          resources:
            requests: {cpu: 1500m, memory: 3Gi}
- apiVersion: v1
  kind: Pod
  metadata:
    name: etl-lqzhnxbpc-hp88p
    namespace: batch
    uid: ff478895
    labels: {app: etl, pod-template-hash: lqzhnxbpc}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: etl-lqzhnxbpc, controller: true}
  spec:
    containers:
    - name: etl
      image: example.com/etl:1.4
      resources:
        requests: {cpu: 1500m, memory: 3Gi}
    nodeName: node-a2
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: etl-lqzhnxbpc-mxfsj
    namespace: batch
    uid: 6c8826ec
    labels: {app: etl, pod-template-hash: lqzhnxbpc}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: etl-lqzhnxbpc, controller: true}
  spec:
    containers:
    - name: etl
      image: example.com/etl:1.4
      resources:
        requests: {cpu: 1500m, memory: 3Gi}
    nodeName: node-b2
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: etl-lqzhnxbpc-jfccc
    namespace: batch
    uid: bcb3fd50
    labels: {app: etl, pod-template-hash: lqzhnxbpc}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: etl-lqzhnxbpc, controller: true}
  spec:
    containers:
    - name: etl
      image: example.com/etl:1.4
      resources:
        requests: {cpu: 1500m, memory: 3Gi}
    nodeName: node-c1
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: etl-lqzhnxbpc-hz4gz
    namespace: batch
    uid: 0a77ec0c
    labels: {app: etl, pod-template-hash: lqzhnxbpc}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: etl-lqzhnxbpc, controller: true}
  spec:
    containers:
    - name: etl
      image: example.com/etl:1.4
      resources:
        requests: {cpu: 1500m, memory: 3Gi}
    nodeName: node-c2
  status:
    phase: Running
    startTime: '2026-03-02T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True'}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: checkout, namespace: shop, uid: 8bd5bb71}
  spec:
    minAvailable: 1
    selector:
      matchLabels: {app: checkout}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: queue, namespace: shop, uid: 7d9c649a}
  spec:
    maxUnavailable: 1
    selector:
      matchLabels: {app: queue}
kind: List
