#include "sim/controllers/kueue/flavors.h"

#include "sim/controllers/kueue/preemption.h"
#include "sim/controllers/kueue/queues.h"
#include "sim/values/scalar.h"

struct mode {
    enum fit fit;
    int borrowing;
};

/* One flavour, tried for one pod set. */
struct trial {
    const struct flavor_quotas *flavor;
    struct mode worst; /* of its resources */
    int borrowing;     /* the highest */
    size_t count;
    struct amount amounts[MOST_RESOURCES_PER_GROUP];
};

static bool is_excluded(const struct kueue *kueue, symbol resource)
{
    FOR_EACH (item, value_items(kueue->settings.excluded_prefixes)) {
        const char *prefix = value_text(item, "");

        if (strncmp(world_text(kueue->world, resource), prefix, strlen(prefix)) == 0)
            return true;
    }
    return false;
}

int64_t pod_set_amount(const struct kueue *kueue, const struct pod_set_spec *set, symbol resource)
{
    __int128_t each = resource == SYMBOL_PODS ? 1 : resources_get(&set->requests, resource);

    if (kueue->settings.excluded_prefixes && is_excluded(kueue, resource))
        return 0;
    if (resource == SYMBOL_GPU)
        each = each * THOUSANDTHS + set->gpu_share_milli;
    return (int64_t)MIN(each * set->count, (__int128_t)2 * LARGEST_AMOUNT);
}

static bool is_uncovered(const struct queued *workload, const struct pod_set_spec *set,
                         symbol resource)
{
    FOR_EACH (group, workload->queue->node.spec->groups) {
        if (symbols_contain(group->resources, resource))
            return false;
    }
    return pod_set_amount(workload->kueue, set, resource) > 0;
}

symbol pod_set_uncovered(const struct queued *workload, const struct pod_set_spec *set)
{
    static const symbol usual[] = {SYMBOL_CPU, SYMBOL_MEMORY};

    if (workload->is_mapped || workload->kueue->settings.ignores_undeclared)
        return SYMBOL_ABSENT;
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        if (is_uncovered(workload, set, usual[i]))
            return usual[i];
    }
    FOR_EACH (scalar, set->requests.scalars) {
        if (is_uncovered(workload, set, scalar->name))
            return scalar->name;
    }
    return SYMBOL_ABSENT;
}

bool pod_set_needs(const struct kueue *kueue, const struct pod_set_spec *set,
                   const struct resource_group *group)
{
    FOR_EACH (resource, group->resources) {
        if (pod_set_amount(kueue, set, *resource))
            return true;
    }
    return false;
}

void pod_set_take_flavor(const struct kueue *kueue, struct pod_set *set,
                         const struct resource_group *group, symbol flavor)
{
    FOR_EACH (resource, group->resources) {
        if (pod_set_amount(kueue, &set->spec, *resource))
            set->flavors = labels_with(kueue->world->catalog, set->flavors, *resource, flavor);
    }
}

const struct taint *flavor_repels(const struct resource_flavor *flavor,
                                  const struct pod_set_spec *set)
{
    FOR_EACH (taint, flavor->node_taints) {
        if (taint->effect & EFFECTS_BLOCKING && !toleration_for(set->tolerations, taint) &&
            !toleration_for(flavor->tolerations, taint))
            return taint;
    }
    return NULL;
}

static bool term_allows(const struct catalog *catalog, const struct node_term *term,
                        struct labels labels)
{
    FOR_EACH (requirement, term->labels) {
        struct node_term alone = {.labels = {requirement, 1}};

        if (labels_get(labels, requirement->key) != SYMBOL_ABSENT &&
            !node_term_matches(catalog, &alone, SYMBOL_ABSENT, labels))
            return false;
    }
    return true;
}

bool flavor_is_selected(const struct catalog *catalog, const struct resource_flavor *flavor,
                        const struct pod_set_spec *set)
{
    FOR_EACH (label, flavor->node_labels) {
        symbol wanted = labels_get(set->node_selector, label->key);

        if (wanted != SYMBOL_ABSENT && wanted != label->value)
            return false;
    }
    FOR_EACH (term, set->node_affinity) {
        if (term_allows(catalog, term, flavor->node_labels))
            return true;
    }
    return set->node_affinity.count == 0;
}

void flavors_apply(const struct kueue *kueue, struct labels flavors, struct pod_shape *draft)
{
    struct catalog *catalog = kueue->world->catalog;

    FOR_EACH (assigned, flavors) {
        const struct resource_flavor *flavor = flavor_named(kueue, assigned->value);

        if (!flavor)
            continue;
        FOR_EACH (label, flavor->node_labels)
            draft->node_selector =
                labels_with(catalog, draft->node_selector, label->key, label->value);
        FOR_EACH (toleration, flavor->tolerations)
            draft->tolerations = tolerations_with(catalog, draft->tolerations, *toleration);
    }
}

static bool is_preferred(struct mode a, struct mode b, const struct cluster_queue *spec)
{
    if (a.fit == FIT_NONE || b.fit == FIT_NONE)
        return a.fit != FIT_NONE;
    if ((a.fit == FIT_NO_VICTIMS) != (b.fit == FIT_NO_VICTIMS))
        return b.fit == FIT_NO_VICTIMS;
    if (a.fit == b.fit || (spec->prefers_preempting && a.borrowing != b.borrowing))
        return a.borrowing < b.borrowing;
    return a.fit > b.fit;
}

/* What preempting for this one amount would come to. */
static struct mode mode_by_preempting(const struct queued *workload, struct amount amount)
{
    struct quota_node *queue = &workload->queue->node;
    struct queued_list victims = {0};
    struct mode mode = {FIT_NO_VICTIMS};

    amount.lacking = true;
    if (preemption_find_victims(workload, &(struct amounts){&amount, 1}, &victims))
        mode.fit = FIT_RECLAIMING;
    FOR_EACH (victim, victims)
        mode.fit = (*victim)->queue == workload->queue ? FIT_PREEMPTING : mode.fit;
    workloads_use(&victims, -1);
    mode.borrowing = quota_borrowing_height(queue, amount.slot, amount.value, &(bool){0});
    workloads_use(&victims, 1);
    vector_free(&victims);
    return mode;
}

static struct mode mode_of(const struct queued *workload, struct amount amount)
{
    const struct quota_node *queue = &workload->queue->node;
    const struct cluster_queue *spec = queue->spec;
    bool may_reclaim = false;
    int borrowing = quota_borrowing_height(queue, amount.slot, amount.value, &may_reclaim);

    if (amount.value > quota_potential(queue, amount.slot))
        return (struct mode){FIT_NONE};
    if (amount.value <= quota_available(queue, amount.slot))
        return (struct mode){FIT_NOW, borrowing};
    if (amount.value <= queue->slots.items[amount.slot].nominal || may_reclaim ||
        spec->preempts_while_borrowing ||
        (workload->kueue->settings.fair_sharing && spec->reclaim != PREEMPT_NEVER))
        return mode_by_preempting(workload, amount);
    return (struct mode){FIT_NONE};
}

/* `assumed` is what the workload's earlier pod sets use. */
static void try_flavor(const struct queued *workload, const struct pod_set_spec *set,
                       const struct amounts *assumed, struct trial *trial)
{
    struct kueue *kueue = workload->kueue;
    const struct resource_flavor *flavor = flavor_named(kueue, trial->flavor->flavor);
    bool is_eligible = flavor && !flavor_repels(flavor, set) &&
                       flavor_is_selected(kueue->world->catalog, flavor, set);

    trial->worst = (struct mode){is_eligible ? FIT_NOW : FIT_NONE};
    trial->borrowing = 0;
    trial->count = 0;
    FOR_EACH (quota, trial->flavor->quotas) {
        int64_t value = pod_set_amount(kueue, set, quota->resource);

        if (!value || trial->worst.fit == FIT_NONE)
            continue;

        size_t slot = quota_tree_slot(&kueue->tree, trial->flavor->flavor, quota->resource);
        struct mode mode =
            mode_of(workload, (struct amount){slot, amounts_get(assumed, slot) + value});

        if (is_preferred(trial->worst, mode, workload->queue->node.spec))
            trial->worst = mode;
        trial->borrowing = MAX(trial->borrowing, mode.borrowing);
        trial->amounts[trial->count++] = (struct amount){slot, value, mode.fit != FIT_NOW};
    }
}

static bool ends_search(struct mode mode, const struct cluster_queue *spec)
{
    return mode.fit > FIT_NO_VICTIMS && !(mode.fit != FIT_NOW && spec->preempting_tries_next) &&
           !(mode.borrowing && spec->borrowing_tries_next);
}

static bool assign_group(struct queued *workload, size_t set_index, size_t group_index,
                         struct assignment *assignment)
{
    const struct cluster_queue *spec = workload->queue->node.spec;
    const struct resource_group *group = &spec->groups.items[group_index];
    struct pod_set *set = &workload->sets.items[set_index];
    struct trial trials[2];
    struct trial *best = NULL;
    size_t next = set->next_flavor[group_index];

    for (bool done = false; !done && next < group->flavors.count; next++) {
        struct trial *trial = &trials[best == &trials[0]];

        trial->flavor = &group->flavors.items[next];
        try_flavor(workload, &set->spec, &assignment->usage, trial);
        done = ends_search(trial->worst, spec);
        if (done || is_preferred(trial->worst, best ? best->worst : (struct mode){0}, spec))
            best = trial;
    }
    set->next_flavor[group_index] = next < group->flavors.count ? (uint8_t)next : 0;
    if (!best)
        return false;
    for (size_t i = 0; i < best->count; i++) {
        amounts_add(&assignment->usage, best->amounts[i]);
        if (best->amounts[i].lacking)
            assignment->fit = FIT_PREEMPTING;
    }
    assignment->borrowing = MAX(assignment->borrowing, best->borrowing);
    vector_push(&assignment->choices,
                (struct flavor_choice){set_index, group, best->flavor->flavor});
    return true;
}

static bool assign_pod_set(struct queued *workload, size_t index, struct assignment *assignment)
{
    const struct cluster_queue *spec = workload->queue->node.spec;
    struct pod_set *set = &workload->sets.items[index];
    bool has_more = false;

    if (pod_set_uncovered(workload, &set->spec) != SYMBOL_ABSENT)
        return false;
    for (size_t group = 0; group < spec->groups.count; group++) {
        if (pod_set_needs(workload->kueue, &set->spec, &spec->groups.items[group]) &&
            !assign_group(workload, index, group, assignment))
            return false;
        has_more |= set->next_flavor[group] != 0;
    }
    assignment->has_more |= has_more;
    return true;
}

void flavors_assign(struct queued *workload, struct assignment *assignment)
{
    assignment->fit = FIT_NOW;
    assignment->borrowing = 0;
    assignment->has_more = false;
    assignment->usage.count = 0;
    assignment->choices.count = 0;
    for (size_t i = 0; i < workload->sets.count; i++) {
        struct pod_set *set = &workload->sets.items[i];

        if (assignment->fit == FIT_NONE || !assign_pod_set(workload, i, assignment)) {
            assignment->fit = FIT_NONE;
            memset(set->next_flavor, 0, sizeof set->next_flavor);
        }
    }
}

void assignment_free(struct assignment *assignment)
{
    vector_free(&assignment->usage);
    vector_free(&assignment->choices);
}

void flavors_start_over(struct queued *workload)
{
    FOR_EACH (set, workload->sets)
        memset(set->next_flavor, 0, sizeof set->next_flavor);
}
