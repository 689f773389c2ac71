#include "sim/values/cron.h"

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <time.h>

#include "core/base/clock.h"
#include "sim/values/scalar.h"

enum { DECIMAL = 10, NAME_LENGTH = 3, MINUTES_PER_HOUR = 60, MINUTES_PER_DAY = 24 * 60 };
/* Upstream searches five years ahead. */
enum { DAYS_SEARCHED = 5 * 366 };

static const struct bounds {
    long least;
    long most;
    const char *names; /* from the least on */
} bounds[CRON_FIELD_COUNT] = {
    [CRON_MINUTE] = {0, 59, ""},
    [CRON_HOUR] = {0, 23, ""},
    [CRON_DAY] = {1, 31, ""},
    [CRON_MONTH] = {1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
    [CRON_WEEKDAY] = {0, 6, "sunmontuewedthufrisat"},
};

static const struct {
    const char *name;
    const char *fields;
} shorthands[] = {
    {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}, {"@monthly", "0 0 1 * *"},
    {"@weekly", "0 0 * * 0"}, {"@daily", "0 0 * * *"},    {"@midnight", "0 0 * * *"},
    {"@hourly", "0 * * * *"},
};

/* Moves `*text` past a number or a name. Negative if there is neither. */
static long read_number(const char **text, const char *names, long least)
{
    char *end = NULL;

    for (size_t i = 0; names[i]; i += NAME_LENGTH) {
        if (strncasecmp(*text, names + i, NAME_LENGTH) == 0) {
            *text += NAME_LENGTH;
            return least + (long)i / NAME_LENGTH;
        }
    }
    if (!isdigit((unsigned char)**text))
        return -1;

    long number = strtol(*text, &end, DECIMAL);

    *text = end;
    return MIN(number, INT32_MAX);
}

/* `*`, `5` or `1-5`, perhaps with a step after a slash. */
static bool read_range(const char **text, const struct bounds *range, uint64_t *allowed,
                       bool *is_star)
{
    bool starts_with_star = **text == '*' || **text == '?';
    long first = range->least;
    long last = range->most;
    long step = 1;

    if (starts_with_star) {
        ++*text;
    } else {
        first = read_number(text, range->names, range->least);
        if (**text == '-') {
            ++*text;
            last = read_number(text, range->names, range->least);
        } else if (**text != '/') {
            last = first;
        }
    }
    if (**text == '/') {
        ++*text;
        step = read_number(text, "", 0);
    }
    if (first < range->least || last > range->most || first > last || step < 1)
        return false;
    assert(first >= 0 && last < (long)(CHAR_BIT * sizeof *allowed));
    *is_star |= starts_with_star && step == 1;
    for (long number = first; number <= last; number += step)
        *allowed |= UINT64_C(1) << number;
    return true;
}

static bool read_fields(const char *text, struct cron *cron)
{
    for (int field = 0; field < CRON_FIELD_COUNT; field++) {
        bool is_star = false;

        text += strspn(text, " \t");
        do {
            if (!read_range(&text, &bounds[field], &cron->allowed[field], &is_star))
                return false;
        } while (*text == ',' && *++text && !isspace((unsigned char)*text));
        if (*text && !isspace((unsigned char)*text))
            return false;
        cron->needs_both_days |= is_star && (field == CRON_DAY || field == CRON_WEEKDAY);
    }
    return !text[strspn(text, " \t\n")];
}

bool cron_parse(const char *text, struct cron *cron)
{
    *cron = (struct cron){0};
    for (size_t i = 0; i < COUNT_OF(shorthands); i++) {
        if (strcmp(text, shorthands[i].name) == 0)
            return read_fields(shorthands[i].fields, cron);
    }
    if (strncmp(text, "@every ", strlen("@every ")) != 0)
        return read_fields(text, cron);
    if (duration_parse(text + strlen("@every "), &cron->every_ns) != PARSE_OK)
        return false;
    cron->every_ns = MAX(cron->every_ns, SECOND_NS);
    return true;
}

static bool allows(const struct cron *cron, enum cron_field field, int64_t number)
{
    return cron->allowed[field] >> number & 1;
}

static bool allows_day(const struct cron *cron, int64_t day)
{
    time_t seconds = day * (DAY_NS / SECOND_NS);
    struct tm date;

    gmtime_r(&seconds, &date);

    int days_met = allows(cron, CRON_DAY, date.tm_mday) + allows(cron, CRON_WEEKDAY, date.tm_wday);

    return allows(cron, CRON_MONTH, date.tm_mon + 1) && days_met > cron->needs_both_days;
}

int64_t cron_next_ns(const struct cron *cron, int64_t after_ns)
{
    int64_t first_day = after_ns / DAY_NS;
    int64_t minute = after_ns % DAY_NS / MINUTE_NS + 1;

    if (cron->every_ns)
        return after_ns + cron->every_ns;
    for (int64_t day = first_day; day < first_day + DAYS_SEARCHED; day++, minute = 0) {
        if (!allows_day(cron, day))
            continue;
        for (; minute < MINUTES_PER_DAY; minute++) {
            if (allows(cron, CRON_HOUR, minute / MINUTES_PER_HOUR) &&
                allows(cron, CRON_MINUTE, minute % MINUTES_PER_HOUR))
                return day * DAY_NS + minute * MINUTE_NS;
        }
    }
    return NEVER;
}
