#include "core/api/describe.h"
#include "tests/support/test.h"

#define MEBI (INT64_C(1) << 20)

static const struct {
    symbol resource;
    int64_t amount;
    const char *words;
} amounts[] = {
    {SYMBOL_CPU, 300, "300m CPU"},
    {SYMBOL_CPU, 1000, "1 CPU"},
    {SYMBOL_CPU, 2000, "2 CPUs"},
    {SYMBOL_MEMORY, 1536 * MEBI, "1536Mi memory"},
    {SYMBOL_MEMORY, 2048 * MEBI, "2Gi memory"},
    {SYMBOL_MEMORY, 1000000000, "953Mi memory"},
    {SYMBOL_MEMORY, 0, "0 memory"},
    {SYMBOL_GPU, 2048, "2048 nvidia.com/gpu"},
};

START_TEST(an_amount_reads_as_in_a_manifest)
{
    struct catalog catalog;
    struct text text = {0};

    catalog_init(&catalog);
    describe_amount(&text, &catalog, amounts[_i].resource, amounts[_i].amount);
    ck_assert_str_eq(text_string(&text), amounts[_i].words);
    text_free(&text);
    catalog_free(&catalog);
}
END_TEST

START_TEST(a_selector_reads_as_kubectl_takes_it)
{
    const symbol values[] = {SYMBOL_TRUE, SYMBOL_FALSE};
    const struct requirement requirements[] = {
        {SYMBOL_READY, SELECT_IN, {values, 1}},
        {SYMBOL_TCP, SELECT_NOT_IN, {values, 2}},
        {SYMBOL_PODS, SELECT_DOES_NOT_EXIST},
    };
    struct catalog catalog;
    struct text text = {0};

    catalog_init(&catalog);
    describe_selector(&text, &catalog, (struct selector){requirements, COUNT_OF(requirements)});
    ck_assert_str_eq(text_string(&text), "Ready=True,TCP notin (True,False),!pods");
    text_free(&text);
    catalog_free(&catalog);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_amount_reads_as_in_a_manifest, 0, COUNT_OF(amounts));
    tcase_add_test(tests, a_selector_reads_as_kubectl_takes_it);
}
