#include "core/gpu/policies.h"

#include <math.h>

enum { TOP = 100, QUARTER = TOP / 4, THIRD = TOP / 3, HALF = TOP / 2, TENTH_CARD_MILLI = 100 };

/* The paper's fragmentation weighs CPU and GPUs alone. */
#define ANY_MEMORY INT64_MAX

/* Returns the node's `choosing`. */
static uint64_t count_takers(const struct gpu_policy *policy, node_slot slot,
                             const struct gpu_room *room, struct takers *takers)
{
    const struct cache *cache = policy->cards->cache;
    uint64_t choosing =
        gpu_workload_choosing(policy->workload, cache->catalog, cache->nodes.items[slot].node);

    takers_count(takers, policy->workload, choosing, room->cpu_milli, ANY_MEMORY);
    return choosing;
}

struct node_outlook gpu_policy_outlook(const struct gpu_policy *policy, node_slot slot)
{
    if (policy->placement != GPU_PLACEMENT_FGD)
        return (struct node_outlook){0};

    struct gpu_room room = cards_room(policy->cards, slot);
    struct takers takers;
    uint64_t choosing = count_takers(policy, slot, &room, &takers);

    return (struct node_outlook){choosing, takers_use_of_room(&takers, &room)};
}

static double of_most_cpu(const struct gpu_policy *policy, int64_t milli)
{
    return (double)milli / (double)MAX(policy->most_cpu_milli, 1);
}

static double of_most_gpus(const struct gpu_policy *policy, int64_t milli)
{
    return (double)milli / (double)(MAX(policy->most_cards, 1) * CARD_MILLI);
}

/* The lower the mean of two fractions, the higher. */
static int32_t against_mean(double cpu, double gpu)
{
    return (int32_t)(TOP * fmin(fmax(1 - (cpu + gpu) / 2, 0), 1));
}

/* The node that has least left. */
static int32_t best_fit(const struct gpu_policy *policy, const struct gpu_room *room,
                        const struct pod_shape *shape)
{
    return against_mean(of_most_cpu(policy, room->cpu_milli - shape->requests.cpu_milli),
                        of_most_gpus(policy, room->free_milli - gpu_milli_of(shape)));
}

/* The smallest dot product of what is free and what is asked. */
static int32_t dot_product(const struct gpu_policy *policy, const struct gpu_room *room,
                           const struct pod_shape *shape)
{
    return against_mean(
        of_most_cpu(policy, room->cpu_milli) * of_most_cpu(policy, shape->requests.cpu_milli),
        of_most_gpus(policy, room->free_milli) * of_most_gpus(policy, gpu_milli_of(shape)));
}

/*
 * Pods that ask for as many whole cards go together, and so do those that share. Best is a node of
 * such pods alone, then a mixed one, an idle one and one of others; and among those the fuller.
 */
static int32_t clustering(const struct gpu_policy *policy, node_slot slot,
                          const struct gpu_room *room, const struct pod_shape *shape)
{
    bool has_alike = false;
    bool has_others = false;

    if (!gpu_milli_of(shape))
        return 0;
    FOR_EACH (pod, policy->cards->cache->nodes.items[slot].pods) {
        if (gpu_milli_of((*pod)->shape))
            *(whole_cards_of((*pod)->shape) == whole_cards_of(shape) ? &has_alike : &has_others) =
                true;
    }
    return HALF * has_alike + QUARTER * !has_others +
           (int32_t)(QUARTER * (1 - of_most_gpus(policy, room->free_milli)));
}

/* Best is a card that is in use, then an untouched one on a node in use, then a small idle node. */
static int32_t packing(const struct gpu_room *room, const struct pod_shape *shape)
{
    int64_t fullest_milli = 0;

    if (!gpu_milli_of(shape))
        return 0;
    if (room->untouched == room->cards)
        return (int32_t)MAX(THIRD - room->cards, 0);
    FOR_EACH (used, room->used_milli) {
        if (*used + shape->gpu_share_milli <= CARD_MILLI)
            fullest_milli = MAX(fullest_milli, *used);
    }
    if (fullest_milli && !whole_cards_of(shape))
        return (int32_t)(TOP - (CARD_MILLI - fullest_milli) / TENTH_CARD_MILLI);
    return (int32_t)MAX(HALF - MAX(whole_cards_of(shape), 1), THIRD);
}

struct card_choice {
    size_t card;
    int64_t use_change;
};

/* The card on which a share costs the takers least. */
static struct card_choice least_fragmenting(const struct takers *takers,
                                            const struct gpu_room *room, int64_t share_milli)
{
    struct card_choice best = {NO_CARD, INT64_MIN};
    int64_t untouched_milli = room->untouched * CARD_MILLI;

    for (size_t card = 0; card < room->used_milli.count; card++) {
        int64_t free_milli = CARD_MILLI - room->used_milli.items[card];

        if (free_milli == CARD_MILLI || free_milli < share_milli)
            continue;

        int64_t change =
            takers_use_of(takers, free_milli - share_milli) - takers_use_of(takers, free_milli);

        if (change > best.use_change)
            best = (struct card_choice){card, change};
    }

    int64_t change = takers_use_of(takers, untouched_milli - CARD_MILLI) +
                     takers_use_of(takers, CARD_MILLI - share_milli) -
                     takers_use_of(takers, untouched_milli);

    if (room->untouched && change > best.use_change)
        best = (struct card_choice){gpu_room_untouched_card(room), change};
    return best.card == NO_CARD ? (struct card_choice){NO_CARD, 0} : best;
}

/* Fragmentation gradient descent: the node whose fragmentation grows least. */
static int32_t gradient_descent(const struct gpu_workload *workload, const struct gpu_room *room,
                                struct node_outlook outlook, const struct pod_shape *shape)
{
    struct gpu_room after = *room;
    struct takers takers;

    after.untouched = MAX(after.untouched - whole_cards_of(shape), 0);
    takers_count(&takers, workload, outlook.choosing, after.cpu_milli - shape->requests.cpu_milli,
                 ANY_MEMORY);

    int64_t use_change = takers_use_of_room(&takers, &after) - outlook.use;

    if (shape->gpu_share_milli)
        use_change += least_fragmenting(&takers, &after, shape->gpu_share_milli).use_change;

    /* Fragmentation is what is free less what a pod could use; one without GPUs uses none. */
    double fall_milli = (double)gpu_milli_of(shape) + workload->gpu_pod_ratio * (double)use_change /
                                                          (double)MAX(workload->typical_pods, 1);

    return (int32_t)(TOP / (1 + exp(-fall_milli / CARD_MILLI)));
}

int32_t gpu_policy_score(const struct gpu_policy *policy, node_slot slot,
                         struct node_outlook outlook, const struct pod_shape *shape)
{
    struct gpu_room room = cards_room(policy->cards, slot);

    switch (policy->placement) {
    case GPU_PLACEMENT_DOT_PRODUCT:
        return dot_product(policy, &room, shape);
    case GPU_PLACEMENT_CLUSTERING:
        return clustering(policy, slot, &room, shape);
    case GPU_PLACEMENT_PACKING:
        return packing(&room, shape);
    case GPU_PLACEMENT_BEST_FIT:
        return best_fit(policy, &room, shape);
    case GPU_PLACEMENT_FGD:
        return gradient_descent(policy->workload, &room, outlook, shape);
    default:
        return 0;
    }
}

static bool shares_with_room(int64_t used_milli, int64_t share_milli)
{
    return used_milli && used_milli + share_milli <= CARD_MILLI;
}

static size_t random_card(const struct gpu_room *room, int64_t share_milli, uint64_t chance)
{
    uint64_t with_room = (uint64_t)room->untouched;

    FOR_EACH (used, room->used_milli)
        with_room += shares_with_room(*used, share_milli);

    uint64_t drawn = chance % MAX(with_room, 1);

    for (size_t card = 0; card < room->used_milli.count; card++) {
        if (shares_with_room(room->used_milli.items[card], share_milli) && !drawn--)
            return card;
    }
    return gpu_room_untouched_card(room);
}

size_t gpu_policy_card(const struct gpu_policy *policy, node_slot slot, int64_t share_milli,
                       uint64_t chance)
{
    struct gpu_room room = cards_room(policy->cards, slot);
    struct takers takers;

    if (policy->placement == GPU_PLACEMENT_RANDOM)
        return random_card(&room, share_milli, chance);
    if (policy->placement != GPU_PLACEMENT_FGD)
        return NO_CARD;
    count_takers(policy, slot, &room, &takers);
    return least_fragmenting(&takers, &room, share_milli).card;
}
