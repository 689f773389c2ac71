# A victim's successor takes the ReadWriteOncePod claim of the pod that is nominated there.
# So where victims come back, their preemptor can preempt for ever.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: loop-single-pod-claim
until: 11s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}
  - {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {pods: 110, cpu: 1}}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: v1}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOncePod], csi: {driver: csi.example.com, volumeHandle: v1}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: v1, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}, volumeName: v1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: victim}, spec: {containers: [{name: c}], nodeName: n1, terminationGracePeriodSeconds: 600, volumes: [{name: v1, persistentVolumeClaim: {claimName: v1}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: slow-victim}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], nodeName: n1, terminationGracePeriodSeconds: 600}}
  - {apiVersion: v1, kind: Pod, metadata: {name: nominee}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}], priorityClassName: urgent, volumes: [{name: v1, persistentVolumeClaim: {claimName: v1}}]}}
events:
  - {at: 3s, delete: {kind: Pod, name: victim}, gracePeriod: 0s}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: successor}, spec: {containers: [{name: c}], terminationGracePeriodSeconds: 600, volumes: [{name: v1, persistentVolumeClaim: {claimName: v1}}]}}}
  - {at: 9s, delete: {kind: Pod, name: slow-victim}, gracePeriod: 0s}
