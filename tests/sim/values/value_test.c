#include "core/api/resources.h"
#include "core/base/clock.h"
#include "sim/formats/document.h"
#include "sim/scenario/override.h"
#include "tests/support/scratch.h"

#define REFUSED (-1)

static struct arena arena;

static const struct value *yaml(const char *text)
{
    struct error error = {0};
    const struct value *value = document_parse_value(&arena, "f", text, &error);

    ck_assert_str_eq(error.message, "");
    return value;
}

static void assert_same(const struct value *actual, const char *expected)
{
    struct text left = {0};
    struct text right = {0};

    value_write_json(actual, &left);
    value_write_json(yaml(expected), &right);
    ck_assert_str_eq(left.items, right.items);
    text_free(&left);
    text_free(&right);
}

static const struct {
    const char *text;
    int64_t milli;
    int64_t whole;
} quantities[] = {
    {"100m", 100, 1},
    {"'+1'", 1000, 1},
    {".25", 250, 1},
    {"0.0001", 1, 1},
    {"1n", 1, 1},
    {"'-0'", 0, 0},
    {"1.5Ki", 1536000, 1536},
    {"0.3Gi", 322122547200, 322122548},
    {"129e6", 129000000000, 129000000},
    {"'1E3'", 1000000, 1000},
    {"2k", 2000000, 2000},
    {"1_000", 1000000, 1000},
    {"010", 8000, 8},
    {"'010'", 10000, 10},
    {"1.00000000000000000000001", 1001, 2},
    {"8Pi", LARGEST_AMOUNT, INT64_C(1) << 53},
    {"1E", LARGEST_AMOUNT, LARGEST_AMOUNT},
    {"1e999999", LARGEST_AMOUNT, LARGEST_AMOUNT},
    {"-1", REFUSED, REFUSED},
    {"1GB", REFUSED, REFUSED},
    {"1K", REFUSED, REFUSED},
    {"1 Gi", REFUSED, REFUSED},
    {"'0,5'", REFUSED, REFUSED},
    {"''", REFUSED, REFUSED},
    {"[1]", REFUSED, REFUSED},
};

START_TEST(a_quantity_is_exact_and_rounds_up)
{
    int64_t milli = REFUSED;
    int64_t whole = REFUSED;

    value_read_quantity(yaml(quantities[_i].text), true, &milli, &(struct error){0});
    value_read_quantity(yaml(quantities[_i].text), false, &whole, &(struct error){0});
    ck_assert_int_eq(milli, quantities[_i].milli);
    ck_assert_int_eq(whole, quantities[_i].whole);
}

struct timed {
    const char *text;
    int64_t ns;
};

static const struct timed durations[] = {
    {"250ms", 250 * MILLISECOND_NS},
    {"1m30s", 90 * SECOND_NS},
    {"1.5d", 36 * HOUR_NS},
    {"2.5us", 2500},
    {"3\u00B5s", 3000},
    {"90", 90 * SECOND_NS},
    {"0.1", 100 * MILLISECOND_NS},
    {"1e-6", 1000},
    {"0", 0},
    {"18250d", LONGEST_NS},
    {"18250d1ns", REFUSED},
    {"-1s", REFUSED},
    {"1m30", REFUSED},
    {"5min", REFUSED},
    {"1:30", REFUSED},
    {"s", REFUSED},
    {"true", REFUSED},
};

START_TEST(a_duration_is_as_in_go_with_days)
{
    int64_t ns = REFUSED;

    value_read_duration(yaml(durations[_i].text), &ns, &(struct error){0});
    ck_assert_int_eq(ns, durations[_i].ns);
}

static const struct timed times[] = {
    {"1970-01-02T00:00:00Z", DAY_NS},
    {"2020-02-29T01:00:00.25+01:00", 1582934400 * SECOND_NS + 250 * MILLISECOND_NS},
    {"1970-01-01 00:00:00-00:30", 30 * MINUTE_NS},
    {"2021-02-29T00:00:00Z", REFUSED},
    {"2020-01-01T00:00:00", REFUSED},
    {"2020-01-01", REFUSED},
    {"2020-00-01T00:00:00Z", REFUSED},
    {"2020-01-01T24:00:00Z", REFUSED},
    {"2020-01-01T00:00:60Z", REFUSED},
    {"1970-01-01t23:59:59z", DAY_NS - SECOND_NS},
    {"1970-01-01T02:00:00+0100", HOUR_NS},
    {"9999-01-01T00:00:00Z", REFUSED},
};

START_TEST(a_time_is_rfc_3339)
{
    int64_t ns = REFUSED;

    value_read_time(yaml(times[_i].text), &ns, &(struct error){0});
    ck_assert_int_eq(ns, times[_i].ns);
}

START_TEST(an_integer_is_whole_and_in_range)
{
    struct error error = {0};
    int64_t number = 7;

    ck_assert(value_read_integer(NULL, 0, 1, &number, &error) && number == 7);
    ck_assert(value_read_integer(yaml("1e6"), 0, INT32_MAX, &number, &error) && number == 1000000);
    ck_assert(!value_read_integer(value_get(yaml("seed: 1.5"), "seed"), 0, 9, &number, &error));
    ck_assert_str_eq(error.message, "f: seed must be a whole number from 0 to 9, not \"1.5\"");
    ck_assert(!value_read_integer(yaml("9223372036854775808"), 0, INT64_MAX, &number, &error));
}

static const struct {
    const char *map;
    const char *advice;
} misspellings[] = {
    {"evnets: 1", "did you mean \"events\"?"},
    {"Grace_Period: 1", "did you mean \"gracePeriod\"?"},
    {"object: 1", "did you mean \"objects\"?"},
    {"pods: 1", "the keys are objects, events, gracePeriod"},
};

START_TEST(an_unknown_key_gets_a_suggestion)
{
    struct error error = {0};

    ck_assert(!value_check_keys(yaml(misspellings[_i].map),
                                NAMES("objects", "events", "gracePeriod"), &error));
    assert_contains(error.message, misspellings[_i].advice);
}

struct change {
    const char *before;
    const char *change;
    const char *after;
};

/* From appendix A of RFC 7386. */
static const struct change merges[] = {
    {"{a: b}", "{b: c}", "{a: b, b: c}"},
    {"{a: b, b: c}", "{a: null}", "{b: c}"},
    {"{a: {b: c}}", "{a: {b: d, c: null}}", "{a: {b: d}}"},
    {"{a: [{b: c}]}", "{a: [1]}", "{a: [1]}"},
    {"{e: null}", "{a: 1}", "{e: null, a: 1}"},
    {"[1, 2]", "{a: b, c: null}", "{a: b}"},
    {"{}", "{a: {bb: {ccc: null}}}", "{a: {bb: {}}}"},
};

START_TEST(a_merge_patch_follows_the_rfc)
{
    assert_same(value_merge(&arena, yaml(merges[_i].before), yaml(merges[_i].change)),
                merges[_i].after);
}

static const struct change settings[] = {
    {"{}", "a.b=x", "{a: {b: x}}"},
    {"{a: {b: 1, c: 2}}", "a={d: [1]}", "{a: {d: [1]}}"},
    {"{a: 1, b: 2}", "a=null", "{b: 2}"},
    {"{b: 2}", "a.c=", "{b: 2}"},
    {"{a: [{b: 1}, 2]}", "a[0].b=3", "{a: [{b: 3}, 2]}"},
    {"{a: [1, 2]}", "a.2=3", "{a: [1, 2, 3]}"},
    {"{a: [1, 2]}", "a[0]=null", "{a: [2]}"},
    {"{}", "a[0].b=1", "{a: [{b: 1}]}"},
    {"{}", "a[\"x.y/z\"].b=k=v", "{a: {x.y/z: {b: k=v}}}"},
    {"{}", "a[x.y]=1", "{a: {x.y: 1}}"},
    {"{}", "a.x\\.y=1", "{a: {x.y: 1}}"},
};

START_TEST(a_setting_replaces_what_is_at_its_path)
{
    assert_same(
        override_apply(&arena, yaml(settings[_i].before), settings[_i].change, &(struct error){0}),
        settings[_i].after);
}

static const struct change bad_settings[] = {
    {"{}", "seed", "--set seed: expected PATH=VALUE"},
    {"{}", "a..b=1", "expected PATH=VALUE"},
    {"{}", "=1", "expected PATH=VALUE"},
    {"{}", "a[0=1", "expected PATH=VALUE"},
    {"{}", "a=[1", "--set a: bad YAML"},
    {"{a: [1]}", "a[5]=1", "--set a[5]: a is a list: give an index from 0 to 1"},
    {"{a: 1}", "a.b=1", "--set a.b: a is a single value"},
};

START_TEST(a_bad_setting_names_its_flag)
{
    struct error error = {0};

    ck_assert_ptr_null(
        override_apply(&arena, yaml(bad_settings[_i].before), bad_settings[_i].change, &error));
    assert_contains(error.message, bad_settings[_i].after);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_quantity_is_exact_and_rounds_up, 0, COUNT_OF(quantities));
    tcase_add_loop_test(tests, a_duration_is_as_in_go_with_days, 0, COUNT_OF(durations));
    tcase_add_loop_test(tests, a_time_is_rfc_3339, 0, COUNT_OF(times));
    tcase_add_test(tests, an_integer_is_whole_and_in_range);
    tcase_add_loop_test(tests, an_unknown_key_gets_a_suggestion, 0, COUNT_OF(misspellings));
    tcase_add_loop_test(tests, a_merge_patch_follows_the_rfc, 0, COUNT_OF(merges));
    tcase_add_loop_test(tests, a_setting_replaces_what_is_at_its_path, 0, COUNT_OF(settings));
    tcase_add_loop_test(tests, a_bad_setting_names_its_flag, 0, COUNT_OF(bad_settings));
}
