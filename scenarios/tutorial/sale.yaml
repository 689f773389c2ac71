# shop/checkout of cluster.yaml, scaled up for a sale.
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout, namespace: shop}
spec:
  replicas: 8
  selector: {matchLabels: {app: checkout}}
  template:
    metadata: {labels: {app: checkout}}
    spec:
      priorityClassName: high
      containers:
      - name: checkout
        image: example.com/checkout:1.4
        resources:
          requests: {cpu: 1, memory: 2Gi}
