apiVersion: schedsim/v1
kind: Scenario
name: reserved-volume
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv1}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 4Gi}, csi: {driver: disk.example.com, volumeHandle: pv1}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv2}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 8Gi}, csi: {driver: disk.example.com, volumeHandle: pv2}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n2]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv3}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 2Gi}, csi: {driver: disk.example.com, volumeHandle: pv3}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n3]}]}]}}, claimRef: {namespace: default, name: claim8}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv4}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 6Gi}, csi: {driver: disk.example.com, volumeHandle: pv4}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n4]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv5}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 2Gi}, csi: {driver: disk.example.com, volumeHandle: pv5}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n4]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv6}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 2Gi}, csi: {driver: disk.example.com, volumeHandle: pv6}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n5]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv7}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 10Gi}, csi: {driver: disk.example.com, volumeHandle: pv7}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n5]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: claim8}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}, storageClassName: local}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: c, rack: r2, generation: '1'}}, status: {allocatable: {cpu: 8, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, rack: r4, generation: '1'}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: c, disk: ssd, rack: r4, generation: '8', spot: 'true'}}, status: {allocatable: {cpu: 3920m, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: b, disk: hdd, rack: r2}}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: a, disk: ssd, rack: r4, generation: new}}, status: {allocatable: {cpu: 16, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 512Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 900Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 900Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 1Gi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 2Gi}}}], nodeName: n5}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: web, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 64Mi}}}], volumes: [{name: claim8, persistentVolumeClaim: {claimName: claim8}}]}}}
scheduler: {release: '1.31'}
