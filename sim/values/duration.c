/* Durations and timestamps. */
#include <string.h>
#include <time.h>

#include "core/base/clock.h"
#include "sim/values/scalar.h"

enum {
    FIRST_YEAR = 1970,
    LAST_YEAR = 2200,
    YEAR_ZERO_OF_TM = 1900,
    DECIMAL = 10,
    RECENT_DAYS = 32
};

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

/* Reads `digits` digits, and then `separator` unless that is NUL. Returns the rest, or NULL. */
static const char *scan_field(const char *text, int digits, char separator, int *field)
{
    int number = 0;

    for (; text && digits; digits--, text++) {
        if (*text < '0' || *text > '9')
            return NULL;
        number = number * DECIMAL + (*text - '0');
    }
    *field = number;
    return !text || !separator ? text : *text == separator ? text + 1 : NULL;
}

/* Z or +01:00, and the +0100 of strftime. */
static bool parse_zone(const char *text, int64_t *offset_ns)
{
    int hours = 0;
    int minutes = 0;

    if (*text != '+' && *text != '-')
        return (*text == 'Z' || *text == 'z') && !text[1];

    const char *rest = scan_field(text + 1, 2, '\0', &hours);

    if (rest)
        rest = scan_field(rest + (*rest == ':'), 2, '\0', &minutes);
    *offset_ns = (*text == '-' ? -1 : 1) * (hours * HOUR_NS + minutes * MINUTE_NS);
    return rest && !*rest;
}

/*
 * timegm is slow and takes a lock, and a dump has millions of times on a few days. It carries what
 * overflows a field, so a date that does not exist comes back changed.
 */
static bool find_midnight(const struct tm *time, int64_t *unix_ns)
{
    static _Thread_local struct day {
        int year, month, day;
        int64_t unix_ns;
    } recent[RECENT_DAYS];
    struct day *day = &recent[time->tm_mday % RECENT_DAYS];

    if (day->year != time->tm_year || day->month != time->tm_mon || day->day != time->tm_mday) {
        struct tm date = {
            .tm_year = time->tm_year, .tm_mon = time->tm_mon, .tm_mday = time->tm_mday};
        int64_t seconds = timegm(&date);

        if (date.tm_mon != time->tm_mon || date.tm_mday != time->tm_mday)
            return false;
        *day = (struct day){date.tm_year, date.tm_mon, date.tm_mday, seconds * SECOND_NS};
    }
    *unix_ns = day->unix_ns;
    return true;
}

static const char *scan_date_and_time(const char *text, struct tm *time)
{
    text = scan_field(text, 4, '-', &time->tm_year);
    text = scan_field(text, 2, '-', &time->tm_mon);
    text = scan_field(text, 2, '\0', &time->tm_mday);
    if (!text || (*text != 'T' && *text != 't' && *text != ' '))
        return NULL;
    text = scan_field(text + 1, 2, ':', &time->tm_hour);
    text = scan_field(text, 2, ':', &time->tm_min);
    return scan_field(text, 2, '\0', &time->tm_sec);
}

enum parse_result timestamp_parse(const char *text, int64_t *out_ns)
{
    struct tm time = {0};
    struct decimal fraction = {0};
    int64_t midnight_ns = 0;
    int64_t fraction_ns = 0;
    int64_t offset_ns = 0;
    const char *rest = scan_date_and_time(text, &time);

    if (rest && *rest == '.')
        rest = decimal_scan(rest, &fraction);
    if (!rest || !parse_zone(rest, &offset_ns))
        return PARSE_MALFORMED;
    if (time.tm_year < FIRST_YEAR || time.tm_year > LAST_YEAR)
        return PARSE_OUT_OF_RANGE;
    time.tm_year -= YEAR_ZERO_OF_TM;
    time.tm_mon--;
    if (time.tm_hour >= DAY_NS / HOUR_NS || time.tm_min >= HOUR_NS / MINUTE_NS ||
        time.tm_sec >= MINUTE_NS / SECOND_NS || !find_midnight(&time, &midnight_ns))
        return PARSE_MALFORMED;
    if (fraction.digits)
        decimal_scale(fraction, SECOND_NS, false, SECOND_NS, &fraction_ns);
    *out_ns = midnight_ns + time.tm_hour * HOUR_NS + time.tm_min * MINUTE_NS +
              time.tm_sec * SECOND_NS + fraction_ns - offset_ns;
    return PARSE_OK;
}
