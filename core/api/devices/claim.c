#include "core/api/devices/claim.h"

static void count_list(const struct resource_claim *claim, const void *items, int change)
{
    if (items)
        catalog_count_reference(claim->catalog, items, change);
}

static void count_consumers(const struct resource_claim *claim, int change)
{
    FOR_EACH (consumer, claim->reserved_for)
        symbol_count_reference(claim->catalog, consumer->name, change);
    count_list(claim, claim->reserved_for.items, change);
}

void resource_claim_count_references(const void *object, int change)
{
    const struct resource_claim *claim = as_resource_claim(object);

    if (claim->owner.name)
        symbol_count_reference(claim->catalog, claim->owner.name, change);
    count_list(claim, claim->devices.items, change);
    count_consumers(claim, change);
}

static struct claim_consumer consumer_of(struct catalog *catalog, const struct pod *pod)
{
    return (struct claim_consumer){pod->meta.uid, symbol_intern_transient(catalog, pod->meta.name)};
}

struct resource_claim *resource_claim_for(struct catalog *catalog, const struct pod *pod,
                                          const char *entry, const struct device_claim *spec)
{
    struct text name = {0};

    text_append(&name, pod->meta.name);
    text_append(&name, "-");
    text_append(&name, entry);
    text_append(&name, "-");
    object_name_append_suffix(&name, pod->meta.uid);

    struct resource_claim *claim =
        object_new(KIND_RESOURCE_CLAIM, sizeof *claim, pod->meta.namespace, name.items);

    claim->catalog = catalog;
    claim->spec = spec;
    resource_claim_set_owner(claim, consumer_of(catalog, pod));
    text_free(&name);
    return claim;
}

void resource_claim_set_owner(struct resource_claim *claim, struct claim_consumer owner)
{
    symbol_count_reference(claim->catalog, owner.name, 1);
    symbol_count_reference(claim->catalog, claim->owner.name, -1);
    claim->owner = owner;
}

void resource_claim_set_devices(struct resource_claim *claim,
                                const struct allocated_device *devices, size_t count)
{
    const void *items = catalog_intern_transient(claim->catalog, devices, count * sizeof *devices);

    count_list(claim, items, 1);
    count_list(claim, claim->devices.items, -1);
    claim->devices.items = items;
    claim->devices.count = count;
}

void resource_claim_set_consumers(struct resource_claim *claim,
                                  const struct claim_consumer *consumers, size_t count)
{
    const struct resource_claim before = *claim;

    claim->reserved_for.items =
        catalog_intern_transient(claim->catalog, consumers, count * sizeof *consumers);
    claim->reserved_for.count = count;
    count_consumers(claim, 1);
    count_consumers(&before, -1);
}

static void set_reservation(struct resource_claim *claim, const struct pod *pod, bool reserved)
{
    VECTOR(struct claim_consumer) consumers = {0};

    FOR_EACH (consumer, claim->reserved_for) {
        if (!consumer_is_pod(claim->catalog, *consumer, pod))
            vector_push(&consumers, *consumer);
    }
    if (reserved)
        vector_push(&consumers, consumer_of(claim->catalog, pod));
    resource_claim_set_consumers(claim, consumers.items, consumers.count);
    vector_free(&consumers);
}

void resource_claim_reserve_for(struct resource_claim *claim, const struct pod *pod)
{
    set_reservation(claim, pod, true);
}

void resource_claim_unreserve_for(struct resource_claim *claim, const struct pod *pod)
{
    set_reservation(claim, pod, false);
}

void resource_claim_deallocate(struct resource_claim *claim)
{
    claim->allocated = false;
    claim->reach = (struct node_reach){0};
    resource_claim_set_devices(claim, NULL, 0);
    resource_claim_set_consumers(claim, NULL, 0);
}

bool consumer_is_pod(const struct catalog *catalog, struct claim_consumer consumer,
                     const struct pod *pod)
{
    return consumer.uid ? consumer.uid == pod->meta.uid
                        : strcmp(symbol_text(catalog, consumer.name), pod->meta.name) == 0;
}

bool resource_claim_is_reserved_for(const struct resource_claim *claim, const struct pod *pod)
{
    FOR_EACH (consumer, claim->reserved_for) {
        if (consumer_is_pod(claim->catalog, *consumer, pod))
            return true;
    }
    return false;
}

bool resource_claim_statuses_equal(const struct resource_claim *a, const struct resource_claim *b)
{
    return a->allocated == b->allocated && memcmp(&a->reach, &b->reach, sizeof a->reach) == 0 &&
           SLICES_EQUAL(a->devices, b->devices) && SLICES_EQUAL(a->reserved_for, b->reserved_for);
}
