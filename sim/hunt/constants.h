/*
 * The string constants of the loaded plugins. What a plugin compares a label's value with never
 * passes through its interface, but it stands in the library's file.
 */
#ifndef SCHEDSIM_SIM_HUNT_CONSTANTS_H
#define SCHEDSIM_SIM_HUNT_CONSTANTS_H

#include "core/framework/explanation.h"

struct constants {
    struct string_list all;   /* in the order of the file, which is mostly that of the source */
    struct string_list words; /* that could be a label's value */
    struct string_list keys;  /* that have a prefix, as example.com/key */
    struct arena arena;
};

/* A library whose file tells nothing adds nothing. */
void constants_read(struct constants *constants);
/* The word that stands `distance` places after `key` in its file, or before it; or NULL. */
const char *constants_word_near(const struct constants *constants, const char *key, int distance);
void constants_free(struct constants *constants);

#endif
