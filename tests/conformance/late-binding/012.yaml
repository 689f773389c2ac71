apiVersion: schedsim/v1
kind: Scenario
name: volume-match-fields.volume-node-affinity
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv1}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 4Gi}, csi: {driver: disk.example.com, volumeHandle: pv1}, nodeAffinity: {required: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: NotIn, values: [n6]}], matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: claim2}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: local}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-pinned0}, status: {phase: Bound}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: pinned0}, claimRef: {namespace: default, name: pinned0}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]}]}}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: pinned0, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-pinned0}, status: {phase: Bound}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a, rack: r2, generation: '5', spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: c, disk: ssd, rack: r4, generation: '10', spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a, disk: hdd, generation: '10'}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a, disk: hdd, rack: r4, generation: '3'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: b, disk: hdd, rack: r4, generation: '8', spot: 'true'}}, status: {allocatable: {cpu: 3920m, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: b, disk: hdd, rack: r4}}, status: {allocatable: {cpu: 8, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n7, labels: {kubernetes.io/hostname: n7, disk: ssd, rack: r4}}, status: {allocatable: {cpu: 3920m, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 900Mi}}}], nodeName: n7}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 512Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 2Gi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 200Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 512Mi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 2Gi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 1Gi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 1Gi}}}], nodeName: n7}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}], volumes: [{name: claim2, persistentVolumeClaim: {claimName: claim2}}, {name: pinned0, persistentVolumeClaim: {claimName: pinned0}}]}}}
