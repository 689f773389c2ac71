# Jobs run their completions, or one round if they name none.
apiVersion: schedsim/v1
kind: Scenario
name: job-completes
until: 1800s
model: {podStartup: 0s}
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {zone: n1}}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: five}, spec: {parallelism: 2, completions: 5, template: {metadata: {labels: {app: five}, annotations: {schedsim/duration: 1s}}, spec: {restartPolicy: Never, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: queue}, spec: {parallelism: 3, template: {metadata: {labels: {app: queue}, annotations: {schedsim/duration: 1s}}, spec: {restartPolicy: Never, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: wide}, spec: {parallelism: 5, completions: 2, template: {metadata: {labels: {app: wide}}, spec: {restartPolicy: Never, containers: [{name: c, image: 'app:v1'}]}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: held}, spec: {parallelism: 2, suspend: true, template: {metadata: {labels: {app: held}}, spec: {restartPolicy: Never, containers: [{name: c, image: 'app:v1'}]}}}}
events:
  - {at: 600s, patch: {kind: Job, name: held}, with: {spec: {suspend: false}}}
  - {at: 1200s, patch: {kind: Job, name: wide}, with: {spec: {parallelism: 1}}}
