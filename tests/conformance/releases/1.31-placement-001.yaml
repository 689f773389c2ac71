apiVersion: schedsim/v1
kind: Scenario
name: no-requests.pod-level-resources.soft-taints.host-ports.owner-spreading
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: owner, uid: owner-uid, namespace: default}, spec: {selector: {matchLabels: {app: cache, version: v1}}, template: {metadata: {labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app}]}}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a, disk: ssd, rack: r4, generation: '1'}}, status: {allocatable: {cpu: 4, memory: 32Gi, pods: 110}}, spec: {taints: [{key: noisy, effect: PreferNoSchedule}, {key: costly, effect: PreferNoSchedule}, {key: old, effect: PreferNoSchedule}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, disk: hdd, rack: r3, generation: '1'}}, status: {allocatable: {cpu: 4, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, rack: r3, generation: '12', spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}, spec: {taints: [{key: noisy, effect: PreferNoSchedule}, {key: old, effect: PreferNoSchedule}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a, disk: hdd, rack: r3, generation: '10'}}, status: {allocatable: {cpu: 16, memory: 16Gi, pods: 110}}, spec: {taints: [{key: remote, effect: PreferNoSchedule}, {key: old, effect: PreferNoSchedule}, {key: noisy, effect: PreferNoSchedule}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: a, disk: hdd}}, status: {allocatable: {cpu: 3920m, memory: 7901Mi, pods: 110}}, spec: {taints: [{key: remote, effect: PreferNoSchedule}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: c, rack: r1, generation: '5'}}, status: {allocatable: {cpu: 3920m, memory: 7901Mi, pods: 110}}, spec: {taints: [{key: old, effect: PreferNoSchedule}, {key: remote, effect: PreferNoSchedule}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 64Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 900Mi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: web, version: v1, canary: 'true'}}, spec: {containers: [{name: c0, image: app}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app}, {name: side, image: app, resources: {requests: {cpu: 100m}}}], nodeName: n1, resources: {requests: {memory: 1Gi}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: cache, version: v2}}, spec: {containers: [{name: c0, image: app}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: cache}}, spec: {containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 8080, protocol: SCTP}]}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: proxy}}, spec: {containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 8080}]}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: cache}}, spec: {containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 9090, hostIP: 0.0.0.0}]}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: cache}}, spec: {containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 8080, protocol: SCTP, hostIP: 0.0.0.0}]}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: proxy}}, spec: {containers: [{name: main, image: app}], nodeName: n6, initContainers: [{name: listener, image: app, ports: [{containerPort: 80, hostPort: 8080, protocol: SCTP}]}]}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: cache, version: v1}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: owner, uid: owner-uid, controller: true}]}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 200m, memory: 300Mi}}, ports: [{containerPort: 80, hostPort: 8080}]}, {name: side, image: app, resources: {requests: {cpu: 100m}}}], resources: {limits: {cpu: 2, memory: 1Gi}}, tolerations: [{key: costly, operator: Exists}, {key: old, operator: Exists, effect: NoSchedule}]}}}
scheduler: {release: '1.31'}
