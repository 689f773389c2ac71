#include <inttypes.h>
#include <string.h>

#include "results/summary/explanation_text.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/playing/policies.h"
#include "sim/cli/playing/stored_run.h"

static bool read_question(const struct arguments *arguments, struct explanation *explanation,
                          struct error *error)
{
    const char *pod = arguments_value(arguments, "--pod", NULL);

    if (!pod)
        return error_at(error, (struct origin){"explain"}, "name a pod with --pod NS/NAME");

    const char *slash = strchr(pod, '/');

    explanation->namespace =
        slash ? arena_copy_string(&explanation->arena, pod, (size_t)(slash - pod)) : "default";
    explanation->name = slash ? slash + 1 : pod;
    explanation->attempt_number = 1;
    return arguments_integer(arguments, "--attempt", 1, INT64_MAX, &explanation->attempt_number,
                             error);
}

static struct scenario *plan_from_scenario(const struct arguments *arguments,
                                           struct planned_run *run, struct error *error)
{
    struct scenario *scenario = load_cluster(arguments, error);
    struct plan plan = {0};

    if (scenario && plan_policies(arguments, scenario, &plan, error)) {
        *run = plan.items[0];
        run->variant = NULL; /* it goes with the plan */
        if (plan.releases.count)
            error_at(error, (struct origin){"--release"}, "explain takes one release");
        else if (plan.count > 1)
            error_at(error, (struct origin){"--requeue"}, "explain takes one policy");
    }
    plan_free(&plan);
    return scenario;
}

/* The caller frees the scenario, also after an error. */
static struct scenario *plan_run(const struct arguments *arguments, struct planned_run *run,
                                 struct error *error)
{
    const char *path = arguments->operands.items[0];
    int64_t run_id = 0;

    if (arguments->operands.count > 1 || !file_is_a_database(path)) {
        if (!arguments_have(arguments, "--run"))
            return plan_from_scenario(arguments, run, error);
        error_at(error, (struct origin){path}, "--run needs a results database");
        return NULL;
    }
    for (const struct flag *flag = scenario_flags; flag->name; flag++) {
        if (arguments_have(arguments, flag->name) && strcmp(flag->name, "--plugin") != 0)
            error_at(error, (struct origin){flag->name},
                     "a stored run is played as it was; choose one with --run");
    }
    if (error_is_set(error) || !arguments_integer(arguments, "--run", 1, INT64_MAX, &run_id, error))
        return NULL;
    return stored_run_load(path, run_id, run, error);
}

static bool check_answered(const struct explanation *explanation, struct error *error)
{
    struct origin flag = {"--pod"};

    if (explanation->answered)
        return true;
    if (!explanation->pod_seen)
        return error_at(error, flag, "the run has no pod %s/%s", explanation->namespace,
                        explanation->name);
    if (!explanation->attempts_seen)
        return error_at(error, flag,
                        "%s/%s was never tried: it was placed already, gated, deleted first or for "
                        "another scheduler",
                        explanation->namespace, explanation->name);
    return error_at(error, (struct origin){"--attempt"},
                    "the last attempt of %s/%s was number %" PRId64, explanation->namespace,
                    explanation->name, explanation->attempts_seen);
}

static bool explain(const struct arguments *arguments, struct error *error)
{
    struct explanation explanation = {0};
    struct planned_run run = {0};
    struct notes notes = {0};
    struct text out = {0};
    struct scenario *scenario =
        read_question(arguments, &explanation, error) ? plan_run(arguments, &run, error) : NULL;
    bool answered = scenario && !error_is_set(error) &&
                    explain_run(&run, &explanation, &notes, error) &&
                    check_answered(&explanation, error);

    if (answered && arguments_have(arguments, "--json"))
        explanation_write_json(&explanation, &out);
    else if (answered)
        explanation_write_text(&explanation, arguments_have(arguments, "--all"), &out);
    print_text(&out, stdout);
    print_notes(&notes);
    notes_free(&notes);
    explanation_free(&explanation);
    if (scenario)
        scenario_free(scenario);
    return answered;
}

const struct command explain_command = {
    .name = "explain",
    .operands = "SCENARIO|DB|DUMP...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Show why one attempt ended as it did, node by node",
    .details = "Given a results database, it plays a stored run again up to that attempt.\n",
    .examples = "  schedsim explain scenario.yaml --pod default/web\n"
                "  schedsim explain results.db --run 3 --pod default/web --attempt 2 --json\n",
    .flags = {FLAGS({"--pod", "NS/NAME", "the pod"},
                    {"--attempt", "N", "which of its attempts (default: 1)"},
                    {"--run", "ID", "which run of a database (default: the latest)"},
                    {"--all", NULL, "list every node examined"}, {"--json", NULL, "print JSON"}),
              scenario_flags},
    .run = explain,
};
