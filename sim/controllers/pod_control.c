#include "sim/controllers/pod_control.h"

#include <inttypes.h>
#include <string.h>

#include "sim/controllers/held.h"
#include "sim/controllers/injection.h"
#include "sim/controllers/named_node.h"
#include "sim/manifests/manifest.h"

enum { SUFFIX_LENGTH = 5, LONGEST_PREFIX = 57 };

static bool selects_pods(const struct pod_shape *shape)
{
    return shape->spread.count || shape->affinity.required.count ||
           shape->affinity.preferred.count || shape->anti_affinity.required.count ||
           shape->anti_affinity.preferred.count;
}

/* The reader merges matchLabelKeys into selectors, so the template is read again. */
static void reread_with_labels(struct world *world, const struct value *template,
                               struct labels labels, struct pod_shape *draft)
{
    struct notes repeated = {0};
    struct decoder decoder = {
        .catalog = world->catalog, .notes = &repeated, .epoch_ns = world->decoder->epoch_ns};
    struct value *items = arena_alloc(&decoder.arena, labels.count * sizeof *items);
    struct value map = {
        .key = "labels", .items = items, .count = (uint32_t)labels.count, .type = VALUE_MAP};
    struct value metadata = {.key = "metadata", .items = &map, .count = 1, .type = VALUE_MAP};
    struct value patch = {.items = &metadata, .count = 1, .type = VALUE_MAP};
    int64_t duration_ns = NEVER;

    for (size_t i = 0; i < labels.count; i++)
        items[i] = (struct value){.key = world_text(world, labels.items[i].key),
                                  .text = world_text(world, labels.items[i].value),
                                  .type = VALUE_STRING};
    manifest_read_template(&decoder, value_merge(&decoder.arena, template, &patch),
                           draft->namespace, draft, &duration_ns, world->error);
    arena_free(&decoder.arena);
    notes_free(&repeated);
}

struct pod_shape template_with_labels(struct world *world, const struct workload *workload,
                                      struct labels labels)
{
    const struct value *template = value_at(workload->meta.manifest, "spec.template");
    struct pod_shape draft = *workload->template;

    if (labels.count && selects_pods(&draft) && value_at(template, "spec.containers"))
        reread_with_labels(world, template, labels, &draft);
    FOR_EACH (label, labels)
        draft.labels = labels_with(world->catalog, draft.labels, label->key, label->value);
    return draft;
}

bool pod_control_draft(struct family *family, struct labels labels, struct pod_shape *draft)
{
    const struct workload *workload = family->workload;

    if (!workload->template) {
        if (family->spec_changed)
            notes_add(family->world->notes, NOTE_WARNING, value_origin(workload->meta.manifest), 1,
                      "a %s without spec.template creates no pods", kind_name(workload->meta.kind));
        return false;
    }
    *draft = template_with_labels(family->world, workload, labels);
    draft->owner = family->key.owner;
    return true;
}

struct labels pod_control_revision_label(struct family *family)
{
    struct catalog *catalog = family->world->catalog;
    struct label label = {symbol_intern(catalog, REVISION_LABEL), SYMBOL_ABSENT};
    struct text hash = {0};

    for (struct list_link *link = family->pods.first; link && label.value == SYMBOL_ABSENT;
         link = link->next) {
        if (family_pod_at(link)->owned.revision == family->revision)
            label.value = labels_get(family_pod_at(link)->pod->shape->labels, label.key);
    }
    if (label.value == SYMBOL_ABSENT) {
        text_printf(&hash, "%08" PRIx32, (uint32_t)hash_word(family->revision));
        label.value = symbol_intern(catalog, text_string(&hash));
        text_free(&hash);
    }
    return labels_intern(catalog, &label, 1);
}

void pod_control_mark_outdated(struct family *family, const char *key, const char *current)
{
    symbol label = symbol_intern(family->world->catalog, key);

    LIST_FOR_EACH (link, family->pods) {
        struct pod_entry *entry = family_pod_at(link);
        symbol written = labels_get(entry->pod->shape->labels, label);

        if (current && written != SYMBOL_ABSENT &&
            strcmp(world_text(family->world, written), current) != 0)
            entry->owned.revision = ~family->revision;
    }
}

void pod_control_generate_name(struct family *family, const char *prefix, struct text *name)
{
    static const char letters[] = "bcdfghjklmnpqrstvwxz2456789";

    do {
        text_clear(name);
        text_append_bytes(name, prefix, strnlen(prefix, LONGEST_PREFIX));
        text_append(name, "-");
        for (int i = 0; i < SUFFIX_LENGTH; i++)
            text_append_bytes(name,
                              &letters[random_below(&family->families->names, strlen(letters))], 1);
    } while (api_get(family->world->api, KIND_POD, family->key.namespace, text_string(name)));
}

struct pod_entry *pod_control_submit(struct family *family, struct pod *pod)
{
    pod_reset_status(pod);

    enum http_status status = family_submit(family, pod);

    if (status == HTTP_CONFLICT)
        notes_add(family->world->notes, NOTE_WARNING, (struct origin){0}, 1,
                  "%s %s could not create a pod, since another has the name",
                  world_text(family->world, family->key.owner.kind),
                  world_text(family->world, family->key.owner.name));
    if (status != HTTP_CREATED)
        return NULL;
    family_head(family)->availability.pods_created++;
    return family_pod_at(family->pods.last);
}

struct pod_entry *pod_control_create(struct family *family, const struct workload *version,
                                     const char *name, const struct pod_shape *draft)
{
    struct pod *pod = pod_new(name, shape_intern(family->world->catalog, draft));

    pod->duration_ns = version->pod_duration_ns;
    pod->node = version->template_node;
    pod->template = version->pod_template;
    pod->spec = version->pod_spec;
    family_inject(family, pod);
    if (pod_is_assigned(pod))
        note_named_node(family->world, pod);
    return pod_control_submit(family, pod);
}

struct pod_entry *pod_control_generate(struct family *family, const char *prefix,
                                       const struct pod_shape *draft)
{
    struct text name = {0};

    pod_control_generate_name(family, prefix, &name);

    struct pod_entry *entry =
        pod_control_create(family, family->workload, text_string(&name), draft);

    text_free(&name);
    return entry;
}

void pod_control_scale_up(struct family *family, struct labels labels, int64_t count)
{
    struct pod_shape draft;

    if (count <= 0 || !client_may_create(family) || !pod_control_draft(family, labels, &draft))
        return;
    while (pod_control_generate(family, family->workload->meta.name, &draft) && --count &&
           client_may_create(family))
        continue;
}

bool pod_control_delete(struct family *family, struct pod_entry *entry)
{
    if (!client_may_delete(family))
        return false;
    entry->owned.dismissed = true;
    api_delete(family->world->api, entry->pod, OWN_GRACE);
    return true;
}

void pod_control_set_owner(struct world *world, struct pod_entry *entry, struct owner owner)
{
    struct pod *next = object_clone(entry->pod);
    struct pod_shape draft = *next->shape;

    draft.owner = owner;
    pod_reshape(world->catalog, next, &draft);
    api_update_pod(world->api, entry, next);
}

void pod_control_release_strays(struct family *family)
{
    const struct workload *workload = family->workload;

    /* A selector that its own template fails, as an omitted one does, says nothing of its pods. */
    if (!workload->template || !selector_matches(workload->selector, workload->template->labels))
        return;
    LIST_FOR_EACH (link, family->pods) {
        struct pod_entry *entry = family_pod_at(link);

        if (!selector_matches(workload->selector, entry->pod->shape->labels))
            pod_control_set_owner(family->world, entry, (struct owner){0});
    }
}
