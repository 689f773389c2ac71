#include "sim/controllers/injection.h"

#include <string.h>

#include "core/api/classes.h"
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

static void learn_node_selector(const struct family *family, const struct pod_shape *sibling,
                                struct labels of_runtime, struct pod_shape *added)
{
    FOR_EACH (label, sibling->node_selector) {
        if (labels_get(family->workload->template->node_selector, label->key) == SYMBOL_ABSENT &&
            labels_get(of_runtime, label->key) == SYMBOL_ABSENT)
            added->node_selector =
                labels_with(family->world->catalog, added->node_selector, label->key, label->value);
    }
}

/* Gives `to` the rules of `from` that are taken whole, where `lacking` has none of that sort. */
static void take_whole_rules(struct pod_shape *to, const struct pod_shape *from,
                             const struct pod_shape *lacking)
{
    if (!lacking->node_affinity.required.count)
        to->node_affinity.required = from->node_affinity.required;
    if (!lacking->node_affinity.preferred.count)
        to->node_affinity.preferred = from->node_affinity.preferred;
    if (!lacking->affinity.required.count && !lacking->affinity.preferred.count)
        to->affinity = from->affinity;
    if (!lacking->anti_affinity.required.count && !lacking->anti_affinity.preferred.count)
        to->anti_affinity = from->anti_affinity;
    if (!lacking->spread.count)
        to->spread = from->spread;
    if (lacking->runtime_class == SYMBOL_EMPTY)
        to->runtime_class = from->runtime_class;
}

static void learn_tolerations(const struct family *family, const struct pod_shape *sibling,
                              struct tolerations of_runtime, struct pod_shape *added)
{
    struct world *world = family->world;

    FOR_EACH (toleration, sibling->tolerations) {
        bool is_controllers = family_is_of_kind(family, KIND_DAEMON_SET) &&
                              strncmp(world_text(world, toleration->key), OWN_TAINT_PREFIX,
                                      strlen(OWN_TAINT_PREFIX)) == 0;

        if (!is_controllers && !has_toleration(of_runtime, toleration) &&
            !has_toleration(family->workload->template->tolerations, toleration) &&
            !admission_learn_toleration(world, sibling, toleration))
            added->tolerations = tolerations_with(world->catalog, added->tolerations, *toleration);
    }
}

static bool lacks_priority(const struct pod_shape *shape)
{
    return shape->priority_class == SYMBOL_EMPTY && !(shape->flags & SHAPE_PRIORITY_WRITTEN);
}

/* As written, since `whatIf` may have given the sibling another. */
static void learn_priority_class(const struct family *family, const struct pod *sibling,
                                 struct pod_shape *added)
{
    const char *name = value_text(value_get(pod_spec(sibling), "priorityClassName"), "");
    const struct priority_class *class =
        api_get(family->world->api, KIND_PRIORITY_CLASS, SYMBOL_EMPTY, name);

    if (lacks_priority(family->workload->template) && !(class && class->global_default))
        added->priority_class = symbol_intern(family->world->catalog, name);
}

/* What a RuntimeClass, the default PriorityClass or Kueue adds is added again by the same. */
static void learn_placement(const struct family *family, const struct pod *pod,
                            struct pod_shape *added)
{
    static const struct runtime_class none;
    struct catalog *catalog = family->world->catalog;
    const struct pod_shape *template = family->workload->template;
    const struct pod_shape *sibling = pod->shape;
    const struct runtime_class *found =
        api_get(family->world->api, KIND_RUNTIME_CLASS, SYMBOL_EMPTY,
                symbol_text(catalog, sibling->runtime_class));
    const struct runtime_class *runtime = found ? found : &none;

    if (labels_get(sibling->labels, symbol_find(catalog, "kueue.x-k8s.io/managed")) !=
        SYMBOL_ABSENT)
        return;
    learn_tolerations(family, sibling, runtime->tolerations, added);
    learn_priority_class(family, pod, added);
    learn_node_selector(family, sibling, runtime->node_selector, added);
    take_whole_rules(added, sibling, template);
    if (family_is_of_kind(family, KIND_DAEMON_SET))
        added->node_affinity.required = (struct node_terms){0};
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

/* Webhooks move an image to another registry, and pin it to a digest. */
static bool is_same_image(const char *a, const char *b)
{
    a = strrchr(a, '/') ? strrchr(a, '/') + 1 : a;
    b = strrchr(b, '/') ? strrchr(b, '/') + 1 : b;
    if (strchr(a, '@') && strchr(b, '@'))
        return strcmp(a, b) == 0;
    return strcspn(a, "@") == strcspn(b, "@") && strncmp(a, b, strcspn(a, "@")) == 0;
}

bool has_images_of(const struct world *world, const struct pod_shape *pod,
                   const struct pod_shape *template)
{
    FOR_EACH (wanted, template->images) {
        bool is_found = false;

        FOR_EACH (image, pod->images)
            is_found = is_found || *image == *wanted ||
                       is_same_image(world_text(world, *image), world_text(world, *wanted));
        if (!is_found)
            return false;
    }
    return true;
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

    if (!value_get(metadata, "ownerReferences") ||
        (pod_is_terminal(entry->pod) && workload->meta.kind != KIND_JOB) ||
        entry->owned.revision != family->revision ||
        texts_differ(value_get(labels, "controller-revision-hash"),
                     value_at(owner, "status.updateRevision")) ||
        texts_differ(value_get(labels, "pod-template-generation"),
                     value_get(value_at(owner, "metadata.annotations"),
                               "deprecated.daemonset.template.generation")))
        return false;
    FOR_EACH (container, value_items(value_get(workload->pod_spec, "containers"))) {
        if (!container_named(pod_spec(entry->pod), container))
            return false;
    }
    return !may_be_newer || has_images_of(family->world, entry->pod->shape, workload->template);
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

    learn_placement(family, sibling, &injection.added);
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

/* For `cron_injections`; 0 unless the family is a CronJob's Job. */
static uint64_t cron_job_key(const struct family *family)
{
    const struct workload *job = family->workload;

    if (!job || job->meta.kind != KIND_JOB ||
        strcmp(world_text(family->world, job->owner.kind), kind_name(KIND_CRON_JOB)) != 0)
        return 0;
    return (uint64_t)job->meta.namespace << 32 | job->owner.name;
}

static bool is_newer(const struct injection *injection, int64_t than_ns)
{
    return injection && injection->sibling_created_ns > than_ns;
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
        uint64_t key = cron_job_key(family);

        if (!sibling || is_newer(head->injection, sibling->meta.created_ns))
            continue;
        head->injection = arena_alloc(&families->world->decoder->arena, sizeof *head->injection);
        *head->injection = compare(family, sibling);
        if (key && !is_newer(map_get(&families->cron_injections, key), sibling->meta.created_ns))
            map_put(&families->cron_injections, key, head->injection);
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
    take_whole_rules(&draft, added, pod->shape);
    if (lacks_priority(&draft))
        draft.priority_class = added->priority_class;
    if (draft.scheduler_name == SYMBOL_DEFAULT_SCHEDULER && added->scheduler_name != SYMBOL_EMPTY)
        draft.scheduler_name = added->scheduler_name;
    pod_reshape(catalog, pod, &draft);
}

void family_inject(struct family *family, struct pod *pod)
{
    struct injection *injection = family_head(family)->injection;

    if (!injection && family->families->cron_injections.count && cron_job_key(family))
        injection = map_get(&family->families->cron_injections, cron_job_key(family));
    if (!injection || !pod->spec)
        return;

    const struct value *spec = injected_spec(injection, pod->spec);

    if (spec != pod->spec)
        pod_take_containers(family->world->decoder, pod, spec, family->world->error);
    if (adds_placement(injection))
        inject_placement(family->world->catalog, &injection->added, pod);
}
