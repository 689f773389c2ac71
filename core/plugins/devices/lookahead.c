#include "core/plugins/devices/lookahead.h"

/* What a request still lacks. */
struct need {
    const struct step *step;
    const struct option *option; /* NULL until one is supposed */
    size_t from;
    bool *candidates; /* by offered device */
    bool is_visited;
};

struct lookahead {
    VECTOR(struct need) needs;
    VECTOR(bool) candidates;

    /* Of the matching in hand; the first two by offered device. */
    VECTOR(struct need *) takers;
    VECTOR(bool) any_candidates;
    size_t lacking_in_all;
};

void lookahead_destroy(struct lookahead *lookahead)
{
    if (!lookahead)
        return;
    vector_free(&lookahead->needs);
    vector_free(&lookahead->candidates);
    vector_free(&lookahead->takers);
    vector_free(&lookahead->any_candidates);
    free(lookahead);
}

static size_t lacking(const struct need *need)
{
    return need->option ? need->option->needed - MIN(need->step->picked, need->option->needed) : 0;
}

static bool is_candidate(const struct allocator *allocator, const struct option *option,
                         size_t device)
{
    return allocator_is_unheld(allocator, option, device) &&
           allocator_match(allocator, option, device) == MATCH_YES &&
           allocator_has_room(allocator, device) &&
           allocator_meets_constraints(allocator, option, device) &&
           allocator_tolerates(allocator, option, device);
}

/* The use that leaves room for the fewest more like it; NULL if the device consumes nothing. */
static const struct counter_use *tightest_use(const struct stocked_device *device)
{
    const struct counter_use *tightest = NULL;

    for (const struct counter_use *use = device->uses; use < device->uses + device->use_count;
         use++) {
        if (use->thousandths && (!tightest || use->counter->left / use->thousandths <
                                                  tightest->counter->left / tightest->thousandths))
            tightest = use;
    }
    return tightest;
}

/* An upper bound on how many candidates fit together: each is charged to just one counter. */
static size_t most_at_once(const struct allocator *allocator, const bool *candidates)
{
    size_t most = 0;

    for (size_t device = 0; device < allocator->offer.count; device++) {
        const struct counter_use *use =
            candidates[device] ? tightest_use(allocator->offer.items[device]) : NULL;

        most += candidates[device] && !use;
        if (use && (!use->counter->users++ || use->thousandths < use->counter->least_use))
            use->counter->least_use = use->thousandths;
    }
    FOR_EACH (pool, allocator->offer.pools) {
        FOR_EACH (counter, (*pool)->counters) {
            if (counter->users)
                most += (size_t)MIN(counter->users, counter->left / counter->least_use);
            counter->users = 0;
        }
    }
    return most;
}

/* Gives the need one more device, if need be by moving other needs to others of theirs. */
static bool augment(struct allocator *allocator, struct need *need)
{
    struct need **takers = allocator->lookahead->takers.items;

    need->is_visited = true;
    allocator_spend(allocator, allocator->offer.count);
    for (int moves_others = 0; moves_others <= 1; moves_others++) {
        for (size_t device = 0; device < allocator->offer.count; device++) {
            struct need *taker = takers[device];

            if (need->candidates[device] &&
                (!taker || (moves_others && !taker->is_visited && augment(allocator, taker)))) {
                takers[device] = need;
                return true;
            }
        }
    }
    return false;
}

static bool can_be_served(struct allocator *allocator, struct need *need)
{
    if (!need->option->needed || !allocator_spend(allocator, allocator->offer.count))
        return false;
    for (size_t device = 0; device < allocator->offer.count; device++)
        need->candidates[device] =
            device >= need->from && is_candidate(allocator, need->option, device);
    if (most_at_once(allocator, need->candidates) < lacking(need))
        return false;
    if (need->option->ask->admin_access)
        return true;

    struct lookahead *lookahead = allocator->lookahead;
    size_t left = lacking(need);

    lookahead->lacking_in_all += left;
    for (size_t device = 0; device < allocator->offer.count; device++) {
        lookahead->any_candidates.items[device] |= need->candidates[device];
        if (left && need->candidates[device] && !lookahead->takers.items[device]) {
            lookahead->takers.items[device] = need;
            left--;
        }
    }
    for (; left; left--) {
        FOR_EACH (other, lookahead->needs)
            other->is_visited = false;
        if (!augment(allocator, need))
            return false;
    }
    return true;
}

/* For the needs that have an option, under the values that constraints have. */
static bool has_matching(struct allocator *allocator)
{
    struct lookahead *lookahead = allocator->lookahead;
    const struct wanted_claim *claim = NULL;
    size_t devices_of_claim = 0;

    lookahead->takers.count = lookahead->any_candidates.count = lookahead->lacking_in_all = 0;
    vector_extend(&lookahead->any_candidates, allocator->offer.count);
    vector_extend(&lookahead->takers, allocator->offer.count);
    FOR_EACH (need, lookahead->needs) {
        if (need->step->claim != claim) {
            claim = need->step->claim;
            devices_of_claim = claim->picked;
        }
        devices_of_claim += lacking(need);
        if (devices_of_claim > MOST_DEVICES_PER_CLAIM ||
            (need->option && !can_be_served(allocator, need)))
            return false;
    }
    return most_at_once(allocator, lookahead->any_candidates.items) >= lookahead->lacking_in_all;
}

static bool can_be_completed(struct allocator *allocator);

static bool suppose_options(struct allocator *allocator, struct need *need)
{
    bool found = false;

    for (size_t i = 0; !found && i < need->step->request->alternatives.count; i++) {
        need->option = &need->step->options[i];
        found = can_be_completed(allocator);
    }
    need->option = NULL;
    return found;
}

static bool suppose_values(struct allocator *allocator, const struct need *need,
                           struct constraint *constraint)
{
    VECTOR(const struct device_attribute *) values = {0};
    bool found = false;

    for (size_t device = 0; device < allocator->offer.count; device++) {
        const struct device_attribute *value =
            device_attribute(allocator_device(allocator, device), constraint->name);
        bool is_new = need->candidates[device];

        for (size_t i = 0; is_new && i < values.count; i++)
            is_new = memcmp(values.items[i], value, sizeof *value) != 0;
        if (is_new)
            vector_push(&values, value);
    }
    for (size_t i = 0; !found && i < values.count; i++) {
        constraint->value = values.items[i];
        found = can_be_completed(allocator);
    }
    constraint->value = NULL;
    vector_free(&values);
    return found;
}

static bool can_be_completed(struct allocator *allocator)
{
    if (!has_matching(allocator))
        return false;
    FOR_EACH (need, allocator->lookahead->needs) {
        if (!need->option)
            return suppose_options(allocator, need);
    }
    FOR_EACH (need, allocator->lookahead->needs) {
        for (uint32_t rest = need->option->ask->constraints; rest; rest &= rest - 1) {
            if (lacking(need) && !option_constraint(need->option, rest)->value)
                return suppose_values(allocator, need, option_constraint(need->option, rest));
        }
    }
    return true;
}

/* Whether trying the option may end in an error, or in upstream's change of alternative. */
static bool may_surprise(struct allocator *allocator, const struct option *option)
{
    if (!option->ask->count)
        return option->ask->constraints ||
               (option != option->step->options && !allocator->features->keeps_alternative_of_all);
    allocator_spend(allocator, allocator->offer.count);
    for (size_t device = 0; device < allocator->offer.count; device++) {
        if (allocator->offer.items[device]->pool->duplicate ||
            (allocator_is_unheld(allocator, option, device) &&
             allocator_match(allocator, option, device) == MATCH_ERROR))
            return true;
    }
    return false;
}

static bool step_may_surprise(struct allocator *allocator, const struct step *step)
{
    for (size_t i = 0; i < step->request->alternatives.count; i++) {
        if (may_surprise(allocator, &step->options[i]))
            return true;
    }
    return false;
}

bool lookahead_allows(struct allocator *allocator, const struct option *option, size_t from)
{
    const struct step *end = allocator->steps.items + allocator->steps.count;

    if (!allocator_spend(allocator, 0))
        return false;
    if (option->step->picked < option->needed && may_surprise(allocator, option))
        return true;
    if (!allocator->lookahead)
        allocator->lookahead = NEW(struct lookahead);

    struct lookahead *lookahead = allocator->lookahead;

    /* It is enough to get as far as a request that may surprise. */
    lookahead->needs.count = 0;
    vector_push(&lookahead->needs, (struct need){option->step, option, from});
    for (const struct step *step = option->step + 1;
         step < end && !step_may_surprise(allocator, step); step++)
        vector_push(
            &lookahead->needs,
            (struct need){step, step->request->alternatives.count == 1 ? step->options : NULL});
    vector_reserve(&lookahead->candidates, lookahead->needs.count * allocator->offer.count);
    for (size_t i = 0; i < lookahead->needs.count; i++)
        lookahead->needs.items[i].candidates =
            lookahead->candidates.items + i * allocator->offer.count;
    return can_be_completed(allocator);
}
