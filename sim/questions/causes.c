#include "sim/questions/causes.h"

#include <inttypes.h>

#include "core/api/classes.h"
#include "core/api/describe.h"
#include "sim/cluster/api/applying.h"
#include "sim/cluster/planning.h"
#include "sim/controllers/karpenter/karpenter.h"
#include "sim/drain/reasons.h"
#include "sim/manifests/pods/health.h"

static void tell_gates(struct live_cluster *cluster, const struct pod *pod, struct text *text)
{
    const struct pod_entry *entry = api_pod_entry(cluster->world->api, pod);

    if (entry && entry->hold) {
        hold_review(api_holds(cluster->world->api), entry->hold);
        text_printf(text, "%s.\n", text_string(&entry->hold->barrier.cause));
        return;
    }

    const struct value *manifest = world_manifest_of(cluster->world, &pod->meta, &cluster->arena);
    struct value gates = value_items(value_at(manifest, "spec.schedulingGates"));

    text_printf(text, "held by %s",
                plural(pod->shape->gate_count, "a scheduling gate", "scheduling gates"));
    FOR_EACH (gate, gates)
        text_printf(text, ", %s", value_text(value_get(gate, "name"), "?"));
    text_append(text,
                ".\nThe scheduler does not try a pod until whoever set its gates removes them.\n");
}

static bool is_sibling(const struct pod *pod, const struct pod *other)
{
    return other->shape->group == pod->shape->group && !pod_is_terminal(other) &&
           !pod_is_terminating(other) && other->meta.namespace == pod->meta.namespace;
}

/* Places the gang's members in turn on a snapshot, and tells of the first that is left over. */
static void tell_room_for_gang(struct live_cluster *cluster, const struct pod_list *members,
                               struct text *text)
{
    struct snapshot *snapshot = world_snapshot(cluster->world);
    const struct pod *left_over = NULL;
    struct survey survey = {0};
    size_t fitting = 0;

    FOR_EACH (member, *members) {
        if (pod_is_assigned(*member) || snapshot_imagine_anywhere(snapshot, *member))
            fitting++;
        else if (!left_over)
            left_over = *member;
    }
    text_printf(text, "%zu of its %zu fit.\n", fitting, members->count);
    if (left_over) {
        text_append(text, "For the next: ");
        placement_tell_cause(&snapshot->placement, left_over, &survey, text);
    }
    survey_free(&survey);
    snapshot_destroy(snapshot);
}

/* For a member that would fit alone. Returns whether its group holds it back. */
static bool tell_gang(struct live_cluster *cluster, const struct pod *pod, struct text *text)
{
    const struct world *world = cluster->world;
    const char *name = world_text(world, pod->shape->group);
    const struct pod_group *group =
        as_pod_group(api_get(world->api, KIND_POD_GROUP, pod->meta.namespace, name));
    struct pod_list members = {0};

    if (!group) {
        text_printf(text, "its PodGroup %s does not exist.\n", name);
        return true;
    }
    if (!group->min_count)
        return false;
    LIST_FOR_EACH (link, api_store(world->api)->of_kind[KIND_POD]) {
        if (is_sibling(pod, store_object_at(link)))
            vector_push(&members, store_object_at(link));
    }
    text_printf(text, "its PodGroup %s needs %" PRId32 " pods at once, and ", name,
                group->min_count);
    if (members.count < (size_t)group->min_count)
        text_printf(text, "has only %zu.\n", members.count);
    else
        tell_room_for_gang(cluster, &members, text);
    vector_free(&members);
    return true;
}

/* Returns whether the pod has preempted, and a victim has yet to go. */
static bool tell_victims(struct live_cluster *cluster, const struct pod *pod, struct text *text)
{
    LIST_FOR_EACH (link, api_pods_on_node(cluster->world->api, pod->nominated_node)) {
        const struct pod *other = pod_on_node_at(link);

        if (pod_is_terminating(other) && other->shape->priority < pod->shape->priority) {
            text_printf(text, "It is nominated to %s, and waits for ",
                        world_text(cluster->world, pod->nominated_node));
            describe_object(text, &cluster->catalog, other);
            text_append(text, " to finish terminating.\n");
            return true;
        }
    }
    return false;
}

void tell_why_pending(struct live_cluster *cluster, const struct pod *pod, bool with_preemption,
                      struct survey *survey, struct text *text)
{
    struct text filters = {0};

    if (pod->shape->gate_count) {
        tell_gates(cluster, pod, text);
        return;
    }
    placement_tell_cause(&cluster->placement, pod, survey, &filters);
    if (!survey->feasible || !pod->shape->group || !tell_gang(cluster, pod, text))
        text_append(text, text_string(&filters));
    if (!(pod->nominated_node && tell_victims(cluster, pod, text)) && with_preemption)
        placement_tell_preemption(&cluster->placement, survey, text);
    text_clear(&filters);
    if (karpenter_tell_refusal(cluster->world, pod, &filters))
        text_printf(text, "Karpenter does not help: %s.\n", filters.items);
    text_free(&filters);
}

static void tell_unready_pod(const struct world *world, const struct pod_entry *entry,
                             struct text *text)
{
    const struct pod *pod = entry->pod;
    const struct node *node = api_node(world->api, pod->node);
    const char *failure = manifest_container_failure(pod->meta.manifest);

    text_append(text, "pod ");
    describe_object(text, world->catalog, pod);
    text_printf(text, " on %s ", world_text(world, pod->node));
    if (entry->kubelet.awaited_volume)
        text_printf(text, "waits for volume %s, which is attached to another node",
                    world_text(world, entry->kubelet.awaited_volume));
    else if (!node)
        text_append(text, "cannot start, since there is no such node");
    else if (node_is_unreachable(node))
        text_append(text, "is not Ready, since the node is unreachable");
    else if (failure)
        text_printf(text, "is in %s, which is no matter of scheduling", failure);
    else
        text_append(text, "does not become Ready");
}

void tell_stuck_pod(const struct live_cluster *cluster, const struct pod *pod, struct text *text)
{
    const struct pod_entry *entry = api_pod_entry(cluster->world->api, pod);

    if (pod_is_terminating(pod))
        describe_lingering_pod(text, cluster->world, entry);
    else
        tell_unready_pod(cluster->world, entry, text);
    text_append(text, ".\n");
}

void tell_why_short(struct live_cluster *cluster, const struct health *health, struct text *text)
{
    struct survey survey = {0};

    if (health->first_pending)
        tell_why_pending(cluster, health->first_pending, true, &survey, text);
    else if (health->hold)
        text_printf(text, "%s.\n", text_string(&health->hold->barrier.cause));
    else if (health->stuck)
        tell_stuck_pod(cluster, health->stuck, text);
    else
        text_append(text, "no controller replaces its pods.\n");
    survey_free(&survey);
}

const char *cause_on_one_line(struct arena *arena, const char *lines)
{
    size_t length = strlen(lines);
    char *copy = arena_copy_string(arena, lines, length - (length && lines[length - 1] == '\n'));

    for (char *end = copy; (end = strchr(end, '\n'));)
        *end = ' ';
    return copy;
}
