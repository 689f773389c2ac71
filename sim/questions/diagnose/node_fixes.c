/* Guesses which nodes to add, by packing the group onto imagined copies of the nodes there are. */
#include "core/api/describe.h"
#include "sim/cluster/planning.h"
#include "sim/controllers/karpenter/karpenter.h"
#include "sim/manifests/manifest.h"
#include "sim/questions/diagnose/fixes.h"
#include "sim/questions/diagnose/new_manifests.h"
#include "sim/questions/diagnose/tailoring.h"

enum { MOST_MODELS = 24, MOST_NEW_NODES = 500 };

/* A kind of node: as one of them was when it was new. */
struct model_node {
    struct node *node;
    int64_t copies;
    int64_t last_number;
    const char *differences; /* if it was tailored to the pod */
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

/* A driver would publish the same devices on the new node as on its model. */
static void imagine_devices(struct node_plan *plan, const struct node *model,
                            const struct node *node)
{
    const struct world *world = plan->cluster->world;

    LIST_FOR_EACH (link, api_store(world->api)->of_kind[KIND_RESOURCE_SLICE]) {
        const struct resource_slice *slice = store_object_at(link);
        const struct value *manifest =
            slice->reach.node == model->name
                ? new_slice_manifest(plan->cluster, slice, node->meta.name)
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
        if (model->differences)
            text_printf(change, " but with %s", model->differences);
        else if (zone != SYMBOL_ABSENT)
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

/* For a pod that no kind of node would take, even when new. */
static void pack_onto_tailored(struct node_plan *plan, const struct pending_group *group)
{
    struct live_cluster *cluster = plan->cluster;
    const struct cache *cache = cluster->placement.attempt.cache;
    struct node *node =
        as_when_new(&cluster->catalog, cache->nodes.items[group->survey.items[0].nearest].node);
    struct text differences = {0};

    tailor_node(cluster->world, plan->snapshot, node, group->pods.items[0], &differences);
    vector_push(&plan->models,
                (struct model_node){node, .differences = live_cluster_keep(cluster, &differences)});
    pack(plan, group);
}

void guess_new_nodes(struct live_cluster *cluster, struct snapshot *snapshot,
                     struct pending_group *group)
{
    struct node_plan plan = {cluster, snapshot, group->pods.items[0]->shape};
    struct item_list events = {0};
    struct text change = {0};

    choose_models(&plan, &group->survey);
    pack(&plan, group);
    if (!plan.added.count && group->survey.count && !group->survey.feasible)
        pack_onto_tailored(&plan, group);
    FOR_EACH (node, plan.added) {
        vector_push(&events,
                    *live_cluster_event(cluster, 0, "create", new_node_manifest(cluster, *node)));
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
