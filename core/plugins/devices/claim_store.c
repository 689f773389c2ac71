#include "core/plugins/devices/claim_store.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/base/error.h"

static struct cache *cache_of(const struct claim_store *store)
{
    return store->allocator.inventory->cache;
}

static const char *text_of(const struct claim_store *store, symbol name)
{
    return symbol_text(cache_of(store)->catalog, name);
}

PRINTF_LIKE(2) static bool refuse(struct text *message, const char *format, ...)
{
    char cause[ERROR_MESSAGE_BYTES];
    va_list arguments;

    if (!message)
        return false;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    text_append(message, cause);
    return false;
}

static bool find_claim(struct claim_store *store, const struct pod_claim *entry,
                       struct text *message)
{
    const struct pod *pod = store->pod;
    const char *namespace = text_of(store, pod->meta.namespace);
    symbol name = pod_claim_name(pod, entry);

    if (name == SYMBOL_ABSENT)
        return refuse(message, "pod \"%s/%s\": ResourceClaim not created yet", namespace,
                      pod->meta.name);
    if (name == SYMBOL_EMPTY)
        return true;

    const struct resource_claim *claim =
        inventory_claim(store->allocator.inventory, pod->meta.namespace, text_of(store, name));

    if (!claim)
        return refuse(message, "could not find ResourceClaim \"%s/%s\"", namespace,
                      text_of(store, name));
    if (claim->terminating)
        return refuse(message, "resourceclaim \"%s\" is being deleted", claim->meta.name);
    if (entry->template && !consumer_is_pod(claim->catalog, claim->owner, pod))
        return refuse(message,
                      "ResourceClaim %s/%s was not created for pod %s/%s (pod is not owner)",
                      namespace, claim->meta.name, namespace, pod->meta.name);
    FOR_EACH (known, store->claims) {
        if (*known == claim)
            return true;
    }
    vector_push(&store->claims, claim);
    return true;
}

bool claim_store_find(struct claim_store *store, const struct pod *pod, struct text *message)
{
    store->pod = pod;
    store->claims.count = 0;
    store->has_extended_resources = false;
    FOR_EACH (entry, pod->shape->resource_claims) {
        if (!find_claim(store, entry, message))
            return false;
    }
    FOR_EACH (scalar, pod->shape->requests.scalars) {
        if (device_class_for_resource(&cache_of(store)->objects, scalar->name))
            store->has_extended_resources = true;
    }
    return true;
}

static bool check_request(const struct claim_store *store, const struct resource_claim *claim,
                          const struct device_request *request, struct text *message)
{
    if (request->is_prioritized && !store->allocator.features->prioritized_lists)
        return refuse(message,
                      "resource claim %s/%s, request %s: has subrequests, but the "
                      "DRAPrioritizedList feature is disabled",
                      text_of(store, claim->meta.namespace), claim->meta.name,
                      text_of(store, request->name));
    FOR_EACH (ask, request->alternatives) {
        const char *class = text_of(store, ask->class);

        if (!store_get(&cache_of(store)->objects, KIND_DEVICE_CLASS, SYMBOL_EMPTY, class))
            return refuse(message, "request %s: device class %s does not exist",
                          text_of(store, ask->name), class);
    }
    return true;
}

bool claim_store_check(const struct claim_store *store, struct text *message)
{
    FOR_EACH (claim, store->claims) {
        if ((*claim)->allocated)
            continue;
        if (map_get(&store->allocator.inventory->pending, (*claim)->meta.uid))
            return refuse(message, "resource claim %s/%s is in the process of being allocated",
                          text_of(store, (*claim)->meta.namespace), (*claim)->meta.name);
        FOR_EACH (request, (*claim)->spec->requests) {
            if (!check_request(store, *claim, request, message))
                return false;
        }
    }
    return true;
}

/* One request for each resource, named after it. NULL if the node has them all itself. */
static const struct device_claim *extended_claim(const struct claim_store *store,
                                                 const struct node *node)
{
    struct cache *cache = cache_of(store);
    struct device_request requests[MOST_SCALARS_PER_POD];
    struct device_claim spec = {0};
    size_t count = 0;

    FOR_EACH (scalar, store->pod->shape->requests.scalars) {
        const struct device_class *class = device_class_for_resource(&cache->objects, scalar->name);

        if (!class || resources_get(&node->allocatable, scalar->name) ||
            count == COUNT_OF(requests))
            continue;

        struct device_ask ask = {scalar->name, symbol_intern(cache->catalog, class->meta.name),
                                 .count = (int32_t)MIN(scalar->amount, INT32_MAX)};

        requests[count] = (struct device_request){.name = scalar->name};
        slice_intern(cache->catalog, &requests[count].alternatives, &ask, 1);
        count++;
    }
    if (!count)
        return NULL;
    slice_intern(cache->catalog, &spec.requests, requests, count);
    return catalog_intern(cache->catalog, &spec, sizeof spec);
}

enum allocation_outcome claim_store_allocate(struct claim_store *store, const struct node *node)
{
    struct allocator *allocator = &store->allocator;
    const struct device_claim *extended =
        store->has_extended_resources ? extended_claim(store, node) : NULL;

    allocator->claims.count = 0;
    FOR_EACH (claim, store->claims) {
        if (!(*claim)->allocated)
            vector_push(&allocator->claims, (struct wanted_claim){(*claim)->spec, *claim});
    }
    if (extended)
        vector_push(&allocator->claims, (struct wanted_claim){extended});
    return allocator_run(allocator, node);
}

struct memo_key claim_store_key(const struct claim_store *store)
{
    /* A list as nested pairs, each interned: most pods have one claim, and need no pair. */
    const void *pair[2] = {NULL};

    FOR_EACH (claim, store->claims) {
        if ((*claim)->allocated)
            continue;
        if (pair[0])
            pair[1] = catalog_intern(cache_of(store)->catalog, pair, sizeof pair);
        pair[0] = (*claim)->spec;
    }
    return (struct memo_key){
        {pair[0], pair[1],
         store->has_extended_resources ? store->pod->shape->requests.scalars.items : NULL}};
}

void claim_store_free(struct claim_store *store)
{
    allocator_free(&store->allocator);
    vector_free(&store->claims);
}
