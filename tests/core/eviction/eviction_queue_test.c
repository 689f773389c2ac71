#include "core/eviction/eviction_queue.h"
#include "tests/support/test.h"

enum { ITEMS = 4 };

struct probe {
    struct eviction_item item;
    int64_t taken_ns;
};

static struct catalog catalog;
static struct clock simulated;
static struct eviction_queue queue;
static struct probe probes[ITEMS]; /* the last two have one name */

static void take(struct eviction_item *item)
{
    CONTAINER_OF(item, struct probe, item)->taken_ns = simulated.now_ns;
}

static void keep(void *item)
{
    (void)item;
}

static void open_queue(struct eviction_queue_config config)
{
    static const char *const names[ITEMS] = {"a", "b", "web-0", "web-0"};
    struct pod_shape draft = shape_draft(SYMBOL_DEFAULT);

    catalog_init(&catalog);
    simulated = (struct clock){0};
    eviction_queue_init(&queue, config, &simulated, take);
    for (size_t i = 0; i < ITEMS; i++) {
        struct pod *pod = pod_new(names[i], shape_intern(&catalog, &draft));

        pod->meta.uid = i + 1;
        probes[i] = (struct probe){.item.pod = pod, .taken_ns = NEVER};
    }
}

static void close_queue(void)
{
    for (size_t i = 0; i < ITEMS; i++)
        object_release(probes[i].item.pod);
    eviction_queue_free(&queue, keep);
    clock_free(&simulated);
    catalog_free(&catalog);
}

static void settle(void)
{
    while (clock_step(&simulated))
        continue;
}

START_TEST(items_wait_in_line_for_a_free_worker)
{
    open_queue((struct eviction_queue_config){PRESET_CURRENT, 2});
    for (size_t i = 0; i < ITEMS; i++)
        eviction_queue_add(&queue, &probes[i].item);
    settle();
    ck_assert_int_eq(probes[1].taken_ns, 0);
    ck_assert_int_eq(probes[2].taken_ns, NEVER);

    simulated.now_ns = 7;
    eviction_queue_release_worker(&queue);
    settle();
    ck_assert_int_eq(probes[2].taken_ns, 7);
    ck_assert_int_eq(probes[3].taken_ns, NEVER);
    close_queue();
}
END_TEST

START_TEST(the_single_worker_sleeps_a_second_once_the_line_is_empty)
{
    open_queue((struct eviction_queue_config){PRESET_SINGLE_WORKER, 1});
    eviction_queue_add(&queue, &probes[0].item);
    settle();
    simulated.now_ns = 20 * MILLISECOND_NS;
    eviction_queue_release_worker(&queue);
    simulated.now_ns = 120 * MILLISECOND_NS;
    eviction_queue_add(&queue, &probes[1].item);
    settle();
    ck_assert_int_eq(probes[1].taken_ns, 1020 * MILLISECOND_NS);
    close_queue();
}
END_TEST

START_TEST(a_same_name_pod_is_another_item_unless_the_key_is_the_name)
{
    bool by_name = _i;

    open_queue((struct eviction_queue_config){PRESET_CURRENT, 1, by_name});
    eviction_queue_add(&queue, &probes[2].item);
    settle();
    ck_assert_ptr_eq(eviction_queue_find(&queue, probes[3].item.pod),
                     by_name ? &probes[2].item : NULL);
    ck_assert_ptr_null(eviction_queue_find(&queue, probes[0].item.pod));
    eviction_queue_forget(&queue, &probes[2].item);
    ck_assert_ptr_null(eviction_queue_find(&queue, probes[2].item.pod));
    close_queue();
}
END_TEST

enum { FAILURES = 9 };

static const struct {
    enum queue_preset preset;
    bool refused_by_budget;
    int64_t delays_ms[FAILURES];
} backoffs[] = {
    {PRESET_SINGLE_WORKER, true, {100, 200, 400, 800, 1600, 3200, 6400, 10000, 10000}},
    {PRESET_MULTI_WORKER, true, {100, 100, 100, 100, 100, 100, 100, 100, 100}},
    {PRESET_MULTI_WORKER, false, {100, 200, 400, 800, 1600, 3200, 6400, 10000, 10000}},
    {PRESET_CURRENT, true, {100, 200, 400, 800, 1600, 3200, 6400, 10000, 10000}},
};

START_TEST(each_preset_backs_off_in_its_own_way)
{
    open_queue((struct eviction_queue_config){backoffs[_i].preset, 100});
    for (size_t i = 0; i < FAILURES; i++) {
        int64_t delay_ns =
            eviction_queue_retry_delay_ns(&queue, &probes[0].item, backoffs[_i].refused_by_budget);

        ck_assert_int_eq(delay_ns, backoffs[_i].delays_ms[i] * MILLISECOND_NS);
    }
    close_queue();
}
END_TEST

/* The wait of the 1,200th pod to fail at one instant, with 50 workers. */
static const int64_t bucket_waits_ms[] = {
    [PRESET_SINGLE_WORKER] = 100, /* no bucket */
    [PRESET_MULTI_WORKER] = 2000, /* 200 past the burst of 1,000, at 100 a second */
    [PRESET_CURRENT] = 14000,     /* 700 past the burst of 500, at 50 a second */
};

START_TEST(the_bucket_spreads_a_crowd_of_retries)
{
    int64_t delay_ns = 0;

    open_queue((struct eviction_queue_config){_i, 50});
    for (int i = 0; i < 1200; i++) {
        struct eviction_item item = {0};

        delay_ns = eviction_queue_retry_delay_ns(&queue, &item, false);
    }
    ck_assert_int_eq(delay_ns, bucket_waits_ms[_i] * MILLISECOND_NS);
    close_queue();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, items_wait_in_line_for_a_free_worker);
    tcase_add_test(tests, the_single_worker_sleeps_a_second_once_the_line_is_empty);
    tcase_add_loop_test(tests, a_same_name_pod_is_another_item_unless_the_key_is_the_name, 0, 2);
    tcase_add_loop_test(tests, each_preset_backs_off_in_its_own_way, 0, COUNT_OF(backoffs));
    tcase_add_loop_test(tests, the_bucket_spreads_a_crowd_of_retries, 0, COUNT_OF(bucket_waits_ms));
}
