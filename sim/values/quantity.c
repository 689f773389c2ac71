/* Kubernetes quantities: 100m, 1.5Gi, 2e3. */
#include <string.h>

#include "core/api/resources.h"
#include "sim/values/scalar.h"

enum { MILLI_EXPONENT = 3 };

static const struct suffix {
    const char *text;
    int power_of_ten;
    int power_of_two;
} suffixes[] = {
    {"", 0, 0},    {"m", -3, 0},  {"Mi", 0, 20}, {"Gi", 0, 30}, {"Ki", 0, 10}, {"Ti", 0, 40},
    {"Pi", 0, 50}, {"Ei", 0, 60}, {"n", -9, 0},  {"u", -6, 0},  {"k", 3, 0},   {"M", 6, 0},
    {"G", 9, 0},   {"T", 12, 0},  {"P", 15, 0},  {"E", 18, 0},
};

static const struct suffix *find_suffix(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (suffixes[i].text[0] == text[0] && strcmp(suffixes[i].text, text) == 0)
            return &suffixes[i];
    }
    return NULL;
}

static enum parse_result parse_up_to(const char *text, bool milli, int64_t most, int64_t *out)
{
    struct decimal decimal;
    bool negative = *text == '-';
    const char *rest = decimal_scan(text + (negative || *text == '+'), &decimal);
    const struct suffix *suffix = rest ? find_suffix(rest) : NULL;

    if (!suffix && !(rest && decimal_scan_exponent(rest, &decimal)))
        return PARSE_MALFORMED;
    if (negative && decimal.digits)
        return PARSE_OUT_OF_RANGE;
    decimal.exponent += (suffix ? suffix->power_of_ten : 0) + (milli ? MILLI_EXPONENT : 0);

    uint64_t factor = UINT64_C(1) << (suffix ? suffix->power_of_two : 0);

    return decimal_scale(decimal, factor, true, most, out) ? PARSE_OK : PARSE_OUT_OF_RANGE;
}

enum parse_result quantity_parse(const char *text, bool milli, int64_t *out)
{
    return parse_up_to(text, milli, LARGEST_AMOUNT, out);
}

enum parse_result quantity_parse_exact(const char *text, int64_t *out_thousandths)
{
    return parse_up_to(text, true, LARGEST_AMOUNT * THOUSANDTHS, out_thousandths);
}
