/* Replaces a built-in hint: a deletion wakes only the pods that the node is large enough for. */
#include <schedsim/plugin.h>

static enum schedsim_hint on_pod_deleted(schedsim *run, const schedsim_object *waiting,
                                         const schedsim_object *before,
                                         const schedsim_object *after)
{
    static const char *const resources[] = {"cpu", "memory"};
    const schedsim_object *node = schedsim_pod_node(run, before);

    (void)after;
    for (size_t i = 0; node && i < sizeof resources / sizeof *resources; i++) {
        if (schedsim_pod_request(run, waiting, resources[i]) >
            schedsim_node_allocatable(run, node, resources[i]))
            return SCHEDSIM_SKIP;
    }
    return node ? SCHEDSIM_QUEUE : SCHEDSIM_SKIP;
}

const struct schedsim_plugin schedsim_plugin = {
    .version = SCHEDSIM_PLUGIN_VERSION,
    .name = "SizeHint",
    .events =
        (const struct schedsim_event[]){
            {"Pod", SCHEDSIM_DELETE, on_pod_deleted, .replaces = "NodeResourcesFit"}, {0}},
};
