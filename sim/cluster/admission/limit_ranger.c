#include "sim/cluster/admission/limit_ranger.h"

#include "core/api/describe.h"
#include "core/api/volume.h"
#include "sim/manifests/pods/amounts.h"
#include "sim/values/scalar.h"

struct namespace_ranges {
    VECTOR_OF(const struct limit_range *); /* retained */
    struct map
        defaulted; /* specs, by the address of what was written: a template's pods share one */
};

/* What a range is held against, in thousandths or NOT_WRITTEN. */
struct measured {
    const char *subject; /* "container", "a pod" or "a claim" */
    const char *name;    /* a container's; otherwise empty */
    int64_t request;
    int64_t limit;
};

static void free_ranges(void *value)
{
    struct namespace_ranges *ranges = value;

    FOR_EACH (range, *ranges)
        object_release(*range);
    vector_free(ranges);
    map_free(&ranges->defaulted);
    free(ranges);
}

void limit_ranger_free(struct limit_ranger *ranger)
{
    map_free_with(&ranger->by_namespace, free_ranges);
}

void limit_ranger_observe(struct limit_ranger *ranger, const struct limit_range *old,
                          const struct limit_range *new)
{
    symbol namespace = as_limit_range(latest_version(old, new))->meta.namespace;
    struct namespace_ranges *ranges = map_get(&ranger->by_namespace, namespace);

    if (!ranges) {
        ranges = NEW(struct namespace_ranges);
        map_put(&ranger->by_namespace, namespace, ranges);
    }
    map_free(&ranges->defaulted);
    for (size_t i = 0; i < ranges->count; i++) {
        if (ranges->items[i] == old) {
            object_release(old);
            vector_remove(ranges, i);
        }
    }
    if (new)
        vector_push(ranges, object_retain(new));
    if (!ranges->count)
        free_ranges(map_remove(&ranger->by_namespace, namespace));
}

bool limit_ranger_acts_in(const struct limit_ranger *ranger, symbol namespace)
{
    return map_get(&ranger->by_namespace, namespace);
}

/* The API server has already taken a missing request from a limit that was written. */
static const struct value *with_defaults(const struct world *world, const struct value *container,
                                         const struct resource_range *range)
{
    struct arena *arena = &world->decoder->arena;
    const char *resource = world_text(world, range->resource);
    bool lacks_limit = container_amount(container, BOUND_LIMIT, resource) == NOT_WRITTEN;
    bool lacks_request = container_amount(container, BOUND_REQUEST, resource) == NOT_WRITTEN;

    if (lacks_limit && range->default_limit != SYMBOL_EMPTY)
        container = container_with_amount(arena, container, BOUND_LIMIT, resource,
                                          world_text(world, range->default_limit));
    if (lacks_request && range->default_request != SYMBOL_EMPTY)
        container = container_with_amount(arena, container, BOUND_REQUEST, resource,
                                          world_text(world, range->default_request));
    return container;
}

struct defaulting {
    const struct world *world;
    const struct namespace_ranges *ranges;
};

static const struct value *default_container(const struct value *container, const void *context)
{
    const struct defaulting *defaulting = context;

    FOR_EACH (object, *defaulting->ranges) {
        FOR_EACH (range, (*object)->ranges)
            container = with_defaults(defaulting->world, container, range);
    }
    return container;
}

/* A pod of a trace or a generator is one container, which leaves out what it asks none of. */
static void default_bare_shape(struct world *world, const struct namespace_ranges *ranges,
                               struct pod *pod)
{
    struct pod_shape draft = *pod->shape;
    struct resources requests = draft.requests;
    int64_t amount = 0;

    FOR_EACH (object, *ranges) {
        FOR_EACH (range, (*object)->ranges) {
            if (!resources_get(&requests, range->resource) &&
                quantity_parse(world_text(world, range->default_request),
                               range->resource == SYMBOL_CPU, &amount) == PARSE_OK)
                resources_set(world->catalog, &requests, range->resource, amount);
        }
    }
    if (requests.scalars.count <= MOST_SCALARS_PER_POD &&
        resources_exceed(&requests, &draft.requests)) {
        shape_set_requests(&draft, requests);
        pod_reshape(world->catalog, pod, &draft);
    }
}

void limit_ranger_set_defaults(struct limit_ranger *ranger, struct pod *pod)
{
    struct world *world = ranger->world;
    struct namespace_ranges *ranges = map_get(&ranger->by_namespace, pod->meta.namespace);
    const struct value *written = ranges ? pod_spec(pod) : NULL;

    if (ranges && !written)
        default_bare_shape(world, ranges, pod);
    if (!written)
        return;

    const struct value *spec = map_get(&ranges->defaulted, (uintptr_t)written);

    if (!spec) {
        spec = spec_with_containers(&world->decoder->arena, written, default_container,
                                    &(struct defaulting){world, ranges});
        map_put(&ranges->defaulted, (uintptr_t)written, (void *)spec);
    }
    if (spec != written)
        pod_take_containers(world->decoder, pod, spec, world->error);
}

static void write_exact(struct text *text, const struct catalog *catalog,
                        const struct resource_range *range, int64_t thousandths)
{
    symbol unit = range->type == LIMIT_CLAIM ? SYMBOL_EPHEMERAL_STORAGE : range->resource;

    describe_quantity(text, catalog, unit,
                      unit == SYMBOL_CPU ? thousandths : thousandths / THOUSANDTHS);
}

/* Ends a cause with `, but container main asks for 2 and has no limit`. */
static void write_measured(struct text *text, const struct catalog *catalog,
                           const struct resource_range *range, const struct measured *measured)
{
    text_printf(text, ", but %s%s%s asks for ", measured->subject, *measured->name ? " " : "",
                measured->name);
    if (measured->request == NOT_WRITTEN)
        text_append(text, "none");
    else
        write_exact(text, catalog, range, measured->request);
    if (measured->limit == NOT_WRITTEN) {
        text_append(text, " and has no limit");
    } else if (measured->limit != measured->request) {
        text_append(text, " and has a limit of ");
        write_exact(text, catalog, range, measured->limit);
    }
}

static bool is_within(const struct world *world, const struct limit_range *object,
                      const struct resource_range *range, struct measured measured,
                      struct barrier *barrier)
{
    const char *resource = world_text(world, range->resource);
    int64_t request = measured.request;
    int64_t limit = measured.limit;
    bool too_small = range->min != NOT_WRITTEN &&
                     (request < range->min || (limit != NOT_WRITTEN && limit < range->min));
    bool too_large =
        range->max != NOT_WRITTEN && (limit == NOT_WRITTEN || MAX(request, limit) > range->max);
    bool too_wide = range->max_ratio != NOT_WRITTEN &&
                    (request <= 0 || limit <= 0 ||
                     (__int128_t)limit * THOUSANDTHS > (__int128_t)range->max_ratio * request);
    /* No range refuses this: it makes the pod invalid. */
    bool above_default =
        range->default_limit != SYMBOL_EMPTY && limit != NOT_WRITTEN && request > limit;

    if (!too_small && !too_large && !too_wide && !above_default)
        return true;
    barrier_name(barrier, world->catalog, &object->meta);
    if (above_default) {
        text_printf(&barrier->cause, " gives a default limit of %s %s",
                    world_text(world, range->default_limit), resource);
    } else if (too_small || too_large) {
        text_append(&barrier->cause, too_small ? " needs at least " : " allows at most ");
        write_exact(&barrier->cause, world->catalog, range, too_small ? range->min : range->max);
        text_printf(&barrier->cause, " %s", resource);
    } else {
        text_printf(&barrier->cause, " allows a %s limit of at most %g times the request", resource,
                    (double)range->max_ratio / THOUSANDTHS);
    }
    write_measured(&barrier->cause, world->catalog, range, &measured);
    return false;
}

static bool pod_is_within(const struct world *world, const struct limit_range *object,
                          const struct resource_range *range, const struct pod *pod,
                          struct barrier *barrier)
{
    const struct value *spec = pod_spec(pod);
    const char *resource = world_text(world, range->resource);

    if (!spec) {
        int64_t amount = resources_get(&pod->shape->requests, range->resource) *
                         (range->resource == SYMBOL_CPU ? 1 : THOUSANDTHS);

        return is_within(world, object, range, (struct measured){"a pod", "", amount, amount},
                         barrier);
    }
    if (range->type == LIMIT_POD)
        return is_within(world, object, range,
                         (struct measured){"a pod", "", spec_amount(spec, BOUND_REQUEST, resource),
                                           spec_amount(spec, BOUND_LIMIT, resource)},
                         barrier);
    for (const char *const *list = CONTAINER_LISTS; *list; list++) {
        FOR_EACH (container, value_items(value_get(spec, *list))) {
            struct measured measured = {"container", value_text(value_get(container, "name"), ""),
                                        container_amount(container, BOUND_REQUEST, resource),
                                        container_amount(container, BOUND_LIMIT, resource)};

            if (!is_within(world, object, range, measured, barrier))
                return false;
        }
    }
    return true;
}

static bool object_is_within(const struct world *world, const struct limit_range *object,
                             const struct resource_range *range, const struct object *subject,
                             struct barrier *barrier)
{
    if (range->type != LIMIT_CLAIM)
        return subject->kind != KIND_POD ||
               pod_is_within(world, object, range, as_pod(subject), barrier);
    if (subject->kind != KIND_CLAIM || strcmp(world_text(world, range->resource), "storage") != 0)
        return true;

    int64_t size = as_claim(subject)->spec.size_bytes * THOUSANDTHS;

    return is_within(world, object, range, (struct measured){"a claim", "", size, size}, barrier);
}

bool limit_ranger_allows(const struct limit_ranger *ranger, const struct object *object,
                         struct barrier *barrier)
{
    const struct namespace_ranges *ranges = map_get(&ranger->by_namespace, object->namespace);

    for (size_t i = 0; ranges && i < ranges->count; i++) {
        FOR_EACH (range, ranges->items[i]->ranges) {
            if (!object_is_within(ranger->world, ranges->items[i], range, object, barrier))
                return false;
        }
    }
    return true;
}
