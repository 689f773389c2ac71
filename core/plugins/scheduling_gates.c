/* SchedulingGates: a pod is not tried while it has a scheduling gate. */
#include "core/plugins/plugins.h"

static bool pre_enqueue(void *self, const struct pod *pod)
{
    (void)self;
    return !pod->shape->gate_count;
}

const struct plugin scheduling_gates_plugin = {
    .name = "SchedulingGates",
    .pre_enqueue = pre_enqueue,
    .hints = {{KIND_POD, ACTION_POD_GATES_ELIMINATED, hint_if_own}},
};
