apiVersion: schedsim/v1
kind: Scenario
name: sidecars.cordoned-nodes.required-anti-affinity.service-spreading
until: 5s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Service, metadata: {name: service0, namespace: default}, spec: {selector: {app: web}, ports: [{port: 80}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: service1, namespace: default}, spec: {selector: {app: other}, ports: [{port: 80}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: b, disk: ssd, rack: r4, generation: '5', spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: a, disk: hdd, rack: r2, generation: '5'}}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: a, disk: ssd, rack: r4, generation: '12'}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n4, labels: {kubernetes.io/hostname: n4, topology.kubernetes.io/zone: c, disk: hdd, rack: r2, generation: new, spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n5, labels: {kubernetes.io/hostname: n5, topology.kubernetes.io/zone: b, disk: ssd, rack: r3, generation: '12'}}, status: {allocatable: {cpu: 4, memory: 7901Mi, pods: 110}}, spec: {unschedulable: true}}
  - {apiVersion: v1, kind: Node, metadata: {name: n6, labels: {kubernetes.io/hostname: n6, topology.kubernetes.io/zone: b, disk: ssd, rack: r3, generation: '10'}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n7, labels: {kubernetes.io/hostname: n7, topology.kubernetes.io/zone: b, disk: ssd, rack: r1, generation: '12', spot: 'true'}}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 110}}, spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: n8, labels: {kubernetes.io/hostname: n8, disk: hdd, rack: r1, generation: '10', spot: 'true'}}, status: {allocatable: {cpu: 3920m, memory: 16Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n9, labels: {kubernetes.io/hostname: n9, topology.kubernetes.io/zone: a, disk: ssd, rack: r2, generation: new, spot: 'true'}}, status: {allocatable: {cpu: 2, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n10, labels: {kubernetes.io/hostname: n10, topology.kubernetes.io/zone: a, rack: r1, generation: new}}, status: {allocatable: {cpu: 16, memory: 32Gi, pods: 110}}}
  - {apiVersion: v1, kind: Node, metadata: {name: n11, labels: {kubernetes.io/hostname: n11, topology.kubernetes.io/zone: b, disk: ssd, generation: new}}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}, spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 2Gi}}}], nodeName: n11}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 1Gi}}}], nodeName: n7}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4, labels: {app: web, version: v2, canary: 'true'}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m}}}], nodeName: n4}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5, labels: {app: db, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 2Gi}}}], nodeName: n6, initContainers: [{name: setup, image: app, resources: {requests: {cpu: 600m, memory: 1Gi}}}, {name: sidecar1, image: app, restartPolicy: Always}, {name: sidecar0, image: app, resources: {requests: {cpu: 333m, memory: 900Mi}}, restartPolicy: Always}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 2Gi}}}], nodeName: n8}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 200Mi}}}], nodeName: n8}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8, labels: {app: web, version: v1, canary: 'true'}}, spec: {containers: [{name: main, image: app}], nodeName: n2}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9, labels: {app: web, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 512Mi}}}], nodeName: n10}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 333m, memory: 900Mi}}}], nodeName: n11}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11, labels: {app: db, version: v1}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m}}}], nodeName: n8, initContainers: [{name: sidecar0, image: app, restartPolicy: Always}]}}
events:
  - {at: 1s, create: {apiVersion: v1, kind: Pod, metadata: {name: probe, labels: {app: web, version: v2}}, spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 750m, memory: 2Gi}}}], initContainers: [{name: sidecar1, image: app, resources: {requests: {cpu: 250m, memory: 900Mi}}, restartPolicy: Always}, {name: sidecar0, image: app, restartPolicy: Always}, {name: setup, image: app, resources: {requests: {cpu: 1200m, memory: 1Gi}}}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}, {topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: app, operator: In, values: [db, web]}]}, matchLabelKeys: [version]}]}}}}}
scheduler: {release: '1.31'}
