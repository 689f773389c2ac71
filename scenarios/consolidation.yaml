# A day of services and batch jobs on Karpenter's nodes. What do they cost, and who is evicted?
#   schedsim run scenarios/consolidation.yaml
apiVersion: schedsim/v1
kind: Scenario
until: 1d
instanceTypes: instance-types.csv
model: {podStartup: 45s, resubmitOwnerless: true}
objects:
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata: {name: general}
  spec:
    template:
      spec:
        requirements:
        - {key: topology.kubernetes.io/zone, operator: In, values: [a, b, c]}
    disruption:
      consolidationPolicy: WhenEmptyOrUnderutilized
      consolidateAfter: 0s
      budgets: [{nodes: 20%}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop}
  spec:
    replicas: 12
    selector: &web {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers: [{name: web, resources: {requests: {cpu: 1, memory: 2Gi}}}]
        topologySpreadConstraints:
        - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: *web}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web, namespace: shop}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 6
    maxReplicas: 120
    metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}]
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: web, namespace: shop}
  spec: {maxUnavailable: 20%, selector: *web}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: search, namespace: shop}
  spec:
    replicas: 3
    selector: &search {matchLabels: {app: search}}
    template:
      metadata: {labels: {app: search}, annotations: {schedsim/startup: 4m}}
      spec:
        containers: [{name: search, resources: {requests: {cpu: 2, memory: 12Gi}}}]
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: search, namespace: shop}
  spec: {maxUnavailable: 1, selector: *search}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent, namespace: kube-system}
  spec:
    selector: {matchLabels: {app: agent}}
    template:
      metadata: {labels: {app: agent}}
      spec:
        priorityClassName: system-node-critical
        containers: [{name: agent, resources: {requests: {cpu: 200m, memory: 256Mi}}}]
loads:
- {autoscaler: web, namespace: shop, metric: cpu, totals: {0s: 7, 7h: 20, 9h: 36, 12h: 48, 14h: 32, 18h: 52, 20h: 20, 22h: 8}}
generate:
  pods:
    etl:
      rate: 30/h
      until: 20h
      arrivals: bursty
      burstSize: {type: uniform, min: 5, max: 30}
      lifetime: {type: logNormal, median: 15m, sigma: 0.8, max: 2h}
      requests: {cpu: {type: empirical, values: [1, 2, 4]}, memory: 4Gi}
      template: {metadata: {namespace: batch}}
