/* A small scenario as files and commands that play it on a real cluster. */
#ifndef SCHEDSIM_SIM_HUNT_EXPORT_H
#define SCHEDSIM_SIM_HUNT_EXPORT_H

#include "core/framework/explanation.h"
#include "sim/scenario/scenario.h"

enum { MOST_EXPORTED_STEPS = 200 };

#define EXPORTED_CONFIG "scheduler-config.yaml"

struct exported_file {
    const char *name; /* of our making: it holds nothing that the user wrote */
    const struct value *content;
};

struct exported {
    VECTOR(struct exported_file) files;
    /* Each ends with NULL. Besides kubectl and sleep, `use_namespace NAME` makes one that is
     * missing. */
    VECTOR(const char *const *) commands;
    struct string_list
        expected;    /* a line for each pod, as the simulation has it when the commands end */
    bool has_config; /* EXPORTED_CONFIG is among the files */
    struct arena arena;
};

/* Refuses what kubectl cannot do, and notes what will differ. The caller frees `exported` in any
 * case. */
bool export_scenario(const struct scenario *scenario, struct exported *exported,
                     struct notes *notes, struct error *error);
void export_free(struct exported *exported);

#endif
