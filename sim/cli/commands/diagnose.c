#include "sim/cli/commands.h"
#include "sim/cli/questions.h"
#include "sim/questions/diagnose/diagnosis.h"

static void answer(struct question *question, struct error *error)
{
    struct live_cluster cluster;
    struct diagnosis diagnosis = {0};

    if (question_open_cluster(question->plan.items, (struct live_options){0}, &cluster, error) &&
        diagnose(&cluster, arguments_value(question->arguments, "--pod", NULL), &diagnosis,
                 error)) {
        diagnosis_write_json(&cluster, &diagnosis, &question->json);
        diagnosis_present(&cluster, &diagnosis, &question->document);
        question_answer(question, &cluster, error);
    }
    diagnosis_free(&diagnosis);
    live_cluster_free(&cluster);
}

static bool run_diagnose(const struct arguments *arguments, struct error *error)
{
    struct question question;

    if (question_begin(&question, arguments, false, error) &&
        question_check_one_run(&question, error))
        answer(&question, error);
    question_end(&question);
    return !error_is_set(error);
}

const struct command diagnose_command = {
    .name = "diagnose",
    .operands = "CLUSTER...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Say why pods stay pending, and try what would fix it",
    .details = CLUSTER_DETAILS "The cluster settles first. Each fix has been played on it.\n",
    .examples = "  schedsim diagnose cluster.json\n"
                "  schedsim diagnose cluster.json new-app.yaml --pod shop/web-1 --json\n",
    .flags = {FLAGS({"--pod", "NS/NAME", "only this pod, and those like it"}), answer_flags,
              scenario_flags},
    .run = run_diagnose,
};
