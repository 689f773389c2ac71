#include "core/framework/failure_memo.h"

#include "core/framework/diagnosis.h"

enum {
    MOST_BYTES = 64 << 20,
    /* Mending a node costs several times as much as filtering it in a batch. */
    NODES_PER_MENDED_CHANGE = 4,
};

/* Joins a kept verdict where preemption would have to dry-run the node. */
#define HAS_VICTIMS (UINT32_C(1) << 31)

struct failure {
    struct list_link link;
    const struct pod_shape *shape;
    uint64_t change_count;    /* the memo's, when this was last right */
    VECTOR(verdict) verdicts; /* by slot; 0 without a node */
    struct verdict_tally tally;
    size_t nodes_with_victims;
    struct text message; /* empty once the tally has changed */
};

static void note_change(void *context, node_slot slot)
{
    struct failure_memo *memo = context;

    memo->changes[memo->change_count++ % REMEMBERED_CHANGES] = slot;
}

void failure_memo_init(struct failure_memo *memo, struct node_watch *watch)
{
    memo->cache = watch->cache;
    vector_push(&watch->watchers, (struct node_watcher){memo, note_change});
}

static struct failure *least_used(const struct failure_memo *memo)
{
    return CONTAINER_OF(memo->by_use.first, struct failure, link);
}

static void forget(struct failure_memo *memo, struct failure *failure)
{
    map_remove(&memo->by_shape, (uintptr_t)failure->shape);
    list_remove(&memo->by_use, &failure->link);
    shape_release(failure->shape);
    vector_free(&failure->verdicts);
    vector_free(&failure->tally);
    text_free(&failure->message);
    free(failure);
}

void failure_memo_free(struct failure_memo *memo)
{
    LIST_FOR_EACH (link, memo->by_use)
        forget(memo, CONTAINER_OF(link, struct failure, link));
    map_free(&memo->by_shape);
    vector_free(&memo->changed);
}

static bool is_stale(const struct failure_memo *memo, uint64_t change_count)
{
    size_t worth_mending = memo->cache->node_count / NODES_PER_MENDED_CHANGE;

    return memo->change_count - change_count > MIN(worth_mending, REMEMBERED_CHANGES);
}

/* Whether the pod fares as any other of its shape would, on all the nodes. */
static bool is_typical(const struct attempt *attempt)
{
    return !attempt->narrowers && !attempt->pod->nominated_node &&
           !nominator_node_of(attempt->nominator, attempt->pod);
}

static bool is_rejected_locally(const struct attempt *attempt)
{
    plugin_mask to_come = attempt->rejectors;

    for (size_t i = 0; to_come && i < attempt->filters.count; i++) {
        if (!attempt->filters.items[i]->plugin->node_local)
            return false;
        to_come &= ~plugin_bit(attempt->filters.items[i]);
    }
    return !to_come;
}

static verdict with_victims_marked(const struct attempt *attempt, node_slot slot)
{
    verdict failure = attempt->verdicts.items[slot];
    bool has_victims =
        !(failure & VERDICT_UNRESOLVABLE) &&
        attempt->cache->loads.items[slot].lowest_priority < attempt->pod->shape->priority;

    return has_victims ? failure | HAS_VICTIMS : failure;
}

static void replace_verdict(struct failure *failure, node_slot slot, verdict new)
{
    verdict old = failure->verdicts.items[slot];

    if (old == new)
        return;
    failure->verdicts.items[slot] = new;
    failure->nodes_with_victims += new &HAS_VICTIMS ? 1 : 0;
    failure->nodes_with_victims -= old & HAS_VICTIMS ? 1 : 0;
    if (old)
        --*verdict_tally_count(&failure->tally, old & ~HAS_VICTIMS);
    if (new)
        ++*verdict_tally_count(&failure->tally, new & ~HAS_VICTIMS);
    text_clear(&failure->message);
}

/* Returns false if a node has become feasible. */
static bool mend(struct failure_memo *memo, struct failure *failure, struct attempt *attempt)
{
    if (failure->change_count == memo->change_count)
        return true;
    memo->changed.count = 0;
    vector_extend(&failure->verdicts, memo->cache->nodes.count);
    for (; failure->change_count < memo->change_count; failure->change_count++) {
        node_slot slot = memo->changes[failure->change_count % REMEMBERED_CHANGES];

        if (memo->cache->nodes.items[slot].node)
            vector_push(&memo->changed, slot);
        else
            replace_verdict(failure, slot, 0);
    }
    if (attempt_search_any(attempt, &memo->changed))
        return false;
    FOR_EACH (slot, memo->changed)
        replace_verdict(failure, *slot, with_victims_marked(attempt, *slot));
    return true;
}

static void diagnose_from(struct failure *failure, struct attempt *attempt)
{
    struct text *message = &attempt->message;

    attempt->work.nodes_filtered += (int64_t)attempt->cache->node_count;
    attempt->searched = cache_node_order(attempt->cache);
    attempt->has_no_victims = !failure->nodes_with_victims;
    for (size_t slot = 0; failure->nodes_with_victims && slot < failure->verdicts.count; slot++)
        attempt->verdicts.items[slot] = failure->verdicts.items[slot] & ~HAS_VICTIMS;
    if (failure->message.count) {
        text_append_bytes(message, failure->message.items, failure->message.count);
    } else {
        attempt_report(attempt, &failure->tally);
        text_append_bytes(&failure->message, message->items, message->count);
    }
}

bool failure_memo_recall(struct failure_memo *memo, struct attempt *attempt)
{
    struct failure *failure = map_get(&memo->by_shape, (uintptr_t)attempt->pod->shape);

    if (!failure || !is_typical(attempt))
        return false;
    if (!is_stale(memo, failure->change_count) && mend(memo, failure, attempt)) {
        attempt_read_tally(attempt, &failure->tally);
        if (is_rejected_locally(attempt)) {
            list_remove(&memo->by_use, &failure->link);
            list_append(&memo->by_use, &failure->link);
            diagnose_from(failure, attempt);
            return true;
        }
    }
    forget(memo, failure);
    return false;
}

/* Keeping costs as much as a search, so a shape must first fail twice within a few changes. */
static bool is_worth_keeping(struct failure_memo *memo, const struct pod_shape *shape)
{
    struct recent_failure *recent = &memo->recent[hash_word((uintptr_t)shape) % RECENT_FAILURES];
    bool is_repeat = recent->shape == (uintptr_t)shape && !is_stale(memo, recent->change_count);

    *recent = (struct recent_failure){(uintptr_t)shape, memo->change_count};
    return is_repeat && !map_get(&memo->by_shape, (uintptr_t)shape);
}

/* A backlog of more shapes than fit would otherwise push each out just before it comes again. */
static bool make_room(struct failure_memo *memo)
{
    size_t bytes_each = sizeof(struct failure) + memo->cache->nodes.count * sizeof(verdict);

    while (memo->by_use.count && is_stale(memo, least_used(memo)->change_count))
        forget(memo, least_used(memo));
    return (memo->by_use.count + 1) * bytes_each <= MOST_BYTES;
}

void failure_memo_keep(struct failure_memo *memo, const struct attempt *attempt)
{
    if (!memo->cache->catalog->takes_shortcuts || attempt->pre_filter_status != STATUS_SUCCESS ||
        !is_typical(attempt) || !is_rejected_locally(attempt) ||
        !is_worth_keeping(memo, attempt->pod->shape) || !make_room(memo))
        return;

    struct failure *failure = NEW(struct failure);

    failure->shape = shape_retain(attempt->pod->shape);
    failure->change_count = memo->change_count;
    vector_extend(&failure->verdicts, memo->cache->nodes.count);
    FOR_EACH (slot, *attempt->searched) {
        failure->verdicts.items[*slot] = with_victims_marked(attempt, *slot);
        failure->nodes_with_victims += failure->verdicts.items[*slot] & HAS_VICTIMS ? 1 : 0;
    }
    FOR_EACH (known, attempt->tally)
        vector_push(&failure->tally, *known);
    map_put(&memo->by_shape, (uintptr_t)failure->shape, failure);
    list_append(&memo->by_use, &failure->link);
}
