# A node joins that has no CSINode, and so no limit.
# That does not wake the waiter, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: limits-new-node
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: v1}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: csi.example.com, volumeHandle: v1}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: v1, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: v1}}
  - {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n1}, spec: {drivers: [{name: csi.example.com, nodeID: n1, allocatable: {count: 0}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: waiter}, spec: {containers: [{name: c}], volumes: [{name: v1, persistentVolumeClaim: {claimName: v1}}]}}
events:
  - {at: 3s, create: {apiVersion: v1, kind: Node, metadata: {name: n2}, status: {allocatable: {pods: 110}}}}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin}, spec: {containers: [{name: c}], volumes: [{name: v1, persistentVolumeClaim: {claimName: v1}}]}}}
