#include "results/analysis/threshold.h"

#include <math.h>

static double harm_of(const struct difference *difference, enum preference preference)
{
    if (preference == PREFER_NEITHER)
        return fabs(difference->change.mean);
    return preference == PREFER_LOWER ? difference->change.mean : -difference->change.mean;
}

bool threshold_is_exceeded(const struct threshold *threshold, const struct comparison *comparison,
                           const struct variant *variant, struct text *sentence)
{
    const struct figure *figure = &threshold->measure->figure;
    struct difference difference = comparison_difference(comparison, variant, threshold->measure);
    double allowed = threshold->limit * (threshold->relative ? fabs(difference.baseline) : 1);
    bool lacks_value = isnan(difference.value) && !isnan(difference.baseline);

    if (!lacks_value && (difference.verdict == VERDICT_NOISE ||
                         !(harm_of(&difference, figure->preference) > allowed)))
        return false;
    text_printf(sentence, "%s of %s is ", figure->name, variant->name);
    if (lacks_value)
        text_append(sentence, "missing");
    else
        format_value(sentence, figure->unit, difference.value);
    text_append(sentence, " against ");
    format_value(sentence, figure->unit, difference.baseline);
    text_append(sentence, "; the threshold is a change of ");
    format_value(sentence, threshold->relative ? UNIT_FRACTION : figure->unit, threshold->limit);
    return true;
}
