#include "results/report/report.h"

#include <inttypes.h>
#include <string.h>

#include "results/analysis/comparison_json.h"
#include "results/report/findings/findings.h"
#include "results/report/findings/phrases.h"
#include "results/report/sections.h"

static void add_titles(const struct subject *subject)
{
    struct document *document = subject->document;
    const struct stored_run *first = subject->comparison->variants.items[0].runs.items[0];
    struct text line = {0};

    if (subject->variants > 1)
        text_printf(&line, "%zu variants · baseline %s", subject->variants,
                    subject_variant_name(subject, 0));
    else
        text_printf(&line, "Requeue policy %s", first->requeue);
    if (subject->seeds > 1)
        text_printf(&line, " · means of %zu seeds", subject->seeds);
    else
        text_printf(&line, " · seed %" PRIu64, first->seed);
    text_printf(&line, " · %s to schedule · %s simulated",
                counted(subject, subject_mean(subject, 0, "pods"), "pod"),
                document_value(document, UNIT_NANOSECONDS, subject_mean(subject, 0, "sim_ns")));
    run_write_window(first, &line);
    document->title = document_keep(document, first->scenario, MOST_CELL_BYTES);
    document->subtitle = document_keep(document, line.items, MOST_TEXT_BYTES);
    text_free(&line);
}

static bool finds_disruption(const struct document *document)
{
    FOR_EACH (finding, document->findings) {
        if (finding->severity <= SEVERITY_WARNING && strcmp(finding->section, "drains") == 0)
            return true;
    }
    return false;
}

void report_build(const struct comparison *comparison, struct database *database,
                  struct document *document)
{
    struct subject subject = subject_of(document, comparison, database);
    struct measure_list measures = measures_shown(comparison->set, SHOW_ON_REQUEST);
    bool is_packed = subject_count(&subject, "is_packed");

    comparison_write_json(comparison, &measures, &document->comparison_json);
    vector_free(&measures);
    add_titles(&subject);
    add_findings(&subject);

    bool leads_with_disruption = finds_disruption(document);

    if (leads_with_disruption)
        add_disruption_sections(&subject);
    if (is_packed)
        add_gpu_section(&subject);
    add_cost_section(&subject);
    add_overview_section(&subject);
    add_intervals_section(&subject);
    if (!is_packed)
        add_gpu_section(&subject);
    add_quota_section(&subject);
    add_latency_section(&subject);
    add_over_time_section(&subject);
    add_devices_section(&subject);
    add_queue_sections(&subject);
    if (!leads_with_disruption)
        add_disruption_sections(&subject);
    add_provenance_sections(&subject);
}
