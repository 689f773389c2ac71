# shop/search of cluster.yaml, asking for less CPU.
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec:
      containers:
      - name: search
        image: example.com/search:1.4
        resources:
          requests: {cpu: 1300m, memory: 4Gi}
