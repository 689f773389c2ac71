/* Guesses the edits that would clear a pod's way to the nodes that are nearest to taking it. */
#include <inttypes.h>

#include "core/api/classes.h"
#include "core/api/describe.h"
#include "sim/questions/diagnose/spec_edit.h"

enum {
    MOST_NODE_GROUPS = 4,
    MOST_CLASSES = 2,
    /* Nobody would cut a request to less than this part of it. */
    SMALLEST_PART = 8,
    CPU_STEP_MILLI = 10,
    BYTES_STEP = 1 << 20,
    HIGHEST_USER_PRIORITY = 1000000000,
    PRIORITY_STEP = 1000,
};

struct guess {
    struct live_cluster *cluster;
    struct pending_group *group;
    struct spec_edits edits;
    struct item_list events; /* that come before those of the edits */
    struct text change;
};

static void discard(struct guess *guess)
{
    vector_free(&guess->edits);
    vector_free(&guess->events);
    text_free(&guess->change);
}

static void submit(struct guess *guess)
{
    FOR_EACH (edit, guess->edits) {
        text_append(&guess->change, guess->change.count ? ", and " : "");
        spec_edit_describe(&guess->cluster->catalog, edit, &guess->change);
    }
    if (!guess->edits.count || spec_edits_events(guess->cluster, guess->group, &guess->edits,
                                                 &guess->events, &guess->change))
        add_guess(guess->cluster, guess->group, &guess->change, &guess->events);
    discard(guess);
}

static const struct pod *pod_of(const struct guess *guess)
{
    return guess->group->pods.items[0];
}

static const struct node *node_at(const struct guess *guess, node_slot slot)
{
    return guess->cluster->placement.attempt.cache->nodes.items[slot].node;
}

static bool edit_request(struct guess *guess, const struct node_refusal *shortage, int64_t amount)
{
    int64_t step = shortage->subject == SYMBOL_CPU ? CPU_STEP_MILLI : BYTES_STEP;

    if (amount > step)
        amount -= amount % step;
    vector_push(&guess->edits,
                (struct spec_edit){EDIT_REQUEST, shortage->subject, shortage->wanted, amount});
    return amount > 0 && amount >= shortage->wanted / SMALLEST_PART;
}

/* Taints that tell of a node's trouble or role are there to be obeyed. */
static bool tolerate_taints(struct guess *guess, const struct node *node)
{
    const struct live_cluster *cluster = guess->cluster;

    FOR_EACH (taint, node->taints) {
        const char *key = symbol_text(&cluster->catalog, taint->key);

        if (!(taint->effect & EFFECTS_BLOCKING) || taint->key == SYMBOL_TAINT_UNSCHEDULABLE ||
            toleration_for(pod_of(guess)->shape->tolerations, taint))
            continue;
        if (taint_tells_of_state(&cluster->catalog, taint) ||
            (strstr(key, "node-role.kubernetes.io/") == key && guess->group->survey.count > 1))
            return false;
        vector_push(&guess->edits, (struct spec_edit){EDIT_TOLERATE, .taint = *taint});
    }
    return true;
}

static void uncordon(struct guess *guess, const struct node_group *nodes)
{
    size_t count = guess->group->size == 1 ? 1 : nodes->nodes.count;

    for (size_t i = 0; i < count; i++) {
        const struct node *node =
            node_at(guess, count == 1 ? nodes->nearest : nodes->nodes.items[i]);

        vector_push(&guess->events,
                    *live_cluster_patch(guess->cluster, node, NAMES("spec", "unschedulable"),
                                        &value_false));
    }
    text_printf(&guess->change, "%suncordon %s", guess->change.count ? ", and " : "",
                node_at(guess, nodes->nearest)->meta.name);
    if (count > 1)
        text_printf(&guess->change, " and %zu more", count - 1);
}

static bool relax(struct guess *guess, struct spec_edit edit)
{
    vector_push(&guess->edits, edit);
    return true;
}

/* Lets a Deployment take one more old pod down, if its rollout could not. */
static void make_way_for_rollout(struct guess *guess)
{
    struct live_cluster *cluster = guess->cluster;
    const struct health *health = guess->group->workload;
    const struct workload *workload = health ? health->object : NULL;
    int32_t enough = health_shortfall(health) + 1;

    if (!workload || workload->meta.kind != KIND_DEPLOYMENT ||
        workload->update.strategy != UPDATE_ROLLING || !health->ready ||
        count_rounded_down(workload->update.max_unavailable, health->desired) >= enough)
        return;
    vector_push(&guess->events,
                *live_cluster_patch(cluster, workload,
                                    NAMES("spec", "strategy", "rollingUpdate", "maxUnavailable"),
                                    value_integer(&cluster->arena, enough)));
    text_printf(&guess->change, "%sset maxUnavailable to %" PRId32,
                guess->change.count ? ", and " : "", enough);
}

static bool repels_its_siblings(const struct pod_shape *shape)
{
    FOR_EACH (term, shape->anti_affinity.required) {
        if (selector_matches(term->selector, shape->labels))
            return true;
    }
    return false;
}

/* Returns whether there is a way round it. */
static bool clear(struct guess *guess, const struct node_group *nodes,
                  const struct node_refusal *refusal)
{
    const struct node *node = node_at(guess, nodes->nearest);
    const struct pod_shape *shape = pod_of(guess)->shape;

    switch (refusal->obstacle) {
    case OBSTACLE_RESOURCE:
        return edit_request(guess, refusal, refusal->free);
    case OBSTACLE_CORDON:
        uncordon(guess, nodes);
        return true;
    case OBSTACLE_TAINT:
        return tolerate_taints(guess, node);
    case OBSTACLE_NODE_SELECTOR:
        FOR_EACH (wanted, shape->node_selector) {
            if (labels_get(node->labels, wanted->key) != wanted->value)
                relax(guess, (struct spec_edit){EDIT_DROP_NODE_SELECTOR, wanted->key});
        }
        return true;
    case OBSTACLE_NODE_AFFINITY:
        return relax(guess, (struct spec_edit){EDIT_PREFER_NODE_AFFINITY});
    case OBSTACLE_POD_AFFINITY:
        return relax(guess, (struct spec_edit){EDIT_PREFER_POD_AFFINITY});
    case OBSTACLE_ANTI_AFFINITY:
        /* The old pods keep the rule, and so keep the new ones off. */
        if (repels_its_siblings(shape))
            make_way_for_rollout(guess);
        return relax(guess, (struct spec_edit){EDIT_PREFER_ANTI_AFFINITY});
    case OBSTACLE_SKEW:
    case OBSTACLE_NO_TOPOLOGY:
        return relax(guess, (struct spec_edit){EDIT_PREFER_SPREAD, refusal->subject});
    case OBSTACLE_HOST_PORT:
        return !(shape->flags & SHAPE_HOST_NETWORK) &&
               relax(guess, (struct spec_edit){EDIT_DROP_HOST_PORTS});
    default:
        return false;
    }
}

static void guess_for_nodes(struct guess guess, const struct node_group *nodes)
{
    bool possible = true;

    FOR_EACH (refusal, nodes->refusals)
        possible = possible && clear(&guess, nodes, refusal);
    if (possible)
        submit(&guess);
    else
        discard(&guess);
}

/* The largest request with which the whole group fits into what these nodes have left. */
static int64_t request_to_share(const struct guess *guess, const struct node_group *nodes)
{
    struct placement *placement = &guess->cluster->placement;
    struct refusal_list refusals = {0};
    VECTOR(int64_t) pieces = {0};
    int64_t enough = 0;

    placement_begin(placement, pod_of(guess));
    FOR_EACH (slot, nodes->nodes) {
        placement_refusals(placement, *slot, &refusals, NULL);
        vector_push(&pieces, refusals.items[0].free);
    }
    for (int64_t too_much = nodes->refusals.items[0].wanted; enough + 1 < too_much;) {
        int64_t amount = enough + (too_much - enough) / 2;
        int64_t fitting = 0;

        FOR_EACH (piece, pieces)
            fitting += *piece / amount;
        *(fitting >= guess->group->size ? &enough : &too_much) = amount;
    }
    vector_free(&refusals);
    vector_free(&pieces);
    return enough;
}

/* The same for a DaemonSet, whose pods each have one node to go to. */
static int64_t request_for_fullest(const struct guess *guess, const struct node_refusal *shortage)
{
    struct placement *placement = &guess->cluster->placement;
    struct refusal_list refusals = {0};
    int64_t least = shortage->free;

    FOR_EACH (pod, guess->group->pods) {
        if (!placement_begin(placement, *pod) || placement_nodes(placement)->count != 1)
            continue;
        placement_refusals(placement, placement_nodes(placement)->items[0], &refusals, NULL);
        FOR_EACH (refusal, refusals) {
            if (refusal->obstacle == OBSTACLE_RESOURCE && refusal->subject == shortage->subject)
                least = MIN(least, refusal->free);
        }
    }
    vector_free(&refusals);
    return least;
}

static void guess_request_for_all(struct guess guess, const struct node_group *nodes)
{
    const struct node_refusal *shortage = &nodes->refusals.items[0];

    if (edit_request(&guess, shortage,
                     group_is_of_daemons(guess.cluster, guess.group)
                         ? request_for_fullest(&guess, shortage)
                         : request_to_share(&guess, nodes)))
        submit(&guess);
    else
        discard(&guess);
}

static void guess_one_edit(struct guess guess, struct spec_edit edit)
{
    relax(&guess, edit);
    submit(&guess);
}

/* For a rollout whose surge finds no room. */
static void guess_rollout(struct guess guess)
{
    make_way_for_rollout(&guess);
    submit(&guess);
}

void guess_edits(struct live_cluster *cluster, struct pending_group *group)
{
    const struct pod_shape *shape = group->pods.items[0]->shape;
    const struct profile_list *profiles = cluster->placement.profiles;
    struct guess blank = {cluster, group};

    if (shape->gate_count)
        guess_one_edit(blank, (struct spec_edit){EDIT_DROP_GATES});
    else if (!profile_named(profiles, shape->scheduler_name))
        guess_one_edit(blank, (struct spec_edit){EDIT_SCHEDULER, profiles->items[0]->name});
    if (group->workload && group->workload->active > group->workload->desired && group->survey.open)
        guess_rollout(blank);
    for (size_t i = 0; !group->survey.feasible && i < MIN(group->survey.count, MOST_NODE_GROUPS);
         i++) {
        const struct node_group *nodes = &group->survey.items[i];

        guess_for_nodes(blank, nodes);
        if (!nodes->closed && nodes->refusals.count == 1 &&
            nodes->refusals.items[0].obstacle == OBSTACLE_RESOURCE)
            guess_request_for_all(blank, nodes);
    }
}

/* The class with the lowest value above `priority` that may preempt, or NULL. */
static const struct priority_class *next_class(const struct world *world, int32_t priority)
{
    const struct priority_class *next = NULL;

    LIST_FOR_EACH (link, api_store(world->api)->of_kind[KIND_PRIORITY_CLASS]) {
        const struct priority_class *class = store_object_at(link);

        if (class->value > priority && class->value <= HIGHEST_USER_PRIORITY &&
            !class->never_preempts && (!next || class->value < next->value))
            next = class;
    }
    return next;
}

static void guess_new_class(struct guess guess, int32_t above)
{
    struct arena *arena = &guess.cluster->arena;
    int32_t value = MIN(above + PRIORITY_STEP, HIGHEST_USER_PRIORITY);
    const struct value *manifest =
        value_with_text(arena, NULL, "apiVersion", "scheduling.k8s.io/v1");
    struct text name = {0};

    text_printf(&name, "priority-%" PRId32, value);
    manifest = value_with_text(arena, manifest, "kind", kind_name(KIND_PRIORITY_CLASS));
    manifest = value_with_path(arena, manifest, NAMES("metadata", "name"),
                               value_string(arena, text_string(&name)));
    manifest = value_with(arena, manifest, "value", value_integer(arena, value));
    vector_push(&guess.events, *live_cluster_event(guess.cluster, 0, "create", manifest));
    text_append(&guess.change, "add a PriorityClass");
    guess_one_edit(guess,
                   (struct spec_edit){EDIT_PRIORITY_CLASS,
                                      symbol_intern(&guess.cluster->catalog, text_string(&name))});
    text_free(&name);
}

/* The lowest priority on the nodes where preemption could clear the way; INT32_MAX for none. */
static int32_t lowest_priority_in_the_way(const struct guess *guess)
{
    const struct cache *cache = guess->cluster->placement.attempt.cache;
    int32_t lowest = INT32_MAX;

    FOR_EACH (nodes, guess->group->survey) {
        bool resolvable = true;

        FOR_EACH (refusal, nodes->refusals)
            resolvable &= refusal->resolvable;
        for (size_t i = 0; resolvable && i < nodes->nodes.count; i++)
            lowest = MIN(lowest, cache->loads.items[nodes->nodes.items[i]].lowest_priority);
    }
    return lowest;
}

void guess_priorities(struct live_cluster *cluster, struct pending_group *group)
{
    struct guess blank = {cluster, group};
    int32_t above = MAX(lowest_priority_in_the_way(&blank), pod_of(&blank)->shape->priority);
    const struct priority_class *class = next_class(cluster->world, above);

    if (above >= HIGHEST_USER_PRIORITY || group->survey.feasible)
        return;
    if (!class)
        guess_new_class(blank, above);
    for (int tried = 0; class && tried < MOST_CLASSES; tried++) {
        guess_one_edit(blank,
                       (struct spec_edit){EDIT_PRIORITY_CLASS,
                                          symbol_intern(&cluster->catalog, class->meta.name)});
        class = next_class(cluster->world, class->value);
    }
}
