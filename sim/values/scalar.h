/* The text of scalars: YAML 1.1's numbers and booleans, quantities, durations and timestamps. */
#ifndef SCHEDSIM_SIM_VALUES_SCALAR_H
#define SCHEDSIM_SIM_VALUES_SCALAR_H

#include "sim/values/value.h"

/* What a YAML scalar without quotes is. */
enum value_type scalar_type(const char *text);
bool scalar_is_true(const char *text);
/* A number in any form of YAML, or a string that holds a decimal one. */
bool scalar_to_integer(const struct value *value, int64_t *out);
bool scalar_to_real(const struct value *value, double *out);

enum { THOUSANDTHS = 1000 };

enum parse_result { PARSE_OK, PARSE_MALFORMED, PARSE_OUT_OF_RANGE };

/* From 0 to LARGEST_AMOUNT, rounded up: to thousandths if `milli`, or else to whole units. */
enum parse_result quantity_parse(const char *text, bool milli, int64_t *out);
/* The same in thousandths, for as much as LARGEST_AMOUNT whole units. */
enum parse_result quantity_parse_exact(const char *text, int64_t *out_thousandths);
/* As in Go, plus `d`; a bare number is seconds. From 0 to LONGEST_NS. */
enum parse_result duration_parse(const char *text, int64_t *out_ns);
/* RFC 3339, from the year 1970 to 2200, as Unix time. */
enum parse_result timestamp_parse(const char *text, int64_t *out_ns);

/* A decimal number, exactly: digits × 10^exponent. */
struct decimal {
    uint64_t digits;
    int exponent;
    bool inexact; /* digits that did not fit were not all zeros */
};

/* Reads digits with an optional point. Returns what follows them, or NULL if there are none. */
const char *decimal_scan(const char *text, struct decimal *decimal);
/* Reads an exponent such as `e-3` into `decimal`, if `text` is one and nothing more. */
bool decimal_scan_exponent(const char *text, struct decimal *decimal);
/* The number times `factor`; false if that is above `most`. */
bool decimal_scale(struct decimal decimal, uint64_t factor, bool rounds_up, int64_t most,
                   int64_t *out);

#endif
