apiVersion: schedsim/v1
kind: Scenario
name: provisioning.volume-node-affinity
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: dynamic}, provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv1}, spec: {storageClassName: dynamic, accessModes: [ReadWriteOnce], capacity: {storage: 4Gi}, csi: {driver: disk.example.com, volumeHandle: pv1}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n3]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv2}, spec: {storageClassName: dynamic, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: pv2}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n4]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: claim3}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, storageClassName: dynamic}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: claim4, annotations: {volume.kubernetes.io/selected-node: n2}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, storageClassName: dynamic}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-pinned0}, status: {phase: Bound}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: pinned0}, claimRef: {namespace: default, name: pinned0}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b, a]}]}]}}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: pinned0, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-pinned0}, status: {phase: Bound}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: c, disk: ssd, rack: r1, generation: '8', spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, rack: r4, generation: '1', spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: c, rack: r2, generation: '10'}}, status: {allocatable: {cpu: 2, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a, disk: ssd, rack: r1, generation: '10', spot: 'true'}}, status: {allocatable: {cpu: 3920m, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: c, disk: hdd, rack: r2, generation: '5'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: c, disk: ssd, rack: r2, generation: '5', spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n7, labels: {kubernetes.io/hostname: n7, topology.kubernetes.io/zone: c, disk: ssd, rack: r1, generation: '8', spot: 'true'}}, status: {allocatable: {cpu: 3920m, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 64Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 64Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 2Gi}}}], nodeName: n7}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 2Gi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 1Gi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 1Gi}}}], nodeName: n7}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 1Gi}}}], nodeName: n4}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 512Mi}}}], volumes: [{name: claim3, persistentVolumeClaim: {claimName: claim3}}, {name: claim4, persistentVolumeClaim: {claimName: claim4}}, {name: pinned0, persistentVolumeClaim: {claimName: pinned0}}]}}}
