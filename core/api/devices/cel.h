/*
 * Device selectors: the subset of CEL that drivers' and users' manifests use, compiled to a tree.
 * sim/manifests/devices/cel_parser.h reads them. The language has no loops, so an evaluation takes
 * time in proportion to the text.
 */
#ifndef SCHEDSIM_CORE_API_DEVICES_CEL_H
#define SCHEDSIM_CORE_API_DEVICES_CEL_H

#include "core/api/devices/device.h"
#include "core/base/text.h"

enum { CEL_MOST_BINDINGS = 16 };

enum cel_type {
    CEL_BOOL = ATTRIBUTE_BOOL,
    CEL_INT = ATTRIBUTE_INT,
    CEL_STRING = ATTRIBUTE_STRING,
    CEL_VERSION = ATTRIBUTE_VERSION,
    CEL_QUANTITY = ATTRIBUTE_QUANTITY,
    CEL_DEVICE,
    CEL_ATTRIBUTE_DOMAINS, /* device.attributes */
    CEL_CAPACITY_DOMAINS,
    CEL_ATTRIBUTES, /* of one domain */
    CEL_CAPACITIES,
    CEL_ANY,   /* not known before evaluation, as for an attribute */
    CEL_ERROR, /* only while evaluating, since && and || can absorb one */
};

enum cel_op {
    /* Those that `cel_functions` describes. */
    CEL_NOT,
    CEL_LESS,
    CEL_LESS_OR_EQUAL,
    CEL_GREATER,
    CEL_GREATER_OR_EQUAL,
    CEL_COMPARE_TO,
    CEL_IS_LESS_THAN,
    CEL_IS_GREATER_THAN,
    CEL_LOWER_ASCII,
    CEL_UPPER_ASCII,
    CEL_STARTS_WITH,
    CEL_ENDS_WITH,
    CEL_CONTAINS,
    CEL_MATCHES, /* the pattern is POSIX's, and `number` holds regcomp's flags */
    CEL_SEMVER,
    CEL_MAJOR,
    CEL_MINOR,
    CEL_PATCH,
    CEL_FUNCTION_COUNT,

    CEL_CONSTANT =
        CEL_FUNCTION_COUNT, /* `number`, or the symbol in it; also `device` and its maps */
    CEL_DRIVER,
    CEL_VARIABLE, /* the one that was bound at depth `number` */
    CEL_BIND,     /* gives that one the first operand's value, for the second */
    CEL_INDEX,
    CEL_HAS,
    CEL_IN_MAP,
    CEL_IN_LIST, /* the second operand is a chain of CEL_ITEM, each an item and the rest */
    CEL_ITEM,
    CEL_EQUAL,
    CEL_AND,
    CEL_OR,
    CEL_CONDITIONAL,
    CEL_UNSUPPORTED, /* always an error, with the symbol in `number` as its text */
};

/* Both operands of a function that has two are of one type. */
struct cel_function {
    const char *name;
    bool is_method;
    unsigned arity;    /* with the receiver */
    unsigned accepted; /* a mask of 1 << type */
    enum cel_type result;
};

extern const struct cel_function cel_functions[CEL_FUNCTION_COUNT];

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

struct cel_node {
    uint8_t op;           /* an enum cel_op */
    uint8_t type;         /* an enum cel_type */
    uint16_t operands[3]; /* indexes of nodes; 0 for none */
    int64_t number;
};

struct cel_selector {
    SLICE(struct cel_node) nodes;
    uint32_t root;
    symbol source;
};

#pragma GCC diagnostic pop

struct cel_selectors {
    SLICE_OF(struct cel_selector);
};

enum cel_outcome { CEL_FAILS, CEL_HOLDS, CEL_ERRS };

/* For CEL_ERRS, appends the cause in upstream's words to `error`, unless that is NULL. */
enum cel_outcome cel_evaluate(const struct catalog *catalog, const struct cel_selector *selector,
                              const struct device *device, struct text *error);

/* As CEL names it. */
const char *cel_type_name(enum cel_type type);

#endif
