/*
 * Delimited text, row by row, as RFC 4180 has it and as spreadsheets save it.
 *
 * Cells are asked for by their column's index in the layout. A bad cell sets the table's error and
 * reads as 0, so a caller reads a whole row and then asks `error_is_set` once.
 */
#ifndef SCHEDSIM_SIM_FORMATS_TABLE_H
#define SCHEDSIM_SIM_FORMATS_TABLE_H

#include "sim/formats/stream.h"
#include "sim/formats/table_header.h"

struct table_reader {
    struct stream *stream;
    const struct table_layout *layout;
    struct table_header header;
    /* '.' or ','; 0 until a number shows which, and one such as 1,234 is refused meanwhile. */
    char decimal_mark;
    struct error *error;

    struct origin origin; /* of the current row */
    struct fields fields;
    struct fields names; /* the fields of the header, if it is written */
    struct text names_text;
    struct text joined; /* a row that spans lines */
    struct text number;
};

/* Reads up to the first row. The caller has filled in the fields down to `error`. */
bool table_start(struct table_reader *table);
void table_free(struct table_reader *table);

/* Moves to the next row, past empty rows, comments and repeated headers. */
bool table_next(struct table_reader *table);
/* Whether the row has as many fields as the header, and is no row of totals. Call it before reading
 * cells. */
bool table_check_row(struct table_reader *table);

/* Empty if the table lacks the column. */
const char *table_text(const struct table_reader *table, int column);
/* False if the cell is empty, or holds a word for nothing, such as NULL or NaN. */
bool table_has(const struct table_reader *table, int column);
/* Whether the cell holds nothing but what numbers are written with. */
bool table_is_numeric(const struct table_reader *table, int column);

/* These three require a value. The type holds every 64-bit integer exactly. */
long double table_number(struct table_reader *table, int column);
/* `3.0` is an integer too. */
int64_t table_integer(struct table_reader *table, int column, int64_t least, int64_t most);
/* The number times `unit`, rounded: from 0 to `most`. */
int64_t table_scaled(struct table_reader *table, int column, long double unit, int64_t most);

/* Sets the error `file:line: column "cell" PROBLEM`. Returns false. */
bool table_fail(struct table_reader *table, int column, const char *problem);

#endif
