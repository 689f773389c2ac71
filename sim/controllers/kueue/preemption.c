#include "sim/controllers/kueue/preemption.h"

/* In the order in which they go, after those that are evicted already. */
enum standing {
    BORROWS_FROM_PREEMPTOR, /* in a subtree whose quota has room for the preemptor */
    IN_OTHER_QUEUE,
    IN_OWN_QUEUE,
    STANDING_COUNT,
};

void workloads_use(const struct queued_list *workloads, int sign)
{
    FOR_EACH (workload, *workloads)
        quota_use(&(*workload)->queue->node, &(*workload)->usage, sign);
}

void search_take(struct search *search, struct queued *victim)
{
    quota_use(&victim->queue->node, &victim->usage, -1);
    vector_push(search->victims, victim);
}

bool search_finds_borrowing(const struct search *search, const struct quota_node *node)
{
    FOR_EACH (amount, *search->usage) {
        if (amount->lacking && quota_borrows_with(node, amount->slot, 0))
            return true;
    }
    return false;
}

static bool may_preempt(const struct search *search, const struct queued *other,
                        enum preemption_policy policy)
{
    const struct queued *preemptor = search->preemptor;
    bool is_newer_equal =
        other->priority == preemptor->priority && other->order_ns > preemptor->order_ns;

    if (policy != PREEMPT_ANY && other->priority >= preemptor->priority &&
        !(policy == PREEMPT_LOWER_OR_NEWER && is_newer_equal))
        return false;
    FOR_EACH (amount, *search->usage) {
        if (amount->lacking && amounts_get(&other->usage, amount->slot))
            return true;
    }
    return false;
}

static void collect_queue(struct search *search, const struct quota_node *queue,
                          const struct quota_node *common, enum standing standing)
{
    const struct cluster_queue *spec = search->queue->spec;

    LIST_FOR_EACH (link, queue_of(queue)->admitted) {
        struct queued *other = admitted_at(link);
        bool yields_to_borrower = spec->preempts_while_borrowing &&
                                  other->priority < search->preemptor->priority &&
                                  other->priority <= spec->borrowing_threshold;
        int64_t rank = standing + (other->state == QUEUED_EVICTED ? 0 : STANDING_COUNT);

        if (may_preempt(search, other,
                        standing == IN_OWN_QUEUE ? spec->within_queue : spec->reclaim))
            vector_push(&search->candidates,
                        (struct candidate){
                            {{rank, other->priority, -other->admitted_ns, (int64_t)other->uid}},
                            other,
                            common,
                            standing == IN_OTHER_QUEUE && !yields_to_borrower});
    }
}

/* Under fair sharing, a borrowing queue has candidates even if its cohort does not borrow. */
static void collect_borrowers(struct search *search, const struct quota_node *node,
                              const struct quota_node *common, enum standing standing)
{
    bool is_fair = search->preemptor->kueue->settings.fair_sharing;

    if ((node->is_queue || !is_fair) && !search_finds_borrowing(search, node))
        return;
    if (node->is_queue)
        collect_queue(search, node, common, is_fair ? IN_OTHER_QUEUE : standing);
    FOR_EACH (child, node->children)
        collect_borrowers(search, *child, common, standing);
}

/* Whether the usage would fit the quota of the subtree at `top` without borrowing from above. */
static bool fits_subtree(const struct search *search, const struct quota_node *top)
{
    FOR_EACH (amount, *search->usage) {
        int64_t rest = amount->value;

        for (const struct quota_node *node = search->queue; node != top; node = node->parent)
            rest = MAX(0, rest - quota_kept_free(node, amount->slot));
        if (quota_borrows_with(top, amount->slot, rest))
            return false;
    }
    return true;
}

static int compare_candidates(const void *a, const void *b)
{
    const struct heap_key *first = &((const struct candidate *)a)->order;
    const struct heap_key *second = &((const struct candidate *)b)->order;

    return heap_key_less(second, first) - heap_key_less(first, second);
}

static int64_t held_by_candidates(const struct search *search, size_t slot)
{
    int64_t held = 0;

    FOR_EACH (candidate, search->candidates)
        held += amounts_get(&candidate->workload->usage, slot);
    return held;
}

static bool is_below_nominal(const struct search *search)
{
    FOR_EACH (amount, *search->usage) {
        if (amount->lacking && quota_borrows_with(search->queue, amount->slot, 1))
            return false;
    }
    return true;
}

/* Whether the usage would be within the queue's nominal quota, were the candidates so far gone. */
static bool could_do_without_borrowing(const struct search *search)
{
    FOR_EACH (amount, *search->usage) {
        if (quota_borrows_with(search->queue, amount->slot,
                               amount->value - held_by_candidates(search, amount->slot)))
            return false;
    }
    return is_below_nominal(search);
}

static void candidates_use(const struct search *search, int sign)
{
    FOR_EACH (candidate, search->candidates)
        quota_use(&candidate->workload->queue->node, &candidate->workload->usage, sign);
}

/*
 * Under fair sharing, the least share that `node` could have with the preemptor admitted. The
 * candidates so far are all that it has. A sibling with a lower share yields nothing to a borrower.
 */
static struct fair_share least_share(const struct search *search, const struct quota_node *node)
{
    const struct kueue *kueue = search->preemptor->kueue;
    struct fair_share share = {0};

    if (!kueue->settings.fair_sharing || !kueue->world->catalog->takes_shortcuts)
        return share;
    quota_use(search->queue, search->usage, 1);
    if (search_finds_borrowing(search, search->queue)) {
        candidates_use(search, -1);
        share = quota_share(node);
        candidates_use(search, 1);
    }
    quota_use(search->queue, search->usage, -1);
    return share;
}

static void collect(struct search *search)
{
    const struct cluster_queue *spec = search->queue->spec;
    bool has_a_claim = false;

    if (spec->within_queue != PREEMPT_NEVER)
        collect_queue(search, search->queue, NULL, IN_OWN_QUEUE);

    /* Otherwise it can only borrow, and other queues do not yield to that. */
    bool needs_no_claim = search->preemptor->kueue->settings.fair_sharing ||
                          spec->preempts_while_borrowing || could_do_without_borrowing(search);

    for (const struct quota_node *below = search->queue;
         below->parent && spec->reclaim != PREEMPT_NEVER; below = below->parent) {
        struct fair_share least = least_share(search, below);

        has_a_claim = has_a_claim || fits_subtree(search, below);
        FOR_EACH (child, below->parent->children) {
            if (*child != below && (has_a_claim || needs_no_claim) &&
                !(least.borrows && fair_share_compare(least, quota_share(*child)) > 0))
                collect_borrowers(search, *child, below->parent,
                                  has_a_claim ? BORROWS_FROM_PREEMPTOR : IN_OTHER_QUEUE);
        }
    }
}

/* Most searches are in vain, and this spares them the sorting. */
static bool candidates_hold_enough(const struct search *search)
{
    FOR_EACH (amount, *search->usage) {
        if (amount->value >
            quota_available(search->queue, amount->slot) + held_by_candidates(search, amount->slot))
            return false;
    }
    return search->candidates.count > 0;
}

static bool fits(const struct search *search, bool may_borrow)
{
    FOR_EACH (amount, *search->usage) {
        if (!may_borrow && quota_borrows_with(search->queue, amount->slot, amount->value))
            return false;
    }
    return quota_fits(search->queue, search->usage);
}

/* A queue that earlier victims have brought back within its quota loses no more. */
static bool is_still_candidate(const struct search *search, const struct candidate *candidate,
                               bool may_borrow)
{
    if (!candidate->common)
        return true;
    for (const struct quota_node *node = &candidate->workload->queue->node;
         node != candidate->common; node = node->parent) {
        if (!search_finds_borrowing(search, node))
            return false;
    }
    return !(may_borrow && candidate->only_without_borrowing);
}

/* From the last but one back, lets each victim stay without whom the preemptor still fits. */
static void spare_victims(struct search *search, bool may_borrow)
{
    struct queued_list *victims = search->victims;

    for (size_t i = victims->count - 1; i-- > 0;) {
        struct queued *victim = victims->items[i];

        quota_use(&victim->queue->node, &victim->usage, 1);
        if (fits(search, may_borrow))
            vector_swap_remove(victims, i);
        else
            quota_use(&victim->queue->node, &victim->usage, -1);
    }
}

static bool conclude(struct search *search, bool found, bool may_borrow)
{
    if (found)
        spare_victims(search, may_borrow);
    workloads_use(search->victims, 1);
    search->victims->count = found ? search->victims->count : 0;
    return found;
}

static bool search_in_order(struct search *search, bool may_borrow)
{
    FOR_EACH (candidate, search->candidates) {
        if (!is_still_candidate(search, candidate, may_borrow))
            continue;
        search_take(search, candidate->workload);
        if (fits(search, may_borrow))
            return conclude(search, true, may_borrow);
    }
    return conclude(search, false, may_borrow);
}

/* A queue that may not preempt to borrow first tries to reclaim its own quota from the others. */
static bool search_classically(struct search *search)
{
    bool stands[STANDING_COUNT] = {0};
    bool may_not_borrow = !search->queue->spec->preempts_while_borrowing;

    FOR_EACH (candidate, search->candidates)
        stands[candidate->order.words[0] % STANDING_COUNT] = true;
    if ((!stands[BORROWS_FROM_PREEMPTOR] && !stands[IN_OTHER_QUEUE]) ||
        (may_not_borrow && !is_below_nominal(search)))
        return search_in_order(search, true);

    bool borrows_first = !may_not_borrow || stands[BORROWS_FROM_PREEMPTOR];

    return search_in_order(search, borrows_first) || search_in_order(search, !borrows_first);
}

bool preemption_find_victims(const struct queued *preemptor, const struct amounts *usage,
                             struct queued_list *victims)
{
    struct search search = {preemptor, &preemptor->queue->node, usage, .victims = victims};
    bool found = false;

    if (!preemptor->kueue->world->model.queues_never_preempt)
        collect(&search);
    if (candidates_hold_enough(&search)) {
        vector_sort(&search.candidates, compare_candidates);
        found = preemptor->kueue->settings.fair_sharing
                    ? conclude(&search, search_by_shares(&search), true)
                    : search_classically(&search);
    }
    vector_free(&search.candidates);
    return found;
}
