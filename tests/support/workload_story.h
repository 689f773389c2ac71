/* Lines of a story about one workload called `web`, whose pods ask for 1 CPU. */
#ifndef SCHEDSIM_TESTS_SUPPORT_WORKLOAD_STORY_H
#define SCHEDSIM_TESTS_SUPPORT_WORKLOAD_STORY_H

#include "sim/cluster/api/api_server.h"
#include "tests/support/story.h"

#define WORKLOAD(kind, spec, pod_spec)                             \
    "- {kind: " kind ", metadata: {name: web}, spec: {" spec ",\n" \
    "   selector: {matchLabels: {app: web}},\n"                    \
    "   template: {metadata: {labels: {app: web}}, spec: {" CONTAINERS("1") ", " pod_spec "}}}}\n"
#define OWNED_BY(kind, name) "ownerReferences: [{kind: " kind ", name: " name ", controller: true}]"
#define PLACED(name, metadata) POD_WITH(name, "1", "labels: {app: web}, " metadata, "nodeName: n1")
#define ONE_NODE "objects:\n" NODE("n1", "32")
#define EVICT(at, name) "- {at: " at ", evict: {name: " name "}}\n"
#define PATCH(at, kind, with) "- {at: " at ", patch: {kind: " kind ", name: web}, with: " with "}\n"
#define SCALE(at, kind, replicas) PATCH(at, kind, "{spec: {replicas: " replicas "}}")
#define RESTART(at, kind) \
    PATCH(at, kind, "{spec: {template: {metadata: {annotations: {restartedAt: now}}}}}")

#endif
