/* One label that keeps changing: each arrival moves a random node on to the label's next value. */
#include "sim/generators/fleet.h"

struct label_generator {
    struct generator base;
    VECTOR(const struct value *) patches; /* one for each value */
    VECTOR(uint32_t) next_patch;          /* by node number */
    struct random random;
};

static void relabel(struct generator *generator, int64_t arrival)
{
    struct label_generator *labels = (struct label_generator *)generator;
    size_t number = random_below(&labels->random, labels->next_patch.count);
    uint32_t *next = &labels->next_patch.items[number];

    (void)arrival;
    generator_plan(
        generator, 0,
        (struct follow_up){OPERATION_PATCH, (int64_t)number, labels->patches.items[*next]});
    *next = (*next + 1) % (uint32_t)labels->patches.count;
}

static void release(struct generator *generator)
{
    struct label_generator *labels = (struct label_generator *)generator;

    vector_free(&labels->patches);
    vector_free(&labels->next_patch);
}

static bool read_patches(const struct generator_setup *setup, struct label_generator *labels)
{
    const struct value *values = value_require(setup->settings, "values", setup->error);
    const char *key = "";

    if (!values || !value_expect(values, VALUE_LIST, setup->error) ||
        !value_require(setup->settings, "key", setup->error) ||
        !value_read_string(value_get(setup->settings, "key"), &key, setup->error))
        return false;
    if (values->count < 2)
        return error_at(setup->error, value_origin(values),
                        "values needs two or more to change between; null removes the label");
    FOR_EACH (value, *values) {
        const char *text = NULL;

        if (value->type != VALUE_NULL && !value_read_string(value, &text, setup->error))
            return false;
        vector_push(&labels->patches, generator_label_patch(setup, key, text));
    }
    return !error_is_set(setup->error);
}

bool label_churn_open(const struct generator_setup *setup, const struct fleet *fleet)
{
    static const struct generator_type type = {sizeof(struct label_generator), KIND_NODE,
                                               .arrive = relabel, .release = release};
    struct label_generator *labels = generator_new(setup, &type);

    labels->random = random_stream(setup->seed, "nodes");
    vector_extend(&labels->next_patch, (size_t)fleet->count);
    return generator_read_arrivals(&labels->base, setup, NAMES(ARRIVAL_KEYS, "key", "values")) &&
           read_patches(setup, labels);
}
