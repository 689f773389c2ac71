#include "sim/controllers/autoscaling/loads.h"

#include "sim/values/scalar.h"

static bool read_steps(const struct value *totals, struct load *load, struct error *error)
{
    if (totals->type != VALUE_MAP || !totals->count)
        return value_refuse(totals, error, "a map from times to amounts, such as {0s: 2, 10m: 8}");
    FOR_EACH (total, *totals) {
        struct load_step step = {0};

        if (duration_parse(total->key, &step.at_ns) != PARSE_OK)
            return error_at(error, value_origin(total), "\"%s\" is no time, as 90s or 10m are",
                            total->key);
        if (load->steps.count && step.at_ns <= load->steps.items[load->steps.count - 1].at_ns)
            return error_at(error, value_origin(total), "the times of a load must rise");
        if (!value_read_exact_quantity(total, &step.total_milli, error))
            return false;
        vector_push(&load->steps, step);
    }
    return true;
}

static bool read_load(const struct world *world, const struct value *entry, struct load *load,
                      struct error *error)
{
    const char *namespace = "default";
    const char *autoscaler = "";
    const char *metric = "cpu";

    if (!value_check_keys(entry, NAMES("autoscaler", "namespace", "metric", "totals"), error) ||
        !value_require(entry, "autoscaler", error) || !value_require(entry, "totals", error) ||
        !value_read_string(value_get(entry, "autoscaler"), &autoscaler, error) ||
        !value_read_string(value_get(entry, "namespace"), &namespace, error) ||
        !value_read_string(value_get(entry, "metric"), &metric, error))
        return false;
    load->origin = value_origin(entry);
    load->namespace = symbol_intern(world->catalog, namespace);
    load->autoscaler = symbol_intern(world->catalog, autoscaler);
    load->metric = symbol_intern(world->catalog, metric);
    return read_steps(value_get(entry, "totals"), load, error);
}

bool loads_read(const struct world *world, struct loads *loads, struct error *error)
{
    const struct value *section = value_get(world->scenario, "loads");

    if (!value_expect(section, VALUE_LIST, error))
        return false;
    if (section && !world->model.controllers)
        return error_at(error, value_origin(section), "loads need model.controllers: true");
    FOR_EACH (entry, value_items(section)) {
        vector_push(loads, (struct load){0});
        if (!read_load(world, entry, &loads->items[loads->count - 1], error))
            return false;
    }
    return true;
}

int64_t load_at(const struct load *load, int64_t at_ns)
{
    size_t begun = 0;

    for (size_t unbegun = load->steps.count; begun < unbegun;) {
        size_t middle = (begun + unbegun) / 2;

        if (load->steps.items[middle].at_ns <= at_ns)
            begun = middle + 1;
        else
            unbegun = middle;
    }
    return begun ? load->steps.items[begun - 1].total_milli : -1;
}

void loads_free(struct loads *loads)
{
    FOR_EACH (load, *loads)
        vector_free(&load->steps);
    vector_free(loads);
}
