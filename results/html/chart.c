#include "results/html/chart.h"

#include <limits.h>
#include <math.h>

#include "results/document/formats.h"
#include "results/html/axis.h"
#include "results/html/strips.h"
#include "results/html/svg.h"

enum {
    PLOT_HEIGHT = 160,
    ROW_HEIGHT = 26,
    LEAST_TICK_WIDTH = 46,
    RIGHT_MARGIN = 24,
    MOST_LABEL_WIDTH = 150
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

/* Of the many places where a pod waits, those that are too small to see get no entry. */
static bool is_in_legend(const struct canvas *canvas, const struct axis *values, size_t column)
{
    const double least_share = 0.004;
    const struct sheet *sheet = canvas->sheet;

    if (sheet->form == FORM_LINES)
        return canvas->columns > 2 || sheet->stepped;
    return is_stacked(sheet) && canvas->columns > 2 &&
           (sheet->palette != PALETTE_PLACES ||
            sheet_column_peak(sheet, column) > least_share * values->high);
}

/* Sets the top of the plot, below it. */
static void draw_keys(struct canvas *canvas, const struct axis *values)
{
    uint64_t shown = 0;

    for (size_t i = 1; i < MIN(canvas->columns, sizeof shown * CHAR_BIT); i++)
        shown |= (uint64_t)is_in_legend(canvas, values, i) << i;
    canvas->top = draw_legend(&canvas->svg, canvas->sheet, shown);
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

static double widest_tick(const struct axis *axis)
{
    struct text label = {0};
    double width = 0;

    for (size_t i = 0; i < axis->tick_count; i++) {
        text_clear(&label);
        axis_write_tick(axis, axis->ticks[i], &label);
        width = fmax(width, text_width(label.items, FONT_TICK));
    }
    text_free(&label);
    return width;
}

/* So many ticks apart, the labels of a horizontal axis do not touch. */
static size_t tick_stride(const struct axis *axis)
{
    double room = widest_tick(axis) + SVG_GAP / 2.0;
    double closest = INFINITY;

    for (size_t i = 1; i < axis->tick_count; i++)
        closest = fmin(closest, fabs(axis_position(axis, axis->ticks[i]) -
                                     axis_position(axis, axis->ticks[i - 1])));
    return (size_t)fmin(floor(room / closest) + 1, MOST_TICKS);
}

static void draw_ticks(struct canvas *canvas, const struct axis *axis, const char *part)
{
    struct text label = {0};
    size_t stride = axis == &canvas->x ? tick_stride(axis) : 1;
    size_t zero = 0;

    for (size_t i = 0; i < axis->tick_count; i++)
        zero = axis->ticks[i] == 0 ? i : zero;
    for (size_t i = zero % stride; i < axis->tick_count; i += stride) {
        text_clear(&label);
        axis_write_tick(axis, axis->ticks[i], &label);
        DRAW(&canvas->svg, part, {"at", AT(axis_position(axis, axis->ticks[i]))},
             {"label", label.items}, {"kind", axis->ticks[i] == 0 ? "zero" : "grid"},
             {"top", AT(canvas->top)}, {"bottom", AT(canvas->bottom)},
             {"left", AT(canvas->x.start_px)}, {"right", AT(canvas->x.end_px)});
    }
    text_free(&label);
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
    double last_y = 0;

    for (size_t row = 0; row < canvas->rows; row++) {
        const struct datum *data = sheet_row(canvas->sheet, row);
        double value = is_area ? stacked(data, column + 1) : data[column].number;

        if (isnan(data[column].number))
            break;
        last_x = x_of_row(canvas, row);
        if (canvas->sheet->stepped && row)
            text_printf(&points, "%s,%s ", AT(last_x), AT(last_y));
        last_y = axis_position(&canvas->y, value);
        text_printf(&points, "%s,%s ", AT(last_x), AT(last_y));
        if (canvas->y.logarithmic && value <= 0)
            break;
    }
    if (points.count)
        DRAW(&canvas->svg, is_area ? "area" : "line", {"series", AT(column - 1)},
             {"points", points.items}, {"left", AT(x_of_row(canvas, 0))}, {"right", AT(last_x)},
             {"bottom", AT(canvas->bottom)});
    text_free(&points);
}

static void draw_curves(struct canvas *canvas)
{
    const struct sheet *sheet = canvas->sheet;
    const struct datum *first = sheet_row(sheet, 0);
    size_t last = canvas->rows - 1;

    canvas->x = (struct axis){first->unit, sheet->logarithmic_x, .low = first->number,
                              .high = sheet_row(sheet, last)->number};
    axis_choose_ticks(&canvas->x, false);
    canvas->y = value_axis(canvas);
    canvas->x.start_px = fmax(LEAST_TICK_WIDTH, widest_tick(&canvas->y) + SVG_GAP);
    canvas->x.end_px = SVG_WIDTH - fmax(RIGHT_MARGIN, widest_tick(&canvas->x) / 2);
    draw_keys(canvas, &canvas->y);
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
        double before = x_of_row(canvas, row ? row - 1 : 0);
        double after = x_of_row(canvas, MIN(row + 1, last));

        draw_hover(&canvas->svg, sheet, sheet_row(sheet, row),
                   (struct box){sheet->stepped ? x : (before + x) / 2, canvas->top,
                                sheet->stepped ? after : (x + after) / 2, canvas->bottom});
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
            DRAW(&canvas->svg, "bar", {"series", AT(by_row ? row : i - 1)}, {"x", AT(left)},
                 {"y", AT(y)}, {"width", AT(right - left)});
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
        DRAW(&canvas->svg, "interval", {"series", AT(row + 1)}, {"y", AT(y)},
             {"mean", AT(axis_position(x, mean))},
             {"low", AT(axis_position(x, fmin(mean, data[LOW].number)))},
             {"high", AT(axis_position(x, fmax(mean, data[HIGH].number)))});
    return x->end_px;
}

/* What stands beside a row: its one value, or each part of a bar of two, or else their sum. */
static struct label value_of_row(const struct canvas *canvas, size_t row)
{
    const struct sheet *sheet = canvas->sheet;
    const struct datum *data = sheet_row(sheet, row);
    struct datum total = data[1];
    struct text value = {0};

    if (sheet->form == FORM_BARS && canvas->columns > 3)
        total.number = stacked(data, canvas->columns);
    total.like_ns =
        canvas->columns > 3 && sheet->form == FORM_BARS ? canvas->x.high : total.like_ns;
    datum_write(&total, sheet->columns.items[1].style, &value);
    if (sheet->form == FORM_BARS && canvas->columns == 3) {
        text_append(&value, " + ");
        datum_write(&data[2], COLUMN_PLAIN, &value);
    } else if (sheet->form == FORM_BARS && canvas->columns > 3) {
        text_append(&value, " in all");
    }

    struct label label = fit_label(value.items, FONT_VALUE, SVG_WIDTH / 2.0);

    text_free(&value);
    return label;
}

static struct label name_of_row(const struct canvas *canvas, size_t row)
{
    return fit_label(sheet_row(canvas->sheet, row)->text, FONT_LABEL, MOST_LABEL_WIDTH);
}

static void draw_row(struct canvas *canvas, size_t row)
{
    const struct datum *data = sheet_row(canvas->sheet, row);
    double top = canvas->top + (double)(row * ROW_HEIGHT);
    double y = top + ROW_HEIGHT / 2.0;
    bool is_bar = canvas->sheet->form == FORM_BARS;
    double end = is_bar ? draw_bar(canvas, row, y) : draw_interval(canvas, row, y);

    DRAW(&canvas->svg, "row", {"y", AT(y)}, {"left", AT(canvas->x.start_px)}, {"end", AT(end)},
         {"label", name_of_row(canvas, row).text}, {"value", value_of_row(canvas, row).text});
    draw_hover(&canvas->svg, canvas->sheet, data,
               (struct box){0, top, SVG_WIDTH, top + ROW_HEIGHT});
}

static void draw_rows(struct canvas *canvas)
{
    double name_width = 0;
    double value_width = 0;

    canvas->x = value_axis(canvas);
    for (size_t row = 0; row < canvas->rows; row++) {
        name_width = fmax(name_width, name_of_row(canvas, row).width);
        value_width = fmax(value_width, value_of_row(canvas, row).width);
    }
    canvas->x.start_px = fmax(name_width + SVG_GAP, widest_tick(&canvas->x) / 2);
    canvas->x.end_px = SVG_WIDTH - value_width - SVG_GAP;
    if (canvas->x.high == 0 && canvas->x.low == 0)
        canvas->x.high = 1;
    draw_keys(canvas, &canvas->x);
    canvas->bottom = canvas->top + (double)(canvas->rows * ROW_HEIGHT);
    draw_ticks(canvas, &canvas->x, "x-tick");
    for (size_t row = 0; row < canvas->rows; row++)
        draw_row(canvas, row);
}

static struct axis point_axis(const struct canvas *canvas, size_t column)
{
    struct axis axis = {sheet_row(canvas->sheet, 0)[column].unit, .low = INFINITY};

    for (size_t row = 0; row < canvas->rows; row++) {
        axis.low = fmin(axis.low, sheet_row(canvas->sheet, row)[column].number);
        axis.high = fmax(axis.high, sheet_row(canvas->sheet, row)[column].number);
    }
    axis_choose_ticks(&axis, true);
    return axis;
}

/* A label stands on the roomier side of its point, and moves on until it is clear of the others. */
static void draw_point(struct canvas *canvas, size_t row, struct box *labels)
{
    const struct datum *data = sheet_row(canvas->sheet, row);
    struct label label = name_of_row(canvas, row);
    double x = axis_position(&canvas->x, data[1].number);
    double y = axis_position(&canvas->y, data[2].number);
    bool is_leftwards = x > SVG_WIDTH / 2.0;
    double left = is_leftwards ? x - SVG_GAP - label.width : x;
    struct box *own = &labels[row];
    int step = 0;

    *own = (struct box){left, y, left + label.width + SVG_GAP};
    for (size_t other = 0; other < row; other++) {
        if (own->left < labels[other].right && labels[other].left < own->right &&
            fabs(own->top - labels[other].top) < SVG_LINE_HEIGHT - 1) {
            step = step ? step : y < labels[other].top ? -SVG_LINE_HEIGHT : SVG_LINE_HEIGHT;
            own->top = labels[other].top + step;
            other = SIZE_MAX;
        }
    }
    DRAW(&canvas->svg, "point", {"series", AT(row)}, {"x", AT(x)}, {"y", AT(y)},
         {"label_y", AT(own->top)}, {"dx", AT(is_leftwards ? -SVG_GAP : SVG_GAP)},
         {"anchor", is_leftwards ? "end" : "start"}, {"label", label.text});
    draw_hover(&canvas->svg, canvas->sheet, data,
               (struct box){x - SVG_GAP, y - SVG_GAP, x + SVG_GAP, y + SVG_GAP});
}

static void draw_points(struct canvas *canvas)
{
    const struct column *columns = canvas->sheet->columns.items;
    struct box *labels = memory_zeroed(canvas->rows, sizeof *labels);

    canvas->x = point_axis(canvas, 1);
    canvas->y = point_axis(canvas, 2);
    canvas->x.start_px = fmax(LEAST_TICK_WIDTH, widest_tick(&canvas->y) + SVG_GAP);
    canvas->x.end_px = SVG_WIDTH - fmax(RIGHT_MARGIN, widest_tick(&canvas->x) / 2);
    canvas->y.end_px = canvas->top = 3 * SVG_LINE_HEIGHT;
    canvas->y.start_px = canvas->bottom = canvas->top + PLOT_HEIGHT;
    draw_ticks(canvas, &canvas->y, "y-tick");
    draw_ticks(canvas, &canvas->x, "x-tick");
    for (size_t row = 0; row < canvas->rows; row++)
        draw_point(canvas, row, labels);
    canvas->bottom += SVG_LINE_HEIGHT;
    DRAW(&canvas->svg, "axis-name", {"x", "0"}, {"y", AT(2 * SVG_LINE_HEIGHT)}, {"anchor", "start"},
         {"label", columns[2].label});
    DRAW(&canvas->svg, "axis-name", {"x", AT(canvas->x.end_px)},
         {"y", AT(canvas->bottom + SVG_LINE_HEIGHT)}, {"anchor", "end"},
         {"label", columns[1].label});
    free(labels);
}

void chart_write_svg(const struct sheet *sheet, struct text *out)
{
    static const char *const palettes[] = {"variants", "places", "outcomes", "usage"};
    struct canvas canvas = {sheet, sheet_row_count(sheet), sheet->columns.count};
    struct text data = {0};

    if (sheet->form == FORM_LINES || sheet->form == FORM_AREAS)
        draw_curves(&canvas);
    else if (sheet->form == FORM_POINTS)
        draw_points(&canvas);
    else if (sheet->form == FORM_NODE_MAP)
        canvas.bottom = draw_strips(&canvas.svg, sheet);
    else
        draw_rows(&canvas);
    sheet_write_csv(sheet, &data);
    FILL(out, report_chart_svg, "chart", {"width", AT(SVG_WIDTH)},
         {"height", AT(canvas.bottom + (canvas.x.tick_count ? ROW_HEIGHT : 0))},
         {"palette", palettes[sheet->palette]}, {"title", sheet->title},
         {"heading", fit_label(sheet->title, FONT_TITLE, SVG_WIDTH).text}, {"data", data.items},
         {"marks", canvas.svg.items});
    text_free(&data);
    text_free(&canvas.svg);
}
