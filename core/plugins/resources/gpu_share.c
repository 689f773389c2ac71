/*
 * GpuShare: pods that take part of a GPU are packed card by card, not into a pool for the node.
 *
 * A sharing pod goes on the fullest shared card that has room, or else on an untouched one. Pods
 * that request whole cards need that many untouched ones.
 */
#include "core/plugins/plugins.h"

enum { CARD_MILLI = 1000 };
#define NO_CARD SIZE_MAX

static const char *const reasons[] = {"node(s) had no GPU with enough free share"};

struct seat {
    uint64_t uid;
    size_t card;
    bool on_trial; /* only a trial has put it here */
};

struct shared_cards {
    VECTOR(int64_t) used_milli; /* 0 for a card that is not shared now */
    VECTOR(struct seat) seats;
};

/* A card that a pod has left in this instant, and may be put back on. */
struct vacancy {
    const struct pod *pod; /* retained */
    size_t card;
    uint64_t revision; /* of the cache */
};

struct gpu_share {
    struct cache *cache;
    const struct clock *clock;
    VECTOR(struct shared_cards) nodes; /* by slot */
    bool in_use;                       /* some pod has asked for a share */
    struct map vacancies;              /* by UID */
    int64_t vacancies_ns;

    const struct scalar_column *cards;
    int64_t whole_wanted; /* by the pod in hand */
};

static int64_t whole_cards_of(const struct pod_shape *shape)
{
    return resources_get(&shape->requests, SYMBOL_GPU);
}

static bool has_room(const struct shared_cards *node, size_t card, int64_t share_milli)
{
    return card < node->used_milli.count &&
           node->used_milli.items[card] + share_milli <= CARD_MILLI;
}

/* The fullest card with room, which may be one that is not shared now; or NO_CARD. */
static size_t best_card(const struct shared_cards *node, int64_t share_milli)
{
    const int64_t *used = node->used_milli.items;
    size_t best = NO_CARD;

    for (size_t card = 0; card < node->used_milli.count; card++) {
        if (has_room(node, card, share_milli) && (best == NO_CARD || used[card] > used[best]))
            best = card;
    }
    return best;
}

static struct seat *seat_of(const struct shared_cards *node, const struct pod *pod)
{
    FOR_EACH (seat, node->seats) {
        if (seat->uid == pod->meta.uid)
            return seat;
    }
    return NULL;
}

/* A pod that the input binds is seated even if the node has no card left. */
static void take_seat(struct shared_cards *node, const struct pod *pod, size_t card, bool on_trial)
{
    int64_t share_milli = pod->shape->gpu_share_milli;

    if (!has_room(node, card, share_milli))
        card = best_card(node, share_milli);
    if (card == NO_CARD) {
        card = node->used_milli.count;
        vector_push(&node->used_milli, 0);
    }
    node->used_milli.items[card] += share_milli;
    vector_push(&node->seats, (struct seat){pod->meta.uid, card, on_trial});
}

/* Returns the card. */
static size_t leave_seat(struct shared_cards *node, const struct pod *pod)
{
    struct seat *seat = seat_of(node, pod);
    size_t card = seat->card;

    node->used_milli.items[card] -= pod->shape->gpu_share_milli;
    vector_swap_remove(&node->seats, seat - node->seats.items);
    return card;
}

static void vacancy_destroy(void *value)
{
    struct vacancy *vacancy = value;

    object_release(vacancy->pod);
    free(vacancy);
}

static void note_vacancy(struct gpu_share *plugin, const struct pod *pod, size_t card)
{
    struct vacancy *vacancy = NEW(struct vacancy);

    if (plugin->vacancies_ns != plugin->clock->now_ns) {
        map_free_with(&plugin->vacancies, vacancy_destroy);
        plugin->vacancies_ns = plugin->clock->now_ns;
    }
    *vacancy = (struct vacancy){object_retain(pod), card, plugin->cache->revision};
    map_put(&plugin->vacancies, pod->meta.uid, vacancy);
}

/* A pod stays on its card through an update, and when a gang's trial is undone. Else NO_CARD. */
static size_t reclaim_card(struct gpu_share *plugin, const struct pod *pod)
{
    struct vacancy *vacancy = map_remove(&plugin->vacancies, pod->meta.uid);

    if (!vacancy)
        return NO_CARD;

    bool updated =
        vacancy->revision + 1 == plugin->cache->revision && vacancy->pod->node == pod->node;
    size_t card = updated || vacancy->pod == pod ? vacancy->card : NO_CARD;

    vacancy_destroy(vacancy);
    return card;
}

static void track_pod(void *context, node_slot slot, const struct pod *pod, int delta)
{
    struct gpu_share *plugin = context;

    if (!pod->shape->gpu_share_milli)
        return;
    plugin->in_use = true;
    vector_extend(&plugin->nodes, (size_t)slot + 1);
    if (delta > 0)
        take_seat(&plugin->nodes.items[slot], pod, reclaim_card(plugin, pod), false);
    else
        note_vacancy(plugin, pod, leave_seat(&plugin->nodes.items[slot], pod));
}

static void *create(const struct handle *handle)
{
    struct gpu_share *plugin = NEW(struct gpu_share);

    plugin->cache = handle->cache;
    plugin->clock = handle->clock;
    cache_subscribe(handle->cache, (struct cache_listener){plugin, .pod_changed = track_pod});
    return plugin;
}

static void destroy(void *self)
{
    struct gpu_share *plugin = self;

    FOR_EACH (node, plugin->nodes) {
        vector_free(&node->used_milli);
        vector_free(&node->seats);
    }
    vector_free(&plugin->nodes);
    map_free_with(&plugin->vacancies, vacancy_destroy);
    free(plugin);
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct gpu_share *plugin = self;

    (void)result;
    /* From now on it may be a nominee, for which pods that want whole cards must leave room. */
    plugin->in_use |= pod->shape->gpu_share_milli > 0;
    if (!plugin->in_use)
        return STATUS_SKIP;
    plugin->whole_wanted = whole_cards_of(pod->shape);
    if (!plugin->whole_wanted && !pod->shape->gpu_share_milli)
        return STATUS_SKIP;
    plugin->cards = cache_scalar(plugin->cache, SYMBOL_GPU);
    vector_extend(&plugin->nodes, plugin->cache->nodes.count);
    return STATUS_SUCCESS;
}

/* A placed pod keeps its seat through a trial, so that it is put back on the same card. */
static void try_pod(void *self, const struct pod *pod, const struct pod *other, node_slot slot,
                    int delta)
{
    struct shared_cards *node = &((struct gpu_share *)self)->nodes.items[slot];

    (void)pod;
    if (!other->shape->gpu_share_milli)
        return;

    const struct seat *seat = seat_of(node, other);

    if (!seat)
        take_seat(node, other, NO_CARD, true);
    else if (seat->on_trial)
        leave_seat(node, other);
    else
        node->used_milli.items[seat->card] += delta * other->shape->gpu_share_milli;
}

static inline verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    const struct gpu_share *plugin = self;
    int64_t share_milli = pod->shape->gpu_share_milli;
    int64_t cards = plugin->cards->allocatable.items[slot];
    int64_t needed = plugin->whole_wanted + plugin->cards->requested.items[slot];
    bool joins_a_card = false;

    if (plugin->whole_wanted + (share_milli > 0) > cards)
        return REASON(0) | VERDICT_UNRESOLVABLE;
    FOR_EACH (used, plugin->nodes.items[slot].used_milli) {
        needed += *used > 0;
        joins_a_card |= *used > 0 && *used + share_milli <= CARD_MILLI;
    }
    needed += share_milli && !joins_a_card;
    return needed > cards ? REASON(0) : 0;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    filter_each(batch, judge, self, pod);
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    const struct gpu_share *plugin = self;
    int64_t untouched =
        plugin->cards->allocatable.items[slot] - plugin->cards->requested.items[slot];
    int64_t largest_milli = 0;

    (void)reason;
    FOR_EACH (used, plugin->nodes.items[slot].used_milli) {
        untouched -= *used > 0;
        largest_milli = MAX(largest_milli, *used ? CARD_MILLI - *used : 0);
    }
    refusal->obstacle = OBSTACLE_GPU_SHARE;
    refusal->wanted = plugin->whole_wanted * CARD_MILLI + pod->shape->gpu_share_milli;
    refusal->free = MIN(MAX(untouched, 0) * CARD_MILLI + largest_milli, refusal->wanted);
    if (refusal->words)
        text_printf(
            refusal->words,
            "%s has %g untouched GPUs and at most %g free on a shared one, and it asks for %g",
            plugin->cache->nodes.items[slot].node->meta.name, (double)MAX(untouched, 0),
            (double)largest_milli / CARD_MILLI, (double)refusal->wanted / CARD_MILLI);
}

static enum hint on_pod_deleted(void *self, const struct pod_shape *waiting,
                                const struct cluster_event *event)
{
    const struct pod *deleted = event->old_pod;

    (void)self, (void)waiting;
    return hint_if(pod_holds_a_node(deleted) &&
                   (deleted->shape->gpu_share_milli || whole_cards_of(deleted->shape)));
}

static enum hint on_scale_down(void *self, const struct pod_shape *waiting,
                               const struct cluster_event *event)
{
    const struct pod_shape *old = event->old_pod->shape;
    const struct pod_shape *new = event->new_pod->shape;

    (void)self, (void)waiting;
    return hint_if(new->gpu_share_milli < old->gpu_share_milli ||
                   whole_cards_of(new) < whole_cards_of(old));
}

static int64_t cards_of(const struct node *node)
{
    return node ? resources_get(&node->allocatable, SYMBOL_GPU) : 0;
}

static enum hint on_node_changed(void *self, const struct pod_shape *waiting,
                                 const struct cluster_event *event)
{
    int64_t cards = cards_of(event->new_node);

    (void)self;
    return hint_if(cards > cards_of(event->old_node) &&
                   cards >= whole_cards_of(waiting) + (waiting->gpu_share_milli > 0));
}

const struct plugin gpu_share_plugin = {
    .name = "GpuShare",
    .create = create,
    .destroy = destroy,
    .pre_filter = pre_filter,
    .try_pod = try_pod,
    .filter = filter,
    .explain = explain,
    .reasons = reasons,
    .node_local = true,
    .events = {{KIND_POD, ACTION_DELETE}, {KIND_NODE, ACTION_ADD | ACTION_UPDATE}},
    .hints = {{KIND_POD, ACTION_DELETE, on_pod_deleted},
              {KIND_POD, ACTION_POD_SCALE_DOWN, on_scale_down},
              {KIND_NODE, ACTION_ADD | ACTION_NODE_ALLOCATABLE, on_node_changed}},
};
