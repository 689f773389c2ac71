#include "sim/hunt/judging.h"

#include "core/base/clock.h"
#include "sim/extensions/libraries.h"

/* A variant that cannot be played shows nothing. */
static struct play_result play_again(struct play variant)
{
    struct play_result result = {0};

    play_scenario(&variant, &result, &(struct error){0});
    return result;
}

static const char *keep(const struct play *play, const char *text)
{
    return arena_copy_string(play->arena, text, strlen(text));
}

static bool hears_of(const struct play *play, const char *plugin, const char *event)
{
    struct hint_tally tally = {0};

    play_again((struct play){play->scenario, play->arena, &tally});

    bool heard = hint_tally_at(&tally, plugin, event)->heard;

    hint_tally_free(&tally);
    return heard;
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
            /* It may be another rejector's hint that said Skip. */
            if (strcmp(node->plugin, symptom->plugin) != 0 &&
                strcmp(symptom->dropped_by, "hint") == 0 &&
                !hears_of(play, node->plugin, symptom->event))
                symptom->dropped_by = "registration";
            symptom->plugin = keep(play, node->plugin);
            /* A loaded plugin's name stands in for a reason that it does not give. */
            if (node->reasons.count && strcmp(node->reasons.items[0], node->plugin) != 0)
                symptom->reason = keep(play, node->reasons.items[0]);
        } else {
            /* It passed the filters, and no probe can tell whether Reserve or Permit would now. */
            symptom->problem = PROBLEM_NONE;
        }
    }
    explanation_free(&last);
}

static const struct value *with_setting(const struct play *play, const struct value *scenario,
                                        const char *key, const char *text)
{
    return value_with_path(play->arena, scenario, NAMES("scheduler", key),
                           value_of_text(play->arena, text, scenario));
}

/* A later event that happens to wake the pod is no mend. */
static bool misses(const struct play *play, const struct value *scenario, const char *pod)
{
    return play_again((struct play){scenario, play->arena, .watched = pod}).longest_miss_ns >=
           SECOND_NS;
}

/* The faults that docs/plugins.md lists are those that it has a mend for. */
static bool is_mended(const struct play *play, const struct value *scenario, const char *pod)
{
    static const struct value off = {.text = "false", .type = VALUE_BOOLEAN};

    scenario =
        value_with_path(play->arena, scenario, NAMES("scheduler", "queue", "preCheck"), &off);
    return !misses(play, with_setting(play, scenario, "hints", "corrected"), pod);
}

bool is_shared_with_hints(const struct play *play, const struct symptom *symptom)
{
    const struct value *hinted = with_setting(play, play->scenario, "requeue", "hints");

    return symptom->problem == PROBLEM_MISSED_WAKEUP && !library_at(0) &&
           misses(play, hinted, symptom->name) && is_mended(play, hinted, symptom->name);
}

/* These filters let a victim's successor take what its preemptor is nominated to. */
static bool blame_known_loop(struct symptom *symptom)
{
    for (const char *const *name =
             NAMES("InterPodAffinity", "PodTopologySpread", "VolumeRestrictions");
         *name; name++) {
        if (symptom->problem == PROBLEM_PREEMPTION_LOOP && strstr(symptom->reason, *name)) {
            symptom->reason = *name;
            return true;
        }
    }
    return false;
}

/* If not, the event never reached a hint, or reached one that is built in. */
static bool could_loaded_hints_help(const struct play *play, const struct symptom *symptom)
{
    struct play_result bypassed = play_again((struct play){
        play->scenario, play->arena, .watched = symptom->name, .bypassed = symptom->plugin});

    return bypassed.bypassed_any && !bypassed.longest_miss_ns;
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
 * DefaultPreemption into one, as some built-in filters do.
 */
static bool blame_loop_on_loaded_plugin(const struct play *play, struct symptom *symptom)
{
    for (size_t i = 0; library_at(i); i++) {
        const char *name = library_at(i)->plugin->name;

        if (symptom->problem == PROBLEM_PREEMPTION_LOOP && !library_at(i)->plugin->post_filter)
            continue;
        if (play_again((struct play){without_plugin(play, name), play->arena}).symptom.problem !=
            symptom->problem) {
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

    symptom->known = is_miss ? is_mended(play, play->scenario, symptom->name)
                             : !library_at(0) && blame_known_loop(symptom);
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

    /* A loaded plugin's reasons hold names and numbers, and a replaced hint errs for any reason. */
    const int orders[] = {
        COMPARE(a->known, b->known),
        COMPARE(a->problem, b->problem),
        strcmp(a->plugin, b->plugin),
        strcmp(a->event, b->event),
        strcmp(a->dropped_by, b->dropped_by),
        COMPARE(a->was_gated, b->was_gated),
        library_at(0) ? 0 : strcmp(a->reason, b->reason),
    };

    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i])
            return orders[i];
    }
    return 0;
}
