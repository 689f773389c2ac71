/*
 * A filter with a custom kind: a Maintenance object closes the node of its name while it is active.
 *
 * Its hint has a fault on purpose. It sees an object being switched off, but not one being deleted,
 * and `--audit` names the pod that this strands.
 */
#include <schedsim/plugin.h>
#include <string.h>

static bool is_active(schedsim *run, const schedsim_object *maintenance)
{
    const char *active = schedsim_field(run, maintenance, "spec.active");

    return active && strcmp(active, "true") == 0;
}

static enum schedsim_verdict filter(schedsim *run, const schedsim_object *pod,
                                    const schedsim_object *node)
{
    const schedsim_object *maintenance =
        schedsim_find(run, "Maintenance", "default", schedsim_name(run, node));

    (void)pod;
    return is_active(run, maintenance) ? SCHEDSIM_UNRESOLVABLE : SCHEDSIM_PASS;
}

static enum schedsim_hint on_maintenance(schedsim *run, const schedsim_object *waiting,
                                         const schedsim_object *before,
                                         const schedsim_object *after)
{
    (void)waiting;
    return after && is_active(run, before) && !is_active(run, after) ? SCHEDSIM_QUEUE
                                                                     : SCHEDSIM_SKIP;
}

const struct schedsim_plugin schedsim_plugin = {
    .version = SCHEDSIM_PLUGIN_VERSION,
    .name = "Maintenance",
    .kinds = (const char *const[]){"Maintenance", NULL},
    .filter = filter,
    .reason = "node(s) were under maintenance",
    .events =
        (const struct schedsim_event[]){
            {"Maintenance", SCHEDSIM_UPDATE | SCHEDSIM_DELETE, on_maintenance}, {0}},
};
