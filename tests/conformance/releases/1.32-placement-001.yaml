apiVersion: schedsim/v1
kind: Scenario
name: no-requests.preferred-affinity
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b, disk: hdd, rack: r2, generation: '8', spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, disk: hdd, rack: r1, generation: '10'}}, status: {allocatable: {cpu: 16, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: c, disk: ssd, rack: r3, generation: new, spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: b, disk: ssd, generation: '12'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: a, disk: ssd, rack: r3, generation: '8'}}, status: {allocatable: {cpu: 8, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: b, disk: hdd, rack: r1, generation: '12'}}, status: {allocatable: {cpu: 4, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n7, labels: {kubernetes.io/hostname: n7, topology.kubernetes.io/zone: b, disk: hdd, rack: r4, generation: '12'}}, status: {allocatable: {cpu: 4, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n8, labels: {kubernetes.io/hostname: n8, topology.kubernetes.io/zone: b, disk: ssd, generation: '5', spot: 'true'}}, status: {allocatable: {cpu: 16, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n9, labels: {kubernetes.io/hostname: n9, topology.kubernetes.io/zone: b, disk: hdd, rack: r3, generation: '1', spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n10, labels: {kubernetes.io/hostname: n10, topology.kubernetes.io/zone: b, disk: hdd, rack: r1}}, status: {allocatable: {cpu: 3920m, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n11, labels: {kubernetes.io/hostname: n11, topology.kubernetes.io/zone: b, disk: hdd, rack: r2, spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n12, labels: {kubernetes.io/hostname: n12, topology.kubernetes.io/zone: b, rack: r4, generation: '1'}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 2Gi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: db, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 64Mi}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: db, version: v1}}, spec: {containers: [{name: c0, image: app}], nodeName: n10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: db, version: v2}}, spec: {containers: [{name: c0, image: app}, {name: c1, image: app}, {name: c2, image: app}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: db, version: v2}}, spec: {containers: [{name: c0, image: app}, {name: c1, image: app}], nodeName: n10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: web, version: v1}}, spec: {containers: [{name: c0, image: app}, {name: c1, image: app}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 512Mi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 200Mi}}}], nodeName: n1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p12, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: c0, image: app}, {name: c1, image: app}, {name: c2, image: app}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p13, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1Gi}}}], nodeName: n12}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p14, labels: {app: cache, version: v1}}, spec: {containers: [{name: c0, image: app}, {name: c1, image: app}], nodeName: n10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p15, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 2Gi}}}], nodeName: n10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p16, labels: {app: db, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p17, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 900Mi}}}], nodeName: n10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p18, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 64Mi}}}], nodeName: n10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p19, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 900Mi}}}], nodeName: n9}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p20, labels: {app: db, version: v1, canary: 'true'}}, spec: {containers: [{name: c0, image: app}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p21, labels: {app: cache, version: v1}}, spec: {containers: [{name: c0, image: app}], nodeName: n10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p22, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p23, labels: {app: web, version: v1}}, spec: {containers: [{name: c0, image: app}, {name: c1, image: app}], nodeName: n8}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p24, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 2Gi}}}], nodeName: n6}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: db, version: v2}}, spec: {containers: [{name: c0, image: app}], affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 31, podAffinityTerm: {topologyKey: rack, labelSelector: {matchLabels: {app: web}}}}]}, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 54, podAffinityTerm: {topologyKey: rack, labelSelector: {matchExpressions: [{key: app, operator: In, values: [db, cache]}]}}}, {weight: 16, podAffinityTerm: {topologyKey: rack, labelSelector: {matchLabels: {app: web}}}}]}}}}}
scheduler: {release: '1.32'}
