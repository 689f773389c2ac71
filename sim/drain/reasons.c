#include "sim/drain/reasons.h"

#include <inttypes.h>

#include "core/api/describe.h"
#include "core/api/workload.h"
#include "sim/cluster/api/selector_index.h"
#include "sim/manifests/finalizers.h"

/* The pods of a budget that are not healthy. */
struct spenders {
    const struct pod *example; /* one without a node, if there is any */
    int64_t count;
};

static void index_budgets(struct drain_reasons *reasons, const struct drain *drain,
                          struct selector_index *index)
{
    FOR_EACH (blocker, drain->blockers) {
        if ((*blocker)->kind != BLOCKER_BUDGET || (*blocker)->time.holders == 0)
            continue;

        const struct budget *budget = api_current(drain->drains->world->api, (*blocker)->object);

        if (budget && !map_get(&reasons->spenders, budget->meta.uid)) {
            struct spenders *spenders = NEW(struct spenders);

            map_put(&reasons->spenders, budget->meta.uid, spenders);
            selector_index_add(index, budget->meta.namespace, budget->selector, spenders);
        }
    }
}

static void count_spender(struct selector_index *index, const struct pod *pod)
{
    if (pod_is_terminal(pod) || (pod->ready && !pod_is_terminating(pod)))
        return;

    struct selector_matches matches = selector_index_match(index, pod->shape);

    FOR_EACH (match, matches) {
        struct spenders *spenders = *match;

        if (!spenders->count++ || (pod_is_assigned(spenders->example) && !pod_is_assigned(pod)))
            spenders->example = pod;
    }
}

struct drain_reasons drain_reasons_find(const struct drains *drains)
{
    struct drain_reasons reasons = {0};
    struct selector_index index = {0};

    FOR_EACH (each, drains->all) {
        uint64_t rollout = (uintptr_t)(*each)->rollout;
        bool is_open = (*each)->outcome == DRAIN_OPEN || (*each)->outcome == DRAIN_FAILED;

        if (is_open && (*each)->start_ns != NEVER && !map_get(&reasons.first_open, rollout))
            map_put(&reasons.first_open, rollout, *each);
        index_budgets(&reasons, *each, &index);
    }
    if (reasons.spenders.count) {
        LIST_FOR_EACH (link, api_store(drains->world->api)->of_kind[KIND_POD])
            count_spender(&index, pod_entry_at(link)->pod);
    }
    selector_index_free(&index);
    return reasons;
}

void drain_reasons_free(struct drain_reasons *reasons)
{
    map_free_with(&reasons->spenders, free);
    map_free(&reasons->first_open);
}

static void describe_held_pod(struct text *text, const struct drain *drain,
                              const struct budget *budget)
{
    const struct world *world = drain->drains->world;

    LIST_FOR_EACH (link, api_pods_on_node(world->api, drain->node)) {
        const struct pod *pod = pod_on_node_at(link);

        if (!pod_is_terminating(pod) && !pod_is_terminal(pod) &&
            pod->meta.namespace == budget->meta.namespace &&
            selector_matches(budget->selector, pod->shape->labels)) {
            text_append(text, ": ");
            describe_object(text, world->catalog, pod);
            text_append(text, " cannot be evicted");
            return;
        }
    }
}

static void describe_budget(struct drain_reason *reason, const struct drain *drain,
                            const struct budget *budget, const struct spenders *spenders)
{
    struct text *text = &reason->text;
    const struct pod *spender = spenders->example;

    text_printf(text, " (%" PRId32 " of %" PRId32 " pods healthy, %" PRId32 " must stay)",
                budget->current_healthy, budget->expected_pods, budget->desired_healthy);
    describe_held_pod(text, drain, budget);
    if (budget->expected_pods > 0 && budget->desired_healthy >= budget->expected_pods) {
        text_append(text, ", since the budget spares no pod even when all are healthy");
    } else if (spender) {
        text_append(text, ", since ");
        describe_object(text, drain->drains->world->catalog, spender);
        text_printf(text, " is %s and has spent the budget",
                    !pod_is_assigned(spender)     ? "pending"
                    : pod_is_terminating(spender) ? "terminating"
                                                  : "not Ready");
        if (spenders->count > 1)
            text_printf(text, ", with %" PRId64 " more", spenders->count - 1);
        if (!reason->pending_uid && !pod_is_assigned(spender))
            reason->pending_uid = spender->meta.uid;
    }
}

void describe_budgets_of(struct text *text, const struct world *world, const struct pod *pod)
{
    struct budget_list budgets = api_budgets_of(world->api, pod);

    for (size_t i = 0; i < budgets.count; i++) {
        describe_separator(text, i, budgets.count);
        describe_object(text, world->catalog, budgets.items[i]);
    }
    vector_free(&budgets);
}

static void describe_blocker(struct drain_reason *reason, const struct drain_reasons *reasons,
                             const struct drain *drain, const struct blocker *blocker)
{
    const struct world *world = drain->drains->world;
    struct text *text = &reason->text;

    text_append(text, blocker->kind == BLOCKER_BUDGET ? "PodDisruptionBudget " : "pod ");
    describe_object(text, world->catalog, blocker->object);
    if (blocker->kind == BLOCKER_DO_NOT_DISRUPT) {
        text_append(text, " is marked karpenter.sh/do-not-disrupt");
    } else if (blocker->kind == BLOCKER_SEVERAL_BUDGETS) {
        text_append(text, " has more than one PodDisruptionBudget (status 500): ");
        describe_budgets_of(text, world, as_pod(blocker->object));
    } else {
        const struct spenders *spenders = map_get(&reasons->spenders, blocker->object->uid);

        text_append(text, " refuses the eviction");
        if (spenders)
            describe_budget(reason, drain, api_current(world->api, blocker->object), spenders);
    }
}

void describe_lingering_pod(struct text *text, const struct world *world,
                            const struct pod_entry *entry)
{
    const struct pod *pod = entry->pod;
    const char *finalizer =
        manifest_lasting_finalizer(pod->meta.manifest ? pod->meta.manifest : pod->template);

    text_append(text, "pod ");
    describe_object(text, world->catalog, pod);
    text_append(text, " is still terminating");
    if (entry->removal_is_due)
        text_printf(text, ", held by its finalizer %s", finalizer ? finalizer : JOB_FINALIZER);
    else if (node_is_unreachable(api_node(world->api, pod->node)))
        text_printf(text, ", since %s is unreachable", world_text(world, pod->node));
}

static void describe_first_lingering_pod(struct text *text, const struct drain *drain)
{
    const struct world *world = drain->drains->world;

    LIST_FOR_EACH (link, api_pods_on_node(world->api, drain->node)) {
        if (pod_is_terminating(pod_on_node_at(link))) {
            describe_lingering_pod(text, world, pod_entry_on_node_at(link));
            return;
        }
    }
}

static bool blocks(const struct blocker *blocker, const struct pod *pod)
{
    const struct object *object = blocker->object;

    return object->kind == KIND_BUDGET
               ? object->namespace == pod->meta.namespace &&
                     selector_matches(as_budget(object)->selector, pod->shape->labels)
               : object->uid == pod->meta.uid;
}

/* With a pod, only those that keep it from being evicted. */
static void describe_blockers(struct drain_reason *reason, const struct drain_reasons *reasons,
                              const struct drain *drain, const struct pod *pod)
{
    FOR_EACH (blocker, drain->blockers) {
        if ((*blocker)->time.holders > 0 && (!pod || blocks(*blocker, pod))) {
            text_append(&reason->text, reason->text.count ? "; " : "");
            describe_blocker(reason, reasons, drain, *blocker);
        }
    }
}

static void describe_turn(struct text *text, const struct drain_reasons *reasons,
                          const struct drain *drain)
{
    const struct drain *ahead = map_get(&reasons->first_open, (uintptr_t)drain->rollout);

    text_append(text, "its turn never came");
    if (ahead)
        text_printf(text, ": the drain of node %s %s",
                    world_text(drain->drains->world, ahead->node),
                    ahead->outcome == DRAIN_FAILED ? "failed" : "did not end");
}

struct drain_reason drain_reason_of(const struct drain_reasons *reasons, const struct drain *drain)
{
    struct drain_reason reason = {0};
    struct text *text = &reason.text;

    if (drain->outcome != DRAIN_OPEN && drain->outcome != DRAIN_FAILED)
        return reason;
    text_append(text, text_string(&drain->failure));
    describe_blockers(&reason, reasons, drain, NULL);
    if (text->count == 0 && drain->evicting_ns != NEVER)
        describe_first_lingering_pod(text, drain);
    else if (text->count == 0 && drain->start_ns == NEVER)
        describe_turn(text, reasons, drain);
    else if (text->count == 0 && drain->replacement != SYMBOL_EMPTY)
        text_append(text, "it waits for its replacement");
    return reason;
}

struct drain_reason drain_reason_for_pod(const struct drain_reasons *reasons,
                                         const struct drain *drain, const struct pod_entry *entry)
{
    struct drain_reason reason = {0};

    if (pod_is_terminating(entry->pod))
        describe_lingering_pod(&reason.text, drain->drains->world, entry);
    else
        describe_blockers(&reason, reasons, drain, entry->pod);
    return reason;
}
