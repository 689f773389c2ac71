apiVersion: schedsim/v1
kind: Scenario
name: attach-limits-of-new-volumes
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: dynamic}, provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer, allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [b]}]}]}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: claim1}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, storageClassName: dynamic}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: claim2}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, storageClassName: dynamic}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-data0}, status: {phase: Bound}, spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: data0}, claimRef: {namespace: default, name: data0}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data0, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-data0}, status: {phase: Bound}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-data1}, status: {phase: Bound}, spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: data1}, claimRef: {namespace: default, name: data1}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data1, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}, volumeName: pv-data1}, status: {phase: Bound}}
  - {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n1}, spec: {drivers: [{name: disk.example.com, nodeID: n1, allocatable: {count: 2}}]}}
  - {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n2}, spec: {drivers: [{name: disk.example.com, nodeID: n2, allocatable: {count: 2}}]}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-of-p3}, status: {phase: Bound}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: nfs.example.com, volumeHandle: of-p3}, claimRef: {namespace: default, name: of-p3}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: of-p3, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-of-p3}, status: {phase: Bound}}
  - {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n3}, spec: {drivers: [{name: disk.example.com, nodeID: n3, allocatable: {count: 3}}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a, disk: hdd, rack: r3, generation: new}}, status: {allocatable: {cpu: 3920m, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, disk: ssd, rack: r2}}, status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a, disk: hdd, rack: r1, generation: '3'}}, status: {allocatable: {cpu: 16, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, rack: r2}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 2Gi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 1Gi}}}], nodeName: n3, volumes: [{name: data0, persistentVolumeClaim: {claimName: data0}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m}}}], nodeName: n3, volumes: [{name: of-p3, persistentVolumeClaim: {claimName: of-p3}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 2Gi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n2, volumes: [{name: data0, persistentVolumeClaim: {claimName: data0}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 2Gi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 200Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: web, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 200Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 64Mi}}}], nodeName: n3}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 64Mi}}}], volumes: [{name: claim1, persistentVolumeClaim: {claimName: claim1}}, {name: claim2, persistentVolumeClaim: {claimName: claim2}}, {name: data0, persistentVolumeClaim: {claimName: data0}}, {name: data1, persistentVolumeClaim: {claimName: data1}}]}}}
