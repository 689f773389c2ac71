/* What the parts of a report are made from, and how they ask the database. */
#ifndef SCHEDSIM_RESULTS_REPORT_SUBJECT_H
#define SCHEDSIM_RESULTS_REPORT_SUBJECT_H

#include "results/analysis/comparison.h"
#include "results/document/document.h"

/* These keep a report small whatever the runs hold. Findings weigh every variant. */
enum {
    MOST_CHARTED_VARIANTS = 8,
    MOST_DETAILED_VARIANTS = 16,
    MOST_ROWS = 160,
};

struct subject {
    struct document *document;
    const struct comparison *comparison;
    struct database *database; /* a failure sticks to it */
    const char *queries;       /* the embedded file whose parts are asked */
    size_t variants;           /* in all */
    size_t charted;            /* the first so many are in charts, */
    size_t detailed;           /* and in tables of detail */
    size_t seeds;              /* the most of any variant */
};

struct subject subject_of(struct document *document, const struct comparison *comparison,
                          struct database *database);

/* In place of a variant's number: every run of the report at once. */
#define ALL_VARIANTS SIZE_MAX

/* Variants are numbered as in the comparison: 0 is the baseline. */
const char *subject_variant_name(const struct subject *subject, size_t variant);
/* The mean of a total over the variant's seeds; NAN if it has none. */
double subject_mean(const struct subject *subject, size_t variant, const char *figure);
/* The variant with the highest mean, or the lowest; ALL_VARIANTS if none has the figure. */
size_t subject_extreme(const struct subject *subject, const char *figure, bool highest);

/* Prepares a part for the variant's runs. `second` is its ?2. A negative `most_rows` is no limit.
 */
sqlite3_stmt *subject_query(const struct subject *subject, const char *part, size_t variant,
                            struct cell second, int64_t most_rows);
/* The same for the first row of one run. */
sqlite3_stmt *subject_query_run(const struct subject *subject, const char *part, int64_t run_id,
                                struct cell second);
/* Keeps a part's rows, over all runs, as a temporary table of its name. The caller drops it. */
void subject_keep_as_table(const struct subject *subject, const char *part, struct cell second);
/* The line of shell that tells one pod's life, or with no uid a job's; NULL if there can be none.
 */
const char *subject_why_command(const struct subject *subject, const char *pod, int64_t run_id,
                                int64_t uid);
/* The first column of the first row of a part, over all runs. */
int64_t subject_count(const struct subject *subject, const char *part);

/* Points `row` at each row of a part in turn. */
#define FOR_EACH_RESULT(row, subject, part, variant, second)                       \
    for (sqlite3_stmt * (row) = subject_query(subject, part, variant, second, -1); \
         database_next((subject)->database, row);)
/* The body runs for the first row, if there is one. */
#define FOR_FIRST_RESULT(row, subject, part, variant, second)                     \
    for (sqlite3_stmt * (row) = subject_query(subject, part, variant, second, 1); \
         database_next((subject)->database, row);)
#define FOR_FIRST_OF_RUN(row, subject, part, run_id, second)                      \
    for (sqlite3_stmt * (row) = subject_query_run(subject, part, run_id, second); \
         database_next((subject)->database, row);)

enum scope { SCOPE_EACH_VARIANT, SCOPE_ALL_RUNS };

/* A sheet that is filled by the part of queries.sql with its name. */
struct query_sheet {
    struct sheet model;
    size_t most_rows; /* for each variant */
    enum scope scope; /* for each variant, it gets a first column with the variant's name */
    bool ranked; /* rows of all variants fall by the first barred column, else keep their order */
    bool hides_empty_columns;  /* those with nothing but zeros and gaps */
    const char *const *barred; /* names of columns, ended by NULL; or NULL */
};

/* For a sheet's `rest`. */
#define IN_TABLE(name) "see the table `" name "` in the database"

#define BARRED(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Adds it to the current section, unless it has no rows: then returns false. */
bool subject_add_sheet(const struct subject *subject, const struct query_sheet *query);
/* Appends the variant's name to a row. The datum's number is the variant's. */
void subject_add_variant(const struct subject *subject, struct sheet *sheet, size_t variant);

#endif
