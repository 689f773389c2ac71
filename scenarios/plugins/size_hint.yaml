# How many retries of an oversized pod does the hint of size_hint.c save?
#
#   cc -shared -fPIC $(pkg-config --cflags schedsim) scenarios/plugins/size_hint.c -o size_hint.so
#   schedsim run scenarios/plugins/size_hint.yaml
#   schedsim run scenarios/plugins/size_hint.yaml --plugin ./size_hint.so
apiVersion: schedsim/v1
kind: Scenario
name: size-hint
until: 2m
generate:
  nodes:
    worker: {count: 2, template: {status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}}}
  pods:
    oversized: {count: 1, requests: {cpu: 8}}
    job: {count: 50, rate: 1/s, arrivals: constant, lifetime: 3s, requests: {cpu: 1}}
