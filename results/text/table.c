#include "results/text/table.h"

#include <limits.h>
#include <stdbool.h>

enum { GAP = 3 };

static bool is_continuation(unsigned char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Overlong forms, surrogates, values past Unicode, and the two that XML forbids. */
static bool is_no_character(const unsigned char *bytes)
{
    return (bytes[0] == 0xe0 && bytes[1] < 0xa0) || (bytes[0] == 0xf0 && bytes[1] < 0x90) ||
           (bytes[0] == 0xed && bytes[1] >= 0xa0) || (bytes[0] == 0xf4 && bytes[1] >= 0x90) ||
           (bytes[0] == 0xef && bytes[1] == 0xbf && bytes[2] >= 0xbe);
}

/* The bytes of the character at `bytes`, or 0 if it is malformed or controls a terminal. */
static size_t printable_length(const unsigned char *bytes)
{
    if (*bytes < 0x80)
        return *bytes >= ' ' && *bytes != 0x7f;
    if (*bytes < 0xc2 || *bytes > 0xf4 || (*bytes == 0xc2 && bytes[1] < 0xa0))
        return 0;

    size_t length = 2U + (*bytes >= 0xe0) + (*bytes >= 0xf0);

    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(bytes[i]))
            return 0;
    }
    return is_no_character(bytes) ? 0 : length;
}

void text_append_printable(struct text *text, const char *string)
{
    while (*string) {
        size_t length = printable_length((const unsigned char *)string);

        if (length)
            text_append_bytes(text, string, length);
        else
            text_printf(text, "\\x%02x", (unsigned char)*string);
        string += MAX(length, 1);
    }
}

struct text *table_cell(struct table *table)
{
    vector_push(&table->cells, (struct table_cell){.column = table->next_column++});
    return &table->cells.items[table->cells.count - 1].text;
}

void table_add(struct table *table, const char *string)
{
    text_append(table_cell(table), string);
}

void table_end_row(struct table *table)
{
    table->next_column = 0;
}

size_t columns_of(const char *bytes, size_t length)
{
    size_t width = 0;

    for (size_t i = 0; i < length; i++)
        width += !is_continuation((unsigned char)bytes[i]);
    return width;
}

static bool is_left_aligned(const struct table *table, size_t column)
{
    return column < sizeof table->left_aligned * CHAR_BIT && (table->left_aligned >> column & 1);
}

void table_finish(struct table *table, struct text *out)
{
    size_t *widths = memory_zeroed(table->cells.count + 1, sizeof *widths); /* by column */
    size_t blanks = 0; /* held back, so that no line ends with any */

    FOR_EACH (cell, table->cells) {
        struct text printable = {0};

        text_append_printable(&printable, text_string(&cell->text));
        text_free(&cell->text);
        cell->text = printable;
        widths[cell->column] =
            MAX(widths[cell->column], columns_of(printable.items, printable.count));
    }
    FOR_EACH (cell, table->cells) {
        size_t padding = widths[cell->column] - columns_of(cell->text.items, cell->text.count);
        bool left = is_left_aligned(table, cell->column);

        blanks += left ? 0 : padding;
        if (cell->text.count) {
            text_printf(out, "%*s%s", (int)blanks, "", cell->text.items);
            blanks = 0;
        }
        blanks += GAP + (left ? padding : 0);
        if (cell + 1 == cell_end || cell[1].column == 0) {
            text_append(out, "\n");
            blanks = 0;
        }
        text_free(&cell->text);
    }
    free(widths);
    vector_free(&table->cells);
    table->next_column = 0;
}
