#include "core/api/resources.h"

int64_t resources_get(const struct resources *resources, symbol name)
{
    if (name == SYMBOL_CPU)
        return resources->cpu_milli;
    if (name == SYMBOL_MEMORY)
        return resources->memory_bytes;
    FOR_EACH (scalar, resources->scalars) {
        if (scalar->name == name)
            return scalar->amount;
    }
    return 0;
}

static struct scalars scalars_with(struct catalog *catalog, struct scalars scalars, symbol name,
                                   int64_t amount)
{
    VECTOR(struct scalar) edited = {0};

    FOR_EACH (scalar, scalars) {
        if (scalar->name < name)
            vector_push(&edited, *scalar);
    }
    if (amount)
        vector_push(&edited, (struct scalar){.name = name, .amount = amount});
    FOR_EACH (scalar, scalars) {
        if (scalar->name > name)
            vector_push(&edited, *scalar);
    }
    slice_intern(catalog, &scalars, edited.items, edited.count);
    vector_free(&edited);
    return scalars;
}

void resources_set(struct catalog *catalog, struct resources *resources, symbol name,
                   int64_t amount)
{
    if (name == SYMBOL_CPU)
        resources->cpu_milli = amount;
    else if (name == SYMBOL_MEMORY)
        resources->memory_bytes = amount;
    else
        resources->scalars = scalars_with(catalog, resources->scalars, name, amount);
}

void resources_add(struct catalog *catalog, struct resources *sum, const struct resources *more)
{
    sum->cpu_milli += more->cpu_milli;
    sum->memory_bytes += more->memory_bytes;
    FOR_EACH (scalar, more->scalars)
        resources_set(catalog, sum, scalar->name,
                      resources_get(sum, scalar->name) + scalar->amount);
}

bool resources_exceed(const struct resources *a, const struct resources *b)
{
    FOR_EACH (scalar, a->scalars) {
        if (scalar->amount > resources_get(b, scalar->name))
            return true;
    }
    return a->cpu_milli > b->cpu_milli || a->memory_bytes > b->memory_bytes;
}
