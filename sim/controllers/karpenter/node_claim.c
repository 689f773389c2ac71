#include "sim/controllers/karpenter/node_claim.h"

static int64_t requested_so_far(const struct node_claim *claim, symbol name)
{
    return resources_get(
        &(struct resources){.scalars = {claim->scalars.items, claim->scalars.count}}, name);
}

static bool is_within_limits(const struct fleet *fleet, const struct fleet_pool *pool,
                             const struct instance_type *type)
{
    for (size_t i = 0; i < pool->spec->limits.count; i++) {
        const struct scalar *limit = &pool->spec->limits.items[i];

        if (fleet_limit_use(fleet, &type->capacity, type->pod_limit, limit->name) >
            limit->amount - pool->planned.items[i])
            return false;
    }
    return true;
}

static const struct option_list *affordable_options(const struct fleet *fleet,
                                                    struct fleet_pool *pool)
{
    if (!pool->spec->limits.count)
        return &pool->options;
    if (pool->knows_affordable && fleet->world->model.shortcuts)
        return &pool->affordable;
    pool->knows_affordable = true;
    pool->affordable.count = 0;
    FOR_EACH (option, pool->options) {
        if (is_within_limits(fleet, pool, (*option)->type))
            vector_push(&pool->affordable, *option);
    }
    return &pool->affordable;
}

/* By size and labels alone, which is all that options differ in. */
static bool could_hold(const struct node_claim *claim, const struct launch_option *option,
                       const struct pod_shape *shape)
{
    const struct instance_type *type = option->type;

    if (claim->cpu_milli + shape->requests.cpu_milli >
            type->allocatable.cpu_milli - option->daemons.cpu_milli ||
        claim->memory_bytes + shape->requests.memory_bytes >
            type->allocatable.memory_bytes - option->daemons.memory_bytes ||
        (int64_t)claim->pod_count + option->daemon_count >= type->pod_limit ||
        (shape->gpu_share_milli && !option_room_for(option, SYMBOL_GPU)))
        return false;
    FOR_EACH (scalar, shape->requests.scalars) {
        if (requested_so_far(claim, scalar->name) + scalar->amount >
            option_room_for(option, scalar->name))
            return false;
    }
    return (!shape->node_selector.count && !shape->node_affinity.required.count) ||
           node_is_selected_by(claim->fleet->world->catalog,
                               &(struct node){.name = claim->name, .labels = option->labels},
                               shape);
}

static void show(struct node_claim *claim, const struct launch_option *option)
{
    struct fleet *fleet = claim->fleet;

    if (claim->shown == option)
        return;

    struct node *node =
        fleet_model_node(fleet, claim->pool, option, world_text(fleet->world, claim->name));

    snapshot_forget_daemons(fleet->snapshot, claim->name);
    snapshot_imagine_node(fleet->snapshot, node);
    object_release(node);
    claim->shown = option;
}

static void add_requests(struct node_claim *claim, const struct resources *requests)
{
    claim->pod_count++;
    claim->cpu_milli += requests->cpu_milli;
    claim->memory_bytes += requests->memory_bytes;
    FOR_EACH (more, requests->scalars) {
        size_t i = 0;

        while (i < claim->scalars.count && claim->scalars.items[i].name != more->name)
            i++;
        vector_extend(&claim->scalars, i + 1);
        claim->scalars.items[i].name = more->name;
        claim->scalars.items[i].amount += more->amount;
    }
}

/* Keeps the options that hold the pod too, and that agree with the shown one on `keys`. */
static bool narrow(struct node_claim *claim, const struct option_list *from,
                   const struct pod_shape *shape, const struct key_list *keys)
{
    uint64_t site = option_site(claim->shown, keys);
    struct option_list kept = {0};

    vector_reserve(&kept, from->count);
    FOR_EACH (option, *from) {
        if (could_hold(claim, *option, shape) && option_site(*option, keys) == site)
            kept.items[kept.count++] = *option;
    }
    if (!options_are_varied(claim->fleet, claim->pool, &kept)) {
        vector_free(&kept);
        return false;
    }
    vector_free(&claim->options);
    claim->options = kept;
    claim->most_cpu_milli = claim->most_memory_bytes = claim->most_pods = 0;
    FOR_EACH (option, kept) {
        claim->most_cpu_milli = MAX(claim->most_cpu_milli, option_room_for(*option, SYMBOL_CPU));
        claim->most_memory_bytes =
            MAX(claim->most_memory_bytes, option_room_for(*option, SYMBOL_MEMORY));
        claim->most_pods =
            MAX(claim->most_pods, (*option)->type->pod_limit - (*option)->daemon_count);
    }
    FOR_EACH (key, *keys)
        key_list_add(&claim->settled_keys, *key);
    add_requests(claim, &shape->requests);
    return true;
}

static bool has_settled(const struct node_claim *claim, const struct key_list *keys)
{
    FOR_EACH (key, *keys) {
        if (!key_list_has(&claim->settled_keys, *key))
            return false;
    }
    return true;
}

/* Puts to the filters the cheapest option at each site: a zone, and a value of each topology key.
 */
static bool try_sites(struct node_claim *claim, const struct option_list *from,
                      const struct probe *probe)
{
    const struct pod_shape *shape = probe->pod->shape;
    struct key_list keys = {0};
    struct map refusing_sites = {0};
    bool is_taken = false;

    FOR_EACH (option, *from) {
        if (!could_hold(claim, *option, shape) ||
            (keys.count && map_get(&refusing_sites, option_site(*option, &keys))))
            continue;
        show(claim, *option);
        if (snapshot_fits(claim->fleet->snapshot, probe->pod, claim->name)) {
            is_taken = narrow(claim, from, shape, keys.count ? &keys : &probe->keys);
            break;
        }
        key_list_add(&keys, SYMBOL_ZONE);
        FOR_EACH (key, probe->keys)
            key_list_add(&keys, *key);
        if (has_settled(claim, &keys))
            break;
        map_put(&refusing_sites, option_site(*option, &keys), &refusing_sites);
    }
    vector_free(&keys);
    map_free(&refusing_sites);
    return is_taken;
}

static bool tolerates(const struct probe *probe, const struct fleet_pool *pool)
{
    return !taints_untolerated(pool->spec->taints, probe->barring_effects,
                               probe->pod->shape->tolerations);
}

bool node_claim_take(struct node_claim *claim, const struct probe *probe)
{
    const struct resources *requests = &probe->pod->shape->requests;

    if (claim->refused == probe || claim->cpu_milli + requests->cpu_milli > claim->most_cpu_milli ||
        claim->memory_bytes + requests->memory_bytes > claim->most_memory_bytes ||
        (int64_t)claim->pod_count >= claim->most_pods || !tolerates(probe, claim->pool))
        return false;
    if (try_sites(claim, &claim->options, probe))
        return true;
    show(claim, claim->options.items[0]);
    claim->refused = probe->only_loses_room ? probe : NULL;
    return false;
}

/* Nobody knows yet which option will be launched, so the largest counts. */
static void charge_limits(const struct node_claim *claim)
{
    struct fleet_pool *pool = claim->pool;

    for (size_t i = 0; i < pool->spec->limits.count; i++) {
        int64_t most = 0;

        FOR_EACH (option, claim->options) {
            const struct instance_type *type = (*option)->type;
            int64_t use = fleet_limit_use(claim->fleet, &type->capacity, type->pod_limit,
                                          pool->spec->limits.items[i].name);

            most = MAX(most, use);
        }
        pool->planned.items[i] += most;
        pool->knows_affordable = false;
    }
}

struct node_claim *node_claim_open(struct fleet *fleet, struct fleet_pool *pool, size_t number,
                                   const struct probe *probe)
{
    const struct option_list *options = affordable_options(fleet, pool);
    struct text name = {0};

    if (!options->count || !tolerates(probe, pool))
        return NULL;

    struct node_claim *claim = NEW(struct node_claim);

    text_append(&name, "claim/");
    text_append_count(&name, number);
    *claim =
        (struct node_claim){fleet, pool, number, symbol_intern(fleet->world->catalog, name.items)};
    text_free(&name);
    if (try_sites(claim, options, probe)) {
        charge_limits(claim);
        return claim;
    }
    node_claim_free(claim);
    return NULL;
}

void node_claim_free(struct node_claim *claim)
{
    snapshot_forget_node(claim->fleet->snapshot, claim->name);
    vector_free(&claim->options);
    vector_free(&claim->scalars);
    vector_free(&claim->settled_keys);
    free(claim);
}
