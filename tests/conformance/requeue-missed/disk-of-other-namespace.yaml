# A pod of another namespace frees the waiter's inline disk.
# That does not wake the waiter, although its twin then finds a node.
# Recorded for: hints
apiVersion: schedsim/v1
kind: Scenario
name: disk-of-other-namespace
until: 8s
model: {kubelet: false, controllers: false}
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: other}}
  - {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {pods: 110}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p1, namespace: other}, spec: {containers: [{name: c}], nodeName: n1, volumes: [{name: v, iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2001-04.com.example:disk", lun: 0}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: waiter}, spec: {containers: [{name: c}], volumes: [{name: v, iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2001-04.com.example:disk", lun: 0}}]}}
events:
  - {at: 3s, delete: {kind: Pod, namespace: other, name: p1}, gracePeriod: 0s}
  - {at: 6s, create: {apiVersion: v1, kind: Pod, metadata: {name: twin}, spec: {containers: [{name: c}], volumes: [{name: v, iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2001-04.com.example:disk", lun: 0}}]}}}
