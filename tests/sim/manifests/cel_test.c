/* Device selectors, from their text to their answer. */
#include "core/api/devices/semver.h"
#include "core/api/devices/slice.h"
#include "sim/manifests/devices/cel_parser.h"
#include "sim/manifests/manifest.h"
#include "tests/support/decoding.h"

#define GPU "device.attributes['gpu.example.com']"
#define MEMORY "device.capacity['gpu.example.com'].memory"

static const char slice[] =
    "{kind: ResourceSlice, metadata: {name: s}, spec: {driver: gpu.example.com, nodeName: n1,"
    " pool: {name: p}, devices: [{name: d, capacity: {memory: {value: 40Gi}}, attributes: {"
    " model: {string: NVIDIA A100-SXM4}, index: {int: -3}, healthy: {bool: true},"
    " firmware: {version: 1.10.0-rc.2}, pci.example.com/root: {string: a.b}}}]}}";

/* `true`, `false`, or the error. */
static const struct {
    const char *source;
    const char *answer;
} selectors[] = {
    {"device.driver == 'gpu.example.com' && device.driver != \"x\"", "true"},
    {GPU ".healthy", "true"},
    {GPU "['index'] >= -3 && " GPU ".index < 0x0", "true"},
    {GPU ".index == 'a'", "false"},
    {GPU ".index in [1, 2, -3,] && !('a' in [])", "true"},
    {"device.attributes['pci.example.com'].root == 'a.b'", "true"},
    {"has(" GPU ".root) || 'x.example.com' in device.attributes", "false"},
    {"'memory' in device.capacity['gpu.example.com']", "true"},
    {MEMORY ".compareTo(quantity('40960Mi')) == 0", "true"},
    {MEMORY ".isGreaterThan(quantity('40G')) && " MEMORY ".isLessThan(quantity('43G'))", "true"},
    {GPU ".firmware.isGreaterThan(semver('1.9.0')) && " GPU ".firmware.minor() == 10", "true"},
    {GPU ".model.lowerAscii().matches('^.*a100.*$')", "true"},
    {GPU ".model.matches('a100')", "false"},
    {GPU ".model.matches(r'(?i)^\\w+\\s(?:a|h)\\d{3}\\-[\\w\\]]+?$')", "true"},
    {"'axb'.matches('a\\\\.b') || 'a'.matches('[\\\\^b]')", "false"},
    {GPU ".model.startsWith('NV') && " GPU ".model.endsWith('4') && 'ab'.contains('b')", "true"},
    {"cel.bind(gpu, " GPU ", cel.bind(i, gpu.index, gpu.healthy ? i < 0 : false))", "true"},
    {"true || false && false // and binds closer", "true"},
    {GPU ".absent == 1", "no such key: absent"},
    {"device.attributes['x.example.com'].model == 'a'", "no such key: model"},
    {GPU ".absent == 1 || true", "true"},
    {GPU ".absent == 1 && false", "false"},
    {GPU ".absent == 1 && true", "no such key: absent"},
    {"cel.bind(unused, " GPU ".absent, true)", "true"},
    {GPU ".model > 1", "no such overload"},
    {GPU ".model", "CEL result of type string could not be converted to bool"},
};

START_TEST(a_selector_answers_as_cel_does)
{
    struct object *object = NULL;
    struct cel_selector selector;
    struct text answer = {0};

    ck_assert(manifest_decode(&test_decoder, parse_yaml(slice), &object, &(struct error){0}));
    ck_assert_msg(cel_compile(test_decoder.catalog, selectors[_i].source, &selector, &answer), "%s",
                  answer.items);

    const struct device *device = as_resource_slice(release_later(object))->devices.items;
    enum cel_outcome outcome = cel_evaluate(test_decoder.catalog, &selector, device, &answer);

    text_append(&answer, outcome == CEL_HOLDS ? "true" : outcome == CEL_FAILS ? "false" : "");
    ck_assert_str_eq(answer.items, selectors[_i].answer);
    text_free(&answer);
}
END_TEST

static const struct {
    const char *source;
    const char *cause;
} refusals[] = {
    {"", "it ends where a value should follow"},
    {"device.driver = 'a'", "at character 15: expected an operator or the end, not ="},
    {"device.driver == 'a", "never closed"},
    {"(true", "where ) should follow"},
    {"device.driver.matches('a\\.b')", "\\. is no escape"},
    {"device.driver", "must give a bool, not a string"},
    {"device.name == 'a'", "and no name"},
    {"gpu.model == 'a'", "gpu is not declared"},
    {"device.driver == 1", "== does not apply to string and int"},
    {MEMORY " >= quantity('1Gi')", "use compareTo"},
    {MEMORY " == quantity('1GB')", "1GB is no quantity"},
    {"semver('1.2').major() == 1", "1.2 is no semantic version"},
    {"device.driver.matches('(a')", "(a is no regular expression"},
    {"device.driver.matches('a)')", "a) is no regular expression"},
    {"device.attributes.exists(d, true)", "the function exists is not in the subset"},
    {GPU ".index + 1 == 2", "the operator + is not in the subset"},
    {GPU ".?index.orValue(1) == 2", "the optional selection .? is not"},
    {GPU ".index < 1.5", "a double is not"},
    {"[1].size() == 1", "a list anywhere but after `in` is not"},
    {"device.driver.matches(r'\\bx')", "in a pattern, \\b is not"},
    {"device.driver.matches('(a{100}){100}')", "a pattern so long"},
    {"device.driver.matches('(a*)*')", "a repetition of what can be empty"},
};

START_TEST(a_selector_is_refused_by_name)
{
    struct cel_selector selector;
    struct text cause = {0};

    ck_assert(!cel_compile(test_decoder.catalog, refusals[_i].source, &selector, &cause));
    ck_assert_msg(strstr(cause.items, refusals[_i].cause), "%s", cause.items);
    text_free(&cause);
}
END_TEST

START_TEST(nesting_and_chains_are_bounded)
{
    struct cel_selector selector;
    struct text source = {0};
    struct text cause = {0};

    for (int i = 0; i < 1500; i++)
        text_append(&source, _i ? "(" : "true||");
    text_append(&source, "true");
    ck_assert(!cel_compile(test_decoder.catalog, source.items, &selector, &cause));
    ck_assert_ptr_nonnull(strstr(cause.items, _i ? "nesting so deep" : "so long a chain"));
    text_free(&source);
    text_free(&cause);
}
END_TEST

START_TEST(versions_are_ordered_by_precedence)
{
    static const char *const rising[] = {"1.0.0-1",     "1.0.0-a",     "1.0.0-a.1", "1.0.0-a.b",
                                         "1.0.0-b.2+z", "1.0.0-b.11",  "1.0.0-bb",  "1.0.0+a",
                                         "1.2.0",       "1.10.0-rc.1", "2.0.0"};

    for (size_t i = 0; i < COUNT_OF(rising); i++) {
        ck_assert(semver_is_valid(rising[i]));
        for (size_t j = 0; j < COUNT_OF(rising); j++)
            ck_assert_int_eq(semver_compare(rising[i], rising[j]), COMPARE(i, j));
    }
    for (const char *const *bad = NAMES("", "1.2", "v1.2.3", "1.02.3", "1.2.3-", "1.2.3-01"); *bad;
         bad++)
        ck_assert_msg(!semver_is_valid(*bad), "%s", *bad);
}
END_TEST

void add_tests(TCase *tests)
{
    use_test_decoder(tests);
    tcase_add_loop_test(tests, a_selector_answers_as_cel_does, 0, COUNT_OF(selectors));
    tcase_add_loop_test(tests, a_selector_is_refused_by_name, 0, COUNT_OF(refusals));
    tcase_add_loop_test(tests, nesting_and_chains_are_bounded, 0, 2);
    tcase_add_test(tests, versions_are_ordered_by_precedence);
}
