/* Any selector is refused with a cause, or gives an answer for a device. */
#include "sim/manifests/devices/cel_parser.h"
#include "tests/fuzz/fuzz.h"

static void evaluate(struct catalog *catalog, const struct cel_selector *selector, bool compiled)
{
    symbol driver = symbol_intern(catalog, "d");
    const struct device_attribute attributes[] = {
        {{driver, symbol_intern(catalog, "b")}, ATTRIBUTE_BOOL, .number = 1},
        {{driver, symbol_intern(catalog, "i")}, ATTRIBUTE_INT, .number = INT64_MIN},
        {{driver, symbol_intern(catalog, "s")}, ATTRIBUTE_STRING, symbol_intern(catalog, "A100-x")},
        {{driver, symbol_intern(catalog, "v")},
         ATTRIBUTE_VERSION,
         symbol_intern(catalog, "1.2.3-a.1")},
    };
    const struct device_attribute memory = {
        {driver, symbol_intern(catalog, "q")}, ATTRIBUTE_QUANTITY, .number = 1000};
    struct device device = {driver, driver, {attributes, COUNT_OF(attributes)}, {&memory, 1}};
    struct text error = {0};
    enum cel_outcome outcome = cel_evaluate(catalog, selector, &device, &error);

    assert((outcome == CEL_ERRS) == (error.count > 0));
    assert(compiled || outcome == CEL_ERRS);
    text_free(&error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct catalog catalog;
    struct cel_selector selector;
    struct text source = {0};
    struct text problem = {0};

    catalog_init(&catalog);
    text_append_bytes(&source, (const char *)data, size);

    bool compiled = cel_compile(&catalog, text_string(&source), &selector, &problem);

    assert(compiled == !problem.count);
    evaluate(&catalog, &selector, compiled);
    text_free(&source);
    text_free(&problem);
    catalog_free(&catalog);
    return 0;
}
