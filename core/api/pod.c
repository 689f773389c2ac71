#include "core/api/pod.h"

struct pod *pod_new(const char *name, const struct pod_shape *shape)
{
    struct pod *pod = object_new(KIND_POD, sizeof *pod, shape->namespace, name);

    pod->shape = shape;
    pod->start_ns = NEVER;
    pod->deletion_ns = NEVER;
    pod->duration_ns = NEVER;
    pod->real_wait_ns = NEVER;
    return pod;
}

void pod_reshape(struct catalog *catalog, struct pod *pod, const struct pod_shape *draft)
{
    const struct pod_shape *old = pod->shape;

    pod->shape = shape_intern(catalog, draft);
    shape_release(old);
}

void pod_reset_status(struct pod *pod)
{
    pod->nominated_node = SYMBOL_EMPTY;
    pod->phase = POD_PENDING;
    pod->disruption = DISRUPTION_NONE;
    pod->start_ns = NEVER;
    pod->deletion_ns = NEVER;
    pod->failure = 0;
    pod->ready = false;
    pod_forget_generated_claims(pod);
}

struct pod *pod_successor(const struct pod *pod, const char *name, const struct value *spec)
{
    struct pod *successor = pod_new(name, shape_retain(pod->shape));

    successor->duration_ns = pod->duration_ns;
    successor->spec = spec;
    successor->annotations = pod->annotations;
    successor->template = pod->template ? pod->template : pod->meta.manifest;
    return successor;
}

static void count_generated_claims(const struct pod *pod, int change)
{
    if (!pod->generated_claims)
        return;
    for (const struct label *claim = pod->generated_claims; claim->key; claim++)
        symbol_count_reference(shape_catalog(pod->shape), claim->value, change);
    catalog_count_reference(shape_catalog(pod->shape), pod->generated_claims, change);
}

symbol pod_claim_name(const struct pod *pod, const struct pod_claim *entry)
{
    if (!entry->template)
        return entry->claim;
    for (const struct label *claim = pod->generated_claims; claim && claim->key; claim++) {
        if (claim->key == entry->name)
            return claim->value;
    }
    return SYMBOL_ABSENT;
}

void pod_note_generated_claim(struct pod *pod, symbol entry, const char *claim)
{
    struct catalog *catalog = shape_catalog(pod->shape);
    const struct pod before = *pod;
    VECTOR(struct label) claims = {0};

    for (const struct label *other = pod->generated_claims; other && other->key; other++) {
        if (other->key != entry)
            vector_push(&claims, *other);
    }
    vector_push(&claims, (struct label){entry, symbol_intern_transient(catalog, claim)});
    vector_push(&claims, (struct label){0});
    pod->generated_claims =
        catalog_intern_transient(catalog, claims.items, claims.count * sizeof(struct label));
    count_generated_claims(pod, 1);
    count_generated_claims(&before, -1);
    vector_free(&claims);
}

void pod_forget_generated_claims(struct pod *pod)
{
    count_generated_claims(pod, -1);
    pod->generated_claims = NULL;
}

void pod_count_references(const void *object, int change)
{
    count_generated_claims(as_pod(object), change);
    shape_count_reference(as_pod(object)->shape, change);
}
