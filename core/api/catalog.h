/*
 * Interning. Each run has one catalog, which holds a single copy of every string and list that its
 * objects mention, for as long as the run lasts. Equal contents therefore have equal addresses.
 * Interned structures are compared as bytes, so they must have no padding.
 *
 * What comes and goes with pods, such as the name of a pod's own claim, is interned as transient
 * instead. Its holders count their references, it goes with the last of them, and its symbol or
 * address may then be used again. Interning it in the ordinary way makes it last.
 */
#ifndef SCHEDSIM_CORE_API_CATALOG_H
#define SCHEDSIM_CORE_API_CATALOG_H

#include "core/base/arena.h"
#include "core/base/map.h"
#include "core/base/vector.h"

/* An interned string. Its number depends on the input's order and means nothing else. */
typedef uint32_t symbol;

#define WELL_KNOWN_SYMBOLS(X)                                         \
    X(SYMBOL_EMPTY, "")                                               \
    X(SYMBOL_DEFAULT, "default")                                      \
    X(SYMBOL_DEFAULT_SCHEDULER, "default-scheduler")                  \
    X(SYMBOL_CPU, "cpu")                                              \
    X(SYMBOL_MEMORY, "memory")                                        \
    X(SYMBOL_EPHEMERAL_STORAGE, "ephemeral-storage")                  \
    X(SYMBOL_PODS, "pods")                                            \
    X(SYMBOL_METADATA_NAME, "metadata.name")                          \
    X(SYMBOL_NAMESPACE_NAME, "kubernetes.io/metadata.name")           \
    X(SYMBOL_HOSTNAME, "kubernetes.io/hostname")                      \
    X(SYMBOL_ZONE, "topology.kubernetes.io/zone")                     \
    X(SYMBOL_REGION, "topology.kubernetes.io/region")                 \
    X(SYMBOL_BETA_ZONE, "failure-domain.beta.kubernetes.io/zone")     \
    X(SYMBOL_BETA_REGION, "failure-domain.beta.kubernetes.io/region") \
    X(SYMBOL_TAINT_UNSCHEDULABLE, "node.kubernetes.io/unschedulable") \
    X(SYMBOL_TAINT_NOT_READY, "node.kubernetes.io/not-ready")         \
    X(SYMBOL_TAINT_UNREACHABLE, "node.kubernetes.io/unreachable")     \
    X(SYMBOL_CLUSTER_CRITICAL, "system-cluster-critical")             \
    X(SYMBOL_NODE_CRITICAL, "system-node-critical")                   \
    X(SYMBOL_GPU, "nvidia.com/gpu")                                   \
    X(SYMBOL_TCP, "TCP")                                              \
    X(SYMBOL_ANY_ADDRESS, "0.0.0.0")                                  \
    X(SYMBOL_READY, "Ready")                                          \
    X(SYMBOL_TRUE, "True")                                            \
    X(SYMBOL_FALSE, "False")                                          \
    X(SYMBOL_UNKNOWN, "Unknown")

#define SYMBOL_ENUMERATOR(name, text) name,
enum { WELL_KNOWN_SYMBOLS(SYMBOL_ENUMERATOR) };

/* What a lookup returns when there is no such key; SYMBOL_EMPTY is a real value. */
#define SYMBOL_ABSENT UINT32_MAX

/* The fields of an interned list. The empty list is all zeros. */
#define SLICE_OF(type) \
    const type *items; \
    size_t count

#define SLICE(type)     \
    struct {            \
        SLICE_OF(type); \
    }

#define SLICES_EQUAL(a, b) ((a).items == (b).items && (a).count == (b).count)

struct symbols {
    SLICE_OF(symbol);
};

struct catalog {
    struct arena arena;
    struct map strings;
    struct map blobs;
    struct map shapes; /* see shape.h */
    VECTOR(const char *) texts;
    VECTOR(symbol) free_symbols;
    /*
     * The scenario's `model.shortcuts`, kept here since every part of a run holds the catalog. When
     * it is false, whatever remembers an answer to save time must work it out afresh.
     */
    bool takes_shortcuts;
    const struct manifest_features *manifest_features; /* of the run's release; here for that too */
};

void catalog_init(struct catalog *catalog);
/* Every object made with the catalog must have been released. */
void catalog_free(struct catalog *catalog);

symbol symbol_intern(struct catalog *catalog, const char *text);
/* SYMBOL_ABSENT if the text was never interned. */
symbol symbol_find(const struct catalog *catalog, const char *text);

static inline const char *symbol_text(const struct catalog *catalog, symbol name)
{
    return catalog->texts.items[name];
}

bool symbols_contain(struct symbols symbols, symbol wanted);
/* For qsort: in order of interning. */
int compare_symbols(const void *left, const void *right);

/* The one copy of these bytes; NULL if there are none. */
const void *catalog_intern(struct catalog *catalog, const void *bytes, size_t size);

/* Makes `*slice` the interned copy of the `length` items at `array`. */
#define slice_intern(catalog, slice, array, length)                                      \
    ((slice)->items = catalog_intern(catalog, array, (length) * sizeof *(slice)->items), \
     (void)((slice)->count = (length)))

/* Both return it without a reference, and it lasts until the first that is taken is given up. */
symbol symbol_intern_transient(struct catalog *catalog, const char *text);
const void *catalog_intern_transient(struct catalog *catalog, const void *bytes, size_t size);
/* `change` is 1 or -1. Neither does anything to what lasts for the run. */
void symbol_count_reference(struct catalog *catalog, symbol name, int change);
void catalog_count_reference(struct catalog *catalog, const void *interned, int change);

#endif
