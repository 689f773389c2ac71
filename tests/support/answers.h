/* For tests of `diagnose`, `check` and `capacity`: lines of `objects`, and the commands' JSON. */
#ifndef SCHEDSIM_TESTS_SUPPORT_ANSWERS_H
#define SCHEDSIM_TESTS_SUPPORT_ANSWERS_H

#include "tests/support/scratch.h"
#include "tests/support/story.h"

#define CLUSTER "cluster.yaml"
#define ZONE_KEY "topology.kubernetes.io/zone"
#define HOST_KEY "kubernetes.io/hostname"

/* `spec` is further members of that map, as are `own` and `pod` below. */
#define ZONAL_NODE(name, zone, cpu, spec)                                                    \
    "- {apiVersion: v1, kind: Node, metadata: {name: " name ", labels: {" HOST_KEY ": " name \
    ", " ZONE_KEY ": " zone "}}, spec: {" spec "}, status: {allocatable: {cpu: " cpu         \
    ", memory: 64Gi, pods: 110}}}\n"
#define WORKLOAD_MANIFEST(kind, name, own, cpu, pod)                                      \
    "{apiVersion: apps/v1, kind: " kind ", metadata: {name: " name "}, spec: {selector: " \
    "{matchLabels: {app: " name "}}, template: {metadata: {labels: {app: " name           \
    "}}, spec: {" CONTAINERS(cpu) ", " pod "}}, " own "}}"
#define DEPLOYMENT(name, replicas, cpu, pod) \
    "- " WORKLOAD_MANIFEST("Deployment", name, "replicas: " replicas, cpu, pod) "\n"
#define BUDGET(app, rule)                                                                          \
    "- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: " app "}, spec: {" rule \
    ", selector: {matchLabels: {app: " app "}}}}\n"
#define CPU_QUOTA(cpu)                                                              \
    "- {apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: " \
    "{requests.cpu: " cpu "}}}\n"
#define HIGH_CLASS                                                                              \
    "- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: " \
    "9}\n"
#define POD_TERM(kind, app, key)                                                                \
    "affinity: {" kind ": {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: " key \
    ", labelSelector: {matchLabels: {app: " app "}}}]}}"
#define SPREAD(app, key)                                                                 \
    "topologySpreadConstraints: [{maxSkew: 1, topologyKey: " key ", whenUnsatisfiable: " \
    "DoNotSchedule, labelSelector: {matchLabels: {app: " app "}}}]"

/* Writes the scenario CLUSTER. */
void write_cluster(const char *objects);
/* ANSWER(&arena, "diagnose", CLUSTER) is what --json prints. The exit status must be 0 or 3. */
#define ANSWER(arena, ...) answer_of(arena, SCHEDSIM(__VA_ARGS__, "--json"))
const struct value *answer_of(struct arena *arena, struct outcome outcome);
const char *text_at(const struct value *map, const char *key);
int64_t number_at(const struct value *map, const char *key);

/* CLUSTER with these events, as a plain run. */
struct story *play_cluster_with(const struct value *events);
int64_t story_count_pending(const struct story *story);

#endif
