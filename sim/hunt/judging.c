#include "sim/hunt/judging.h"

#include "sim/extensions/libraries.h"

/* A variant that cannot be played shows nothing. */
static struct play_result play_again(struct play variant)
{
    struct play_result result = {0};

    play_scenario(&variant, &result, &(struct error){0});
    return result;
}

static struct play_result play_with(const struct play *play, const struct value *scenario)
{
    return play_again((struct play){scenario, play->arena});
}

static const char *keep(const struct play *play, const char *text)
{
    return arena_copy_string(play->arena, text, strlen(text));
}

/*
 * Of several rejectors, the one to answer for a missed wake-up is that which had rejected the node
 * that now fits: had it woken the pod when it changed its mind, the others would have had their
 * say.
 */
static void blame_rejector(const struct play *play, struct symptom *symptom)
{
    struct explanation last = {symptom->namespace, symptom->name, symptom->attempts};

    play_again((struct play){play->scenario, play->arena, .explanation = &last});
    FOR_EACH (node, last.nodes) {
        if (strcmp(node->name, symptom->node) != 0)
            continue;
        if (node->plugin) {
            symptom->plugin = keep(play, node->plugin);
            symptom->reason = node->reasons.count ? keep(play, node->reasons.items[0]) : "";
        } else {
            /* It passed the filters, and no probe can tell whether Reserve or Permit would now. */
            symptom->problem = PROBLEM_NONE;
        }
    }
    explanation_free(&last);
}

/* The faults that docs/plugins.md lists are those that it has a mend for. */
static bool is_known_miss(const struct play *play)
{
    static const struct value corrected = {.text = "corrected", .type = VALUE_STRING};
    static const struct value off = {.text = "false", .type = VALUE_BOOLEAN};
    const struct value *mended =
        value_with_path(play->arena, play->scenario, NAMES("scheduler", "hints"), &corrected);

    mended = value_with_path(play->arena, mended, NAMES("scheduler", "queue", "preCheck"), &off);
    return !play_with(play, mended).symptom.problem;
}

/* A nominated pod is meant to keep its victim's successor away, and these two filters do not. */
static bool is_known_loop(const struct symptom *symptom)
{
    return symptom->problem == PROBLEM_PREEMPTION_LOOP &&
           (strstr(symptom->reason, "InterPodAffinity") ||
            strstr(symptom->reason, "VolumeRestrictions"));
}

/* If not, the event never reached a hint, or reached one that is built in. */
static bool could_loaded_hints_help(const struct play *play, const struct symptom *symptom)
{
    struct play_result bypassed =
        play_again((struct play){play->scenario, play->arena, .bypassed = symptom->plugin});

    return bypassed.bypassed_any && !bypassed.missed_any;
}

static const struct value *list_of_one(struct arena *arena, const struct value *item)
{
    return value_of_items(arena, item, 1, item);
}

static const struct value *without_plugin(const struct play *play, const char *name)
{
    struct arena *arena = play->arena;
    const struct value *profile =
        value_items(value_at(play->scenario, "scheduler.config.profiles")).items;
    const struct value *entry =
        value_with(arena, NULL, "name", value_of_text(arena, name, play->scenario));

    profile = value_with_path(arena, profile, NAMES("plugins", "multiPoint", "disabled"),
                              list_of_one(arena, entry));
    return value_with_path(arena, play->scenario, NAMES("scheduler", "config", "profiles"),
                           list_of_one(arena, profile));
}

/*
 * A loop is a loaded plugin's if it ends without that plugin. But a filter that is right can lead
 * DefaultPreemption into one, as two built-in filters do.
 */
static bool blame_loop_on_loaded_plugin(const struct play *play, struct symptom *symptom)
{
    for (size_t i = 0; library_at(i); i++) {
        const char *name = library_at(i)->plugin->name;

        if (symptom->problem == PROBLEM_PREEMPTION_LOOP && !library_at(i)->plugin->post_filter)
            continue;
        if (play_with(play, without_plugin(play, name)).symptom.problem != symptom->problem) {
            symptom->plugin = name;
            symptom->reason = "";
            return true;
        }
    }
    return false;
}

bool judge_scenario(const struct play *play, struct play_result *result, struct error *error)
{
    struct symptom *symptom = &result->symptom;

    if (!play_scenario(play, result, error))
        return false;
    if (symptom->problem == PROBLEM_MISSED_WAKEUP && !symptom->was_gated)
        blame_rejector(play, symptom);
    if (!symptom->problem)
        return true;

    bool is_miss = symptom->problem == PROBLEM_MISSED_WAKEUP;

    symptom->known = is_miss ? is_known_miss(play) : !library_at(0) && is_known_loop(symptom);
    if (library_at(0) &&
        (symptom->known || !(is_miss ? could_loaded_hints_help(play, symptom)
                                     : blame_loop_on_loaded_plugin(play, symptom))))
        symptom->problem = PROBLEM_NONE;
    return true;
}

int compare_causes(const struct symptom *a, const struct symptom *b)
{
    if (!a->problem || !b->problem)
        return COMPARE(a->problem, b->problem);

    const int orders[] = {
        COMPARE(a->known, b->known),          COMPARE(a->problem, b->problem),
        strcmp(a->plugin, b->plugin),         strcmp(a->event, b->event),
        strcmp(a->dropped_by, b->dropped_by), strcmp(a->reason, b->reason),
    };

    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i])
            return orders[i];
    }
    return 0;
}
