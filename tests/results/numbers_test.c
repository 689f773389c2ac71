#include <math.h>

#include "core/base/clock.h"
#include "core/base/random.h"
#include "results/analysis/statistics.h"
#include "results/recording/distribution.h"
#include "results/text/figures.h"
#include "results/text/table.h"
#include "tests/support/test.h"

START_TEST(percentiles_of_few_values_are_exact)
{
    struct distribution distribution = {0};

    ck_assert(isnan(distribution_percentile(&distribution, 50)));
    for (int64_t i = 0; i < 200; i++)
        distribution_add(&distribution, (i * 77 % 200 + 1) * 1000003);
    ck_assert_double_eq(distribution_percentile(&distribution, 50), 100 * 1000003);
    ck_assert_double_eq(distribution_percentile(&distribution, 99), 198 * 1000003);
    ck_assert_double_eq(distribution_percentile(&distribution, 100), 200 * 1000003);
    ck_assert_double_eq(distribution_mean(&distribution), 100.5 * 1000003);
    distribution_free(&distribution);
}
END_TEST

START_TEST(percentiles_of_many_values_are_within_half_a_percent)
{
    const int64_t count = INT64_C(3) * MOST_EXACT_VALUES;
    struct distribution distribution = {0};

    for (int64_t i = count; i > 0; i--)
        distribution_add(&distribution, i * i);
    ck_assert_uint_eq(distribution.values.capacity, 0);
    for (int percent = 1; percent <= 100; percent++) {
        double exact = pow(ceil((double)count * percent / 100), 2);

        ck_assert_double_eq_tol(distribution_percentile(&distribution, percent) / exact, 1, 0.005);
    }
    distribution_free(&distribution);
}
END_TEST

START_TEST(buckets_hold_every_value_and_do_not_overlap)
{
    const int64_t count = _i ? MOST_EXACT_VALUES + 1 : 5000;
    struct random random = random_stream(1, "buckets");
    struct distribution distribution = {0};
    int64_t seen = 0;
    int64_t end_ns = 0;

    for (int64_t i = 0; i < count; i++)
        distribution_add(&distribution, LONGEST_NS / (i + 1) >> random_below(&random, 62));

    struct bucket_list buckets = distribution_buckets(&distribution);

    FOR_EACH (bucket, buckets) {
        ck_assert_int_ge(bucket->low_ns, end_ns);
        ck_assert_int_le(bucket->high_ns - bucket->low_ns, MAX(bucket->low_ns / 100, 1));
        end_ns = bucket->high_ns;
        seen += bucket->count;
    }
    ck_assert_int_eq(seen, count);
    vector_free(&buckets);
    distribution_free(&distribution);
}
END_TEST

/* Student's sleep data (1908), for which every textbook gives 1.58, from 0.70 to 2.46. */
START_TEST(an_interval_matches_the_textbook)
{
    const double gains[] = {1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4};
    struct estimate estimate = estimate_mean(gains, COUNT_OF(gains));

    ck_assert_double_eq_tol(estimate.mean, 1.58, 1e-9);
    ck_assert_double_eq_tol(estimate.low, 0.7001, 1e-4);
    ck_assert_double_eq_tol(estimate.high, 2.4599, 1e-4);
    estimate = estimate_mean(gains, 1);
    ck_assert(estimate.mean == 1.2 && !estimate_covers(&estimate, 1.2));
}
END_TEST

static const struct {
    enum unit unit;
    double value;
    const char *text;
} formats[] = {
    {UNIT_NUMBER, 0, "0"},
    {UNIT_NUMBER, 1234567, "1,234,567"},
    {UNIT_NUMBER, -123456.7, "-123,457"},
    {UNIT_NUMBER, 0.03541, "0.0354"},
    {UNIT_NUMBER, NAN, "-"},
    {UNIT_NANOSECONDS, 0, "0"},
    {UNIT_NANOSECONDS, 750, "750 ns"},
    {UNIT_NANOSECONDS, 4.644e6, "4.64 ms"},
    {UNIT_NANOSECONDS, -300e9, "-300 s"},
    {UNIT_NANOSECONDS, 900e9, "15.0 min"},
    {UNIT_NANOSECONDS, 150.0 * DAY_NS, "150 d"},
    {UNIT_FRACTION, 0.875, "87.5%"},
};

START_TEST(values_are_rounded_for_reading)
{
    struct text text = {0};

    format_value(&text, formats[_i].unit, formats[_i].value);
    ck_assert_str_eq(text_string(&text), formats[_i].text);
    text_free(&text);
}
END_TEST

START_TEST(a_table_aligns_characters_and_disarms_control_codes)
{
    struct table table = {.left_aligned = 1};
    struct text text = {0};

    table_add(&table, "größe");
    table_add(&table, "1");
    table_add(&table, "");
    table_end_row(&table);
    table_add(&table, "\033[2J\xc2\x9b\xff");
    table_add(&table, "22");
    table_finish(&table, &text);
    ck_assert_str_eq(text_string(&text), "größe                  1\n"
                                         "\\x1b[2J\\xc2\\x9b\\xff   22\n");
    text_free(&text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, percentiles_of_few_values_are_exact);
    tcase_add_test(tests, percentiles_of_many_values_are_within_half_a_percent);
    tcase_add_loop_test(tests, buckets_hold_every_value_and_do_not_overlap, 0, 2);
    tcase_add_test(tests, an_interval_matches_the_textbook);
    tcase_add_loop_test(tests, values_are_rounded_for_reading, 0, COUNT_OF(formats));
    tcase_add_test(tests, a_table_aligns_characters_and_disarms_control_codes);
}
