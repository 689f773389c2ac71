#include "sim/questions/check/check.h"

#include "sim/cluster/api/applying.h"
#include "sim/values/building.h"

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

/* kubectl would fail, and nothing getting worse would be no sign of safety. */
static bool check_nothing_refused(const struct live_cluster *cluster, struct error *error)
{
    FOR_EACH (note, cluster->notes) {
        if (strstr((*note)->text, NOT_APPLIED))
            return error_at(error, (struct origin){(*note)->first_at}, "%s", (*note)->text);
    }
    return true;
}

/* Events are played as a setting, but the user gave this one as a flag. */
static void blame_the_flag(struct error *error)
{
    static const char setting[] = "--set events: ";
    struct error first = *error;

    if (strncmp(first.message, setting, strlen(setting)) != 0)
        return;
    *error = (struct error){0};
    error_at(error, (struct origin){"--apply"}, "%s", first.message + strlen(setting));
}

bool check_apply(struct live_cluster *cluster, const char *path, struct check_outcomes *outcomes,
                 struct error *error)
{
    struct check_outcome outcome = {CHECK_APPLY, path};
    struct health_census census = {0};
    const struct value *event =
        live_cluster_event(cluster, 0, "apply", value_string(&cluster->arena, path));

    health_census_take(&census, cluster, EVERY_WORKLOAD);
    live_cluster_begin_watch(cluster);
    if (live_cluster_play_one(cluster, event, error) && check_nothing_refused(cluster, error)) {
        outcome_judge(&outcome, cluster, &census);
        vector_push(outcomes, outcome);
    }
    health_census_free(&census);
    blame_the_flag(error);
    return !error_is_set(error);
}
