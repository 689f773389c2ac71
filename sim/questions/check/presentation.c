/* A check as a document: each workload's trouble once, however many subjects bring it about. */
#include "core/api/describe.h"
#include "core/base/hash.h"
#include "sim/controllers/karpenter/karpenter.h"
#include "sim/questions/check/check.h"
#include "sim/questions/usage_map.h"

enum {
    MOST_TROUBLES_SHOWN = 15,
    MOST_STANDING_SHOWN = 3,
    MOST_SUBJECTS_NAMED = 4,
    MOST_ROWS = 12,
    MOST_LINES = 8
};

/* One problem of one workload under one kind of check. */
struct trouble {
    const struct checked_cluster *checked;
    enum check_type check;
    const struct problem *worst;
    const char *worst_subject;
    VECTOR(const char *) subjects;
    size_t order;
    const char *only_on; /* its release, unless all of them have the same trouble */
};

struct troubles {
    VECTOR_OF(struct trouble *);
    struct map by_key;
};

static uint64_t key_of(const struct checked_cluster *checked, enum check_type check,
                       const struct problem *problem)
{
    uint64_t words[] = {(uintptr_t)checked, check, problem->type, hash_string(problem->workload)};

    return hash_bytes(words, sizeof words);
}

static void add_trouble(struct troubles *troubles, const struct checked_cluster *checked,
                        const struct check_outcome *outcome, const struct problem *problem)
{
    uint64_t key = key_of(checked, outcome->check, problem);
    struct trouble *trouble = map_get(&troubles->by_key, key);

    if (!trouble) {
        trouble = NEW(struct trouble);
        *trouble = (struct trouble){checked, outcome->check, .order = troubles->count};
        map_put(&troubles->by_key, key, trouble);
        vector_push(troubles, trouble);
    }
    if (!trouble->worst || problem->missing > trouble->worst->missing) {
        trouble->worst = problem;
        trouble->worst_subject = outcome->subject;
    }
    vector_push(&trouble->subjects, outcome->subject);
}

static void trouble_free(struct trouble *trouble)
{
    vector_free(&trouble->subjects);
    free(trouble);
}

static bool is_on_every_release(const struct troubles *troubles, const struct check_report *report,
                                const struct trouble *trouble)
{
    FOR_EACH (checked, *report) {
        const struct trouble *there =
            map_get(&troubles->by_key, key_of(*checked, trouble->check, trouble->worst));

        if (!there || there->worst->missing != trouble->worst->missing ||
            there->subjects.count != trouble->subjects.count)
            return false;
    }
    return true;
}

/* Keeps once what all releases share. Returns how many troubles they do not. */
static size_t fold_releases(struct troubles *troubles, const struct check_report *report)
{
    size_t differing = 0;
    size_t kept = 0;

    FOR_EACH (trouble, *troubles) {
        if (!is_on_every_release(troubles, report, *trouble)) {
            (*trouble)->only_on = (*trouble)->checked->release;
            differing++;
        }
    }
    map_free(&troubles->by_key);
    FOR_EACH (trouble, *troubles) {
        if ((*trouble)->only_on || (*trouble)->checked == report->items[0])
            troubles->items[kept++] = *trouble;
        else
            trouble_free(*trouble);
    }
    troubles->count = kept;
    return differing;
}

static int worst_first(const void *left, const void *right)
{
    const struct trouble *a = *(struct trouble *const *)left;
    const struct trouble *b = *(struct trouble *const *)right;

    if (!a->only_on != !b->only_on)
        return a->only_on ? -1 : 1;
    if (a->worst->type != b->worst->type)
        return COMPARE(a->worst->type, b->worst->type);
    if (a->worst->missing != b->worst->missing)
        return COMPARE(b->worst->missing, a->worst->missing);
    return COMPARE(a->order, b->order);
}

static void tell_headline(const struct trouble *trouble, struct text *text)
{
    static const char *const verbs[] = {"applied", "lost", "drained"};

    if (trouble->only_on)
        text_printf(text, "On %s, ", trouble->only_on);
    problem_tell_effect(trouble->worst, text);
    if (trouble->worst->type == PROBLEM_BLOCKED)
        text_printf(text, " of %s", trouble->worst_subject);
    else
        text_printf(text, " when %s is %s", trouble->worst_subject, verbs[trouble->check]);

    size_t others = trouble->subjects.count - 1;
    size_t named = 0;

    FOR_EACH (subject, trouble->subjects) {
        if (*subject == trouble->worst_subject || named == MOST_SUBJECTS_NAMED)
            continue;
        text_printf(text, "%s%s", named++ ? ", " : " (also: ", *subject);
    }
    if (others > named)
        text_printf(text, " and %zu more", others - named);
    text_append(text, others ? ")." : ".");
}

static void add_findings(const struct troubles *troubles, struct document *document)
{
    size_t shown = MIN(troubles->count, MOST_TROUBLES_SHOWN);
    struct text headline = {0};

    for (size_t i = 0; i < shown; i++) {
        const struct problem *problem = troubles->items[i]->worst;

        text_clear(&headline);
        tell_headline(troubles->items[i], &headline);
        document_add_finding(
            document,
            (struct finding){problem->type == PROBLEM_DOWN ? SEVERITY_CRITICAL : SEVERITY_PROBLEM,
                             problem->workload, text_string(&headline),
                             document_printf(document, "Why: %s", problem->cause)});
    }
    document_add_rest(document, SEVERITY_PROBLEM, troubles->count - shown);
    text_free(&headline);
}

static void add_standing(const struct check_outcome *standing, struct document *document)
{
    size_t shown = MIN(standing->problems.count, MOST_STANDING_SHOWN);
    struct text headline = {0};

    for (size_t i = 0; i < shown; i++) {
        const struct problem *problem = &standing->problems.items[i];

        text_clear(&headline);
        text_append(&headline, "Not new, so no finding: ");
        problem_tell_effect(problem, &headline);
        text_append(&headline, ".");
        document_add_finding(
            document, (struct finding){SEVERITY_WARNING, problem->workload, text_string(&headline),
                                       document_printf(document, "Why: %s", problem->cause)});
    }
    document_add_rest(document, SEVERITY_WARNING, standing->problems.count - shown);
    text_free(&headline);
}

static const char *verdict_of(const struct troubles *troubles, struct document *document)
{
    static const char *const phrases[][2] = {
        [PROBLEM_DOWN] = {"goes down", "go down"},
        [PROBLEM_SHORT] = {"is left short", "are left short"},
        [PROBLEM_BLOCKED] = {"blocks a drain", "block drains"},
    };
    struct text text = {0};

    for (enum problem_type type = 0; type < COUNT_OF(phrases); type++) {
        struct map workloads = {0};

        FOR_EACH (trouble, *troubles) {
            if ((*trouble)->worst->type == type)
                map_put(&workloads, hash_string((*trouble)->worst->workload), *trouble);
        }
        if (workloads.count) {
            text_append(&text, text.count ? ", " : "Not safe: ");
            describe_count(&text, (int64_t)workloads.count, "workload");
            text_printf(&text, " %s", phrases[type][workloads.count > 1]);
        }
        map_free(&workloads);
    }

    const char *sentence = text.count ? document_printf(document, "%s.", text_string(&text))
                                      : "Safe: nothing gets worse.";

    text_free(&text);
    return sentence;
}

static const char *tell_what_was_played(const struct check_outcomes *outcomes,
                                        struct document *document)
{
    static const char *const words[][2] = {
        [CHECK_APPLY] = {"file applied", "files applied"},
        [CHECK_LOSE] = {"loss played", "losses played, each on its own"},
        [CHECK_DRAIN] = {"node drained", "nodes drained one after another"},
    };
    int64_t counts[COUNT_OF(words)] = {0};
    struct text text = {0};

    FOR_EACH (outcome, *outcomes) {
        counts[outcome->check]++;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (counts[i])
            text_printf(&text, "%s%lld %s", text.count ? "; " : "", (long long)counts[i],
                        words[i][counts[i] > 1]);
    }

    const char *kept = document_printf(document, "%s.", text_string(&text));

    text_free(&text);
    return kept;
}

static int most_telling_first(const void *left, const void *right)
{
    const struct check_outcome *a = *(const struct check_outcome *const *)left;
    const struct check_outcome *b = *(const struct check_outcome *const *)right;

    if ((a->check == CHECK_APPLY) != (b->check == CHECK_APPLY))
        return COMPARE(a->check, b->check);
    if (a->problems.count != b->problems.count)
        return COMPARE(b->problems.count, a->problems.count);
    if (a->duration_ns / SECOND_NS != b->duration_ns / SECOND_NS)
        return COMPARE(b->duration_ns, a->duration_ns);
    return COMPARE((uintptr_t)a, (uintptr_t)b);
}

static const char *label_of(const struct check_outcome *outcome, struct document *document)
{
    return document_printf(document, "%s %s", check_type_name(outcome->check),
                           document_keep(document, outcome->subject, MOST_CELL_BYTES));
}

static void add_table(const struct check_outcome *const *outcomes, size_t count, const char *name,
                      const char *title, struct document *document)
{
    struct sheet *sheet =
        document_new_sheet(document, (struct sheet){.name = name,
                                                    .title = title,
                                                    .rows_left_out = count - MIN(count, MOST_ROWS),
                                                    .rest = "see --json"});

    sheet_add_column(sheet, "check", "check", COLUMN_PLAIN);
    sheet_add_column(sheet, "findings", "findings", COLUMN_PLAIN);
    sheet_add_column(sheet, "pods_placed", "pods placed", COLUMN_PLAIN);
    sheet_add_column(sheet, "settled_after_ns", "settled after", COLUMN_PLAIN);
    sheet_add_column(sheet, "remark", "remarks", COLUMN_PLAIN);
    for (size_t i = 0; i < MIN(count, MOST_ROWS); i++) {
        sheet_add_text(sheet, label_of(outcomes[i], document));
        sheet_add_number(sheet, UNIT_NUMBER, (double)outcomes[i]->problems.count);
        sheet_add_number(sheet, UNIT_NUMBER, (double)outcomes[i]->pods_placed);
        sheet_add_number(sheet, UNIT_NANOSECONDS, (double)outcomes[i]->duration_ns);
        sheet_add_text(sheet, document_keep(document, outcomes[i]->remark, MOST_CELL_BYTES));
    }
    document_place_sheet(document, sheet);
}

static void add_chart(const struct check_outcome *const *outcomes, size_t count, const char *name,
                      struct document *document)
{
    struct stepped_series series[MOST_LINES];
    int64_t end_ns = SECOND_NS;

    count = MIN(count, MOST_LINES);
    for (size_t i = 0; i < count; i++) {
        const struct check_outcome *outcome = outcomes[i];

        series[i] =
            (struct stepped_series){label_of(outcome, document), outcome->ready_history.items,
                                    outcome->ready_history.count};
        end_ns = MAX(end_ns, outcome->duration_ns + SECOND_NS);
    }
    document_add_steps(document,
                       (struct sheet){.name = document_printf(document, "%s_ready", name),
                                      .title = "Ready pods over time",
                                      .caption = "In the whole cluster, for the first rows above."},
                       series, count, end_ns);
}

static void add_played(const struct checked_cluster *checked, struct document *document)
{
    const char *release = checked->release ? checked->release : "";
    const char *name = document_printf(document, "played%s", release);
    const char *title =
        document_printf(document, "What was played%s%s", *release ? " on " : "", release);
    VECTOR(const struct check_outcome *) sorted = {0};

    FOR_EACH (outcome, checked->outcomes)
        vector_push(&sorted, outcome);
    vector_sort(&sorted, most_telling_first);
    document_begin_section(document, name, *release ? release : "Checks");
    add_table(sorted.items, sorted.count, name, title, document);
    add_chart(sorted.items, sorted.count, name, document);
    vector_free(&sorted);
}

void check_present(const struct check_report *report, struct document *document)
{
    struct troubles troubles = {0};

    FOR_EACH (checked, *report) {
        FOR_EACH (outcome, (*checked)->outcomes) {
            FOR_EACH (problem, outcome->problems)
                add_trouble(&troubles, *checked, outcome, problem);
        }
        add_played(*checked, document);
    }

    size_t differing = fold_releases(&troubles, report);

    vector_sort(&troubles, worst_first);
    document->title = verdict_of(&troubles, document);
    document->subtitle = tell_what_was_played(&report->items[0]->outcomes, document);
    if (karpenter_is_at_work(report->items[0]->cluster.world))
        document->subtitle = document_printf(document, "%s Karpenter launches nodes where it can.",
                                             document->subtitle);
    if (report->count > 1)
        document->subtitle =
            document_printf(document, "%s %s", document->subtitle,
                            differing ? "The releases differ: see the findings that name one."
                                      : "The findings are the same on each release.");
    add_findings(&troubles, document);
    add_standing(&report->items[0]->standing, document);
    document_add_usage(document, &report->items[0]->cluster, NULL, NULL);
    FOR_EACH (trouble, troubles)
        trouble_free(*trouble);
    vector_free(&troubles);
}
