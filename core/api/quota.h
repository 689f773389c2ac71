/* What a namespace allows: ResourceQuota and LimitRange. */
#ifndef SCHEDSIM_CORE_API_QUOTA_H
#define SCHEDSIM_CORE_API_QUOTA_H

#include "core/api/labels.h"
#include "core/api/object.h"

/* An amount that a manifest leaves out. */
#define NOT_WRITTEN (-1)

enum quota_measure {
    QUOTA_OBJECTS,   /* how many there are of `kind` */
    QUOTA_LIVE_PODS, /* how many pods are not terminal */
    QUOTA_REQUESTS,  /* of `resource`, by those pods */
    QUOTA_LIMITS,
    QUOTA_STORAGE, /* that claims ask for */
    QUOTA_NOTHING, /* it counts what no run has, such as Secrets */
};

enum quota_scope {
    SCOPE_TERMINATING,
    SCOPE_NOT_TERMINATING,
    SCOPE_BEST_EFFORT,
    SCOPE_NOT_BEST_EFFORT,
    SCOPE_PRIORITY_CLASS,
    SCOPE_CROSS_NAMESPACE_AFFINITY,
    SCOPE_VOLUME_ATTRIBUTES_CLASS,
};

enum limit_type { LIMIT_CONTAINER, LIMIT_POD, LIMIT_CLAIM };

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

struct hard_limit {
    symbol name; /* as written: `requests.cpu`, `count/jobs.batch` */
    enum quota_measure measure;
    enum kind kind;
    union {
        symbol resource;
        symbol storage_class; /* for claims; SYMBOL_ABSENT for any */
    };
    int64_t amount; /* in millicores for CPU, and otherwise in whole units */
};

struct scope_term {
    enum quota_scope scope;
    enum selector_operator test;
    struct symbols values;
};

/* What one item of a LimitRange says of one resource, in thousandths or NOT_WRITTEN. */
struct resource_range {
    enum limit_type type;
    symbol resource;
    int64_t min;
    int64_t max;
    int64_t max_ratio;      /* of limit to request */
    symbol default_limit;   /* the quantity as written, or SYMBOL_EMPTY */
    symbol default_request; /* likewise */
};

#pragma GCC diagnostic pop

struct resource_quota {
    struct object meta;
    SLICE(struct hard_limit) hard;
    SLICE(struct scope_term) scopes; /* all must hold */
};

DEFINE_DOWNCASTS(resource_quota, kind == KIND_RESOURCE_QUOTA)

struct limit_range {
    struct object meta;
    SLICE(struct resource_range) ranges;
};

DEFINE_DOWNCASTS(limit_range, kind == KIND_LIMIT_RANGE)

#endif
