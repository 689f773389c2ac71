#include "sim/questions/check/check.h"

bool check_is_possible(const struct live_cluster *cluster, struct error *error)
{
    const struct world *world = cluster->world;

    if (!world->model.controllers || !world->model.kubelet)
        return error_at(error, value_origin(value_get(world->scenario, "model")),
                        "this question needs model.controllers and model.kubelet");
    if (!api_store(world->api)->of_kind[KIND_NODE].count)
        return error_at(error, (struct origin){0},
                        "the input has no nodes; add the output of `kubectl get nodes -o json`");
    return true;
}

size_t check_count_problems(const struct check_report *report)
{
    size_t count = 0;

    FOR_EACH (checked, *report) {
        FOR_EACH (outcome, (*checked)->outcomes)
            count += outcome->problems.count;
    }
    return count;
}

void checked_cluster_destroy(struct checked_cluster *checked)
{
    outcomes_free(&checked->outcomes);
    outcome_free(&checked->standing);
    live_cluster_free(&checked->cluster);
    free(checked);
}
