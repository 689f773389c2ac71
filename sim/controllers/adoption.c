/*
 * Dumps and hand-written clusters leave out links that a live cluster has: owner references, or the
 * ReplicaSets between a Deployment and its pods. They are restored, so that no pod is made twice.
 */
#include <string.h>

#include "sim/cluster/api/selector_index.h"
#include "sim/controllers/deployment.h"
#include "sim/controllers/injection.h"
#include "sim/controllers/pod_control.h"
#include "sim/manifests/pods/template_digest.h"

/* A ReplicaSet without a template could be of any. */
static bool is_placed_alike(const struct workload *set, const struct workload *deployment)
{
    const struct pod_shape *own = set->template;
    const struct pod_shape *wanted = deployment->template;

    if (!own || !wanted)
        return true;
    for (const char *const *key = PLACEMENT_KEYS; *key; key++) {
        if (template_digest(value_get(set->pod_spec, *key)) !=
            template_digest(value_get(deployment->pod_spec, *key)))
            return false;
    }
    return SLICES_EQUAL(own->images, wanted->images) &&
           memcmp(&own->requests, &wanted->requests, sizeof own->requests) == 0;
}

/* Where no template is the Deployment's to the letter, the largest that is like it is taken. */
static void choose_current_replica_set(struct family *deployment)
{
    struct family *best = NULL;

    LIST_FOR_EACH (link, deployment->children) {
        struct family *child = family_child_at(link);

        if (child->revision == deployment->revision)
            return;
        if (is_placed_alike(child->workload, deployment->workload) &&
            (!best || child->workload->replicas > best->workload->replicas))
            best = child;
    }
    if (best)
        best->revision = deployment->revision;
}

/* The Deployment's ReplicaSet for a pod: the one that it names, or one for pods that name none. */
static struct family *replica_set_for(struct family *deployment, const struct pod_entry *entry)
{
    struct world *world = deployment->world;
    const struct family *named = entry->owned.family;
    const struct pod_shape *shape = entry->pod->shape;
    struct text name = {0};

    if (named && named != deployment)
        text_append(&name, world_text(world, named->key.owner.name));
    else
        text_printf(&name, "%s-adopted", deployment->workload->meta.name);

    const struct workload *set =
        api_get(world->api, KIND_REPLICA_SET, shape->namespace, text_string(&name));
    symbol hash = labels_get(shape->labels, symbol_intern(world->catalog, TEMPLATE_HASH_LABEL));
    struct family *child = set ? family_of_workload(deployment->families, set)
                               : deployment_add_replica_set(deployment, text_string(&name), hash);

    /* A pod with other images than the template's shows a rollout that is under way. */
    if (!set && named && named != deployment &&
        !has_images_of(world, shape, deployment->workload->template))
        child->revision = ~deployment->revision;
    text_free(&name);
    return child;
}

static bool could_own(const struct family *candidate, const struct family *named)
{
    if (!named)
        return true;

    const char *own_name = candidate->workload->meta.name;
    const char *set_name = world_text(named->world, named->key.owner.name);

    return family_is_of_kind(candidate, KIND_DEPLOYMENT) &&
           strncmp(set_name, own_name, strlen(own_name)) == 0 && set_name[strlen(own_name)] == '-';
}

/* A ReplicaSet has the first claim, before the Deployment above it. */
static struct family *find_owner(struct selector_index *selectors, const struct pod_entry *entry)
{
    struct family *named = entry->owned.family;
    struct family *found = NULL;

    if (named && named->workload)
        return family_is_of_kind(named, KIND_DEPLOYMENT) && !named->workload->is_recorded ? named
                                                                                          : NULL;
    if (named && !family_is_of_kind(named, KIND_REPLICA_SET))
        return NULL;

    struct selector_matches matches = selector_index_match(selectors, entry->pod->shape);

    FOR_EACH (item, matches) {
        struct family *candidate = *item;

        if (could_own(candidate, named) && (!found || candidate->parent == found))
            found = candidate;
    }
    return found;
}

static void adopt(struct selector_index *selectors, struct pod_entry *entry)
{
    struct family *owner = find_owner(selectors, entry);

    if (owner && family_is_of_kind(owner, KIND_DEPLOYMENT))
        owner = owner->workload->template ? replica_set_for(owner, entry) : NULL;
    if (owner && owner != entry->owned.family)
        pod_control_set_owner(owner->world, entry, owner->key.owner);
}

void families_adopt(struct families *families)
{
    struct selector_index selectors = {0};
    uint64_t last_loaded_uid = 0;

    LIST_FOR_EACH (link, families->all) {
        struct family *family = family_at(link);

        if (!family->workload)
            continue;
        last_loaded_uid = MAX(last_loaded_uid, family->workload->meta.uid);
        if (family->workload->is_recorded)
            continue;
        if (family->workload->selector.count)
            selector_index_add(&selectors, family->key.namespace, family->workload->selector,
                               family);
        if (family_is_of_kind(family, KIND_DEPLOYMENT))
            choose_current_replica_set(family);
    }
    LIST_FOR_EACH (link, api_store(families->world->api)->of_kind[KIND_POD])
        adopt(&selectors, pod_entry_at(link));
    LIST_FOR_EACH (link, families->all) {
        struct family *family = family_at(link);

        if (family->parent && family->workload->meta.uid > last_loaded_uid)
            deployment_resize(family, family->counts.active);
    }
    selector_index_free(&selectors);
}
