#include "sim/cluster/boot.h"
#include "sim/cluster/pools/node_pool_internal.h"
#include "sim/manifests/manifest.h"

/* Cluster Autoscaler's defaults. */
#define DEFAULT_THRESHOLD 0.5
#define DEFAULT_PATIENCE_NS (10 * MINUTE_NS)

enum { DEFAULT_MAX_NODES = 5000, LARGEST_MAX_NODES = 100000 };

struct pool_boot {
    struct boot boot;
    struct node_pools *pools;
    struct node_pool *pool;
    struct list_link link;
};

static void resize(struct node_pools *pools, struct node_pool *pool, int64_t delta)
{
    int64_t now_ns = world_now_ns(pools->world);

    pool->node_hours += (double)pool->nodes * (double)(now_ns - pool->counted_ns) / (double)HOUR_NS;
    pool->counted_ns = now_ns;
    pool->nodes += delta;
    pool->peak_nodes = MAX(pool->peak_nodes, pool->nodes);
}

struct node_pool *node_pool_of(struct node_pools *pools, const struct node *node)
{
    if (!node)
        return NULL;

    symbol launched_by = labels_get(node->labels, pools->pool_label);

    FOR_EACH (pool, pools->pools) {
        if (launched_by == SYMBOL_ABSENT ? selector_matches(pool->selector, node->labels)
                                         : launched_by == pool->name)
            return pool;
    }
    return NULL;
}

static void on_node_change(void *context, const struct change *change)
{
    struct node_pools *pools = context;
    struct node_pool *old = node_pool_of(pools, change->old_node);
    struct node_pool *new = node_pool_of(pools, change->new_node);

    if (old == new)
        return;
    if (new)
        resize(pools, new, 1);
    if (old) {
        if (node_pool_is_full(old))
            scale_up_reconsider(pools->scale_up);
        resize(pools, old, -1);
    }
}

static void boot_free(struct boot *boot)
{
    struct pool_boot *own = CONTAINER_OF(boot, struct pool_boot, boot);

    list_remove(&own->pools->boots, &own->link);
    boot_close(boot);
    free(own);
}

/* From here on it counts as any node does. */
static void on_registration(struct boot *boot)
{
    struct pool_boot *own = CONTAINER_OF(boot, struct pool_boot, boot);

    resize(own->pools, own->pool, -1);
}

symbol node_pool_launch(struct node_pools *pools, struct node_pool *pool, const struct node *model)
{
    struct pool_boot *own = NEW(struct pool_boot);
    struct node *node = world_next_node(pools->world, model, world_text(pools->world, pool->name),
                                        &pool->last_number);
    symbol name = node->name;

    *own =
        (struct pool_boot){{pools->world, on_registration, boot_free, pool->origin}, pools, pool};
    list_append(&pools->boots, &own->link);
    boot_start(&own->boot, node, pool->boot_ns);
    object_release(node);
    pool->launched++;
    pools->last_launch_ns = world_now_ns(pools->world);
    resize(pools, pool, 1);
    return name;
}

struct replacement node_pools_replace(struct node_pools *pools, const struct node *old)
{
    static const symbol inherited[] = {SYMBOL_ZONE, SYMBOL_REGION, SYMBOL_BETA_ZONE,
                                       SYMBOL_BETA_REGION};
    struct node_pool *pool = pools ? node_pool_of(pools, old) : NULL;

    if (!pool)
        return (struct replacement){0};

    struct world *world = pools->world;
    struct replacement replacement = {world_text(world, pool->name), SYMBOL_EMPTY,
                                      world_now_ns(world) + pool->boot_ns};

    if (node_pool_is_full(pool))
        return replacement;

    struct node *model = object_clone(pool->template);

    for (size_t i = 0; i < COUNT_OF(inherited); i++) {
        symbol value = labels_get(old->labels, inherited[i]);

        if (value != SYMBOL_ABSENT && labels_get(model->labels, inherited[i]) == SYMBOL_ABSENT)
            model->labels = labels_with(world->catalog, model->labels, inherited[i], value);
    }
    replacement.node = node_pool_launch(pools, pool, model);
    pool->replacements++;
    object_release(model);
    return replacement;
}

static bool read_template(struct node_pools *pools, struct node_pool *pool,
                          const struct value *template, struct error *error)
{
    struct world *world = pools->world;

    if (!value_check_keys(template, NAMES("metadata", "spec", "status"), error))
        return false;

    struct node *blank = node_new(world->catalog, world_text(world, pool->name));
    struct node *node =
        as_editable_node(manifest_patch(world->decoder, &blank->meta, template, error));

    object_release(blank);
    if (!node)
        return false;
    pool->template = node;
    pool->selector = selector_with_labels(world->catalog, (struct selector){0}, node->labels);
    node->meta.manifest = NULL; /* it does not describe the nodes to come */
    node->labels = labels_with(world->catalog, node->labels, pools->pool_label, pool->name);
    if (node->pod_limit == 0) {
        return error_at(error, value_origin(template),
                        "a node pool's template needs `status.allocatable`, with `pods` above 0");
    }
    return true;
}

static bool read_name(struct node_pools *pools, const struct value *entry, symbol *name,
                      struct error *error)
{
    const char *text = "";

    if (!value_require(entry, "name", error) ||
        !value_read_string(value_get(entry, "name"), &text, error))
        return false;
    if (!*text)
        return error_at(error, value_origin(entry), "a node pool's `name` is empty");
    *name = symbol_intern(pools->world->catalog, text);
    FOR_EACH (other, pools->pools) {
        if (other->name == *name)
            return error_at(error, value_origin(entry), "two node pools are called `%s`", text);
    }
    return true;
}

static bool read_scale_down(const struct value *section, struct pool_scale_down *settings,
                            struct error *error)
{
    *settings = (struct pool_scale_down){section != NULL, DEFAULT_THRESHOLD, DEFAULT_PATIENCE_NS,
                                         DEFAULT_PATIENCE_NS};
    return value_check_keys(
               section, NAMES("utilizationThreshold", "unneededTime", "delayAfterAdd", "minNodes"),
               error) &&
           value_read_real(value_get(section, "utilizationThreshold"), 0, 1, &settings->threshold,
                           error) &&
           value_read_duration(value_get(section, "unneededTime"), &settings->unneeded_ns, error) &&
           value_read_duration(value_get(section, "delayAfterAdd"), &settings->delay_after_add_ns,
                               error) &&
           value_read_integer(value_get(section, "minNodes"), 0, LARGEST_MAX_NODES,
                              &settings->min_nodes, error);
}

static bool read_pool(struct node_pools *pools, const struct value *entry, struct error *error)
{
    const struct value *selector = value_get(entry, "selector");
    symbol name = SYMBOL_EMPTY;

    if (!value_check_keys(
            entry, NAMES("name", "template", "selector", "maxNodes", "bootTime", "scaleDown"),
            error) ||
        !read_name(pools, entry, &name, error) || !value_require(entry, "template", error))
        return false;
    vector_push(&pools->pools, (struct node_pool){.name = name,
                                                  .origin = value_origin(entry),
                                                  .max_nodes = DEFAULT_MAX_NODES,
                                                  .boot_ns = DEFAULT_BOOT_NS});

    struct node_pool *pool = &pools->pools.items[pools->pools.count - 1];

    return read_template(pools, pool, value_get(entry, "template"), error) &&
           (!selector ||
            manifest_read_selector(pools->world->decoder, selector, &pool->selector, error)) &&
           value_read_integer(value_get(entry, "maxNodes"), 0, LARGEST_MAX_NODES, &pool->max_nodes,
                              error) &&
           value_read_duration(value_get(entry, "bootTime"), &pool->boot_ns, error) &&
           read_scale_down(value_get(entry, "scaleDown"), &pool->scale_down, error);
}

static void destroy(void *state)
{
    struct node_pools *pools = state;

    scale_up_destroy(pools->scale_up);
    LIST_FOR_EACH (link, pools->boots)
        boot_free(&CONTAINER_OF(link, struct pool_boot, link)->boot);
    FOR_EACH (pool, pools->pools)
        object_release(pool->template);
    vector_free(&pools->pools);
    free(pools);
}

static void *create(struct world *world, struct error *error)
{
    const struct value *section = value_get(world->scenario, "nodePools");

    if (!section || !value_expect(section, VALUE_LIST, error))
        return NULL;
    if (section->count > MOST_NODE_POOLS) {
        error_at(error, value_origin(section), "at most %d node pools are allowed",
                 MOST_NODE_POOLS);
        return NULL;
    }

    struct node_pools *pools = NEW(struct node_pools);

    pools->world = world;
    pools->last_launch_ns = NEVER;
    pools->pool_label = symbol_intern(world->catalog, "schedsim/node-pool");
    FOR_EACH (entry, *section) {
        if (!read_pool(pools, entry, error)) {
            destroy(pools);
            return NULL;
        }
    }
    pools->scale_up = scale_up_create(pools);
    api_subscribe(world->api, KIND_BIT(KIND_NODE), on_node_change, pools);
    world->node_pools = pools;
    return pools;
}

static void finish(void *state)
{
    struct node_pools *pools = state;
    double node_hours = 0;
    int64_t launched = 0;

    FOR_EACH (pool, pools->pools) {
        resize(pools, pool, 0);

        struct cell cells[] = {
            COLUMN("name", TEXT_CELL(world_text(pools->world, pool->name))),
            COLUMN("launched", INTEGER_CELL(pool->launched)),
            COLUMN("replacements", INTEGER_CELL(pool->replacements)),
            COLUMN("peak_nodes", INTEGER_CELL(pool->peak_nodes)),
            COLUMN("final_nodes", INTEGER_CELL(pool->nodes)),
            COLUMN("node_hours", REAL_CELL(pool->node_hours)),
        };

        world_emit_row(pools->world, "node_pools", cells, COUNT_OF(cells));
        node_hours += pool->node_hours;
        launched += pool->launched;
    }
    world_emit_total(pools->world, "pool_node_hours", node_hours);
    world_emit_total(pools->world, "launched_nodes", (double)launched);
    scale_up_finish(pools->scale_up);
}

const struct world_part node_pools_part = {.create = create, .destroy = destroy, .finish = finish};
