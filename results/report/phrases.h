/* What findings are written with. Every text lasts as long as the subject's document. */
#ifndef SCHEDSIM_RESULTS_REPORT_PHRASES_H
#define SCHEDSIM_RESULTS_REPORT_PHRASES_H

#include "results/report/subject.h"

/* These use the variable `subject`. */
#define WORDS(...) document_printf(subject->document, __VA_ARGS__)
#define NAME(variant) WORDS("“%s”", subject_variant_name(subject, variant))
#define DURATION(value) document_value(subject->document, UNIT_NANOSECONDS, value)
#define NUMBER(value) document_value(subject->document, UNIT_NUMBER, value)
#define SHARE(value) document_value(subject->document, UNIT_FRACTION, value)

void add_finding(const struct subject *subject, const char *section, enum tone tone,
                 const char *headline, const char *detail);

/* Such as `no pods`, `1 pod` or `12 pods`. */
const char *counted(const struct subject *subject, double count, const char *noun);
/* ` under NAME`, unless there is but one variant. */
const char *under(const struct subject *subject, size_t variant);
/* The variant's mean of a total; `none` for a count of 0. */
const char *figure_in_words(const struct subject *subject, size_t variant, const char *name);
bool has_policy(const struct subject *subject, size_t variant, const char *policy);

#endif
