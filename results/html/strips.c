#include "results/html/strips.h"

#include <math.h>

#include "results/html/svg.h"

enum { STRIP_HEIGHT = 44, MOST_COLUMN_WIDTH = 40, MOST_ZONE_WIDTH = 200 };

/* The sheet's columns: the parts of a node are its series. */
enum { USED = 1, STRANDED, FREE, ZONE, NODES };

/* The rows of one zone. */
struct strip {
    size_t first;
    size_t end;
    double nodes;
    double used;
    double capacity;
};

static double capacity_of(const struct datum *row)
{
    return row[USED].number + row[STRANDED].number + row[FREE].number;
}

static struct strip strip_from(const struct sheet *sheet, size_t first)
{
    struct strip strip = {first, first};

    for (; strip.end < sheet_row_count(sheet) &&
           sheet_row(sheet, strip.end)[ZONE].text == sheet_row(sheet, first)[ZONE].text;
         strip.end++) {
        const struct datum *row = sheet_row(sheet, strip.end);

        strip.nodes += row[NODES].number;
        strip.used += row[USED].number;
        strip.capacity += capacity_of(row);
    }
    return strip;
}

static void draw_heading(struct text *svg, const char *zone, const struct strip *strip, double y)
{
    struct text figures = {0};

    format_value(&figures, UNIT_NUMBER, strip->nodes);
    text_printf(&figures, " node%s, %.0f%% used", strip->nodes == 1 ? "" : "s",
                100 * strip->used / strip->capacity);
    DRAW(svg, "strip", {"y", AT(y)}, {"right", AT(SVG_WIDTH)}, {"figures", figures.items},
         {"label", fit_label(zone, FONT_VALUE, MOST_ZONE_WIDTH).text});
    text_free(&figures);
}

static void draw_column(struct text *svg, const struct sheet *sheet, const struct datum *row,
                        struct box box)
{
    double bottom = box.bottom;

    for (int part = USED; part <= FREE; part++) {
        double height = STRIP_HEIGHT * row[part].number / capacity_of(row);

        if (height > 0)
            DRAW(svg, "block", {"series", AT(part - USED)}, {"x", AT(box.left)}, {"y", AT(bottom)},
                 {"right", AT(box.right - 1)}, {"top", AT(bottom - height)});
        bottom -= height;
    }
    draw_hover(svg, sheet, row, box);
}

double draw_strips(struct text *svg, const struct sheet *sheet)
{
    double top = draw_legend(svg, sheet, 1 << USED | 1 << STRANDED | 1 << FREE);
    double width = MOST_COLUMN_WIDTH;
    struct strip strip;

    for (size_t first = 0; first < sheet_row_count(sheet); first = strip.end) {
        strip = strip_from(sheet, first);
        width = fmin(width, SVG_WIDTH / (double)(strip.end - first));
    }
    for (size_t first = 0; first < sheet_row_count(sheet); first = strip.end) {
        strip = strip_from(sheet, first);
        top += SVG_LINE_HEIGHT;
        draw_heading(svg, sheet_row(sheet, first)[ZONE].text, &strip, top);
        for (size_t row = first; row < strip.end; row++) {
            double left = (double)(row - first) * width;

            draw_column(svg, sheet, sheet_row(sheet, row),
                        (struct box){left, top, left + width, top + STRIP_HEIGHT});
        }
        top += STRIP_HEIGHT + SVG_GAP;
    }
    return top;
}
