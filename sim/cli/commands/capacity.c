#include "sim/questions/capacity/capacity.h"

#include "sim/cli/commands.h"
#include "sim/cli/questions.h"
#include "sim/formats/path.h"
#include "sim/manifests/dumps/dump.h"

/* The room in question is that of the nodes there are. */
static const struct live_options fixed_nodes = {.replaces_unknown_owners = true,
                                                .launches_no_nodes = true};

static void answer_headroom(struct question *question, struct live_cluster *cluster,
                            struct error *error)
{
    const char *path = arguments_value(question->arguments, "--of", NULL);
    const struct value *manifests =
        dump_load(&cluster->arena, path, (struct origin){"--of"}, true, NULL, error);
    struct headroom headroom = {0};

    if (manifests && headroom_measure(cluster, manifests, path, &headroom, error)) {
        headroom_write_json(cluster, &headroom, &question->json);
        headroom_present(cluster, &headroom, &question->document);
    }
    headroom_free(&headroom);
}

static struct scenario *with_config(const struct scenario *scenario, const char *path,
                                    struct error *error)
{
    char *absolute = absolute_path(path);
    struct text setting = {0};

    text_append(&setting, "scheduler.config=");
    text_append_json(&setting, absolute);

    struct scenario *derived = scenario_derive(scenario, NAMES(text_string(&setting)), 1, error);

    text_free(&setting);
    free(absolute);
    return derived;
}

static void compare_with_config(struct question *question, const struct spare_nodes *own,
                                const char *path, struct error *error)
{
    struct planned_run run = question->plan.items[0];
    struct scenario *scenario = with_config(run.scenario, path, error);
    struct spare_nodes spare = {0};
    struct live_cluster cluster;

    if (!scenario)
        return;
    run.scenario = scenario;
    if (question_open_cluster(&run, fixed_nodes, &cluster, error) &&
        spare_nodes_find(&cluster, own->lose, &spare, error)) {
        json_open_object(&question->json, "against");
        spare_nodes_write_json(&cluster, &spare, &question->json);
        json_close_object(&question->json);
        spare_nodes_present_saving(own, &spare, path, &question->document);
    }
    spare_nodes_free(&spare);
    live_cluster_free(&cluster);
    scenario_free(scenario);
}

static void answer_spare(struct question *question, struct live_cluster *cluster,
                         struct error *error)
{
    const char *against = arguments_value(question->arguments, "--against", NULL);
    struct spare_nodes spare = {0};

    if (check_is_possible(cluster, error) &&
        spare_nodes_find(cluster, arguments_value(question->arguments, "--lose", NULL), &spare,
                         error)) {
        spare_nodes_write_json(cluster, &spare, &question->json);
        spare_nodes_present(cluster, &spare, &question->document);
        if (against)
            compare_with_config(question, &spare, against, error);
    }
    spare_nodes_free(&spare);
}

static void answer(struct question *question, struct error *error)
{
    struct live_cluster cluster;

    if (question_open_cluster(question->plan.items, fixed_nodes, &cluster, error)) {
        if (arguments_have(question->arguments, "--spare"))
            answer_spare(question, &cluster, error);
        else
            answer_headroom(question, &cluster, error);
    }
    if (!error_is_set(error))
        question_answer(question, &cluster, error);
    live_cluster_free(&cluster);
}

static bool run_capacity(const struct arguments *arguments, struct error *error)
{
    bool spare = arguments_have(arguments, "--spare");
    struct question question;

    if (spare == arguments_have(arguments, "--of"))
        return error_at(error, (struct origin){"capacity"}, "give either --of FILE or --spare");
    if (!spare && (arguments_have(arguments, "--lose") || arguments_have(arguments, "--against")))
        return error_at(error, (struct origin){"capacity"}, "--lose and --against go with --spare");
    if (question_begin(&question, arguments, false, error) &&
        question_check_one_run(&question, error))
        answer(&question, error);
    question_end(&question);
    return !error_is_set(error);
}

const struct command capacity_command = {
    .name = "capacity",
    .operands = "CLUSTER...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Say how many more pods fit, or which nodes could go",
    .details = CLUSTER_DETAILS,
    .examples = "  schedsim capacity cluster.json --of web.yaml\n"
                "  schedsim capacity cluster.json --spare --lose zone --against bin-packing.yaml\n",
    .flags = {FLAGS({"--of", "FILE", "how many more of this pod, or this workload's, fit"},
                    {"--spare", NULL, "which nodes could go together"},
                    {"--lose", "node|zone|LABEL", "the rest must stand such a loss"},
                    {"--against", "FILE", "compare with this scheduler configuration"}),
              answer_flags, scenario_flags},
    .run = run_capacity,
};
