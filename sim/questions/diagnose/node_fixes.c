/* Guesses which nodes to add, by packing the group onto imagined copies of the nodes there are. */
#include <inttypes.h>

#include "core/api/describe.h"
#include "core/api/devices/slice.h"
#include "sim/cluster/api/applying.h"
#include "sim/cluster/planning.h"
#include "sim/controllers/karpenter/karpenter.h"
#include "sim/manifests/manifest.h"
#include "sim/questions/diagnose/fixes.h"

enum { MOST_MODELS = 24, MOST_NEW_NODES = 500 };

/* A kind of node: as one of them was when it was new. */
struct model_node {
    struct node *node;
    int64_t copies;
    int64_t last_number;
};

struct node_plan {
    struct live_cluster *cluster;
    struct snapshot *snapshot;
    const struct pod_shape *shape; /* of the first pod */
    VECTOR(struct model_node) models;
    VECTOR(struct node *) added;
    VECTOR(struct object *) slices; /* of the devices on those */
};

bool taint_tells_of_state(const struct catalog *catalog, const struct taint *taint)
{
    static const char *const prefixes[] = {
        "node.kubernetes.io/",
        "node.cloudprovider.kubernetes.io/",
        "karpenter.sh/",
        "ToBeDeletedByClusterAutoscaler",
        "DeletionCandidateOfClusterAutoscaler",
    };
    const char *key = symbol_text(catalog, taint->key);

    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (strstr(key, prefixes[i]) == key)
            return true;
    }
    return false;
}

/* Without the cordon, and the taints of its state. */
static struct node *as_when_new(struct catalog *catalog, const struct node *old)
{
    struct node *node = object_clone(old);

    node->unschedulable = false;
    node->labels = labels_with(catalog, node->labels, SYMBOL_HOSTNAME, SYMBOL_ABSENT);
    FOR_EACH (taint, old->taints) {
        if (taint_tells_of_state(catalog, taint))
            node->taints = taints_without(catalog, node->taints, taint->key, EFFECTS_ALL);
    }
    return node;
}

/* Their other labels often name the machine, so only those that the pod goes by are compared. */
static bool are_alike_to(const struct pod_shape *shape, const struct node *a, const struct node *b)
{
    FOR_EACH (constraint, shape->spread) {
        if (labels_get(a->labels, constraint->topology_key) !=
            labels_get(b->labels, constraint->topology_key))
            return false;
    }
    return labels_get(a->labels, SYMBOL_ZONE) == labels_get(b->labels, SYMBOL_ZONE) &&
           SLICES_EQUAL(a->taints, b->taints) &&
           !resources_exceed(&b->allocatable, &a->allocatable);
}

static void add_model(struct node_plan *plan, const struct node *existing)
{
    struct node *node = as_when_new(&plan->cluster->catalog, existing);
    bool useless = plan->models.count == MOST_MODELS ||
                   !node_is_selected_by(&plan->cluster->catalog, node, plan->shape);

    FOR_EACH (model, plan->models)
        useless |= are_alike_to(plan->shape, model->node, node);
    if (useless)
        object_release(node);
    else
        vector_push(&plan->models, (struct model_node){node});
}

/* The nearest nodes first. A gang's member fits alone, and so has no survey that ranks them. */
static void choose_models(struct node_plan *plan, const struct survey *survey)
{
    const struct cache *cache = plan->cluster->placement.attempt.cache;

    FOR_EACH (nodes, *survey) {
        add_model(plan, cache->nodes.items[nodes->nearest].node);
        FOR_EACH (slot, nodes->nodes)
            add_model(plan, cache->nodes.items[*slot].node);
    }
    for (size_t slot = 0; survey->feasible && slot < cache->nodes.count; slot++) {
        if (cache->nodes.items[slot].node)
            add_model(plan, cache->nodes.items[slot].node);
    }
}

static const struct value *slice_for(struct live_cluster *cluster,
                                     const struct resource_slice *model, const char *node)
{
    struct arena *arena = &cluster->arena;
    const struct value *manifest = world_manifest_of(cluster->world, &model->meta, arena);
    struct text name = {0};
    struct text pool = {0};

    if (!manifest)
        return NULL;
    text_printf(&name, "%s-%s", node, model->meta.name);
    text_printf(&pool, "%s/%s", node, world_text(cluster->world, model->pool));
    manifest = value_with(arena, manifest, "metadata",
                          value_with_text(arena, NULL, "name", live_cluster_keep(cluster, &name)));
    manifest = value_with_path(arena, manifest, NAMES("spec", "pool", "name"),
                               value_string(arena, live_cluster_keep(cluster, &pool)));
    return value_with_path(arena, manifest, NAMES("spec", "nodeName"), value_string(arena, node));
}

/* A driver would publish the same devices on the new node as on its model. */
static void imagine_devices(struct node_plan *plan, const struct node *model,
                            const struct node *node)
{
    const struct world *world = plan->cluster->world;

    LIST_FOR_EACH (link, api_store(world->api)->of_kind[KIND_RESOURCE_SLICE]) {
        const struct resource_slice *slice = store_object_at(link);
        const struct value *manifest = slice->reach.node == model->name
                                           ? slice_for(plan->cluster, slice, node->meta.name)
                                           : NULL;
        struct object *copy = NULL;

        if (manifest && manifest_decode(world->decoder, manifest, &copy, &(struct error){0}) &&
            copy) {
            snapshot_observe(plan->snapshot, NULL, copy);
            vector_push(&plan->slices, copy);
        }
    }
}

static void forget_devices(struct node_plan *plan, size_t kept)
{
    while (plan->slices.count > kept) {
        struct object *slice = vector_pop(&plan->slices);

        snapshot_observe(plan->snapshot, slice, NULL);
        object_release(slice);
    }
}

static bool add_node_for(struct node_plan *plan, const struct pod *pod)
{
    FOR_EACH (model, plan->models) {
        int64_t number = model->last_number;
        size_t slices = plan->slices.count;
        struct node *node =
            world_next_node(plan->cluster->world, model->node, model->node->meta.name, &number);

        snapshot_imagine_node(plan->snapshot, node);
        imagine_devices(plan, model->node, node);
        if (snapshot_fits(plan->snapshot, pod, node->name)) {
            snapshot_imagine_placed(plan->snapshot, pod, node->name);
            vector_push(&plan->added, node);
            model->last_number = number;
            model->copies++;
            return true;
        }
        forget_devices(plan, slices);
        snapshot_forget_node(plan->snapshot, node->name);
        object_release(node);
    }
    return false;
}

static const struct value *allocatable_of(struct live_cluster *cluster, const struct node *node)
{
    struct arena *arena = &cluster->arena;
    struct text cpu = {0};

    describe_quantity(&cpu, &cluster->catalog, SYMBOL_CPU, node->allocatable.cpu_milli);

    const struct value *amounts = value_with_text(arena, NULL, "cpu", text_string(&cpu));

    text_free(&cpu);
    amounts =
        value_with(arena, amounts, "memory", value_integer(arena, node->allocatable.memory_bytes));
    amounts = value_with(arena, amounts, "pods", value_integer(arena, node->pod_limit));
    FOR_EACH (scalar, node->allocatable.scalars)
        amounts = value_with(arena, amounts, symbol_text(&cluster->catalog, scalar->name),
                             value_integer(arena, scalar->amount));
    return amounts;
}

static const struct value *manifest_of(struct live_cluster *cluster, const struct node *node)
{
    const struct catalog *catalog = &cluster->catalog;
    struct arena *arena = &cluster->arena;
    const struct value *manifest = value_with_text(arena, NULL, "apiVersion", "v1");
    const struct value *metadata = value_with_text(arena, NULL, "name", node->meta.name);
    const struct value *allocatable = allocatable_of(cluster, node);
    struct item_list taints = {0};

    FOR_EACH (label, node->labels)
        metadata =
            value_with_path(arena, metadata, NAMES("labels", symbol_text(catalog, label->key)),
                            value_string(arena, symbol_text(catalog, label->value)));
    FOR_EACH (taint, node->taints) {
        const struct value *item =
            value_with_text(arena, NULL, "key", symbol_text(catalog, taint->key));

        item = value_with_text(arena, item, "value", symbol_text(catalog, taint->value));
        vector_push(&taints,
                    *value_with_text(arena, item, "effect", taint_effect_name(taint->effect)));
    }
    manifest = value_with_text(arena, manifest, "kind", kind_name(KIND_NODE));
    manifest = value_with(arena, manifest, "metadata", metadata);
    if (taints.count)
        manifest =
            value_with_path(arena, manifest, NAMES("spec", "taints"), value_list(arena, &taints));
    return value_with_path(arena, manifest, NAMES("status", "allocatable"), allocatable);
}

static void describe_plan(const struct node_plan *plan, struct text *change)
{
    const struct catalog *catalog = &plan->cluster->catalog;

    FOR_EACH (model, plan->models) {
        symbol zone = labels_get(model->node->labels, SYMBOL_ZONE);

        if (!model->copies)
            continue;
        text_append(change, change->count ? " and " : "add ");
        describe_count(change, model->copies, "node");
        text_printf(change, " like %s", model->node->meta.name);
        if (zone != SYMBOL_ABSENT)
            text_printf(change, " (%s)", symbol_text(catalog, zone));
    }
}

static void pack(struct node_plan *plan, const struct pending_group *group)
{
    const struct pod *first = group->pods.items[0];
    struct pod_list pods = {0};

    FOR_EACH (pod, group->pods)
        vector_push(&pods, object_retain(*pod));
    for (int32_t i = 0; i < MIN(group_count_followers(group), MOST_NEW_NODES); i++)
        vector_push(&pods, snapshot_new_pod(plan->snapshot, first->meta.name, first->shape));
    FOR_EACH (pod, pods) {
        if (!snapshot_imagine_anywhere(plan->snapshot, *pod) &&
            (plan->added.count == MOST_NEW_NODES || !add_node_for(plan, *pod)))
            break;
    }
    FOR_EACH (pod, pods) {
        snapshot_forget_placed(plan->snapshot, *pod);
        object_release(*pod);
    }
    vector_free(&pods);
}

void guess_new_nodes(struct live_cluster *cluster, struct snapshot *snapshot,
                     struct pending_group *group)
{
    struct node_plan plan = {cluster, snapshot, group->pods.items[0]->shape};
    struct item_list events = {0};
    struct text change = {0};

    choose_models(&plan, &group->survey);
    pack(&plan, group);
    FOR_EACH (node, plan.added) {
        vector_push(&events,
                    *live_cluster_event(cluster, 0, "create", manifest_of(cluster, *node)));
        snapshot_forget_node(snapshot, (*node)->name);
        object_release(*node);
    }
    FOR_EACH (slice, plan.slices)
        vector_push(&events, *live_cluster_event(cluster, 0, "create", (*slice)->manifest));
    forget_devices(&plan, 0);
    describe_plan(&plan, &change);
    add_guess(cluster, group, &change, &events);
    FOR_EACH (model, plan.models)
        object_release(model->node);
    vector_free(&plan.models);
    vector_free(&plan.added);
    vector_free(&plan.slices);
}

/* Karpenter chooses the nodes, so how far to raise the limits shows only in the trial. */
void guess_pool_limits(struct live_cluster *cluster, struct pending_group *group)
{
    const struct object *pool = karpenter_pool_at_limit(cluster->world, group->pods.items[0]);
    struct item_list events = {0};
    struct text change = {0};

    if (!pool)
        return;
    vector_push(&events, *live_cluster_patch(cluster, pool, NAMES("spec", "limits"), &value_null));
    text_printf(&change, "lift the limits of NodePool %s", pool->name);
    add_guess(cluster, group, &change, &events);
}
