#include "core/api/describe.h"

#include <inttypes.h>

enum { MILLI = 1000, MANY_CPUS_MILLI = 10 * MILLI, BINARY_STEP = 1024, MOST_VALUES_LISTED = 6 };

void describe_count(struct text *text, int64_t count, const char *noun)
{
    text_printf(text, "%" PRId64 " %s%s", count, noun, plural(count, "", "s"));
}

void describe_separator(struct text *text, size_t index, size_t count)
{
    if (index)
        text_append(text, index + 1 == count ? " and " : ", ");
}

const char *resource_noun(const struct catalog *catalog, symbol resource)
{
    return resource == SYMBOL_CPU ? "CPU" : symbol_text(catalog, resource);
}

static bool is_in_bytes(const struct catalog *catalog, symbol resource)
{
    return resource == SYMBOL_MEMORY || resource == SYMBOL_EPHEMERAL_STORAGE ||
           strncmp(symbol_text(catalog, resource), "hugepages-", strlen("hugepages-")) == 0;
}

/* In the largest unit that is exact, or else the largest that leaves at least two digits. */
static void describe_bytes(struct text *text, int64_t amount)
{
    static const char *const units[] = {"", "Ki", "Mi", "Gi", "Ti"};
    size_t unit = 0;

    while (unit + 1 < COUNT_OF(units) && amount &&
           (amount % BINARY_STEP == 0 || amount >= INT64_C(10) * BINARY_STEP)) {
        amount /= BINARY_STEP;
        unit++;
    }
    text_printf(text, "%" PRId64 "%s", amount, units[unit]);
}

void describe_quantity(struct text *text, const struct catalog *catalog, symbol resource,
                       int64_t amount)
{
    if (is_in_bytes(catalog, resource))
        describe_bytes(text, amount);
    else if (resource != SYMBOL_CPU)
        text_printf(text, "%" PRId64, amount);
    else if (amount % MILLI == 0)
        text_printf(text, "%" PRId64, amount / MILLI);
    else
        text_printf(text, "%" PRId64 "m", amount);
}

void describe_amount(struct text *text, const struct catalog *catalog, symbol resource,
                     int64_t amount)
{
    bool whole_cpus = resource == SYMBOL_CPU && amount % MILLI == 0 && amount != MILLI;

    if (resource == SYMBOL_CPU && amount >= MANY_CPUS_MILLI) {
        text_printf(text, "%.15g CPUs", (double)amount / MILLI);
        return;
    }
    describe_quantity(text, catalog, resource, amount);
    text_printf(text, " %s%s", resource_noun(catalog, resource), whole_cpus ? "s" : "");
}

void describe_object(struct text *text, const struct catalog *catalog, const void *object)
{
    const struct object *meta = object;

    if (meta->namespace != SYMBOL_EMPTY)
        text_printf(text, "%s/", symbol_text(catalog, meta->namespace));
    text_append(text, meta->name);
}

const char *taint_effect_name(enum taint_effect effect)
{
    if (effect == EFFECT_NO_EXECUTE)
        return "NoExecute";
    return effect == EFFECT_NO_SCHEDULE ? "NoSchedule" : "PreferNoSchedule";
}

void describe_taint(struct text *text, const struct catalog *catalog, const struct taint *taint)
{
    text_printf(text, "%s%s%s:%s", symbol_text(catalog, taint->key), taint->value ? "=" : "",
                symbol_text(catalog, taint->value), taint_effect_name(taint->effect));
}

static void describe_requirement(struct text *text, const struct catalog *catalog,
                                 const struct requirement *requirement)
{
    static const struct {
        const char *with_one_value;
        const char *with_several;
    } operators[] = {
        [SELECT_IN] = {"=", " in ("},
        [SELECT_NOT_IN] = {"!=", " notin ("},
        [SELECT_GREATER_THAN] = {">", " > ("},
        [SELECT_LESS_THAN] = {"<", " < ("},
    };
    struct symbols values = requirement->values;

    text_append(text, requirement->test == SELECT_DOES_NOT_EXIST ? "!" : "");
    text_append(text, symbol_text(catalog, requirement->key));
    if (requirement->test == SELECT_EXISTS || requirement->test == SELECT_DOES_NOT_EXIST)
        return;
    text_append(text, values.count == 1 ? operators[requirement->test].with_one_value
                                        : operators[requirement->test].with_several);
    for (size_t i = 0; i < MIN(values.count, MOST_VALUES_LISTED); i++)
        text_printf(text, "%s%s", i ? "," : "", symbol_text(catalog, values.items[i]));
    if (values.count > MOST_VALUES_LISTED)
        text_printf(text, " and %zu more", values.count - MOST_VALUES_LISTED);
    text_append(text, values.count == 1 ? "" : ")");
}

void describe_selector(struct text *text, const struct catalog *catalog, struct selector selector)
{
    if (!selector.count || SLICES_EQUAL(selector, selector_of_nothing())) {
        text_append(text, selector.count ? "a null selector" : "any labels");
        return;
    }
    FOR_EACH (requirement, selector) {
        text_append(text, requirement == selector.items ? "" : ",");
        describe_requirement(text, catalog, requirement);
    }
}

void describe_node_terms(struct text *text, const struct catalog *catalog, struct node_terms terms)
{
    FOR_EACH (term, terms) {
        text_append(text, term == terms.items ? "" : " or ");
        if (term->labels.count)
            describe_selector(text, catalog, term->labels);
        if (term->fields.count) {
            text_append(text, term->labels.count ? "," : "");
            describe_selector(text, catalog, term->fields);
        }
        if (!term->labels.count && !term->fields.count)
            text_append(text, "an empty term");
    }
}
