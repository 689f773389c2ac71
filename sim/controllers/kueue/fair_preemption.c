/*
 * Victims under fair sharing. Shares are compared with the preemptor's usage counted in, between
 * the two children of the lowest cohort that is above both queues.
 */
#include "sim/controllers/kueue/preemption.h"

/* One queue's candidates, the first to go last. */
struct target {
    VECTOR_OF(const struct candidate *);
    VECTOR(const struct candidate *) passed_over; /* by the first strategy */
};

struct fair_search {
    struct search *search;
    struct map targets; /* by the queue's address */
    struct map pruned;  /* nodes with nothing more to give */
};

struct highest {
    const struct quota_node *node;
    struct fair_share share;
};

static struct target *target_of(const struct fair_search *fair, const struct quota_node *queue)
{
    return map_get(&fair->targets, (uintptr_t)queue);
}

static const struct candidate *first_of(const struct fair_search *fair,
                                        const struct quota_node *queue)
{
    const struct target *target = target_of(fair, queue);

    return target && target->count ? target->items[target->count - 1] : NULL;
}

static void prune(struct fair_search *fair, const struct quota_node *node)
{
    map_put(&fair->pruned, (uintptr_t)node, fair);
}

static bool is_pruned(const struct fair_search *fair, const struct quota_node *node)
{
    return map_get(&fair->pruned, (uintptr_t)node);
}

/* The child of `cohort` that is, or is above, `node`; NULL if there is none. */
static const struct quota_node *child_toward(const struct quota_node *cohort,
                                             const struct quota_node *node)
{
    while (node && node->parent != cohort)
        node = node->parent;
    return node;
}

/* Of equal shares, a cohort goes before a queue, and queues go by their first candidates. */
static bool is_higher(const struct fair_search *fair, struct highest next, struct highest highest)
{
    int order = highest.node ? fair_share_compare(next.share, highest.share) : 1;

    if (order || !next.node->is_queue || !highest.node->is_queue)
        return order ? order > 0 : !next.node->is_queue;
    return heap_key_less(&first_of(fair, next.node)->order, &first_of(fair, highest.node)->order);
}

static const struct quota_node *highest_child(struct fair_search *fair,
                                              const struct quota_node *cohort)
{
    const struct quota_node *own = child_toward(cohort, fair->search->queue);
    struct highest highest = {0};

    FOR_EACH (child, cohort->children) {
        if (((*child)->is_queue && !first_of(fair, *child)) || is_pruned(fair, *child))
            continue;

        struct highest next = {*child, quota_share(*child)};

        if (!next.share.borrows && *child != own)
            prune(fair, *child);
        else if (is_higher(fair, next, highest))
            highest = next;
    }
    return highest.node;
}

/* The queue to take the next victim from, or NULL. */
static const struct quota_node *next_queue(struct fair_search *fair)
{
    const struct quota_node *root = quota_root(fair->search->queue);
    const struct quota_node *node = root;

    if (root->is_queue)
        return first_of(fair, root) && !is_pruned(fair, root) ? root : NULL;
    while (!node->is_queue && !is_pruned(fair, root)) {
        const struct quota_node *child = highest_child(fair, node);

        if (!child)
            prune(fair, node);
        node = child ? child : root;
    }
    return node->is_queue ? node : NULL;
}

static bool take_and_fits(struct search *search, const struct candidate *candidate)
{
    search_take(search, candidate->workload);
    quota_use(search->queue, search->usage, -1);

    bool fits = quota_fits(search->queue, search->usage);

    quota_use(search->queue, search->usage, 1);
    return fits;
}

static bool is_fair(const struct search *search, const struct candidate *candidate,
                    enum fair_strategy strategy)
{
    struct queued *victim = candidate->workload;
    const struct quota_node *other = child_toward(candidate->common, &victim->queue->node);
    struct fair_share own = quota_share(child_toward(candidate->common, search->queue));

    if (strategy == BELOW_INITIAL_SHARE)
        return fair_share_compare(own, quota_share(other)) < 0;
    quota_use(&victim->queue->node, &victim->usage, -1);

    struct fair_share final = quota_share(other);

    quota_use(&victim->queue->node, &victim->usage, 1);
    return fair_share_compare(own, final) <= 0;
}

/* A preemptor that stays within its nominal quota reclaims without any test of shares. */
static bool run_first_strategy(struct fair_search *fair, enum fair_strategy strategy)
{
    struct search *search = fair->search;
    bool is_within_nominal = !search_finds_borrowing(search, search->queue);

    for (const struct quota_node *queue; (queue = next_queue(fair));) {
        struct target *target = target_of(fair, queue);

        while (target->count) {
            const struct candidate *candidate = vector_pop(target);

            if (queue != search->queue && !is_within_nominal &&
                !is_fair(search, candidate, strategy)) {
                vector_push(&target->passed_over, candidate);
                continue;
            }
            if (take_and_fits(search, candidate))
                return true;
            break;
        }
    }
    return false;
}

/* At most one more victim from each queue. */
static bool run_second_strategy(struct fair_search *fair)
{
    struct target *target;

    map_free(&fair->pruned);
    MAP_FOR_EACH (target, &fair->targets) {
        target->count = 0;
        if (target->passed_over.count)
            vector_push(target, target->passed_over.items[0]);
    }
    for (const struct quota_node *queue; (queue = next_queue(fair)); prune(fair, queue)) {
        const struct candidate *candidate = first_of(fair, queue);

        if (is_fair(fair->search, candidate, BELOW_INITIAL_SHARE) &&
            take_and_fits(fair->search, candidate))
            return true;
    }
    return false;
}

static void free_target(void *value)
{
    struct target *target = value;

    vector_free(&target->passed_over);
    vector_free(target);
    free(target);
}

bool search_by_shares(struct search *search)
{
    const struct kueue_settings *settings = &search->preemptor->kueue->settings;
    struct fair_search fair = {search};

    for (size_t i = search->candidates.count; i-- > 0;) {
        const struct candidate *candidate = &search->candidates.items[i];
        const struct quota_node *queue = &candidate->workload->queue->node;
        struct target *target = target_of(&fair, queue);

        if (!target) {
            target = NEW(struct target);
            map_put(&fair.targets, (uintptr_t)queue, target);
        }
        vector_push(target, candidate);
    }
    quota_use(search->queue, search->usage, 1);

    bool fits = run_first_strategy(&fair, settings->first_strategy) ||
                (settings->has_second_strategy && run_second_strategy(&fair));

    quota_use(search->queue, search->usage, -1);
    map_free_with(&fair.targets, free_target);
    map_free(&fair.pruned);
    return fits;
}
