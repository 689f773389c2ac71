apiVersion: schedsim/v1
kind: Scenario
name: volume-zone-labels.volume-node-affinity
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-zonal, labels: {topology.kubernetes.io/zone: d}}, status: {phase: Bound}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: zonal}, claimRef: {namespace: default, name: zonal}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: zonal, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-zonal}, status: {phase: Bound}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-pinned0}, status: {phase: Bound}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: pinned0}, claimRef: {namespace: default, name: pinned0}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1, n3, n5]}]}]}}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: pinned0, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-pinned0}, status: {phase: Bound}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-pinned1}, status: {phase: Bound}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: pinned1}, claimRef: {namespace: default, name: pinned1}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1, n4, n5, n2]}]}]}}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: pinned1, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: pv-pinned1}, status: {phase: Bound}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a, disk: ssd, rack: r3, generation: '12'}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: a, disk: ssd, rack: r4, generation: '8', spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: b, generation: '8'}}, status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a, rack: r1, generation: '1'}}, status: {allocatable: {cpu: 8, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: c, disk: hdd, rack: r3, generation: new}}, status: {allocatable: {cpu: 8, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 200Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: cache, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 512Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 2Gi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 900Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 200Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 2Gi}}}], nodeName: n5}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 1Gi}}}], volumes: [{name: zonal, persistentVolumeClaim: {claimName: zonal}}, {name: pinned0, persistentVolumeClaim: {claimName: pinned0}}, {name: pinned1, persistentVolumeClaim: {claimName: pinned1}}]}}}
scheduler: {release: '1.32'}
