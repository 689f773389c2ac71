#include "results/html/svg.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TITLE_HEIGHT = 28, SWATCH_WIDTH = 24, MOST_KEY_WIDTH = 160, MOST_TIP_LABEL_WIDTH = 300 };

struct label coordinate(double value)
{
    struct label out;

    snprintf(out.text, sizeof out.text, "%g", round(10 * value) / 10);
    out.width = 0;
    return out;
}

static bool starts_character(char byte)
{
    enum { LEAD_MASK = 0xc0, CONTINUATION = 0x80 };

    return (byte & LEAD_MASK) != CONTINUATION;
}

/* A character's width counts at its first byte. */
static double byte_width(char byte, enum font font)
{
    static const double em_widths[] = {
        [FONT_LABEL] = 12, [FONT_TICK] = 11, [FONT_VALUE] = 12 * 1.12, [FONT_TITLE] = 13.5 * 1.14};
    double ems = !starts_character(byte)                ? 0
                 : byte & 0x80 || strchr("mMW%@", byte) ? 1
                 : strchr("iljI.,:;'| ", byte)          ? 0.33
                 : strchr("frt()[]/-", byte)            ? 0.42
                 : strchr("w+<=>#&^~", byte)            ? 0.84
                 : byte >= 'A' && byte <= 'Z'           ? 0.76
                                                        : 0.64;

    return ems * em_widths[font];
}

double text_width(const char *text, enum font font)
{
    double width = 0;

    for (; *text; text++)
        width += byte_width(*text, font);
    return width;
}

struct label fit_label(const char *text, enum font font, double most_width)
{
    struct label out = {.width = text_width(text, font)};
    double side = (most_width - text_width("…", font)) / 2;
    double before = 0;
    const char *head_end = text;
    const char *tail = text;

    if (out.width <= most_width) {
        snprintf(out.text, sizeof out.text, "%s", text);
        return out;
    }
    for (; *tail && (out.width - before > side || !starts_character(*tail)); tail++) {
        if (before <= side && starts_character(*tail))
            head_end = tail;
        before += byte_width(*tail, font);
    }
    snprintf(out.text, sizeof out.text, "%.*s…%s", (int)(head_end - text), text, tail);
    out.width = text_width(out.text, font);
    return out;
}

void draw_hover(struct text *svg, const struct sheet *sheet, const struct datum *row,
                struct box box)
{
    const struct column *columns = sheet->columns.items;
    struct text tip = {0};

    datum_write(&row[0], COLUMN_PLAIN, &tip);
    for (size_t i = 1; i < sheet->columns.count; i++) {
        if (isnan(row[i].number) || columns[i].style == COLUMN_HIDDEN ||
            (sheet->form == FORM_AREAS && row[i].number == 0))
            continue;
        text_printf(&tip,
                    "\n%s: ", fit_label(columns[i].label, FONT_LABEL, MOST_TIP_LABEL_WIDTH).text);
        datum_write(&row[i], columns[i].style, &tip);
    }
    DRAW(svg, "hover", {"x", AT(box.left)}, {"y", AT(box.top)}, {"width", AT(box.right - box.left)},
         {"height", AT(box.bottom - box.top)}, {"tip", tip.items});
    text_free(&tip);
}

double draw_legend(struct text *svg, const struct sheet *sheet, uint64_t shown)
{
    double x = 0;
    double top = TITLE_HEIGHT;

    for (size_t i = 1; i < MIN(sheet->columns.count, sizeof shown * CHAR_BIT); i++) {
        struct label label = fit_label(sheet->columns.items[i].label, FONT_LABEL, MOST_KEY_WIDTH);
        double width = SWATCH_WIDTH + label.width;

        if (!(shown >> i & 1) || sheet->columns.items[i].style == COLUMN_HIDDEN)
            continue;
        if (x == 0 || x + width > SVG_WIDTH) {
            x = 0;
            top += SVG_LINE_HEIGHT;
        }
        DRAW(svg, sheet->form == FORM_LINES ? "line-key" : "area-key", {"series", AT(i - 1)},
             {"x", AT(x)}, {"y", AT(top - SVG_GAP)}, {"label", label.text});
        x += width + SVG_GAP;
    }
    return top > TITLE_HEIGHT ? top + SVG_GAP : top;
}
