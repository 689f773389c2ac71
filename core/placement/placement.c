#include "core/placement/placement.h"

#include "core/framework/diagnosis.h"

bool placement_begin(struct placement *placement, const struct pod *pod)
{
    const struct profile *profile = profile_named(placement->profiles, pod->shape->scheduler_name);

    placement->attempt.profile = profile;
    return profile && attempt_begin(&placement->attempt, profile, pod);
}

void placement_free(struct placement *placement)
{
    attempt_free(&placement->attempt);
}

const struct slot_list *placement_nodes(struct placement *placement)
{
    return attempt_nodes_to_search(&placement->attempt);
}

bool placement_fits_on(struct placement *placement, node_slot slot)
{
    return !attempt_filter_node(&placement->attempt, slot);
}

bool placement_refuses_by_node_alone(struct placement *placement, node_slot slot)
{
    struct attempt *attempt = &placement->attempt;

    if (!attempt->profile || attempt->pre_filter_status != STATUS_SUCCESS)
        return !attempt->profile;

    verdict failure = attempt_filter_node(attempt, slot);

    return failure && verdict_plugin(attempt, failure)->plugin->node_local;
}

static struct node_refusal explain(const struct attempt *attempt, node_slot slot, verdict failure,
                                   unsigned reason, struct text *words)
{
    const struct plugin_instance *instance = verdict_plugin(attempt, failure);
    struct node_refusal refusal = {
        .plugin = instance->name, .resolvable = !(failure & VERDICT_UNRESOLVABLE), .words = words};
    size_t before = words ? words->count : 0;

    if (instance->plugin->explain)
        instance->plugin->explain(instance->self, attempt->pod, slot, reason, &refusal);
    if (words && words->count == before) {
        text_printf(words,
                    "%s is refused by %s: ", attempt->cache->nodes.items[slot].node->meta.name,
                    instance->plugin->name);
        verdict_describe(attempt, failure, reason, words);
    }
    if (words)
        text_append_bytes(words, "", 1);
    return refusal;
}

static void ask_each_filter(struct attempt *attempt, node_slot slot, struct refusal_list *refusals,
                            struct text *words)
{
    FOR_EACH (instance, attempt->filters) {
        node_slot kept = slot;
        struct filter_batch batch = {&kept, 1, attempt->verdicts.items,
                                     (*instance)->index << VERDICT_PLUGIN_SHIFT};

        (*instance)->plugin->filter((*instance)->self, attempt->pod, &batch);

        verdict failure = batch.count ? 0 : attempt->verdicts.items[slot];

        for (verdict left = verdict_reasons(failure); left;)
            vector_push(refusals, explain(attempt, slot, failure, reasons_take(&left), words));
    }
}

void placement_refusals(struct placement *placement, node_slot slot, struct refusal_list *refusals,
                        struct text *words)
{
    struct attempt *attempt = &placement->attempt;

    refusals->count = 0;
    if (attempt_try_nominees(attempt, slot, 1)) {
        ask_each_filter(attempt, slot, refusals, words);
        attempt_try_nominees(attempt, slot, -1);
    }
    if (!refusals->count)
        ask_each_filter(attempt, slot, refusals, words);
}

void placement_try_without_lower(struct placement *placement, node_slot slot,
                                 struct pod_list *lower, int delta)
{
    struct attempt *attempt = &placement->attempt;

    if (delta < 0) {
        FOR_EACH (pod, attempt->cache->nodes.items[slot].pods) {
            if ((*pod)->shape->priority < attempt->pod->shape->priority)
                vector_push(lower, *pod);
        }
    }
    FOR_EACH (pod, *lower)
        attempt_try_pod(attempt, slot, *pod, delta);
}
