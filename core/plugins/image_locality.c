/* ImageLocality: prefers nodes that hold the pod's images, the more so the more nodes do. */
#include "core/plugins/plugins.h"

enum { BITS_PER_WORD = 64 };

static const int64_t LEAST_BYTES = INT64_C(23) << 20;
static const int64_t MOST_BYTES_PER_CONTAINER = INT64_C(1000) << 20;

struct image {
    int64_t size_bytes; /* as the first of its holders gave it */
    size_t holder_count;
    VECTOR(uint64_t) holders; /* a bit for each slot */
};

struct wanted_image {
    const struct image *image;
    int64_t worth_bytes;
};

struct image_locality {
    const struct cache *cache;
    bool counts_volumes; /* as containers, towards what earns the full score */
    struct map images;   /* by name */
    VECTOR(struct wanted_image) wanted;
};

static uint64_t bit_of(node_slot slot)
{
    return UINT64_C(1) << slot % BITS_PER_WORD;
}

static bool is_held_by(const struct image *image, node_slot slot)
{
    return slot / BITS_PER_WORD < image->holders.count &&
           (image->holders.items[slot / BITS_PER_WORD] & bit_of(slot));
}

static void image_destroy(void *value)
{
    struct image *image = value;

    vector_free(&image->holders);
    free(image);
}

static void add_holder(struct image_locality *plugin, const struct node_image *held, node_slot slot)
{
    struct image *image = map_get(&plugin->images, held->name);

    if (!image) {
        image = NEW(struct image);
        image->size_bytes = held->size_bytes;
        map_put(&plugin->images, held->name, image);
    }
    image->holder_count += !is_held_by(image, slot);
    vector_extend(&image->holders, (size_t)slot / BITS_PER_WORD + 1);
    image->holders.items[slot / BITS_PER_WORD] |= bit_of(slot);
}

static void remove_holder(struct image_locality *plugin, symbol name, node_slot slot)
{
    struct image *image = map_get(&plugin->images, name);

    if (!image || !is_held_by(image, slot))
        return;
    image->holders.items[slot / BITS_PER_WORD] &= ~bit_of(slot);
    if (!--image->holder_count)
        image_destroy(map_remove(&plugin->images, name));
}

static void track_node(void *context, node_slot slot, const struct node *old,
                       const struct node *new)
{
    if (old && new != NULL && SLICES_EQUAL(old->images, new->images))
        return;
    if (old) {
        FOR_EACH (held, old->images)
            remove_holder(context, held->name, slot);
    }
    if (new) {
        FOR_EACH (held, new->images)
            add_holder(context, held, slot);
    }
}

static void *create(const struct handle *handle)
{
    struct image_locality *plugin = NEW(struct image_locality);

    plugin->cache = handle->cache;
    plugin->counts_volumes = handle->config->features.image_volumes_raise_threshold;
    cache_subscribe(handle->cache, (struct cache_listener){plugin, track_node});
    return plugin;
}

static void destroy(void *self)
{
    struct image_locality *plugin = self;

    map_free_with(&plugin->images, image_destroy);
    vector_free(&plugin->wanted);
    free(plugin);
}

/* Adds the images that some node holds. Returns what a node with all of them has. */
static int64_t list_wanted(struct image_locality *plugin, struct symbols names, int64_t most_bytes)
{
    int64_t total_bytes = 0;

    FOR_EACH (name, names) {
        const struct image *image = map_get(&plugin->images, *name);

        if (!image)
            continue;

        double spread = (double)image->holder_count / (double)plugin->cache->node_count;
        int64_t worth_bytes = (int64_t)MIN((double)image->size_bytes * spread, (double)most_bytes);

        vector_push(&plugin->wanted, (struct wanted_image){image, worth_bytes});
        total_bytes += worth_bytes;
    }
    return total_bytes;
}

static int32_t score_of(int64_t held_bytes, int64_t most_bytes)
{
    int64_t above_least = MIN(MAX(held_bytes, LEAST_BYTES), most_bytes) - LEAST_BYTES;

    return (int32_t)(MAX_NODE_SCORE * above_least / (most_bytes - LEAST_BYTES));
}

static enum scoring score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores)
{
    struct image_locality *plugin = self;
    const struct pod_shape *shape = pod->shape;
    size_t sources =
        shape->images.count + (plugin->counts_volumes ? shape->volume_images.count : 0);
    int64_t most_bytes = MOST_BYTES_PER_CONTAINER * (int64_t)sources;

    plugin->wanted.count = 0;

    int64_t total_bytes = list_wanted(plugin, shape->images, most_bytes) +
                          list_wanted(plugin, shape->volume_images, most_bytes);
    int32_t best = total_bytes ? score_of(total_bytes, most_bytes) : 0;

    scores[0] = 0;
    if (!best)
        return SCORES_EQUAL;
    for (size_t i = 0; i < count; i++) {
        int64_t held_bytes = 0;

        FOR_EACH (wanted, plugin->wanted)
            held_bytes += is_held_by(wanted->image, slots[i]) * wanted->worth_bytes;
        /* Most nodes have all or none, and need no division. */
        if (held_bytes && held_bytes != total_bytes)
            scores[i] = score_of(held_bytes, most_bytes);
        else
            scores[i] = held_bytes ? best : 0;
    }
    return SCORES_WRITTEN;
}

const struct plugin image_locality_plugin = {
    .name = "ImageLocality",
    .create = create,
    .destroy = destroy,
    .score = score,
    .default_weight = 1,
};
