/*
 * The `trace` section of a scenario. Its files are read, sorted and sized once; after that a trace
 * is immutable, and each run opens its own sources on it.
 */
#ifndef SCHEDSIM_SIM_TRACES_TRACE_H
#define SCHEDSIM_SIM_TRACES_TRACE_H

#include "sim/scenario/scenario.h"

/*
 * Sets `scenario->trace` if the scenario has the section, adds the files to its inputs, and puts
 * the settings that they bring under its own. `base` is the trace of the scenario that this one
 * derives from, or NULL: its files are not read again if the options that bear on reading are the
 * same, so it must outlive the new one.
 */
bool trace_prepare(struct scenario *scenario, const struct trace *base, struct error *error);
/* Accepts NULL. */
void trace_free(struct trace *trace);

/* Appends the trace's sources, and adds its notes to the decoder's. Does nothing for NULL. */
bool trace_open_sources(const struct trace *trace, struct decoder *decoder,
                        struct source_list *sources, struct error *error);

/* Adds what became of the rows, and the choices that were made for the user. */
void trace_copy_notes(const struct trace *trace, struct notes *notes);

#endif
