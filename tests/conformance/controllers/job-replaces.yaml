# A Job replaces a terminating pod, or by policy only a pod that has ended.
apiVersion: schedsim/v1
kind: Scenario
name: job-replaces
until: 2400s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: eager}, spec: {completions: 2, parallelism: 2, manualSelector: true, selector: {matchLabels: {app: eager}}, template: {metadata: {labels: {app: eager}}, spec: {terminationGracePeriodSeconds: 86400, restartPolicy: Never, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: eager-0, labels: {app: eager}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: eager, controller: true}], finalizers: [batch.kubernetes.io/job-tracking]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: eager-1, labels: {app: eager}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: eager, controller: true}], finalizers: [batch.kubernetes.io/job-tracking]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: patient}, spec: {completions: 2, podReplacementPolicy: Failed, parallelism: 2, manualSelector: true, selector: {matchLabels: {app: patient}}, template: {metadata: {labels: {app: patient}}, spec: {terminationGracePeriodSeconds: 86400, restartPolicy: Never, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: patient-0, labels: {app: patient}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: patient, controller: true}], finalizers: [batch.kubernetes.io/job-tracking]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: patient-1, labels: {app: patient}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: patient, controller: true}], finalizers: [batch.kubernetes.io/job-tracking]}, spec: {nodeName: n1, terminationGracePeriodSeconds: 86400, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
events:
  - {at: 600s, evict: {kind: Pod, name: eager-0}}
  - {at: 1200s, evict: {kind: Pod, name: patient-0}}
  - {at: 1800s, patch: {kind: Pod, name: patient-1}, with: {status: {phase: Failed, conditions: []}}}
