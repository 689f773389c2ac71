# Research borrows what web leaves unused. How long does web wait to get its CPUs back?
#
#   cc -shared -fPIC $(pkg-config --cflags schedsim) scenarios/plugins/elastic_quota.c -o elastic_quota.so
#   schedsim run scenarios/plugins/elastic_quota.yaml --plugin ./elastic_quota.so --audit
apiVersion: schedsim/v1
kind: Scenario
name: elastic-quota
until: 3m
scheduler:
  config:
    profiles:
    - plugins: {multiPoint: {disabled: [{name: DefaultPreemption}]}}
      pluginConfig: [{name: ElasticQuota, args: {resource: cpu}}]
objects:
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 4, pods: 110}}}
- {apiVersion: v1, kind: Node, metadata: {name: n2}, status: {allocatable: {cpu: 4, pods: 110}}}
- {apiVersion: scheduling.x-k8s.io/v1alpha1, kind: ElasticQuota, metadata: {name: quota, namespace: web}, spec: {min: {cpu: 4}, max: {cpu: 8}}}
- {apiVersion: scheduling.x-k8s.io/v1alpha1, kind: ElasticQuota, metadata: {name: quota, namespace: research}, spec: {min: {cpu: 4}, max: {cpu: 6}}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: sweep, namespace: research}
  spec:
    replicas: 7
    selector: {matchLabels: {app: sweep}}
    template:
      metadata: {labels: {app: sweep}}
      spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}]}
events:
- {at: 1m, create: {apiVersion: v1, kind: Pod, metadata: {name: shop, namespace: web}, spec: {containers: [{name: c, resources: {requests: {cpu: 3}}}]}}}
