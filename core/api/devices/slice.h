/* What drivers and administrators publish: slices of devices, their classes, and taint rules. */
#ifndef SCHEDSIM_CORE_API_DEVICES_SLICE_H
#define SCHEDSIM_CORE_API_DEVICES_SLICE_H

#include "core/api/devices/cel.h"
#include "core/api/store.h"

enum { MOST_DEVICES_PER_SLICE = 128 };

struct resource_slice {
    struct object meta;
    symbol driver;
    symbol pool;
    int64_t generation; /* of the pool: only its newest slices count */
    int64_t slice_count;
    struct node_reach reach;
    bool selects_per_device;
    bool goes_with_node; /* that owns it */
    SLICE(struct device) devices;
    struct device_counters counters;
};

DEFINE_DOWNCASTS(resource_slice, kind == KIND_RESOURCE_SLICE)

struct device_class {
    struct object meta;
    struct cel_selectors selectors;
    /* The resources that its devices answer for where a node lacks them, or SYMBOL_EMPTY. */
    symbol extended_resource;
    symbol implicit_resource; /* deviceclass.resource.kubernetes.io/NAME */
};

DEFINE_DOWNCASTS(device_class, kind == KIND_DEVICE_CLASS)

/* The newest class that answers for the resource, or NULL. */
const struct device_class *device_class_for_resource(const struct store *store, symbol resource);

struct device_taint_rule {
    struct object meta;
    struct taints taints; /* one; none if the rule selects nothing, or its effect is None */
    symbol driver;        /* each of the three is SYMBOL_EMPTY for any */
    symbol pool;
    symbol device;
};

DEFINE_DOWNCASTS(device_taint_rule, kind == KIND_DEVICE_TAINT_RULE)

static inline bool taint_rule_selects(const struct device_taint_rule *rule, symbol pool,
                                      const struct device *device)
{
    return (!rule->driver || rule->driver == device->driver) &&
           (!rule->pool || rule->pool == pool) && (!rule->device || rule->device == device->name);
}

#endif
