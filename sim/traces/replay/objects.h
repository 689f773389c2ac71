/* Tasks and machines as Kubernetes objects. */
#ifndef SCHEDSIM_SIM_TRACES_REPLAY_OBJECTS_H
#define SCHEDSIM_SIM_TRACES_REPLAY_OBJECTS_H

#include "core/api/classes.h"
#include "core/api/node.h"
#include "core/api/pod.h"
#include "sim/traces/replay/replay.h"

/* The caller owns a reference to each result. */
struct node *node_of_machine(struct catalog *catalog, const struct trace *trace,
                             const struct machine *machine);
const struct pod_shape *shape_of_task(struct catalog *catalog, const struct trace *trace,
                                      const struct task *task);
struct pod *pod_of_task(struct catalog *catalog, const struct task *task,
                        const struct pod_shape *shape, int32_t replica);
struct pod_group *group_of_task(const struct task *task, const struct pod_shape *shape);

#endif
