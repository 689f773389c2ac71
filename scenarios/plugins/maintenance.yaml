# Does the hint of maintenance.c miss a wake-up?
#
#   cc -shared -fPIC $(pkg-config --cflags schedsim) scenarios/plugins/maintenance.c -o maintenance.so
#   schedsim run scenarios/plugins/maintenance.yaml --plugin ./maintenance.so --audit
apiVersion: schedsim/v1
kind: Scenario
name: maintenance
objects:
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}
- {apiVersion: example.com/v1, kind: Maintenance, metadata: {name: n1}, spec: {active: true}}
- {apiVersion: v1, kind: Pod, metadata: {name: woken}, spec: {containers: [{name: c}]}}
events:
- {at: 10s, patch: {kind: Maintenance, name: n1}, with: {spec: {active: false}}}
- {at: 15s, delete: {kind: Maintenance, name: n1}}
- {at: 20s, create: {apiVersion: example.com/v1, kind: Maintenance, metadata: {name: n1}, spec: {active: true}}}
- {at: 25s, create: {apiVersion: v1, kind: Pod, metadata: {name: stranded}, spec: {containers: [{name: c}]}}}
- {at: 30s, delete: {kind: Maintenance, name: n1}}
