#include "core/cache/indexes/cohorts.h"

#include <string.h>

#include "core/base/hash.h"

/* Past either, it is cheaper to tell pods apart by all their labels. */
enum { MOST_REGROUPINGS = 8, MOST_KEYS = 32 };

static bool has_identity(const void *cohort, const void *identity)
{
    const struct pod_identity *a = &((const struct cohort *)cohort)->identity;
    const struct pod_identity *b = identity;

    return a->namespace == b->namespace && a->terminating == b->terminating &&
           a->labels.count == b->labels.count &&
           (!a->labels.count ||
            memcmp(a->labels.items, b->labels.items, a->labels.count * sizeof(struct label)) == 0);
}

static uint64_t hash_identity(const struct pod_identity *identity)
{
    uint64_t hash = hash_word((uint64_t)identity->namespace << 1 | identity->terminating);

    FOR_EACH (label, identity->labels)
        hash = hash_word(hash + ((uint64_t)label->key << 32 | label->value));
    return hash;
}

static bool reads_key(const struct cohorts *cohorts, symbol key)
{
    return symbols_contain((struct symbols){cohorts->keys.items, cohorts->keys.count}, key);
}

static struct labels labels_that_count(struct cohorts *cohorts, struct labels labels)
{
    if (!cohorts->ignores_other_keys)
        return labels;
    cohorts->scratch.count = 0;
    FOR_EACH (label, labels) {
        if (reads_key(cohorts, label->key))
            vector_push(&cohorts->scratch, *label);
    }
    return (struct labels){cohorts->scratch.items, cohorts->scratch.count};
}

static struct cohort *new_cohort(struct cohorts *cohorts, struct pod_identity identity)
{
    struct labels labels = identity.labels;
    struct cohort *cohort = memory_zeroed(1, sizeof *cohort + labels.count * sizeof(struct label));

    for (size_t i = 0; i < labels.count; i++)
        cohort->labels[i] = labels.items[i];
    cohort->identity = identity;
    cohort->identity.labels.items = cohort->labels;
    cohort->filing = tag_index_file_pod(&cohorts->by_tag, identity.namespace, labels, cohort);
    return cohort;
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

    identity.labels = labels_that_count(cohorts, identity.labels);

    uint64_t hash = hash_identity(&identity);
    struct cohort *cohort = map_find(&cohorts->by_identity, hash, has_identity, &identity);

    if (!cohort) {
        cohort = new_cohort(cohorts, identity);
        map_insert(&cohorts->by_identity, hash, cohort);
    }
    if (!cohort->pods.total || pod->shape->priority < cohort->lowest_priority)
        cohort->lowest_priority = pod->shape->priority;
    tally_add(&cohort->pods, slot, delta);
    if (!cohort->pods.total) {
        map_erase(&cohorts->by_identity, hash, cohort);
        free_cohort(cohorts, cohort);
    }
}

static void empty(struct cohorts *cohorts)
{
    struct cohort *cohort;

    MAP_FOR_EACH (cohort, &cohorts->by_identity)
        free_cohort(cohorts, cohort);
    map_free(&cohorts->by_identity);
    tag_index_free(&cohorts->by_tag);
}

bool cohorts_expect(struct cohorts *cohorts, struct selector selector)
{
    size_t known = cohorts->keys.count;

    if (cohorts->regroupings && !cohorts->ignores_other_keys)
        return false;
    FOR_EACH (requirement, selector) {
        if (!reads_key(cohorts, requirement->key) && cohorts->keys.count <= MOST_KEYS)
            vector_push(&cohorts->keys, requirement->key);
    }
    return !cohorts->regroupings || cohorts->keys.count > known;
}

/* The nodes' own lists will not do, since they may be in the midst of a trial. */
void cohorts_regroup(struct cohorts *cohorts, const struct cache *cache)
{
    const struct pod *pod;

    empty(cohorts);
    cohorts->ignores_other_keys = ++cohorts->regroupings < MOST_REGROUPINGS &&
                                  cohorts->keys.count <= MOST_KEYS &&
                                  cache->catalog->takes_shortcuts;
    MAP_FOR_EACH (pod, &cache->pods)
        cohorts_count(cohorts, pod, cache_slot_of_pod(cache, pod), 1);
}

void cohorts_free(struct cohorts *cohorts)
{
    empty(cohorts);
    vector_free(&cohorts->keys);
    vector_free(&cohorts->scratch);
}
