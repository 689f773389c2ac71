#include "sim/formats/table.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PLAIN_DIGITS = 19, GROUP_DIGITS = 3, SHOWN_CELL_BYTES = 60 };

static const char digits[] = "0123456789";

static char *read_row(struct table_reader *table)
{
    char delimiter = table->header.delimiter;
    size_t length;
    char *line = stream_read_line(table->stream, &length, table->error);

    table->origin = stream_origin(table->stream);
    if (!line || !fields_end_in_quotes(line, delimiter, false))
        return line;
    text_clear(&table->joined);
    text_append(&table->joined, line);
    while (table->joined.count < LONGEST_LINE_BYTES &&
           (line = stream_read_line(table->stream, &length, table->error))) {
        text_printf(&table->joined, "\n%s", line);
        if (!fields_end_in_quotes(line, delimiter, true))
            return table->joined.items;
    }
    error_at(table->error, table->origin, "a quote opens here and is never closed");
    return NULL;
}

bool table_start(struct table_reader *table)
{
    size_t length;

    for (int64_t i = 0; i < table->header.title_lines; i++)
        stream_read_line(table->stream, &length, table->error);

    const char *names = table->header.written ? read_row(table) : NULL;

    if (names) {
        text_append(&table->names_text, names);
        fields_split(&table->names, table->names_text.items, table->header.delimiter);
        table->header.field_count = table->names.count;
    }
    if (table->header.field_count > MOST_TABLE_FIELDS)
        return error_at(table->error, table->origin, "more than %d columns", MOST_TABLE_FIELDS);
    if (table->header.repeated >= 0) {
        const char *column = table->layout->columns[table->header.repeated];

        return error_at(table->error, table->origin, "two columns are called %.*s",
                        table_name_length(column), column);
    }
    return !error_is_set(table->error);
}

void table_free(struct table_reader *table)
{
    vector_free(&table->fields);
    vector_free(&table->names);
    text_free(&table->names_text);
    text_free(&table->joined);
    text_free(&table->number);
}

static bool holds_data(const struct table_reader *table)
{
    const struct fields *fields = &table->fields;
    bool may_be_header = fields->count == table->names.count;
    bool filled = false;

    if (*fields->items[0] == '#' && fields->count < table->header.field_count)
        return false;
    for (size_t i = 0; i < fields->count; i++) {
        filled |= *fields->items[i] != '\0';
        may_be_header = may_be_header && strcmp(fields->items[i], table->names.items[i]) == 0;
    }
    return filled && !may_be_header;
}

bool table_next(struct table_reader *table)
{
    for (char *row; (row = read_row(table));) {
        fields_split(&table->fields, row, table->header.delimiter);
        if (holds_data(table))
            return true;
    }
    return false;
}

static size_t count_to_last_filled(const struct fields *fields)
{
    size_t count = fields->count;

    while (count && !*fields->items[count - 1])
        count--;
    return count;
}

bool table_check_row(struct table_reader *table)
{
    size_t most = table->header.field_count;
    size_t least = table->header.written ? count_to_last_filled(&table->names) : most;

    if (isupper((unsigned char)*table->fields.items[0]) &&
        names_include(NAMES("Total", "TOTAL", "Totals", "Grand Total", "Sum"),
                      table->fields.items[0]))
        return error_at(table->error, table->origin, "this looks like a row of totals; remove it");
    return (table->fields.count >= least && count_to_last_filled(&table->fields) <= most) ||
           error_at(table->error, table->origin, "the row has %zu fields, and the table has %zu",
                    table->fields.count, least);
}

const char *table_text(const struct table_reader *table, int column)
{
    size_t position = (size_t)table->header.positions[column];

    return position < table->fields.count ? table->fields.items[position] : "";
}

bool table_has(const struct table_reader *table, int column)
{
    const char *text = table_text(table, column);

    if (!*text || isdigit((unsigned char)*text))
        return *text;
    for (const char *const *word = NAMES("null", "nan", "na", "n/a", "none", "<none>", "\\N", "-");
         *word; word++) {
        if (strcasecmp(text, *word) == 0)
            return false;
    }
    return true;
}

bool table_is_numeric(const struct table_reader *table, int column)
{
    const char *text = table_text(table, column);
    const char *rest = text + strspn(text, "+-");

    rest += strspn(rest, "0123456789.,' ");
    if (*rest == 'e' || *rest == 'E') {
        const char *exponent = rest + 1 + strspn(rest + 1, "+-");

        rest = *exponent ? exponent + strspn(exponent, digits) : rest;
    }
    return *text && !*rest;
}

bool table_fail(struct table_reader *table, int column, const char *problem)
{
    const char *name = table->layout->columns[column];
    const char *text = table_text(table, column);

    if (!*text)
        return error_at(table->error, table->origin, "%.*s is empty", table_name_length(name),
                        name);
    return error_at(table->error, table->origin, "%.*s \"%.*s\" %s", table_name_length(name), name,
                    SHOWN_CELL_BYTES, text, problem);
}

/* Digits, with a point if that is known to be the decimal mark: nearly every cell. */
static bool parse_plain(const char *text, char decimal_mark, long double *number)
{
    uint64_t mantissa = 0;
    uint64_t divisor = 0;
    int count = 0;

    for (; *text; text++) {
        if (*text >= '0' && *text <= '9' && count++ < MOST_PLAIN_DIGITS) {
            mantissa = mantissa * 10 + (uint64_t)(*text - '0');
            divisor *= 10;
        } else if (*text == '.' && decimal_mark == '.' && !divisor) {
            divisor = 1;
        } else {
            return false;
        }
    }
    *number = divisor ? (long double)mantissa / (long double)divisor : (long double)mantissa;
    return count;
}

/* The length of a whole part that `separator` cuts into thousands, such as 12,345; or 0. */
static size_t grouped_length(const char *text, char separator)
{
    size_t first = strspn(text, digits);
    size_t length = first;

    if (!first || first > GROUP_DIGITS || *text == '0')
        return 0;
    while (text[length] == separator && strspn(text + length + 1, digits) == GROUP_DIGITS)
        length += 1 + GROUP_DIGITS;
    return length > first ? length : 0;
}

/* The decimal mark that an unsigned number shows; 0 if it shows none, '?' if it could be either. */
static char shown_mark(const char *text, char delimiter)
{
    const char *first = strpbrk(text, ".,");

    if (!first)
        return 0;
    if (strpbrk(first + 1, ".,"))
        return *first == '.' ? ',' : '.';

    size_t grouped = grouped_length(text, *first);
    /* Where commas part the fields, a point does not part thousands. */
    bool either = grouped && !text[grouped] && !(*first == '.' && delimiter != ';');

    return (char)(either ? '?' : *first);
}

/* Rewrites an unsigned number as C has it. */
static void append_ungrouped(struct text *out, const char *text, char decimal_mark)
{
    const char *end = text + strspn(text, digits);
    bool may_group = *end && *end != decimal_mark && strchr("., '", *end);
    size_t grouped = may_group ? grouped_length(text, *end) : 0;

    for (size_t i = 0; text[i]; i++) {
        if (text[i] == decimal_mark)
            text_append(out, ".");
        else if (text[i] == '.' && i >= grouped)
            text_append(out, "?");
        else if (i >= grouped || isdigit((unsigned char)text[i]))
            text_append_bytes(out, &text[i], 1);
    }
}

static bool parse_written(struct table_reader *table, int column, long double *number)
{
    const char *text = table_text(table, column);
    size_t sign_length = *text == '-' || *text == '+';

    if (!table_is_numeric(table, column))
        return table_fail(table, column, "is not a number");

    char mark = table->decimal_mark;

    if (!mark)
        mark = shown_mark(text + sign_length, table->header.delimiter);
    if (mark == '?')
        return table_fail(table, column,
                          "could have decimals or thousands; set trace.decimalMark to point or "
                          "comma");
    text_clear(&table->number);
    text_append_bytes(&table->number, text, sign_length);
    append_ungrouped(&table->number, text + sign_length, mark);

    char *end;

    *number = strtold(text_string(&table->number), &end);
    if (*end || !isfinite(*number))
        return table_fail(table, column,
                          table->decimal_mark && strpbrk(text, ".,")
                              ? "is not a number, or has another decimal mark than earlier ones"
                              : "is not a number");
    table->decimal_mark = mark;
    return true;
}

long double table_number(struct table_reader *table, int column)
{
    long double number = 0;

    if (parse_plain(table_text(table, column), table->decimal_mark, &number) ||
        parse_written(table, column, &number))
        return number;
    return 0;
}

int64_t table_integer(struct table_reader *table, int column, int64_t least, int64_t most)
{
    long double number = table_number(table, column);
    char problem[ERROR_MESSAGE_BYTES];

    if (number >= least && number <= most && number == (int64_t)number)
        return (int64_t)number;
    snprintf(problem, sizeof problem, "is not a whole number from %" PRId64 " to %" PRId64, least,
             most);
    table_fail(table, column, problem);
    return 0;
}

int64_t table_scaled(struct table_reader *table, int column, long double unit, int64_t most)
{
    long double scaled = table_number(table, column) * unit;

    if (scaled >= 0 && scaled <= most)
        return llrintl(scaled);
    table_fail(table, column, scaled < 0 ? "is negative" : "is too large");
    return 0;
}
