#include "core/gpu/cards.h"

struct seat {
    uint64_t uid;
    size_t card;
    bool on_trial; /* only a trial has put it here */
    bool is_chosen;
};

/* A card that a pod has left in this instant, and may be put back on. */
struct vacancy {
    const struct pod *pod; /* retained */
    size_t card;
    uint64_t revision; /* of the cache */
};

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

static void note_vacancy(struct cards *cards, const struct pod *pod, size_t card)
{
    struct vacancy *vacancy = NEW(struct vacancy);

    if (cards->vacancies_ns != cards->clock->now_ns) {
        map_free_with(&cards->vacancies, vacancy_destroy);
        cards->vacancies_ns = cards->clock->now_ns;
    }
    *vacancy = (struct vacancy){object_retain(pod), card, cards->cache->revision};
    map_put(&cards->vacancies, pod->meta.uid, vacancy);
}

/* A pod stays on its card through an update, and when a gang's trial is undone. Else NO_CARD. */
static size_t reclaim_card(struct cards *cards, const struct pod *pod)
{
    struct vacancy *vacancy = map_remove(&cards->vacancies, pod->meta.uid);

    if (!vacancy)
        return NO_CARD;

    bool updated =
        vacancy->revision + 1 == cards->cache->revision && vacancy->pod->node == pod->node;
    size_t card = updated || vacancy->pod == pod ? vacancy->card : NO_CARD;

    vacancy_destroy(vacancy);
    return card;
}

static void track_pod(void *context, node_slot slot, const struct pod *pod, int delta)
{
    struct cards *cards = context;

    if (!pod->shape->gpu_share_milli)
        return;
    cards->in_use = true;
    vector_extend(&cards->nodes, (size_t)slot + 1);
    if (delta > 0)
        take_seat(&cards->nodes.items[slot], pod, reclaim_card(cards, pod), false);
    else
        note_vacancy(cards, pod, leave_seat(&cards->nodes.items[slot], pod));
}

void cards_init(struct cards *cards, struct cache *cache, const struct clock *clock)
{
    *cards = (struct cards){cache, clock};
    cache_subscribe(cache, (struct cache_listener){cards, .pod_changed = track_pod});
}

void cards_free(struct cards *cards)
{
    FOR_EACH (node, cards->nodes) {
        vector_free(&node->used_milli);
        vector_free(&node->seats);
    }
    vector_free(&cards->nodes);
    map_free_with(&cards->vacancies, vacancy_destroy);
}

void cards_cover_slots(struct cards *cards)
{
    vector_extend(&cards->nodes, cards->cache->nodes.count);
}

void cards_try_pod(struct cards *cards, node_slot slot, const struct pod *pod, int delta)
{
    struct shared_cards *node = &cards->nodes.items[slot];

    if (!pod->shape->gpu_share_milli)
        return;

    const struct seat *seat = seat_of(node, pod);

    if (!seat)
        take_seat(node, pod, NO_CARD, true);
    else if (seat->on_trial)
        leave_seat(node, pod);
    else
        node->used_milli.items[seat->card] += delta * pod->shape->gpu_share_milli;
}

struct gpu_room cards_room(struct cards *cards, node_slot slot)
{
    cards_cover_slots(cards);

    const struct scalar_column *whole = cache_scalar(cards->cache, SYMBOL_GPU);
    const struct node_load *load = &cards->cache->loads.items[slot];
    const struct shared_cards *node = &cards->nodes.items[slot];
    struct gpu_room room = {
        .cpu_milli = (int64_t)MAX(load->allocatable[LOAD_CPU] - load->requested[LOAD_CPU], 0),
        .memory_bytes =
            (int64_t)MAX(load->allocatable[LOAD_MEMORY] - load->requested[LOAD_MEMORY], 0),
        .cards = MIN(whole->allocatable.items[slot], MOST_COUNTED_CARDS),
        .used_milli = {node->used_milli.items, node->used_milli.count},
    };

    room.untouched = room.cards - MIN(MAX(whole->requested.items[slot], 0), room.cards);
    /* The input may have bound more than the node has: those shares are on no card. */
    for (size_t card = 0; card < room.used_milli.count; card++) {
        if (room.used_milli.items[card] && !room.untouched) {
            room.used_milli.count = card;
        } else if (room.used_milli.items[card]) {
            room.untouched--;
            room.free_milli += CARD_MILLI - room.used_milli.items[card];
        }
    }
    room.free_milli += room.untouched * CARD_MILLI;
    return room;
}

static struct seat *find_seat(const struct cards *cards, const struct pod *pod)
{
    node_slot slot = pod->shape->gpu_share_milli ? cache_slot(cards->cache, pod->node) : NO_SLOT;

    return slot < cards->nodes.count ? seat_of(&cards->nodes.items[slot], pod) : NULL;
}

size_t cards_card_of(const struct cards *cards, const struct pod *pod)
{
    const struct seat *seat = find_seat(cards, pod);

    return seat ? seat->card : NO_CARD;
}

void cards_choose(struct cards *cards, const struct pod *pod,
                  size_t (*choose)(void *context, const struct pod *pod, node_slot slot),
                  void *context)
{
    const struct seat *seat = find_seat(cards, pod);

    if (!seat || seat->is_chosen || pod->shape->group)
        return;
    cards_cover_slots(cards);

    node_slot slot = cache_slot(cards->cache, pod->node);
    struct shared_cards *node = &cards->nodes.items[slot];
    size_t before = leave_seat(node, pod);
    size_t card = choose(context, pod, slot);
    struct gpu_room room = cards_room(cards, slot);
    bool is_chosen = gpu_room_on_card(&room, card) >= pod->shape->gpu_share_milli;

    if (is_chosen)
        vector_extend(&node->used_milli, card + 1);
    take_seat(node, pod, is_chosen ? card : before, false);
    seat_of(node, pod)->is_chosen = is_chosen;
}

/* Of the cards that are not shared, the first are the untouched ones. */
int64_t gpu_room_on_card(const struct gpu_room *room, size_t card)
{
    size_t unshared_before = card;

    if (card < room->used_milli.count && room->used_milli.items[card])
        return CARD_MILLI - room->used_milli.items[card];
    for (size_t i = 0; i < MIN(card, room->used_milli.count); i++)
        unshared_before -= room->used_milli.items[i] > 0;
    return unshared_before < (size_t)room->untouched ? CARD_MILLI : 0;
}

size_t gpu_room_untouched_card(const struct gpu_room *room)
{
    size_t card = 0;

    while (card < room->used_milli.count && room->used_milli.items[card])
        card++;
    return room->untouched ? card : NO_CARD;
}
