#include "core/cache/node_order.h"

struct zone {
    struct list_link link;
    struct slot_list slots;
};

struct node_order {
    struct list zones;
    struct map zones_by_key;
    struct slot_list listed;
    bool stale;
    VECTOR(const struct slot_list *) unfinished; /* scratch for listing */
};

struct node_order *node_order_create(void)
{
    return NEW(struct node_order);
}

static void zone_destroy(void *value)
{
    struct zone *zone = value;

    vector_free(&zone->slots);
    free(zone);
}

void node_order_destroy(struct node_order *order)
{
    map_free_with(&order->zones_by_key, zone_destroy);
    vector_free(&order->listed);
    vector_free(&order->unfinished);
    free(order);
}

/* Upstream prefers the deprecated label, and treats a missing one as empty. */
static symbol either_label(const struct node *node, symbol deprecated, symbol current)
{
    symbol value = labels_get(node->labels, deprecated);

    if (value == SYMBOL_ABSENT)
        value = labels_get(node->labels, current);
    return value == SYMBOL_ABSENT ? SYMBOL_EMPTY : value;
}

static uint64_t zone_key(const struct node *node)
{
    uint64_t region = either_label(node, SYMBOL_BETA_REGION, SYMBOL_REGION);

    return region << 32 | either_label(node, SYMBOL_BETA_ZONE, SYMBOL_ZONE);
}

static void join_zone(struct node_order *order, uint64_t key, node_slot slot)
{
    struct zone *zone = map_get(&order->zones_by_key, key);

    if (!zone) {
        zone = NEW(struct zone);
        map_put(&order->zones_by_key, key, zone);
        list_append(&order->zones, &zone->link);
    }
    vector_push(&zone->slots, slot);
}

static void leave_zone(struct node_order *order, uint64_t key, node_slot slot)
{
    struct zone *zone = map_get(&order->zones_by_key, key);
    size_t position = 0;

    while (zone->slots.items[position] != slot)
        position++;
    vector_remove(&zone->slots, position);
    if (zone->slots.count)
        return;
    map_remove(&order->zones_by_key, key);
    list_remove(&order->zones, &zone->link);
    zone_destroy(zone);
}

void node_order_update(struct node_order *order, node_slot slot, const struct node *old,
                       const struct node *new)
{
    if (old && new != NULL && zone_key(old) == zone_key(new))
        return;
    if (old)
        leave_zone(order, zone_key(old), slot);
    if (new)
        join_zone(order, zone_key(new), slot);
    order->stale = true;
}

/* Lists the rounds from `first` to the end of the shortest zone, and returns the next round. */
static size_t list_full_rounds(struct node_order *order, size_t first)
{
    size_t width = order->unfinished.count;
    size_t end = SIZE_MAX;

    FOR_EACH (zone, order->unfinished)
        end = MIN(end, (*zone)->count);
    vector_reserve(&order->listed, order->listed.count + (end - first) * width);

    node_slot *rounds = order->listed.items + order->listed.count;

    order->listed.count += (end - first) * width;
    order->unfinished.count = 0;
    for (size_t column = 0; column < width; column++) {
        const struct slot_list *zone = order->unfinished.items[column];

        for (size_t round = first; round < end; round++)
            rounds[(round - first) * width + column] = zone->items[round];
        if (zone->count > end)
            order->unfinished.items[order->unfinished.count++] = zone;
    }
    return end;
}

const struct slot_list *node_order_list(struct node_order *order)
{
    if (!order->stale)
        return &order->listed;
    order->stale = false;
    order->listed.count = 0;
    LIST_FOR_EACH (link, order->zones)
        vector_push(&order->unfinished, &CONTAINER_OF(link, struct zone, link)->slots);
    for (size_t round = 0; order->unfinished.count;)
        round = list_full_rounds(order, round);
    return &order->listed;
}
