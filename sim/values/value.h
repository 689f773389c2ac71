/*
 * A parsed YAML or JSON document: an immutable tree in an arena, which threads may share. Scalars
 * keep their text, and each value knows where it was written.
 *
 * Every function accepts NULL for a value that is absent, so lookups chain.
 */
#ifndef SCHEDSIM_SIM_VALUES_VALUE_H
#define SCHEDSIM_SIM_VALUES_VALUE_H

#include "core/base/arena.h"
#include "core/base/error.h"
#include "results/text/json_writer.h"

enum value_type { VALUE_NULL, VALUE_BOOLEAN, VALUE_NUMBER, VALUE_STRING, VALUE_LIST, VALUE_MAP };

struct value {
    const char *key; /* as a member of a map; otherwise NULL */
    const char *file;
    union {
        const char *text;          /* of a scalar */
        const struct value *items; /* of a list or map, in written order; FOR_EACH walks them */
    };
    uint32_t count; /* of items; 0 for a scalar */
    uint32_t line : 28;
    uint32_t type : 4; /* an enum value_type */
};

struct origin value_origin(const struct value *value);

/* The member of a map; NULL if it is absent or null, or `map` is no map. */
const struct value *value_get(const struct value *map, const char *key);
/* The same, but a member written as null is returned too, as a merge patch needs. */
const struct value *value_member(const struct value *map, const char *key);
/* As `value_get`, along a path of keys with dots between them. */
const struct value *value_at(const struct value *map, const char *path);
/* The text of a scalar; `fallback` for anything else. */
const char *value_text(const struct value *value, const char *fallback);
bool value_is_scalar(const struct value *value);
/* The items of a list or map, for FOR_EACH; none for anything else. */
struct value value_items(const struct value *value);

/*
 * Typed reads. An absent value leaves `*out` alone and succeeds; a value of the wrong form, or out
 * of range, is an error that names its key and place.
 */
bool value_read_string(const struct value *value, const char **out, struct error *error);
bool value_read_bool(const struct value *value, bool *out, struct error *error);
bool value_read_integer(const struct value *value, int64_t least, int64_t most, int64_t *out,
                        struct error *error);
bool value_read_real(const struct value *value, double least, double most, double *out,
                     struct error *error);
/* As in Go, plus `d`; a bare number is seconds. From 0 to LONGEST_NS. */
bool value_read_duration(const struct value *value, int64_t *out_ns, struct error *error);
/* A Kubernetes quantity, rounded up: to millicores if `milli`, or else to whole units. */
bool value_read_quantity(const struct value *value, bool milli, int64_t *out, struct error *error);
/* The same to a thousandth of any unit, as the API server keeps it. */
bool value_read_exact_quantity(const struct value *value, int64_t *out_thousandths,
                               struct error *error);
/* An RFC 3339 timestamp, as Unix time. */
bool value_read_time(const struct value *value, int64_t *out_ns, struct error *error);
/* The index among `names`, which ends with NULL. The error lists them. */
bool value_read_choice(const struct value *value, const char *const *names, int *out,
                       struct error *error);

/* Fails with `KEY must be WANTED, not ...` at the value. */
bool value_refuse(const struct value *value, struct error *error, const char *wanted, ...)
    PRINTF_LIKE(3);
/* Succeeds for an absent value. */
bool value_expect(const struct value *value, enum value_type type, struct error *error);
/* Requires a map with no key outside `keys`, which ends with NULL; suggests the nearest one. */
bool value_check_keys(const struct value *map, const char *const *keys, struct error *error);
/* The member, or NULL with an error at the map. */
const struct value *value_require(const struct value *map, const char *key, struct error *error);

/* A list of names for `value_check_keys` and `value_read_choice`. */
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
bool names_include(const char *const *names, const char *name);
/* The name that `misspelt` is most likely meant for, or NULL if none is close. */
const char *names_nearest(const char *const *names, const char *misspelt);

/* The result of an RFC 7386 merge patch. It shares what is unchanged with its inputs. */
const struct value *value_merge(struct arena *arena, const struct value *target,
                                const struct value *patch);
/* `map`, or an empty one, with `key` set to `value`; without the key if `value` is NULL. */
const struct value *value_with(struct arena *arena, const struct value *map, const char *key,
                               const struct value *value);
/* The same for a member further down, as in NAMES("spec", "replicas"); maps are made on the way. */
const struct value *value_with_path(struct arena *arena, const struct value *map,
                                    const char *const *keys, const struct value *value);
/* A list that counts as written where `place` is. */
const struct value *value_of_items(struct arena *arena, const struct value *items, size_t count,
                                   const struct value *place);
/* A string that counts as written where `place` is. */
const struct value *value_of_text(struct arena *arena, const char *text, const struct value *place);
/* A copy that shares nothing with `value` but the name of its file. */
const struct value *value_copy(struct arena *arena, const struct value *value);
/* Whether both are written alike, in the same order, wherever that is. */
bool value_equal(const struct value *a, const struct value *b);
/* Writes the value as the other calls of json_writer.h do. */
void json_value(struct json_writer *json, const char *key, const struct value *value);
/* Appends it as compact JSON. */
void value_write_json(const struct value *value, struct text *text);

#endif
