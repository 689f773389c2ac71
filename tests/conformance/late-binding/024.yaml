apiVersion: schedsim/v1
kind: Scenario
name: provisioning
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: dynamic}, provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv1}, spec: {storageClassName: dynamic, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: pv1}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: claim2}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, storageClassName: dynamic}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: c, disk: hdd, generation: '5'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, disk: ssd, rack: r4, generation: '8', spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: c, disk: hdd, rack: r4, generation: '3'}}, status: {allocatable: {cpu: 3920m, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a, disk: ssd, rack: r3, generation: '12'}}, status: {allocatable: {cpu: 16, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: a, disk: ssd, rack: r2, generation: '12'}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: a, disk: hdd, rack: r2, generation: '8'}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 200Mi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 64Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 64Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 64Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 64Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: cache, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 1Gi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 900Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m}}}], nodeName: n3}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 2Gi}}}], volumes: [{name: claim2, persistentVolumeClaim: {claimName: claim2}}]}}}
