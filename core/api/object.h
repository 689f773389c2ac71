/*
 * What every API object starts with.
 *
 * An object is one immutable, reference-counted version: to change it, clone it, edit the clone
 * and hand that on. The API server, a watch event and the scheduler can so hold different versions
 * of one object. Objects are flat: their lists are interned in the run's catalog.
 */
#ifndef SCHEDSIM_CORE_API_OBJECT_H
#define SCHEDSIM_CORE_API_OBJECT_H

#include <assert.h>

#include "core/api/catalog.h"
#include "core/api/kind.h"
#include "core/base/text.h"

/* An object's controller, by name within its namespace. All zeros if it has none. */
struct owner {
    symbol kind; /* as written, since it may be a kind that is not modelled */
    symbol name;
};

struct object {
    uint32_t references;
    uint32_t size; /* of the whole structure; the name follows it */
    enum kind kind;
    symbol namespace; /* SYMBOL_EMPTY for a kind without namespaces */
    uint64_t uid;     /* given by the API server: 1, 2, 3 ... */
    int64_t created_ns;
    int64_t generation;
    const char *name;
    const struct value *manifest; /* what it was read from, for patches; may be NULL */
};

/* A zeroed object of `size` bytes with one reference. */
void *object_new(enum kind kind, size_t size, symbol namespace, const char *name);
/* An editable copy with one reference. */
void *object_clone(const void *object);
void *object_clone_as(const void *object, const char *name);

/* Appends five letters as generateName does. No suffix comes twice in 14 million serials in a row.
 */
void object_name_append_suffix(struct text *name, uint64_t serial);

/* The latest version in a change: `old` if the object is gone. */
static inline __attribute__((returns_nonnull)) const void *latest_version(const void *old,
                                                                          const void *new)
{
    assert(old || new);
    return new ? new : old;
}

/*
 * Defines `as_TYPE(object)` and `as_editable_TYPE(object)`: downcasts that assert `is_of_type`, an
 * expression in `kind`. NULL passes through.
 */
#define DEFINE_DOWNCASTS(type, is_of_type)                          \
    static inline const struct type *as_##type(const void *object)  \
    {                                                               \
        if (object) {                                               \
            enum kind kind = ((const struct object *)object)->kind; \
                                                                    \
            assert(is_of_type);                                     \
        }                                                           \
        return object;                                              \
    }                                                               \
    static inline struct type *as_editable_##type(void *object)     \
    {                                                               \
        as_##type(object);                                          \
        return object;                                              \
    }

/* Both accept NULL. */
void object_release(const void *object);

static inline const void *object_retain(const void *object)
{
    if (object)
        ((struct object *)object)->references++;
    return object;
}

#endif
