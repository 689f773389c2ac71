/*
 * What a pod requests: the larger of its containers with all sidecars, and of each init container
 * with the sidecars before it; replaced by a pod-level request; plus overhead. Each resource is
 * summed on its own, in thousandths, and rounded up only at the end.
 */
#include <string.h>

#include "sim/manifests/pods/amounts.h"
#include "sim/manifests/pods/gated_fields.h"
#include "sim/manifests/readers.h"
#include "sim/values/scalar.h"

/* What NodeResourcesFit scores for a container that requests none, in thousandths. */
#define CPU_STAND_IN 100
#define MEMORY_STAND_IN ((INT64_C(200) << 20) * THOUSANDTHS)

typedef __int128_t amount_sum;

struct request_reader {
    struct decoder *decoder;
    struct error *error;
    const struct value *spec;
    const struct value *status; /* NULL to go by the spec alone */
    bool drops_pod_level;
    symbol scalars[MOST_SCALARS_PER_POD];
    size_t scalar_count;
    const char *resource; /* the one being summed */
    enum bound bound;
    bool requested; /* some container has named it */
    bool omitted;   /* some container has not */
};

struct totals {
    int64_t requested;
    int64_t scored;
    int64_t placed;
};

/* Errors stay in the reader, to be seen once the sum is done. */
static int64_t amount_in(const struct request_reader *reader, const struct value *map)
{
    int64_t amount = NOT_WRITTEN;

    value_read_exact_quantity(value_get(map, reader->resource), &amount, reader->error);
    return amount;
}

static int64_t request_or_limit(const struct request_reader *reader, const struct value *resources)
{
    int64_t amount = reader->bound == BOUND_REQUEST
                         ? amount_in(reader, value_get(resources, "requests"))
                         : NOT_WRITTEN;

    return amount != NOT_WRITTEN ? amount : amount_in(reader, value_get(resources, "limits"));
}

static bool resize_is_infeasible(const struct value *status)
{
    const struct value *pending =
        manifest_find_item(value_get(status, "conditions"), "type", "PodResizePending");

    return strcmp(value_text(value_get(pending, "reason"), ""), "Infeasible") == 0;
}

/* During a resize a container counts as the larger of what it asks for and what it has. */
static int64_t with_status(const struct request_reader *reader, const struct value *container,
                           const char *statuses, int64_t asked)
{
    const struct value *status = manifest_find_item(value_get(reader->status, statuses), "name",
                                                    value_text(value_get(container, "name"), ""));

    if (!value_get(status, "resources"))
        return asked;

    int64_t applied = amount_in(reader, value_at(status, "resources.requests"));
    int64_t allocated = amount_in(reader, value_get(status, "allocatedResources"));
    int64_t held = MAX(applied, allocated);

    return resize_is_infeasible(reader->status) ? held : MAX(asked, held);
}

/* `statuses` names the list in which a container that goes on running is reported, or is NULL. */
static int64_t counted_amount(struct request_reader *reader, const struct value *container,
                              const char *statuses, int64_t stand_in)
{
    int64_t amount = request_or_limit(reader, value_get(container, "resources"));

    if (reader->status && statuses)
        amount = with_status(reader, container, statuses, amount);
    reader->requested |= amount != NOT_WRITTEN;
    reader->omitted |= amount == NOT_WRITTEN;
    return amount == NOT_WRITTEN ? stand_in : amount;
}

static amount_sum sum_containers(struct request_reader *reader, int64_t stand_in)
{
    amount_sum running = 0;
    amount_sum peak = 0;

    FOR_EACH (container, value_items(value_get(reader->spec, "initContainers"))) {
        bool sidecar = container_is_sidecar(container);
        int64_t amount =
            counted_amount(reader, container, sidecar ? "initContainerStatuses" : NULL, stand_in);

        peak = MAX(peak, running + amount);
        running += sidecar ? amount : 0;
    }
    FOR_EACH (container, value_items(value_get(reader->spec, "containers")))
        running += counted_amount(reader, container, "containerStatuses", stand_in);
    return MAX(running, peak);
}

/* Sidecars count towards the init containers alone, which share one stand-in with them. */
static amount_sum sum_with_sidecars_as_init(struct request_reader reader, int64_t stand_in)
{
    amount_sum sidecars = 0;
    amount_sum running = 0;
    amount_sum peak = 0;
    bool sidecars_ask = false;

    FOR_EACH (container, value_items(value_get(reader.spec, "initContainers"))) {
        reader.requested = sidecars_ask;

        amount_sum amount = sidecars + counted_amount(&reader, container, NULL, 0);

        peak = MAX(peak, reader.requested ? amount : stand_in);
        if (container_is_sidecar(container)) {
            sidecars = amount;
            sidecars_ask = reader.requested;
        }
    }
    FOR_EACH (container, value_items(value_get(reader.spec, "containers")))
        running += counted_amount(&reader, container, "containerStatuses", stand_in);
    return MAX(running, peak);
}

/*
 * Given any pod-level limit, a missing request is the containers' sum, or else the limit. The API
 * server fills it in at creation, so no status bears on it.
 */
static amount_sum pod_level_amount(struct request_reader reader)
{
    const struct value *resources = value_get(reader.spec, "resources");
    bool huge_pages = strncmp(reader.resource, "hugepages-", strlen("hugepages-")) == 0;

    if (!resources || reader.drops_pod_level ||
        (!huge_pages && !names_include(NAMES("cpu", "memory"), reader.resource)))
        return NOT_WRITTEN;
    reader.status = NULL;
    reader.requested = false;

    amount_sum of_containers = sum_containers(&reader, 0);

    if (reader.bound == BOUND_REQUEST &&
        amount_in(&reader, value_get(resources, "requests")) == NOT_WRITTEN && !huge_pages &&
        reader.requested && value_items(value_get(resources, "limits")).count)
        return of_containers;
    return request_or_limit(&reader, resources);
}

bool spec_has_pod_level_resources(const struct value *spec)
{
    const struct value *resources = value_get(spec, "resources");

    return value_items(value_get(resources, "requests")).count ||
           value_items(value_get(resources, "limits")).count;
}

bool container_runs_throughout(const char *list, const struct value *container)
{
    return strcmp(list, "containers") == 0 || container_is_sidecar(container);
}

int64_t container_amount(const struct value *container, enum bound bound, const char *resource)
{
    struct error ignored;
    struct request_reader reader = {.error = &ignored, .resource = resource, .bound = bound};

    ignored.status = EXIT_DONE;
    return request_or_limit(&reader, value_get(container, "resources"));
}

int64_t spec_amount(const struct value *spec, enum bound bound, const char *resource)
{
    struct error ignored;
    struct request_reader reader = {
        .error = &ignored, .spec = spec, .resource = resource, .bound = bound};

    ignored.status = EXIT_DONE;

    amount_sum of_containers = sum_containers(&reader, 0);
    amount_sum pod_level = pod_level_amount(reader);

    if (pod_level != NOT_WRITTEN)
        return (int64_t)pod_level;
    return reader.requested ? (int64_t)MIN(of_containers, INT64_MAX - THOUSANDTHS) : NOT_WRITTEN;
}

static int64_t round_up(symbol name, amount_sum sum)
{
    if (name != SYMBOL_CPU)
        sum = (sum + THOUSANDTHS - 1) / THOUSANDTHS;
    return (int64_t)MIN(sum, LARGEST_AMOUNT);
}

static struct totals total_of(struct request_reader *reader, symbol name, int64_t stand_in)
{
    reader->resource = symbol_text(reader->decoder->catalog, name);
    reader->requested = reader->omitted = false;

    amount_sum plain = sum_containers(reader, 0);
    amount_sum scored = stand_in && reader->omitted ? sum_containers(reader, stand_in) : plain;
    amount_sum pod_level = pod_level_amount(*reader);
    int64_t overhead = amount_in(reader, value_get(reader->spec, "overhead"));
    bool named = reader->requested || pod_level != NOT_WRITTEN || overhead != NOT_WRITTEN;
    amount_sum requested = pod_level != NOT_WRITTEN ? pod_level : plain;
    amount_sum placed =
        named && !reader->drops_pod_level && spec_has_pod_level_resources(reader->spec) ? requested
                                                                                        : scored;

    if (decoder_features(reader->decoder)->sidecars_weigh_as_init)
        placed = sum_with_sidecars_as_init(*reader, stand_in);
    overhead = MAX(overhead, 0);
    return (struct totals){round_up(name, requested + overhead), round_up(name, scored + overhead),
                           round_up(name, placed + overhead)};
}

/* Checks a map of amounts, and gathers the scalar resources that it names. */
static bool gather_names(struct request_reader *reader, const struct value *map)
{
    if (!value_expect(map, VALUE_MAP, reader->error))
        return false;
    FOR_EACH (member, value_items(map)) {
        if (names_include(NAMES("cpu", "memory"), member->key))
            continue;

        symbol name = symbol_intern(reader->decoder->catalog, member->key);

        if (name == SYMBOL_PODS)
            return error_at(reader->error, value_origin(member), "a pod cannot request pods");
        if (!manifest_check_resource_name(member, reader->error))
            return false;
        if (symbols_contain((struct symbols){reader->scalars, reader->scalar_count}, name))
            continue;
        if (reader->scalar_count == MOST_SCALARS_PER_POD)
            return error_at(reader->error, value_origin(member),
                            "a pod may request %d kinds of resource besides cpu and memory",
                            MOST_SCALARS_PER_POD);
        reader->scalars[reader->scalar_count++] = name;
    }
    return true;
}

/* `holder` is a container, or the pod's spec. */
static bool gather_resources(struct request_reader *reader, const struct value *holder)
{
    const struct value *resources = value_get(holder, "resources");

    return manifest_expect_fields(reader->decoder, resources, NAMES("requests", "limits", "claims"),
                                  reader->error) &&
           gather_names(reader, value_get(resources, "requests")) &&
           gather_names(reader, value_get(resources, "limits"));
}

static bool gather_containers(struct request_reader *reader, const char *key)
{
    FOR_EACH (container, value_items(value_get(reader->spec, key))) {
        if (!gather_resources(reader, container))
            return false;
    }
    return true;
}

static bool sum_requests(struct request_reader reader, struct pod_shape *draft)
{
    if (!gather_containers(&reader, "initContainers") ||
        !gather_containers(&reader, "containers") || !gather_resources(&reader, reader.spec) ||
        !gather_names(&reader, value_get(reader.spec, "overhead")))
        return false;

    struct catalog *catalog = reader.decoder->catalog;
    struct totals cpu = total_of(&reader, SYMBOL_CPU, CPU_STAND_IN);
    struct totals memory = total_of(&reader, SYMBOL_MEMORY, MEMORY_STAND_IN);

    draft->requests = (struct resources){cpu.requested, memory.requested};
    draft->scored_requests = (struct resources){cpu.scored, memory.scored};
    draft->placed_cpu_milli = cpu.placed;
    draft->placed_memory_bytes = memory.placed;
    for (size_t i = 0; i < reader.scalar_count; i++) {
        struct totals scalar = total_of(&reader, reader.scalars[i], 0);

        resources_set(catalog, &draft->requests, reader.scalars[i], scalar.requested);
        resources_set(catalog, &draft->scored_requests, reader.scalars[i], scalar.scored);
    }
    return !error_is_set(reader.error);
}

/* What admission has added for a RuntimeClass: the part that the manifest does not explain. */
static struct resources admitted_overhead(struct request_reader reader, struct field spec,
                                          const struct pod_shape *current)
{
    struct pod_shape written = {0};

    reader.spec = spec.before;
    if (current->runtime_class == SYMBOL_EMPTY || !value_get(spec.before, "containers") ||
        value_get(spec.before, "overhead") || value_get(spec.value, "overhead") ||
        !sum_requests(reader, &written))
        return (struct resources){0};
    return (struct resources){
        MAX(current->requests.cpu_milli - written.requests.cpu_milli, 0),
        MAX(current->requests.memory_bytes - written.requests.memory_bytes, 0)};
}

static bool mentions_any(struct field parent, const char *const *keys)
{
    for (; *keys; keys++) {
        if (field_get(parent, *keys).mention)
            return true;
    }
    return false;
}

static bool has_container_statuses(const struct value *status)
{
    return value_get(status, "containerStatuses") || value_get(status, "initContainerStatuses");
}

bool manifest_read_requests(struct decoder *decoder, struct field pod, struct pod_shape *draft,
                            struct error *error)
{
    const struct manifest_features *features = decoder_features(decoder);
    struct field spec = field_get(pod, "spec");
    struct field status = field_get(pod, "status");
    struct request_reader reader = {decoder, error, spec.value};
    bool has_statuses = has_container_statuses(status.value) && value_get(spec.value, "containers");
    bool statuses_changed =
        (has_statuses || has_container_statuses(status.before)) &&
        value_get(spec.value, "containers") &&
        mentions_any(status, NAMES("containerStatuses", "initContainerStatuses", "conditions"));

    if (!statuses_changed &&
        !mentions_any(spec, NAMES("containers", "initContainers", "resources", "overhead")))
        return true;
    if (spec.mention == MENTION_IN_PART && !value_get(spec.value, "containers"))
        return error_at(error, value_origin(spec.change),
                        "a patch of this pod's resources must give spec.containers too");

    reader.drops_pod_level = !gated_value(decoder, value_get(spec.value, "resources"),
                                          features->pod_level_resources, "PodLevelResources");

    struct resources overhead = admitted_overhead(reader, spec, draft);

    reader.status = has_statuses && features->in_place_resize ? status.value : NULL;
    if (!sum_requests(reader, draft))
        return false;
    resources_add(decoder->catalog, &draft->requests, &overhead);
    resources_add(decoder->catalog, &draft->scored_requests, &overhead);
    draft->placed_cpu_milli += overhead.cpu_milli;
    draft->placed_memory_bytes += overhead.memory_bytes;
    if (value_get(spec.value, "overhead"))
        draft->flags |= SHAPE_OVERHEAD_INCLUDED;
    return true;
}
