/* A Deployment called api, for tests of what edits it. */
#ifndef SCHEDSIM_TESTS_SUPPORT_DEPLOYMENT_H
#define SCHEDSIM_TESTS_SUPPORT_DEPLOYMENT_H

#include "tests/support/story.h"

#define DEPLOYMENT(metadata, spec, cpu, pod_spec)                                   \
    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: api, " metadata "}, " \
    "spec: {selector: {matchLabels: {app: api}}, template: {metadata: {labels: "    \
    "{app: api}}, spec: {" CONTAINERS(cpu) ", " pod_spec "}}, " spec "}}"
#define DUMPED "uid: d1, resourceVersion: '40'"
#define NOWHERE "nodeSelector: {disk: tape}"

#endif
