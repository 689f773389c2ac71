apiVersion: schedsim/v1
kind: Scenario
name: volume-match-fields
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv1}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 4Gi}, csi: {driver: disk.example.com, volumeHandle: pv1}, nodeAffinity: {required: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: NotIn, values: [n3]}]}, {matchFields: [{key: metadata.name, operator: In, values: [n1]}]}]}}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: claim2}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: local}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b, disk: hdd, generation: new, spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: c, disk: ssd, rack: r3, generation: '12'}}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: b, rack: r2, generation: '8'}}, status: {allocatable: {cpu: 4, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a, disk: ssd, rack: r3, generation: '5'}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: a, disk: hdd, rack: r1}}, status: {allocatable: {cpu: 2, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: c, disk: ssd, rack: r4, generation: '12', spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 512Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 512Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 64Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 64Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 512Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: cache, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 512Mi}}}], nodeName: n6}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 200Mi}}}], volumes: [{name: claim2, persistentVolumeClaim: {claimName: claim2}}]}}}
