#include "sim/controllers/injection.h"

#include <string.h>

#include "sim/cluster/admission/admission.h"
#include "sim/manifests/pods/amounts.h"

#define OWN_TAINT_PREFIX "node.kubernetes.io/"

/* It lives in the decoder's arena. */
struct injection {
    struct world *world;
    const struct value *template; /* the two specs that were compared */
    const struct value *sibling;
    int64_t sibling_created_ns;
    bool keeps_defaults;    /* amounts that the template leaves out */
    bool keeps_resizes;     /* amounts that it states otherwise */
    struct pod_shape added; /* only what `learn_placement` sets */

    const struct value *last_written; /* a template's spec, and that with the containers changed */
    const struct value *last_injected;
};

static const struct value *container_named(const struct value *spec, const struct value *model)
{
    const char *name = value_text(value_get(model, "name"), "");

    for (const char *const *list = CONTAINER_LISTS; *list; list++) {
        FOR_EACH (container, value_items(value_get(spec, *list))) {
            if (strcmp(value_text(value_get(container, "name"), ""), name) == 0)
                return container;
        }
    }
    return NULL;
}

/* An amount that a later template has changed is the user's, and stays. */
static const struct value *with_amounts(const struct value *container, const void *context)
{
    const struct injection *injection = context;
    const struct value *before = container_named(injection->template, container);
    const struct value *seen = before ? container_named(injection->sibling, container) : NULL;
    const struct value *edited = container;

    for (enum bound bound = BOUND_REQUEST; bound <= BOUND_LIMIT; bound++) {
        FOR_EACH (member,
                  value_items(value_at(seen, bound == BOUND_LIMIT ? "resources.limits"
                                                                  : "resources.requests"))) {
            int64_t written = container_amount(before, bound, member->key);

            if (written == container_amount(container, bound, member->key) &&
                written != container_amount(seen, bound, member->key) && value_is_scalar(member) &&
                (written == NOT_WRITTEN ? injection->keeps_defaults : injection->keeps_resizes))
                edited = container_with_amount(&injection->world->decoder->arena, edited, bound,
                                               member->key, value_text(member, "0"));
        }
    }
    return edited;
}

static const struct value *with_added_containers(const struct injection *injection,
                                                 const struct value *spec, const char *list)
{
    struct arena *arena = &injection->world->decoder->arena;
    struct value written = value_items(value_get(spec, list));
    VECTOR(struct value) all = {0};

    FOR_EACH (container, value_items(value_get(injection->sibling, list))) {
        if (!container_named(injection->template, container) && !container_named(spec, container))
            vector_push(&all, *container);
    }
    if (all.count) {
        FOR_EACH (container, written)
            vector_push(&all, *container);

        struct value joined = *value_get(injection->sibling, list);

        joined.count = (uint32_t)all.count;
        joined.items = memcpy(arena_alloc(arena, all.count * sizeof *all.items), all.items,
                              all.count * sizeof *all.items);
        spec = value_with(arena, spec, list, &joined);
    }
    vector_free(&all);
    return spec;
}

static const struct value *injected_spec(struct injection *injection, const struct value *written)
{
    if (injection->last_written != written) {
        const struct value *spec = spec_with_containers(&injection->world->decoder->arena, written,
                                                        with_amounts, injection);

        for (const char *const *list = CONTAINER_LISTS; *list; list++)
            spec = with_added_containers(injection, spec, *list);
        injection->last_written = written;
        injection->last_injected = spec;
    }
    return injection->last_injected;
}

static bool has_toleration(struct tolerations tolerations, const struct toleration *wanted)
{
    FOR_EACH (toleration, tolerations) {
        if (memcmp(toleration, wanted, sizeof *wanted) == 0)
            return true;
    }
    return false;
}

static void learn_tolerations(const struct family *family, const struct pod_shape *sibling,
                              struct pod_shape *added)
{
    struct world *world = family->world;

    FOR_EACH (toleration, sibling->tolerations) {
        bool is_controllers = family_is_of_kind(family, KIND_DAEMON_SET) &&
                              strncmp(world_text(world, toleration->key), OWN_TAINT_PREFIX,
                                      strlen(OWN_TAINT_PREFIX)) == 0;

        if (!is_controllers &&
            !has_toleration(family->workload->template->tolerations, toleration) &&
            !admission_learn_toleration(world, sibling, toleration))
            added->tolerations = tolerations_with(world->catalog, added->tolerations, *toleration);
    }
}

/* What a RuntimeClass or Kueue adds to a pod is added again by the same. */
static void learn_placement(const struct family *family, const struct pod_shape *sibling,
                            struct pod_shape *added)
{
    struct catalog *catalog = family->world->catalog;
    const struct pod_shape *template = family->workload->template;
    symbol queued = symbol_find(catalog, "kueue.x-k8s.io/managed");

    if (labels_get(sibling->labels, queued) != SYMBOL_ABSENT ||
        (template->runtime_class != SYMBOL_EMPTY &&
         api_get(family->world->api, KIND_RUNTIME_CLASS, SYMBOL_EMPTY,
                 symbol_text(catalog, template->runtime_class))))
        return;
    learn_tolerations(family, sibling, added);
    FOR_EACH (label, sibling->node_selector) {
        if (labels_get(template->node_selector, label->key) == SYMBOL_ABSENT)
            added->node_selector =
                labels_with(catalog, added->node_selector, label->key, label->value);
    }
    if (!template->node_affinity.required.count && !family_is_of_kind(family, KIND_DAEMON_SET))
        added->node_affinity.required = sibling->node_affinity.required;
    if (!template->spread.count)
        added->spread = sibling->spread;
    if (template->scheduler_name == SYMBOL_DEFAULT_SCHEDULER &&
        sibling->scheduler_name != SYMBOL_DEFAULT_SCHEDULER)
        added->scheduler_name = sibling->scheduler_name;
}

static bool adds_placement(const struct injection *injection)
{
    return memcmp(&injection->added, &(struct pod_shape){0}, sizeof injection->added) != 0;
}

static bool texts_differ(const struct value *a, const struct value *b)
{
    return a && b && strcmp(value_text(a, ""), value_text(b, "")) != 0;
}

/* The template of a StatefulSet or a DaemonSet may be newer than the pod, in a rollout. */
static bool is_made_from_template(const struct family *family, const struct pod_entry *entry)
{
    const struct workload *workload = family->workload;
    const struct value *owner = workload->meta.manifest;
    const struct value *metadata = value_get(entry->pod->meta.manifest, "metadata");
    const struct value *labels = value_get(metadata, "labels");
    bool may_be_newer = !owner || workload->meta.kind == KIND_STATEFUL_SET ||
                        workload->meta.kind == KIND_DAEMON_SET;

    if (!value_get(metadata, "ownerReferences") || pod_is_terminal(entry->pod) ||
        entry->owned.revision != family->revision ||
        texts_differ(value_get(labels, "controller-revision-hash"),
                     value_at(owner, "status.updateRevision")) ||
        texts_differ(value_get(labels, "pod-template-generation"),
                     value_get(value_at(owner, "metadata.annotations"),
                               "deprecated.daemonset.template.generation")))
        return false;
    FOR_EACH (container, value_items(value_get(workload->pod_spec, "containers"))) {
        const struct value *own = container_named(pod_spec(entry->pod), container);

        if (!own ||
            (may_be_newer && texts_differ(value_get(own, "image"), value_get(container, "image"))))
            return false;
    }
    return true;
}

static const struct pod *newest_sibling(const struct family *family)
{
    const struct pod *newest = NULL;

    LIST_FOR_EACH (link, family->pods) {
        const struct pod_entry *entry = family_pod_at(link);

        if ((!newest || entry->pod->meta.created_ns > newest->meta.created_ns) &&
            is_made_from_template(family, entry))
            newest = entry->pod;
    }
    return newest;
}

static struct injection compare(const struct family *family, const struct pod *sibling)
{
    const struct value *annotations = value_at(sibling->meta.manifest, "metadata.annotations");
    struct injection injection = {
        .world = family->world,
        .template = family->workload->pod_spec,
        .sibling = pod_spec(sibling),
        .sibling_created_ns = sibling->meta.created_ns,
        /* A LimitRange that the input has gives today's defaults. */
        .keeps_defaults = !value_get(annotations, "kubernetes.io/limit-ranger") ||
                          !api_has_limit_range(family->world->api, family->key.namespace),
        /* A pod that was resized in place has a later generation, and leaves no heir. */
        .keeps_resizes = sibling->meta.generation <= 1 || value_get(annotations, "vpaUpdates"),
    };

    learn_placement(family, sibling->shape, &injection.added);
    return injection;
}

static void note_injection(struct family *head)
{
    struct injection *injection = head->injection;

    if (injected_spec(injection, injection->template) == injection->template &&
        !adds_placement(injection))
        head->injection = NULL;
    else
        notes_add(
            head->world->notes, NOTE_INFO, value_origin(injection->sibling), 1,
            "a workload's pods have containers, requests or placement rules that its template "
            "lacks, as from a webhook: its new pods get them too");
}

void families_learn_injections(struct families *families)
{
    LIST_FOR_EACH (link, families->all) {
        struct family *family = family_at(link);
        struct family *head = family_head(family);
        const struct workload *workload = family->workload;
        const struct pod *sibling = workload && workload->pod_spec && !workload->is_recorded
                                        ? newest_sibling(family)
                                        : NULL;

        if (!sibling ||
            (head->injection && head->injection->sibling_created_ns > sibling->meta.created_ns))
            continue;
        head->injection = arena_alloc(&families->world->decoder->arena, sizeof *head->injection);
        *head->injection = compare(family, sibling);
    }
    LIST_FOR_EACH (link, families->all) {
        if (family_at(link)->injection)
            note_injection(family_at(link));
    }
}

static void inject_placement(struct catalog *catalog, const struct pod_shape *added,
                             struct pod *pod)
{
    struct pod_shape draft = *pod->shape;

    FOR_EACH (toleration, added->tolerations)
        draft.tolerations = tolerations_with(catalog, draft.tolerations, *toleration);
    FOR_EACH (label, added->node_selector) {
        if (labels_get(draft.node_selector, label->key) == SYMBOL_ABSENT)
            draft.node_selector =
                labels_with(catalog, draft.node_selector, label->key, label->value);
    }
    if (!draft.node_affinity.required.count)
        draft.node_affinity.required = added->node_affinity.required;
    if (!draft.spread.count)
        draft.spread = added->spread;
    if (draft.scheduler_name == SYMBOL_DEFAULT_SCHEDULER && added->scheduler_name != SYMBOL_EMPTY)
        draft.scheduler_name = added->scheduler_name;
    pod_reshape(catalog, pod, &draft);
}

void family_inject(struct family *family, struct pod *pod)
{
    struct injection *injection = family_head(family)->injection;

    if (!injection || !pod->spec)
        return;

    const struct value *spec = injected_spec(injection, pod->spec);

    if (spec != pod->spec)
        pod_take_containers(family->world->decoder, pod, spec, family->world->error);
    if (adds_placement(injection))
        inject_placement(family->world->catalog, &injection->added, pod);
}
