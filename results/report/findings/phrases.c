#include "results/report/findings/phrases.h"

#include <inttypes.h>

#include "core/api/describe.h"

enum { MOST_DESCRIBED = 3, MOST_NAMED = 8, MOST_VARIANTS_NAMED = 3 };

const char *counted(const struct subject *subject, double count, const char *noun)
{
    return WORDS("%s %s%s", count == 0 ? "no" : NUMBER(count), noun, count == 1 ? "" : "s");
}

const char *under(const struct subject *subject, size_t variant)
{
    return subject->variants > 1 ? WORDS(" under %s", NAME(variant)) : "";
}

const char *in_run_of(const struct subject *subject, sqlite3_stmt *row)
{
    int64_t run_id = row_integer(row, "run_id");

    for (size_t variant = 0; variant < subject->variants; variant++) {
        FOR_EACH (run, subject->comparison->variants.items[variant].runs) {
            if ((*run)->id == run_id && subject->seeds > 1)
                return WORDS("%s with seed %" PRIu64, under(subject, variant), (*run)->seed);
            if ((*run)->id == run_id)
                return under(subject, variant);
        }
    }
    return "";
}

/* Lists the first names of `count`, and counts the rest. */
static const char *listed(const struct subject *subject, const char *const *names, size_t named,
                          size_t count)
{
    struct text list = {0};

    for (size_t i = 0; i < named; i++) {
        describe_separator(&list, i, named + (count > named));
        text_append(&list, names[i]);
    }
    if (count > named)
        text_printf(&list, " and %s", counted(subject, (double)(count - named), "other"));

    const char *kept = WORDS("%s", text_string(&list));

    text_free(&list);
    return kept;
}

const char *in_runs_of(const struct subject *subject, sqlite3_stmt *row)
{
    const char *names[MOST_VARIANTS_NAMED];
    struct map ids = {0};
    size_t variants = 0;
    size_t their_runs = 0;

    for (char *next = (char *)row_text(row, "runs"); *next; next += *next == ',')
        map_put(&ids, (uint64_t)strtoll(next, &next, 10), row);
    for (size_t i = 0; i < subject->variants; i++) {
        const struct variant *variant = &subject->comparison->variants.items[i];
        bool is_affected = false;

        FOR_EACH (run, variant->runs)
            is_affected = is_affected || map_get(&ids, (uint64_t)(*run)->id);
        if (is_affected && variants < MOST_VARIANTS_NAMED)
            names[variants] = NAME(i);
        variants += is_affected;
        their_runs += is_affected ? variant->runs.count : 0;
    }

    const char *where =
        subject->variants == 1 ? ""
        : variants == subject->variants
            ? " under every variant"
            : WORDS(" under %s",
                    listed(subject, names, MIN(variants, MOST_VARIANTS_NAMED), variants));

    if (ids.count < their_runs)
        where = WORDS("%s in %zu of %zu runs", where, ids.count, their_runs);
    map_free(&ids);
    return where;
}

const char *at_worst(sqlite3_stmt *row)
{
    return row_integer(row, "varies") ? " at worst" : "";
}

const char *figure_in_words(const struct subject *subject, size_t variant, const char *name)
{
    enum unit unit = figure_named(name).unit;
    double mean = subject_mean(subject, variant, name);

    return mean == 0 && unit == UNIT_NUMBER ? "none"
                                            : document_value(subject->document, unit, mean);
}

size_t worst_in(const struct subject *subject, const char *name)
{
    size_t worst = subject_extreme(subject, name, true);

    return worst != ALL_VARIANTS && subject_mean(subject, worst, name) > 0 ? worst : ALL_VARIANTS;
}

void suggest_why(const struct subject *subject, sqlite3_stmt *row, struct finding *finding)
{
    finding->command = subject_why_command(subject, row_text(row, "pod"),
                                           row_integer(row, "run_id"), row_integer(row, "uid"));
}

void add_findings_of_kind(const struct subject *subject, const struct finding_kind *kind)
{
    const char *names[MOST_NAMED];
    size_t rows = 0;
    size_t others = 0;

    if (kind->total && worst_in(subject, kind->total) == ALL_VARIANTS)
        return;
    FOR_EACH_RESULT (row, subject, kind->part, ALL_VARIANTS, INTEGER_CELL(kind->parameter)) {
        struct finding finding = {kind->severity, .section = kind->section};

        if (rows++ < (kind->described ? kind->described : MOST_DESCRIBED)) {
            kind->describe(subject, row, &finding);
            document_add_finding(subject->document, finding);
        } else if (others++ < MOST_NAMED) {
            names[others - 1] =
                document_keep(subject->document, row_text(row, "label"), MOST_CELL_BYTES);
        }
    }
    if (others)
        ADD_FINDING(kind->severity,
                    .headline = WORDS("%s: %s more, %s in all.", kind->others,
                                      NUMBER((double)others), NUMBER((double)rows)),
                    .cause = WORDS("%s.", listed(subject, names, MIN(others, MOST_NAMED), others)),
                    .next_step = WORDS("The table `%s` in the database has them all.", kind->table),
                    .section = kind->section);
}
