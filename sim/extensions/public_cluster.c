/* The functions of include/schedsim/plugin.h that read the cluster. A wrong kind gives 0 or NULL.
 */
#include <string.h>

#include "core/gpu/cards.h"
#include "sim/extensions/libraries.h"
#include "sim/extensions/loaded_plugin.h"

static struct cache *cache_of(const schedsim *run)
{
    return run->handle.cache;
}

static const struct node_info *info_of(const schedsim *run, const schedsim_object *node)
{
    node_slot slot = slot_of(run, node);

    return slot == NO_SLOT ? NULL : &cache_of(run)->nodes.items[slot];
}

static const schedsim_object *node_named(const schedsim *run, symbol name)
{
    node_slot slot = name == SYMBOL_ABSENT ? NO_SLOT : cache_slot(cache_of(run), name);

    return slot == NO_SLOT ? NULL : node_in(run, slot);
}

int64_t schedsim_now_ns(schedsim *run)
{
    return run->handle.clock->now_ns;
}

const char *schedsim_name(schedsim *run, const schedsim_object *object)
{
    (void)run;
    return object ? meta_of(object)->name : NULL;
}

const char *schedsim_namespace(schedsim *run, const schedsim_object *object)
{
    return object ? symbol_text(cache_of(run)->catalog, meta_of(object)->namespace) : NULL;
}

int64_t schedsim_created_ns(schedsim *run, const schedsim_object *object)
{
    (void)run;
    return object ? meta_of(object)->created_ns : 0;
}

const schedsim_object *schedsim_find(schedsim *run, const char *kind, const char *space,
                                     const char *name)
{
    enum kind known = KIND_POD;

    if (!known_kind_from_name(kind, &known))
        return NULL;
    report_read(run, (struct plugin_read){READS_OBJECT, known, name, space});
    if (known == KIND_NODE)
        return node_named(run, lookup(run, name));
    return store_get(&cache_of(run)->objects, known,
                     known_kind_is_namespaced(known) ? lookup(run, space ? space : "default")
                                                     : SYMBOL_EMPTY,
                     name);
}

bool schedsim_read_amount(const char *quantity, const char *resource, int64_t *amount)
{
    struct value written = {.key = resource, .text = quantity, .type = VALUE_STRING};

    return quantity &&
           value_read_quantity(&written, strcmp(resource, "cpu") == 0, amount, &(struct error){0});
}

int32_t schedsim_pod_priority(schedsim *run, const schedsim_object *pod)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    (void)run;
    return known ? known->shape->priority : 0;
}

static int64_t request_of(const struct pod *pod, symbol resource)
{
    return resource == SYMBOL_PODS ? 1 : resources_get(&pod->shape->requests, resource);
}

int64_t schedsim_pod_request(schedsim *run, const schedsim_object *pod, const char *resource)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    report_read(run, (struct plugin_read){READS_RESOURCE, KIND_POD, resource});
    return known ? request_of(known, lookup(run, resource)) : 0;
}

bool schedsim_pod_is_terminating(schedsim *run, const schedsim_object *pod)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    (void)run;
    return known && pod_is_terminating(known);
}

int64_t schedsim_pod_start_ns(schedsim *run, const schedsim_object *pod)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    (void)run;
    return known ? known->start_ns : NEVER;
}

const schedsim_object *schedsim_pod_node(schedsim *run, const schedsim_object *pod)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    return known ? node_named(run, known->node ? known->node : known->nominated_node) : NULL;
}

int64_t schedsim_node_allocatable(schedsim *run, const schedsim_object *node, const char *resource)
{
    const struct node *known = if_kind(node, KIND_NODE);
    symbol name = lookup(run, resource);

    report_read(run, (struct plugin_read){READS_RESOURCE, KIND_NODE, resource});
    if (!known)
        return 0;
    return name == SYMBOL_PODS ? known->pod_limit : resources_get(&known->allocatable, name);
}

int64_t schedsim_node_requested(schedsim *run, const schedsim_object *node, const char *resource)
{
    const struct node_info *info = info_of(run, node);
    symbol name = lookup(run, resource);
    int64_t sum = 0;

    report_read(run, (struct plugin_read){READS_RESOURCE, KIND_POD, resource});
    for (size_t i = 0; info && i < info->pods.count; i++)
        sum += request_of(info->pods.items[i], name);
    return sum;
}

int64_t schedsim_pod_gpu_share(schedsim *run, const schedsim_object *pod)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    (void)run;
    return known ? known->shape->gpu_share_milli : 0;
}

size_t schedsim_pod_card(schedsim *run, const schedsim_object *pod)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    return known ? cards_card_of(run->handle.cards, known) : NO_CARD;
}

int64_t schedsim_card_free(schedsim *run, const schedsim_object *node, size_t card)
{
    node_slot slot = slot_of(run, node);
    struct gpu_room room =
        slot == NO_SLOT ? (struct gpu_room){0} : cards_room(run->handle.cards, slot);

    report_read(run, (struct plugin_read){READS_RESOURCE, KIND_NODE,
                                          symbol_text(run->handle.catalog, SYMBOL_GPU)});
    return card < (size_t)room.cards ? gpu_room_on_card(&room, card) : -1;
}

const schedsim_object *schedsim_node_at(schedsim *run, size_t index)
{
    const struct slot_list *order = cache_node_order(cache_of(run));

    return index < order->count ? node_in(run, order->items[index]) : NULL;
}

const schedsim_object *schedsim_pod_on(schedsim *run, const schedsim_object *node, size_t index)
{
    const struct node_info *info = info_of(run, node);

    return info && index < info->pods.count ? as_public(info->pods.items[index]) : NULL;
}

const schedsim_object *schedsim_object_at(schedsim *run, const char *kind, size_t index)
{
    enum kind known = KIND_POD;

    if (!known_kind_from_name(kind, &known))
        return NULL;
    report_read(run, (struct plugin_read){READS_OBJECT, known});
    if (known == KIND_NODE)
        return schedsim_node_at(run, index);

    struct public_objects *listed = &run->listed[known];

    if (!index) {
        listed->count = 0;
        LIST_FOR_EACH (link, cache_of(run)->objects.of_kind[known])
            vector_push(listed, as_public(store_object_at(link)));
    }
    return index < listed->count ? listed->items[index] : NULL;
}

static int by_uid(const void *a, const void *b)
{
    return COMPARE((*(const struct pod *const *)a)->meta.uid,
                   (*(const struct pod *const *)b)->meta.uid);
}

const schedsim_object *schedsim_waiting_pod_at(schedsim *run, size_t index)
{
    if (!index) {
        run->waiting.count = 0;
        run->handle.loop->list_pending(run->handle.scheduler, &run->waiting);
        vector_sort(&run->waiting, by_uid);
    }
    return index < run->waiting.count ? as_public(run->waiting.items[index]) : NULL;
}
