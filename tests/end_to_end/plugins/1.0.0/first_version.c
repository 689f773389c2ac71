/* Built against the header of 1.0.0. What follows its structure must never be taken for more of it.
 */
#include <schedsim/plugin.h>

static enum schedsim_verdict filter(schedsim *run, const schedsim_object *pod,
                                    const schedsim_object *node)
{
    const schedsim_object *quota =
        schedsim_find(run, "ResourceQuota", schedsim_namespace(run, pod), "quota");

    return schedsim_label(run, quota, "open") && schedsim_field(run, quota, "spec.hard.pods") &&
                   schedsim_find(run, "NodePool", "default", "own") &&
                   !schedsim_label(run, node, "closed")
               ? SCHEDSIM_PASS
               : SCHEDSIM_UNSCHEDULABLE;
}

const struct {
    struct schedsim_plugin plugin;
    int64_t other_data[4];
} padded __asm__("schedsim_plugin") = {
    {
        .version = SCHEDSIM_PLUGIN_VERSION,
        .name = "FirstVersion",
        .kinds = (const char *const[]){"ResourceQuota", "NodePool", NULL},
        .events = (const struct schedsim_event[]){{"Node", SCHEDSIM_UPDATE_NODE_LABEL}, {0}},
        .filter = filter,
        .reason = "node(s) were closed",
    },
    {-1, -1, -1, -1},
};
