/* Draining the nodes one after another, as an upgrade does. */
#include "core/api/describe.h"
#include "sim/drain/reasons.h"
#include "sim/drain/status.h"
#include "sim/questions/check/check.h"
#include "sim/values/building.h"

/* With the flags that an upgrade needs to get anywhere. */
static const struct value *drain_event(struct live_cluster *cluster, const struct node *node)
{
    static const char *const flags[] = {"ignoreDaemonSets", "deleteEmptyDirData", "force"};
    const struct value *event =
        live_cluster_event(cluster, 0, "drain", live_cluster_target(cluster, node));

    for (size_t i = 0; i < COUNT_OF(flags); i++)
        event = value_with(&cluster->arena, event, flags[i], &value_true);
    return event;
}

/* Frees the reason. `health` is NULL if no workload is to blame. */
static void add_blockage(struct live_cluster *cluster, const struct health *health,
                         struct text *reason, struct check_outcome *outcome)
{
    vector_push(&outcome->problems,
                (struct problem){PROBLEM_BLOCKED, health ? name_workload(cluster, health, '/') : "",
                                 0, "blocks the drain",
                                 cause_on_one_line(&cluster->arena, text_string(reason))});
    text_free(reason);
}

/* One problem for each workload that holds the drain, or one without any if none does. */
static void blame(struct live_cluster *cluster, const struct drain *drain,
                  struct check_outcome *outcome)
{
    struct drain_reasons reasons = drain_reasons_find(drain->drains);
    struct health_census census = {0};
    struct map blamed = {0};

    health_census_take(&census, cluster, EVERY_WORKLOAD);
    LIST_FOR_EACH (link, api_pods_on_node(cluster->world->api, drain->node)) {
        const struct pod_entry *entry = pod_entry_on_node_at(link);
        const struct health *health = health_census_of_pod(&census, cluster, entry);

        if (!health || health_is_of_kind(health, &cluster->catalog, KIND_DAEMON_SET) ||
            map_get(&blamed, (uintptr_t)health))
            continue;

        struct text reason = drain_reason_for_pod(&reasons, drain, entry).text;

        if (!reason.count)
            continue;
        text_append(&reason, ".");
        if (health_shortfall(health) && !pod_is_terminating(entry->pod)) {
            text_append(&reason, " It is short of pods: ");
            tell_why_short(cluster, health, &reason);
        }
        add_blockage(cluster, health, &reason, outcome);
        map_put(&blamed, (uintptr_t)health, &blamed);
    }
    if (!blamed.count) {
        struct text reason = drain_reason_of(&reasons, drain).text;

        text_append(&reason, ".");
        add_blockage(cluster, NULL, &reason, outcome);
    }
    drain_reasons_free(&reasons);
    map_free(&blamed);
    health_census_free(&census);
}

/* While the node is still out. */
static const char *tell_course(struct live_cluster *cluster, const struct drain *drain,
                               const struct health_census *before)
{
    struct text text = {0};
    struct text missing = {0};

    text_append(&text, drain->counts.sent ? "drained in " : "nothing to evict");
    if (drain->counts.sent)
        format_value(&text, UNIT_NANOSECONDS, (double)(drain->end_ns - drain->start_ns));
    FOR_EACH (blocker, drain->blockers) {
        text_printf(&text, "; %s ", kind_name((*blocker)->object->kind));
        describe_object(&text, &cluster->catalog, (*blocker)->object);
        text_append(&text, " holds it up for ");
        format_value(&text, UNIT_NANOSECONDS, (double)(*blocker)->time.total_ns);
    }
    describe_missing(&missing, cluster, before);
    if (missing.count)
        text_printf(&text, "; no other node takes %s", text_string(&missing));
    text_free(&missing);
    return live_cluster_keep(cluster, &text);
}

static const struct drain *latest_drain(const struct world *world, size_t *known)
{
    while (drains_at(world, *known))
        ++*known;
    return drains_at(world, *known - 1);
}

static bool upgrade(struct live_cluster *cluster, const struct node *node, size_t *drains_known,
                    const struct health_census *before, struct check_outcome *outcome,
                    struct error *error)
{
    symbol name = node->name;
    bool was_cordoned = node->unschedulable;

    live_cluster_begin_watch(cluster);
    if (!live_cluster_play_until_quiet(cluster, drain_event(cluster, node), error))
        return false;

    const struct drain *drain = latest_drain(cluster->world, drains_known);

    if (drain->outcome == DRAIN_OPEN && !live_cluster_settle(cluster, error))
        return false;
    if (drain->outcome == DRAIN_OPEN || drain->outcome == DRAIN_FAILED) {
        outcome->remark = "the drain never ends, and is given up";
        blame(cluster, drain, outcome);
        drain_give_up(cluster->world, *drains_known - 1);
    } else {
        outcome->remark = tell_course(cluster, drain, before);
    }
    node = api_node(cluster->world->api, name);
    return !node || was_cordoned ||
           live_cluster_play_one(
               cluster,
               live_cluster_patch(cluster, node, NAMES("spec", "unschedulable"), &value_false),
               error);
}

static int by_name(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

bool check_drain(struct live_cluster *cluster, struct check_outcomes *outcomes, struct error *error)
{
    const struct world *world = cluster->world;
    VECTOR(const char *) names = {0};
    struct health_census at_first = {0};
    struct health_census census = {0};
    size_t drains_known = 0;

    LIST_FOR_EACH (link, api_store(world->api)->of_kind[KIND_NODE])
        vector_push(&names, world_text(world, as_node(store_object_at(link))->name));
    vector_sort(&names, by_name);
    health_census_take(&at_first, cluster, TROUBLED_WORKLOADS);
    FOR_EACH (name, names) {
        struct check_outcome outcome = {CHECK_DRAIN, *name};
        const struct node *node = as_node(api_get(world->api, KIND_NODE, SYMBOL_EMPTY, *name));

        if (!node || error_is_set(error))
            continue;
        health_census_take(&census, cluster, EVERY_WORKLOAD);
        /* One drain may make room by chance, and the next take it back. */
        FOR_EACH (health, census)
            (*health)->excused = health_shortfall(health_census_find(&at_first, *health));
        if (upgrade(cluster, node, &drains_known, &census, &outcome, error))
            outcome_judge(&outcome, cluster, &census);
        vector_push(outcomes, outcome);
        health_census_free(&census);
    }
    health_census_free(&at_first);
    vector_free(&names);
    return !error_is_set(error);
}
