/* The trade between what nodes cost and whom their coming and going disturbs. */
#include <math.h>

#include "results/report/sections.h"

enum { SOME_ROWS = 12 };

static double minutes_lost(const struct subject *subject, size_t variant)
{
    return subject_mean(subject, variant, "disturbed_unready_ns") / (double)MINUTE_NS;
}

static void plot_cost_against(const struct subject *subject, struct sheet model, bool in_minutes)
{
    model.form = FORM_POINTS;

    struct sheet *sheet = document_new_sheet(subject->document, model);

    sheet_add_column(sheet, "variant", "Variant", COLUMN_PLAIN);
    sheet_add_column(sheet, in_minutes ? "pod_minutes" : "evictions",
                     in_minutes ? "Pod-minutes lost" : "Pods evicted", COLUMN_PLAIN);
    sheet_add_column(sheet, "cost", "Cost", COLUMN_PLAIN);
    for (size_t variant = 0; variant < subject->charted; variant++) {
        if (isnan(subject_mean(subject, variant, "node_cost")))
            continue;
        subject_add_variant(subject, sheet, variant);
        sheet_add_number(sheet, UNIT_NUMBER,
                         in_minutes ? minutes_lost(subject, variant)
                                    : subject_mean(subject, variant, "disturbed_pods"));
        sheet_add_number(sheet, UNIT_NUMBER, subject_mean(subject, variant, "node_cost"));
    }
    document_place_sheet(subject->document, sheet);
}

void add_cost_tables(const struct subject *subject, size_t most_rows)
{
    const struct query_sheet tables[] = {
        {{"idle_costs", "Idle cost, by why the node was there"},
         SOME_ROWS,
         .barred = BARRED("cost")},
        {{"removals", "Nodes removed, by reason"}, SOME_ROWS, .barred = BARRED("evictions")},
        {{"disturbances", "Who was disturbed",
          "A pod's minutes are lost from its eviction until the one in its place is Ready. That "
          "one goes on with its count of moves.",
          .rest = IN_TABLE("disturbances")},
         most_rows,
         .barred = BARRED("evictions")},
        {{"kept_nodes", "Nodes that are not consolidated",
          "At the end of the first seed's run, those with the most idle cost first.",
          .rest = IN_TABLE("kept_nodes")},
         most_rows},
    };

    for (size_t i = 0; i < COUNT_OF(tables); i++)
        subject_add_sheet(subject, &tables[i]);
}

bool has_costs(const struct subject *subject)
{
    return subject_extreme(subject, "node_cost", true) != ALL_VARIANTS ||
           subject_mean(subject, 0, "removed_nodes") > 0;
}

void add_cost_section(const struct subject *subject)
{
    if (!has_costs(subject))
        return;
    document_begin_section(subject->document, "cost", "Cost and disruption");
    document_add_paragraph(
        subject->document,
        subject_extreme(subject, "made_up_prices", true) == ALL_VARIANTS
            ? "A node is paid for from its launch until it is deleted. Its idle share is what is "
              "left of the resource that its pods request most of."
            : "No catalogue was given, so prices are made up from the nodes' sizes. They serve "
              "only to compare.");
    if (subject->variants > 1) {
        plot_cost_against(subject, (struct sheet){"cost_by_evictions", "Cost against evictions"},
                          false);
        plot_cost_against(
            subject, (struct sheet){"cost_by_minutes", "Cost against lost availability"}, true);
    }
    add_cost_tables(subject, SOME_ROWS);
}
