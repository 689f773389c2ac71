/*
 * Go's templates, as scheduler_perf uses them: pipelines, variables, if, with and range, its own
 * arithmetic functions, comparisons, logic, print and printf. Anything else is an error.
 */
#ifndef SCHEDSIM_SIM_TRACES_PERF_GO_TEMPLATE_H
#define SCHEDSIM_SIM_TRACES_PERF_GO_TEMPLATE_H

#include "sim/values/value.h"

enum {
    LARGEST_TEMPLATE_BYTES = 1024 * 1024, /* also of its output */
    MOST_TEMPLATE_STEPS = 100000,
    MOST_TEMPLATE_ARGUMENTS = 16,
    DEEPEST_TEMPLATE_NESTING = 50,
};

/* Appends the output. `data` is the map that `.` stands for; `arena` takes what is computed. */
bool go_template_render(const char *file, const char *source, const struct value *data,
                        struct arena *arena, struct text *output, struct error *error);

/* A call of a function. A missing value is NULL. */
struct go_call {
    const char *name;
    const struct value *arguments[MOST_TEMPLATE_ARGUMENTS];
    size_t count;
    struct arena *arena;
    const char *fault; /* why it failed, to follow its name; or NULL */
};

const struct value *go_call_function(struct go_call *call);
const struct value *go_scalar(struct arena *arena, enum value_type type, const char *text,
                              size_t length);
const struct value *go_number(struct arena *arena, double number);
bool go_is_true(const struct value *value);

#endif
