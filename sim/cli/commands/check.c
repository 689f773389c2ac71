#include "sim/questions/check/check.h"

#include "sim/cli/commands.h"
#include "sim/cli/questions.h"

static bool run_checks(const struct arguments *arguments, struct checked_cluster *checked,
                       struct error *error)
{
    struct live_cluster *cluster = &checked->cluster;
    struct health_census at_first = {0};
    struct words files = {0};
    struct words domains = {0};
    bool ok = check_is_possible(cluster, error);

    arguments_values(arguments, "--apply", &files);
    arguments_values(arguments, "--lose", &domains);
    health_census_take(&at_first, cluster, TROUBLED_WORKLOADS);
    FOR_EACH (path, files)
        ok = ok && check_apply(cluster, *path, &checked->outcomes, error);
    if (ok)
        outcome_list_standing(&checked->standing, cluster, &at_first);
    FOR_EACH (by, domains)
        ok = ok && check_lose(cluster, *by, &checked->outcomes, error);
    health_census_free(&at_first);
    vector_free(&files);
    vector_free(&domains);
    return ok && (!arguments_have(arguments, "--drain") ||
                  check_drain(cluster, &checked->outcomes, error));
}

static void answer(struct question *question, struct error *error)
{
    struct check_report report = {0};

    for (size_t i = 0; i < question->plan.count && !error_is_set(error); i++) {
        const struct planned_run *run = &question->plan.items[i];
        struct checked_cluster *checked = NEW(struct checked_cluster);

        vector_push(&report, checked);
        checked->release = question->plan.count > 1 ? run->variant : NULL;
        if (question_open_cluster(run, (struct live_options){.replaces_unknown_owners = true},
                                  &checked->cluster, error))
            run_checks(question->arguments, checked, error);
    }
    if (report.count && !error_is_set(error)) {
        check_write_json(&report, &question->json);
        check_write_junit(&report, &question->junit);
        check_present(&report, &question->document);
        if (question_answer(question, &report.items[0]->cluster, error) &&
            check_count_problems(&report))
            error->status = EXIT_FINDING;
    }
    FOR_EACH (checked, report)
        checked_cluster_destroy(*checked);
    vector_free(&report);
}

static bool run_check(const struct arguments *arguments, struct error *error)
{
    struct question question;

    if (!arguments_have(arguments, "--apply") && !arguments_have(arguments, "--lose") &&
        !arguments_have(arguments, "--drain"))
        return error_at(error, (struct origin){"check"},
                        "say what to check: --apply FILE, --lose node, --lose zone or --drain");
    if (question_begin(&question, arguments, true, error))
        answer(&question, error);
    question_end(&question);
    return !error_is_set(error);
}

const struct command check_command = {
    .name = "check",
    .operands = "CLUSTER...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Say whether a rollout, a lost node or zone, or an upgrade is safe",
    .details = CLUSTER_DETAILS
    "The files are applied first. Only what gets worse is a finding, and any finding\n"
    "makes the exit status 3. `-o FILE.xml` writes JUnit.\n",
    .examples = "  schedsim check cluster.json --apply web.yaml --lose zone\n"
                "  schedsim check cluster.json --drain -o junit.xml -o comment.md\n",
    .flags = {FLAGS({"--apply", "FILE", "apply these manifests, as kubectl would", true},
                    {"--lose", "node|zone|LABEL", "lose each node, or each domain, in turn", true},
                    {"--drain", NULL, "drain the nodes one after another"}),
              answer_flags, scenario_flags},
    .run = run_check,
};
