#include "sim/generators/generators.h"

#include "sim/generators/generator.h"

/* In this order, so that at one instant nodes and Services come before the pods that use them. */
static const struct {
    const char *key;
    bool (*open)(const struct generator_setup *setup);
} parts[] = {
    {"nodes", node_generators_open},
    {"services", service_generator_open},
    {"pods", pod_generator_open},
};

bool generators_open(const struct value *section, uint64_t seed, struct decoder *decoder,
                     struct source_list *sources, struct error *error)
{
    double pods_at_start = 0;

    if (!section)
        return true;
    if (!value_check_keys(section, NAMES("nodes", "services", "pods"), error) ||
        !fleets_check_size(value_get(section, "nodes"), error))
        return false;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const struct value *part = value_get(section, parts[i].key);
        uint64_t part_seed = seed_for(seed_for(seed, "generate"), parts[i].key);

        if (!generator_check_names(part, error))
            return false;
        FOR_EACH (entry, value_items(part)) {
            struct generator_setup setup = {
                entry, entry->key,    seed_for(part_seed, entry->key), decoder, sources,
                error, &pods_at_start};

            /* A null entry is how --set turns a generator off. */
            if (entry->type != VALUE_NULL && !parts[i].open(&setup))
                return false;
        }
    }
    return true;
}
