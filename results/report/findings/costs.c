/* Findings on what nodes cost, and on whom it disturbs that they come and go. */
#include <math.h>

#include "results/report/findings/finders.h"
#include "results/report/findings/phrases.h"

enum { MANY_MOVES = 5, MOST_VARIANTS_TOLD = 8 };

static void describe_holder(const struct subject *subject, sqlite3_stmt *row,
                            struct finding *finding)
{
    int64_t nodes = row_integer(row, "nodes");

    finding->headline = WORDS("%s keeps %s from being consolidated%s.", row_text(row, "holder"),
                              nodes == 1 ? WORDS("node %s", row_text(row, "node"))
                                         : counted(subject, (double)nodes, "node"),
                              in_runs_of(subject, row));
    finding->cause = WORDS("It %s. The idle room there costs %s an hour.", row_text(row, "reason"),
                           NUMBER(row_real(row, "most")));
}

void find_held_nodes(const struct subject *subject)
{
    add_findings_of_kind(subject,
                         &(struct finding_kind){"node_holders", false, SEVERITY_WARNING, "cost",
                                                describe_holder, "Others that keep idle nodes",
                                                "kept_nodes", "idle_node_cost", 2});
    if (worst_in(subject, "disturbed_most_moves") == ALL_VARIANTS)
        return;
    FOR_FIRST_RESULT (row, subject, "most_moved", ALL_VARIANTS, NULL_CELL) {
        if (row_integer(row, "most_moves") >= MANY_MOVES)
            ADD_FINDING(
                SEVERITY_WARNING,
                .headline = WORDS("%s was moved %s times%s.", row_text(row, "pod"),
                                  NUMBER(row_real(row, "most_moves")), in_run_of(subject, row)),
                .cause = "Each pod that took its place landed on a node that was removed in "
                         "its turn.",
                .next_step = "Try a longer wait before nodes are removed, or a budget.",
                .section = "cost");
    }
}

static const char *describe_disturbance(const struct subject *subject, size_t variant)
{
    double evictions = subject_mean(subject, variant, "disturbed_pods");
    const char *whom = "";

    if (!(evictions > 0))
        return "No pod is evicted.";
    FOR_FIRST_RESULT (row, subject, "most_disturbed", variant, NULL_CELL)
        whom = WORDS(" Most hit: %s, with %s of them.", row_text(row, "workload"),
                     SHARE(row_real(row, "evictions") / evictions));
    return WORDS("Evictions hit %s, and lose %s pod-minutes.%s", counted(subject, evictions, "pod"),
                 NUMBER(subject_mean(subject, variant, "disturbed_unready_ns") / (double)MINUTE_NS),
                 whom);
}

static const char *describe_change(const struct subject *subject, size_t variant)
{
    const struct comparison *comparison = subject->comparison;
    struct difference difference =
        variant_difference(&comparison->variants.items[variant], &comparison->variants.items[0],
                           run_set_measure(comparison->set, "node_cost"));

    if (variant == 0 || isnan(difference.relative))
        return "";
    if (difference.relative == 0)
        return WORDS(", as much as %s", NAME(0));
    return WORDS(", %s %s than %s%s", SHARE(fabs(difference.relative)),
                 difference.relative < 0 ? "less" : "more", NAME(0),
                 difference.verdict == VERDICT_NOISE ? " but within the noise" : "");
}

void find_costs(const struct subject *subject)
{
    for (size_t variant = 0; variant < MIN(subject->variants, MOST_VARIANTS_TOLD); variant++) {
        double cost = subject_mean(subject, variant, "node_cost");
        bool is_made_up = subject_mean(subject, variant, "made_up_prices") > 0;

        if (!(cost > 0))
            continue;
        ADD_FINDING(SEVERITY_FACT, subject_variant_name(subject, variant),
                    WORDS("Nodes cost %s%s%s%s, and %s of that is idle. %s", NUMBER(cost),
                          is_made_up ? " at made-up prices" : "", under(subject, variant),
                          describe_change(subject, variant),
                          SHARE(subject_mean(subject, variant, "idle_node_cost") / cost),
                          describe_disturbance(subject, variant)),
                    .section = "cost");
    }
}
