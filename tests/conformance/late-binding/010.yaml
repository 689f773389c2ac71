apiVersion: schedsim/v1
kind: Scenario
name: provisioning
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: dynamic}, provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer, allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [b]}]}, {matchLabelExpressions: [{key: disk, values: [ssd]}]}]}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv1}, spec: {storageClassName: dynamic, accessModes: [ReadWriteOnce], capacity: {storage: 4Gi}, csi: {driver: disk.example.com, volumeHandle: pv1}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n3]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv2}, spec: {storageClassName: dynamic, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: pv2}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n4]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv3}, spec: {storageClassName: dynamic, accessModes: [ReadWriteOnce], capacity: {storage: 4Gi}, csi: {driver: disk.example.com, volumeHandle: pv3}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n5]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: claim4}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, storageClassName: dynamic}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: c, disk: ssd, rack: r3}}, status: {allocatable: {cpu: 2, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, disk: hdd, rack: r1, generation: '5', spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a, disk: ssd, rack: r4, generation: '3', spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: c, disk: ssd, rack: r4}}, status: {allocatable: {cpu: 3920m, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: c, disk: ssd, rack: r2, generation: '1'}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 512Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 900Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 200Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: cache, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1Gi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 200Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 1Gi}}}], nodeName: n4}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 900Mi}}}], volumes: [{name: claim4, persistentVolumeClaim: {claimName: claim4}}]}}}
