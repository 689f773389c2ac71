#include "sim/formats/table_header.h"

#include <ctype.h>
#include <string.h>

enum { MOST_TITLE_FIELDS = 2 };

static bool is_padding(char letter, char delimiter)
{
    return letter == ' ' || (letter == '\t' && delimiter != '\t');
}

/* Copies the inside of a quoted field to `*out`, and returns what follows its closing quote. */
static char *unquote(char *in, char **out)
{
    for (; *in; in++) {
        if (*in == '"' && *++in != '"')
            break;
        *(*out)++ = *in;
    }
    return in;
}

void fields_split(struct fields *fields, char *row, char delimiter)
{
    bool more = true;

    for (fields->count = 0; more && fields->count <= MOST_TABLE_FIELDS; row++) {
        char *start = row;
        char *end = row;

        while (is_padding(*row, delimiter))
            row++;
        if (*row == '"')
            row = unquote(row + 1, &end);
        while (*row && *row != delimiter)
            *end++ = *row++;
        more = *row;
        while (end > start && is_padding(end[-1], delimiter))
            end--;
        *end = '\0';
        vector_push(fields, start + (*start == ' ' ? strspn(start, " ") : 0));
    }
}

bool fields_end_in_quotes(const char *line, char delimiter, bool quoted)
{
    bool may_open = true;

    if (!strchr(line, '"'))
        return quoted;
    for (; *line; line++) {
        if (*line == '"' && (quoted || may_open)) {
            quoted = !quoted;
            may_open = true; /* a doubled quote closes the field and opens it again */
        } else if (!is_padding(*line, delimiter)) {
            may_open = *line == delimiter;
        }
    }
    return quoted;
}

int table_name_length(const char *column)
{
    return (int)strcspn(column, "|");
}

static bool counts_in_a_name(char letter)
{
    return isalnum((unsigned char)letter) || !isascii(letter);
}

static bool is_same_name(const char *field, const char *name, size_t length)
{
    for (const char *end = name + length;; field++, name++) {
        while (*field && !counts_in_a_name(*field))
            field++;
        while (name < end && !counts_in_a_name(*name))
            name++;
        if (!*field || name == end)
            return !*field && name == end;
        if (tolower((unsigned char)*field) != tolower((unsigned char)*name))
            return false;
    }
}

static const struct value *rename_of(const char *column, const struct value *renames)
{
    FOR_EACH (rename, value_items(renames)) {
        if (is_same_name(rename->key, column, (size_t)table_name_length(column)))
            return rename;
    }
    return NULL;
}

/* The first field from `start` on with one of `names`, of which earlier ones win; or -1. */
static int find_field(const struct fields *fields, const char *names, size_t start)
{
    for (const char *name = names; *name; name += strspn(name, "|")) {
        size_t length = (size_t)table_name_length(name);

        for (size_t i = start; i < fields->count; i++) {
            if (is_same_name(fields->items[i], name, length))
                return (int)i;
        }
        name += length;
    }
    return -1;
}

static void match_names(struct table_header *header, const struct fields *fields,
                        const struct table_layout *layout, const struct value *renames)
{
    header->written = true;
    for (int i = 0; layout->columns[i]; i++) {
        const struct value *rename = rename_of(layout->columns[i], renames);
        int field = find_field(fields, value_text(rename, ""), 0);

        header->renames[i] = field < 0 ? NULL : rename;
        /* A folder's tables share the renames, and each may use a column's own name. */
        if (field < 0)
            field = find_field(fields, layout->columns[i], 0);
        header->positions[i] = field;
        header->missing += field < 0 && i < layout->required;
        if (field >= 0 && find_field(fields, fields->items[field], (size_t)field + 1) >= 0)
            header->repeated = i;
    }
}

static size_t count_filled(const struct fields *fields)
{
    size_t count = 0;

    FOR_EACH (field, *fields)
        count += **field != '\0';
    return count;
}

static bool matches_pattern(const struct fields *fields, const char *pattern)
{
    size_t length = pattern ? strlen(pattern) : 0;
    bool ends_in_delimiter = fields->count == length + 1 && !*fields->items[length];

    if (!length || (fields->count != length && !ends_in_delimiter) ||
        2 * count_filled(fields) <= length)
        return false;
    for (size_t i = 0; i < length; i++) {
        const char *field = fields->items[i];
        bool is_number = !field[strspn(field, "0123456789+-.,eE")];

        if (*field && pattern[i] != 'x' && is_number != (pattern[i] == 'n'))
            return false;
    }
    return true;
}

static struct table_header match_line(const struct fields *fields, bool only_titles_above,
                                      const struct table_layout *layout,
                                      const struct value *renames)
{
    struct table_header header = {.field_count = fields->count, .repeated = -1};

    if (!only_titles_above || !matches_pattern(fields, layout->pattern)) {
        match_names(&header, fields, layout, renames);
        return header;
    }
    header.field_count = strlen(layout->pattern);
    for (int i = 0; layout->columns[i]; i++)
        header.positions[i] = i;
    return header;
}

static void try_delimiter(struct table_header *best, const char *head, char delimiter,
                          const struct table_layout *layout, const struct value *renames)
{
    char *copy = memory_copy_string(head);
    char *rest = copy;
    const char *line_end = strchr(head, '\n') ? "\n" : "\r";
    struct fields fields = {0};
    bool only_titles_above = true;

    for (int line = 0; rest && line <= MOST_TITLE_LINES && best->missing; line++) {
        char *row = strsep(&rest, line_end);

        row[strcspn(row, "\r")] = '\0';
        fields_split(&fields, row, delimiter);

        struct table_header header = match_line(&fields, only_titles_above, layout, renames);

        header.delimiter = delimiter;
        header.title_lines = line;
        if (header.missing < best->missing)
            *best = header;
        only_titles_above &= count_filled(&fields) <= MOST_TITLE_FIELDS;
    }
    vector_free(&fields);
    free(copy);
}

struct table_header table_find_header(const char *head, const struct table_layout *layout,
                                      const struct value *renames)
{
    struct table_header best = {.missing = layout->required + 1};

    try_delimiter(&best, head, ',', layout, renames);
    for (const char *delimiter = ";\t|"; *delimiter && best.missing; delimiter++) {
        if (strchr(head, *delimiter))
            try_delimiter(&best, head, *delimiter, layout, renames);
    }
    return best;
}
