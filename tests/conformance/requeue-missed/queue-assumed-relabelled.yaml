# A pod sheds the label that the waiter shuns while it waits for its volume, and is then bound.
# That does not wake the waiter, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: queue-assumed-relabelled
until: 14s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: a}}, status: {allocatable: {pods: 110}}}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: late}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: v1}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], storageClassName: late, csi: {driver: csi.example.com, volumeHandle: v1}}, status: {phase: Available}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: v1}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: late}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: a}}, spec: {containers: [{name: c}], volumes: [{name: v1, persistentVolumeClaim: {claimName: v1}}]}}
events:
  - {at: 3s, create: {apiVersion: v1, kind: Pod, metadata: {name: waiter}, spec: {containers: [{name: c}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: a}}}]}}}}}
  - {at: 6s, patch: {kind: Pod, name: p1}, with: {metadata: {labels: {app: null}}}}
  - {at: 9s, patch: {kind: PersistentVolumeClaim, name: v1}, with: {metadata: {annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {volumeName: v1}}}
  - {at: 12s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin}, spec: {containers: [{name: c}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: a}}}]}}}}}
