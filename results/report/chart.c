#include "results/report/chart.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "results/report/axis.h"
#include "results/report/formats.h"
#include "results/report/template.h"

extern const char report_chart_svg[];

/* In the units of the view box, which is about as wide as a phone's screen. */
enum {
    WIDTH = 380,
    RIGHT_MARGIN = 20,
    TITLE_HEIGHT = 28,
    LINE_HEIGHT = 17,
    PLOT_HEIGHT = 160,
    ROW_HEIGHT = 26,
    TICK_WIDTH = 46,
    LEAST_TICK_DISTANCE = 40,
    VALUE_WIDTH = 56,
    SWATCH_WIDTH = 22,
    CHARACTER_WIDTH = 7,
    GAP = 8,
    MOST_TITLE_CHARACTERS = 44,
    MOST_LABEL_CHARACTERS = 22,
};

struct canvas {
    const struct sheet *sheet;
    size_t rows;
    size_t columns;
    struct axis x;
    struct axis y;
    double top; /* of the plot */
    double bottom;
    struct text svg;
};

#define DRAW(canvas, part, ...) FILL(&(canvas)->svg, report_chart_svg, part, __VA_ARGS__)

struct short_text {
    char text[4 * (MOST_TITLE_CHARACTERS + 2)];
    size_t characters;
};

static struct short_text coordinate(double value)
{
    struct short_text out = {0};

    snprintf(out.text, sizeof out.text, "%g", round(10 * value) / 10);
    return out;
}

/* The text lasts to the end of the statement. */
#define AT(value) (coordinate((double)(value)).text)

static bool starts_character(char byte)
{
    enum { LEAD_MASK = 0xc0, CONTINUATION = 0x80 };

    return (byte & LEAD_MASK) != CONTINUATION;
}

/* Cuts out the middle, since the names in a sweep differ at their ends. */
static struct short_text clip(const char *text, size_t most_characters)
{
    struct short_text out = {0};
    size_t characters = 0;
    size_t length = 0;

    for (const char *at = text; *at; at++)
        characters += starts_character(*at);
    out.characters = MIN(characters, most_characters);
    for (size_t seen = 0; *text; text++) {
        seen += starts_character(*text);
        if (characters <= most_characters || seen < most_characters / 2 ||
            characters - seen < most_characters / 2)
            out.text[length++] = *text;
        else if (seen == most_characters / 2 && starts_character(*text))
            length += (size_t)sprintf(&out.text[length], "…");
    }
    return out;
}

/* The sum of a row's series before `column`. */
static double stacked(const struct datum *row, size_t column)
{
    double sum = 0;

    for (size_t i = 1; i < column; i++)
        sum += isnan(row[i].number) ? 0 : row[i].number;
    return sum;
}

static bool is_stacked(const struct sheet *sheet)
{
    return sheet->form == FORM_AREAS || sheet->form == FORM_BARS;
}

/* Parts that are too small to see get no entry. */
static bool is_in_legend(const struct canvas *canvas, const struct axis *values, size_t column)
{
    const double least_share = 0.004;
    const struct sheet *sheet = canvas->sheet;

    if (sheet->form == FORM_LINES)
        return canvas->columns > 2;
    return is_stacked(sheet) && canvas->columns > 2 &&
           sheet_column_peak(sheet, column) > least_share * values->high;
}

/* Sets the top of the plot, below it. */
static void draw_legend(struct canvas *canvas, const struct axis *values)
{
    size_t x = 0;

    canvas->top = TITLE_HEIGHT;
    for (size_t i = 1; i < canvas->columns; i++) {
        struct short_text label =
            clip(canvas->sheet->columns.items[i].label, MOST_LABEL_CHARACTERS);
        size_t width = SWATCH_WIDTH + label.characters * (CHARACTER_WIDTH - 1) + GAP;

        if (!is_in_legend(canvas, values, i))
            continue;
        if (x == 0 || x + width > WIDTH) {
            x = 0;
            canvas->top += LINE_HEIGHT;
        }
        DRAW(canvas, is_stacked(canvas->sheet) ? "area-key" : "line-key", {"series", AT(i - 1)},
             {"x", AT(x)}, {"y", AT(canvas->top - GAP)}, {"label", label.text});
        x += width + GAP;
    }
    canvas->top += canvas->top > TITLE_HEIGHT ? GAP : 0;
}

static struct axis value_axis(const struct canvas *canvas)
{
    const struct sheet *sheet = canvas->sheet;
    struct axis axis = {sheet_row(sheet, 0)[1].unit, sheet->logarithmic_y};

    axis.low = axis.logarithmic ? INFINITY : 0;
    axis.high = sheet->least_top;
    for (size_t row = 0; row < canvas->rows; row++) {
        const struct datum *data = sheet_row(sheet, row);

        for (size_t i = 1; i < canvas->columns; i++) {
            double value = is_stacked(sheet) ? stacked(data, i + 1) : data[i].number;

            axis.high = fmax(axis.high, value);
            if (!axis.logarithmic || value > 0)
                axis.low = fmin(axis.low, value);
        }
    }
    if (sheet->form != FORM_BARS)
        axis_choose_ticks(&axis, true);
    return axis;
}

static void draw_ticks(struct canvas *canvas, const struct axis *axis, const char *part)
{
    struct text label = {0};
    bool is_crowded =
        axis == &canvas->x && !axis->logarithmic &&
        axis->end_px - axis->start_px < (double)axis->tick_count * LEAST_TICK_DISTANCE;

    for (size_t i = 0; i < axis->tick_count; i++) {
        if (is_crowded && lround(axis->ticks[i] / (axis->ticks[1] - axis->ticks[0])) % 2)
            continue;
        text_clear(&label);
        axis_write_tick(axis, axis->ticks[i], &label);
        DRAW(canvas, part, {"at", AT(axis_position(axis, axis->ticks[i]))}, {"label", label.items},
             {"kind", axis->ticks[i] == 0 ? "zero" : "grid"}, {"top", AT(canvas->top)},
             {"bottom", AT(canvas->bottom)}, {"left", AT(canvas->x.start_px)},
             {"right", AT(canvas->x.end_px)});
    }
    text_free(&label);
}

struct box {
    double left, top, right, bottom;
};

/* An area that lists the row's values under the pointer. */
static void draw_hover(struct canvas *canvas, const struct datum *row, struct box box)
{
    const struct column *columns = canvas->sheet->columns.items;
    struct text tip = {0};

    datum_write(&row[0], COLUMN_PLAIN, &tip);
    for (size_t i = 1; i < canvas->columns; i++) {
        if (isnan(row[i].number) || (canvas->sheet->form == FORM_AREAS && row[i].number == 0))
            continue;
        text_printf(&tip, "\n%s: ", clip(columns[i].label, MOST_TITLE_CHARACTERS).text);
        datum_write(&row[i], columns[i].style, &tip);
    }
    DRAW(canvas, "hover", {"x", AT(box.left)}, {"y", AT(box.top)},
         {"width", AT(box.right - box.left)}, {"height", AT(box.bottom - box.top)},
         {"tip", tip.items});
    text_free(&tip);
}

static double x_of_row(const struct canvas *canvas, size_t row)
{
    return axis_position(&canvas->x, sheet_row(canvas->sheet, row)->number);
}

/* A curve ends where its values do, and on a logarithmic axis where they reach zero. */
static void draw_curve(struct canvas *canvas, size_t column)
{
    bool is_area = canvas->sheet->form == FORM_AREAS;
    struct text points = {0};
    double last_x = 0;

    for (size_t row = 0; row < canvas->rows; row++) {
        const struct datum *data = sheet_row(canvas->sheet, row);
        double value = is_area ? stacked(data, column + 1) : data[column].number;

        if (isnan(data[column].number))
            break;
        last_x = x_of_row(canvas, row);
        text_printf(&points, "%s,%s ", AT(last_x), AT(axis_position(&canvas->y, value)));
        if (canvas->y.logarithmic && value <= 0)
            break;
    }
    if (points.count)
        DRAW(canvas, is_area ? "area" : "line", {"series", AT(column - 1)},
             {"points", points.items}, {"left", AT(x_of_row(canvas, 0))}, {"right", AT(last_x)},
             {"bottom", AT(canvas->bottom)});
    text_free(&points);
}

static void draw_curves(struct canvas *canvas)
{
    const struct sheet *sheet = canvas->sheet;
    const struct datum *first = sheet_row(sheet, 0);
    size_t last = canvas->rows - 1;

    canvas->x =
        (struct axis){first->unit,          sheet->logarithmic_x, TICK_WIDTH,
                      WIDTH - RIGHT_MARGIN, first->number,        sheet_row(sheet, last)->number};
    axis_choose_ticks(&canvas->x, false);
    canvas->y = value_axis(canvas);
    draw_legend(canvas, &canvas->y);
    canvas->y.end_px = canvas->top;
    canvas->y.start_px = canvas->bottom = canvas->top + PLOT_HEIGHT;
    draw_ticks(canvas, &canvas->y, "y-tick");
    draw_ticks(canvas, &canvas->x, "x-tick");
    /* Each area reaches down to the axis, so the highest is painted first. */
    for (size_t i = 1; i < canvas->columns; i++) {
        size_t column = is_stacked(sheet) ? canvas->columns - i : i;

        if (!is_stacked(sheet) || sheet_column_peak(sheet, column) > 0)
            draw_curve(canvas, column);
    }
    for (size_t row = 0; row <= last; row++) {
        double x = x_of_row(canvas, row);

        draw_hover(canvas, sheet_row(sheet, row),
                   (struct box){(x + x_of_row(canvas, row ? row - 1 : 0)) / 2, canvas->top,
                                (x + x_of_row(canvas, MIN(row + 1, last))) / 2, canvas->bottom});
    }
}

/* Returns where the row's label for its value goes. */
static double draw_bar(struct canvas *canvas, size_t row, double y)
{
    const struct datum *data = sheet_row(canvas->sheet, row);
    bool by_row = canvas->sheet->palette == PALETTE_VARIANTS;
    double left = canvas->x.start_px;

    for (size_t i = 1; i < canvas->columns; i++) {
        double right = axis_position(&canvas->x, stacked(data, i + 1));

        if (right > left)
            DRAW(canvas, "bar", {"series", AT(by_row ? row : i - 1)}, {"x", AT(left)}, {"y", AT(y)},
                 {"width", AT(right - left)});
        left = right;
    }
    return left;
}

/* The baseline has no row, so a row has the colour of the variant after it. */
static double draw_interval(struct canvas *canvas, size_t row, double y)
{
    enum { MEAN = 1, LOW, HIGH };
    const struct datum *data = sheet_row(canvas->sheet, row);
    const struct axis *x = &canvas->x;
    double mean = data[MEAN].number;

    if (!isnan(mean))
        DRAW(canvas, "interval", {"series", AT(row + 1)}, {"y", AT(y)},
             {"mean", AT(axis_position(x, mean))},
             {"low", AT(axis_position(x, fmin(mean, data[LOW].number)))},
             {"high", AT(axis_position(x, fmax(mean, data[HIGH].number)))});
    return x->end_px;
}

static void draw_row(struct canvas *canvas, size_t row)
{
    const struct datum *data = sheet_row(canvas->sheet, row);
    double top = canvas->top + (double)(row * ROW_HEIGHT);
    double y = top + ROW_HEIGHT / 2.0;
    bool is_bar = canvas->sheet->form == FORM_BARS;
    double end = is_bar ? draw_bar(canvas, row, y) : draw_interval(canvas, row, y);
    struct datum total = data[1];
    struct text value = {0};

    if (is_bar && canvas->columns > 2)
        total.number = stacked(data, canvas->columns);
    datum_write(&total, canvas->sheet->columns.items[1].style, &value);
    DRAW(canvas, "row", {"y", AT(y)}, {"left", AT(canvas->x.start_px)}, {"end", AT(end)},
         {"label", clip(data->text, MOST_LABEL_CHARACTERS).text}, {"value", value.items});
    draw_hover(canvas, data, (struct box){0, top, WIDTH, top + ROW_HEIGHT});
    text_free(&value);
}

static void draw_rows(struct canvas *canvas)
{
    size_t characters = 0;

    for (size_t row = 0; row < canvas->rows; row++)
        characters =
            MAX(characters,
                clip(sheet_row(canvas->sheet, row)->text, MOST_LABEL_CHARACTERS).characters);
    canvas->x = value_axis(canvas);
    canvas->x.start_px = (double)(characters * CHARACTER_WIDTH + GAP);
    canvas->x.end_px = WIDTH - VALUE_WIDTH - GAP;
    if (canvas->x.high == 0 && canvas->x.low == 0)
        canvas->x.high = 1;
    draw_legend(canvas, &canvas->x);
    canvas->bottom = canvas->top + (double)(canvas->rows * ROW_HEIGHT);
    draw_ticks(canvas, &canvas->x, "x-tick");
    for (size_t row = 0; row < canvas->rows; row++)
        draw_row(canvas, row);
}

void chart_write_svg(const struct sheet *sheet, struct text *out)
{
    static const char *const palettes[] = {"variants", "places", "outcomes"};
    struct canvas canvas = {sheet, sheet_row_count(sheet), sheet->columns.count};
    struct text data = {0};

    if (sheet->form == FORM_LINES || sheet->form == FORM_AREAS)
        draw_curves(&canvas);
    else
        draw_rows(&canvas);
    sheet_write_csv(sheet, &data);
    FILL(out, report_chart_svg, "chart", {"width", AT(WIDTH)},
         {"height", AT(canvas.bottom + (canvas.x.tick_count ? ROW_HEIGHT : 0))},
         {"palette", palettes[sheet->palette]}, {"title", sheet->title},
         {"heading", clip(sheet->title, MOST_TITLE_CHARACTERS).text}, {"data", data.items},
         {"marks", canvas.svg.items});
    text_free(&data);
    text_free(&canvas.svg);
}
