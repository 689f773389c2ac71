#include "sim/cluster/volumes/provisioner.h"

#include <inttypes.h>

void provisioner_init(struct provisioner *provisioner, struct world *world)
{
    *provisioner = (struct provisioner){world, random_stream(world->seed, "volume topology")};
}

void provisioner_free(struct provisioner *provisioner)
{
    vector_free(&provisioner->nodes);
}

/* A random node within the class's allowed topologies, or NULL. */
static const struct node *draw_node(struct provisioner *provisioner,
                                    const struct storage_class *class)
{
    const struct store *store = api_store(provisioner->world->api);

    if (provisioner->nodes_revision != store->revisions[KIND_NODE]) {
        provisioner->nodes_revision = store->revisions[KIND_NODE];
        provisioner->nodes.count = 0;
        LIST_FOR_EACH (link, store->of_kind[KIND_NODE])
            vector_push(&provisioner->nodes, store_object_at(link));
    }

    size_t count = provisioner->nodes.count;
    size_t first = random_below(&provisioner->random, count);

    for (size_t i = 0; i < count; i++) {
        const struct node *node = provisioner->nodes.items[(first + i) % count];

        if (node_terms_match(provisioner->world->catalog, class->allowed_topologies, node->name,
                             node->labels))
            return node;
    }
    return NULL;
}

/* The domain of `node` under the class's topology key; failing that, all that the class allows. */
static struct node_terms reach_from(struct catalog *catalog, const struct storage_class *class,
                                    const struct claim *claim, const struct node *node)
{
    struct label domain = {class->topology_key};

    domain.value = node ? labels_get(node->labels, domain.key) : SYMBOL_ABSENT;
    if (domain.value == SYMBOL_ABSENT || (claim->spec.access_modes & ACCESS_READ_WRITE_MANY))
        return class->allowed_topologies;

    struct node_term term = {
        selector_with_labels(catalog, (struct selector){0}, (struct labels){&domain, 1})};
    struct node_terms terms;

    slice_intern(catalog, &terms, &term, 1);
    return terms;
}

struct volume *provision_volume(struct provisioner *provisioner, const struct claim *claim,
                                const struct storage_class *class)
{
    struct world *world = provisioner->world;
    bool selected = claim->selected_node != SYMBOL_EMPTY;
    const struct node *node =
        selected ? api_node(world->api, claim->selected_node) : draw_node(provisioner, class);
    struct text name = {0};

    if (selected && !node)
        return NULL;
    text_printf(&name, "pvc-%" PRIu64, claim->meta.uid);
    while (api_get(world->api, KIND_VOLUME, SYMBOL_EMPTY, text_string(&name)))
        text_append(&name, "x");

    struct volume *volume =
        object_new(KIND_VOLUME, sizeof *volume, SYMBOL_EMPTY, text_string(&name));

    volume->node_affinity = reach_from(world->catalog, class, claim, node);
    volume->capacity_bytes = claim->spec.size_bytes;
    volume->class = claim->spec.class;
    volume->attributes_class = claim->spec.attributes_class;
    volume->driver = class->provisioner;
    volume_set_handle(world->catalog, volume, volume->meta.name);
    volume_set_claim(world->catalog, volume, claim);
    volume->access_modes = claim->spec.access_modes;
    volume->block = claim->spec.block;
    volume->deleted_with_claim = !class->retains_volumes;
    text_free(&name);
    return volume;
}
