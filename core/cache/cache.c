#include "core/cache/cache.h"

#include <assert.h>
#include <string.h>

#include "core/cache/node_order.h"

static void report_object(struct store *store, const struct object *old, const struct object *new)
{
    FOR_EACH (listener, CONTAINER_OF(store, struct cache, objects)->listeners) {
        if (listener->object_changed)
            listener->object_changed(listener->context, old, new);
    }
}

void cache_init(struct cache *cache, struct catalog *catalog)
{
    *cache = (struct cache){.catalog = catalog, .order = node_order_create()};
    cache->objects.changed = report_object;
}

void cache_free(struct cache *cache)
{
    FOR_EACH (info, cache->nodes) {
        FOR_EACH (pod, info->pods)
            object_release(*pod);
        vector_free(&info->pods);
        vector_free(&info->host_ports);
        object_release(info->node);
    }
    FOR_EACH (column, cache->scalars) {
        vector_free(&(*column)->allocatable);
        vector_free(&(*column)->requested);
        free(*column);
    }
    vector_free(&cache->nodes);
    vector_free(&cache->loads);
    store_free(&cache->objects);
    map_free(&cache->pods);
    vector_free(&cache->scalars);
    map_free(&cache->scalars_by_name);
    vector_free(&cache->slot_after_name);
    vector_free(&cache->free_slots);
    vector_free(&cache->listeners);
    node_order_destroy(cache->order);
}

void cache_subscribe(struct cache *cache, struct cache_listener listener)
{
    vector_push(&cache->listeners, listener);
}

static void cover_every_slot(const struct cache *cache, struct scalar_column *column)
{
    vector_extend(&column->allocatable, cache->nodes.count);
    vector_extend(&column->requested, cache->nodes.count);
}

/* Made when it is first wanted, since each node may offer resources that no pod asks for. */
static struct scalar_column *column_for(struct cache *cache, symbol name)
{
    struct scalar_column *column = map_get(&cache->scalars_by_name, name);

    if (!column) {
        column = NEW(struct scalar_column);
        cover_every_slot(cache, column);
        for (size_t slot = 0; slot < cache->nodes.count; slot++) {
            const struct node *node = cache->nodes.items[slot].node;

            column->allocatable.items[slot] = node ? resources_get(&node->allocatable, name) : 0;
        }
        map_put(&cache->scalars_by_name, name, column);
        vector_push(&cache->scalars, column);
    }
    return column;
}

const struct scalar_column *cache_scalar(struct cache *cache, symbol name)
{
    return column_for(cache, name);
}

/* The slot of this name, whether or not its node exists; or NO_SLOT. */
static node_slot find_slot(const struct cache *cache, symbol name)
{
    return name < cache->slot_after_name.count ? cache->slot_after_name.items[name] - 1 : NO_SLOT;
}

static node_slot append_slot(struct cache *cache)
{
    vector_push(&cache->nodes, (struct node_info){0});
    vector_push(&cache->loads, (struct node_load){.lowest_priority = INT32_MAX});
    FOR_EACH (column, cache->scalars)
        cover_every_slot(cache, *column);
    return (node_slot)cache->nodes.count - 1;
}

static node_slot claim_slot(struct cache *cache, symbol name)
{
    node_slot slot = find_slot(cache, name);

    if (slot != NO_SLOT)
        return slot;
    slot = cache->free_slots.count ? vector_pop(&cache->free_slots) : append_slot(cache);
    cache->nodes.items[slot].name = name;
    vector_extend(&cache->slot_after_name, (size_t)name + 1);
    cache->slot_after_name.items[name] = slot + 1;
    return slot;
}

static void free_slot_if_unused(struct cache *cache, node_slot slot)
{
    const struct node_info *info = &cache->nodes.items[slot];

    if (info->node || info->pods.count)
        return;
    cache->slot_after_name.items[info->name] = 0;
    vector_push(&cache->free_slots, slot);
}

node_slot cache_slot(const struct cache *cache, symbol name)
{
    node_slot slot = find_slot(cache, name);

    return slot != NO_SLOT && cache->nodes.items[slot].node ? slot : NO_SLOT;
}

node_slot cache_slot_of_pod(const struct cache *cache, const struct pod *pod)
{
    return find_slot(cache, pod->node);
}

const struct slot_list *cache_node_order(struct cache *cache)
{
    return node_order_list(cache->order);
}

static void set_scalars(struct cache *cache, node_slot slot, const struct node *node, bool offers)
{
    FOR_EACH (scalar, node->allocatable.scalars) {
        struct scalar_column *column = map_get(&cache->scalars_by_name, scalar->name);

        if (column)
            column->allocatable.items[slot] = offers ? scalar->amount : 0;
    }
}

static void set_allocatable(struct cache *cache, node_slot slot, const struct node *old,
                            const struct node *new)
{
    struct node_load *load = &cache->loads.items[slot];

    if (old)
        set_scalars(cache, slot, old, false);
    if (new)
        set_scalars(cache, slot, new, true);
    load->allocatable[LOAD_CPU] = new ? (double)new->allocatable.cpu_milli : 0;
    load->allocatable[LOAD_MEMORY] = new ? (double)new->allocatable.memory_bytes : 0;
    load->pod_limit = new ? (int32_t)MIN(new->pod_limit, INT32_MAX) : 0;
}

static void replace_node(struct cache *cache, node_slot slot, const struct node *new)
{
    const struct node *old = cache->nodes.items[slot].node;

    cache->nodes.items[slot].node = object_retain(new);
    cache->node_count = cache->node_count + (new != NULL) - (old != NULL);
    set_allocatable(cache, slot, old, new);
    node_order_update(cache->order, slot, old, new);
    cache->revision++;
    FOR_EACH (listener, cache->listeners) {
        if (listener->node_changed)
            listener->node_changed(listener->context, slot, old, new);
    }
    object_release(old);
}

void cache_put_node(struct cache *cache, const struct node *node)
{
    replace_node(cache, claim_slot(cache, node->name), node);
}

void cache_remove_node(struct cache *cache, symbol name)
{
    node_slot slot = cache_slot(cache, name);

    if (slot == NO_SLOT)
        return;
    replace_node(cache, slot, NULL);
    free_slot_if_unused(cache, slot);
}

/* Wraps, so that taking a pod off always undoes putting it on. */
static uint64_t add_to(int64_t *sum, int64_t amount, int delta)
{
    *sum = (int64_t)((uint64_t)*sum + (uint64_t)(amount * delta));
    return (uint64_t)*sum;
}

/* From the end, where a trial's latest pod is. */
static size_t position_of(const struct pod_list *pods, const struct pod *pod)
{
    size_t position = pods->count;

    while (position && pods->items[position - 1] != pod)
        position--;
    assert(position);
    return position - 1;
}

static void move_host_port(struct node_info *info, const struct host_port *port, int delta)
{
    size_t position = 0;

    if (delta > 0) {
        vector_push(&info->host_ports, *port);
        return;
    }
    while (memcmp(&info->host_ports.items[position], port, sizeof *port) != 0)
        position++;
    vector_swap_remove(&info->host_ports, position);
}

void cache_try_pod(struct cache *cache, node_slot slot, const struct pod *pod, int delta)
{
    struct node_info *info = &cache->nodes.items[slot];
    struct node_load *load = &cache->loads.items[slot];
    const struct pod_shape *shape = pod->shape;
    const int64_t requested[] = {shape->requests.cpu_milli, shape->requests.memory_bytes};
    const int64_t scored[] = {shape->placed_cpu_milli, shape->placed_memory_bytes};

    if (delta > 0)
        vector_push(&info->pods, pod);
    else
        vector_swap_remove(&info->pods, position_of(&info->pods, pod));
    for (size_t i = 0; i < LOAD_RESOURCES; i++) {
        load->requested[i] = (double)add_to(&info->requested[i], requested[i], delta);
        load->scored[i] = (double)add_to(&info->scored[i], scored[i], delta);
    }
    load->pod_count += delta;
    load->host_port_pods += shape->host_ports.count ? delta : 0;
    FOR_EACH (port, shape->host_ports)
        move_host_port(info, port, delta);
    FOR_EACH (scalar, shape->requests.scalars)
        add_to(&column_for(cache, scalar->name)->requested.items[slot], scalar->amount, delta);
}

static void count_priority(struct node_info *info, struct node_load *load, int32_t priority)
{
    if (priority < load->lowest_priority) {
        load->lowest_priority = priority;
        info->pods_at_lowest_priority = 0;
    }
    info->pods_at_lowest_priority += priority == load->lowest_priority;
}

static void discount_priority(struct node_info *info, struct node_load *load, int32_t priority)
{
    if (priority != load->lowest_priority || --info->pods_at_lowest_priority)
        return;
    load->lowest_priority = INT32_MAX;
    FOR_EACH (pod, info->pods)
        count_priority(info, load, (*pod)->shape->priority);
}

static void move_pod(struct cache *cache, node_slot slot, const struct pod *pod, int delta)
{
    struct node_info *info = &cache->nodes.items[slot];
    struct node_load *load = &cache->loads.items[slot];

    cache_try_pod(cache, slot, pod, delta);
    info->terminating_pods += pod_is_terminating(pod) ? delta : 0;
    if (delta > 0)
        count_priority(info, load, pod->shape->priority);
    else
        discount_priority(info, load, pod->shape->priority);
    cache->revision++;
    FOR_EACH (listener, cache->listeners) {
        if (listener->pod_changed)
            listener->pod_changed(listener->context, slot, pod, delta);
    }
}

static bool same_to_listeners(const struct pod *a, const struct pod *b)
{
    return a->shape == b->shape && a->node == b->node &&
           pod_is_terminating(a) == pod_is_terminating(b);
}

void cache_put_pod(struct cache *cache, const struct pod *pod)
{
    const struct pod *old = cache_pod(cache, pod->meta.uid);

    assert(pod_is_assigned(pod));
    object_retain(pod);
    if (old && same_to_listeners(old, pod)) {
        struct pod_list *pods = &cache->nodes.items[find_slot(cache, pod->node)].pods;

        pods->items[position_of(pods, old)] = pod;
        object_release(map_put(&cache->pods, pod->meta.uid, (void *)pod));
        return;
    }
    if (old)
        cache_remove_pod(cache, pod->meta.uid);
    map_put(&cache->pods, pod->meta.uid, (void *)pod);
    move_pod(cache, claim_slot(cache, pod->node), pod, 1);
}

void cache_remove_pod(struct cache *cache, uint64_t uid)
{
    const struct pod *pod = map_remove(&cache->pods, uid);

    if (!pod)
        return;

    node_slot slot = find_slot(cache, pod->node);

    move_pod(cache, slot, pod, -1);
    free_slot_if_unused(cache, slot);
    object_release(pod);
}

const struct pod *cache_pod(const struct cache *cache, uint64_t uid)
{
    return map_get(&cache->pods, uid);
}
