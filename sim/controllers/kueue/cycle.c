#include "sim/controllers/kueue/cycle.h"

#include "sim/controllers/kueue/lifecycle.h"
#include "sim/controllers/kueue/preemption.h"
#include "sim/controllers/kueue/queues.h"

/* How a workload stands against its siblings under fair sharing, at one level of the tree. */
struct standing {
    struct head *head;
    struct fair_share share;
    bool borrows; /* something that it asks for */
};

struct head {
    struct queued *workload;
    struct assignment assignment;
    struct queued_list victims;
    struct standing in_cohort;
    enum { HEAD_UNFIT, HEAD_SKIPPED, HEAD_PREEMPTS, HEAD_ADMITTED } outcome;
    bool reserves; /* its usage is counted until the cycle ends */
};

struct cycle {
    struct kueue *kueue;
    struct queue_state *root;
    VECTOR(struct head) heads; /* the first `head_count` are in use; the rest keep their memory */
    size_t head_count;
    VECTOR(struct head *) contenders;
    struct queued_list victims; /* of the heads so far */
};

static void nominate(struct cycle *cycle, struct queue_state *queue)
{
    struct queued *workload = cluster_queue_head(queue);

    FOR_EACH (child, queue->node.children)
        nominate(cycle, queue_of(*child));
    if (!workload)
        return;
    cycle->head_count++;
    vector_extend(&cycle->heads, cycle->head_count);

    struct head *head = &cycle->heads.items[cycle->head_count - 1];

    head->workload = workload;
    head->outcome = HEAD_UNFIT;
    head->reserves = false;
    head->victims.count = 0;
    flavors_assign(workload, &head->assignment);
    if (head->assignment.fit == FIT_PREEMPTING)
        preemption_find_victims(workload, &head->assignment.usage, &head->victims);
}

/*
 * A head that needs preemption and finds no victim keeps later heads off the quota that it waits
 * for, unless its queue could always take that back.
 */
static void block_quota(struct head *head)
{
    const struct quota_node *queue = &head->workload->queue->node;

    FOR_EACH (amount, head->assignment.usage) {
        const struct slot *slot = &queue->slots.items[amount->slot];

        if (!head->assignment.borrowing)
            amount->value = MAX(0, MIN(amount->value, slot->nominal - slot->usage));
        else if (slot->borrowing_limit != NOT_WRITTEN)
            amount->value = MIN(amount->value, slot->nominal + slot->borrowing_limit - slot->usage);
    }
    head->reserves = true;
}

static bool shares_a_victim(const struct cycle *cycle, const struct head *head)
{
    FOR_EACH (own, head->victims) {
        FOR_EACH (taken, cycle->victims) {
            if (*own == *taken)
                return true;
        }
    }
    return false;
}

static bool still_fits(const struct cycle *cycle, const struct head *head)
{
    workloads_use(&cycle->victims, -1);
    workloads_use(&head->victims, -1);

    bool fits = quota_fits(&head->workload->queue->node, &head->assignment.usage);

    workloads_use(&head->victims, 1);
    workloads_use(&cycle->victims, 1);
    return fits;
}

static bool admission_is_blocked(const struct kueue *kueue)
{
    return kueue->settings.pods_ready.blocks_admission && kueue->unready > 0;
}

static void process(struct cycle *cycle, struct head *head)
{
    struct queued *workload = head->workload;
    bool preempts = head->assignment.fit == FIT_PREEMPTING;

    if (preempts && !head->victims.count) {
        block_quota(head);
    } else if (admission_is_blocked(cycle->kueue) || shares_a_victim(cycle, head) ||
               !still_fits(cycle, head)) {
        head->outcome = HEAD_SKIPPED;
    } else if (preempts) {
        head->outcome = HEAD_PREEMPTS;
        head->reserves = true;
        FOR_EACH (victim, head->victims)
            vector_push(&cycle->victims, *victim);
    } else {
        head->outcome = HEAD_ADMITTED;
        head->reserves = true;
        cycle->kueue->unready++;
    }
    if (head->reserves)
        quota_use(&workload->queue->node, &head->assignment.usage, 1);
}

static int compare_ages(const struct queued *a, const struct queued *b)
{
    if (a->priority != b->priority)
        return COMPARE(b->priority, a->priority);
    return a->order_ns != b->order_ns ? COMPARE(a->order_ns, b->order_ns) : COMPARE(a->uid, b->uid);
}

static int compare_heads(const void *a, const void *b)
{
    const struct head *first = *(struct head *const *)a;
    const struct head *second = *(struct head *const *)b;
    int order = COMPARE(first->assignment.borrowing, second->assignment.borrowing);

    return order ? order : compare_ages(first->workload, second->workload);
}

/* With the head admitted. `node` is its queue, or a cohort above that. */
static struct standing standing_at(struct head *head, const struct quota_node *node)
{
    struct quota_node *queue = &head->workload->queue->node;
    struct standing standing = {head};

    quota_use(queue, &head->assignment.usage, 1);
    standing.share = quota_share(node);
    FOR_EACH (amount, head->assignment.usage)
        standing.borrows |= quota_borrows_with(node, amount->slot, 0);
    quota_use(queue, &head->assignment.usage, -1);
    return standing;
}

static bool goes_before(struct standing a, struct standing b)
{
    int order =
        a.borrows != b.borrows ? a.borrows - b.borrows : fair_share_compare(a.share, b.share);

    return (order ? order : compare_ages(a.head->workload, b.head->workload)) < 0;
}

/* The head that wins level by level, with its standing at `node`; none if all have had a turn. */
static struct standing run_tournament(const struct quota_node *node)
{
    struct head *own = queue_of(node)->head;
    struct standing best = {0};

    if (own)
        return own->in_cohort;
    FOR_EACH (child, node->children) {
        struct standing next = run_tournament(*child);

        if (next.head && (!best.head || goes_before(next, best)))
            best = next;
    }
    return best.head && node->parent ? standing_at(best.head, node) : best;
}

static void process_by_shares(struct cycle *cycle)
{
    FOR_EACH (head, cycle->contenders) {
        struct queue_state *queue = (*head)->workload->queue;

        queue->head = *head;
        (*head)->in_cohort = standing_at(*head, &queue->node);
    }
    for (struct head *head; (head = run_tournament(&cycle->root->node).head);) {
        head->workload->queue->head = NULL;
        process(cycle, head);
    }
}

/* Whether a head's turn can bear on anything. */
static bool contends(const struct head *head)
{
    return head->assignment.fit == FIT_NOW || head->victims.count ||
           (head->assignment.fit == FIT_PREEMPTING &&
            head->workload->queue->node.spec->reclaim != PREEMPT_ANY);
}

static void process_heads(struct cycle *cycle)
{
    bool any_can_move = false;

    cycle->contenders.count = 0;
    cycle->victims.count = 0;
    for (size_t i = 0; i < cycle->head_count; i++) {
        struct head *head = &cycle->heads.items[i];

        any_can_move |= head->assignment.fit == FIT_NOW || head->victims.count;
        if (contends(head))
            vector_push(&cycle->contenders, head);
    }
    if (any_can_move && cycle->kueue->settings.fair_sharing) {
        process_by_shares(cycle);
    } else if (any_can_move) {
        vector_sort(&cycle->contenders, compare_heads);
        FOR_EACH (head, cycle->contenders)
            process(cycle, *head);
    }
    FOR_EACH (head, cycle->contenders) {
        if ((*head)->reserves)
            quota_use(&(*head)->workload->queue->node, &(*head)->assignment.usage, -1);
        cycle->kueue->unready -= (*head)->outcome == HEAD_ADMITTED;
    }
}

/* Carries out what the cycle decided for a head. Returns whether that changed anything. */
static bool act(struct head *head)
{
    struct queued *workload = head->workload;
    struct queue_state *queue = workload->queue;
    bool changed = false;

    if (head->outcome == HEAD_ADMITTED) {
        workload_admit(workload, &head->assignment);
        return true;
    }
    if (head->outcome == HEAD_PREEMPTS) {
        FOR_EACH (victim, head->victims)
            changed |= workload_preempt(*victim, workload);
        flavors_start_over(workload);
        queue->preemptor = queue->node.spec->strict ? NULL : workload;
        return changed;
    }
    if (head->outcome == HEAD_SKIPPED || head->assignment.has_more || queue->node.spec->strict)
        return false;
    cluster_queue_park(workload);
    return true;
}

static void run_tree(struct cycle *cycle)
{
    /* Heads that have flavours left try those, though nothing else has moved. */
    for (int idle = 0; idle <= MOST_FLAVORS_PER_GROUP && !admission_is_blocked(cycle->kueue);) {
        bool changed = false;
        bool has_more = false;

        cycle->head_count = 0;
        nominate(cycle, cycle->root);
        process_heads(cycle);
        for (size_t i = 0; i < cycle->head_count; i++) {
            struct head *head = &cycle->heads.items[i];

            has_more |= head->assignment.has_more && head->outcome != HEAD_PREEMPTS;
            changed |= act(head);
        }
        if (!changed && !has_more)
            return;
        idle = changed ? 0 : idle + 1;
    }
}

void cycles_run(struct kueue *kueue)
{
    struct cycle cycle = {kueue};
    size_t done = 0;

    while (done < kueue->awake.count && !admission_is_blocked(kueue)) {
        struct queue_state *woken = kueue->awake.items[done];

        cycle.root = queue_of(quota_root(&woken->node));
        run_tree(&cycle);
        if (admission_is_blocked(kueue))
            break;
        woken->is_awake = false;
        done++;
    }
    for (size_t i = done; i < kueue->awake.count; i++)
        kueue->awake.items[i - done] = kueue->awake.items[i];
    kueue->awake.count -= done;
    FOR_EACH (head, cycle.heads) {
        assignment_free(&head->assignment);
        vector_free(&head->victims);
    }
    vector_free(&cycle.heads);
    vector_free(&cycle.contenders);
    vector_free(&cycle.victims);
}
