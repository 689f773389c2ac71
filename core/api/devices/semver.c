#include "core/api/devices/semver.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"

#define DIGITS "0123456789"
#define IDENTIFIER DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-"

enum { NUMBERS = 3, DECIMAL = 10 };

/* What follows the dotted identifiers after `*text`, or NULL if one of them is not valid. */
static const char *skip_identifiers(const char *text, bool allows_leading_zero)
{
    do {
        size_t length = strspn(++text, IDENTIFIER);

        if (!length ||
            (!allows_leading_zero && length > 1 && *text == '0' && strspn(text, DIGITS) == length))
            return NULL;
        text += length;
    } while (*text == '.');
    return text;
}

bool semver_is_valid(const char *text)
{
    for (int part = 0; part < NUMBERS; part++) {
        if (part && *text++ != '.')
            return false;

        size_t length = strspn(text, DIGITS);

        if (!length || (length > 1 && *text == '0'))
            return false;
        text += length;
    }
    if (*text == '-')
        text = skip_identifiers(text, false);
    if (text && *text == '+')
        text = skip_identifiers(text, true);
    return text && !*text;
}

int64_t semver_number(const char *version, int part)
{
    while (part--)
        version += strspn(version, DIGITS) + 1;
    return strtoll(version, NULL, DECIMAL);
}

/* Numbers go by their value, and before words. */
static int compare_identifiers(const char *a, size_t a_length, const char *b, size_t b_length)
{
    bool a_is_number = strspn(a, DIGITS) == a_length;
    bool b_is_number = strspn(b, DIGITS) == b_length;

    if (a_is_number != b_is_number)
        return a_is_number ? -1 : 1;

    int order = a_is_number && a_length != b_length ? 0 : strncmp(a, b, MIN(a_length, b_length));

    return order ? COMPARE(order, 0) : COMPARE(a_length, b_length);
}

/* Each starts at its hyphen. */
static int compare_pre_releases(const char *a, const char *b)
{
    do {
        size_t a_length = strspn(++a, IDENTIFIER);
        size_t b_length = strspn(++b, IDENTIFIER);
        int order = compare_identifiers(a, a_length, b, b_length);

        if (order)
            return order;
        a += a_length;
        b += b_length;
    } while (*a == '.' && *b == '.');
    return COMPARE(*a == '.', *b == '.');
}

int semver_compare(const char *a, const char *b)
{
    for (int part = 0; part < NUMBERS; part++) {
        int64_t a_number = semver_number(a, part);
        int64_t b_number = semver_number(b, part);

        if (a_number != b_number)
            return COMPARE(a_number, b_number);
    }
    a += strspn(a, DIGITS ".");
    b += strspn(b, DIGITS ".");
    if (*a == '-' && *b == '-')
        return compare_pre_releases(a, b);
    return COMPARE(*b == '-', *a == '-');
}
