#include "core/cache/cohorts.h"

#include <string.h>

#include "core/base/hash.h"

static bool has_identity(const void *cohort, const void *identity)
{
    return memcmp(&((const struct cohort *)cohort)->identity, identity,
                  sizeof(struct pod_identity)) == 0;
}

static void free_cohort(struct cohorts *cohorts, struct cohort *cohort)
{
    tag_index_withdraw(&cohorts->by_tag, cohort->filing);
    tally_free(&cohort->pods);
    free(cohort);
}

void cohorts_count(struct cohorts *cohorts, const struct pod *pod, node_slot slot, int delta)
{
    struct pod_identity identity = pod_identity_of(pod);
    uint64_t hash = hash_bytes(&identity, sizeof identity);
    struct cohort *cohort = map_find(&cohorts->by_identity, hash, has_identity, &identity);

    if (!cohort) {
        cohort = NEW(struct cohort);
        cohort->identity = identity;
        cohort->filing =
            tag_index_file_pod(&cohorts->by_tag, identity.namespace, identity.labels, cohort);
        map_insert(&cohorts->by_identity, hash, cohort);
    }
    tally_add(&cohort->pods, slot, delta);
    if (!cohort->pods.total) {
        map_erase(&cohorts->by_identity, hash, cohort);
        free_cohort(cohorts, cohort);
    }
}

void cohorts_free(struct cohorts *cohorts)
{
    struct cohort *cohort;

    MAP_FOR_EACH (cohort, &cohorts->by_identity)
        free_cohort(cohorts, cohort);
    map_free(&cohorts->by_identity);
    tag_index_free(&cohorts->by_tag);
}
