apiVersion: schedsim/v1
kind: Scenario
name: no-requests.owner-spreading.requested-to-capacity-ratio.balanced-resources
until: 5s
scheduler: {release: '1.33', config: {profiles: [{schedulerName: default-scheduler, pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: RequestedToCapacityRatio, resources: [{name: cpu, weight: 1}, {name: memory, weight: 1}], requestedToCapacityRatio: {shape: [{utilization: 0, score: 2}, {utilization: 40, score: 10}, {utilization: 100, score: 0}]}}}}, {name: NodeResourcesBalancedAllocation, args: {resources: [{name: cpu, weight: 1}, {name: memory, weight: 1}]}}]}]}}
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: owner, uid: owner-uid, namespace: default}, spec: {selector: {matchLabels: {app: web, version: v1}}, template: {metadata: {labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app}]}}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: c, rack: r3, generation: '1', spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, disk: ssd, rack: r4, generation: '1'}}, status: {allocatable: {cpu: 8, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: b, disk: hdd, generation: '5'}}, status: {allocatable: {cpu: 16, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: b, rack: r2, generation: '8'}}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: a, disk: ssd, rack: r3, generation: '8'}}, status: {allocatable: {cpu: 8, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: b, disk: hdd, generation: new}}, status: {allocatable: {cpu: 3920m, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n7, labels: {kubernetes.io/hostname: n7, disk: ssd, rack: r2}}, status: {allocatable: {cpu: 16, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n8, labels: {kubernetes.io/hostname: n8, rack: r3, generation: '3'}}, status: {allocatable: {cpu: 16, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n9, labels: {kubernetes.io/hostname: n9, topology.kubernetes.io/zone: b, disk: hdd, rack: r4, generation: '3'}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n10, labels: {kubernetes.io/hostname: n10, topology.kubernetes.io/zone: c, disk: ssd, rack: r4, generation: '8', spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n11, labels: {kubernetes.io/hostname: n11, topology.kubernetes.io/zone: c, rack: r4, generation: '8'}}, status: {allocatable: {cpu: 8, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n12, labels: {kubernetes.io/hostname: n12, topology.kubernetes.io/zone: b, disk: ssd, rack: r2, generation: '3'}}, status: {allocatable: {cpu: 8, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 900Mi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 64Mi}}}], nodeName: n10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 900Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: web, version: v1, canary: 'true'}}, spec: {containers: [{name: c0, image: app}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web, version: v2}}, spec: {containers: [{name: c0, image: app}, {name: c1, image: app}, {name: c2, image: app}], nodeName: n8}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app}], nodeName: n11}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 512Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: web, version: v1}}, spec: {containers: [{name: c0, image: app}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: web, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 900Mi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 2Gi}}}], nodeName: n9}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p12, labels: {app: db, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 512Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p13, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 512Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p14, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 200Mi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p15, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 2Gi}}}], nodeName: n12}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: web, version: v1}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: owner, uid: owner-uid, controller: true}]}, spec: {containers: [{name: c0, image: app, resources: {requests: {cpu: 0, memory: 0}}}]}}}
