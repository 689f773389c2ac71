/* Plays one small scenario with the audit on, and tells what was wrong at its end. */
#ifndef SCHEDSIM_SIM_HUNT_PLAYING_H
#define SCHEDSIM_SIM_HUNT_PLAYING_H

#include "core/framework/explanation.h"
#include "sim/extensions/reads.h"
#include "sim/hunt/tally.h"
#include "sim/values/value.h"

enum problem {
    PROBLEM_NONE,
    PROBLEM_MISSED_WAKEUP,
    PROBLEM_ENDLESS_RETRIES,
    PROBLEM_PREEMPTION_LOOP
};

/* Its strings are never NULL. */
struct symptom {
    enum problem problem;
    const char *namespace; /* of the pod */
    const char *name;
    const char *plugin;
    const char *event;
    const char *reason; /* of the pod's last failure; or a preemptor's rejectors */
    int64_t attempts;
    bool after_preemption;

    /* Of a missed wake-up. */
    const char *node; /* where the pod fits */
    const char *dropped_by;
    int64_t placeable_ns;
    int64_t pre_checked_ns; /* when preCheck last kept an event from the pod, or NEVER */
    bool was_gated;

    bool known;
};

struct play {
    const struct value *scenario;
    struct arena *arena; /* for the symptom's strings */
    /* Each of these may be NULL. */
    struct hint_tally *tally;
    const struct read_observer *reads;
    struct explanation *explanation;
    const char *watched;  /* a pod's name */
    const char *bypassed; /* see `scheduler_bypass_loaded_hints` */
};

struct play_result {
    struct symptom symptom;
    int64_t longest_miss_ns; /* of the `watched` pod, even if something woke it later */
    /* If a loaded hint woke a pod to some purpose: how often the rarest such has, by the tally. */
    int64_t rarest_help;
    bool bypassed_any;
};

bool play_scenario(const struct play *play, struct play_result *result, struct error *error);
/* Makes a count for each event that a plugin registers under the scenario's settings. */
bool list_registrations(const struct value *scenario, struct hint_tally *tally,
                        struct error *error);

#endif
