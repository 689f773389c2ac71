#include "core/plugins/devices/allocator.h"

#include "core/api/describe.h"
#include "core/plugins/devices/lookahead.h"

enum { MOST_EFFORT = 2000000 };

static const struct catalog *catalog_of(const struct allocator *allocator)
{
    return allocator->inventory->cache->catalog;
}

static const char *text_of(const struct allocator *allocator, symbol name)
{
    return symbol_text(catalog_of(allocator), name);
}

/* Each of these ends the search, and returns the message for the caller to go on with. */
static struct text *fail(struct allocator *allocator)
{
    allocator->outcome = ALLOCATION_ERROR;
    text_clear(&allocator->error);
    return &allocator->error;
}

static struct text *fail_claim(struct allocator *allocator, const struct wanted_claim *wanted)
{
    text_append(fail(allocator), "claim ");
    if (wanted->claim)
        describe_object(&allocator->error, catalog_of(allocator), wanted->claim);
    else
        text_append(&allocator->error, "for extended resources");
    return &allocator->error;
}

static struct text *fail_option(struct allocator *allocator, const struct option *option)
{
    const char *name = text_of(allocator, option->ask->name);
    const char *slash = strchr(name, '/');

    text_printf(fail_claim(allocator, option->step->claim),
                ", request %s: ", slash ? slash + 1 : name);
    return &allocator->error;
}

/* The first of the selectors that does not hold, or NULL. */
static const struct cel_selector *first_unmet(const struct allocator *allocator,
                                              struct cel_selectors selectors, size_t device,
                                              enum cel_outcome *outcome)
{
    *outcome = CEL_HOLDS;
    FOR_EACH (selector, selectors) {
        *outcome = cel_evaluate(catalog_of(allocator), selector,
                                allocator_device(allocator, device), NULL);
        if (*outcome != CEL_HOLDS)
            return selector;
    }
    return NULL;
}

const struct cel_selector *allocator_unmet_selector(const struct allocator *allocator,
                                                    const struct option *option, size_t device,
                                                    enum cel_outcome *outcome)
{
    const struct cel_selector *of_class =
        first_unmet(allocator, option->class->selectors, device, outcome);

    return of_class ? of_class : first_unmet(allocator, option->ask->selectors, device, outcome);
}

enum match allocator_match(const struct allocator *allocator, const struct option *option,
                           size_t device)
{
    static const enum match matches[] = {
        [CEL_FAILS] = MATCH_NO, [CEL_HOLDS] = MATCH_YES, [CEL_ERRS] = MATCH_ERROR};
    enum cel_outcome outcome;

    if (option->matches[device] == MATCH_UNKNOWN) {
        allocator_unmet_selector(allocator, option, device, &outcome);
        option->matches[device] = matches[outcome];
    }
    return option->matches[device];
}

static void fail_selector(struct allocator *allocator, const struct option *option, size_t device)
{
    enum cel_outcome outcome;
    struct cel_selectors selectors = option->class->selectors;
    const struct cel_selector *selector = first_unmet(allocator, selectors, device, &outcome);

    if (selector) {
        text_printf(fail(allocator), "class %s", option->class->meta.name);
    } else {
        selectors = option->ask->selectors;
        selector = first_unmet(allocator, selectors, device, &outcome);
        fail_claim(allocator, option->step->claim);
    }
    text_printf(&allocator->error,
                ": selector #%td: CEL runtime error: ", selector - selectors.items);
    cel_evaluate(catalog_of(allocator), selector, allocator_device(allocator, device),
                 &allocator->error);
}

/* Ends the search if a selector errs. */
static bool is_selected(struct allocator *allocator, const struct option *option, size_t device)
{
    enum match match = allocator_match(allocator, option, device);

    if (match == MATCH_ERROR)
        fail_selector(allocator, option, device);
    return match == MATCH_YES;
}

bool allocator_is_unheld(const struct allocator *allocator, const struct option *option,
                         size_t device)
{
    if (!option->ask->admin_access)
        return !allocator->offer.items[device]->holders && !allocator->times_picked.items[device];
    FOR_EACH (pick, allocator->picks) {
        if (pick->device == device && pick->option->step->claim == option->step->claim)
            return false;
    }
    return true;
}

bool allocator_tolerates(const struct allocator *allocator, const struct option *option,
                         size_t device)
{
    const struct stocked_device *stocked = allocator->offer.items[device];
    struct tolerations tolerations = option->ask->tolerations;

    LIST_FOR_EACH (link, allocator->inventory->cache->objects.of_kind[KIND_DEVICE_TAINT_RULE]) {
        const struct device_taint_rule *rule = as_device_taint_rule(store_object_at(link));

        if (taint_rule_selects(rule, stocked->pool->name, stocked->device) &&
            taints_untolerated(rule->taints, EFFECTS_BLOCKING, tolerations))
            return false;
    }
    return !taints_untolerated(stocked->device->taints, EFFECTS_BLOCKING, tolerations);
}

bool allocator_meets_constraints(const struct allocator *allocator, const struct option *option,
                                 size_t device)
{
    for (uint32_t rest = option->ask->constraints; rest; rest &= rest - 1) {
        const struct constraint *constraint = option_constraint(option, rest);
        const struct device_attribute *own =
            device_attribute(allocator_device(allocator, device), constraint->name);

        if (!own || (constraint->value && memcmp(own, constraint->value, sizeof *own) != 0))
            return false;
    }
    return true;
}

bool allocator_spend(struct allocator *allocator, size_t devices)
{
    allocator->effort += (int64_t)devices;
    if (allocator->effort > MOST_EFFORT && allocator->outcome == ALLOCATION_IMPOSSIBLE)
        allocator->outcome = ALLOCATION_TIMED_OUT;
    return allocator->outcome == ALLOCATION_IMPOSSIBLE;
}

/* Picks the device (`delta` 1), or undoes the last pick (-1). */
static void count_pick(struct allocator *allocator, struct pick pick, int delta)
{
    const struct stocked_device *stocked = allocator->offer.items[pick.device];

    if (delta > 0)
        vector_push(&allocator->picks, pick);
    else
        allocator->picks.count--;
    allocator->times_picked.items[pick.device] += delta;
    pick.option->step->picked += (size_t)delta;
    pick.option->step->claim->picked += (size_t)delta;
    stocked_device_consume(stocked, delta);
    for (uint32_t rest = pick.option->ask->constraints; rest; rest &= rest - 1) {
        struct constraint *constraint = option_constraint(pick.option, rest);

        constraint->devices += (size_t)delta;
        constraint->value =
            constraint->devices ? device_attribute(stocked->device, constraint->name) : NULL;
    }
}

static bool fill_step(struct allocator *allocator, struct step *step);
static bool fill_option(struct allocator *allocator, const struct option *option, size_t from);

static bool pick_and_go_on(struct allocator *allocator, struct pick pick, const struct option *next,
                           size_t from)
{
    count_pick(allocator, pick, 1);
    if ((!allocator->looks_ahead || lookahead_allows(allocator, next, from)) &&
        fill_option(allocator, next, from))
        return true;
    count_pick(allocator, pick, -1);
    allocator->looks_ahead = true;
    return false;
}

static bool take_next_of_all(struct allocator *allocator, const struct option *option)
{
    size_t device = 0;

    for (size_t passed = 0;
         option->matches[device] != MATCH_YES || passed++ < option->step->picked;)
        device++;
    if (!allocator_is_unheld(allocator, option, device) || !allocator_has_room(allocator, device) ||
        !allocator_tolerates(allocator, option, device))
        return false;
    if (!allocator_meets_constraints(allocator, option, device)) {
        const struct stocked_device *stocked = allocator->offer.items[device];

        text_printf(fail_option(allocator, option),
                    "cannot add device %s/%s/%s because a claim constraint would not be satisfied",
                    stocked->pool->driver_text, stocked->pool->name_text,
                    text_of(allocator, stocked->device->name));
        return false;
    }

    /* Before 1.36, upstream goes on with the request's first alternative after one device. */
    const struct option *next =
        allocator->features->keeps_alternative_of_all ? option : option->step->options;

    return pick_and_go_on(allocator, (struct pick){option, device}, next, 0);
}

static bool take_next_of_count(struct allocator *allocator, const struct option *option,
                               size_t from)
{
    for (size_t device = from; device < allocator->offer.count; device++) {
        const struct device_pool *pool = allocator->offer.items[device]->pool;

        if (pool->duplicate)
            text_printf(fail(allocator), "pool %s is invalid: duplicate device name %s",
                        pool->name_text, text_of(allocator, pool->duplicate));
        if (!allocator_spend(allocator, 1))
            return false;
        if (!allocator_is_unheld(allocator, option, device) ||
            !is_selected(allocator, option, device) || !allocator_has_room(allocator, device) ||
            !allocator_tolerates(allocator, option, device) ||
            !allocator_meets_constraints(allocator, option, device))
            continue;
        if (pick_and_go_on(allocator, (struct pick){option, device}, option, device + 1))
            return true;
        if (!lookahead_allows(allocator, option, device + 1))
            return false;
    }
    return false;
}

/* Gives the option's request the rest of its devices, none before `from`, and then the others. */
static bool fill_option(struct allocator *allocator, const struct option *option, size_t from)
{
    struct step *step = option->step;

    if (!option->needed || !allocator_spend(allocator, 1))
        return false;
    if (step->picked >= option->needed)
        return fill_step(allocator, step + 1);
    if (step->claim->picked + option->needed - step->picked > MOST_DEVICES_PER_CLAIM)
        return false;
    return option->ask->count ? take_next_of_count(allocator, option, from)
                              : take_next_of_all(allocator, option);
}

static bool fill_step(struct allocator *allocator, struct step *step)
{
    if (step == allocator->steps.items + allocator->steps.count)
        return true;
    for (size_t i = 0; i < step->request->alternatives.count; i++) {
        if (fill_option(allocator, &step->options[i], 0))
            return true;
    }
    return false;
}

static void count_all(struct allocator *allocator, struct option *option)
{
    const struct offer *offer = &allocator->offer;
    const struct device_pool *unusable = offer->incomplete ? offer->incomplete : offer->invalid;

    if (unusable)
        text_printf(fail_option(allocator, option),
                    "asks for all devices, but resource pool %s/%s is currently %s",
                    unusable->driver_text, unusable->name_text,
                    offer->incomplete ? "being updated" : "invalid");
    for (size_t device = 0; device < offer->count && allocator_spend(allocator, 1); device++)
        option->needed += is_selected(allocator, option, device);
}

static void add_option(struct allocator *allocator, struct step *step, const struct device_ask *ask)
{
    const struct store *objects = &allocator->inventory->cache->objects;
    struct option option = {
        ask,
        as_device_class(
            store_get(objects, KIND_DEVICE_CLASS, SYMBOL_EMPTY, text_of(allocator, ask->class))),
        step,
        allocator->matches.items + allocator->options.count * allocator->offer.count,
        (size_t)ask->count,
    };

    vector_push(&allocator->options, option);
}

/* Makes room first, since steps, options and constraints point to each other. */
static void clear_for_claims(struct allocator *allocator)
{
    size_t steps = 0;
    size_t options = 0;
    size_t constraints = 0;

    FOR_EACH (wanted, allocator->claims) {
        steps += wanted->spec->requests.count;
        constraints += wanted->spec->matched_attributes.count;
        FOR_EACH (request, wanted->spec->requests)
            options += request->alternatives.count;
    }
    allocator->steps.count = allocator->options.count = allocator->constraints.count = 0;
    allocator->matches.count = allocator->times_picked.count = allocator->picks.count = 0;
    vector_reserve(&allocator->steps, steps);
    vector_reserve(&allocator->options, options);
    vector_reserve(&allocator->constraints, constraints);
    vector_extend(&allocator->matches, options * allocator->offer.count);
    vector_extend(&allocator->times_picked, allocator->offer.count);
}

static void add_claim(struct allocator *allocator, struct wanted_claim *wanted)
{
    wanted->picked = 0;
    wanted->constraints = allocator->constraints.items + allocator->constraints.count;
    FOR_EACH (name, wanted->spec->matched_attributes)
        vector_push(&allocator->constraints, (struct constraint){*name});
    FOR_EACH (request, wanted->spec->requests) {
        struct step step = {request, wanted, allocator->options.items + allocator->options.count};

        vector_push(&allocator->steps, step);
        FOR_EACH (ask, request->alternatives)
            add_option(allocator, &allocator->steps.items[allocator->steps.count - 1], ask);
    }
}

/* The fewest devices that the request can be given. */
static size_t check_step(struct allocator *allocator, const struct step *step)
{
    size_t fewest = SIZE_MAX;

    for (size_t i = 0; i < step->request->alternatives.count; i++) {
        struct option *option = &step->options[i];

        if (!allocator_spend(allocator, 1))
            return 0;
        if (!option->ask->count)
            count_all(allocator, option);
        fewest = MIN(fewest, option->needed);
    }
    return fewest;
}

static void check_claims(struct allocator *allocator)
{
    const struct step *step = allocator->steps.items;

    FOR_EACH (wanted, allocator->claims) {
        size_t fewest = 0;

        for (size_t i = 0; i < wanted->spec->requests.count; i++)
            fewest += check_step(allocator, step++);
        if (fewest > MOST_DEVICES_PER_CLAIM && allocator_spend(allocator, 0))
            text_printf(fail_claim(allocator, wanted),
                        ": number of requested devices %zu exceeds the claim limit of %d", fewest,
                        MOST_DEVICES_PER_CLAIM);
    }
}

enum allocation_outcome allocator_run(struct allocator *allocator, const struct node *node)
{
    allocator->outcome = ALLOCATION_IMPOSSIBLE;
    allocator->looks_ahead = false;
    allocator->effort = 0;
    offer_gather(&allocator->offer, allocator->inventory, allocator->features, node);
    clear_for_claims(allocator);
    FOR_EACH (wanted, allocator->claims)
        add_claim(allocator, wanted);
    check_claims(allocator);
    if (allocator->outcome == ALLOCATION_IMPOSSIBLE && fill_step(allocator, allocator->steps.items))
        allocator->outcome = ALLOCATION_FOUND;
    FOR_EACH (pick, allocator->picks)
        stocked_device_consume(allocator->offer.items[pick->device], -1);
    return allocator->outcome;
}

void allocator_free(struct allocator *allocator)
{
    vector_free(&allocator->claims);
    vector_free(&allocator->picks);
    text_free(&allocator->error);
    offer_free(&allocator->offer);
    vector_free(&allocator->steps);
    vector_free(&allocator->options);
    vector_free(&allocator->constraints);
    vector_free(&allocator->matches);
    vector_free(&allocator->times_picked);
    lookahead_destroy(allocator->lookahead);
}
