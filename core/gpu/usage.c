#include "core/gpu/usage.h"

enum gpu_part { ALLOCATED, WRONG_MODEL, SMALL_PIECES, STRANDED, USABLE, PART_COUNT };

static const char *const total_names[PART_COUNT] = {
    [ALLOCATED] = "gpu_allocated_ratio",
    [WRONG_MODEL] = "gpu_wrong_model_ratio",
    [SMALL_PIECES] = "gpu_small_pieces_ratio",
    [STRANDED] = "gpu_stranded_ratio",
    [USABLE] = "gpu_usable_ratio",
};

/* Adds thousandths of a GPU to each part. */
static void add_node(const struct gpu_workload *workload, uint64_t choosing,
                     const struct gpu_room *room, double parts[PART_COUNT])
{
    double pods = (double)workload->typical_pods;
    struct takers takers;

    takers_count(&takers, workload, choosing, INT64_MAX, INT64_MAX);

    double taken = (double)(room->free_milli * takers.among_first[workload->typical.count]) / pods;
    double large_enough = (double)takers_use_of_room(&takers, room) / pods;

    takers_count(&takers, workload, choosing, room->cpu_milli, room->memory_bytes);

    double usable = (double)takers_use_of_room(&takers, room) / pods;

    parts[ALLOCATED] += (double)(room->cards * CARD_MILLI - room->free_milli);
    parts[WRONG_MODEL] += (double)room->free_milli - taken;
    parts[SMALL_PIECES] += taken - large_enough;
    parts[STRANDED] += large_enough - usable;
    parts[USABLE] += usable;
}

void gpu_usage_record(struct cards *cards, struct gpu_workload *workload,
                      const struct recorder *recorder)
{
    struct cache *cache = cards->cache;
    double parts[PART_COUNT] = {0};
    double capacity_milli = 0;

    if (!workload->gpu_pods)
        return;
    gpu_workload_review(workload);
    FOR_EACH (slot, *cache_node_order(cache)) {
        struct gpu_room room = cards_room(cards, *slot);
        const struct node *node = cache->nodes.items[*slot].node;

        capacity_milli += (double)(room.cards * CARD_MILLI);
        if (room.cards)
            add_node(workload, gpu_workload_choosing(workload, cache->catalog, node), &room, parts);
    }
    for (size_t i = 0; capacity_milli > 0 && i < PART_COUNT; i++)
        recorder_emit(recorder,
                      &(struct record){RECORD_TOTAL, cards->clock->now_ns,
                                       .total = {total_names[i], parts[i] / capacity_milli}});
}
