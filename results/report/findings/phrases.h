/* What findings are written with. Every text lasts as long as the subject's document. */
#ifndef SCHEDSIM_RESULTS_REPORT_FINDINGS_PHRASES_H
#define SCHEDSIM_RESULTS_REPORT_FINDINGS_PHRASES_H

#include "results/report/subject.h"

/* Differences of a smaller share are not worth a finding. */
#define NEGLIGIBLE_SHARE 0.01

/* These use the variable `subject`. */
#define WORDS(...) document_printf(subject->document, __VA_ARGS__)
#define NAME(variant) WORDS("“%s”", subject_variant_name(subject, variant))
#define DURATION(value) document_value(subject->document, UNIT_NANOSECONDS, value)
#define NUMBER(value) document_value(subject->document, UNIT_NUMBER, value)
#define SHARE(value) document_value(subject->document, UNIT_FRACTION, value)
#define ADD_FINDING(...) document_add_finding(subject->document, (struct finding){__VA_ARGS__})

/* Such as `no pods`, `1 pod` or `12 pods`. */
const char *counted(const struct subject *subject, double count, const char *noun);
/* ` under NAME`, unless there is but one variant. */
const char *under(const struct subject *subject, size_t variant);
/* The same for the run of a row, with its seed if there are several. */
const char *in_run_of(const struct subject *subject, sqlite3_stmt *row);
/* The variants and seeds of a row's `runs`, as ` under “a”, in 2 of 5 runs`; empty for a lone run.
 */
const char *in_runs_of(const struct subject *subject, sqlite3_stmt *row);
/* ` at worst`, if the row's figure `varies` from run to run. */
const char *at_worst(sqlite3_stmt *row);
/* The variant's mean of a total; `none` for a count of 0. */
const char *figure_in_words(const struct subject *subject, size_t variant, const char *name);
/* The variant with the highest mean of a total, if that is above 0; or else ALL_VARIANTS. */
size_t worst_in(const struct subject *subject, const char *name);
/* Sets the next step to `schedsim why` for the row's `pod`, `uid` and `run_id`. */
void suggest_why(const struct subject *subject, sqlite3_stmt *row, struct finding *finding);

/* Findings of one kind, from a query that lists them; see findings.sql. */
struct finding_kind {
    const char *part;
    bool parameter; /* the query's ?2 */
    enum severity severity;
    const char *section;
    /* Fills in the texts for one row. */
    void (*describe)(const struct subject *subject, sqlite3_stmt *row, struct finding *finding);
    const char *others; /* what the rest are counted as: `Workloads that are down` */
    const char *table;  /* that has them all */
    const char *total;  /* that is 0 if there are none, which spares the query; or NULL */
    size_t described;   /* if they are so alike that fewer than usual stand for all */
};

/* The worst few each get a finding, and one more counts the rest and names some by `label`. */
void add_findings_of_kind(const struct subject *subject, const struct finding_kind *kind);

#endif
