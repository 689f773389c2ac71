#include "sim/questions/diagnose/new_manifests.h"

#include "core/api/describe.h"
#include "sim/cluster/api/applying.h"
#include "sim/values/building.h"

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

const struct value *new_node_manifest(struct live_cluster *cluster, const struct node *node)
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

const struct value *new_slice_manifest(struct live_cluster *cluster,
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
