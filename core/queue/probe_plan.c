#include "core/queue/probe_plan.h"

enum { MOST_MOVED_SHAPES = 64 };

static bool is_ideal(const struct probe_plan *plan)
{
    return plan->queue->host.config->features.queue.wakes_by_probe;
}

static bool takes_shortcuts(const struct probe_plan *plan)
{
    return plan->queue->host.cache->catalog->takes_shortcuts;
}

static void note_change(struct probe_plan *plan, node_slot relieved)
{
    if (plan->trials->open)
        return;
    plan->view++;
    if (relieved == NO_SLOT)
        return;
    vector_extend(&plan->is_relieved, (size_t)relieved + 1);
    if (!plan->is_relieved.items[relieved])
        vector_push(&plan->relieved, relieved);
    plan->is_relieved.items[relieved] = true;
}

static void on_node_changed(void *context, node_slot slot, const struct node *old,
                            const struct node *new)
{
    struct probe_plan *plan = context;

    plan->more_changed |= !old || !new || !SLICES_EQUAL(old->labels, new->labels) ||
                          !SLICES_EQUAL(old->taints, new->taints);
    note_change(plan, new ? slot : NO_SLOT);
}

static void on_pod_changed(void *context, node_slot slot, const struct pod *pod, int delta)
{
    struct probe_plan *plan = context;

    if (plan->trials->open)
        return;
    if (plan->moved.count < MOST_MOVED_SHAPES)
        vector_push(&plan->moved, shape_retain(pod->shape));
    else
        plan->more_changed = true;
    note_change(plan, delta < 0 ? slot : NO_SLOT);
}

static void on_nominee_changed(void *context, symbol node, int delta)
{
    struct probe_plan *plan = context;

    if (delta < 0)
        note_change(plan, cache_slot(plan->queue->host.cache, node));
}

void probe_plan_start(struct probe_plan *plan)
{
    struct queue *queue = plan->queue;

    plan->excused_from_ns = NEVER;
    cache_subscribe(queue->host.cache,
                    (struct cache_listener){plan, on_node_changed, on_pod_changed});
    vector_push(&queue->nominator.listeners, (struct nominator_listener){plan, on_nominee_changed});
}

static void forget_changes(struct probe_plan *plan)
{
    while (plan->moved.count)
        shape_release(vector_pop(&plan->moved));
    plan->relieved.count = 0;
    plan->more_changed = false;
}

void probe_plan_free(struct probe_plan *plan)
{
    forget_changes(plan);
    vector_free(&plan->moved);
    vector_free(&plan->relieved);
    vector_free(&plan->is_relieved);
}

static struct queue_entry *head_of(const struct pool_group *group)
{
    return pool_entry_at(group->entries.first);
}

/* Probes one pod for its whole group. */
static bool is_placeable(struct probe_plan *plan, struct pool_group *group)
{
    struct queue_entry *head = head_of(group);

    /* A pod that has just failed is not marked as gated, even if PreEnqueue would now refuse it. */
    if (queue_gate_of(head)) {
        group->blockers = 0;
        return false;
    }
    if (group->blockers && !plan->relieved.count)
        return false;

    struct probe_result probed =
        plan->probe(plan->context, head, group->blockers ? &plan->relieved : NULL);

    group->blockers = probed.blockers && !head->gate ? group->blockers | probed.blockers : 0;
    return probed.placeable;
}

/* Whether a change since the last review may have unblocked a node that did not itself change. */
static bool is_reached_from_afar(const struct probe_plan *plan, const struct pool_group *group)
{
    const struct profile *profile = group->key.class->profile;

    for (plugin_mask rest = group->blockers & ~profile->node_local; rest; rest &= rest - 1) {
        const struct plugin_instance *blocker = profile_first_of(profile, rest);

        if (plan->more_changed || !blocker->plugin->reaches_other_nodes)
            return true;
        FOR_EACH (moved, plan->moved) {
            if (blocker->plugin->reaches_other_nodes(blocker->self, group->key.shape, *moved))
                return true;
        }
    }
    return false;
}

static struct cause default_cause(const struct probe_plan *plan, const struct pool_class *class)
{
    return (struct cause){
        plan->last_event,
        class->rejectors ? profile_first_of(class->profile, class->rejectors)->name : SYMBOL_EMPTY};
}

static struct miss miss_of(const struct probe_plan *plan, const struct queue_entry *entry)
{
    const struct queue *queue = plan->queue;
    const struct pool_group *group = entry->group;
    const struct pool_class *class = group->key.class;
    const struct refusal *refusal =
        group->refusal.change == queue->changes ? &group->refusal : &class->refusal;

    if (entry->refusal.change == queue->changes && entry->refusal.dropped_by)
        refusal = &entry->refusal;
    if (refusal->change == queue->changes && refusal->dropped_by)
        return (struct miss){queue->host.clock->now_ns, refusal->cause, refusal->dropped_by};
    return (struct miss){queue->host.clock->now_ns, default_cause(plan, class),
                         class->gate ? "gate" : "registration"};
}

static void audit_group(struct probe_plan *plan, struct pool_group *group)
{
    if (group->missed == group->entries.count || !is_placeable(plan, group))
        return;
    /* Those without a miss have nearly always joined last. */
    for (struct list_link *link = group->entries.last; group->missed < group->entries.count;
         link = link->previous) {
        if (pool_entry_at(link)->miss.dropped_by)
            continue;
        pool_entry_at(link)->miss = miss_of(plan, pool_entry_at(link));
        group->missed++;
    }
}

static void hope_for(struct probe_plan *plan, struct pool_group *group)
{
    struct heap *hopes = &plan->queue->pool.hopes;
    struct heap_key order = entry_order(head_of(group));

    group->blockers = 0;
    if (heap_is_linked(&group->hope_link) && heap_key_less(&order, &group->hope_link.key))
        heap_remove(hopes, &group->hope_link);
    if (!heap_is_linked(&group->hope_link))
        heap_push(hopes, &group->hope_link, order);
}

static void review_group(struct probe_plan *plan, struct pool_group *group)
{
    if (!takes_shortcuts(plan) || is_reached_from_afar(plan, group))
        group->blockers = 0;
    if (!is_ideal(plan))
        audit_group(plan, group);
    else if (!group->blockers || is_placeable(plan, group))
        hope_for(plan, group);
}

static void drop_vanished_nodes(struct probe_plan *plan)
{
    const struct cache *cache = plan->queue->host.cache;
    size_t kept = 0;

    FOR_EACH (slot, plan->relieved) {
        plan->is_relieved.items[*slot] = false;
        if (cache->nodes.items[*slot].node)
            plan->relieved.items[kept++] = *slot;
    }
    plan->relieved.count = kept;
}

static void review(struct probe_plan *plan)
{
    bool only_gangs = plan->reviewed == plan->view && takes_shortcuts(plan);

    if (only_gangs && !plan->queue->pool.gang_pod_count)
        return;
    plan->reviewed = plan->view;
    drop_vanished_nodes(plan);
    FOR_EACH (class, plan->queue->pool.classes) {
        LIST_FOR_EACH (link, (*class)->groups) {
            if (!only_gangs || pool_group_at(link)->key.shape->group)
                review_group(plan, pool_group_at(link));
        }
    }
    forget_changes(plan);
}

/* A pod's status bears on whether it may preempt, and tells the queue of room that it gave up. */
static void note_nomination(struct probe_plan *plan, const struct pod *old, const struct pod *new)
{
    if (old->nominated_node == new->nominated_node)
        return;
    plan->view++;
    if (old->nominated_node)
        plan->last_event = event_of_room_freed(&plan->queue->labels, old).label;
}

void probe_plan_change_begins(struct probe_plan *plan, const void *old, const void *new,
                              int64_t assumed_ns)
{
    const struct object *object = latest_version(old, new);
    bool has_loaded_plugins = plan->queue->host.config->loaded_plugins.count;
    struct event_list events;

    plan->excused_from_ns = assumed_ns;
    plan->queue->changes++;
    if (change_is_only_status_of_waiter(old, new)) {
        note_nomination(plan, old, as_pod(object));
        return;
    }
    /* The cache reports its own nodes and pods, but a loaded plugin may read anything. */
    if (object->kind == KIND_POD) {
        const struct pod *pod = as_pod(object);

        plan->view += has_loaded_plugins;
        if (old && new != NULL && pod_is_assigned(old) != pod_is_assigned(pod))
            old = NULL;
    } else if (object->kind != KIND_NODE) {
        plan->view++;
        plan->more_changed |= object->kind != KIND_BUDGET;
    }
    events_of_change(&plan->queue->labels, old, new, &events);
    if (events.count)
        plan->last_event = events.items[0].label;
}

void probe_plan_change_ends(struct probe_plan *plan)
{
    plan->excused_from_ns = NEVER;
    probe_plan_failures_handled(plan);
    if (!is_ideal(plan))
        review(plan);
}

void probe_plan_gates_opened(struct probe_plan *plan)
{
    plan->view++;
}

void probe_plan_pod_pooled(struct probe_plan *plan, struct queue_entry *entry, bool just_failed)
{
    struct pool_group *group = entry->group;

    if (just_failed && entry->popped_view == plan->view && !entry->gate &&
        !entry->pod->shape->group && takes_shortcuts(plan)) {
        /* The attempt has shown that the pod cannot be placed, but not what stops a dry run. */
        if (group->entries.count == 1 && !is_ideal(plan) && !group->key.lone_uid)
            group->blockers = entry->rejectors & entry->profile->filters;
        return;
    }
    group->blockers = 0;
    if (is_ideal(plan))
        hope_for(plan, group);
    else if (!just_failed)
        plan->view++;
    else if (entry->pod->shape->group)
        plan->gang_failed = true;
    else
        audit_group(plan, group);
}

void probe_plan_failures_handled(struct probe_plan *plan)
{
    if (plan->gang_failed)
        review(plan);
    plan->gang_failed = false;
}

void probe_plan_close_miss(struct probe_plan *plan, struct queue_entry *entry, int64_t woken_ns,
                           symbol woken_by)
{
    const struct queue_host *host = &plan->queue->host;
    struct miss miss = entry->miss;

    entry->miss = (struct miss){0};
    if (miss.since_ns < plan->excused_from_ns && miss.since_ns != woken_ns)
        recorder_emit(host->recorder,
                      &(struct record){RECORD_MISSED_WAKEUP, host->clock->now_ns,
                                       .missed_wakeup = {entry->pod, miss.since_ns, woken_ns,
                                                         miss.cause, miss.dropped_by, woken_by}});
}

struct queue_entry *probe_plan_next(struct probe_plan *plan, const struct heap_link *rival,
                                    struct cause *cause)
{
    struct heap *hopes = &plan->queue->pool.hopes;
    struct heap_link *link;

    review(plan);
    while ((link = heap_top(hopes)) && (!rival || heap_key_less(&link->key, &rival->key))) {
        struct pool_group *group = CONTAINER_OF(link, struct pool_group, hope_link);
        struct queue_entry *head = head_of(group);
        struct heap_key order = entry_order(head);

        /* The group was ranked by a pod that has left it since. */
        if (heap_key_less(&link->key, &order)) {
            heap_remove(hopes, link);
            hope_for(plan, group);
            continue;
        }
        if (head->attempts ? is_placeable(plan, group) : !queue_gate_of(head)) {
            *cause = default_cause(plan, group->key.class);
            return head;
        }
        heap_remove(hopes, link);
    }
    return NULL;
}
