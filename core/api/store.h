/* The current version of each object, by kind, namespace and name. A zeroed store is empty. */
#ifndef SCHEDSIM_CORE_API_STORE_H
#define SCHEDSIM_CORE_API_STORE_H

#include "core/api/object.h"
#include "core/base/list.h"

struct store_entry {
    struct list_link link;
    uint64_t hash;
    const struct object *object;
    void *attachment; /* for the store's user */
};

struct store {
    struct map by_name;
    struct list of_kind[KIND_LIMIT]; /* in order of first arrival; see `store_object_at` */
    uint64_t revisions[KIND_LIMIT];  /* each rises with every change to its kind */
    /* If set, it is told after each change. Either version may be NULL. */
    void (*changed)(struct store *store, const struct object *old, const struct object *new);
};

const void *store_get(const struct store *store, enum kind kind, symbol namespace,
                      const char *name);
/* Retains `object`. Returns the version that it replaces, for the caller to release, or NULL. */
const void *store_put(struct store *store, const void *object);
/* Removes the object of this one's name. Returns it, for the caller to release, or NULL. */
const void *store_remove(struct store *store, const void *object);
void store_free(struct store *store);

/* The same in steps, for a user who keeps entries to save lookups. */
struct store_entry *store_find(const struct store *store, enum kind kind, symbol namespace,
                               const char *name);
/* The entry for this one's name. A new one has no object until `store_replace` gives it one. */
struct store_entry *store_claim(struct store *store, const void *object);
const void *store_replace(struct store *store, struct store_entry *entry, const void *object);
const void *store_erase(struct store *store, struct store_entry *entry);

/* The object at a link of `of_kind`. */
static inline const void *store_object_at(const struct list_link *link)
{
    return CONTAINER_OF(link, struct store_entry, link)->object;
}

#endif
