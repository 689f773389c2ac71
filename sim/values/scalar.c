#include "sim/values/scalar.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>

enum { LONGEST_NUMBER = 64, BINARY = 2, OCTAL = 8, DECIMAL = 10 };
/* Beyond this every number is out of range or rounds to nothing. */
enum { LARGEST_EXPONENT = 1000 };

bool scalar_is_true(const char *text)
{
    return names_include(
        NAMES("true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON"), text);
}

static bool is_false(const char *text)
{
    return names_include(
        NAMES("false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF"), text);
}

/* YAML lets underscores group digits. */
static bool copy_without_underscores(const char *text, char plain[LONGEST_NUMBER])
{
    size_t length = 0;

    for (; *text && length < LONGEST_NUMBER - 1; text++) {
        if (*text != '_')
            plain[length++] = *text;
    }
    plain[length] = '\0';
    return !*text;
}

static const char *after_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

/* With `prefixes`, 0x, 0o, 0b and a leading 0 choose the base. */
static bool parse_integer(const char *text, bool prefixes, int64_t *out)
{
    const char *digits = after_sign(text);
    int base = prefixes ? 0 : DECIMAL;
    char *end = NULL;

    if (prefixes && digits[0] == '0' && (digits[1] == 'o' || digits[1] == 'b')) {
        base = digits[1] == 'o' ? OCTAL : BINARY;
        digits += 2;
    }
    if (!isdigit((unsigned char)*digits))
        return false;
    errno = 0;

    int64_t size = strtoll(digits, &end, base);

    *out = *text == '-' ? -size : size;
    return !errno && !*end;
}

static bool is_decimal(const char *text)
{
    struct decimal decimal;
    const char *rest = decimal_scan(after_sign(text), &decimal);

    return rest && (!*rest || decimal_scan_exponent(rest, &decimal));
}

enum value_type scalar_type(const char *text)
{
    char plain[LONGEST_NUMBER] = "";
    int64_t integer = 0;

    if (isdigit((unsigned char)*text) || (*text && strchr("+-.", *text))) {
        bool is_number = copy_without_underscores(text, plain) &&
                         (is_decimal(plain) || parse_integer(plain, true, &integer));

        return is_number ? VALUE_NUMBER : VALUE_STRING;
    }
    if (strnlen(text, sizeof "false") == sizeof "false")
        return VALUE_STRING;
    if (names_include(NAMES("", "~", "null", "Null", "NULL"), text))
        return VALUE_NULL;
    return scalar_is_true(text) || is_false(text) ? VALUE_BOOLEAN : VALUE_STRING;
}

static bool copy_number(const struct value *value, char plain[LONGEST_NUMBER])
{
    bool may_be_number =
        value->type == VALUE_NUMBER || (value->type == VALUE_STRING && !strchr(value->text, '_'));

    return may_be_number && copy_without_underscores(value->text, plain);
}

bool scalar_to_integer(const struct value *value, int64_t *out)
{
    char plain[LONGEST_NUMBER] = "";
    struct decimal decimal;
    int64_t floor = 0;
    int64_t ceiling = 0;

    if (!copy_number(value, plain))
        return false;
    if (parse_integer(plain, value->type == VALUE_NUMBER, out))
        return true;

    /* 1e6 and 3.0 are whole numbers too. */
    const char *rest = decimal_scan(after_sign(plain), &decimal);

    if (!rest || (*rest && !decimal_scan_exponent(rest, &decimal)) ||
        !decimal_scale(decimal, 1, false, INT64_MAX, &floor) ||
        !decimal_scale(decimal, 1, true, INT64_MAX, &ceiling))
        return false;
    *out = *plain == '-' ? -floor : floor;
    return floor == ceiling;
}

bool scalar_to_real(const struct value *value, double *out)
{
    char plain[LONGEST_NUMBER] = "";
    int64_t integer = 0;

    if (!copy_number(value, plain))
        return false;
    if (parse_integer(plain, value->type == VALUE_NUMBER, &integer))
        *out = (double)integer;
    else
        *out = is_decimal(plain) ? strtod(plain, NULL) : NAN;
    return isfinite(*out);
}

const char *decimal_scan(const char *text, struct decimal *decimal)
{
    bool after_point = false;
    bool has_digits = false;

    *decimal = (struct decimal){0};
    for (;; text++) {
        if (*text == '.' && !after_point) {
            after_point = true;
            continue;
        }
        if (!isdigit((unsigned char)*text))
            return has_digits ? text : NULL;
        has_digits = true;
        if (decimal->digits < UINT64_MAX / DECIMAL - 1) {
            decimal->digits = decimal->digits * DECIMAL + (uint64_t)(*text - '0');
            decimal->exponent -= after_point && decimal->exponent > -LARGEST_EXPONENT;
        } else {
            decimal->inexact |= *text != '0';
            decimal->exponent += !after_point && decimal->exponent < LARGEST_EXPONENT;
        }
    }
}

bool decimal_scan_exponent(const char *text, struct decimal *decimal)
{
    int64_t exponent = 0;

    if ((*text != 'e' && *text != 'E') || !parse_integer(text + 1, false, &exponent))
        return false;
    decimal->exponent += (int)MAX(MIN(exponent, LARGEST_EXPONENT), -LARGEST_EXPONENT);
    return true;
}

bool decimal_scale(struct decimal decimal, uint64_t factor, bool rounds_up, int64_t most,
                   int64_t *out)
{
    __uint128_t product = (__uint128_t)decimal.digits * factor;
    bool has_remainder = decimal.inexact;

    for (int i = decimal.exponent; i > 0 && product && product <= (uint64_t)most; i--)
        product *= DECIMAL;
    for (int i = decimal.exponent; i < 0 && product; i++) {
        has_remainder |= product % DECIMAL != 0;
        product /= DECIMAL;
    }
    product += rounds_up && has_remainder;
    if (product > (uint64_t)most)
        return false;
    *out = (int64_t)product;
    return true;
}
