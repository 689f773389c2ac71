/* --release: one scenario, played by several Kubernetes releases. */
#ifndef SCHEDSIM_SIM_CLI_PLAYING_RELEASES_H
#define SCHEDSIM_SIM_CLI_PLAYING_RELEASES_H

#include "sim/cli/arguments.h"
#include "sim/scenario/scenario.h"

#define RELEASE_FLAG                                                             \
    {                                                                            \
        "--release", "R[,R...]", "the Kubernetes release to play: 1.31 to 1.37", \
            .choice = release_choice                                             \
    }

choice_fn release_choice;

struct release_list {
    enum release items[RELEASE_NEWEST - RELEASE_OLDEST + 1];
    size_t count;
};

struct scenario_list {
    VECTOR_OF(struct scenario *);
};

/* Those of --release, in its order; none without the flag. */
bool read_releases(const struct arguments *arguments, struct release_list *releases,
                   struct error *error);
/* Appends the KEY=VALUE setting that selects the release. */
void write_release_override(enum release release, struct text *override);

/*
 * `load_with_flags` gives the scenario the first release of --release. This appends a copy of that
 * scenario for each further one. Free them before `first`, also after an error.
 */
bool derive_other_releases(const struct arguments *arguments, const struct scenario *first,
                           struct scenario_list *others, struct error *error);
void scenario_list_free(struct scenario_list *scenarios);

#endif
