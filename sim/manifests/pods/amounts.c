/* The sums themselves are in requests.c. */
#include "sim/manifests/pods/amounts.h"

#include "sim/manifests/readers.h"

const struct value *pod_spec(const struct pod *pod)
{
    const struct value *spec = pod->spec ? pod->spec : value_get(pod->meta.manifest, "spec");

    return value_get(spec, "containers") ? spec : NULL;
}

const struct value *container_with_amount(struct arena *arena, const struct value *container,
                                          enum bound bound, const char *resource,
                                          const char *quantity)
{
    const char *key = bound == BOUND_LIMIT ? "limits" : "requests";
    const struct value *resources = value_get(container, "resources");
    const struct value *amounts = value_with(arena, value_get(resources, key), resource,
                                             value_of_text(arena, quantity, container));

    return value_with(arena, container, "resources", value_with(arena, resources, key, amounts));
}

static const struct value *edited_list(struct arena *arena, const struct value *list,
                                       container_edit_fn *edit, const void *context)
{
    struct value *copy = NULL; /* the list, followed by its items */

    for (size_t i = 0; i < value_items(list).count; i++) {
        const struct value *edited = edit(&list->items[i], context);

        if (edited == &list->items[i])
            continue;
        if (!copy) {
            copy = arena_alloc(arena, (1 + list->count) * sizeof *copy);
            *copy = *list;
            copy->items = memcpy(copy + 1, list->items, list->count * sizeof *copy);
        }
        copy[1 + i] = *edited;
    }
    return copy ? copy : list;
}

const struct value *spec_with_containers(struct arena *arena, const struct value *spec,
                                         container_edit_fn *edit, const void *context)
{
    for (const char *const *key = CONTAINER_LISTS; *key; key++) {
        const struct value *list = value_get(spec, *key);
        const struct value *edited = edited_list(arena, list, edit, context);

        if (edited != list)
            spec = value_with(arena, spec, *key, edited);
    }
    return spec;
}

bool pod_take_containers(struct decoder *decoder, struct pod *pod, const struct value *spec,
                         struct error *error)
{
    /* What there was to say of these containers was said when they were first read. */
    struct notes repeated = {0};
    struct decoder quiet = {.catalog = decoder->catalog, .notes = &repeated};
    struct value member = *spec;
    struct value whole = {.items = &member, .count = 1, .type = VALUE_MAP};
    struct pod_shape draft = *pod->shape;

    member.key = "spec";

    bool ok = manifest_read_containers(&quiet, field_of(spec), &draft, error) &&
              manifest_read_requests(&quiet, field_of(&whole), &draft, error);

    pod->spec = spec;
    pod_reshape(decoder->catalog, pod, &draft);
    notes_free(&repeated);
    return ok;
}
