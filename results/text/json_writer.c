#include "results/text/json_writer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include <yajl/yajl_gen.h>

static void append(void *out, const char *bytes, size_t length)
{
    text_append_bytes(out, bytes, length);
}

struct json_writer json_begin(struct text *out, enum json_layout layout)
{
    yajl_gen generator = yajl_gen_alloc(NULL);

    yajl_gen_config(generator, yajl_gen_print_callback, append, out);
    yajl_gen_config(generator, yajl_gen_beautify, layout == JSON_INDENTED);
    yajl_gen_config(generator, yajl_gen_indent_string, "  ");
    return (struct json_writer){generator};
}

void json_end(struct json_writer *json)
{
    yajl_gen_free(json->generator);
    json->generator = NULL;
}

static void write_string(yajl_gen generator, const char *string)
{
    yajl_gen_string(generator, (const unsigned char *)string, strlen(string));
}

/* The generator, ready for a value. */
static yajl_gen after_key(struct json_writer *json, const char *key)
{
    if (key)
        write_string(json->generator, key);
    return json->generator;
}

void json_open_object(struct json_writer *json, const char *key)
{
    yajl_gen_map_open(after_key(json, key));
}

void json_close_object(struct json_writer *json)
{
    yajl_gen_map_close(json->generator);
}

void json_open_array(struct json_writer *json, const char *key)
{
    yajl_gen_array_open(after_key(json, key));
}

void json_close_array(struct json_writer *json)
{
    yajl_gen_array_close(json->generator);
}

void json_string(struct json_writer *json, const char *key, const char *string)
{
    if (string)
        write_string(after_key(json, key), string);
    else
        json_null(json, key);
}

void json_strings(struct json_writer *json, const char *key, const char *const *strings,
                  size_t count)
{
    json_open_array(json, key);
    for (size_t i = 0; i < count; i++)
        json_string(json, NULL, strings[i]);
    json_close_array(json);
}

void json_integer(struct json_writer *json, const char *key, int64_t integer)
{
    yajl_gen_integer(after_key(json, key), integer);
}

/* yajl's own doubles have twenty digits, so that 0.95 would end in 9556. */
void json_real(struct json_writer *json, const char *key, double real)
{
    char digits[sizeof "-1.2345678901234567e+308"];

    snprintf(digits, sizeof digits, "%.*g", DBL_DIG, real);
    if (strtod(digits, NULL) != real)
        snprintf(digits, sizeof digits, "%.*g", DBL_DECIMAL_DIG, real);
    json_verbatim(json, key, isfinite(real) ? digits : "null");
}

void json_bool(struct json_writer *json, const char *key, bool truth)
{
    yajl_gen_bool(after_key(json, key), truth);
}

void json_null(struct json_writer *json, const char *key)
{
    yajl_gen_null(after_key(json, key));
}

void json_verbatim(struct json_writer *json, const char *key, const char *text)
{
    yajl_gen_number(after_key(json, key), text, strlen(text));
}

void text_append_json(struct text *text, const char *string)
{
    struct json_writer json = json_begin(text, JSON_COMPACT);

    json_string(&json, NULL, string);
    json_end(&json);
}
