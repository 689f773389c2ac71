/*
 * A StatefulSet: one pod for each ordinal, which comes back under its name once it is gone. Two
 * cursors remember how far the ordinals are known to be in order, so a sync does not walk them all.
 */
#include <string.h>

#include "sim/controllers/held.h"
#include "sim/controllers/pod_control.h"
#include "sim/manifests/field.h"
#include "sim/manifests/manifest.h"
#include "sim/manifests/pods/amounts.h"

enum { DECIMAL = 10 };

struct stateful_state {
    struct map by_ordinal;
    int32_t present_below;          /* every lower ordinal needs no attention */
    int32_t updated_from;           /* this one and every higher one is up to date and available */
    VECTOR(int32_t) condemned;      /* ordinals outside the range, ascending */
    VECTOR(int32_t) removed;        /* such ordinals whose pods have gone since the last sync */
    VECTOR(struct object *) claims; /* volumeClaimTemplates, each under its template's name */
    struct labels revision_label;   /* of the present template */
    struct labels stable_label;
    const struct workload *stable; /* the last version that was rolled out in full */
};

static int32_t end_ordinal(const struct workload *set)
{
    return set->first_ordinal + set->replicas;
}

static bool is_in_range(const struct workload *set, int32_t ordinal)
{
    return ordinal >= set->first_ordinal && ordinal < end_ordinal(set);
}

static struct pod_entry *pod_at(const struct family *family, int32_t ordinal)
{
    return map_get(&((const struct stateful_state *)family->state)->by_ordinal, (uint64_t)ordinal);
}

static int32_t ordinal_of(const struct family *family, const char *name)
{
    const char *set_name = family->workload->meta.name;
    size_t length = strlen(set_name);
    char *end = NULL;

    if (strncmp(name, set_name, length) != 0 || name[length] != '-')
        return -1;

    long ordinal = strtol(name + length + 1, &end, DECIMAL);

    return *end || end == name + length + 1 || ordinal >= INT32_MAX ? -1
                                                                    : (int32_t)MAX(ordinal, -1);
}

static void on_pod(struct family *family, struct pod_entry *entry, const struct pod *old,
                   const struct pod *new)
{
    struct stateful_state *state = family->state;

    if (!old) {
        int32_t named = ordinal_of(family, new->meta.name);

        entry->owned.ordinal = named >= 0 && !pod_at(family, named) ? named : -1;
    }

    int32_t ordinal = entry->owned.ordinal;

    if (ordinal < 0)
        return;
    if (!old)
        map_put(&state->by_ordinal, (uint64_t)ordinal, entry);
    if (!new)
        map_remove(&state->by_ordinal, (uint64_t)ordinal);
    if (!new && !is_in_range(family->workload, ordinal))
        vector_push(&state->removed, ordinal);
    if (!family->workload->parallel || !pod_is_active(new))
        state->present_below = MIN(state->present_below, ordinal);
    state->updated_from = MAX(state->updated_from, ordinal + 1);
}

static void forget_claims(struct stateful_state *state)
{
    FOR_EACH (claim, state->claims)
        object_release(*claim);
    state->claims.count = 0;
}

static void read_claim_templates(struct family *family)
{
    static const struct value kind = {
        .key = "kind", .text = "PersistentVolumeClaim", .type = VALUE_STRING};
    static const struct value patch = {.items = &kind, .count = 1, .type = VALUE_MAP};
    struct stateful_state *state = family->state;
    struct decoder *decoder = family->world->decoder;

    forget_claims(state);
    FOR_EACH (template,
              value_items(value_at(family->workload->meta.manifest, "spec.volumeClaimTemplates"))) {
        struct object *claim = NULL;

        manifest_decode(decoder, value_merge(&decoder->arena, template, &patch), &claim,
                        family->world->error);
        if (!claim)
            continue;
        claim->namespace = family->key.namespace;
        vector_push(&state->claims, claim);
    }
}

static int compare_ordinals(const void *a, const void *b)
{
    return COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

/* A dump in mid-update shows the earlier template only in the pods that still have it. */
static void take_stable_version(struct family *family)
{
    struct stateful_state *state = family->state;
    struct catalog *catalog = family->world->catalog;
    const struct workload *set = family->workload;
    const struct pod *earlier = NULL;

    LIST_FOR_EACH (link, family->pods) {
        if (family_pod_at(link)->owned.revision != family->revision)
            earlier = family_pod_at(link)->pod;
    }
    if (!earlier || !set->template) {
        state->stable = object_retain(set);
        state->stable_label = state->revision_label;
        return;
    }

    struct workload *stable = object_clone(set);
    struct pod_shape draft = *earlier->shape;

    draft.volumes = set->template->volumes;
    shape_release(stable->template);
    stable->template = shape_intern(catalog, &draft);
    stable->pod_spec = pod_spec(earlier);
    stable->revision = ~family->revision;
    stable->meta.manifest = NULL;
    state->stable = stable;
}

static void start_over(struct family *family)
{
    struct stateful_state *state = family->state;
    const struct workload *set = family->workload;

    state->present_below = 0;
    state->updated_from = INT32_MAX;
    state->condemned.count = 0;
    LIST_FOR_EACH (link, family->pods) {
        int32_t ordinal = family_pod_at(link)->owned.ordinal;

        if (ordinal >= 0 && !is_in_range(set, ordinal))
            vector_push(&state->condemned, ordinal);
    }
    vector_sort(&state->condemned, compare_ordinals);
    if (!state->stable)
        pod_control_mark_outdated(
            family, REVISION_LABEL,
            value_text(value_at(set->meta.manifest, "status.updateRevision"), NULL));
    state->revision_label = pod_control_revision_label(family);
    if (!state->stable) {
        take_stable_version(family);
        read_claim_templates(family);
    }
}

static bool create_claim(struct family *family, const struct object *template, const char *name)
{
    if (api_get(family->world->api, KIND_CLAIM, family->key.namespace, name))
        return true;
    client_spend(family);
    return family_submit(family, object_clone_as(template, name)) != HTTP_FORBIDDEN;
}

/* A claim template takes the place of the pod template's volume of its name. */
static bool is_replaced(const struct family *family, const struct pod_volume *volume)
{
    const struct value *written = value_get(family->workload->pod_spec, "volumes");

    FOR_EACH (template, ((const struct stateful_state *)family->state)->claims) {
        const struct value *namesake = manifest_find_item(written, "name", (*template)->name);
        const char *claim = value_text(value_at(namesake, "persistentVolumeClaim.claimName"), NULL);

        if (claim && volume->source == VOLUME_CLAIM &&
            strcmp(claim, world_text(family->world, volume->name)) == 0)
            return true;
    }
    return false;
}

/* Creates those that the pod lacks, and has the draft mount them. False if one is refused. */
static bool add_claims(struct family *family, const char *pod_name, struct pod_shape *draft)
{
    const struct stateful_state *state = family->state;
    struct world *world = family->world;
    VECTOR(struct pod_volume) volumes = {0};
    struct text name = {0};
    bool ok = true;

    FOR_EACH (template, state->claims) {
        text_clear(&name);
        text_printf(&name, "%s-%s", (*template)->name, pod_name);
        ok &= create_claim(family, *template, text_string(&name));
        vector_push(&volumes,
                    (struct pod_volume){.source = VOLUME_CLAIM,
                                        .name = symbol_intern(world->catalog, text_string(&name))});
    }
    FOR_EACH (volume, draft->volumes) {
        if (!is_replaced(family, volume))
            vector_push(&volumes, *volume);
    }
    slice_intern(world->catalog, &draft->volumes, volumes.items, volumes.count);
    vector_free(&volumes);
    text_free(&name);
    return ok;
}

static void add_label(struct catalog *catalog, struct pod_shape *draft, const char *key,
                      const char *value)
{
    draft->labels = labels_with(catalog, draft->labels, symbol_intern(catalog, key),
                                symbol_intern(catalog, value));
}

static int32_t first_updated_ordinal(const struct workload *set)
{
    return set->first_ordinal + MIN(set->update.partition, set->replicas);
}

static struct pod_entry *create_pod(struct family *family, int32_t ordinal)
{
    const struct stateful_state *state = family->state;
    const struct workload *set = family->workload;
    bool held_back = ordinal < first_updated_ordinal(set) && state->stable->template;
    struct pod_shape draft;
    struct text name = {0};

    if (!client_may_create(family) || !pod_control_draft(family, state->revision_label, &draft))
        return NULL;
    if (held_back) {
        draft = template_with_labels(family->world, state->stable, state->stable_label);
        draft.owner = family->key.owner;
    }
    text_printf(&name, "%s-%d", set->meta.name, ordinal);
    add_label(family->world->catalog, &draft, "statefulset.kubernetes.io/pod-name", name.items);
    add_label(family->world->catalog, &draft, "apps.kubernetes.io/pod-index",
              strrchr(name.items, '-') + 1);

    struct pod_entry *entry =
        add_claims(family, name.items, &draft)
            ? pod_control_create(family, held_back ? state->stable : set, name.items, &draft)
            : NULL;

    if (entry && held_back)
        entry->owned.revision = state->stable->revision;
    text_free(&name);
    return entry;
}

/* Whether every ordinal has its pod; under OrderedReady, an available one. */
static bool fill_ordinals(struct family *family)
{
    struct stateful_state *state = family->state;
    const struct workload *set = family->workload;

    if (!state->condemned.count && state->by_ordinal.count == family->pods.count &&
        family->pods.count == (size_t)set->replicas && family->counts.available == set->replicas)
        state->present_below = end_ordinal(set);
    for (int32_t ordinal = MAX(state->present_below, set->first_ordinal);
         ordinal < end_ordinal(set); ordinal++) {
        struct pod_entry *entry = pod_at(family, ordinal);

        if (entry && pod_is_terminal(entry->pod) && !pod_is_terminating(entry->pod)) {
            if (!pod_control_delete(family, entry))
                return false;
            entry = pod_at(family, ordinal);
        }
        if (!entry)
            entry = create_pod(family, ordinal);
        if (!entry || (!set->parallel && !entry->owned.available))
            return false;
        state->present_below = ordinal + 1;
    }
    return true;
}

/* From the highest down; under OrderedReady, each once the one before it is gone. */
static bool remove_condemned(struct family *family)
{
    struct stateful_state *state = family->state;

    for (; state->condemned.count; state->condemned.count--) {
        struct pod_entry *entry =
            pod_at(family, state->condemned.items[state->condemned.count - 1]);

        if (entry && !pod_is_terminating(entry->pod) && !pod_control_delete(family, entry))
            return false;
        if (entry && !family->workload->parallel)
            return false;
    }
    return true;
}

/*
 * From the highest down to the partition. Without maxUnavailable, each goes once those above it are
 * available; with it, while fewer than that many of all are unavailable.
 */
static void roll(struct family *family)
{
    struct stateful_state *state = family->state;
    const struct workload *set = family->workload;
    int32_t most_unavailable = count_rounded_down(set->update.max_unavailable, set->replicas);
    int32_t allowed = most_unavailable - (set->replicas - family->counts.available);
    bool is_done = true;

    for (int32_t ordinal = MIN(state->updated_from, end_ordinal(set)) - 1;
         ordinal >= first_updated_ordinal(set); ordinal--) {
        struct pod_entry *entry = pod_at(family, ordinal);
        bool outdated = entry->owned.revision != family->revision;

        is_done &= !outdated && entry->owned.available;
        if (is_done) {
            state->updated_from = ordinal;
            continue;
        }
        if (most_unavailable > 1 && allowed <= 0)
            return;
        if (outdated && !pod_is_terminating(entry->pod)) {
            allowed--;
            if (!pod_control_delete(family, entry))
                return;
        }
        if (most_unavailable <= 1)
            return;
    }
    if (is_done && set->update.partition == 0) {
        state->stable_label = state->revision_label;
        object_release(state->stable);
        state->stable = object_retain(set);
    }
}

static void delete_removed_claims(struct family *family)
{
    struct stateful_state *state = family->state;
    const struct workload *set = family->workload;
    const struct value *policy =
        value_at(set->meta.manifest, "spec.persistentVolumeClaimRetentionPolicy.whenScaled");
    struct text name = {0};

    if (strcmp(value_text(policy, ""), "Delete") != 0)
        state->removed.count = 0;
    while (state->removed.count) {
        int32_t ordinal = vector_pop(&state->removed);

        FOR_EACH (template, state->claims) {
            text_clear(&name);
            text_printf(&name, "%s-%s-%d", (*template)->name, set->meta.name, ordinal);

            const void *claim =
                api_get(family->world->api, KIND_CLAIM, set->meta.namespace, name.items);

            if (claim)
                api_delete(family->world->api, claim, OWN_GRACE);
        }
    }
    text_free(&name);
}

static void sync_stateful_set(struct family *family)
{
    if (((const struct stateful_state *)family->state)->removed.count)
        delete_removed_claims(family);
    if (family->spec_changed)
        start_over(family);
    if (fill_ordinals(family) && remove_condemned(family) &&
        family->workload->update.strategy == UPDATE_ROLLING)
        roll(family);
}

static void free_state(void *value)
{
    struct stateful_state *state = value;

    forget_claims(state);
    vector_free(&state->claims);
    vector_free(&state->condemned);
    vector_free(&state->removed);
    map_free(&state->by_ordinal);
    object_release(state->stable);
}

const struct controller stateful_set_controller = {
    .state_size = sizeof(struct stateful_state),
    .sync = sync_stateful_set,
    .on_pod = on_pod,
    .free_state = free_state,
};
