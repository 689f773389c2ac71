/* Draws a case. Each takes only a few themes, so that its objects have reason to meet. */
#include "sim/hunt/case.h"

enum { MOST_THEMES = 3, TRIES_PER_STEP = 8 };

#define PLACED_SHARE 0.45
#define CHANGE_SHARE 0.6
#define DOUBLE_CHANGE_SHARE 0.2
#define GRACEFUL_SHARE 0.2

struct drawing {
    struct hunt_case *drawn;
    struct random *random;
    struct actor now[MOST_ACTORS]; /* as the steps so far have left them */
};

static bool happens(struct drawing *drawing, double chance)
{
    return random_unit(drawing->random) < chance;
}

static size_t below(struct drawing *drawing, size_t bound)
{
    return (size_t)random_below(drawing->random, bound);
}

static bool has_role(const struct hunt_case *drawn, const struct role *role)
{
    for (size_t i = 0; i < drawn->actor_count; i++) {
        const struct value *manifest = drawn->actors[i].role.manifest;

        if (actor_is(&drawn->actors[i], role->kind) &&
            value_equal(value_at(manifest, "metadata.name"),
                        value_at(role->manifest, "metadata.name")) &&
            value_equal(value_at(manifest, "metadata.namespace"),
                        value_at(role->manifest, "metadata.namespace")))
            return true;
    }
    return false;
}

static bool has_facet(const struct hunt_case *drawn, const struct facet *facet)
{
    for (size_t i = 0; i < drawn->facet_count; i++) {
        if (strcmp(drawn->facets[i].path, facet->path) == 0 &&
            strcmp(drawn->facets[i].kind, facet->kind) == 0)
            return true;
    }
    return false;
}

static void take_theme(struct drawing *drawing, const struct theme *theme)
{
    struct hunt_case *drawn = drawing->drawn;

    drawn->hasty |= theme->hasty;
    FOR_EACH (role, theme->roles) {
        if (drawn->actor_count < MOST_ACTORS && !has_role(drawn, role))
            drawn->actors[drawn->actor_count++] = (struct actor){*role};
    }
    FOR_EACH (facet, theme->facets) {
        if (drawn->facet_count < MOST_FACETS && !has_facet(drawn, facet))
            drawn->facets[drawn->facet_count++] = *facet;
    }
}

static const struct theme *draw_theme(struct drawing *drawing, const struct themes *themes)
{
    const struct theme *theme = &themes->items[1];
    int64_t total = 0;

    for (size_t i = 1; i < themes->count; i++)
        total += themes->items[i].weight;
    for (int64_t left = (int64_t)below(drawing, (size_t)total); left >= theme->weight; theme++)
        left -= theme->weight;
    return theme;
}

static int8_t draw_choice(struct drawing *drawing, const struct facet *facet, double share)
{
    return (int8_t)(happens(drawing, share) ? (int)below(drawing, facet->values->count) : NO_VALUE);
}

/* One of the nodes that are there at the start, or NO_NODE. */
static uint8_t draw_node(struct drawing *drawing, size_t actors_so_far)
{
    uint8_t node = NO_NODE;
    size_t seen = 0;

    for (size_t i = 0; i < actors_so_far; i++) {
        const struct actor *actor = &drawing->drawn->actors[i];

        if (actor->present && actor_is(actor, "Node") && below(drawing, ++seen) == 0)
            node = (uint8_t)i;
    }
    return node;
}

static void draw_actor(struct drawing *drawing, size_t index)
{
    struct hunt_case *drawn = drawing->drawn;
    struct actor *actor = &drawn->actors[index];

    actor->present = happens(drawing, actor->role.share);
    if (actor_is(actor, "Pod") && happens(drawing, PLACED_SHARE))
        actor->node = draw_node(drawing, index);
    memset(actor->choices, NO_VALUE, sizeof actor->choices);
    for (size_t i = 0; i < drawn->facet_count; i++) {
        if (actor_is(actor, drawn->facets[i].kind))
            actor->choices[i] = draw_choice(drawing, &drawn->facets[i], drawn->facets[i].share);
    }
}

/* Adds a change to the step, unless the facet that is drawn cannot take the value that is. */
static void draw_change(struct drawing *drawing, struct case_step *step)
{
    const struct hunt_case *drawn = drawing->drawn;
    struct actor *actor = &drawing->now[step->actor];
    size_t facet = 0;
    size_t seen = 0;

    for (size_t i = 0; i < drawn->facet_count; i++) {
        if (drawn->facets[i].changes != CHANGES_NEVER && actor_is(actor, drawn->facets[i].kind) &&
            below(drawing, ++seen) == 0)
            facet = i;
    }
    if (!seen)
        return;

    int8_t choice =
        (int8_t)((int)below(drawing, drawn->facets[facet].values->count + 1) + NO_VALUE);

    if (!facet_may_change(&drawn->facets[facet], actor->choices[facet], choice))
        return;
    actor->choices[facet] = choice;
    step->changes[step->change_count++] = (struct case_change){(uint8_t)facet, choice};
}

static enum verb draw_verb(struct drawing *drawing, struct case_step *step)
{
    struct actor *actor = &drawing->now[step->actor];

    if (!actor->present) {
        actor->present = true;
        return VERB_CREATE;
    }
    if (happens(drawing, CHANGE_SHARE) || actor->role.stays) {
        size_t wanted = happens(drawing, DOUBLE_CHANGE_SHARE) ? CHANGES_PER_STEP : 1;

        for (int i = 0; i < TRIES_PER_STEP && step->change_count < wanted; i++)
            draw_change(drawing, step);
        return step->change_count ? VERB_CHANGE : VERB_NONE;
    }
    if (actor->node != NO_NODE && happens(drawing, GRACEFUL_SHARE))
        return VERB_TERMINATE;
    actor->present = false;
    return VERB_DELETE;
}

static struct case_step draw_step(struct drawing *drawing)
{
    static const int64_t hasty_gaps_ms[] = {0, 50, 50, 150, 250, USUAL_GAP_MS};
    struct case_step step = {.gap_ms = USUAL_GAP_MS};

    if (drawing->drawn->hasty)
        step.gap_ms = hasty_gaps_ms[below(drawing, COUNT_OF(hasty_gaps_ms))];
    for (int i = 0; i < TRIES_PER_STEP && step.verb == VERB_NONE; i++) {
        step.actor = (uint8_t)(1 + below(drawing, drawing->drawn->actor_count - 1));
        step.verb = draw_verb(drawing, &step);
    }
    return step;
}

static void add_steps(struct drawing *drawing, size_t count)
{
    struct hunt_case *drawn = drawing->drawn;

    memcpy(drawing->now, drawn->actors, drawn->actor_count * sizeof *drawn->actors);
    for (size_t i = 0; i < drawn->step_count; i++)
        actor_take_step(&drawing->now[drawn->steps[i].actor], &drawn->steps[i]);
    for (; count && drawn->step_count < MOST_STEPS; count--)
        drawn->steps[drawn->step_count++] = draw_step(drawing);
}

void actor_take_step(struct actor *actor, const struct case_step *step)
{
    actor->present = step->verb == VERB_CREATE || (actor->present && step->verb != VERB_DELETE);
    for (size_t i = 0; i < step->change_count; i++)
        actor->choices[step->changes[i].facet] = step->changes[i].choice;
}

void case_draw(struct hunt_case *drawn, const struct themes *themes, const struct theme *learned,
               struct random *random)
{
    struct drawing drawing = {drawn, random};

    drawn->hasty = false;
    drawn->facet_count = 0;
    drawn->actors[SETTINGS] = (struct actor){{.kind = "Scenario", .share = 1}};
    drawn->actor_count = 1;
    take_theme(&drawing, &themes->items[0]);

    const struct theme *first =
        learned->facets.count || learned->roles.count ? learned : draw_theme(&drawing, themes);

    take_theme(&drawing, first);
    for (size_t more = first->alone ? 0 : below(&drawing, MOST_THEMES); more; more--) {
        const struct theme *theme = draw_theme(&drawing, themes);

        if (!theme->alone)
            take_theme(&drawing, theme);
    }
    for (size_t i = 0; i < drawn->actor_count; i++)
        draw_actor(&drawing, i);
    drawn->step_count = 0;
    add_steps(&drawing, 1 + below(&drawing, MOST_STEPS));
}

void case_vary(struct hunt_case *varied, struct random *random)
{
    struct drawing drawing = {varied, random};

    varied->step_count = below(&drawing, 2) ? below(&drawing, varied->step_count) : 0;
    add_steps(&drawing, 1 + below(&drawing, MOST_STEPS / 2));
}
