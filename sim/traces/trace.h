/*
 * The `trace` section of a scenario. Its files are read, sorted and sized once; after that a trace
 * is immutable, and each run opens its own sources on it.
 */
#ifndef SCHEDSIM_SIM_TRACES_TRACE_H
#define SCHEDSIM_SIM_TRACES_TRACE_H

#include "sim/formats/path.h"
#include "sim/manifests/source.h"

struct trace;

/*
 * Reads the files that the section names. `base` is the trace of the scenario that this one derives
 * from, or NULL: its files are not read again if the options that bear on reading are the same, so
 * it must outlive the new one.
 */
struct trace *trace_prepare(const struct value *section, const char *scenario_path,
                            int64_t until_ns, const struct trace *base, struct error *error);
/* The files that were read; NULL past the last. */
const struct input_file *trace_input_at(const struct trace *trace, size_t index);
/* The scenario's `root`, with the settings that the files bring under its own. */
const struct value *trace_add_settings(const struct trace *trace, struct arena *arena,
                                       const struct value *root);
/* Accepts NULL. */
void trace_free(struct trace *trace);

/* Appends the trace's sources, and adds its notes to the decoder's. Does nothing for NULL. */
bool trace_open_sources(const struct trace *trace, struct decoder *decoder,
                        struct source_list *sources, struct error *error);

/* Adds what became of the rows, and the choices that were made for the user. */
void trace_copy_notes(const struct trace *trace, struct notes *notes);

#endif
