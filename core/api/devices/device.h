/* One device of a ResourceSlice. All of it is interned, so alike nodes share their lists. */
#ifndef SCHEDSIM_CORE_API_DEVICES_DEVICE_H
#define SCHEDSIM_CORE_API_DEVICES_DEVICE_H

#include "core/api/node.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

enum attribute_type {
    ATTRIBUTE_BOOL,
    ATTRIBUTE_INT,
    ATTRIBUTE_STRING,
    ATTRIBUTE_VERSION,
    ATTRIBUTE_QUANTITY,
};

struct attribute_name {
    symbol domain; /* the driver's name if none is written */
    symbol id;
};

/* An attribute or a capacity. */
struct device_attribute {
    struct attribute_name name;
    enum attribute_type type;
    symbol text;    /* of a string or a version */
    int64_t number; /* of the others; a quantity is in thousandths */
};

struct device_attributes {
    SLICE_OF(struct device_attribute);
};

/* What the partitions of one piece of hardware share, or how much of it one of them takes. */
struct device_counter {
    symbol set;
    symbol name;
    int64_t thousandths;
};

struct device_counters {
    SLICE_OF(struct device_counter);
};

/* The nodes that can use something: one by name, or those that match. Zeros mean all. */
struct node_reach {
    struct node_terms terms;
    symbol node;
    uint32_t unused;
};

struct device {
    symbol name;
    symbol driver;
    struct device_attributes attributes;
    struct device_attributes capacities;
    struct device_counters consumes;
    struct taints taints;
    struct node_reach reach; /* under perDeviceNodeSelection */
};

#pragma GCC diagnostic pop

static inline bool node_reach_includes(const struct catalog *catalog,
                                       const struct node_reach *reach, const struct node *node)
{
    return reach->node ? reach->node == node->name
                       : node_terms_match(catalog, reach->terms, node->name, node->labels);
}

/* NULL if there is none. */
static inline const struct device_attribute *device_attribute(const struct device *device,
                                                              struct attribute_name name)
{
    FOR_EACH (attribute, device->attributes) {
        if (attribute->name.id == name.id && attribute->name.domain == name.domain)
            return attribute;
    }
    return NULL;
}

#endif
