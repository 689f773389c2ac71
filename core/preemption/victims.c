#include "core/preemption/victims.h"

#include <string.h>

#include "core/api/workload.h"

enum { MILLI = 1000 };

struct budget_list {
    VECTOR_OF(const struct budget *);
};

bool victims_are_still_ending(const struct victim_rules *rules, const struct pod *preemptor,
                              int32_t priority)
{
    const struct cache *cache = rules->cache;
    node_slot slot =
        preemptor->nominated_node ? cache_slot(cache, preemptor->nominated_node) : NO_SLOT;

    if (slot == NO_SLOT)
        return false;
    FOR_EACH (pod, cache->nodes.items[slot].pods) {
        if (pod_is_terminating(*pod) && (*pod)->disruption == DISRUPTION_PREEMPTED &&
            victim_priority(rules, *pod) < priority)
            return true;
    }
    return false;
}

int64_t victim_start_ns(const struct victim_rules *rules, const struct pod *pod)
{
    /* One past now, so that it is younger even than a pod that starts at this instant. */
    return pod->start_ns == NEVER ? rules->clock->now_ns + 1 : pod->start_ns;
}

double victim_work(const struct victim_rules *rules, const struct pod *pod)
{
    int64_t ran_ns = MAX(rules->clock->now_ns - victim_start_ns(rules, pod), 0);

    return (double)ran_ns / SECOND_NS * (double)pod->shape->placed_cpu_milli / MILLI;
}

static void free_budget_list(void *value)
{
    vector_free((struct budget_list *)value);
    free(value);
}

static void index_budgets(struct victim_rules *rules)
{
    const struct store *objects = &rules->cache->objects;

    if (rules->budgets_revision == objects->revisions[KIND_BUDGET])
        return;
    rules->budgets_revision = objects->revisions[KIND_BUDGET];
    map_free_with(&rules->budgets_by_namespace, free_budget_list);
    LIST_FOR_EACH (link, objects->of_kind[KIND_BUDGET]) {
        const struct budget *budget = store_object_at(link);
        struct budget_list *list = map_get(&rules->budgets_by_namespace, budget->meta.namespace);

        if (!list) {
            list = NEW(struct budget_list);
            map_put(&rules->budgets_by_namespace, budget->meta.namespace, list);
        }
        /* Unlike the Eviction API, preemption takes an empty selector to match nothing. */
        if (budget->selector.count)
            vector_push(list, budget);
    }
}

static bool is_disrupted_already(const struct catalog *catalog, const struct budget *budget,
                                 const struct pod *pod)
{
    FOR_EACH (disrupted, budget->disrupted_pods) {
        if (strcmp(symbol_text(catalog, disrupted->name), pod->meta.name) == 0)
            return true;
    }
    return false;
}

/* Returns whether that overdraws the budget. */
static bool spend(struct victim_rules *rules, const struct budget *budget)
{
    FOR_EACH (spent, rules->spent) {
        if (spent->budget == budget)
            return ++spent->disruptions > budget->disruptions_allowed;
    }
    vector_push(&rules->spent, (struct budget_spent){budget, 1});
    return budget->disruptions_allowed < 1;
}

void victims_charge_budgets(struct victim_rules *rules, struct victim *victims, size_t count)
{
    index_budgets(rules);
    rules->spent.count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct pod *pod = victims[i].pod;
        const struct budget_list *budgets =
            map_get(&rules->budgets_by_namespace, pod->meta.namespace);

        victims[i].breaks_budget = false;
        if (!budgets || !pod->shape->labels.count)
            continue;
        FOR_EACH (budget, *budgets) {
            if (selector_matches((*budget)->selector, pod->shape->labels) &&
                !is_disrupted_already(rules->cache->catalog, *budget, pod))
                victims[i].breaks_budget |= spend(rules, *budget);
        }
    }
}

static const struct gang *gang_under_group_rules(const struct victim_rules *rules,
                                                 const struct pod *pod)
{
    const struct gang *gang = rules->config->features.workload_aware_preemption
                                  ? gangs_of(rules->gangs, pod->shape)
                                  : NULL;

    return gang && gang->group ? gang : NULL;
}

const struct gang *victim_unit_of(const struct victim_rules *rules, const struct pod *pod)
{
    const struct gang *gang = gang_under_group_rules(rules, pod);

    return gang && gang->group->disrupted_together ? gang : NULL;
}

int32_t victim_priority(const struct victim_rules *rules, const struct pod *pod)
{
    const struct gang *gang = gang_under_group_rules(rules, pod);

    return gang && gang->group->has_priority ? gang->group->priority : pod->shape->priority;
}

void victim_rules_free(struct victim_rules *rules)
{
    vector_free(&rules->spent);
    map_free_with(&rules->budgets_by_namespace, free_budget_list);
}
