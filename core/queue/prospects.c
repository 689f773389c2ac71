#include "core/queue/prospects.h"

enum { MOST_MOVED_SHAPES = 64 };

static bool is_ideal(const struct prospects *prospects)
{
    return prospects->queue->host.config->requeue == REQUEUE_IDEAL;
}

static void note_change(struct prospects *prospects, node_slot relieved)
{
    if (prospects->trials->open)
        return;
    prospects->view++;
    if (relieved == NO_SLOT)
        return;
    vector_extend(&prospects->is_relieved, (size_t)relieved + 1);
    if (!prospects->is_relieved.items[relieved])
        vector_push(&prospects->relieved, relieved);
    prospects->is_relieved.items[relieved] = true;
}

static void on_node_changed(void *context, node_slot slot, const struct node *old,
                            const struct node *new)
{
    struct prospects *prospects = context;

    prospects->more_changed |= !old || !new || !SLICES_EQUAL(old->labels, new->labels) ||
                               !SLICES_EQUAL(old->taints, new->taints);
    note_change(prospects, new ? slot : NO_SLOT);
}

static void on_pod_changed(void *context, node_slot slot, const struct pod *pod, int delta)
{
    struct prospects *prospects = context;

    if (prospects->trials->open)
        return;
    if (prospects->moved.count < MOST_MOVED_SHAPES)
        vector_push(&prospects->moved, shape_retain(pod->shape));
    else
        prospects->more_changed = true;
    note_change(prospects, delta < 0 ? slot : NO_SLOT);
}

static void on_nominee_changed(void *context, symbol node, int delta)
{
    struct prospects *prospects = context;

    if (delta < 0)
        note_change(prospects, cache_slot(prospects->queue->host.cache, node));
}

void prospects_start(struct prospects *prospects)
{
    struct queue *queue = prospects->queue;

    prospects->excused_from_ns = NEVER;
    cache_subscribe(queue->host.cache,
                    (struct cache_listener){prospects, on_node_changed, on_pod_changed});
    vector_push(&queue->nominator.listeners,
                (struct nominator_listener){prospects, on_nominee_changed});
}

static void forget_changes(struct prospects *prospects)
{
    while (prospects->moved.count)
        shape_release(vector_pop(&prospects->moved));
    prospects->relieved.count = 0;
    prospects->more_changed = false;
}

void prospects_free(struct prospects *prospects)
{
    forget_changes(prospects);
    vector_free(&prospects->moved);
    vector_free(&prospects->relieved);
    vector_free(&prospects->is_relieved);
}

static struct queue_entry *head_of(const struct pool_group *group)
{
    return pool_entry_at(group->entries.first);
}

/* Probes one pod for its whole group. */
static bool is_placeable(struct prospects *prospects, struct pool_group *group)
{
    struct queue_entry *head = head_of(group);

    /* A pod that has just failed is not marked as gated, even if PreEnqueue would now refuse it. */
    if (queue_gate_of(head)) {
        group->blockers = 0;
        return false;
    }
    if (group->blockers && !prospects->relieved.count)
        return false;

    struct prospect prospect =
        prospects->probe(prospects->context, head, group->blockers ? &prospects->relieved : NULL);

    group->blockers = prospect.blockers && !head->gate ? group->blockers | prospect.blockers : 0;
    return prospect.placeable;
}

/* Whether a change since the last review may have unblocked a node that did not itself change. */
static bool is_reached_from_afar(const struct prospects *prospects, const struct pool_group *group)
{
    const struct profile *profile = group->key.class->profile;

    for (plugin_mask rest = group->blockers & ~profile->node_local; rest; rest &= rest - 1) {
        const struct plugin_instance *blocker = profile_first_of(profile, rest);

        if (prospects->more_changed || !blocker->plugin->reaches_other_nodes)
            return true;
        FOR_EACH (moved, prospects->moved) {
            if (blocker->plugin->reaches_other_nodes(blocker->self, group->key.shape, *moved))
                return true;
        }
    }
    return false;
}

static struct cause default_cause(const struct prospects *prospects, const struct pool_class *class)
{
    return (struct cause){
        prospects->last_event,
        class->rejectors ? profile_first_of(class->profile, class->rejectors)->name : SYMBOL_EMPTY};
}

static struct miss miss_of(const struct prospects *prospects, const struct queue_entry *entry)
{
    const struct queue *queue = prospects->queue;
    const struct pool_group *group = entry->group;
    const struct pool_class *class = group->key.class;
    const struct refusal *refusal =
        group->refusal.change == queue->changes ? &group->refusal : &class->refusal;

    if (entry->refusal.change == queue->changes && entry->refusal.dropped_by)
        refusal = &entry->refusal;
    if (refusal->change == queue->changes && refusal->dropped_by)
        return (struct miss){queue->host.clock->now_ns, refusal->cause, refusal->dropped_by};
    return (struct miss){queue->host.clock->now_ns, default_cause(prospects, class),
                         class->gate ? "gate" : "registration"};
}

static void audit_group(struct prospects *prospects, struct pool_group *group)
{
    struct list_link *link = group->entries.last;

    /* Pods join at the end, so those without a miss are there. */
    if (pool_entry_at(link)->miss.dropped_by || !is_placeable(prospects, group))
        return;
    for (; link && !pool_entry_at(link)->miss.dropped_by; link = link->previous)
        pool_entry_at(link)->miss = miss_of(prospects, pool_entry_at(link));
}

static void hope_for(struct prospects *prospects, struct pool_group *group)
{
    group->blockers = 0;
    if (!heap_is_linked(&group->hope_link))
        heap_push(&prospects->queue->pool.hopes, &group->hope_link, entry_order(head_of(group)));
}

static void review_group(struct prospects *prospects, struct pool_group *group)
{
    if (is_reached_from_afar(prospects, group))
        group->blockers = 0;
    if (!is_ideal(prospects))
        audit_group(prospects, group);
    else if (!group->blockers || is_placeable(prospects, group))
        hope_for(prospects, group);
}

static void drop_vanished_nodes(struct prospects *prospects)
{
    const struct cache *cache = prospects->queue->host.cache;
    size_t kept = 0;

    FOR_EACH (slot, prospects->relieved) {
        prospects->is_relieved.items[*slot] = false;
        if (cache->nodes.items[*slot].node)
            prospects->relieved.items[kept++] = *slot;
    }
    prospects->relieved.count = kept;
}

static void review(struct prospects *prospects)
{
    if (prospects->reviewed == prospects->view)
        return;
    prospects->reviewed = prospects->view;
    drop_vanished_nodes(prospects);
    FOR_EACH (class, prospects->queue->pool.classes) {
        LIST_FOR_EACH (link, (*class)->groups)
            review_group(prospects, pool_group_at(link));
    }
    forget_changes(prospects);
}

/* A pod's status bears on whether it may preempt, and tells the queue of room that it gave up. */
static void note_nomination(struct prospects *prospects, const struct pod *old,
                            const struct pod *new)
{
    if (old->nominated_node == new->nominated_node)
        return;
    prospects->view++;
    if (old->nominated_node)
        prospects->last_event = event_of_room_freed(&prospects->queue->labels, old).label;
}

void prospects_change_begins(struct prospects *prospects, const void *old, const void *new,
                             int64_t assumed_ns)
{
    const struct object *object = latest_version(old, new);
    struct event_list events;

    prospects->excused_from_ns = assumed_ns;
    prospects->queue->changes++;
    if (change_is_only_status_of_waiter(old, new)) {
        note_nomination(prospects, old, (const struct pod *)object);
        return;
    }
    /* The cache reports its own nodes and pods, but a waiting pod may complete a gang. */
    if (object->kind == KIND_POD) {
        const struct pod *pod = (const struct pod *)object;

        prospects->view += pod->shape->group != SYMBOL_EMPTY;
        if (old && new != NULL && pod_is_assigned(old) != pod_is_assigned(pod))
            old = NULL;
    } else if (object->kind != KIND_NODE) {
        prospects->view++;
        prospects->more_changed |= object->kind != KIND_BUDGET;
    }
    events_of_change(&prospects->queue->labels, old, new, &events);
    if (events.count)
        prospects->last_event = events.items[0].label;
}

void prospects_change_ends(struct prospects *prospects)
{
    prospects->excused_from_ns = NEVER;
    prospects_failures_handled(prospects);
    if (!is_ideal(prospects))
        review(prospects);
}

void prospects_gates_opened(struct prospects *prospects)
{
    prospects->view++;
}

void prospects_pod_pooled(struct prospects *prospects, struct queue_entry *entry, bool just_failed)
{
    struct pool_group *group = entry->group;

    if (just_failed && entry->popped_view == prospects->view && !entry->gate) {
        /* The attempt has shown that the pod cannot be placed, but not what stops a dry run. */
        if (group->entries.count == 1 && !is_ideal(prospects) && !group->key.lone_uid &&
            !group->key.shape->group)
            group->blockers = entry->rejectors & entry->profile->filters;
        return;
    }
    group->blockers = 0;
    if (is_ideal(prospects))
        hope_for(prospects, group);
    else if (!just_failed)
        prospects->view++;
    else if (entry->pod->shape->group)
        prospects->gang_failed = true;
    else
        audit_group(prospects, group);
}

void prospects_failures_handled(struct prospects *prospects)
{
    prospects->view += prospects->gang_failed;
    if (prospects->gang_failed)
        review(prospects);
    prospects->gang_failed = false;
}

void prospects_close_miss(struct prospects *prospects, struct queue_entry *entry, int64_t woken_ns,
                          symbol woken_by)
{
    const struct queue_host *host = &prospects->queue->host;
    struct miss miss = entry->miss;

    entry->miss = (struct miss){0};
    if (miss.since_ns < prospects->excused_from_ns && miss.since_ns != woken_ns)
        recorder_emit(host->recorder,
                      &(struct record){RECORD_MISSED_WAKEUP, host->clock->now_ns,
                                       .missed_wakeup = {entry->pod, miss.since_ns, woken_ns,
                                                         miss.cause, miss.dropped_by, woken_by}});
}

struct queue_entry *prospects_next(struct prospects *prospects, const struct heap_link *rival,
                                   struct cause *cause)
{
    struct heap *hopes = &prospects->queue->pool.hopes;
    struct heap_link *link;

    review(prospects);
    while ((link = heap_top(hopes)) && (!rival || heap_key_less(&link->key, &rival->key))) {
        struct pool_group *group = CONTAINER_OF(link, struct pool_group, hope_link);
        struct queue_entry *head = head_of(group);
        struct heap_key order = entry_order(head);

        /* The group was ranked by a pod that has left it since. */
        if (heap_key_less(&link->key, &order)) {
            heap_remove(hopes, link);
            hope_for(prospects, group);
            continue;
        }
        if (head->attempts ? is_placeable(prospects, group) : !queue_gate_of(head)) {
            *cause = default_cause(prospects, group->key.class);
            return head;
        }
        heap_remove(hopes, link);
    }
    return NULL;
}
