/* What one object counts for in a quota: upstream's evaluators. */
#ifndef SCHEDSIM_SIM_CLUSTER_ADMISSION_QUOTA_USAGE_H
#define SCHEDSIM_SIM_CLUSTER_ADMISSION_QUOTA_USAGE_H

#include "core/api/pod.h"
#include "core/api/quota.h"

/* Whether the quota limits objects of this kind, and this one is within its scopes. */
bool quota_covers(const struct resource_quota *quota, const struct object *object);
/* A resource that is measured as the limit is, for `describe_quantity`. */
symbol quota_unit(const struct hard_limit *limit);
/* In that unit. */
int64_t quota_usage(const struct catalog *catalog, const struct hard_limit *limit,
                    const struct object *object);
/* A quota on CPU or memory needs each container to state it. The first that does not, or NULL. */
const char *quota_silent_container(const struct catalog *catalog, const struct hard_limit *limit,
                                   const struct pod *pod);

#endif
