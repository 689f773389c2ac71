#include "core/framework/attempt.h"

#include <string.h>

enum {
    /* Upstream's rule for how many feasible nodes are enough. */
    LEAST_FEASIBLE_NODES = 100,
    LEAST_ADAPTIVE_PERCENTAGE = 5,
    ADAPTIVE_BASE_PERCENTAGE = 50,
    NODES_PER_PERCENTAGE_POINT = 125,
    PERCENT = 100,
    /* Fewer nodes a call would not pay for the calls. */
    SMALLEST_BATCH = 32,
};

static int by_slot(const void *a, const void *b)
{
    return COMPARE(*(const node_slot *)a, *(const node_slot *)b);
}

static void narrow(struct attempt *attempt, const struct plugin_instance *instance,
                   struct symbols names)
{
    struct slot_list *named = &attempt->named;
    size_t kept = 0;

    if (!attempt->narrowers) {
        FOR_EACH (name, names) {
            node_slot slot = cache_slot(attempt->cache, *name);

            if (slot != NO_SLOT)
                vector_push(named, slot);
        }
        vector_sort(named, by_slot);
    }
    FOR_EACH (slot, *named) {
        if (symbols_contain(names, attempt->cache->nodes.items[*slot].name))
            named->items[kept++] = *slot;
    }
    named->count = kept;
    attempt->narrowers |= plugin_bit(instance);
}

static void reset(struct attempt *attempt, const struct profile *profile, const struct pod *pod)
{
    attempt->profile = profile;
    attempt->pod = pod;
    attempt->work = (struct work){0};
    attempt->pre_filter_status = STATUS_SUCCESS;
    attempt->filters.count = 0;
    attempt->narrowers = 0;
    attempt->named.count = 0;
    attempt->examined = 0;
    attempt->feasible.count = 0;
    attempt->rejectors = 0;
    attempt->resolvable_nodes = 0;
    attempt->has_no_victims = false;
    attempt->nomination = KEEP_NOMINATION;
    text_clear(&attempt->message);
    preemption_plan_clear(&attempt->plan);
    if (attempt->verdicts.count < attempt->cache->nodes.count)
        vector_extend(&attempt->verdicts, attempt->cache->nodes.count);
}

static enum status run_pre_filter(struct attempt *attempt, const struct plugin_instance *instance)
{
    struct pre_filter_result result = {.message = &attempt->message};
    size_t earlier_reasons = attempt->message.count;

    if (!instance->plugin->pre_filter)
        return STATUS_SUCCESS;
    if (earlier_reasons)
        text_append(&attempt->message, ", ");

    enum status status = instance->plugin->pre_filter(instance->self, attempt->pod, &result);

    if (status >= STATUS_UNSCHEDULABLE) {
        attempt->pre_filter_status = status;
        attempt->rejectors |= status == STATUS_ERROR ? 0 : plugin_bit(instance);
    } else if (earlier_reasons) {
        attempt->message.count = earlier_reasons;
        attempt->message.items[earlier_reasons] = '\0';
    }
    if (result.narrows)
        narrow(attempt, instance, result.node_names);
    if (result.counts_pods_everywhere)
        attempt->work.nodes_counted += (int64_t)attempt->cache->node_count;
    return status;
}

bool attempt_begin(struct attempt *attempt, const struct profile *profile, const struct pod *pod)
{
    plugin_mask running = 0;

    reset(attempt, profile, pod);
    FOR_EACH (instance, profile->points[POINT_PRE_FILTER]) {
        enum status status = run_pre_filter(attempt, *instance);

        /* After a plain Unschedulable the others still run, since preemption needs their state. */
        if (status >= STATUS_UNRESOLVABLE)
            return false;
        if (status != STATUS_SKIP)
            running |= plugin_bit(*instance);
    }
    FOR_EACH (instance, profile->points[POINT_FILTER]) {
        if (running & plugin_bit(*instance))
            attempt->filters.items[attempt->filters.count++] = *instance;
    }
    return attempt->pre_filter_status == STATUS_SUCCESS;
}

/* Keeps the slots that pass every filter, and returns their number. */
static size_t run_filters(struct attempt *attempt, node_slot *slots, size_t count)
{
    struct filter_batch batch = {slots, count, attempt->verdicts.items};

    for (size_t i = 0; batch.count && i < attempt->filters.count; i++) {
        const struct plugin_instance *instance = attempt->filters.items[i];

        batch.mark = instance->index << VERDICT_PLUGIN_SHIFT;
        instance->plugin->filter(instance->self, attempt->pod, &batch);
    }
    return batch.count;
}

void attempt_try_pod(struct attempt *attempt, node_slot slot, const struct pod *other, int delta)
{
    cache_try_pod(attempt->cache, slot, other, delta);
    FOR_EACH (instance, attempt->filters) {
        if ((*instance)->plugin->try_pod)
            (*instance)->plugin->try_pod((*instance)->self, attempt->pod, other, slot, delta);
    }
}

bool attempt_try_nominees(struct attempt *attempt, node_slot slot, int delta)
{
    const struct pod_list *nominees =
        nominator_pods_on(attempt->nominator, attempt->cache->nodes.items[slot].name);
    bool any = false;

    for (size_t i = 0; nominees && i < nominees->count; i++) {
        const struct pod *nominee = nominees->items[i];

        if (nominee->shape->priority >= attempt->pod->shape->priority &&
            nominee->meta.uid != attempt->pod->meta.uid) {
            attempt_try_pod(attempt, slot, nominee, delta);
            any = true;
        }
    }
    return any;
}

static verdict filter_once(struct attempt *attempt, node_slot slot)
{
    node_slot batch = slot;

    return run_filters(attempt, &batch, 1) ? 0 : attempt->verdicts.items[slot];
}

bool attempt_may_filter(const struct attempt *attempt, node_slot slot)
{
    bool is_named = !attempt->narrowers;

    FOR_EACH (named, attempt->named)
        is_named |= *named == slot;
    return is_named && attempt->pre_filter_status < STATUS_UNRESOLVABLE;
}

verdict attempt_filter_node(struct attempt *attempt, node_slot slot)
{
    if (attempt_try_nominees(attempt, slot, 1)) {
        verdict failure = filter_once(attempt, slot);

        attempt_try_nominees(attempt, slot, -1);
        if (failure)
            return failure;
    }
    return filter_once(attempt, slot);
}

static bool has_nominees(const struct attempt *attempt, node_slot slot)
{
    return nominator_pods_on(attempt->nominator, attempt->cache->nodes.items[slot].name);
}

/* Appends those of `slots` that are feasible. A node with nominees is filtered on its own. */
static void filter_slots(struct attempt *attempt, const node_slot *slots, size_t count)
{
    struct slot_list *feasible = &attempt->feasible;

    vector_reserve(feasible, feasible->count + count);
    for (size_t next = 0; next < count;) {
        size_t plain = nominator_is_empty(attempt->nominator) ? count : 0;

        while (next + plain < count && !has_nominees(attempt, slots[next + plain]))
            plain++;
        if (plain) {
            memcpy(feasible->items + feasible->count, slots + next, plain * sizeof *slots);
            feasible->count += run_filters(attempt, feasible->items + feasible->count, plain);
            next += plain;
            continue;
        }
        if (!attempt_filter_node(attempt, slots[next]))
            feasible->items[feasible->count++] = slots[next];
        next++;
    }
}

/* Examines nodes from `first` up to, and without, the first feasible one beyond `wanted`. */
static void sample(struct attempt *attempt, const struct slot_list *slots, size_t first,
                   size_t wanted)
{
    attempt->searched = slots;
    attempt->first_examined = first;
    attempt->examined = 0;
    attempt->feasible.count = 0;
    while (attempt->examined < slots->count) {
        size_t position = (first + attempt->examined) % slots->count;
        size_t left = MIN(slots->count - position, slots->count - attempt->examined);
        size_t missing = wanted + 1 - attempt->feasible.count;
        size_t batch = MAX(MAX(missing, SMALLEST_BATCH), attempt->examined / 2);

        batch = MIN(batch, left);
        filter_slots(attempt, slots->items + position, batch);
        attempt->examined += batch;
        if (attempt->feasible.count > wanted) {
            do
                attempt->examined--;
            while (slots->items[position + --batch] != attempt->feasible.items[wanted]);
            attempt->feasible.count = wanted;
            return;
        }
    }
}

static size_t enough_feasible_nodes(const struct profile *profile, size_t nodes)
{
    int64_t percentage = profile->percentage_of_nodes;

    if (!profile->points[POINT_SCORE].count)
        return 1;
    if (nodes < LEAST_FEASIBLE_NODES)
        return nodes;
    if (!percentage)
        percentage = MAX(ADAPTIVE_BASE_PERCENTAGE - (int64_t)nodes / NODES_PER_PERCENTAGE_POINT,
                         LEAST_ADAPTIVE_PERCENTAGE);
    return MAX(nodes * (size_t)percentage / PERCENT, LEAST_FEASIBLE_NODES);
}

const struct slot_list *attempt_nodes_to_search(struct attempt *attempt)
{
    return attempt->narrowers ? &attempt->named : cache_node_order(attempt->cache);
}

static bool fits_nominated_node(struct attempt *attempt)
{
    node_slot slot = attempt->pod->nominated_node
                         ? cache_slot(attempt->cache, attempt->pod->nominated_node)
                         : NO_SLOT;

    if (slot == NO_SLOT)
        return false;
    attempt->work.nodes_filtered++;
    if (attempt_filter_node(attempt, slot))
        return false;
    vector_push(&attempt->feasible, slot);
    return true;
}

bool attempt_search(struct attempt *attempt, size_t *cursor)
{
    const struct slot_list *slots = attempt_nodes_to_search(attempt);

    if (fits_nominated_node(attempt))
        return true;
    sample(attempt, slots, slots->count ? *cursor % slots->count : 0,
           enough_feasible_nodes(attempt->profile, slots->count));
    attempt->work.nodes_filtered += (int64_t)attempt->examined;
    *cursor = (*cursor + attempt->examined) % MAX(attempt->cache->node_count, 1);
    return attempt->feasible.count;
}

bool attempt_search_any(struct attempt *attempt, const struct slot_list *slots)
{
    sample(attempt, slots && !attempt->narrowers ? slots : attempt_nodes_to_search(attempt), 0, 1);
    return attempt->feasible.count;
}

void attempt_free(struct attempt *attempt)
{
    vector_free(&attempt->named);
    vector_free(&attempt->feasible);
    vector_free(&attempt->verdicts);
    vector_free(&attempt->scores);
    vector_free(&attempt->totals);
    vector_free(&attempt->tally);
    reason_list_free(&attempt->reasons);
    text_free(&attempt->message);
    preemption_plan_free(&attempt->plan);
}
