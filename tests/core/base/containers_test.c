#include "core/base/clock.h"
#include "core/base/map.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/base/token_bucket.h"
#include "tests/support/test.h"

enum { KEYS = 200, STEPS = 20000 };

START_TEST(a_map_agrees_with_an_array_under_churn)
{
    struct random random = random_stream(1, "map");
    struct map map = {0};
    char cells[KEYS];
    void *expected[KEYS] = {0};

    for (int step = 0; step < STEPS; step++) {
        uint64_t key = random_below(&random, KEYS);
        void *value = random_below(&random, 2) ? &cells[step % KEYS] : NULL;

        ck_assert_ptr_eq(value ? map_put(&map, key, value) : map_remove(&map, key), expected[key]);
        expected[key] = value;
    }
    for (uint64_t key = 0; key < KEYS; key++)
        ck_assert_ptr_eq(map_get(&map, key), expected[key]);
    map_free(&map);
}
END_TEST

START_TEST(a_heap_pops_in_order_after_removals)
{
    struct random random = random_stream(1, "heap");
    struct heap heap = {0};
    struct heap_link links[KEYS] = {0};

    for (int step = 0; step < STEPS; step++) {
        struct heap_link *link = &links[random_below(&random, KEYS)];

        if (heap_is_linked(link))
            heap_remove(&heap, link);
        else
            heap_push(&heap, link, (struct heap_key){{(int64_t)random_below(&random, 9), step}});
    }
    ck_assert_uint_gt(heap.count, 1);
    while (heap.count > 1) {
        const struct heap_link *least = heap_pop(&heap);

        ck_assert(heap_key_less(&least->key, &heap_top(&heap)->key));
    }
    vector_free(&heap);
}
END_TEST

static void append_a(void *text)
{
    text_append(text, "a");
}

static void append_b(void *text)
{
    text_append(text, "b");
}

START_TEST(timers_due_together_fire_in_the_order_set)
{
    struct clock clock = {0};
    struct text fired = {0};
    struct timer a = {append_a, &fired};
    struct timer b = {append_b, &fired, .background = true};

    timer_set(&clock, &a, SECOND_NS);
    timer_set(&clock, &b, 2 * SECOND_NS);
    timer_set(&clock, &a, 2 * SECOND_NS);
    ck_assert_uint_eq(clock.foreground_timers, 1);
    while (clock_step(&clock))
        ck_assert_int_eq(clock.now_ns, 2 * SECOND_NS);
    ck_assert_str_eq(text_string(&fired), "ba");
    text_free(&fired);
    clock_free(&clock);
}
END_TEST

START_TEST(a_token_bucket_gives_its_burst_and_then_its_rate)
{
    struct token_bucket bucket = token_bucket_make(10, 2);

    ck_assert_int_eq(token_bucket_take(&bucket, 0), 0);
    ck_assert_int_eq(token_bucket_take(&bucket, 0), 0);
    ck_assert_int_eq(token_bucket_take(&bucket, 0), 100 * MILLISECOND_NS);
    ck_assert_int_eq(token_bucket_take(&bucket, 0), 200 * MILLISECOND_NS);
    ck_assert_int_eq(token_bucket_take(&bucket, MINUTE_NS), MINUTE_NS);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_map_agrees_with_an_array_under_churn);
    tcase_add_test(tests, a_heap_pops_in_order_after_removals);
    tcase_add_test(tests, timers_due_together_fire_in_the_order_set);
    tcase_add_test(tests, a_token_bucket_gives_its_burst_and_then_its_rate);
}
