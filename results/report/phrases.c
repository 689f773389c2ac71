#include "results/report/phrases.h"

#include <string.h>

void add_finding(const struct subject *subject, const char *section, enum tone tone,
                 const char *headline, const char *detail)
{
    static const enum severity severities[] = {SEVERITY_FACT, SEVERITY_GOOD, SEVERITY_FACT,
                                               SEVERITY_CAVEAT};

    document_add_finding(subject->document, (struct finding){severities[tone], .headline = headline,
                                                             .cause = detail, .section = section});
}

const char *counted(const struct subject *subject, double count, const char *noun)
{
    return WORDS("%s %s%s", count == 0 ? "no" : NUMBER(count), noun, count == 1 ? "" : "s");
}

const char *under(const struct subject *subject, size_t variant)
{
    return subject->variants > 1 ? WORDS(" under %s", NAME(variant)) : "";
}

const char *figure_in_words(const struct subject *subject, size_t variant, const char *name)
{
    enum unit unit = figure_named(name).unit;
    double mean = subject_mean(subject, variant, name);

    return mean == 0 && unit == UNIT_NUMBER ? "none"
                                            : document_value(subject->document, unit, mean);
}

bool has_policy(const struct subject *subject, size_t variant, const char *policy)
{
    return strcmp(subject->comparison->variants.items[variant].runs.items[0]->requeue, policy) == 0;
}
