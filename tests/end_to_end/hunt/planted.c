/*
 * A plugin with correct hints, of its own and in place of built-in ones. The variable
 * PLANTED_FAULTS lists the ways in which they then go wrong.
 *
 * A pod with a `rack` needs a node of that rack. An Allowance says how many pods the node of its
 * name may hold. A pod with `hold: deferred` is gated.
 */
#include <schedsim/plugin.h>
#include <stdlib.h>
#include <string.h>

static bool equal(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static bool planted(schedsim *run, const char *fault)
{
    const char *faults = schedsim_state(run);

    return faults && strstr(faults, fault);
}

static void *create(void)
{
    return getenv("PLANTED_FAULTS");
}

static enum schedsim_hint queue_if(bool condition)
{
    return condition ? SCHEDSIM_QUEUE : SCHEDSIM_SKIP;
}

static bool is_in_rack(schedsim *run, const schedsim_object *node, const schedsim_object *pod)
{
    const char *rack = schedsim_label(run, pod, "rack");

    return !rack || equal(rack, schedsim_label(run, node, "example.com/rack"));
}

static long limit_of(schedsim *run, const schedsim_object *allowance)
{
    const char *limit = schedsim_field(run, allowance, "spec.pods");

    return limit ? strtol(limit, NULL, 10) : 1000;
}

static bool pre_enqueue(schedsim *run, const schedsim_object *pod)
{
    return !equal(schedsim_label(run, pod, "hold"), "deferred");
}

static enum schedsim_verdict filter(schedsim *run, const schedsim_object *pod,
                                    const schedsim_object *node)
{
    const char *name = schedsim_name(run, node);

    if (!is_in_rack(run, node, pod) ||
        (planted(run, "unregistered kind") && schedsim_find(run, "Freeze", NULL, "all")))
        return SCHEDSIM_UNRESOLVABLE;
    return schedsim_node_requested(run, node, "pods") <
                   limit_of(run, schedsim_find(run, "Allowance", NULL, name))
               ? SCHEDSIM_PASS
               : SCHEDSIM_UNSCHEDULABLE;
}

static void post_filter(schedsim *run, const schedsim_object *pod)
{
    const schedsim_object *node = schedsim_node_at(run, 0);
    const schedsim_object *victim = schedsim_pod_on(run, node, 0);

    if (planted(run, "activates itself"))
        schedsim_activate(run, pod);
    if (planted(run, "preempts its equals") && victim && !schedsim_pod_is_terminating(run, victim))
        schedsim_preempt(run, node, &victim, 1);
}

#define HINT(name)                                                                \
    static enum schedsim_hint name(schedsim *run, const schedsim_object *waiting, \
                                   const schedsim_object *before, const schedsim_object *after)

HINT(on_node)
{
    if (!before)
        return queue_if(!planted(run, "new node"));
    return queue_if(is_in_rack(run, planted(run, "reads the old node") ? before : after, waiting));
}

HINT(on_pod)
{
    if (!after)
        return SCHEDSIM_QUEUE;
    if (!equal(schedsim_name(run, after), schedsim_name(run, waiting)))
        return SCHEDSIM_SKIP;
    return queue_if(!planted(run, pre_enqueue(run, before) ? "own update" : "lifted gate"));
}

HINT(on_allowance)
{
    (void)waiting;
    if (!after)
        return queue_if(!planted(run, "deleted object"));
    return queue_if((limit_of(run, after) > limit_of(run, before)) != planted(run, "inverted"));
}

HINT(on_room_freed)
{
    (void)after;
    return queue_if(!planted(run, "smaller pod") || schedsim_pod_request(run, before, "cpu") >=
                                                        schedsim_pod_request(run, waiting, "cpu"));
}

HINT(on_port_freed)
{
    (void)waiting;
    return queue_if(
        schedsim_pod_node(run, planted(run, "reads the pod that is gone") ? after : before));
}

HINT(on_node_relabelled)
{
    (void)waiting, (void)after;
    return queue_if(!planted(run, "first label only") || !schedsim_label(run, before, "disk"));
}

HINT(on_taint)
{
    (void)waiting, (void)before, (void)after;
    return queue_if(!planted(run, "never queues"));
}

const struct schedsim_plugin schedsim_plugin = {
    .version = SCHEDSIM_PLUGIN_VERSION,
    .name = "Planted",
    .kinds = (const char *const[]){"Allowance", "Freeze", NULL},
    .create = create,
    .pre_enqueue = pre_enqueue,
    .filter = filter,
    .post_filter = post_filter,
    .events =
        (const struct schedsim_event[]){
            {"Node", SCHEDSIM_ADD | SCHEDSIM_UPDATE_NODE_LABEL, on_node},
            {"Pod", SCHEDSIM_DELETE | SCHEDSIM_UPDATE_POD_LABEL, on_pod},
            {"Allowance", SCHEDSIM_UPDATE | SCHEDSIM_DELETE, on_allowance},
            {"Pod", SCHEDSIM_DELETE, on_room_freed, .replaces = "NodeResourcesFit"},
            {"Pod", SCHEDSIM_DELETE, on_port_freed, .replaces = "NodePorts"},
            {"Node", SCHEDSIM_UPDATE_NODE_TAINT, on_taint, .replaces = "TaintToleration"},
            {"Node", SCHEDSIM_UPDATE_NODE_LABEL, on_node_relabelled, .replaces = "NodeAffinity"},
            {0},
        },
};
