/* A Deployment: one ReplicaSet for each template, sized by the rules of its strategy. */
#include "sim/controllers/deployment.h"

#include <inttypes.h>

#include "sim/controllers/pod_control.h"

struct deployment_state {
    int32_t sized_for; /* the replicas at the last sync */
    int32_t ceiling;   /* those, with the surge */
    bool synced;
};

static int32_t size_of(const struct family *child)
{
    return child->workload->replicas;
}

static int64_t total_size(const struct family *family)
{
    int64_t total = 0;

    LIST_FOR_EACH (link, family->children)
        total += size_of(family_child_at(link));
    return total;
}

static int32_t max_surge(const struct workload *deployment)
{
    if (deployment->update.strategy != UPDATE_ROLLING)
        return 0;
    return count_rounded_up(deployment->update.max_surge, deployment->replicas);
}

static int32_t min_available(const struct workload *deployment)
{
    int32_t unavailable =
        count_rounded_down(deployment->update.max_unavailable, deployment->replicas);

    /* Rounding may leave no room on either side. */
    if (unavailable == 0 && max_surge(deployment) == 0)
        unavailable = 1;
    return MAX(0, deployment->replicas - unavailable);
}

void deployment_resize(struct family *child, int32_t replicas)
{
    struct workload *next = object_clone(child->workload);

    next->replicas = replicas;
    next->min_ready_ns = child->parent->workload->min_ready_ns;
    api_update(child->world->api, next);
}

static void scale(struct family *child, int64_t replicas)
{
    if (replicas == size_of(child))
        return;
    deployment_resize(child, (int32_t)replicas);
    family_sync(child);
}

struct family *deployment_add_replica_set(struct family *family, const char *name, symbol hash)
{
    struct catalog *catalog = family->world->catalog;
    const struct workload *deployment = family->workload;
    struct labels labels =
        labels_with(catalog, (struct labels){0}, symbol_intern(catalog, TEMPLATE_HASH_LABEL), hash);
    struct pod_shape draft = template_with_labels(family->world, deployment, labels);
    struct workload *set = object_new(KIND_REPLICA_SET, sizeof *set, family->key.namespace, name);
    bool has_selector = !SLICES_EQUAL(deployment->selector, selector_of_nothing());

    set->owner = family->key.owner;
    set->selector = has_selector
                        ? selector_with_labels(catalog, deployment->selector, labels)
                        : selector_with_labels(catalog, (struct selector){0}, draft.labels);
    set->template = shape_intern(catalog, &draft);
    set->pod_template = deployment->pod_template;
    set->pod_spec = deployment->pod_spec;
    set->template_node = deployment->template_node;
    set->pod_duration_ns = deployment->pod_duration_ns;
    set->revision = deployment->revision;
    set->min_ready_ns = deployment->min_ready_ns;
    if (api_create(family->world->api, set) != HTTP_CREATED)
        return NULL;
    return family_child_at(family->children.last);
}

static struct family *find_current(const struct family *family)
{
    struct family *current = NULL;

    LIST_FOR_EACH (link, family->children) {
        struct family *child = family_child_at(link);

        if (child->revision == family->revision && (!current || size_of(child) > size_of(current)))
            current = child;
    }
    return current;
}

static struct family *find_or_add_current(struct family *family)
{
    struct family *current = find_current(family);
    const char *own_name = family->workload->meta.name;
    struct text hash = {0};
    struct text name = {0};

    for (uint64_t collisions = 0; !current; collisions++) {
        text_clear(&hash);
        text_clear(&name);
        text_printf(&hash, "%08" PRIx32, (uint32_t)hash_word(family->revision + collisions));
        text_printf(&name, "%s-%s", own_name, text_string(&hash));
        current = deployment_add_replica_set(
            family, text_string(&name), symbol_intern(family->world->catalog, text_string(&hash)));
    }
    text_free(&hash);
    text_free(&name);
    return current;
}

/* A change of `replicas` is shared among the ReplicaSets that have pods, by their size. */
static void rescale(struct family *family, int32_t old_ceiling)
{
    const struct workload *deployment = family->workload;
    int64_t ceiling = deployment->replicas ? deployment->replicas + max_surge(deployment) : 0;
    struct family *largest = NULL;
    size_t in_use = 0;

    LIST_FOR_EACH (link, family->children) {
        struct family *child = family_child_at(link);

        in_use += size_of(child) > 0;
        if (!largest || size_of(child) >= size_of(largest))
            largest = child;
    }
    if (in_use == 0 && find_current(family))
        largest = find_current(family);
    if (in_use <= 1) {
        if (largest && (in_use || deployment->update.paused))
            scale(largest, deployment->replicas);
        return;
    }

    int64_t left = ceiling;

    LIST_FOR_EACH (link, family->children) {
        struct family *child = family_child_at(link);

        if (child == largest)
            continue;
        scale(child, MIN(left, (2 * ceiling * size_of(child) / MAX(old_ceiling, 1) + 1) / 2));
        left -= size_of(child);
    }
    scale(largest, left);
}

static void recreate(struct family *family)
{
    struct family *current = find_current(family);

    LIST_FOR_EACH (link, family->children) {
        if (family_child_at(link) != current)
            scale(family_child_at(link), 0);
    }
    if (family->counts.live == (current ? current->counts.live : 0))
        scale(find_or_add_current(family), family->workload->replicas);
}

/* Takes up to `allowed` replicas from the old ReplicaSets, oldest first. */
static void shrink_old(struct family *family, const struct family *current, int64_t allowed,
                       bool only_unavailable)
{
    LIST_FOR_EACH (link, family->children) {
        struct family *child = family_child_at(link);
        int64_t spare = size_of(child) - (only_unavailable ? child->counts.available : 0);
        int64_t taken = MIN(allowed, spare);

        if (child == current || taken <= 0)
            continue;
        scale(child, size_of(child) - taken);
        allowed -= taken;
    }
}

/* Without those that a ReplicaSet has yet to delete. */
static int64_t staying_available(const struct family *family)
{
    int64_t total = 0;

    LIST_FOR_EACH (link, family->children)
        total += MIN(family_child_at(link)->counts.available, size_of(family_child_at(link)));
    return total;
}

static void roll(struct family *family)
{
    const struct workload *deployment = family->workload;
    struct family *current = find_or_add_current(family);
    int64_t room = (int64_t)deployment->replicas + max_surge(deployment) - total_size(family);

    scale(current, MIN(deployment->replicas, size_of(current) + MAX(room, 0)));

    int32_t floor = min_available(deployment);
    int64_t spare = total_size(family) - floor - (size_of(current) - current->counts.available);

    if (spare <= 0)
        return;
    shrink_old(family, current, spare, true);
    shrink_old(family, current, staying_available(family) - floor, false);
}

static void sync_deployment(struct family *family)
{
    const struct workload *deployment = family->workload;
    struct deployment_state *state = family->state;
    struct pod_shape draft;

    if (state->synced && state->sized_for != deployment->replicas)
        rescale(family, state->ceiling);
    else if (!state->synced && deployment->update.paused)
        rescale(family, (int32_t)MIN(total_size(family), INT32_MAX));
    *state = (struct deployment_state){deployment->replicas,
                                       deployment->replicas + max_surge(deployment), true};
    if (deployment->update.paused || !pod_control_draft(family, (struct labels){0}, &draft))
        return;
    if (deployment->update.strategy == UPDATE_RECREATE)
        recreate(family);
    else
        roll(family);
}

const struct controller deployment_controller = {
    .state_size = sizeof(struct deployment_state),
    .sync = sync_deployment,
};
