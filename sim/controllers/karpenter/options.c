#include "sim/controllers/karpenter/options.h"

#include "core/base/hash.h"
#include "sim/controllers/karpenter/listing.h"

uint64_t option_site(const struct launch_option *option, const struct key_list *keys)
{
    uint64_t site = 0;

    FOR_EACH (key, *keys)
        site = hash_word(site + labels_get(option->labels, *key) + 1);
    return site;
}

bool options_are_varied(const struct fleet *fleet, const struct fleet_pool *pool,
                        const struct option_list *options)
{
    bool is_varied = true;

    FOR_EACH (requirement, pool->spec->requirements) {
        struct key_list values = {0};

        /* The cluster's own nodes show only a few of the types that it could have. */
        if (!requirement->min_values || !fleet->catalogue->is_written ||
            key_list_has(&pool->open_keys, requirement->key))
            continue;
        for (size_t i = 0; i < options->count && (int64_t)values.count < requirement->min_values;
             i++)
            key_list_add(&values, labels_get(options->items[i]->labels, requirement->key));
        is_varied &= (int64_t)values.count >= requirement->min_values;
        vector_free(&values);
    }
    return is_varied;
}

void options_free(struct fleet *fleet, struct fleet_pool *pool)
{
    FOR_EACH (marker, pool->markers)
        snapshot_forget_node(fleet->snapshot, *marker);
    vector_free(&pool->markers);
    vector_free(&pool->options);
    vector_free(&pool->open_keys);
    arena_free(&pool->arena);
}

void options_refresh(struct fleet *fleet)
{
    struct label lost = fleet->world->lost_domain;

    FOR_EACH (each, fleet->pools) {
        struct fleet_pool *pool = *each;

        if (pool->has_options && pool->catalogue_revision == fleet->catalogue->revision &&
            pool->lost_domain.value == lost.value)
            continue;
        options_free(fleet, pool);
        pool->has_options = true;
        pool->catalogue_revision = fleet->catalogue->revision;
        pool->lost_domain = lost;
        if (!pool->spec->is_idle && !pool->spec->is_unready)
            list_pool_options(fleet, pool);
    }
}

static void hear(struct fleet *fleet, symbol key, symbol value)
{
    FOR_EACH (each, fleet->pools) {
        struct fleet_pool *pool = *each;
        bool is_news = key_list_has(&pool->open_keys, key);

        for (size_t i = 0; is_news && i < pool->wishes.count; i++)
            is_news = pool->wishes.items[i].key != key || pool->wishes.items[i].value != value;
        if (is_news) {
            vector_push(&pool->wishes, (struct label){key, value});
            pool->has_options = false;
        }
    }
}

void list_topology_keys(const struct pod_shape *shape, struct key_list *keys)
{
    FOR_EACH (term, shape->affinity.required)
        key_list_add_shared(keys, term->topology_key);
    FOR_EACH (term, shape->anti_affinity.required)
        key_list_add_shared(keys, term->topology_key);
    FOR_EACH (constraint, shape->spread) {
        if (constraint->hard)
            key_list_add_shared(keys, constraint->topology_key);
    }
}

void options_hear(struct fleet *fleet, const struct pod_shape *shape)
{
    struct key_list keys = {0};

    FOR_EACH (label, shape->node_selector)
        hear(fleet, label->key, label->value);
    FOR_EACH (term, shape->node_affinity.required) {
        FOR_EACH (requirement, term->labels) {
            hear(fleet, requirement->key, SYMBOL_ABSENT);
            for (size_t i = 0; requirement->test == SELECT_IN && i < requirement->values.count; i++)
                hear(fleet, requirement->key, requirement->values.items[i]);
        }
    }
    list_topology_keys(shape, &keys);
    FOR_EACH (key, keys)
        hear(fleet, *key, SYMBOL_ABSENT);
    vector_free(&keys);
}
