# The driver, and so its limit, leaves the CSINode.
# That does not wake the waiter p3, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: limits-driver-removed
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3}, spec: {containers: [{name: c}], volumes: [{name: v1, persistentVolumeClaim: {claimName: v1}}, {name: v2, persistentVolumeClaim: {claimName: v2}}]}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: v1}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: csi.example.com, volumeHandle: v1}}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: v2}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: csi.example.com, volumeHandle: v2}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: v1, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: v1}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: v2, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: v2}}
  - {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n1}, spec: {drivers: [{name: csi.example.com, nodeID: n1, allocatable: {count: 1}}]}}
events:
  - {at: 3s, patch: {kind: CSINode, name: n1}, with: {spec: {drivers: []}}}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin}, spec: {containers: [{name: c}], volumes: [{name: v1, persistentVolumeClaim: {claimName: v1}}, {name: v2, persistentVolumeClaim: {claimName: v2}}]}}}
