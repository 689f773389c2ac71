#include "core/framework/explanation.h"

#include <string.h>

#include "core/framework/diagnosis.h"

static const char *keep(struct explanation *explanation, const char *string)
{
    return arena_copy_string(&explanation->arena, string, strlen(string));
}

bool explanation_concerns(const struct explanation *explanation, const struct catalog *catalog,
                          const struct pod *pod)
{
    return strcmp(pod->meta.name, explanation->name) == 0 &&
           strcmp(symbol_text(catalog, pod->meta.namespace), explanation->namespace) == 0;
}

bool explanation_wants_attempt(struct explanation *explanation, const struct catalog *catalog,
                               const struct pod *pod)
{
    return explanation_concerns(explanation, catalog, pod) &&
           ++explanation->attempts_seen == explanation->attempt_number;
}

static struct node_explanation *add_node(struct explanation *explanation,
                                         const struct attempt *attempt, node_slot slot,
                                         const struct plugin_instance *rejector)
{
    vector_push(&explanation->nodes,
                (struct node_explanation){
                    .name = keep(explanation, attempt->cache->nodes.items[slot].node->meta.name),
                    .plugin = rejector ? keep(explanation, rejector->plugin->name) : NULL,
                });
    return &explanation->nodes.items[explanation->nodes.count - 1];
}

static void add_failed_node(struct explanation *explanation, const struct attempt *attempt,
                            node_slot slot)
{
    verdict failure = attempt->verdicts.items[slot];
    struct node_explanation *node =
        add_node(explanation, attempt, slot, verdict_plugin(attempt, failure));
    struct text reason = {0};

    for (verdict left = verdict_reasons(failure); left;) {
        text_clear(&reason);
        verdict_describe(attempt, failure, reasons_take(&left), &reason);
        vector_push(&node->reasons, keep(explanation, text_string(&reason)));
    }
    text_free(&reason);
}

static bool is_named(const struct attempt *attempt, node_slot slot)
{
    FOR_EACH (named, attempt->named) {
        if (*named == slot)
            return true;
    }
    return false;
}

static void add_nodes_left_out_by_pre_filter(struct explanation *explanation,
                                             const struct attempt *attempt)
{
    bool rejected = attempt->pre_filter_status != STATUS_SUCCESS;
    plugin_mask plugins = rejected ? attempt->rejectors : attempt->narrowers;
    struct text reason = {0};

    if (!plugins)
        return;
    if (rejected)
        text_append(&reason, text_string(&attempt->message));
    else
        attempt_describe_narrowing(attempt, &reason);

    const char *kept = keep(explanation, text_string(&reason));

    FOR_EACH (slot, *cache_node_order(attempt->cache)) {
        if (rejected || !is_named(attempt, *slot)) {
            struct node_explanation *node =
                add_node(explanation, attempt, *slot, profile_first_of(attempt->profile, plugins));

            vector_push(&node->reasons, kept);
        }
    }
    text_free(&reason);
}

void explanation_add_nodes(struct explanation *explanation, const struct attempt *attempt)
{
    size_t feasible_seen = 0;

    explanation->cluster_size = attempt->cache->node_count;
    FOR_EACH (slot, attempt->feasible)
        add_node(explanation, attempt, *slot, NULL);
    for (size_t i = 0; i < attempt->examined; i++) {
        node_slot slot =
            attempt->searched->items[(attempt->first_examined + i) % attempt->searched->count];

        if (feasible_seen < attempt->feasible.count &&
            attempt->feasible.items[feasible_seen] == slot)
            feasible_seen++;
        else
            add_failed_node(explanation, attempt, slot);
    }
    add_nodes_left_out_by_pre_filter(explanation, attempt);
}

void explanation_add_scores(struct explanation *explanation, const struct attempt *attempt,
                            const struct plugin_instance *instance, enum scoring scoring)
{
    const char *plugin = keep(explanation, instance->plugin->name);

    for (size_t i = 0; i < attempt->feasible.count; i++) {
        struct node_explanation *node = &explanation->nodes.items[i];
        int64_t score =
            (int64_t)instance->weight * attempt->scores.items[scoring == SCORES_EQUAL ? 0 : i];

        vector_push(&node->scores, (struct plugin_score){plugin, score});
        node->total += score;
    }
}

void explanation_add_devices(struct explanation *explanation, const struct attempt *attempt,
                             node_slot chosen)
{
    FOR_EACH (instance, attempt->filters) {
        if ((*instance)->plugin->list_devices)
            (*instance)->plugin->list_devices((*instance)->self, chosen, explanation);
    }
}

void explanation_add_device(struct explanation *explanation, struct given_device given)
{
    vector_push(&explanation->devices,
                (struct given_device){given.claim ? keep(explanation, given.claim) : NULL,
                                      keep(explanation, given.request),
                                      keep(explanation, given.device)});
}

void explanation_conclude(struct explanation *explanation, const struct catalog *catalog,
                          const struct attempt_record *record, const struct preemption_plan *plan)
{
    struct text name = {0};

    explanation->answered = true;
    explanation->start_ns = record->start_ns;
    explanation->result = record->result;
    explanation->node = record->node ? keep(explanation, symbol_text(catalog, record->node)) : NULL;
    explanation->message = record->message ? keep(explanation, record->message) : NULL;
    FOR_EACH (victim, *plan) {
        text_clear(&name);
        text_printf(&name, "%s/%s", symbol_text(catalog, victim->pod->meta.namespace),
                    victim->pod->meta.name);
        vector_push(&explanation->victims, keep(explanation, text_string(&name)));
    }
    text_free(&name);
}

void explanation_free(struct explanation *explanation)
{
    FOR_EACH (node, explanation->nodes) {
        vector_free(&node->reasons);
        vector_free(&node->scores);
    }
    vector_free(&explanation->nodes);
    vector_free(&explanation->victims);
    vector_free(&explanation->devices);
    arena_free(&explanation->arena);
}
