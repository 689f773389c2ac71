#include "core/plugins/volumes/volume_binder.h"

#include <string.h>

#include "core/plugins/volumes/volume_rules.h"

#define POLL_NS SECOND_NS

/* Both objects are retained, in the versions that the scheduler wants. */
struct binding {
    const struct claim *claim;
    const struct volume *volume; /* NULL while provisioning */
};

struct reservation {
    VECTOR(struct binding) bindings;
    int64_t deadline_ns; /* NEVER until the bindings are written */
};

/* The assumed version of an object in the cache, or else the object. Accepts NULL. */
static const void *as_assumed(const struct volume_binder *binder, const void *object)
{
    const void *assumed =
        object ? map_get(&binder->assumed, ((const struct object *)object)->uid) : NULL;

    return assumed ? assumed : object;
}

/* Never 0. Two volumes may share a number, which only makes the memo forget more. */
static uint32_t offer_of(const struct volume *volume)
{
    return (uint32_t)(volume->meta.uid % INT32_MAX) + 1;
}

/* A volume that goes matters only where it was the offer; one that comes may serve anywhere. */
static void update_offers(struct volume_binder *binder, const struct volume *old,
                          const struct volume *new)
{
    if (new &&new->claim_name == SYMBOL_EMPTY)
        node_memo_forget_all(binder->offers);
    else if (old && old->claim_name == SYMBOL_EMPTY)
        node_memo_forget_value(binder->offers, offer_of(old));
}

/* Shows `next` in place of whatever is shown for `cached`. Either may be NULL. */
static void replace_shown(struct volume_binder *binder, const struct object *cached,
                          const struct object *next)
{
    const struct object *shown = as_assumed(binder, cached);

    if ((next ? next : cached)->kind == KIND_VOLUME) {
        volume_index_update(&binder->volumes, as_volume(shown), as_volume(next));
        update_offers(binder, as_volume(shown), as_volume(next));
    }
    if (shown != cached)
        object_release(map_remove(&binder->assumed, cached->uid));
}

static void track_object(void *context, const struct object *old, const struct object *new)
{
    replace_shown(context, old, new);
}

static const struct object *cached_version(const struct volume_binder *binder,
                                           const struct object *object)
{
    const struct object *cached =
        store_get(&binder->handle->cache->objects, object->kind, object->namespace, object->name);

    return cached && cached->uid == object->uid ? cached : NULL;
}

static void assume(struct volume_binder *binder, const struct object *edited)
{
    replace_shown(binder, cached_version(binder, edited), edited);
    map_put(&binder->assumed, edited->uid, (void *)object_retain(edited));
}

static void forget(struct volume_binder *binder, const struct object *edited)
{
    if (map_get(&binder->assumed, edited->uid) != edited)
        return;

    const struct object *cached = cached_version(binder, edited);

    replace_shown(binder, cached, cached);
}

void volume_binder_init(struct volume_binder *binder, const struct handle *handle)
{
    *binder = (struct volume_binder){handle, .offers = node_memo_create(handle->cache)};
    cache_subscribe(handle->cache, (struct cache_listener){binder, .object_changed = track_object});
}

static void reservation_destroy(void *value)
{
    struct reservation *reservation = value;

    FOR_EACH (binding, reservation->bindings) {
        object_release(binding->claim);
        object_release(binding->volume);
    }
    vector_free(&reservation->bindings);
    free(reservation);
}

void volume_binder_free(struct volume_binder *binder)
{
    const struct object *assumed;

    MAP_FOR_EACH (assumed, &binder->assumed)
        object_release(assumed);
    map_free(&binder->assumed);
    map_free_with(&binder->reservations, reservation_destroy);
    volume_index_free(&binder->volumes);
    node_memo_destroy(binder->offers);
    vector_free(&binder->bound);
    vector_free(&binder->open);
    vector_free(&binder->taken);
}

static void add_open_claim(struct volume_binder *binder, const struct claim *claim,
                           const struct storage_class *class)
{
    const struct volume *reserved =
        volume_index_reserved(&binder->volumes, binder->handle->catalog, claim);
    struct open_claim open = {claim, class,
                              reserved && reserved->class == claim->spec.class ? reserved : NULL};
    size_t position = binder->open.count;

    FOR_EACH (listed, binder->open) {
        if (listed->claim == claim)
            return;
    }
    vector_push(&binder->open, open);
    for (; position; position--) {
        if (binder->open.items[position - 1].claim->spec.size_bytes <= claim->spec.size_bytes)
            break;
        binder->open.items[position] = binder->open.items[position - 1];
    }
    binder->open.items[position] = open;
}

static void sort_claim(struct volume_binder *binder, const struct claim *claim)
{
    const struct cache *cache = binder->handle->cache;

    if (claim_is_bound(claim)) {
        vector_push(&binder->bound, cache_volume(cache, claim->volume));
        return;
    }

    const struct storage_class *class = cache_class_of(cache, claim);

    if (class && class->waits_for_consumer && claim->volume == SYMBOL_EMPTY)
        add_open_claim(binder, claim, class);
    else
        binder->has_unbound_immediate = true;
}

void volume_binder_look_at(struct volume_binder *binder, const struct pod *pod)
{
    binder->bound.count = 0;
    binder->open.count = 0;
    binder->has_unbound_immediate = false;
    FOR_EACH (volume, pod->shape->volumes) {
        if (!pod_volume_is_claim(volume))
            continue;

        const struct claim *claim =
            cache_claim(binder->handle->cache, pod->shape->namespace, volume->name);

        if (claim)
            sort_claim(binder, as_assumed(binder, claim));
    }
}

static const struct volume *match(const struct volume_binder *binder, const struct open_claim *open,
                                  const struct node *node)
{
    const struct catalog *catalog = binder->handle->catalog;

    if (open->claim->selected_node != SYMBOL_EMPTY)
        return NULL;
    if (open->reserved)
        return volume_reaches(catalog, open->reserved, node) ? open->reserved : NULL;
    return volume_index_smallest(&binder->volumes, catalog, open->claim, node, binder->taken);
}

static bool can_provision(const struct catalog *catalog, const struct open_claim *open,
                          const struct node *node)
{
    symbol selected = open->claim->selected_node;

    return open->class->provisions && (selected == SYMBOL_EMPTY || selected == node->name) &&
           node_terms_match(catalog, open->class->allowed_topologies, node->name, node->labels);
}

bool volume_binder_plan(struct volume_binder *binder, const struct node *node)
{
    binder->taken.count = 0;
    FOR_EACH (open, binder->open) {
        open->volume = match(binder, open, node);
        if (open->volume)
            vector_push(&binder->taken, open->volume);
        else if (!can_provision(binder->handle->catalog, open, node))
            return false;
    }
    return true;
}

struct memo_row volume_binder_offers(struct volume_binder *binder)
{
    const struct open_claim *open = binder->open.items;

    if (binder->open.count != 1 || open->reserved || open->claim->selected_node != SYMBOL_EMPTY)
        return (struct memo_row){NULL};
    if (memcmp(&binder->offered_spec, &open->claim->spec, sizeof binder->offered_spec) != 0)
        node_memo_forget_all(binder->offers);
    binder->offered_spec = open->claim->spec;
    return node_memo_row(binder->offers, (struct memo_key){0});
}

static uint32_t find_offer(void *self, const struct pod_shape *shape, node_slot slot)
{
    struct volume_binder *binder = self;

    (void)shape;
    binder->taken.count = 0;

    const struct volume *volume =
        match(binder, binder->open.items, binder->handle->cache->nodes.items[slot].node);

    return volume ? offer_of(volume) : 0;
}

bool volume_binder_can_plan(struct volume_binder *binder, struct memo_row offers, node_slot slot)
{
    const struct cache *cache = binder->handle->cache;

    if (!offers.cells)
        return volume_binder_plan(binder, cache->nodes.items[slot].node);
    return memo_value(offers, slot, find_offer, binder, NULL) ||
           can_provision(cache->catalog, binder->open.items, cache->nodes.items[slot].node);
}

/* The one of its objects that the scheduler changes. */
static const struct object *edited_by(const struct binding *binding)
{
    return binding->volume ? &binding->volume->meta : &binding->claim->meta;
}

static struct binding binding_for(struct catalog *catalog, const struct open_claim *open,
                                  symbol node)
{
    struct claim *claim = object_clone(open->claim);

    if (open->volume)
        return (struct binding){claim, volume_reserve_for(catalog, open->volume, claim)};
    claim->selected_node = node;
    return (struct binding){claim};
}

static const struct node *node_of(const struct cache *cache, const struct pod *pod)
{
    node_slot slot = cache_slot(cache, pod->node);

    return slot == NO_SLOT ? NULL : cache->nodes.items[slot].node;
}

enum status volume_binder_reserve(void *self, const struct pod *pod, struct text *message)
{
    struct volume_binder *binder = self;

    volume_binder_look_at(binder, pod);
    if (!binder->open.count)
        return STATUS_SUCCESS;

    const struct node *node = node_of(binder->handle->cache, pod);

    if (!node || !volume_binder_plan(binder, node)) {
        text_append(message, "the volumes that were found for the pod are no longer available");
        return STATUS_ERROR;
    }

    struct reservation *reservation = NEW(struct reservation);

    reservation->deadline_ns = NEVER;
    FOR_EACH (open, binder->open)
        vector_push(&reservation->bindings, binding_for(binder->handle->catalog, open, pod->node));
    FOR_EACH (binding, reservation->bindings)
        assume(binder, edited_by(binding));
    map_put(&binder->reservations, pod->meta.uid, reservation);
    return STATUS_SUCCESS;
}

void volume_binder_unreserve(void *self, const struct pod *pod)
{
    struct volume_binder *binder = self;
    struct reservation *reservation = map_remove(&binder->reservations, pod->meta.uid);

    if (!reservation)
        return;
    FOR_EACH (binding, reservation->bindings)
        forget(binder, edited_by(binding));
    reservation_destroy(reservation);
}

static enum status fail(struct text *message, const char *cause, const struct object *subject)
{
    text_printf(message, "binding volumes: %s \"%s\"", cause, subject->name);
    return STATUS_ERROR;
}

/* Whether the watch shows what the scheduler wants, as when another pod shares the claim. */
static bool is_in_place(const struct volume_binder *binder, const struct binding *binding)
{
    const void *cached = cached_version(binder, edited_by(binding));

    if (!cached)
        return false;
    return binding->volume ? volume_is_reserved_for(binder->handle->catalog, cached, binding->claim)
                           : as_claim(cached)->selected_node == binding->claim->selected_node;
}

static bool is_assumed(const struct volume_binder *binder, const struct binding *binding)
{
    return map_get(&binder->assumed, edited_by(binding)->uid) != NULL;
}

static enum status write_bindings(struct volume_binder *binder, struct reservation *reservation,
                                  struct text *message)
{
    const struct api_client *client = binder->handle->client;

    FOR_EACH (binding, reservation->bindings) {
        const struct object *edited = edited_by(binding);

        if (is_in_place(binder, binding))
            continue;
        if (!is_assumed(binder, binding) || client->update(client->context, edited) != HTTP_OK)
            return fail(message, "the object has been modified:", edited);
    }
    reservation->deadline_ns =
        binder->handle->clock->now_ns + binder->handle->args->bind_timeout_ns;
    return STATUS_WAIT;
}

static enum status check_binding(const struct volume_binder *binder, const struct binding *binding,
                                 const struct node *node, struct text *message)
{
    const struct claim *claim = (const void *)cached_version(binder, &binding->claim->meta);

    if (!claim)
        return fail(message, "failed to check binding of deleted PVC", &binding->claim->meta);
    if (!is_in_place(binder, binding)) {
        if (is_assumed(binder, binding))
            return STATUS_WAIT;
        return fail(message,
                    binding->volume ? "ClaimRef got reset for pv" : "provisioning failed for PVC",
                    edited_by(binding));
    }

    const struct volume *volume = cache_volume(binder->handle->cache, claim->volume);

    if (volume && !volume_reaches(binder->handle->catalog, volume, node))
        return fail(message, "the node does not match the node affinity of pv", &volume->meta);
    return volume && claim_is_bound(claim) ? STATUS_SUCCESS : STATUS_WAIT;
}

static enum status check_bindings(const struct volume_binder *binder,
                                  const struct reservation *reservation, const struct pod *pod,
                                  struct text *message)
{
    const struct node *node = node_of(binder->handle->cache, pod);
    enum status status = STATUS_SUCCESS;

    if (!node)
        return fail(message, "failed to get the node of pod", &pod->meta);
    FOR_EACH (binding, reservation->bindings) {
        if (status == STATUS_SUCCESS)
            status = check_binding(binder, binding, node, message);
    }
    if (status != STATUS_WAIT || binder->handle->clock->now_ns < reservation->deadline_ns)
        return status;
    text_append(message, "binding volumes: context deadline exceeded");
    return STATUS_ERROR;
}

enum status volume_binder_pre_bind(void *self, const struct pod *pod, int64_t *retry_ns,
                                   struct text *message)
{
    struct volume_binder *binder = self;
    struct reservation *reservation = map_get(&binder->reservations, pod->meta.uid);

    if (!reservation)
        return STATUS_SUCCESS;
    *retry_ns = POLL_NS;
    if (reservation->deadline_ns == NEVER)
        return write_bindings(binder, reservation, message);

    enum status status = check_bindings(binder, reservation, pod, message);

    if (status == STATUS_SUCCESS)
        volume_binder_unreserve(binder, pod);
    return status;
}
