/* One run, from a scenario to rows that are ready to be stored. */
#ifndef SCHEDSIM_SIM_CLI_PLAYING_PLAY_H
#define SCHEDSIM_SIM_CLI_PLAYING_PLAY_H

#include "results/recording/focus.h"
#include "results/store/store.h"
#include "sim/run/simulation.h"

struct planned_run {
    const struct scenario *scenario;
    const char *variant;
    enum requeue_policy requeue;
    uint64_t seed;
    bool audit;
    int64_t position;                /* in its invocation */
    const struct focus *focus;       /* if not NULL: only these pods are recorded, and in full */
    struct explanation *explanation; /* an attempt to explain on the way, or NULL */
};

struct played_run {
    struct finished_run stored; /* its texts are below, or the scenario's */
    struct text overrides;
    struct text settings;
    char *scenario_path;
};

/* As `keep_going` and `context` in a run_request. */
struct watcher {
    bool (*keep_going)(void *context, int64_t now_ns);
    void *context;
};

/* Reads the scenario's `results` section. */
bool read_recording_options(const struct scenario *scenario, struct recording_options *options,
                            struct error *error);

/* NULL if the run fails or the watcher ends it. Its rows are staged beside `database_path`. */
struct played_run *play_run(const struct planned_run *plan, const char *database_path,
                            struct watcher watcher, struct error *error);
/* Accepts NULL. */
void played_run_free(struct played_run *run);

/* Sets the run up without playing it. With `pulls_sources` it also reads all of its input. */
bool check_run(const struct planned_run *plan, bool pulls_sources, struct notes *notes,
               struct error *error);
/* Plays the run, and keeps nothing but the attempt that `explanation` asks about. */
bool explain_run(const struct planned_run *plan, struct explanation *explanation,
                 struct notes *notes, struct error *error);

#endif
