/* Guesses which nodes to add, by packing the group onto imagined copies of the nodes there are. */
#include <inttypes.h>

#include "core/api/describe.h"
#include "sim/cluster/planning.h"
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
};

/* Without the cordon, and the taints that come from a node's condition. */
static struct node *as_when_new(struct catalog *catalog, const struct node *old)
{
    struct node *node = object_clone(old);

    node->unschedulable = false;
    node->labels = labels_with(catalog, node->labels, SYMBOL_HOSTNAME, SYMBOL_ABSENT);
    FOR_EACH (taint, old->taints) {
        const char *key = symbol_text(catalog, taint->key);

        if (strstr(key, "node.kubernetes.io/") == key)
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

static bool add_node_for(struct node_plan *plan, const struct pod *pod)
{
    FOR_EACH (model, plan->models) {
        int64_t number = model->last_number;
        struct node *node =
            world_next_node(plan->cluster->world, model->node, model->node->meta.name, &number);

        snapshot_imagine_node(plan->snapshot, node);
        if (snapshot_fits(plan->snapshot, pod, node->name)) {
            snapshot_imagine_placed(plan->snapshot, pod, node->name);
            vector_push(&plan->added, node);
            model->last_number = number;
            model->copies++;
            return true;
        }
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

void guess_new_nodes(struct live_cluster *cluster, struct snapshot *snapshot,
                     struct pending_group *group)
{
    struct node_plan plan = {cluster, snapshot, group->pods.items[0]->shape};
    struct item_list events = {0};
    struct text change = {0};

    choose_models(&plan, &group->survey);
    FOR_EACH (pod, group->pods) {
        if (!snapshot_imagine_anywhere(snapshot, *pod) &&
            (plan.added.count == MOST_NEW_NODES || !add_node_for(&plan, *pod)))
            break;
    }
    FOR_EACH (pod, group->pods)
        snapshot_forget_placed(snapshot, *pod);
    FOR_EACH (node, plan.added) {
        vector_push(&events,
                    *live_cluster_event(cluster, 0, "create", manifest_of(cluster, *node)));
        snapshot_forget_node(snapshot, (*node)->name);
        object_release(*node);
    }
    describe_plan(&plan, &change);
    add_guess(cluster, group, &change, &events);
    FOR_EACH (model, plan.models)
        object_release(model->node);
    vector_free(&plan.models);
    vector_free(&plan.added);
}
