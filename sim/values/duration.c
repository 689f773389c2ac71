/* Durations and timestamps. */
#include <ctype.h>
#include <string.h>
#include <time.h>

#include "core/base/clock.h"
#include "sim/values/scalar.h"

enum { FIRST_YEAR = 1970, LAST_YEAR = 2200, YEAR_ZERO_OF_TM = 1900, DECIMAL = 10 };

/* `ms` must be tried before `m`. */
static const struct unit {
    const char *text;
    int64_t ns;
} units[] = {
    {"ns", 1},
    {"us", MICROSECOND_NS},
    {"\u00B5s", MICROSECOND_NS},
    {"\u03BCs", MICROSECOND_NS},
    {"ms", MILLISECOND_NS},
    {"s", SECOND_NS},
    {"m", MINUTE_NS},
    {"h", HOUR_NS},
    {"d", DAY_NS},
};

static const struct unit *find_unit(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strncmp(units[i].text, text, strlen(units[i].text)) == 0)
            return &units[i];
    }
    return NULL;
}

static enum parse_result parse_unsigned(const char *text, int64_t *out_ns)
{
    struct decimal decimal;
    const char *rest = decimal_scan(text, &decimal);

    if (rest && (!*rest || decimal_scan_exponent(rest, &decimal)))
        return decimal_scale(decimal, SECOND_NS, false, LONGEST_NS, out_ns) ? PARSE_OK
                                                                            : PARSE_OUT_OF_RANGE;
    *out_ns = 0;
    do {
        int64_t part_ns = 0;

        rest = decimal_scan(text, &decimal);

        const struct unit *unit = rest ? find_unit(rest) : NULL;

        if (!unit)
            return PARSE_MALFORMED;
        if (!decimal_scale(decimal, (uint64_t)unit->ns, false, LONGEST_NS - *out_ns, &part_ns))
            return PARSE_OUT_OF_RANGE;
        *out_ns += part_ns;
        text = rest + strlen(unit->text);
    } while (*text);
    return PARSE_OK;
}

enum parse_result duration_parse(const char *text, int64_t *out_ns)
{
    bool negative = *text == '-';
    int64_t ns = 0;
    enum parse_result result = parse_unsigned(text + (negative || *text == '+'), &ns);

    if (result == PARSE_OK && negative && ns)
        return PARSE_OUT_OF_RANGE;
    if (result == PARSE_OK)
        *out_ns = ns;
    return result;
}

/*
 * Reads text laid out as `pattern`, each of whose runs of 9 is one of `fields`. Returns the rest.
 */
static const char *scan_fields(const char *text, const char *pattern, int *const *fields)
{
    for (; *pattern; pattern++, text++) {
        if (*pattern == '9' && isdigit((unsigned char)*text))
            **fields = **fields * DECIMAL + (*text - '0');
        else if (*pattern == toupper((unsigned char)*text) || (*pattern == 'T' && *text == ' '))
            fields++;
        else
            return NULL;
    }
    return text;
}

/* Z or +01:00, and the +0100 of strftime. */
static bool parse_zone(const char *text, int64_t *offset_ns)
{
    int hours = 0;
    int minutes = 0;

    if (*text != '+' && *text != '-')
        return strcasecmp(text, "Z") == 0;

    const char *rest = scan_fields(text + 1, "99", (int *const[]){&hours});

    if (rest)
        rest = scan_fields(rest + (*rest == ':'), "99", (int *const[]){&minutes});
    *offset_ns = (*text == '-' ? -1 : 1) * (hours * HOUR_NS + minutes * MINUTE_NS);
    return rest && !*rest;
}

/* timegm carries what overflows a field, so a date that does not exist comes back changed. */
static bool to_unix_seconds(struct tm written, int64_t *seconds)
{
    struct tm normal = written;

    *seconds = timegm(&normal);
    return normal.tm_mon == written.tm_mon && normal.tm_mday == written.tm_mday &&
           normal.tm_hour == written.tm_hour && normal.tm_min == written.tm_min;
}

enum parse_result timestamp_parse(const char *text, int64_t *out_ns)
{
    struct tm time = {0};
    struct decimal fraction = {0};
    int64_t seconds = 0;
    int64_t fraction_ns = 0;
    int64_t offset_ns = 0;
    const char *rest = scan_fields(text, "9999-99-99T99:99:99",
                                   (int *const[]){&time.tm_year, &time.tm_mon, &time.tm_mday,
                                                  &time.tm_hour, &time.tm_min, &time.tm_sec});

    if (rest && *rest == '.')
        rest = decimal_scan(rest, &fraction);
    if (!rest || !parse_zone(rest, &offset_ns))
        return PARSE_MALFORMED;
    if (time.tm_year < FIRST_YEAR || time.tm_year > LAST_YEAR)
        return PARSE_OUT_OF_RANGE;
    time.tm_year -= YEAR_ZERO_OF_TM;
    time.tm_mon--;
    if (!to_unix_seconds(time, &seconds))
        return PARSE_MALFORMED;
    decimal_scale(fraction, SECOND_NS, false, SECOND_NS, &fraction_ns);
    *out_ns = seconds * SECOND_NS + fraction_ns - offset_ns;
    return PARSE_OK;
}
