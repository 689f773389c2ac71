#include "results/html/axis.h"

#include <math.h>

#include "core/base/clock.h"

enum { WANTED_STEPS = 5, MOST_LOGARITHMIC_TICKS = 6, FURTHEST_POWER = 18 };

/* Absorbs rounding where a value should fall exactly on a tick. */
#define SLACK 1e-9

struct multiple {
    double size;
    const char *suffix;
};

static const struct multiple durations[] = {
    {DAY_NS, " d"},          {HOUR_NS, " h"},         {MINUTE_NS, " min"}, {SECOND_NS, " s"},
    {MILLISECOND_NS, " ms"}, {MICROSECOND_NS, " us"}, {1, " ns"},
};
static const struct multiple counts[] = {{1e9, "G"}, {1e6, "M"}, {1e3, "k"}, {1, ""}};
static const struct multiple percent = {0.01, "%"};

/* The largest multiple that is no more than `value`, or else the smallest. */
static const struct multiple *multiple_for(enum unit unit, double value)
{
    const struct multiple *multiple = unit == UNIT_NANOSECONDS ? durations : counts;

    if (unit == UNIT_FRACTION)
        return &percent;
    while (multiple->size > 1 && multiple->size > value)
        multiple++;
    return multiple;
}

static const struct multiple *linear_multiple(const struct axis *axis)
{
    return multiple_for(axis->unit, (axis->high - axis->low) / 3);
}

/* The least of 1, 2, 2.5 and 5 times a power of ten that is at least `least`. */
static double round_step(double least)
{
    static const double factors[] = {1, 2, 2.5, 5, 10};
    double power = pow(10, floor(log10(least)));
    size_t i = 0;

    while (i + 1 < COUNT_OF(factors) && factors[i] * power < least * (1 - SLACK))
        i++;
    return factors[i] * power;
}

static void choose_linear_ticks(struct axis *axis, bool widens)
{
    double size = linear_multiple(axis)->size;
    double step = size * round_step((axis->high - axis->low) / WANTED_STEPS / size);

    if (widens) {
        axis->low = floor(axis->low / step + SLACK) * step;
        axis->high = ceil(axis->high / step - SLACK) * step;
    }
    for (size_t i = 0; i < MOST_TICKS; i++) {
        double tick = (ceil(axis->low / step - SLACK) + (double)i) * step;

        if (tick <= axis->high + step * SLACK)
            axis->ticks[axis->tick_count++] = tick;
    }
}

/* Powers of ten; but for durations over ten seconds, the steps of a clock. */
static double logarithmic_tick(enum unit unit, int power)
{
    enum { LAST_DECIMAL_POWER = 10 };
    static const double clock_steps[] = {MINUTE_NS, 10 * MINUTE_NS, HOUR_NS, 6 * HOUR_NS, DAY_NS};

    if (unit != UNIT_NANOSECONDS || power <= LAST_DECIMAL_POWER)
        return pow(10, power);

    int beyond = power - LAST_DECIMAL_POWER - 1;
    int step = MIN(beyond, (int)COUNT_OF(clock_steps) - 1);

    return clock_steps[step] * pow(10, beyond - step);
}

static void choose_logarithmic_ticks(struct axis *axis)
{
    /* No share is above 100%. */
    int top = axis->unit == UNIT_FRACTION ? 0 : FURTHEST_POWER;
    int first = -FURTHEST_POWER;

    while (first + 1 < top && logarithmic_tick(axis->unit, first + 1) <= axis->low * (1 + SLACK))
        first++;

    int last = first + 1;

    while (last < top && logarithmic_tick(axis->unit, last) < axis->high * (1 - SLACK))
        last++;
    axis->low = logarithmic_tick(axis->unit, first);
    axis->high = logarithmic_tick(axis->unit, last);
    for (int power = last; power >= first; power -= 1 + (last - first) / MOST_LOGARITHMIC_TICKS)
        axis->ticks[axis->tick_count++] = logarithmic_tick(axis->unit, power);
}

void axis_choose_ticks(struct axis *axis, bool widens)
{
    if (axis->logarithmic && !(axis->low > 0 && isfinite(axis->low)))
        axis->low = 1;
    if (axis->logarithmic) {
        choose_logarithmic_ticks(axis);
        return;
    }
    if (!(axis->high > axis->low))
        axis->high = axis->low + (axis->unit == UNIT_NANOSECONDS ? (double)SECOND_NS : 1);
    choose_linear_ticks(axis, widens);
}

double axis_position(const struct axis *axis, double value)
{
    double within = fmin(fmax(value, axis->low), axis->high);
    double share = axis->logarithmic ? log(within / axis->low) / log(axis->high / axis->low)
                                     : (within - axis->low) / (axis->high - axis->low);

    return axis->start_px + share * (axis->end_px - axis->start_px);
}

void axis_write_tick(const struct axis *axis, double tick, struct text *out)
{
    const struct multiple *multiple =
        axis->logarithmic ? multiple_for(axis->unit, tick) : linear_multiple(axis);

    if (tick == 0)
        text_append(out, "0");
    else
        text_printf(out, "%g%s", tick / multiple->size, multiple->suffix);
}
