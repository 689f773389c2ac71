/*
 * Validates against the part of JSON Schema, draft 7, that schedsim's schema uses. Any other
 * keyword fails the test, so that none is passed over.
 */
#ifndef SCHEDSIM_TESTS_SUPPORT_JSON_SCHEMA_H
#define SCHEDSIM_TESTS_SUPPORT_JSON_SCHEMA_H

#include "sim/values/value.h"

#define SCHEMA_PATH SOURCE_DIR "/sim/scenario/schedsim.schema.json"

struct validator {
    const struct value *root;
    /* If set, told of each part of the schema that a value must meet. */
    void (*visit)(void *context, const struct value *schema, const struct value *value);
    void *context;
};

bool validator_accepts(const struct validator *validator, const struct value *value,
                       struct error *error);

/* The only document of a file. Fails the test if it cannot be read. */
const struct value *load_document(struct arena *arena, const char *path);

#endif
