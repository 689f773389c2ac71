/* The metadata and spec of a pod or of a pod template, into a shape. */
#include <string.h>

#include "core/base/clock.h"
#include "sim/manifests/devices/parts.h"
#include "sim/manifests/finalizers.h"
#include "sim/values/scalar.h"

#define DEFAULT_TOLERATION_NS (5 * MINUTE_NS)
#define OWN_PREFIX "schedsim/"
#define DURATION_KEY OWN_PREFIX "duration"
#define STARTUP_KEY OWN_PREFIX "startup"
#define GPU_SHARE_KEY OWN_PREFIX "gpu-share-milli"

#define POD_SPEC_FIELDS                                                                           \
    NAMES("containers", "terminationGracePeriodSeconds", "nodeName", "nodeSelector", "affinity",  \
          "tolerations", "topologySpreadConstraints", "priority", "priorityClassName", "volumes", \
          "initContainers", "ephemeralContainers", "restartPolicy", "activeDeadlineSeconds",      \
          "dnsPolicy", "dnsConfig", "serviceAccountName", "serviceAccount",                       \
          "automountServiceAccountToken", "hostNetwork", "hostPID", "hostIPC", "hostUsers",       \
          "hostAliases", "hostname", "hostnameOverride", "subdomain", "setHostnameAsFQDN",        \
          "shareProcessNamespace", "securityContext", "imagePullSecrets", "schedulerName",        \
          "readinessGates", "runtimeClassName", "enableServiceLinks", "preemptionPolicy",         \
          "overhead", "os", "schedulingGates", "resourceClaims", "resources", "schedulingGroup",  \
          "workloadRef")

static bool read_duration_annotation(struct field field, int64_t fallback_ns, int64_t *out_ns,
                                     struct error *error)
{
    if (!field.mention)
        return true;
    *out_ns = fallback_ns;
    return value_read_duration(field.value, out_ns, error);
}

/* Go knows no days, and no number without a unit. */
static bool may_be_go_duration(const char *text)
{
    return *text && !strchr(text, 'd') && strchr("smh", text[strlen(text) - 1]);
}

/* Karpenter takes "true" or a duration, and passes over anything else. */
static void read_do_not_disrupt(struct field field, struct pod_shape *draft)
{
    const char *text = value_text(field.value, "");

    if (!field.mention)
        return;
    draft->do_not_disrupt_ns = strcmp(text, "true") == 0 ? NEVER : 0;
    if (may_be_go_duration(text))
        duration_parse(text, &draft->do_not_disrupt_ns);
}

static bool check_own_annotations(struct field annotations, struct error *error)
{
    FOR_EACH (member, field_members(annotations)) {
        struct value alone = {.key = "annotations", .items = member, .count = 1, .type = VALUE_MAP};

        if (strncmp(member->key, OWN_PREFIX, strlen(OWN_PREFIX)) == 0 &&
            !value_check_keys(&alone, NAMES(DURATION_KEY, STARTUP_KEY, GPU_SHARE_KEY), error))
            return false;
    }
    return true;
}

static bool read_annotations(struct field annotations, struct pod_shape *draft,
                             int64_t *duration_ns, struct error *error)
{
    struct field share = field_get(annotations, GPU_SHARE_KEY);
    struct field mirror = field_get(annotations, "kubernetes.io/config.mirror");

    read_do_not_disrupt(field_get(annotations, "karpenter.sh/do-not-disrupt"), draft);
    if (mirror.mention)
        shape_set_flag(draft, SHAPE_MIRROR, mirror.value);
    if (share.mention)
        draft->gpu_share_milli = 0;
    return value_expect(annotations.value, VALUE_MAP, error) &&
           check_own_annotations(annotations, error) &&
           value_read_integer(share.value, 0, THOUSANDTHS, &draft->gpu_share_milli, error) &&
           read_duration_annotation(field_get(annotations, DURATION_KEY), NEVER, duration_ns,
                                    error) &&
           read_duration_annotation(field_get(annotations, STARTUP_KEY), -1, &draft->startup_ns,
                                    error);
}

static bool read_workload_reference(struct decoder *decoder, const struct value *reference,
                                    struct pod_shape *draft, struct error *error)
{
    struct text name = {0};

    if (!value_require(reference, "name", error) || !value_require(reference, "podGroup", error))
        return false;
    manifest_name_referenced_group(reference, &name);
    draft->group = symbol_intern(decoder->catalog, text_string(&name));
    text_free(&name);
    return true;
}

void manifest_name_referenced_group(const struct value *reference, struct text *name)
{
    const char *replica = value_text(value_get(reference, "podGroupReplicaKey"), "");

    text_printf(name, "%s-%s%s%s", value_text(value_get(reference, "name"), ""),
                value_text(value_get(reference, "podGroup"), ""), *replica ? "-" : "", replica);
}

/* Each scheduler that knows groups has its own way to name a pod's. The first written wins. */
static bool read_group(struct decoder *decoder, struct field metadata, struct field spec,
                       struct pod_shape *draft, struct error *error)
{
    struct field labels = field_get(metadata, "labels");
    struct field annotations = field_get(metadata, "annotations");
    bool is_on = decoder_features(decoder)->pod_groups;
    struct field reference =
        gated_field(decoder, field_get(spec, "workloadRef"), is_on, "GenericWorkload");
    struct field group =
        gated_field(decoder, field_get(spec, "schedulingGroup"), is_on, "GenericWorkload");
    const struct field links[] = {
        field_get(group, "podGroupName"),
        field_get(labels, "scheduling.x-k8s.io/pod-group"),
        field_get(labels, "pod-group.scheduling.sigs.k8s.io"),
        field_get(annotations, "scheduling.k8s.io/group-name"),
        field_get(annotations, "scheduling.volcano.sh/group-name"),
    };

    if (group.value && !value_require(group.value, "podGroupName", error))
        return false;
    if (reference.value)
        return !reference.mention ||
               read_workload_reference(decoder, reference.value, draft, error);
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        if (!field_read_symbol(decoder, links[i], SYMBOL_EMPTY, &draft->group, error))
            return false;
        if (links[i].mention ? links[i].value : links[i].before)
            break;
    }
    return true;
}

static bool tolerates_eviction_for(struct tolerations tolerations, symbol key)
{
    FOR_EACH (toleration, tolerations) {
        if ((toleration->key == key || toleration->key == SYMBOL_EMPTY) &&
            (toleration->effects & EFFECT_NO_EXECUTE))
            return true;
    }
    return false;
}

/* With those that the DefaultTolerationSeconds admission plugin adds. */
static bool read_tolerations(struct decoder *decoder, struct field field, struct pod_shape *draft,
                             struct error *error)
{
    static const symbol keys[] = {SYMBOL_TAINT_NOT_READY, SYMBOL_TAINT_UNREACHABLE};
    VECTOR(struct toleration) all = {0};

    if (!field.mention)
        return true;
    if (!manifest_read_tolerations(decoder, field.value, &draft->tolerations, error))
        return false;
    FOR_EACH (toleration, draft->tolerations)
        vector_push(&all, *toleration);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!tolerates_eviction_for(draft->tolerations, keys[i]))
            vector_push(&all, (struct toleration){keys[i], SYMBOL_ABSENT, EFFECT_NO_EXECUTE,
                                                  DEFAULT_TOLERATION_NS});
    }
    slice_intern(decoder->catalog, &draft->tolerations, all.items, all.count);
    vector_free(&all);
    return true;
}

static bool read_priority(struct decoder *decoder, struct field spec, struct pod_shape *draft,
                          struct error *error)
{
    struct field priority = field_get(spec, "priority");
    bool never_preempts = draft->flags & SHAPE_NEVER_PREEMPTS;

    if (!field_read_either(field_get(spec, "preemptionPolicy"), "PreemptLowerPriority", "Never",
                           &never_preempts, error))
        return false;
    shape_set_flag(draft, SHAPE_NEVER_PREEMPTS, never_preempts);
    if (priority.mention)
        shape_set_flag(draft, SHAPE_PRIORITY_WRITTEN, priority.value);
    return field_read_int32(priority, INT32_MIN, 0, &draft->priority, error) &&
           field_read_symbol(decoder, field_get(spec, "priorityClassName"), SYMBOL_EMPTY,
                             &draft->priority_class, error);
}

static bool read_gates(struct field gates, struct pod_shape *draft, struct error *error)
{
    if (gates.mention)
        draft->gate_count = value_items(gates.value).count;
    return manifest_expect_maps(gates.value, error);
}

static bool read_placement(struct decoder *decoder, struct field spec, struct pod_shape *draft,
                           struct error *error)
{
    struct field spread = field_get(spec, "topologySpreadConstraints");
    struct field volumes = field_get(spec, "volumes");

    return field_read_labels(decoder, field_get(spec, "nodeSelector"), &draft->node_selector,
                             error) &&
           manifest_read_affinity(decoder, field_get(spec, "affinity"), draft, error) &&
           read_tolerations(decoder, field_get(spec, "tolerations"), draft, error) &&
           manifest_read_pod_claims(decoder, field_get(spec, "resourceClaims"), draft, error) &&
           (!spread.mention ||
            manifest_read_spread(decoder, spread.value, draft->labels, &draft->spread, error)) &&
           (!volumes.mention || manifest_read_pod_volumes(decoder, volumes.value, draft, error));
}

static bool read_spec(struct decoder *decoder, struct field spec, struct pod_shape *draft,
                      struct error *error)
{
    if (!spec.mention)
        return true;
    return manifest_expect_fields(decoder, spec.value, POD_SPEC_FIELDS, error) &&
           field_read_symbol(decoder, field_get(spec, "schedulerName"), SYMBOL_DEFAULT_SCHEDULER,
                             &draft->scheduler_name, error) &&
           field_read_symbol(decoder, field_get(spec, "runtimeClassName"), SYMBOL_EMPTY,
                             &draft->runtime_class, error) &&
           field_read_seconds(field_get(spec, "terminationGracePeriodSeconds"),
                              shape_draft(draft->namespace).grace_ns, &draft->grace_ns, error) &&
           read_priority(decoder, spec, draft, error) &&
           read_gates(field_get(spec, "schedulingGates"), draft, error) &&
           manifest_read_containers(decoder, spec, draft, error) &&
           read_placement(decoder, spec, draft, error);
}

static void note_deadline(struct decoder *decoder, const struct value *pod,
                          const struct value *spec)
{
    const struct value *deadline = value_get(spec, "activeDeadlineSeconds");

    if (deadline &&
        !names_include(NAMES("Succeeded", "Failed"), value_text(value_at(pod, "status.phase"), "")))
        manifest_note_not_modelled(
            decoder, deadline, "spec.activeDeadlineSeconds: these pods run on past their deadline");
}

bool manifest_read_shape(struct decoder *decoder, struct field pod, struct pod_shape *draft,
                         int64_t *duration_ns, struct error *error)
{
    struct field metadata = field_get(pod, "metadata");
    struct field spec = field_get(pod, "spec");

    if (!manifest_expect_fields(decoder, pod.value, OBJECT_FIELDS, error) ||
        !value_expect(metadata.value, VALUE_MAP, error) ||
        !field_read_labels(decoder, field_get(metadata, "labels"), &draft->labels, error) ||
        !field_read_owner(decoder, field_get(metadata, "ownerReferences"), &draft->owner, error) ||
        !read_annotations(field_get(metadata, "annotations"), draft, duration_ns, error) ||
        !read_spec(decoder, spec, draft, error))
        return false;
    if (spec.mention == MENTION_WHOLE)
        note_deadline(decoder, pod.value, spec.value);
    if (pod.value && spec.mention == MENTION_WHOLE && !draft->images.count)
        notes_add(decoder->notes, NOTE_WARNING, value_origin(pod.value), 1,
                  "a pod without spec.containers requests nothing");
    if (field_get(metadata, "finalizers").mention)
        shape_set_flag(draft, SHAPE_HAS_FINALIZER, manifest_lasting_finalizer(pod.value));
    return read_group(decoder, metadata, spec, draft, error) &&
           manifest_read_requests(decoder, pod, draft, error);
}

bool manifest_read_template(struct decoder *decoder, const struct value *template, symbol namespace,
                            struct pod_shape *draft, int64_t *duration_ns, struct error *error)
{
    *draft = shape_draft(namespace);
    return manifest_read_shape(decoder, field_of(template), draft, duration_ns, error);
}
