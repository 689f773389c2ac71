/*
 * A PostFilter: a pod that fits nowhere takes the place of one labelled `spot`, whatever their
 * priorities. The shared executor deletes the victim. The pod's teammates are then activated, so
 * that they reclaim their own places at once. A victim that comes back and outranks the pod
 * takes its place again, for ever, which `schedsim hunt` finds.
 */
#include <schedsim/plugin.h>
#include <string.h>

static bool is_being_vacated(schedsim *run, const schedsim_object *node)
{
    const schedsim_object *pod;

    for (size_t i = 0; (pod = schedsim_pod_on(run, node, i)); i++) {
        if (schedsim_pod_is_terminating(run, pod))
            return true;
    }
    return false;
}

static const schedsim_object *victim_on(schedsim *run, const schedsim_object *node,
                                        const schedsim_object *pod)
{
    int64_t spare =
        schedsim_node_allocatable(run, node, "cpu") - schedsim_node_requested(run, node, "cpu");
    const schedsim_object *other;

    for (size_t i = 0; (other = schedsim_pod_on(run, node, i)); i++) {
        if (schedsim_label(run, other, "spot") && spare + schedsim_pod_request(run, other, "cpu") >=
                                                      schedsim_pod_request(run, pod, "cpu"))
            return other;
    }
    return NULL;
}

static void activate_teammates(schedsim *run, const schedsim_object *pod, const char *team)
{
    const schedsim_object *other;

    for (size_t i = 0; (other = schedsim_waiting_pod_at(run, i)); i++) {
        const char *its_team = schedsim_label(run, other, "team");

        if (other != pod && its_team && strcmp(its_team, team) == 0 &&
            !schedsim_pod_node(run, other))
            schedsim_activate(run, other);
    }
}

static void post_filter(schedsim *run, const schedsim_object *pod)
{
    const char *team = schedsim_label(run, pod, "team");
    const schedsim_object *node = schedsim_pod_node(run, pod);

    if (!team || (node && is_being_vacated(run, node)))
        return;
    for (size_t i = 0; (node = schedsim_node_at(run, i)); i++) {
        const schedsim_object *victim =
            is_being_vacated(run, node) ? NULL : victim_on(run, node, pod);

        if (victim && schedsim_preempt(run, node, &victim, 1)) {
            activate_teammates(run, pod, team);
            return;
        }
    }
}

const struct schedsim_plugin schedsim_plugin = {
    .version = SCHEDSIM_PLUGIN_VERSION,
    .name = "SpotReclaim",
    .post_filter = post_filter,
};
