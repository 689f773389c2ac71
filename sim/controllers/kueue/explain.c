#include "sim/controllers/kueue/explain.h"

#include <inttypes.h>

#include "core/api/describe.h"
#include "sim/controllers/kueue/flavors.h"
#include "sim/controllers/kueue/queues.h"
#include "sim/values/scalar.h"

enum { MOST_FLAVORS_TOLD = 3 };

struct telling {
    const struct queued *workload;
    struct kueue *kueue;
    const struct catalog *catalog;
    struct barrier *barrier;
    struct amounts assumed; /* by its earlier pod sets */
};

void workload_write_name(const struct queued *workload, struct text *text)
{
    text_printf(text, "%s %s/%s", workload->integration->kind,
                world_text(workload->kueue->world, workload->key.namespace), workload->key.name);
}

/* Amounts in thousandths are written as those of CPU are. */
static symbol unit_of(symbol resource)
{
    return kueue_counts_thousandths(resource) ? SYMBOL_CPU : resource;
}

static void say(const struct telling *telling, const char *lead, size_t slot, int64_t amount)
{
    text_append(&telling->barrier->cause, lead);
    describe_quantity(&telling->barrier->cause, telling->catalog,
                      unit_of(telling->kueue->tree.slots.items[slot].resource), amount);
}

/* Of the workloads in `node`'s subtree, but for `own`, those whose queues borrow. */
static bool add_holders(const struct quota_node *node, const struct quota_node *own, size_t slot,
                        struct shares *shares)
{
    if (node == own || (own && node->is_queue && !quota_borrows_with(node, slot, 0)))
        return true;
    LIST_FOR_EACH (link, queue_of(node)->admitted) {
        const struct queued *holder = admitted_at(link);

        if (!shares_add(shares,
                        (struct share){holder->integration->kind, holder->key.namespace,
                                       holder->key.name, amounts_get(&holder->usage, slot)}))
            return false;
    }
    FOR_EACH (child, node->children) {
        if (!add_holders(*child, own, slot, shares))
            return false;
    }
    return true;
}

static void tell_cohort(const struct telling *telling, size_t slot, int64_t asked)
{
    struct quota_node *queue = &telling->workload->queue->node;
    const struct slot *own = &queue->slots.items[slot];
    struct text *cause = &telling->barrier->cause;
    struct shares borrowers = {0};

    if (own->borrowing_limit != NOT_WRITTEN &&
        own->usage + asked > own->nominal + own->borrowing_limit) {
        say(telling, ", and a borrowingLimit of ", slot, own->borrowing_limit);
        return;
    }
    text_printf(cause, ", and cohort %s leaves it ",
                symbol_text(telling->catalog, queue->parent->name));
    say(telling, "", slot, MAX(0, quota_available(queue, slot)));
    if (asked > quota_potential(queue, slot)) {
        say(telling, " of at most ", slot, quota_potential(queue, slot));
        return;
    }
    add_holders(quota_root(queue), queue, slot, &borrowers);
    text_append(cause, borrowers.count ? ", as other queues borrow" : "");
    shares_write(&borrowers, telling->catalog,
                 unit_of(telling->kueue->tree.slots.items[slot].resource), cause);
}

static int64_t in_plain_units(symbol resource, int64_t amount)
{
    return resource == SYMBOL_GPU ? (amount + THOUSANDTHS - 1) / THOUSANDTHS : amount;
}

static void tell_shortage(const struct telling *telling, size_t slot, int64_t asked)
{
    const struct quota_node *queue = &telling->workload->queue->node;
    const struct slot *own = &queue->slots.items[slot];
    struct slot_name name = telling->kueue->tree.slots.items[slot];
    struct barrier *barrier = telling->barrier;
    struct shares holders = {0};

    if (barrier->resource == SYMBOL_EMPTY) {
        barrier->resource = barrier->unit = name.resource;
        barrier->asked = in_plain_units(name.resource, asked);
        barrier->used = in_plain_units(name.resource, own->usage);
        barrier->limit = in_plain_units(name.resource, own->nominal);
    }
    say(telling, " has ", slot, own->nominal);
    text_printf(&barrier->cause, " %s of flavor %s", symbol_text(telling->catalog, name.resource),
                symbol_text(telling->catalog, name.flavor));
    say(telling, ", with ", slot, own->usage);
    text_append(&barrier->cause, " in use");
    add_holders(queue, NULL, slot, &holders);
    shares_write(&holders, telling->catalog, unit_of(name.resource), &barrier->cause);
    if (queue->parent)
        tell_cohort(telling, slot, asked);
    say(telling, ", but it asks for ", slot, asked);
}

/* Returns true if the flavour has room for the set. If not, it says why if it `tells`. */
static bool has_room(struct telling *telling, const struct pod_set_spec *set,
                     const struct flavor_quotas *quotas, bool tells)
{
    const struct resource_flavor *flavor = flavor_named(telling->kueue, quotas->flavor);
    const struct taint *taint = flavor ? flavor_repels(flavor, set) : NULL;
    struct text *cause = &telling->barrier->cause;

    if (!flavor || taint || !flavor_is_selected(telling->catalog, flavor, set)) {
        if (tells)
            text_printf(cause, " has flavor %s, %s", symbol_text(telling->catalog, quotas->flavor),
                        taint ? "but the pods do not tolerate "
                              : "whose labels the pods' selectors rule out");
        if (tells && taint)
            describe_taint(cause, telling->catalog, taint);
        return false;
    }
    FOR_EACH (quota, quotas->quotas) {
        size_t slot = quota_tree_slot(&telling->kueue->tree, quotas->flavor, quota->resource);
        int64_t own = pod_set_amount(telling->kueue, set, quota->resource);
        int64_t asked = amounts_get(&telling->assumed, slot) + own;

        if (own && asked > quota_available(&telling->workload->queue->node, slot)) {
            if (tells)
                tell_shortage(telling, slot, asked);
            return false;
        }
    }
    FOR_EACH (quota, quotas->quotas)
        amounts_add(
            &telling->assumed,
            (struct amount){quota_tree_slot(&telling->kueue->tree, quotas->flavor, quota->resource),
                            pod_set_amount(telling->kueue, set, quota->resource)});
    return true;
}

/* In the first flavour that the pods could use. */
static void add_gaps(const struct telling *telling, const struct pod_set_spec *set,
                     const struct resource_group *group)
{
    const struct quota_node *queue = &telling->workload->queue->node;

    FOR_EACH (quotas, group->flavors) {
        const struct resource_flavor *flavor = flavor_named(telling->kueue, quotas->flavor);

        if (!flavor || flavor_repels(flavor, set) ||
            !flavor_is_selected(telling->catalog, flavor, set))
            continue;
        FOR_EACH (quota, quotas->quotas) {
            size_t slot = quota_tree_slot(&telling->kueue->tree, quotas->flavor, quota->resource);
            int64_t asked = pod_set_amount(telling->kueue, set, quota->resource);
            int64_t lacking =
                amounts_get(&telling->assumed, slot) + asked - quota_available(queue, slot);

            if (asked && lacking > 0)
                vector_push(&telling->barrier->gaps,
                            (struct quota_gap){quotas->flavor, quota->resource,
                                               unit_of(quota->resource), asked,
                                               quota->nominal + lacking});
        }
        return;
    }
}

/* Returns false if a flavour has room. Only the first group without any is told of in words. */
static bool tell_group(struct telling *telling, const struct pod_set_spec *set,
                       const struct resource_group *group, bool is_first)
{
    FOR_EACH (flavor, group->flavors) {
        if (has_room(telling, set, flavor, false))
            return false;
    }
    add_gaps(telling, set, group);
    if (!is_first)
        return true;
    for (size_t i = 0; i < MIN(group->flavors.count, MOST_FLAVORS_TOLD); i++) {
        text_append(&telling->barrier->cause, i ? "; the queue also" : "");
        has_room(telling, set, &group->flavors.items[i], true);
    }
    if (group->flavors.count > MOST_FLAVORS_TOLD)
        text_append(&telling->barrier->cause, "; its other flavors have no room either");
    return true;
}

/* Returns false if the workload fits. */
static bool tell_quota(struct telling *telling)
{
    const struct queued *workload = telling->workload;
    bool lacks = false;

    FOR_EACH (set, workload->sets) {
        symbol uncovered = pod_set_uncovered(workload, &set->spec);

        if (uncovered != SYMBOL_ABSENT && !lacks) {
            text_printf(&telling->barrier->cause, " has no quota of %s, which it asks for",
                        symbol_text(telling->catalog, uncovered));
            return true;
        }
        FOR_EACH (group, workload->queue->node.spec->groups) {
            if (pod_set_needs(telling->kueue, &set->spec, group))
                lacks |= tell_group(telling, &set->spec, group, !lacks);
        }
    }
    return lacks;
}

static void tell_turn(const struct queued *workload, struct text *cause)
{
    const struct kueue *kueue = workload->kueue;
    const struct queued *head = cluster_queue_head(workload->queue);

    text_append(cause, " has room, but ");
    if (kueue->settings.pods_ready.blocks_admission && kueue->unready) {
        text_append(cause, "blockAdmission waits until the pods of all admitted jobs are ready");
    } else if (head && head != workload) {
        workload_write_name(head, cause);
        text_append(cause, workload->queue->node.spec->strict ? " is ahead, under StrictFIFO"
                                                              : " is ahead");
    } else {
        text_append(cause, head ? "another queue of its cohort waits for that quota"
                                : "Kueue has not tried it again yet");
    }
}

static void explain_waiting(const struct queued *workload, struct barrier *barrier)
{
    struct catalog *catalog = workload->kueue->world->catalog;
    struct telling telling = {workload, workload->kueue, catalog, barrier};

    barrier_name(barrier, catalog, &workload->queue->node.spec->meta);
    if (!tell_quota(&telling))
        tell_turn(workload, &barrier->cause);
    if (workload->queue->preemptor == workload)
        text_append(&barrier->cause, "; it waits for the jobs that it preempted to stop");
    vector_free(&telling.assumed);
}

void workload_explain(const struct queued *workload, struct barrier *barrier)
{
    if (workload->state == QUEUED_WAITING && workload->queue->node.spec) {
        explain_waiting(workload, barrier);
        return;
    }
    barrier_set(barrier, kind_name(KIND_LOCAL_QUEUE), workload->key.namespace,
                workload->local_queue);
    if (workload->state == QUEUED_BACKOFF)
        text_printf(&barrier->cause,
                    "Kueue admitted it and evicted it again %" PRId64
                    " %s, as its pods were not all ready in time",
                    workload->timeouts, plural(workload->timeouts, "time", "times"));
    else if (workload->state == QUEUED_FORMING && workload->key.type == QUEUED_GROUP)
        text_printf(&barrier->cause, "Kueue waits for all %d pods of the group, and has %d",
                    workload->size, workload->gated + workload->succeeded);
    else if (cluster_queue_for(workload, barrier))
        text_append(&barrier->cause, "Kueue has not looked at it yet");
}
