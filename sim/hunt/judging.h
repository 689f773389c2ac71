/* Finds whose fault a symptom is, by playing its scenario again with one thing changed. */
#ifndef SCHEDSIM_SIM_HUNT_JUDGING_H
#define SCHEDSIM_SIM_HUNT_JUDGING_H

#include "sim/hunt/playing.h"

/*
 * Plays the scenario, and completes its symptom's plugin, reason and `known`. While plugins are
 * loaded, a problem that is not of their making becomes PROBLEM_NONE.
 */
bool judge_scenario(const struct play *play, struct play_result *result, struct error *error);

/* Orders symptoms by their causes, the new ones first; 0 for two that have the same. */
int compare_causes(const struct symptom *a, const struct symptom *b);
/* Whether a miss under an older queue is one that is known of `hints` too. */
bool is_shared_with_hints(const struct play *play, const struct symptom *symptom);

#endif
