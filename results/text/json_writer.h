/*
 * Writes JSON to the end of a text. Each call takes the member's `key` inside an object, and NULL
 * anywhere else:
 *
 *     struct json_writer json = json_begin(out, JSON_INDENTED);
 *     json_open_object(&json, NULL);
 *     json_string(&json, "pod", name);
 *     json_close_object(&json);
 *     json_end(&json);
 */
#ifndef SCHEDSIM_RESULTS_TEXT_JSON_WRITER_H
#define SCHEDSIM_RESULTS_TEXT_JSON_WRITER_H

#include <stdbool.h>

#include "core/base/text.h"

enum json_layout {
    JSON_COMPACT,  /* on one line, without spaces or a line end */
    JSON_INDENTED, /* for commands to print; ends its last line */
};

struct json_writer {
    struct yajl_gen_t *generator;
};

struct json_writer json_begin(struct text *out, enum json_layout layout);
void json_end(struct json_writer *json);

void json_open_object(struct json_writer *json, const char *key);
void json_close_object(struct json_writer *json);
void json_open_array(struct json_writer *json, const char *key);
void json_close_array(struct json_writer *json);

/* A NULL `string` is null. */
void json_string(struct json_writer *json, const char *key, const char *string);
void json_strings(struct json_writer *json, const char *key, const char *const *strings,
                  size_t count);
void json_integer(struct json_writer *json, const char *key, int64_t integer);
/* With the digits that it takes to read back as the same number; null if it is not finite. */
void json_real(struct json_writer *json, const char *key, double real);
void json_bool(struct json_writer *json, const char *key, bool truth);
void json_null(struct json_writer *json, const char *key);
/* A value that is JSON already, such as a number that the caller has rounded. */
void json_verbatim(struct json_writer *json, const char *key, const char *text);

/* Appends one string in quotes, which YAML reads too. */
void text_append_json(struct text *text, const char *string);

#endif
