/* Which of the kinds that are not modelled could change an answer, and so get a note. */
#include <string.h>

#include "sim/extensions/libraries.h"
#include "sim/manifests/apply.h"
#include "sim/manifests/dumps/embedded_config.h"
#include "sim/manifests/field.h"

/* What the real cluster does on account of each, and a run does not. */
static const struct {
    const char *kind;
    const char *effect;
    const char *word; /* if any, the object has its effect only if it mentions this */
} effects[] = {
    {"CSIStorageCapacity", "volumes are provisioned whatever room is left"},
    {"VerticalPodAutoscaler", "requests stay as they are"},
    {"ScaledObject", "nothing scales its workload"},
    {"ScaledJob", "it makes no Jobs"},
    {"DeschedulerPolicy", "no pod is moved"},
    {"KubeDescheduler", "no pod is moved"},
    {"NodeResourceTopology", "pods fit whatever their NUMA zones"},
    {"ElasticQuota", "it holds no pod back"},
    {"ClusterResourceQuota", "it refuses no pod"},
    {"ProvisioningRequest", "it adds no node"},
    {"MachineAutoscaler", "it adds no node"},
    {"MutatingAdmissionPolicy", "it changes no new pod", "pods"},
    {"MutatingWebhookConfiguration", "a new pod gets only what its siblings in the dump show",
     "pods"},
    {"ValidatingWebhookConfiguration", "it refuses no eviction", "pods/eviction"},
    {"Provisioner", "it adds no node, as a NodePool would"},
    {"NodeOverlay", "prices and sizes stay as they are"},
    {"NodeClaim", "a node drifts only from its NodePool", "Drifted"},
    {"EC2NodeClass", "new nodes have their type's room, whatever its kubelet settings", "kubelet"},
    {"AKSNodeClass", "new nodes take as many pods as their type does", "maxPods"},
};

static bool mentions(const struct value *value, const char *word)
{
    FOR_EACH (item, value_items(value)) {
        if ((item->key && strcmp(item->key, word) == 0) || mentions(item, word))
            return true;
    }
    return value_is_scalar(value) && strcmp(value->text, word) == 0;
}

static bool takes_every_resource(const struct value *manifest)
{
    FOR_EACH (webhook, value_items(value_get(manifest, "webhooks"))) {
        FOR_EACH (rule, value_items(value_get(webhook, "rules"))) {
            const struct value *groups = value_get(rule, "apiGroups");

            if (mentions(value_get(rule, "resources"), "*") &&
                (mentions(groups, "*") || mentions(groups, "")))
                return true;
        }
    }
    return false;
}

static bool is_about(const struct value *manifest, const char *word)
{
    return !word || mentions(manifest, word) ||
           (strcmp(word, "pods") == 0 && takes_every_resource(manifest));
}

static const char *effect_of(const struct value *manifest, const char *kind)
{
    if (holds_scheduler_config(manifest))
        return "the scheduler configuration here counts only if scheduler.config names it";
    if (strcmp(value_text(value_at(manifest, "spec.updatePolicy.updateMode"), ""), "Off") == 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        if (strcmp(effects[i].kind, kind) == 0 && is_about(manifest, effects[i].word))
            return effects[i].effect;
    }
    return NULL;
}

/* A dump has the pods of its operators already, and their owners get a note of their own. */
static bool may_make_pods(const struct value *manifest)
{
    const struct value *spec = value_get(manifest, "spec");
    const char *version = value_text(value_get(manifest, "apiVersion"), "");

    if (manifest_is_dumped(manifest) || !strchr(version, '.') ||
        strstr(version, "apiextensions.k8s.io/"))
        return false;
    for (const char *const *word =
             NAMES("containers", "replicas", "instances", "image", "podTemplate", "requests");
         *word; word++) {
        if (mentions(spec, *word))
            return true;
    }
    return false;
}

void manifest_note_unknown_kind(struct notes *notes, const struct value *manifest)
{
    const char *kind = value_text(value_get(manifest, "kind"), "");
    const char *effect = effect_of(manifest, kind);
    bool is_written = !manifest_is_dumped(manifest);
    const char *names[KIND_LIMIT + 1];
    struct text remark = {0};

    for (int i = 0; i <= KIND_LIMIT; i++)
        names[i] = known_kind_name((enum kind)i);

    /* Kinds of Kubernetes' own that are named like one that is modelled. */
    bool is_real =
        names_include(NAMES("Role", "Lease", "PodTemplate", "IngressClass", "ServiceAccount",
                            "VerticalPodAutoscaler", "ServiceCIDR", "Workload"),
                      kind);
    const char *nearest = is_written && !is_real ? names_nearest(names, kind) : NULL;

    if (effect)
        text_printf(&remark, ": %s", effect);
    else if (is_written && !is_real && names_include(names, kind))
        text_printf(&remark, " (%s)", value_text(value_get(manifest, "apiVersion"), "v1"));
    else if (strcmp(kind, "Scenario") == 0)
        text_append(&remark, " (which `schedsim run` plays)");
    else if (nearest)
        text_printf(&remark, " (did you mean %s?)", nearest);
    else if (may_make_pods(manifest))
        text_append(&remark, ": the pods that an operator would make of them are missing");
    if (remark.count)
        notes_add(notes, NOTE_NOT_MODELLED, value_origin(manifest), 1,
                  "objects of kind %s%s are passed over%s", kind,
                  *remark.items == ' ' ? remark.items : "",
                  *remark.items == ':' ? remark.items : "");
    text_free(&remark);
}
