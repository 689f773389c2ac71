#include "core/cache/indexes/attachments.h"

#include "core/cache/tally.h"

/* Objects of two kinds may share a key, which only makes a node be worked out once more. */
static uint64_t key_of(symbol scope, symbol name)
{
    return (uint64_t)scope << 32 | name;
}

static void forget_node(struct attachment_index *index, node_slot slot)
{
    if (slot < index->nodes.count)
        index->nodes.items[slot].known = false;
}

static void readers_destroy(void *readers)
{
    tally_free(readers);
    free(readers);
}

static void track_node(void *context, node_slot slot, const struct node *old,
                       const struct node *new)
{
    if (!old || !new)
        forget_node(context, slot);
}

void attachment_index_move_pod(struct attachment_index *index, node_slot slot,
                               const struct pod *pod, int delta)
{
    if (!pod->shape->volumes.count)
        return;
    vector_extend(&index->nodes, (size_t)slot + 1);
    index->nodes.items[slot].pod_volumes += delta * (int32_t)pod->shape->volumes.count;
    forget_node(index, slot);
}

static void track_pod(void *context, node_slot slot, const struct pod *pod, int delta)
{
    attachment_index_move_pod(context, slot, pod, delta);
}

static void track_object(void *context, const struct object *old, const struct object *new)
{
    struct attachment_index *index = context;
    const struct object *either = latest_version(old, new);
    struct tally_entry reader;

    if (new != NULL &&new->kind == KIND_CSI_NODE) {
        FOR_EACH (limit, as_csi_node(new)->limits)
            index->lowest_limit = MIN(index->lowest_limit, limit->count);
    }
    if (!index->readers.count)
        return;

    symbol name = symbol_find(index->cache->catalog, either->name);
    struct tally *readers = map_remove(&index->readers, key_of(either->namespace, name));

    if (!readers)
        return;
    for (size_t position = 0; tally_next(readers, &position, &reader);)
        forget_node(index, reader.index);
    readers_destroy(readers);
}

void attachment_index_init(struct attachment_index *index, struct cache *cache)
{
    *index = (struct attachment_index){cache, .lowest_limit = INT32_MAX};
    cache_subscribe(cache, (struct cache_listener){index, track_node, track_pod, track_object});
}

void attachment_index_free(struct attachment_index *index)
{
    FOR_EACH (node, index->nodes)
        vector_free(&node->attached);
    vector_free(&index->nodes);
    map_free_with(&index->readers, readers_destroy);
}

/* The object, or NULL. Unless `reader` is NO_SLOT, that slot is forgotten when it changes. */
static const void *read_object(struct attachment_index *index, node_slot reader, enum kind kind,
                               symbol scope, symbol name)
{
    const struct cache *cache = index->cache;

    if (name == SYMBOL_EMPTY || name == SYMBOL_ABSENT)
        return NULL;
    if (reader != NO_SLOT) {
        struct tally *readers = map_get(&index->readers, key_of(scope, name));

        if (!readers) {
            readers = NEW(struct tally);
            map_put(&index->readers, key_of(scope, name), readers);
        }
        if (tally_add(readers, reader, 1) > 1)
            tally_add(readers, reader, -1);
    }
    return store_get(&cache->objects, kind, scope, symbol_text(cache->catalog, name));
}

/* Its driver is SYMBOL_EMPTY if the claim counts towards no limit. */
static struct attachment attachment_of(struct attachment_index *index, node_slot reader,
                                       symbol scope, symbol claim_name)
{
    const struct claim *claim = read_object(index, reader, KIND_CLAIM, scope, claim_name);

    if (!claim)
        return (struct attachment){0};

    const struct volume *volume =
        read_object(index, reader, KIND_VOLUME, SYMBOL_EMPTY, claim->volume);

    if (volume)
        return (struct attachment){volume->handle ? volume->driver : SYMBOL_EMPTY, volume->handle};

    const struct storage_class *class =
        read_object(index, reader, KIND_STORAGE_CLASS, SYMBOL_EMPTY, claim->spec.class);

    return (struct attachment){class ? class->provisioner : SYMBOL_EMPTY,
                               .claim_uid = claim->meta.uid};
}

static void add_attachments(struct attachment_index *index, node_slot reader,
                            const struct pod_shape *shape, struct attachments *list)
{
    FOR_EACH (volume, shape->volumes) {
        if (!pod_volume_is_claim(volume))
            continue;

        struct attachment attachment = attachment_of(index, reader, shape->namespace, volume->name);

        if (attachment.driver != SYMBOL_EMPTY && !attachments_include(list, &attachment))
            vector_push(list, attachment);
    }
}

void attachments_of_shape(struct attachment_index *index, const struct pod_shape *shape,
                          struct attachments *list)
{
    list->count = 0;
    add_attachments(index, NO_SLOT, shape, list);
}

const struct node_attachments *attachments_of_node(struct attachment_index *index, node_slot slot)
{
    if (slot >= index->nodes.count)
        vector_extend(&index->nodes, (size_t)slot + 1);

    struct node_attachments *node = &index->nodes.items[slot];

    if (node->known && index->cache->catalog->takes_shortcuts)
        return node;

    const struct node_info *info = &index->cache->nodes.items[slot];
    const struct csi_node *csi_node =
        read_object(index, slot, KIND_CSI_NODE, SYMBOL_EMPTY, info->name);

    node->known = true;
    node->limits.items = csi_node ? csi_node->limits.items : NULL;
    node->limits.count = csi_node ? csi_node->limits.count : 0;
    node->attached.count = 0;
    for (size_t i = 0; node->limits.count && i < info->pods.count; i++)
        add_attachments(index, slot, info->pods.items[i]->shape, &node->attached);
    return node;
}
