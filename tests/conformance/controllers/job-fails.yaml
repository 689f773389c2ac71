# An eviction counts against backoffLimit, unless a rule ignores it.
apiVersion: schedsim/v1
kind: Scenario
name: job-fails
until: 1800s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: strict}, spec: {completions: 2, backoffLimit: 0, parallelism: 2, manualSelector: true, selector: {matchLabels: {app: strict}}, template: {metadata: {labels: {app: strict}}, spec: {restartPolicy: Never, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: strict-0, labels: {app: strict}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: strict, controller: true}], finalizers: [batch.kubernetes.io/job-tracking]}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: strict-1, labels: {app: strict}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: strict, controller: true}], finalizers: [batch.kubernetes.io/job-tracking]}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: lenient}, spec: {completions: 2, backoffLimit: 0, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}]}, parallelism: 2, manualSelector: true, selector: {matchLabels: {app: lenient}}, template: {metadata: {labels: {app: lenient}}, spec: {restartPolicy: Never, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: lenient-0, labels: {app: lenient}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: lenient, controller: true}], finalizers: [batch.kubernetes.io/job-tracking]}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: lenient-1, labels: {app: lenient}, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: lenient, controller: true}], finalizers: [batch.kubernetes.io/job-tracking]}, spec: {nodeName: n1, containers: [{name: c, image: 'app:v1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
events:
  - {at: 600s, evict: {kind: Pod, name: strict-0}}
  - {at: 1200s, evict: {kind: Pod, name: lenient-0}}
