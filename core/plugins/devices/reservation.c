#include "core/plugins/devices/reservation.h"

#include "core/api/describe.h"

struct claim_binding {
    const struct resource_claim *claim; /* retained; with its devices, if `allocates` */
    bool allocates;
    bool is_new; /* the claim for extended resources, which PreBind creates */
};

struct reservation {
    VECTOR(struct claim_binding) bindings;
    size_t written;
    int calls_made; /* for the next binding */
    bool is_trial;
};

/* Confines the claim to the nodes that reach this device too. */
static void narrow_reach(struct catalog *catalog, struct node_reach *reach,
                         const struct stocked_device *stocked)
{
    const struct node_reach *own =
        stocked->slice->selects_per_device ? &stocked->device->reach : &stocked->slice->reach;

    if (reach->node || (!own->node && !own->terms.count) ||
        (!own->node && SLICES_EQUAL(own->terms, reach->terms)))
        return;
    if (own->node || !reach->terms.count) {
        *reach = *own;
        return;
    }

    /* The API server allows a slice just one term. */
    struct node_term both = {
        selector_with_all(catalog, reach->terms.items->labels, own->terms.items->labels),
        selector_with_all(catalog, reach->terms.items->fields, own->terms.items->fields),
    };

    slice_intern(catalog, &reach->terms, &both, 1);
}

static struct claim_binding binding_of(const struct allocator *allocator, const struct pod *pod,
                                       const struct wanted_claim *wanted)
{
    struct catalog *catalog = allocator->inventory->cache->catalog;
    struct resource_claim *claim =
        wanted->claim ? object_clone(wanted->claim)
                      : resource_claim_for(catalog, pod, "extended-resources", wanted->spec);
    struct allocated_device devices[MOST_DEVICES_PER_CLAIM];
    size_t count = 0;

    FOR_EACH (pick, allocator->picks) {
        const struct stocked_device *stocked = allocator->offer.items[pick->device];
        const struct device_ask *ask = pick->option->ask;

        if (pick->option->step->claim != wanted)
            continue;
        devices[count++] =
            (struct allocated_device){ask->name, stocked->pool->driver, stocked->pool->name,
                                      stocked->device->name, ask->admin_access};
        narrow_reach(catalog, &claim->reach, stocked);
    }
    resource_claim_set_devices(claim, devices, count);
    return (struct claim_binding){claim, true, !wanted->claim};
}

static void count_pending(struct device_inventory *inventory, const struct claim_binding *binding,
                          int delta)
{
    if (!binding->allocates)
        return;
    inventory_hold(inventory, binding->claim, delta);
    if (binding->is_new)
        return;
    if (delta > 0)
        map_put(&inventory->pending, binding->claim->meta.uid, (void *)binding->claim);
    else
        map_remove(&inventory->pending, binding->claim->meta.uid);
}

/* The filter has passed the node, but the cluster may have changed while the attempt took time. */
static bool allocate_again(const struct cache *cache, struct claim_store *store,
                           struct text *message)
{
    node_slot slot = cache_slot(cache, store->pod->node);

    if (!claim_store_check(store, message))
        return false;
    if (slot != NO_SLOT &&
        claim_store_allocate(store, cache->nodes.items[slot].node) == ALLOCATION_FOUND)
        return true;
    text_append(message, "the devices that were found for the pod are no longer available");
    return false;
}

enum status reservation_make(const struct handle *handle, struct claim_store *store,
                             const struct pod *pod, struct text *message)
{
    struct device_inventory *inventory = handle->cache->devices;

    if (!claim_store_find(store, pod, message))
        return STATUS_ERROR;
    if (claim_store_is_empty(store) || map_get(&inventory->reservations, pod->meta.uid))
        return STATUS_SUCCESS;
    if (!allocate_again(handle->cache, store, message))
        return STATUS_ERROR;

    struct reservation *reservation = NEW(struct reservation);

    reservation->is_trial = handle->trials->open;
    FOR_EACH (claim, store->claims) {
        if ((*claim)->allocated && !resource_claim_is_reserved_for(*claim, pod))
            vector_push(&reservation->bindings, (struct claim_binding){object_retain(*claim)});
    }
    FOR_EACH (wanted, store->allocator.claims)
        vector_push(&reservation->bindings, binding_of(&store->allocator, pod, wanted));
    FOR_EACH (binding, reservation->bindings)
        count_pending(inventory, binding, 1);
    map_put(&inventory->reservations, pod->meta.uid, reservation);
    return STATUS_SUCCESS;
}

static const struct resource_claim *current_of(const struct handle *handle,
                                               const struct resource_claim *claim)
{
    return as_resource_claim(handle->client->get(handle->client->context, claim));
}

/* Why the binding cannot be written over the claim as it is now; or NULL. */
static const char *conflict_with(const struct claim_binding *binding,
                                 const struct resource_claim *current)
{
    if (!current || current->terminating || current->meta.uid != binding->claim->meta.uid)
        return "got deleted in the meantime";
    if (current->allocated == binding->allocates)
        return current->allocated ? "got allocated elsewhere in the meantime"
                                  : "got deallocated in the meantime";
    return current->reserved_for.count < MOST_CONSUMERS ? NULL : "is reserved for too many pods";
}

static bool write_binding(const struct handle *handle, const struct claim_binding *binding,
                          const struct pod *pod, struct text *message)
{
    const struct api_client *client = handle->client;
    const struct resource_claim *claim = binding->claim;
    const struct resource_claim *current = binding->is_new ? claim : current_of(handle, claim);
    const char *conflict = conflict_with(binding, current);

    if (conflict) {
        text_append(message, "running PreBind plugin \"DynamicResources\": claim ");
        describe_object(message, handle->catalog, claim);
        text_printf(message, " %s", conflict);
        return false;
    }

    struct resource_claim *next = object_clone(current);

    if (binding->allocates) {
        next->allocated = next->has_finalizer = true;
        next->reach = claim->reach;
        resource_claim_set_devices(next, claim->devices.items, claim->devices.count);
    }
    resource_claim_reserve_for(next, pod);

    bool is_written = client->update(client->context, next) == HTTP_OK ||
                      client->create(client->context, next) == HTTP_CREATED;

    if (is_written) {
        inventory_assume(handle->cache->devices, current_of(handle, next));
        count_pending(handle->cache->devices, binding, -1);
    }
    object_release(next);
    return is_written;
}

/* The status; before it the finalizer; and around them a new claim's creation and the pod's note.
 */
static int calls_for(const struct claim_binding *binding)
{
    return 1 + (binding->allocates && !binding->claim->has_finalizer) + (binding->is_new ? 2 : 0);
}

static void reservation_destroy(void *value)
{
    struct reservation *reservation = value;

    FOR_EACH (binding, reservation->bindings)
        object_release(binding->claim);
    vector_free(&reservation->bindings);
    free(reservation);
}

enum status reservation_write(const struct handle *handle, const struct pod *pod, int64_t *retry_ns,
                              struct text *message)
{
    struct reservation *reservation = map_get(&handle->cache->devices->reservations, pod->meta.uid);

    for (; reservation && reservation->written < reservation->bindings.count;
         reservation->written++) {
        const struct claim_binding *binding = &reservation->bindings.items[reservation->written];

        if (reservation->calls_made++ < calls_for(binding)) {
            *retry_ns = AFTER_AN_API_CALL;
            return STATUS_WAIT;
        }
        if (!write_binding(handle, binding, pod, message))
            return STATUS_ERROR;
        reservation->calls_made = 0;
    }
    return STATUS_SUCCESS;
}

/* A claim keeps the devices that were written for it, as upstream's does. */
static void take_back(const struct handle *handle, const struct claim_binding *binding,
                      const struct pod *pod)
{
    const struct resource_claim *current = current_of(handle, binding->claim);

    if (!current || !resource_claim_is_reserved_for(current, pod))
        return;

    struct resource_claim *next = object_clone(current);

    resource_claim_unreserve_for(next, pod);
    if (binding->is_new)
        resource_claim_deallocate(next);
    handle->client->update(handle->client->context, next);
    object_release(next);
}

void reservation_cancel(const struct handle *handle, const struct pod *pod)
{
    struct device_inventory *inventory = handle->cache->devices;
    struct reservation *reservation = map_remove(&inventory->reservations, pod->meta.uid);

    if (!reservation)
        return;
    for (size_t i = 0; i < reservation->bindings.count; i++) {
        if (i < reservation->written)
            take_back(handle, &reservation->bindings.items[i], pod);
        else
            count_pending(inventory, &reservation->bindings.items[i], -1);
    }
    reservation_destroy(reservation);
}

void reservation_cancel_trial(const struct handle *handle, const struct pod *pod)
{
    const struct reservation *reservation =
        map_get(&handle->cache->devices->reservations, pod->meta.uid);

    if (reservation && reservation->is_trial)
        reservation_cancel(handle, pod);
}

void reservation_forget(const struct handle *handle, const struct pod *pod)
{
    struct reservation *reservation =
        map_remove(&handle->cache->devices->reservations, pod->meta.uid);

    if (reservation)
        reservation_destroy(reservation);
}

void reservations_free(struct device_inventory *inventory)
{
    map_free_with(&inventory->reservations, reservation_destroy);
    inventory->reservations = (struct map){0};
}
