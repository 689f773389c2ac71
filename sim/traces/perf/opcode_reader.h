/* What the readers of the opcodes share: params, counts, templates, and the list of steps. */
#ifndef SCHEDSIM_SIM_TRACES_PERF_OPCODE_READER_H
#define SCHEDSIM_SIM_TRACES_PERF_OPCODE_READER_H

#include "sim/traces/perf/benchmark.h"

struct opcode_reader {
    struct reading *reading;
    struct benchmark *benchmark;
    struct error *error;
    const struct value *op;
    int64_t position; /* which names the default namespace; each pod set takes one */
    bool is_measuring;
    bool has_delayed_class;
};

const char *opcode_numbered(struct opcode_reader *reader, const char *prefix, int64_t number);
/* The param that `param_key` names, or else what is written under `key`, which may be NULL. */
const struct value *opcode_setting(struct opcode_reader *reader, const char *key,
                                   const char *param_key);
bool opcode_read_count(struct opcode_reader *reader, int64_t *count);
bool opcode_read_flag(struct opcode_reader *reader, const char *key, bool *flag);
/* Sets the time between two objects from a rate. A rate of 0 means all at once. */
bool opcode_read_rate(struct opcode_reader *reader, const char *key, struct perf_step *step);
/* A step with what every opcode spells alike. Ask `error_is_set` later, as `opcode_add` does. */
struct perf_step opcode_draft(struct opcode_reader *reader, enum perf_action action);
bool opcode_add(struct opcode_reader *reader, const struct perf_step *step);
/* Without a `path`, the template is `fallback`. `kind` is NULL for any. */
bool opcode_use_template(struct opcode_reader *reader, struct perf_step *step,
                         const struct value *path, const char *kind, const char *fallback);

#endif
