/* The sections that are tables straight from queries.sql. */
#include "results/report/sections.h"

enum { FEW_ROWS = 10, SOME_ROWS = 25, MOST_COMMANDS = 20, MOST_WHY_COMMANDS = 3 };

static void say(const struct subject *subject, const char *paragraph)
{
    document_add_paragraph(subject->document, paragraph);
}

/* Returns whether any has rows. */
static bool add_sheets(const struct subject *subject, const struct query_sheet *queries,
                       size_t count)
{
    bool any = false;

    for (size_t i = 0; i < count; i++)
        any = subject_add_sheet(subject, &queries[i]) || any;
    return any;
}

static void remark_on_unrecorded_pods(const struct subject *subject)
{
    if (subject_count(subject, "summary_run_count"))
        say(subject, "Runs recorded at the level summary name no pods. Use --record pods.");
}

static void add_requeues_section(const struct subject *subject)
{
    document_begin_section(subject->document, "requeues", "Requeues");
    if (!subject_count(subject, "requeue_count")) {
        say(subject, "No event met a pod in the pool.");
        return;
    }
    say(subject, "A retry is an attempt after a pod's first. It is useful if it chooses or "
                 "nominates a node, and wasted otherwise. A requeue is avoided if the event leaves "
                 "a pod in the pool that is not gated.");
    subject_add_sheet(
        subject, &(struct query_sheet){{"requeue_outcomes", "Retries", "Wasted, and then useful.",
                                        FORM_BARS, PALETTE_OUTCOMES},
                                       .most_rows = 1});
    subject_add_sheet(
        subject, &(struct query_sheet){{"requeues_avoided", "Requeues avoided",
                                        "Times that an event left a pod in the pool.", FORM_BARS},
                                       .most_rows = 1});
    subject_add_sheet(
        subject,
        &(struct query_sheet){{"requeues", "Requeues by event and plugin",
                               "A pod counts once an event: under the plugin that "
                               "decided, or else one that had rejected it. ScheduleAttemptFailure "
                               "stands for retries that no event led to.",
                               .rest = IN_TABLE("requeues")},
                              .most_rows = MOST_ROWS,
                              .barred = BARRED("wasted", "useful", "avoided"),
                              .ranked = true});
}

static void add_missed_section(const struct subject *subject)
{
    size_t worst = subject_extreme(subject, "missed_wakeups", true);

    document_begin_section(subject->document, "missed", "Missed wake-ups");
    say(subject, "A wake-up is missed when an event lets a pod be placed, and yet leaves it in the "
                 "pool. The delay runs until the pod is woken, or else to the end of the run.");
    if (worst == ALL_VARIANTS) {
        say(subject, "These runs were not audited. Add --audit to look for missed wake-ups.");
        return;
    }
    if (subject_mean(subject, worst, "missed_wakeups") == 0) {
        say(subject, "The audit found none.");
        return;
    }
    remark_on_unrecorded_pods(subject);
    subject_add_sheet(subject, &(struct query_sheet){{"missed_by_cause", "By cause",
                                                      .rest = IN_TABLE("missed_wakeups")},
                                                     .most_rows = SOME_ROWS,
                                                     .barred = BARRED("missed", "max_delay_ns")});
    subject_add_sheet(subject, &(struct query_sheet){{"missed_wakeups", "The longest delays",
                                                      .rest = IN_TABLE("missed_wakeups")},
                                                     .most_rows = FEW_ROWS,
                                                     .barred = BARRED("delay_ns"),
                                                     .ranked = true});
}

/* For the first pods of these sheets. */
static void add_why_commands(const struct subject *subject, const struct query_sheet *queries,
                             size_t count)
{
    struct text lines = {0};

    for (size_t i = 0; i < count; i++) {
        const struct sheet *sheet = document_sheet(subject->document, queries[i].model.name);

        for (size_t row = 0; sheet && row < MIN(sheet_row_count(sheet), MOST_WHY_COMMANDS); row++) {
            const struct datum *data = sheet_row(sheet, row);
            const char *line =
                subject_why_command(subject, data[sheet_column(sheet, "pod")].text,
                                    (int64_t)data[sheet_column(sheet, "run")].number,
                                    (int64_t)data[sheet_column(sheet, "uid")].number);

            if (line)
                text_printf(&lines, "%s\n", line);
        }
    }
    document_add_listing(
        subject->document,
        (struct sheet){"why", "The whole story of a pod",
                       "For the first of each table. The UID tells apart pods of one name."},
        text_string(&lines));
    text_free(&lines);
}

static void add_waits_section(const struct subject *subject)
{
    const struct query_sheet waits[] = {
        {{"longest_waits", "The bound pods that waited longest",
          "Other is the time in transit, in attempts and at Permit.", .rest = IN_TABLE("pods")},
         FEW_ROWS,
         .hides_empty_columns = true,
         .barred = BARRED("wait_ns"),
         .ranked = true},
        {{"never_bound", "Pods never bound",
          "The longest waiter among those with the same owner, priority and rejectors.",
          .rest = IN_TABLE("pods")},
         FEW_ROWS,
         .barred = BARRED("alike")},
    };

    document_begin_section(subject->document, "waits", "Longest waits");
    remark_on_unrecorded_pods(subject);
    if (add_sheets(subject, waits, COUNT_OF(waits)))
        add_why_commands(subject, waits, COUNT_OF(waits));
    else if (!subject_count(subject, "summary_run_count"))
        say(subject, "No pod waited.");
}

void add_queue_sections(const struct subject *subject)
{
    add_requeues_section(subject);
    add_missed_section(subject);
    add_waits_section(subject);
}

void add_devices_section(const struct subject *subject)
{
    if (subject_extreme(subject, "devices", true) == ALL_VARIANTS)
        return;
    document_begin_section(subject->document, "devices", "Devices");
    if (subject_count(subject, "summary_run_count"))
        say(subject, "Runs recorded at the level summary name no claims. Use --record pods.");
    else if (!subject_add_sheet(subject,
                                &(struct query_sheet){{"devices", "Devices by driver and namespace",
                                                       .rest = IN_TABLE("device_allocations")},
                                                      SOME_ROWS,
                                                      .barred = BARRED("held_ns")}))
        say(subject, "No claim was given a device.");
}

void add_disruption_sections(const struct subject *subject)
{
    const struct query_sheet preemptions[] = {
        {{"victims", "Victims by owner and priority",
          "Work lost is a victim's requests times how long it had run.",
          .rest = IN_TABLE("victims")},
         SOME_ROWS,
         .barred = BARRED("victims", "lost_cpu_seconds")},
        {{"preemption_loops", "Loops", "Pods that preempted in three or more attempts.",
          .rest = IN_TABLE("preemption_loops")},
         FEW_ROWS},
        {{"preemptions", "The costliest preemptions",
          "A victim is in vain if its preemptor was never bound, or was bound elsewhere.",
          .rest = IN_TABLE("preemptions")},
         FEW_ROWS,
         .barred = BARRED("lost_cpu_seconds")},
    };
    const struct query_sheet drains[] = {
        {{"drains", "Drains", "Those that did not finish, and then the slowest.",
          .rest = IN_TABLE("drains")},
         SOME_ROWS,
         .barred = BARRED("duration_ns", "blocked_ns")},
        {{"drain_blockers", "What held up drains", .rest = IN_TABLE("drain_blockers")},
         FEW_ROWS,
         .barred = BARRED("blocked_ns")},
        {{"workloads", "Workload availability",
          "Those left short come first, and then the least available. A workload is degraded with "
          "fewer Ready pods than desired.",
          .rest = IN_TABLE("workloads")},
         SOME_ROWS,
         .barred = BARRED("degraded_ns")},
        {{"node_pools", "Node pools", .rest = IN_TABLE("node_pools")}, FEW_ROWS},
    };

    document_begin_section(subject->document, "drains", "Drains and availability");
    add_sheets(subject, drains, COUNT_OF(drains));
    if (!document_sheet(subject->document, "drains"))
        say(subject, "No node was drained.");
    document_begin_section(subject->document, "preemptions", "Preemptions");
    if (!add_sheets(subject, preemptions, COUNT_OF(preemptions)))
        say(subject, "No pod was preempted.");
}

static void add_commands(const struct subject *subject)
{
    struct document *document = subject->document;
    struct sheet *sheet =
        document_new_sheet(document, (struct sheet){"commands", "Commands", .form = FORM_LISTING,
                                                    .rest = IN_TABLE("invocations")});
    size_t count = 0;

    sheet_add_column(sheet, "line", "Line", COLUMN_PLAIN);
    FOR_EACH_RESULT (row, subject, "commands", ALL_VARIANTS, NULL_CELL) {
        if (++count > MOST_COMMANDS) {
            sheet->rows_left_out++;
            continue;
        }
        sheet_add_text(sheet, document_printf(document, "# %s, in %s", row_text(row, "started_at"),
                                              row_text(row, "directory")));
        sheet_add_text(sheet, document_keep(document, row_text(row, "command"), MOST_TEXT_BYTES));
    }
    document_place_sheet(document, sheet);
}

void add_provenance_sections(const struct subject *subject)
{
    const struct query_sheet settings[] = {
        {{"runs", "Runs"}, 1},
        {{"inputs", "Input files", .folded = true, .rest = IN_TABLE("inputs")},
         SOME_ROWS,
         SCOPE_ALL_RUNS},
        {{"settings", "The first run's scenario", "Without its objects and events.", .folded = true,
          .rest = IN_TABLE("runs")},
         MOST_ROWS,
         SCOPE_ALL_RUNS},
    };

    document_begin_section(subject->document, "limits", "Not modelled");
    say(subject, "Times come from a cost model (model.costs) and are those of no real cluster, "
                 "until schedsim calibrate has fitted the model to one. Utilisation counts "
                 "requests: what containers really use is not simulated.");
    if (!subject_count(subject, "unmodelled_count"))
        say(subject, "The input uses none of the features that schedsim knows it leaves out.");
    subject_add_sheet(subject, &(struct query_sheet){{"notes", "Notes on the input and the runs",
                                                      .rest = IN_TABLE("notes")},
                                                     MOST_ROWS,
                                                     SCOPE_ALL_RUNS});
    document_begin_section(subject->document, "settings", "Settings");
    say(subject, "The same command, input files and version give the same results.");
    add_commands(subject);
    add_sheets(subject, settings, COUNT_OF(settings));
}
