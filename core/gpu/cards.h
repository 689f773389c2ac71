/*
 * Which GPU each sharing pod is on. A node has as many cards as its allocatable nvidia.com/gpu.
 * Only shared cards are told apart: pods that request whole cards take any of the others.
 */
#ifndef SCHEDSIM_CORE_GPU_CARDS_H
#define SCHEDSIM_CORE_GPU_CARDS_H

#include "core/cache/cache.h"

enum { CARD_MILLI = 1000 };
#define NO_CARD SIZE_MAX

struct shared_cards {
    VECTOR(int64_t) used_milli; /* by card; 0 for one that is not shared now */
    VECTOR(struct seat) seats;
};

struct cards {
    struct cache *cache;
    const struct clock *clock;
    VECTOR(struct shared_cards) nodes; /* by slot; see `cards_cover_slots` */
    bool in_use;                       /* some pod has asked for a share */
    struct map vacancies;              /* by UID */
    int64_t vacancies_ns;
};

/* What is free on a node. It lasts until the cache changes. */
struct gpu_room {
    int64_t cpu_milli;
    int64_t memory_bytes;
    int64_t cards;             /* in all */
    int64_t untouched;         /* cards that no pod is on */
    int64_t free_milli;        /* on all cards */
    SLICE(int64_t) used_milli; /* as in struct shared_cards */
};

/* It subscribes to the cache, and must not move. A pod goes on the fullest card that has room. */
void cards_init(struct cards *cards, struct cache *cache, const struct clock *clock);
void cards_free(struct cards *cards);
/* Gives `nodes` an item for every slot. */
void cards_cover_slots(struct cards *cards);
/* Follows a trial of the cache. A placed pod is put back on the card that it was taken off. */
void cards_try_pod(struct cards *cards, node_slot slot, const struct pod *pod, int delta);

/* The slot's node must exist. */
struct gpu_room cards_room(struct cards *cards, node_slot slot);
/* NO_CARD unless the pod is placed and shares one. */
size_t cards_card_of(const struct cards *cards, const struct pod *pod);

/*
 * Moves a sharing pod that has just been assumed to the card that `choose` returns, if that has
 * room. `choose` sees the cards without the pod's share. The first choice for a pod stands, and a
 * gang's member stays where its trial had it.
 */
void cards_choose(struct cards *cards, const struct pod *pod,
                  size_t (*choose)(void *context, const struct pod *pod, node_slot slot),
                  void *context);

/* Of the card with this number; 0 for one that a pod has whole. */
int64_t gpu_room_on_card(const struct gpu_room *room, size_t card);
/* The number of an untouched card, or NO_CARD. */
size_t gpu_room_untouched_card(const struct gpu_room *room);

static inline int64_t whole_cards_of(const struct pod_shape *shape)
{
    return resources_get(&shape->requests, SYMBOL_GPU);
}

/* Larger numbers of cards count as this, so that thousandths of them can be summed. */
enum { MOST_COUNTED_CARDS = 1 << 20 };

/* Whole cards and the share together. */
static inline int64_t gpu_milli_of(const struct pod_shape *shape)
{
    return MIN(whole_cards_of(shape), MOST_COUNTED_CARDS) * CARD_MILLI + shape->gpu_share_milli;
}

#endif
