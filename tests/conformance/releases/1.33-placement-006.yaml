apiVersion: schedsim/v1
kind: Scenario
name: overcommitted-nodes.required-anti-affinity.existing-anti-affinity
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: c, disk: hdd, generation: new, spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b, disk: hdd, rack: r2, generation: '3', spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: c, disk: hdd}}, status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: a, disk: hdd, rack: r2}}, status: {allocatable: {cpu: 16, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: b, generation: '12'}}, status: {allocatable: {cpu: 8, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: a, generation: '8'}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n7, labels: {kubernetes.io/hostname: n7, topology.kubernetes.io/zone: c, disk: hdd, generation: new, spot: 'true'}}, status: {allocatable: {cpu: 8, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: db, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 900Mi}}}], nodeName: n6, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: canary, operator: Exists}]}}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: cache, version: v2}}, spec: {containers: [{name: main, image: app}], nodeName: n7}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 200Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 64Mi}}}], nodeName: n6}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 50m, memory: 200Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: db, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: web, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 500m, memory: 2Gi}}}], nodeName: n7}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n2, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p12, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n5, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}, matchLabelKeys: [version]}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p13, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m, memory: 1Gi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p14, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 900Mi}}}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p15, labels: {app: cache, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 200Mi}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p16, labels: {app: hog}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 20}}}], nodeName: n3}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p17, labels: {app: hog}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 20}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p18, labels: {app: hog}}, spec: {containers: [{name: main, image: app, resources: {requests: {memory: 40Gi}}}], nodeName: n5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p19, labels: {app: hog}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 20}}}], nodeName: n6}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: cache, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 200m}}}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: canary, operator: Exists}]}}, {topologyKey: topology.kubernetes.io/zone}]}}}}}
scheduler: {release: '1.33'}
