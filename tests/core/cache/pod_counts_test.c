/* What the counts promise beyond being right: that they stay small. */
#include <stdio.h>

#include "core/base/random.h"
#include "core/cache/indexes/pod_counts.h"
#include "tests/support/test.h"

static struct catalog catalog;
static struct cache cache;
static struct pod_counts counts;

static void set_up(void)
{
    catalog_init(&catalog);
    cache_init(&cache, &catalog);
    counts = (struct pod_counts){.cache = &cache};

    struct node *node = node_new(&catalog, "default");

    cache_put_node(&cache, node);
    object_release(node);
}

static void tear_down(void)
{
    pod_counts_free(&counts);
    cache_free(&cache);
    catalog_free(&catalog);
}

static struct labels job_labels(int job)
{
    char name[16];

    snprintf(name, sizeof name, "%d", job);
    return labels_with(&catalog, (struct labels){0}, SYMBOL_PODS, symbol_intern(&catalog, name));
}

static void place_pod(uint64_t uid, int job)
{
    struct pod_shape draft = shape_draft(SYMBOL_DEFAULT);

    draft.labels = job_labels(job);

    struct pod *pod = pod_new("pod", shape_intern(&catalog, &draft));

    pod->meta.uid = uid;
    pod->node = SYMBOL_DEFAULT;
    cache_put_pod(&cache, pod);
    object_release(pod);
}

static int64_t count_job(int job, struct labels node_selector)
{
    struct scope_rule rule = {.topology_key = KEY_OF_EACH_NODE, .node_selector = node_selector};
    struct pod_query query = {
        .selector = selector_with_labels(&catalog, (struct selector){0}, job_labels(job)),
        .namespace = SYMBOL_DEFAULT,
    };

    pod_counts_trim(&counts);
    query.scope = pod_counts_scope(&counts, &rule);
    return pod_counts_get(&counts, &query)->pods.total;
}

START_TEST(nothing_listens_until_a_count_is_asked_for)
{
    place_pod(1, 0);
    ck_assert_uint_eq(cache.listeners.count, 0);
    ck_assert_int_eq(count_job(0, (struct labels){0}), 1);
}

START_TEST(a_counter_that_nobody_reads_is_dropped)
{
    count_job(0, (struct labels){0});
    for (int i = 0; i < 1000; i++) {
        place_pod(1, 0);
        cache_remove_pod(&cache, 1);
    }
    ck_assert_uint_eq(counts.by_query.count, 0);
    ck_assert_uint_eq(counts.cohorts.by_identity.count, 0);
}

START_TEST(counters_of_finished_jobs_do_not_pile_up)
{
    int64_t counted = 0;

    for (int job = 0; job < 20000; job++) {
        place_pod(1, job);
        counted += count_job(job, (struct labels){0});
    }
    ck_assert_int_eq(counted, 20000);
    ck_assert_uint_lt(counts.by_query.count, 5000);
}

static int64_t count_with_key(symbol key)
{
    struct requirement exists = {key, SELECT_EXISTS};
    struct pod_query query = {
        .selector = {catalog_intern(&catalog, &exists, sizeof exists), 1},
        .namespace = SYMBOL_DEFAULT,
        .scope = pod_counts_scope(&counts, &(struct scope_rule){.topology_key = KEY_OF_EACH_NODE}),
    };

    return pod_counts_get(&counts, &query)->pods.total;
}

START_TEST(pods_are_told_apart_only_by_labels_that_a_selector_reads)
{
    for (int job = 0; job < 10; job++)
        place_pod((uint64_t)job + 1, job);
    ck_assert_int_eq(count_with_key(SYMBOL_CPU), 0);
    ck_assert_uint_eq(counts.cohorts.by_identity.count, 1);
    ck_assert_int_eq(count_job(3, (struct labels){0}), 1);
    ck_assert_uint_eq(counts.cohorts.by_identity.count, 10);
}

START_TEST(ever_new_keys_do_not_regroup_the_pods_for_ever)
{
    place_pod(1, 0);
    for (int i = 0; i < 100; i++)
        ck_assert_int_eq(count_with_key(job_labels(i).items->value), 0);
    ck_assert_int_lt(counts.cohorts.regroupings, 10);
    ck_assert_int_eq(count_with_key(SYMBOL_PODS), 1);
}

START_TEST(scopes_do_not_pile_up)
{
    place_pod(1, 0);
    for (int i = 0; i < 3000; i++)
        count_job(0, job_labels(i));
    ck_assert_uint_lt(counts.scopes.by_rule.count, 1100);
    ck_assert_int_eq(count_job(0, (struct labels){0}), 1);
}

START_TEST(a_tally_keeps_its_counts_as_it_fills_and_drains)
{
    enum { SIZE = 4000, FILLED = 600 };
    struct random random = random_stream(1, "tally");
    int32_t expected[SIZE] = {0};
    uint32_t indexes[FILLED];
    struct tally tally = {0};
    struct tally_view view = {0};

    for (size_t step = 0; step < (size_t)2 * FILLED; step++) {
        int32_t delta = step < FILLED ? 1 : -1;

        if (step < FILLED)
            indexes[step] = (uint32_t)random_below(&random, SIZE);
        if (step == FILLED)
            ck_assert(tally_is_dense(&tally));
        expected[indexes[step % FILLED]] += delta;
        tally_add(&tally, indexes[step % FILLED], delta);
        tally_view_show(&view, &tally, SIZE);
        ck_assert(memcmp(view.counts, expected, sizeof expected) == 0);
    }
    ck_assert(!tally_is_dense(&tally) && !tally.occupied && !tally.total);
    tally_free(&tally);
    tally_view_free(&view);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, nothing_listens_until_a_count_is_asked_for);
    tcase_add_test(tests, a_counter_that_nobody_reads_is_dropped);
    tcase_add_test(tests, counters_of_finished_jobs_do_not_pile_up);
    tcase_add_test(tests, pods_are_told_apart_only_by_labels_that_a_selector_reads);
    tcase_add_test(tests, ever_new_keys_do_not_regroup_the_pods_for_ever);
    tcase_add_test(tests, scopes_do_not_pile_up);
    tcase_add_test(tests, a_tally_keeps_its_counts_as_it_fills_and_drains);
}
