/* What pods ask of devices: ResourceClaims, and the templates that make one for each pod. */
#ifndef SCHEDSIM_CORE_API_DEVICES_CLAIM_H
#define SCHEDSIM_CORE_API_DEVICES_CLAIM_H

#include "core/api/devices/cel.h"
#include "core/api/pod.h"

/* The API server's limits. */
enum {
    MOST_DEVICES_PER_CLAIM = 32,
    MOST_REQUESTS = 32,
    MOST_CONSTRAINTS = 32,
    MOST_ALTERNATIVES = 8,
    MOST_CONSUMERS = 256,
};

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

/* A request's `exactly`, or one of its `firstAvailable`. */
struct device_ask {
    symbol name; /* REQUEST, or REQUEST/ALTERNATIVE */
    symbol class;
    struct cel_selectors selectors;
    struct tolerations tolerations;
    int32_t count;        /* 0 for all that match */
    uint32_t constraints; /* a bit for each of the claim's that applies */
    bool admin_access;
    bool unused[7];
};

struct device_request {
    SLICE(struct device_ask) alternatives;
    symbol name;
    bool is_prioritized; /* written as firstAvailable */
    bool unused[3];
};

/* A claim's `spec.devices`. Claims from one template share it. */
struct device_claim {
    SLICE(struct device_request) requests;
    SLICE(struct attribute_name) matched_attributes; /* its constraints */
};

struct allocated_device {
    symbol request; /* the name of the ask */
    symbol driver;
    symbol pool;
    symbol device;
    uint32_t admin_access; /* it does not take the device from others */
};

/* An entry of `reservedFor`, or a claim's owner. */
struct claim_consumer {
    uint64_t uid; /* 0 if it was read: the name alone then tells the pod */
    symbol name;  /* SYMBOL_EMPTY for what is no pod */
    uint32_t unused;
};

#pragma GCC diagnostic pop

struct resource_claim {
    struct object meta;
    struct catalog *catalog;
    const struct device_claim *spec;
    bool allocated;
    bool has_finalizer; /* the scheduler's, which the claim controller removes */
    bool terminating;
    struct node_reach reach; /* of its allocation */

    /* These are transient: change them through the functions below. */
    struct claim_consumer owner;
    SLICE(struct allocated_device) devices;
    SLICE(struct claim_consumer) reserved_for;
};

DEFINE_DOWNCASTS(resource_claim, kind == KIND_RESOURCE_CLAIM)

struct resource_claim_template {
    struct object meta;
    const struct device_claim *spec;
};

DEFINE_DOWNCASTS(resource_claim_template, kind == KIND_RESOURCE_CLAIM_TEMPLATE)

void resource_claim_count_references(const void *object, int change);

/* A claim that the pod owns, named POD-ENTRY-xxxxx. */
struct resource_claim *resource_claim_for(struct catalog *catalog, const struct pod *pod,
                                          const char *entry, const struct device_claim *spec);

/* For a claim that is still being edited. */
void resource_claim_set_owner(struct resource_claim *claim, struct claim_consumer owner);
void resource_claim_set_devices(struct resource_claim *claim,
                                const struct allocated_device *devices, size_t count);
void resource_claim_set_consumers(struct resource_claim *claim,
                                  const struct claim_consumer *consumers, size_t count);
void resource_claim_reserve_for(struct resource_claim *claim, const struct pod *pod);
void resource_claim_unreserve_for(struct resource_claim *claim, const struct pod *pod);
/* Drops its allocation and its consumers. */
void resource_claim_deallocate(struct resource_claim *claim);

bool consumer_is_pod(const struct catalog *catalog, struct claim_consumer consumer,
                     const struct pod *pod);
bool resource_claim_is_reserved_for(const struct resource_claim *claim, const struct pod *pod);
bool resource_claim_statuses_equal(const struct resource_claim *a, const struct resource_claim *b);

#endif
