#include <string.h>

#include "core/base/clock.h"
#include "results/report/findings/finders.h"
#include "results/report/findings/phrases.h"
#include "results/text/places.h"

/* As long as a pod may be left in the pool without a retry. */
#define STARVING_NS (5 * MINUTE_NS)

const char *describe_waiter(const struct subject *subject, sqlite3_stmt *row)
{
    double created_ns = row_real(row, "created_ns");
    enum place place = 0;

    while (place + 1 < PLACE_COUNT && strcmp(place_name(place), row_text(row, "place")) != 0)
        place++;

    /* A StatefulSet's pod has the name of the one that it replaces. */
    const char *pod = WORDS(
        "%s%s", row_text(row, "pod"),
        created_ns >= (double)SECOND_NS ? WORDS(", created at %s,", DURATION(created_ns)) : "");

    if (*row_text(row, "hold"))
        return WORDS("%s was not admitted: %s.", pod, row_text(row, "hold"));
    if (*row_text(row, "message"))
        return WORDS("%s got no node. The scheduler last said: %s", pod, row_text(row, "message"));
    return WORDS(
        "%s got no node. For most of %s it was %s.", pod, DURATION(row_real(row, "wait_ns")),
        place == PLACE_GATED && *row_text(row, "pod_group")
            ? WORDS("held until its group %s could be scheduled", row_text(row, "pod_group"))
            : place_meaning(place));
}

static void describe_pending(const struct subject *subject, sqlite3_stmt *row,
                             struct finding *finding)
{
    double pods = row_real(row, "most");
    const char *where = in_runs_of(subject, row);
    bool has_owner = !row_is_null(row, "name");
    const char *who = has_owner ? WORDS("%s of %s %s", counted(subject, pods, "pod"),
                                        row_text(row, "kind"), row_text(row, "label"))
                      : pods > 1
                          ? WORDS("%s like %s", counted(subject, pods, "pod"), row_text(row, "pod"))
                          : WORDS("Pod %s", row_text(row, "pod"));

    finding->subject =
        WORDS("%s/%s", has_owner ? row_text(row, "kind") : "Pod", row_text(row, "label"));
    finding->headline = WORDS("%s%s %s%s%s.", row_integer(row, "varies") ? "Up to " : "", who,
                              finding->severity == SEVERITY_PROBLEM ? "never ran" : "stayed gated",
                              *where ? "," : "", where);
    finding->cause = describe_waiter(subject, row);
    suggest_why(subject, row, finding);
}

static void find_abandoned_pods(const struct subject *subject)
{
    FOR_FIRST_RESULT (row, subject, "abandoned", ALL_VARIANTS, NULL_CELL) {
        struct finding finding = {SEVERITY_WARNING, .section = "waits"};
        double pods = row_real(row, "most");

        finding.subject = WORDS("Pod/%s", row_text(row, "pod"));
        finding.headline =
            WORDS("%s%s waited in vain, and %s deleted without having run%s.",
                  row_integer(row, "varies") ? "Up to " : "", counted(subject, pods, "pod"),
                  pods == 1 ? "was" : "were", in_runs_of(subject, row));
        finding.cause = describe_waiter(subject, row);
        suggest_why(subject, row, &finding);
        document_add_finding(subject->document, finding);
    }
}

void find_unplaced_pods(const struct subject *subject)
{
    static const struct finding_kind kinds[] = {
        {"pending", false, SEVERITY_PROBLEM, "waits", describe_pending,
         "Groups of pods that never ran", "pods"},
        {"pending", true, SEVERITY_WARNING, "waits", describe_pending,
         "Groups of pods that stayed gated", "pods"},
    };
    size_t worst = worst_in(subject, "pods_stuck");

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        add_findings_of_kind(subject, &kinds[i]);
    if (worst != ALL_VARIANTS && subject_count(subject, "summary_run_count"))
        ADD_FINDING(SEVERITY_PROBLEM, .section = "waits",
                    .headline =
                        WORDS("%s never ran%s.",
                              counted(subject, subject_mean(subject, worst, "pods_stuck"), "pod"),
                              under(subject, worst)),
                    .next_step = "To learn which and why, play it again with --record attempts.");
    find_abandoned_pods(subject);
}

void find_starvation(const struct subject *subject)
{
    FOR_FIRST_RESULT (row, subject, "starved", ALL_VARIANTS, INTEGER_CELL(STARVING_NS)) {
        struct finding finding = {SEVERITY_WARNING, .section = "waits"};
        const char *pod = row_text(row, "pod");

        finding.subject = WORDS("Pod/%s", pod);
        finding.headline =
            WORDS("%s starved%s: %s waited %s for a node, while half of all waited at most %s.",
                  counted(subject, row_real(row, "pods"), "pod"), in_run_of(subject, row), pod,
                  DURATION(row_real(row, "wait_ns")), DURATION(row_real(row, "median_ns")));
        if (*row_text(row, "rejectors") && *row_text(row, "woken_by"))
            finding.cause = WORDS("It was last rejected by %s, and then woken by %s.",
                                  row_text(row, "rejectors"), row_text(row, "woken_by"));
        suggest_why(subject, row, &finding);
        document_add_finding(subject->document, finding);
    }
}
