/* What every kind of chart is drawn with. Lengths are in the units of the view box. */
#ifndef SCHEDSIM_RESULTS_HTML_SVG_H
#define SCHEDSIM_RESULTS_HTML_SVG_H

#include "results/document/document.h"
#include "results/text/template.h"

/* The view box is about as wide as a phone's screen. */
enum { SVG_WIDTH = 380, SVG_LINE_HEIGHT = 17, SVG_GAP = 8, MOST_LABEL_BYTES = 256 };

/* The classes of text in chart.css. */
enum font { FONT_LABEL, FONT_TICK, FONT_VALUE, FONT_TITLE };

extern const char report_chart_svg[];

#define DRAW(svg, part, ...) FILL(svg, report_chart_svg, part, __VA_ARGS__)

struct label {
    char text[MOST_LABEL_BYTES];
    double width;
};

struct label coordinate(double value);
/* The text lasts to the end of the statement. */
#define AT(value) (coordinate((double)(value)).text)

/* Enough for DejaVu Sans, the widest font that a browser is likely to fall back on. */
double text_width(const char *text, enum font font);
/* Cuts out the middle of a text that is too wide, since the names in a sweep differ at their ends.
 */
struct label fit_label(const char *text, enum font font, double most_width);

struct box {
    double left, top, right, bottom;
};

/* An area that tells the values of one row of the sheet, to a pointer or to the keyboard. */
void draw_hover(struct text *svg, const struct sheet *sheet, const struct datum *row,
                struct box box);
/* Keys for the columns whose bits are set in `shown`. Returns the top of what may follow. */
double draw_legend(struct text *svg, const struct sheet *sheet, uint64_t shown);

#endif
