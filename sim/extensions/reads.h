/* What a loaded plugin asks about objects, told as it asks, whether or not it finds anything. */
#ifndef SCHEDSIM_SIM_EXTENSIONS_READS_H
#define SCHEDSIM_SIM_EXTENSIONS_READS_H

#include "core/api/kind.h"

enum read_type {
    READS_LABEL,
    READS_ANNOTATION,
    READS_FIELD,
    READS_ITEMS, /* of a list or map */
    READS_RESOURCE,
    READS_OBJECT,
    READS_TAINTS,
    READS_TOLERATIONS,
    READS_CONDITION,
};

/* Its strings last through the call. */
struct plugin_read {
    enum read_type type;
    enum kind kind; /* of the object that is read */
    /*
     * A label's or annotation's key, a field's path (with numbers for the items of lists), a
     * resource, a condition's type or an object's name. NULL if all of them are listed.
     */
    const char *key;
    const char *space; /* of an object that is looked up; may be NULL */
};

struct read_observer {
    void (*on_read)(void *context, const struct plugin_read *read);
    void *context;
};

#endif
