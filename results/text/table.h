/* Text for a terminal: aligned tables, and users' words made harmless. A zeroed table is empty. */
#ifndef SCHEDSIM_RESULTS_TEXT_TABLE_H
#define SCHEDSIM_RESULTS_TEXT_TABLE_H

#include <stdint.h>

#include "core/base/text.h"

/* Appends `string` with control characters, and bytes that are not UTF-8, written as \xNN. */
void text_append_printable(struct text *text, const char *string);
/* The characters in so many bytes of UTF-8. */
size_t columns_of(const char *bytes, size_t length);

struct table_cell {
    size_t column;
    struct text text;
};

struct table {
    VECTOR(struct table_cell) cells;
    size_t next_column;
    uint64_t left_aligned; /* a bit for each column; the others are aligned right */
};

/* The next cell of the row, to append to before another is asked for. */
struct text *table_cell(struct table *table);
void table_add(struct table *table, const char *string);
void table_end_row(struct table *table);
/* Appends the table with its cells made printable, and empties it. */
void table_finish(struct table *table, struct text *out);

#endif
