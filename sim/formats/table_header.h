/* Finding a table in a file: its delimiter, where its rows start, and which field is which. */
#ifndef SCHEDSIM_SIM_FORMATS_TABLE_HEADER_H
#define SCHEDSIM_SIM_FORMATS_TABLE_HEADER_H

#include "sim/values/value.h"

enum { MOST_TABLE_COLUMNS = 24, MOST_TABLE_FIELDS = 1024, MOST_TITLE_LINES = 30 };

struct table_layout {
    /*
     * The names of the columns that a reader wants, ending with NULL. `a|b` accepts either name.
     * Case, order, spaces and punctuation in a header do not matter.
     */
    const char *columns[MOST_TABLE_COLUMNS + 1];
    int required; /* so many of the first columns must be present */
    /*
     * For a table that may lack a header, a letter for each field: `n` a number, `t` other text,
     * `x` either. Under half may be empty. The fields are then `columns`, in that order.
     */
    const char *pattern;
};

struct table_header {
    char delimiter;
    bool written;        /* false if the first row matched the pattern */
    int64_t title_lines; /* above the header, or above the first row if there is none */
    size_t field_count;
    int missing;                                     /* required columns that were not found */
    int positions[MOST_TABLE_COLUMNS];               /* each column's field, or -1 */
    const struct value *renames[MOST_TABLE_COLUMNS]; /* by which each was found, or NULL */
    int repeated; /* a column that two fields are named for, or -1 */
};

/*
 * The best reading of a file that starts with `head`; it fits if no column is missing. `renames`
 * maps a column's first name to the name that it has in this file, and may be NULL.
 */
struct table_header table_find_header(const char *head, const struct table_layout *layout,
                                      const struct value *renames);
/* The length of a column's first name, for `%.*s`. */
int table_name_length(const char *column);

struct fields {
    VECTOR_OF(char *);
};

/* Cuts a row into fields in place, without their quotes and outer blanks. */
void fields_split(struct fields *fields, char *row, char delimiter);
/* Whether `line` ends inside a quoted field, given whether it starts inside one. */
bool fields_end_in_quotes(const char *line, char delimiter, bool quoted);

#endif
