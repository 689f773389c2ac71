/*
 * What the readers of the kinds share.
 *
 * One reader serves both to decode a manifest and to apply a patch. It is handed an object, new or
 * a clone of the current one, and sets only the fields that are mentioned. A whole manifest
 * mentions every field, written or not; a patch mentions what it sets or removes. So whatever the
 * run has changed survives a patch that is about something else.
 */
#ifndef SCHEDSIM_SIM_MANIFESTS_FIELD_H
#define SCHEDSIM_SIM_MANIFESTS_FIELD_H

#include "core/api/workload.h"
#include "sim/manifests/manifest.h"

enum { MOST_RESOURCE_KINDS = 256, MOST_MAPS_PER_LIST = 5000, WHOLE_PERCENT = 100 };

enum mention { MENTION_NONE, MENTION_IN_PART, MENTION_WHOLE };

/* A place in a manifest. */
struct field {
    const struct value *value;  /* with the patch merged in; NULL if it is absent */
    const struct value *before; /* without the patch; NULL when decoding */
    const struct value *change; /* the patch's map, under MENTION_IN_PART */
    enum mention mention;       /* false if it is to be left alone */
};

static inline struct field field_of(const struct value *value)
{
    return (struct field){.value = value, .mention = MENTION_WHOLE};
}

struct field field_get(struct field parent, const char *key);
/* The members to apply to a map, null ones included. Under MENTION_WHOLE, clear it first. */
struct value field_members(struct field field);

/* Each leaves `*out` alone if the field is not mentioned, and else sets it, to 0 or `fallback` if
 * the field is absent. */
bool field_read_bool(struct field field, bool *out, struct error *error);
bool field_read_int32(struct field field, int32_t least, int32_t fallback, int32_t *out,
                      struct error *error);
/* A whole number of seconds. Negative ones count as 0. */
bool field_read_seconds(struct field field, int64_t fallback_ns, int64_t *out_ns,
                        struct error *error);
bool field_read_choice(struct field field, const char *const *names, int *out, struct error *error);
/* Whether the field is the second of two names. */
bool field_read_either(struct field field, const char *first, const char *second, bool *out,
                       struct error *error);
/* The empty string counts as absent. */
bool field_read_symbol(struct decoder *decoder, struct field field, symbol fallback, symbol *out,
                       struct error *error);
/* As time since the decoder's epoch, which the first timestamp sets if nothing else has. */
bool field_read_time(struct decoder *decoder, struct field field, int64_t fallback_ns,
                     int64_t *out_ns, struct error *error);
bool field_read_labels(struct decoder *decoder, struct field field, struct labels *out,
                       struct error *error);
/* Passes over `pods`, which is not a resource here. */
bool field_read_resources(struct decoder *decoder, struct field field, struct resources *out,
                          struct error *error);
bool field_read_count_or_percent(struct field field, struct count_or_percent *out,
                                 struct error *error);
/* A digest of annotations, whatever their order. */
bool field_read_digest(struct field field, uint64_t *out, struct error *error);
/* The controller among metadata.ownerReferences. */
bool field_read_owner(struct decoder *decoder, struct field references, struct owner *out,
                      struct error *error);

/* Requires a map, or nothing. Warns of keys outside `known`, since the API server drops them. */
bool manifest_expect_fields(struct decoder *decoder, const struct value *map,
                            const char *const *known, struct error *error);
/* Notes that `what` is not modelled, if `value` is there and not an empty list or map. */
void manifest_note_not_modelled(struct decoder *decoder, const struct value *value,
                                const char *what);
/* A member that must be there, and not empty. */
bool manifest_require_symbol(struct decoder *decoder, const struct value *map, const char *key,
                             symbol *out, struct error *error);
bool manifest_read_symbols(struct decoder *decoder, const struct value *list, struct symbols *out,
                           struct error *error);
/* Refuses a name that is neither a standard resource nor qualified by a domain. */
bool manifest_check_resource_name(const struct value *member, struct error *error);
/* Requires a list of at most MOST_MAPS_PER_LIST maps, or nothing. */
bool manifest_expect_maps(const struct value *list, struct error *error);
/* The first map in `list` whose `key` has the text `wanted`, or NULL. */
const struct value *manifest_find_item(const struct value *list, const char *key,
                                       const char *wanted);

/* Reads one item of a list into `out`, which is zeroed. */
typedef bool item_reader_fn(struct decoder *decoder, const struct value *item, const void *context,
                            void *out, struct error *error);

/* The interned items; NULL if there are none, or with an error. */
const void *manifest_read_items(struct decoder *decoder, const struct value *list, size_t item_size,
                                item_reader_fn *read, const void *context, struct error *error);

/* Makes `*slice` the items of `list`. True on success. */
#define MANIFEST_READ_SLICE(decoder, list, slice, read, context, error)                    \
    ((slice)->items =                                                                      \
         manifest_read_items(decoder, list, sizeof *(slice)->items, read, context, error), \
     (slice)->count = (slice)->items ? value_items(list).count : 0, !error_is_set(error))

#endif
