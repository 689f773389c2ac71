/* Lines of a story about Karpenter, and its outcome in a few words. */
#ifndef SCHEDSIM_TESTS_SUPPORT_KARPENTER_STORY_H
#define SCHEDSIM_TESTS_SUPPORT_KARPENTER_STORY_H

#include "tests/support/drain_story.h"

#define ZONE "topology.kubernetes.io/zone"
#define HOST "kubernetes.io/hostname"
#define MARKET "karpenter.sh/capacity-type"
#define TYPE_LABEL "node.kubernetes.io/instance-type"

/* A type's name is `c` and its CPUs. `more` is further members of the row. */
#define TYPE(cpu, price, more) \
    "- {name: c" cpu ", cpu: " cpu ", memory: 64Gi, price: " price ", " more "}\n"
/* The larger, the cheaper by the CPU. */
#define SIZES(more) TYPE("2", "2", more) TYPE("4", "3.5", more) TYPE("8", "6", more)
#define CLUSTER_OF(types) "instanceTypes:\n" types "objects:\n"
#define CLUSTER CLUSTER_OF(SIZES(""))
#define ZONED_CLUSTER CLUSTER_OF(SIZES("zone: a") SIZES("zone: b") SIZES("zone: c"))

/* Further members of `spec.template.spec`, and of `spec`. */
#define NAMED_POOL(name, template, spec)                                     \
    "- {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: " name \
    "}, spec: {template: {spec: {" template "}}, " spec "}}\n"
#define NODE_POOL(template, spec) NAMED_POOL("p", template, spec)
#define REQUIRE(key, test, values) \
    "requirements: [{key: " key ", operator: " test ", values: [" values "]}]"
#define DISRUPTION(members) "disruption: {" members "}"
#define UNBOUNDED "budgets: [{nodes: 100%}]"
#define NEVER_CONSOLIDATE DISRUPTION("consolidateAfter: Never")

#define POOL_NODE(name, pool, cpu, labels, metadata)                                            \
    "- {apiVersion: v1, kind: Node, metadata: {name: " name ", labels: {" HOST ": " name        \
    ", karpenter.sh/nodepool: " pool ", " TYPE_LABEL ": c" cpu ", " labels "}, " metadata "}, " \
    "status: {allocatable: {cpu: " cpu ", memory: 64Gi, pods: 110}}}\n"
#define OWN_NODE(name, cpu) POOL_NODE(name, "p", cpu, "", "")

#define APP(kind, name, replicas, cpu, metadata, spec)                                     \
    "- {apiVersion: apps/v1, kind: " kind ", metadata: {name: " name "}, spec: {" replicas \
    "selector: {matchLabels: {app: " name "}}, template: {metadata: {labels: {app: " name  \
    "}, " metadata "}, spec: {" CONTAINERS(cpu) ", " spec "}}}}\n"
#define WEB(replicas, cpu, spec) APP("Deployment", "web", "replicas: " replicas ", ", cpu, "", spec)
#define AGENT(cpu, spec) APP("DaemonSet", "agent", "", cpu, "", spec)
/* A ReplicaSet whose one pod runs on `node`. Both have the label `team: x` too. */
#define SITTER_WITH(name, node, cpu, metadata, spec)                                               \
    "- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: " name "}, spec: {replicas: 1, "   \
    "selector: {matchLabels: {app: " name "}}, template: {metadata: {labels: {team: x, app: " name \
    "}, " metadata "}, spec: {" CONTAINERS(cpu) ", " spec "}}}}\n" POD_WITH(                       \
        name "-0", cpu,                                                                            \
        "labels: {team: x, app: " name "}, " OWNED_BY("ReplicaSet", name) ", " metadata,           \
        "nodeName: " node ", " spec)
#define SITTER(name, node, cpu) SITTER_WITH(name, node, cpu, "", "")

#define TERM(key, label) "topologyKey: " key ", labelSelector: {matchLabels: {" label "}}"
#define REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"
#define PREFERRED "preferredDuringSchedulingIgnoredDuringExecution"
#define APART(key, label) "affinity: {podAntiAffinity: {" REQUIRED ": [{" TERM(key, label) "}]}}"
#define RATHER_APART(key, label)              \
    "affinity: {podAntiAffinity: {" PREFERRED \
    ": [{weight: 1, podAffinityTerm: {" TERM(key, label) "}}]}}"
#define SPREAD(key, label)                                                                  \
    "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, " TERM(key, \
                                                                                       label) "}]"

struct situation {
    const char *claim; /* what Karpenter's tests or documentation say of it */
    const char *yaml;
    /*
     * `+TYPE` for each node that was launched, with `/ZONE` if it has one, `/spot` if it is, and
     * `@POOL` unless that is `p`. Then `-NODE:CAUSE` for each drain, and `N pending` if any are.
     */
    const char *outcome;
};

void assert_outcome(const struct situation *situation);

#endif
