#include "core/plugins/devices/shortfall.h"

#include "core/api/describe.h"

/* How many of a node's devices get how far for one option, taken alone. */
struct funnel {
    const struct option *option;
    const struct cel_selector *unmet; /* the last selector that any device got to and failed */
    const struct device *erred_on;    /* a device for which that is an error, or NULL */
    size_t selected;
    size_t tolerated;
    size_t free;
    size_t alike; /* the most of those that agree under the option's constraints */
};

static struct catalog *catalog_of(const struct allocator *allocator)
{
    return allocator->inventory->cache->catalog;
}

static const char *text_of(const struct allocator *allocator, symbol name)
{
    return symbol_text(catalog_of(allocator), name);
}

/* The selector's place among the class's and then the option's own. */
static size_t rank_of(const struct option *option, const struct cel_selector *selector)
{
    size_t rank = 0;

    FOR_EACH (of_class, option->class->selectors) {
        if (of_class == selector)
            return rank;
        rank++;
    }
    return rank + (size_t)(selector - option->ask->selectors.items);
}

static bool are_alike(const struct option *option, const struct device *a, const struct device *b)
{
    for (uint32_t rest = option->ask->constraints; rest; rest &= rest - 1) {
        struct attribute_name name = option_constraint(option, rest)->name;
        const struct device_attribute *of_a = device_attribute(a, name);
        const struct device_attribute *of_b = device_attribute(b, name);

        if (!of_a || !of_b || memcmp(of_a, of_b, sizeof *of_a) != 0)
            return false;
    }
    return true;
}

static struct funnel funnel_of(const struct allocator *allocator, const struct option *option)
{
    struct funnel funnel = {option};
    VECTOR(const struct device *) unheld = {0};

    for (size_t device = 0; device < allocator->offer.count; device++) {
        enum cel_outcome outcome;
        const struct cel_selector *unmet =
            allocator_unmet_selector(allocator, option, device, &outcome);

        if (unmet && (!funnel.unmet || rank_of(option, unmet) > rank_of(option, funnel.unmet))) {
            funnel.unmet = unmet;
            funnel.erred_on = outcome == CEL_ERRS ? allocator_device(allocator, device) : NULL;
        }
        funnel.selected += !unmet;
        if (unmet || !allocator_tolerates(allocator, option, device))
            continue;
        funnel.tolerated++;
        if (allocator_is_unheld(allocator, option, device) && allocator_has_room(allocator, device))
            vector_push(&unheld, allocator_device(allocator, device));
    }
    funnel.free = unheld.count;
    for (size_t i = 0; i < unheld.count && funnel.alike < option->needed; i++) {
        size_t alike = 0;

        FOR_EACH (other, unheld)
            alike += are_alike(option, unheld.items[i], *other);
        funnel.alike = MAX(funnel.alike, alike);
    }
    vector_free(&unheld);
    return funnel;
}

static bool is_enough(const struct funnel *funnel)
{
    return funnel->alike >= MAX(funnel->option->needed, 1);
}

/* Of the request's alternative that comes nearest. */
static struct funnel best_funnel(const struct allocator *allocator, const struct step *step)
{
    struct funnel best = funnel_of(allocator, &step->options[0]);

    for (size_t i = 1; !is_enough(&best) && i < step->request->alternatives.count; i++) {
        struct funnel funnel = funnel_of(allocator, &step->options[i]);
        size_t needed = MAX(funnel.option->needed, 1);

        if (is_enough(&funnel) || (funnel.selected && !best.selected) ||
            (funnel.tolerated >= needed && best.tolerated < best.option->needed))
            best = funnel;
    }
    return best;
}

/* On one line, as manifests fold long selectors. */
static void quote_selector(const struct allocator *allocator, const struct cel_selector *selector,
                           struct text *text)
{
    const char *spaces = " \t\r\n";
    const char *source = text_of(allocator, selector->source);

    text_append(text, "`");
    for (source += strspn(source, spaces); *source;) {
        size_t length = strcspn(source, spaces);

        text_append_bytes(text, source, length);
        source += length + strspn(source + length, spaces);
        text_append(text, *source ? " " : "");
    }
    text_append(text, "`");
}

/* Appends what no node, or not this one, has a device for: the request, and what it wants. */
static void name_subject(const struct allocator *allocator, const struct funnel *funnel,
                         struct text *subject)
{
    const struct option *option = funnel->option;

    text_printf(subject, "%s%s", option->step->claim->claim ? "request " : "",
                text_of(allocator, option->ask->name));
    if (funnel->selected || !funnel->unmet ||
        rank_of(option, funnel->unmet) < option->class->selectors.count) {
        text_printf(subject, " (class %s)", option->class->meta.name);
        return;
    }
    text_append(subject, " with the selector ");
    quote_selector(allocator, funnel->unmet, subject);
}

static void tell_constraints(const struct allocator *allocator, const struct option *option,
                             struct text *words)
{
    size_t told = 0;

    for (uint32_t rest = option->ask->constraints; rest; rest &= rest - 1) {
        struct attribute_name name = option_constraint(option, rest)->name;

        text_printf(words, "%s%s/%s", told++ ? " and " : "", text_of(allocator, name.domain),
                    text_of(allocator, name.id));
    }
}

/* What follows the node's name. */
static void tell_funnel(const struct allocator *allocator, const struct funnel *funnel,
                        const char *subject, struct text *words)
{
    const struct option *option = funnel->option;

    if (!allocator->offer.count) {
        text_append(words, allocator->offer.incomplete ? "lacks some ResourceSlices of its pool"
                                                       : "has no devices in any ResourceSlice");
        return;
    }
    text_append(words, "has ");
    if (!funnel->selected) {
        describe_count(words, (int64_t)allocator->offer.count, "device");
        text_printf(words, ", and none for %s", subject);
        if (funnel->erred_on) {
            text_append(words, ", where the selector is an error: ");
            cel_evaluate(catalog_of(allocator), funnel->unmet, funnel->erred_on, words);
        }
        return;
    }
    describe_count(words, (int64_t)funnel->selected, "device");
    text_printf(words, " for %s, which asks for %s%zu", subject, option->ask->count ? "" : "all ",
                option->needed);
    if (funnel->selected < option->needed)
        return;
    if (funnel->tolerated < option->needed) {
        text_printf(words, ", and it does not tolerate the taints of %zu",
                    funnel->selected - funnel->tolerated);
    } else if (!funnel->free) {
        text_append(words, ", and none is free");
    } else if (funnel->free < option->needed) {
        text_printf(words, ", and %zu %s free", funnel->free,
                    plural((int64_t)funnel->free, "is", "are"));
    } else {
        text_append(words, " with the same ");
        tell_constraints(allocator, option, words);
        text_printf(words, ", and the free ones have at most %zu", funnel->alike);
    }
}

static void explain_funnel(const struct allocator *allocator, const struct funnel *funnel,
                           struct node_refusal *refusal)
{
    struct text subject = {0};

    name_subject(allocator, funnel, &subject);
    refusal->obstacle = !funnel->selected                            ? OBSTACLE_NO_DEVICE
                        : funnel->tolerated < funnel->option->needed ? OBSTACLE_FEW_DEVICES
                                                                     : OBSTACLE_DEVICES;
    refusal->subject = symbol_intern(catalog_of(allocator), subject.items);
    refusal->wanted = (int64_t)funnel->option->needed;
    refusal->free = (int64_t)funnel->alike;
    if (refusal->words)
        tell_funnel(allocator, funnel, subject.items, refusal->words);
    text_free(&subject);
}

/* Each request could be served alone. */
static void explain_conflict(const struct allocator *allocator, struct node_refusal *refusal)
{
    struct text subject = {0};
    size_t count = allocator->steps.count;

    text_append(&subject, plural((int64_t)count, "request ", "requests "));
    for (size_t i = 0; i < count; i++) {
        describe_separator(&subject, i, count);
        text_append(&subject, text_of(allocator, allocator->steps.items[i].request->name));
    }
    refusal->obstacle = OBSTACLE_DEVICES;
    refusal->subject = symbol_intern(catalog_of(allocator), subject.items);
    if (refusal->words)
        text_printf(refusal->words,
                    "has free devices for %s, but no set of them that fits together",
                    subject.items);
    text_free(&subject);
}

void shortfall_explain(const struct allocator *allocator, const struct node *node,
                       struct node_refusal *refusal)
{
    struct funnel worst = {0};

    if (refusal->words)
        text_printf(refusal->words, "%s ", node->meta.name);
    if (allocator->outcome == ALLOCATION_ERROR) {
        const char *cause = strstr(text_string(&allocator->error), ": ");

        /* Without the claim's name, which differs between alike pods. */
        refusal->obstacle = OBSTACLE_DEVICE_ERROR;
        refusal->subject = symbol_intern(catalog_of(allocator), cause ? cause + strlen(": ") : "");
        if (refusal->words)
            text_printf(refusal->words, "makes every attempt fail: %s", allocator->error.items);
        return;
    }
    FOR_EACH (step, allocator->steps) {
        struct funnel funnel = best_funnel(allocator, step);

        if (!is_enough(&funnel) && (!worst.option || (worst.selected && !funnel.selected)))
            worst = funnel;
    }
    if (worst.option)
        explain_funnel(allocator, &worst, refusal);
    else
        explain_conflict(allocator, refusal);
}
