#include <math.h>

#include "results/document/pictures.h"

enum { MOST_SERIES = 8, MOST_INTERVALS = 200 };

/* A series being read forwards. */
struct cursor {
    const struct stepped_series *series;
    size_t next;
    double value;
};

static int64_t next_step_ns(const struct cursor *cursor)
{
    return cursor->next < cursor->series->count ? cursor->series->steps[cursor->next].at_ns
                                                : INT64_MAX;
}

/* Passes the steps of the interval that the cursor is at the start of. */
static double lowest_between(struct cursor *cursor, int64_t from_ns, int64_t until_ns)
{
    while (next_step_ns(cursor) <= from_ns)
        cursor->value = cursor->series->steps[cursor->next++].value;

    double lowest = cursor->value;

    while (next_step_ns(cursor) < until_ns) {
        cursor->value = cursor->series->steps[cursor->next++].value;
        lowest = fmin(lowest, cursor->value);
    }
    return lowest;
}

void document_add_steps(struct document *document, struct sheet model,
                        const struct stepped_series *series, size_t count, int64_t end_ns)
{
    struct sheet *sheet = document_new_sheet(document, model);
    struct cursor cursors[MOST_SERIES];
    size_t charted = MIN(count, MOST_SERIES);
    int64_t at_ns = end_ns;

    sheet->form = FORM_LINES;
    sheet->stepped = true;
    if (charted < count)
        sheet->caption = document_printf(document, "%s The first %zu of %zu are drawn.",
                                         sheet->caption ? sheet->caption : "", charted, count);
    sheet_add_column(sheet, "time_ns", "Time", COLUMN_PLAIN);
    for (size_t i = 0; i < charted; i++) {
        const char *label = document_keep(document, series[i].label, MOST_CELL_BYTES);

        sheet_add_column(sheet, label, label, COLUMN_PLAIN);
        cursors[i] = (struct cursor){&series[i], 0, series[i].count ? series[i].steps->value : NAN};
        at_ns = MIN(at_ns, next_step_ns(&cursors[i]));
    }

    int64_t interval_ns = (end_ns - at_ns) / MOST_INTERVALS + 1;

    while (charted) {
        int64_t next_ns = end_ns;

        sheet_add_number(sheet, UNIT_NANOSECONDS, (double)at_ns);
        for (size_t i = 0; i < charted; i++) {
            sheet_add_number(sheet, UNIT_NUMBER,
                             lowest_between(&cursors[i], at_ns, at_ns + interval_ns));
            next_ns = MIN(next_ns, next_step_ns(&cursors[i]));
            if (cursors[i].value != sheet->data.items[sheet->data.count - 1].number)
                next_ns = MIN(next_ns, at_ns + interval_ns);
        }
        if (at_ns >= end_ns)
            break;
        at_ns = next_ns;
    }
    document_place_sheet(document, sheet);
}
