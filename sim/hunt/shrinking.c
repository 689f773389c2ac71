#include "sim/hunt/shrinking.h"

struct shrinker {
    struct specimen *specimen;
    const struct value *settings;
    bool keeps_cause; /* otherwise only the problem and the plugin must stay */
    bool has_shrunk;
    struct hunt_case trial; /* the specimen's case, but for the cut being tried */
    struct arena arena;
};

static struct symptom symptom_of(const struct value *scenario, struct arena *arena)
{
    struct play_result result;

    return judge_scenario(&(struct play){scenario, arena}, &result, &(struct error){0})
               ? result.symptom
               : (struct symptom){0};
}

void specimen_judge(struct specimen *specimen, const struct value *settings)
{
    arena_reset(&specimen->arena);
    specimen->scenario = case_scenario(&specimen->shown_by, settings, &specimen->arena);
    specimen->symptom = symptom_of(specimen->scenario, &specimen->arena);
}

static bool shows_the_same(struct shrinker *shrinker, const struct value *scenario)
{
    const struct symptom *wanted = &shrinker->specimen->symptom;
    struct symptom found = symptom_of(scenario, &shrinker->arena);

    if (!found.problem || found.problem != wanted->problem)
        return false;
    if (shrinker->keeps_cause)
        return compare_causes(&found, wanted) == 0;
    /* A known fault must not take the place of a new one. */
    return (wanted->known || !found.known) && strcmp(found.plugin, wanted->plugin) == 0;
}

/* Keeps the cut that has been made in `trial`, or undoes it. */
static void try_cut(struct shrinker *shrinker)
{
    struct specimen *specimen = shrinker->specimen;

    arena_reset(&shrinker->arena);

    const struct value *scenario =
        case_scenario(&shrinker->trial, shrinker->settings, &shrinker->arena);

    if (value_equal(scenario, specimen->scenario) || shows_the_same(shrinker, scenario)) {
        specimen->shown_by = shrinker->trial;
        specimen->scenario = value_copy(&specimen->arena, scenario);
        shrinker->has_shrunk = true;
    } else {
        shrinker->trial = specimen->shown_by;
    }
}

static void drop_actor(struct hunt_case *trial, size_t index)
{
    trial->actors[index].present = false;
    for (size_t i = 0; i < trial->step_count; i++) {
        if (trial->steps[i].actor == index)
            trial->steps[i].verb = VERB_NONE;
    }
}

/* Each plainer value in turn, until one will do. */
static void simplify_choice(struct shrinker *shrinker, int8_t *choice)
{
    for (int plainer = NO_VALUE; plainer < *choice; plainer++) {
        *choice = (int8_t)plainer;
        try_cut(shrinker);
    }
}

static void shrink_actor(struct shrinker *shrinker, size_t index)
{
    struct hunt_case *trial = &shrinker->trial;
    struct actor *actor = &trial->actors[index];

    if (index != SETTINGS && actor->present) {
        drop_actor(trial, index);
        try_cut(shrinker);
    }
    /* With all pods on the first node, the others may be able to go. */
    for (uint8_t node = SETTINGS + 1; node < actor->node; node++) {
        actor->node = node;
        try_cut(shrinker);
    }
    for (size_t i = 0; i < trial->facet_count; i++)
        simplify_choice(shrinker, &actor->choices[i]);
}

static void shrink_step(struct shrinker *shrinker, struct case_step *step)
{
    if (step->verb != VERB_NONE) {
        step->verb = VERB_NONE;
        try_cut(shrinker);
    }
    if (step->verb != VERB_NONE) {
        /* What it does may as well be part of the cluster at the start. */
        actor_take_step(&shrinker->trial.actors[step->actor], step);
        step->verb = VERB_NONE;
        try_cut(shrinker);
    }
    if (step->verb == VERB_NONE)
        return;
    if (step->gap_ms != USUAL_GAP_MS) {
        step->gap_ms = USUAL_GAP_MS;
        try_cut(shrinker);
    }
    for (size_t i = step->change_count; i-- && step->change_count > 1;) {
        step->changes[i] = step->changes[--step->change_count];
        try_cut(shrinker);
    }
    for (size_t i = 0; i < step->change_count; i++)
        simplify_choice(shrinker, &step->changes[i].choice);
}

static void shrink_fully(struct shrinker *shrinker)
{
    struct hunt_case *trial = &shrinker->trial;

    do {
        shrinker->has_shrunk = false;
        for (size_t i = trial->step_count; i--;)
            shrink_step(shrinker, &trial->steps[i]);
        for (size_t i = trial->actor_count; i--;)
            shrink_actor(shrinker, i);
    } while (shrinker->has_shrunk);
}

bool specimen_shrink(struct specimen *specimen, const struct value *settings)
{
    struct shrinker shrinker = {specimen, settings, .keeps_cause = true,
                                .trial = specimen->shown_by};

    shrink_fully(&shrinker);
    /* A hint may err on one event while another filter hides that until a later one. */
    shrinker.keeps_cause = false;
    shrink_fully(&shrinker);
    shrinker.keeps_cause = true;

    bool has_same_cause = shows_the_same(&shrinker, specimen->scenario);

    specimen_judge(specimen, settings);
    specimen->symptom.known |= is_shared_with_hints(
        &(struct play){specimen->scenario, &shrinker.arena}, &specimen->symptom);
    arena_free(&shrinker.arena);
    return has_same_cause;
}

void specimen_free(struct specimen *specimen)
{
    arena_free(&specimen->arena);
    free(specimen);
}
