/*
 * A scenario: its document with overrides applied, and the files that it names, parsed once. It is
 * immutable, so parallel runs share it. Each part of the simulator reads its own section of `root`
 * when a run is set up, and refuses keys that it does not know.
 */
#ifndef SCHEDSIM_SIM_SCENARIO_SCENARIO_H
#define SCHEDSIM_SIM_SCENARIO_SCENARIO_H

#include "core/framework/config.h"
#include "sim/formats/path.h"
#include "sim/manifests/source.h"

struct scenario {
    const char *path; /* as the user gave it; NULL if there is no file */
    const char *name;
    const struct value *root;
    const struct value *own_root; /* without the settings that a trace brings */
    uint64_t seed;
    enum release release;
    enum requeue_policy requeue;
    int64_t until_ns;                 /* or NEVER */
    VECTOR(const char *) overrides;   /* the KEY=VALUE settings applied, in order */
    VECTOR(struct input_file) inputs; /* every file read */
    struct trace *trace;              /* the `trace` section, prepared; or NULL */
    struct scenario_files *files;
    struct arena arena;
};

/* `overrides` are KEY=VALUE as for --set. Without a `path` the scenario starts empty. */
struct scenario *scenario_load(const char *path, const char *const *overrides,
                               size_t override_count, struct error *error);
/* A scenario of these events alone, which count as written at `place`. */
struct scenario *scenario_of_events(const struct value *events, const char *place,
                                    struct error *error);
/* `base` with more overrides. It shares the parsed files, so `base` must outlive it. */
struct scenario *scenario_derive(const struct scenario *base, const char *const *overrides,
                                 size_t override_count, struct error *error);
void scenario_free(struct scenario *scenario);

/* Lists a file among the inputs, unless it is there already. Both strings are copied. */
void scenario_add_input(struct scenario *scenario, const char *path, const char *digest);
/* The documents of the file that the string `path` names, parsed once and listed as an input. */
const struct value *scenario_read_file(struct scenario *scenario, const struct value *path,
                                       struct error *error);

/* Reads the `scheduler` section and `model.costs`, over the release's defaults. The caller frees
 * `config`, also after an error. */
bool scenario_read_scheduler(const struct scenario *scenario, enum requeue_policy policy,
                             struct decoder *decoder, struct scheduler_config *config,
                             struct error *error);
/* Appends the sources of `objects`, `trace`, `generate` and `events`. The caller destroys them. */
bool scenario_open_sources(const struct scenario *scenario, uint64_t seed, struct decoder *decoder,
                           struct source_list *sources, struct error *error);
/* The settings as JSON: without inline objects, events, or the private parts of templates. */
void scenario_write_settings(const struct scenario *scenario, struct text *text);

#endif
