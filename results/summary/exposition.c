#include "results/summary/exposition.h"

#include <string.h>

#include "results/recording/metrics.h"
#include "results/text/table.h"

static void write_label(struct text *labels, const char *name, const char *value)
{
    struct text printable = {0};

    text_append_printable(&printable, value);
    text_printf(labels, "%s%s=\"", labels->count ? "," : "", name);
    FOR_EACH (character, printable)
        text_printf(labels, "%s%c", strchr("\\\"", *character) ? "\\" : "", *character);
    text_append(labels, "\"");
    text_free(&printable);
}

/* `bound` is the label `le`, or NULL. */
static void write_sample(struct database *database, sqlite3_stmt *row, const char *part,
                         const char *bound, struct text *out)
{
    struct text labels = {0};

    FOR_EACH_ROW (label, database, "SELECT key, value FROM json_each(?) ORDER BY key",
                  CELLS(TEXT_CELL(row_text(row, "labels"))))
        write_label(&labels, row_text(label, "key"), row_text(label, "value"));
    if (bound)
        write_label(&labels, "le", bound);
    text_printf(out, "%s%s%s", row_text(row, "family"), *part ? "_" : "", part);
    if (labels.count)
        text_printf(out, "{%s}", labels.items);
    text_printf(out, " %.15g\n", row_real(row, "value"));
    text_free(&labels);
}

void exposition_write(struct database *database, int64_t run_id, struct text *out)
{
    struct text family = {0};

    FOR_EACH_ROW (
        row, database,
        "SELECT family, type, labels, part, iif(le IS NULL, NULL, format('%.12g', le)) AS bound,"
        " value FROM metrics WHERE run_id = ? ORDER BY family, labels, part, le",
        CELLS(INTEGER_CELL(run_id))) {
        const char *part = row_text(row, "part");
        const char *bound = row_text(row, "bound");

        if (strcmp(text_string(&family), row_text(row, "family")) != 0) {
            text_clear(&family);
            text_append(&family, row_text(row, "family"));
            text_printf(out, "# HELP %s %s\n# TYPE %s %s\n", family.items,
                        metric_help(family.items), family.items, row_text(row, "type"));
        }
        if (strcmp(part, "count") == 0)
            write_sample(database, row, "bucket", "+Inf", out);
        write_sample(database, row, part, *bound ? bound : NULL, out);
    }
    text_free(&family);
}
