/*
 * The structured allocator: devices on one node for all the requests of some claims.
 *
 * It finds what upstream's depth-first search finds first: requests in order, each alternative in
 * turn, devices as offered. Upstream tries permutations; this tries each set once, and after a dead
 * end asks lookahead.h before each step, so that it does not enter another.
 */
#ifndef SCHEDSIM_CORE_PLUGINS_DEVICES_ALLOCATOR_H
#define SCHEDSIM_CORE_PLUGINS_DEVICES_ALLOCATOR_H

#include "core/plugins/devices/offer.h"

enum allocation_outcome {
    ALLOCATION_IMPOSSIBLE,
    ALLOCATION_FOUND,
    ALLOCATION_TIMED_OUT, /* counters and constraints can make the problem hard; see `effort` */
    ALLOCATION_ERROR,
};

enum match { MATCH_UNKNOWN, MATCH_NO, MATCH_YES, MATCH_ERROR };

/* An alternative of a request, on the node in hand. */
struct option {
    const struct device_ask *ask;
    const struct device_class *class;
    struct step *step;
    uint8_t *matches; /* an enum match for each offered device */
    size_t needed;
};

/* A request, on the node in hand. */
struct step {
    const struct device_request *request;
    struct wanted_claim *claim;
    struct option *options;
    size_t picked;
};

struct constraint {
    struct attribute_name name;
    const struct device_attribute *value; /* that its devices share; NULL while it has none */
    size_t devices;
};

struct wanted_claim {
    const struct device_claim *spec;
    const struct resource_claim *claim; /* NULL for the one that extended resources are to get */
    struct constraint *constraints;
    size_t picked;
};

struct pick {
    const struct option *option;
    size_t device; /* its place in the offer */
};

/* Set the first two fields, and zero the rest. */
struct allocator {
    struct device_inventory *inventory;
    const struct device_features *features;

    VECTOR(struct wanted_claim) claims; /* to fill in: `spec` and `claim`. Their classes exist. */
    VECTOR(struct pick) picks;          /* of ALLOCATION_FOUND, in order */
    struct text error;                  /* of ALLOCATION_ERROR */

    struct offer offer;
    VECTOR(struct step) steps;
    VECTOR(struct option) options;
    VECTOR(struct constraint) constraints;
    VECTOR(uint8_t) matches;
    VECTOR(int32_t) times_picked; /* by offered device */
    enum allocation_outcome outcome;
    bool looks_ahead;
    int64_t effort; /* devices looked at; past a limit, the search times out as upstream's would */
    struct lookahead *lookahead;
};

enum allocation_outcome allocator_run(struct allocator *allocator, const struct node *node);
void allocator_free(struct allocator *allocator);

/* The rest serve the lookahead and explanations, for the node of the last run. */

/* The first that does not hold for the offered device, of the class and then the option; or NULL.
 */
const struct cel_selector *allocator_unmet_selector(const struct allocator *allocator,
                                                    const struct option *option, size_t device,
                                                    enum cel_outcome *outcome);
/* The same, remembered. */
enum match allocator_match(const struct allocator *allocator, const struct option *option,
                           size_t device);
/* Whether no claim and no pick has it, as far as the option cares. */
bool allocator_is_unheld(const struct allocator *allocator, const struct option *option,
                         size_t device);
bool allocator_tolerates(const struct allocator *allocator, const struct option *option,
                         size_t device);
/* Whether it has the attribute of each of the option's constraints, with any value already set. */
bool allocator_meets_constraints(const struct allocator *allocator, const struct option *option,
                                 size_t device);
/* Adds to `effort`. False once the search is to stop. */
bool allocator_spend(struct allocator *allocator, size_t devices);

static inline const struct device *allocator_device(const struct allocator *allocator, size_t index)
{
    return allocator->offer.items[index]->device;
}

/* Whether enough is left of the counters that it consumes. */
static inline bool allocator_has_room(const struct allocator *allocator, size_t device)
{
    return stocked_device_has_room(allocator->offer.items[device]);
}

/* The constraint of the lowest bit in `mask`. */
static inline struct constraint *option_constraint(const struct option *option, uint32_t mask)
{
    return &option->step->claim->constraints[__builtin_ctz(mask)];
}

#endif
