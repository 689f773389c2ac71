# What the hunt's cases are made of. Each case takes the first theme and a few of the others.
#
# A theme has `objects`, each present at the start with the chance `share` and never deleted
# if it `stays`, and `facets`: fields that objects of one kind may have.
# A facet's `at` is a path with blanks between its keys, and its
# `values` go from the plainest to the richest, the order in which shrinking prefers them. A map is
# merged with what is there, and "$name" stands for the object's own name. Facets of the kind
# Scenario are settings. Of two facets at one path, a case takes the first.
#
# `changes` says which updates the API server accepts:
#   never (the default), freely, resizing (from one value to another),
#   onward (only to a later value), backward (only to an earlier one, or to none).

- name: common
  objects:
  - {share: 0.9, manifest: &node {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {pods: 110}}}}
  - {share: 0.5, manifest: {<<: *node, metadata: {name: n2}}}
  - {share: 0.1, manifest: {<<: *node, metadata: {name: n3}}}
  - {share: 0.9, manifest: &pod {apiVersion: v1, kind: Pod, metadata: {name: p1}, spec: {containers: [{name: c}]}}}
  - {share: 0.9, manifest: {<<: *pod, metadata: {name: p2}}}
  - {share: 0.6, manifest: {<<: *pod, metadata: {name: p3}}}
  - {share: 0.3, manifest: {<<: *pod, metadata: {name: p4}}}

- name: resources
  weight: 2
  facets:
  - &node-cpu {of: Node, at: status allocatable cpu, share: 1, changes: freely, values: [1, 2, 3, 4]}
  - &pod-cpu {of: Pod, at: spec containers 0 resources requests cpu, share: 0.9, changes: resizing, values: [1, 2, 3]}
  - {of: Node, at: status allocatable pods, share: 0.2, changes: freely, values: [1, 2]}

- name: other resources
  facets:
  - {of: Node, at: status allocatable memory, share: 0.9, changes: freely, values: [1Gi, 2Gi, 4Gi]}
  - {of: Pod, at: spec containers 0 resources requests memory, changes: resizing, values: [1Gi, 2Gi]}
  - &node-gpus {of: Node, at: status allocatable nvidia.com/gpu, share: 0.7, changes: freely, values: [1, 2]}
  - &pod-gpus {of: Pod, at: spec containers 0 resources limits nvidia.com/gpu, share: 0.3, values: [1]}

- name: GPU shares
  facets:
  - *node-gpus
  - *pod-gpus
  - {of: Pod, at: metadata annotations schedsim/gpu-share-milli, changes: freely, values: ["600", "300"]}

- name: preemption
  weight: 3
  facets:
  - {of: Pod, at: spec priority, share: 0.7, values: [10, 1000]}
  - {of: Pod, at: spec terminationGracePeriodSeconds, values: [0]}
  - {of: Pod, at: spec preemptionPolicy, share: 0.1, values: [Never]}
  - *node-cpu
  - *pod-cpu

- name: victims that come back
  facets:
  - {of: Scenario, at: model, share: 1, values: [{kubelet: true, controllers: true, resubmitOwnerless: true}]}
  - {of: Pod, at: spec priority, values: [10, 1000]}
  - {of: Pod, at: spec terminationGracePeriodSeconds, share: 0.8, values: [0, 1]}
  - *node-cpu
  - *pod-cpu

- name: changes while a pod is in flight
  weight: 2
  hasty: true
  facets:
  - {of: Scenario, at: model costs attempt, share: 0.8, values: [100ms]}
  - {of: Scenario, at: model costs apiCall, share: 0.4, values: [100ms]}
  - {of: Scenario, at: model costs watch, share: 0.2, values: [100ms]}

- name: gates
  facets:
  - {of: Pod, at: spec schedulingGates, share: 0.4, waiting: true, changes: backward, values: [[{name: a}], [{name: a}, {name: b}]]}

- name: taints
  weight: 2
  facets:
  - &taints
    of: Node
    at: spec taints
    changes: freely
    values:
    - [{key: a, effect: NoSchedule}]
    - [{key: b, effect: NoExecute}]
    - [{key: a, effect: NoSchedule}, {key: b, effect: NoExecute}]
  - {of: Node, at: spec unschedulable, share: 0.3, changes: freely, values: [true]}
  - &tolerations
    of: Pod
    at: spec tolerations
    share: 0.3
    changes: onward
    values:
    - [{key: a, operator: Exists}]
    - [{key: a, operator: Exists}, {key: b, operator: Exists}]
    - [{key: a, operator: Exists}, {key: b, operator: Exists}, {key: node.kubernetes.io/unschedulable, operator: Exists}]

- name: two filters on one node
  weight: 4
  facets:
  - {of: Node, at: status allocatable cpu, share: 1, values: [1]}
  - {of: Pod, at: spec containers 0 resources requests cpu, share: 1, values: [1]}
  - {of: Node, at: spec taints, share: 0.7, changes: freely, values: [[{key: a, effect: NoSchedule}]]}

- name: updates that help no built-in plugin
  facets:
  - {of: Node, at: metadata annotations note, share: 0.3, changes: freely, values: [a, b]}
  - {of: Pod, at: metadata annotations note, share: 0.3, changes: freely, values: [a, b]}
  - {of: Node, at: status conditions, share: 0.3, changes: freely, values: [[{type: Ready, status: "True"}], [{type: Ready, status: "False"}]]}

- name: node affinity
  weight: 2
  facets:
  - &disk {of: Node, at: metadata labels disk, changes: freely, values: [ssd, hdd]}
  - &zone {of: Node, at: metadata labels topology.kubernetes.io/zone, share: 0.8, changes: freely, values: [a, b]}
  - &selector {of: Pod, at: spec nodeSelector disk, share: 0.4, values: [ssd, hdd]}
  - of: Pod
    at: spec affinity nodeAffinity requiredDuringSchedulingIgnoredDuringExecution nodeSelectorTerms
    share: 0.4
    values:
    - &in-zone-a [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]}]
    - [{matchExpressions: [{key: disk, operator: DoesNotExist}]}]
    - [{matchFields: [{key: metadata.name, operator: In, values: [n2]}]}]
  - of: Scenario
    at: scheduler config profiles
    share: 0.3
    values:
    - [{pluginConfig: [{name: NodeAffinity, args: {addedAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: *in-zone-a}}}}]}]

- name: host ports
  facets:
  - of: Pod
    at: spec containers 0 ports
    share: 0.8
    values:
    - [{containerPort: 80, hostPort: 80}]
    - [{containerPort: 80, hostPort: 80, hostIP: 10.0.0.1}]
    - [{containerPort: 80, hostPort: 80, protocol: UDP}]
    - [{containerPort: 81, hostPort: 81}, {containerPort: 80, hostPort: 80}]
  - {of: Pod, at: spec initContainers, share: 0.1, values: [[{name: sidecar, restartPolicy: Always, ports: [{containerPort: 81, hostPort: 81}]}]]}

- name: namespaces
  weight: 2
  objects:
  - &other-namespace {share: 1, stays: true, manifest: {apiVersion: v1, kind: Namespace, metadata: {name: other}}}
  facets:
  - &namespace {of: Pod, at: metadata namespace, share: 0.4, values: [other]}

- name: pod affinity
  weight: 3
  facets:
  - *zone
  - &hostname {of: Node, at: metadata labels kubernetes.io/hostname, share: 0.95, values: [$name]}
  - &app {of: Pod, at: metadata labels app, share: 0.8, changes: freely, values: [a, b]}
  - of: Pod
    at: spec affinity podAffinity requiredDuringSchedulingIgnoredDuringExecution
    share: 0.3
    values:
    - [&a-by-zone {topologyKey: topology.kubernetes.io/zone, labelSelector: &is-a {matchLabels: {app: a}}}]
    - [&a-by-host {topologyKey: kubernetes.io/hostname, labelSelector: *is-a}]
    - [*a-by-zone, *a-by-host]
  - of: Pod
    at: spec affinity podAntiAffinity requiredDuringSchedulingIgnoredDuringExecution
    share: 0.4
    values:
    - [*a-by-zone]
    - [*a-by-host]
    - [*a-by-zone, {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: b}}}]

- name: a node that joins too small
  weight: 2
  objects:
  - {share: 0.1, stays: true, manifest: {<<: *node, metadata: {name: small}, status: {allocatable: {pods: 0}}}}
  facets:
  - {<<: *hostname, share: 1}
  - {<<: *app, share: 1, changes: never, values: [a]}
  - {of: Node, at: status allocatable pods, share: 0.1, changes: onward, values: [110]}
  - {of: Pod, at: spec affinity podAntiAffinity requiredDuringSchedulingIgnoredDuringExecution, share: 0.9, values: [[*a-by-host]]}

- name: pods that change while they are assumed
  hasty: true
  facets:
  - {of: Scenario, at: model costs apiCall, share: 1, values: [100ms]}
  - &one-zone {<<: *zone, share: 1, changes: never, values: [a]}
  - {<<: *app, share: 0.6, values: [a]}
  - &shuns-a {of: Pod, at: spec affinity podAntiAffinity requiredDuringSchedulingIgnoredDuringExecution, share: 0.4, values: [[*a-by-zone]]}

- name: pods that change while they are nominated
  objects:
  - {share: 1, manifest: {<<: *pod, metadata: {name: victim}, spec: {containers: &whole-node [{name: c, resources: {requests: {cpu: 1}}}]}}}
  - {share: 1, manifest: {<<: *pod, metadata: {name: urgent, labels: {app: a}}, spec: {containers: *whole-node, priority: 10}}}
  facets:
  - &one-cpu {<<: *node-cpu, changes: never, values: [1]}
  - {<<: *app, share: 0.1, values: [b]}
  - *one-zone
  - *shuns-a

- name: changes while victims are being deleted
  hasty: true
  facets:
  - {of: Scenario, at: model costs apiCall, share: 1, values: [100ms]}
  - *one-cpu
  - {of: Pod, at: spec containers 0 resources requests cpu, share: 1, values: [500m, 1]}
  - {of: Pod, at: spec priority, share: 0.4, values: [10]}

- name: pods that are affine to their own like
  facets:
  - {<<: *zone, share: 0.95}
  - {<<: *app, share: 0.95, values: [a]}
  - {of: Pod, at: spec affinity podAffinity requiredDuringSchedulingIgnoredDuringExecution, values: [[*a-by-zone]]}
  - {of: Node, at: spec unschedulable, share: 0.4, values: [true]}

- name: pod affinity across namespaces
  objects: [*other-namespace]
  facets:
  - *zone
  - *app
  - *namespace
  - {of: Namespace, at: metadata labels team, changes: freely, values: [x]}
  - of: Pod
    at: spec affinity podAffinity requiredDuringSchedulingIgnoredDuringExecution
    share: 0.3
    values: &across
    - [{<<: *a-by-zone, namespaces: [other]}]
    - [{<<: *a-by-zone, namespaceSelector: {}}]
    - [{<<: *a-by-zone, namespaceSelector: {matchLabels: {team: x}}}]
  - {of: Pod, at: spec affinity podAntiAffinity requiredDuringSchedulingIgnoredDuringExecution, share: 0.4, values: *across}

- name: spreading
  weight: 3
  facets:
  - *zone
  - *hostname
  - *app
  - of: Pod
    at: spec topologySpreadConstraints
    share: 0.7
    values:
    - [&spread {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: *is-a}]
    - [{<<: *spread, minDomains: 2}]
    - [{<<: *spread, nodeTaintsPolicy: Honor}]
    - [{<<: *spread, nodeAffinityPolicy: Ignore}]
    - [*spread, {<<: *spread, topologyKey: kubernetes.io/hostname}]
  - {<<: *disk, share: 0.8, values: [ssd]}
  - {<<: *selector, share: 0.4, values: [ssd]}
  - {<<: *taints, share: 0.3}
  - {<<: *tolerations, share: 0.1}

- name: spreading over the nodes that a pod selects
  facets:
  - {<<: *zone, share: 1, changes: never}
  - {<<: *app, share: 1, changes: never, values: [a]}
  - {<<: *disk, share: 0.9, values: [ssd]}
  - {<<: *selector, share: 0.8, values: [ssd]}
  - {of: Pod, at: spec topologySpreadConstraints, share: 0.9, values: [[*spread]]}
  - {of: Node, at: spec unschedulable, share: 0.4, values: [true]}

- name: Services
  objects:
  - {share: 0.7, manifest: {apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: 80}]}}}
  facets:
  - *zone
  - *app
  - {of: Service, at: spec selector app, share: 0.9, changes: freely, values: [a, b]}
  - of: Scenario
    at: scheduler config profiles
    share: 1
    values:
    - [{pluginConfig: [{name: PodTopologySpread, args: {defaultingType: List, defaultConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, minDomains: 2}]}}]}]

- name: inline disks
  objects: [*other-namespace]
  facets:
  - *namespace
  - of: Pod
    at: spec volumes
    share: 0.8
    values:
    - [{name: v, iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2001-04.com.example:disk", lun: 0}}]
    - [{name: v, iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2001-04.com.example:disk", lun: 0, readOnly: true}}]

- name: bound volumes
  weight: 2
  objects:
  # Finalizers keep a claim and its volume for as long as they are in use.
  - share: 0.85
    stays: true
    manifest: &volume
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: v1}
      spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: csi.example.com, volumeHandle: $name}}
  - {share: 0.85, stays: true, manifest: {<<: *volume, metadata: {name: v2}}}
  - share: 0.85
    stays: true
    manifest: &bound-claim
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: v1, annotations: &bound {pv.kubernetes.io/bind-completed: "yes"}}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: $name}
  - {share: 0.85, stays: true, manifest: {<<: *bound-claim, metadata: {name: v2, annotations: *bound}}}
  - {share: 0.6, manifest: &csi-node {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n1}, spec: {drivers: []}}}
  facets:
  - *zone
  - &claims
    of: Pod
    at: spec volumes
    share: 0.9
    values:
    - [&first-claim {name: v1, persistentVolumeClaim: {claimName: v1}}]
    - [&second-claim {name: v2, persistentVolumeClaim: {claimName: v2}}]
    - [*first-claim, *second-claim]
  - {of: PersistentVolumeClaim, at: spec accessModes, share: 0.3, values: [[ReadWriteOncePod]]}
  - &claim-note {of: PersistentVolumeClaim, at: metadata labels note, share: 0.1, changes: freely, values: [a]}
  - {of: PersistentVolume, at: metadata labels topology.kubernetes.io/zone, share: 0.3, changes: freely, values: [a, b]}
  - &volume-affinity {of: PersistentVolume, at: spec nodeAffinity required nodeSelectorTerms, share: 0.3, values: [*in-zone-a]}
  - of: CSINode
    at: spec drivers
    share: 0.9
    changes: freely
    values:
    - [{name: csi.example.com, nodeID: $name, allocatable: {count: 0}}]
    - [{name: csi.example.com, nodeID: $name, allocatable: {count: 1}}]

- name: volumes that wait for their pods
  objects:
  - share: 0.8
    manifest: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: late}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
  - share: 0.6
    stays: true
    manifest: &free-volume
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: v3}
      spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], storageClassName: late, csi: {driver: csi.example.com, volumeHandle: $name}}
      status: {phase: Available}
  - share: 0.85
    stays: true
    manifest: &claim
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: v1}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: late}
  - {share: 0.85, stays: true, manifest: {<<: *claim, metadata: {name: v2}}}
  facets:
  - {of: Scenario, at: model controllers, share: 1, values: [true]}
  - *zone
  - *claims
  - *claim-note
  - *volume-affinity
  - {of: StorageClass, at: provisioner, share: 0.4, values: [csi.example.com]}
  - of: StorageClass
    at: allowedTopologies
    changes: freely
    values:
    - [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [a]}]}]

- name: devices
  objects:
  - {share: 0.85, manifest: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}}
  - share: 0.8
    manifest: &slice
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: n1}
      spec: {driver: gpu.example.com, nodeName: $name, pool: {name: $name, generation: 1, resourceSliceCount: 1}}
  - {share: 0.4, manifest: {<<: *slice, metadata: {name: n2}}}
  - share: 0.85
    stays: true
    manifest: &device-claim
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: {name: c1}
      spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu}}]}}
  - {share: 0.85, stays: true, manifest: {<<: *device-claim, metadata: {name: c2}}}
  facets:
  - {of: Scenario, at: model controllers, share: 1, values: [true]}
  - of: Pod
    at: spec resourceClaims
    share: 0.9
    waiting: true
    values: [[{name: d, resourceClaimName: c1}], [{name: d, resourceClaimName: c2}]]
  - {of: ResourceSlice, at: spec devices, share: 0.9, changes: freely, values: [[{name: d0}], [{name: d0}, {name: d1}]]}
  - {of: DeviceClass, at: spec selectors, share: 0.2, changes: freely, values: [[{cel: {expression: device.driver == 'other.example.com'}}]]}
  - {of: Node, at: spec unschedulable, share: 0.2, changes: freely, values: [true]}

# In one cycle, unless --set says otherwise: at Permit, a gang that partly fits is known to spin.
- name: gangs
  alone: true
  objects:
  - {share: 0.7, manifest: {apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: g}, spec: {minMember: 2}}}
  facets:
  - {of: Pod, at: metadata labels scheduling.x-k8s.io/pod-group, share: 0.7, values: [g]}
  - {of: Scenario, at: scheduler gangs mode, share: 1, values: [oneCycle]}
  - {of: PodGroup, at: spec minMember, share: 0.3, values: [3]}
  - {of: PodGroup, at: spec scheduleTimeoutSeconds, share: 0.2, changes: freely, values: [30]}
  - *node-cpu
  - *pod-cpu
