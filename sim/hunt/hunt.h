/*
 * Plays many small random cases to find pods that the queue strands or never lets rest, and cuts
 * each cause down to its smallest case. The result depends on the seed, and not on the threads.
 */
#ifndef SCHEDSIM_SIM_HUNT_HUNT_H
#define SCHEDSIM_SIM_HUNT_HUNT_H

#include "sim/hunt/constants.h"
#include "sim/hunt/shrinking.h"

struct hunt_request {
    const struct value *settings; /* `scheduler` and `model`, which every case takes */
    uint64_t seed;
    int64_t cases;
    int64_t threads;
};

struct specimen_list {
    VECTOR_OF(struct specimen *);
};

/* With loaded plugins, all of it is about them and the plugins whose hints they replace. */
struct hunt {
    struct specimen_list findings;  /* one for each cause, the new ones first */
    struct hint_count_list in_vain; /* the hints that woke a pod in vain, most often first */
    struct hint_count_list
        unreached;         /* by plugin; with an empty event if it never rejected a pod */
    int64_t refused_cases; /* that were not valid scenarios */
    struct error first_refusal;

    /* What those point into. */
    struct themes themes;
    struct constants constants;
    struct hint_tally tally;
    VECTOR(struct arena) learned_values;
};

/* Fails if the settings are wrong. The caller frees `hunt` in any case. */
bool hunt_run(const struct hunt_request *request, struct hunt *hunt, struct error *error);
void hunt_free(struct hunt *hunt);

#endif
