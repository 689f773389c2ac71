#include "sim/questions/capacity/removal.h"

#include "core/api/describe.h"
#include "core/base/hash.h"

enum { MOST_FAILED_ATTEMPTS = 1000 };

static uint64_t key_of(const struct problem *problem)
{
    return hash_string(problem->workload) + problem->type;
}

static void tell_objection(const struct problem *problem, const char *lost, struct text *text)
{
    problem_tell_effect(problem, text);
    if (lost)
        text_printf(text, " if %s is lost too", lost);
    text_printf(text, ": %s", problem->cause);
}

static bool object_to_losses(struct removal *removal, struct text *objection, struct error *error)
{
    struct check_outcomes losses = {0};

    /* With no such domain left, the last one's nodes are what is being removed. */
    if (!check_lose(removal->cluster, removal->spare->lose, &losses, error)) {
        text_append(objection, "no other node would be left to stand a loss.");
        *error = error->status == EXIT_BAD_INPUT ? (struct error){0} : *error;
    }
    FOR_EACH (loss, losses) {
        FOR_EACH (problem, loss->problems) {
            const struct problem *known = map_get(&removal->tolerated, key_of(problem));

            if (!objection->count && (!known || problem->missing > known->missing))
                tell_objection(problem, loss->subject, objection);
        }
    }
    return !error_is_set(error);
}

static uint64_t hash_of_workload(const struct catalog *catalog, const struct health *health)
{
    struct text name = {0};

    describe_workload(&name, catalog, health, '/');

    uint64_t hash = hash_string(text_string(&name));

    text_free(&name);
    return hash;
}

/* Maps each workload with a pod on the new nodes to the last of them, and each such pod to its own.
 */
static void map_hosts(struct removal *removal, struct map *hosts)
{
    struct live_cluster *cluster = removal->cluster;

    for (size_t i = removal->first_new; i < removal->spare->removable.count; i++) {
        symbol *node = &removal->spare->removable.items[i];

        LIST_FOR_EACH (link, api_pods_on_node(cluster->world->api, *node)) {
            const struct health *health =
                health_census_of_pod(&removal->before, cluster, pod_entry_on_node_at(link));

            if (!health)
                continue;

            uint64_t workload = hash_of_workload(&cluster->catalog, health);

            map_put(hosts, workload, node);
            map_put(hosts, workload ^ hash_string(pod_on_node_at(link)->meta.name), node);
        }
    }
}

/* Whether some node would take the pod if it only had more room. */
static bool lacks_only_room(struct placement *placement, const struct pod *pod)
{
    struct survey survey = {0};
    bool found = false;

    if (placement_begin(placement, pod))
        survey_nodes(placement, &survey);
    FOR_EACH (group, survey) {
        bool only_room = true;

        FOR_EACH (refusal, group->refusals)
            only_room &= refusal->obstacle == OBSTACLE_RESOURCE;
        found |= only_room;
    }
    survey_free(&survey);
    return found;
}

/* A StatefulSet makes no pod while an earlier one waits, and each might be the next to. */
static void blame_later_pods(struct live_cluster *cluster, const struct health *health,
                             const struct map *hosts, struct removal_try *try)
{
    uint64_t workload = hash_of_workload(&cluster->catalog, health);
    const char *reason = try->culprits.items[try->culprits.count - 1].reason;
    struct text name = {0};

    for (int32_t ordinal = 0; ordinal < health->desired; ordinal++) {
        text_clear(&name);
        text_printf(&name, "%s-%d", health->name, ordinal);

        const symbol *host = map_get(hosts, workload ^ hash_string(name.items));

        if (host &&
            !store_get(api_store(cluster->world->api), KIND_POD, health->namespace, name.items))
            vector_push(&try->culprits, (struct kept_node){*host, reason});
    }
    text_free(&name);
}

/* Leaves no culprit unless every workload that is short has one. */
static void find_culprits(struct removal *removal, const struct check_outcome *outcome,
                          const struct map *hosts, struct removal_try *try)
{
    struct live_cluster *cluster = removal->cluster;
    struct health_census after = {0};
    struct map by_name = {0};

    health_census_take(&after, cluster, TROUBLED_WORKLOADS);
    FOR_EACH (health, after)
        map_put(&by_name, hash_of_workload(&cluster->catalog, *health), *health);
    FOR_EACH (problem, outcome->problems) {
        if (problem->type != PROBLEM_SHORT)
            continue;

        uint64_t workload = hash_string(problem->workload);
        const struct health *health = map_get(&by_name, workload);
        const struct pod *pod = health ? health->first_pending : NULL;
        const symbol *own = pod ? map_get(hosts, workload ^ hash_string(pod->meta.name)) : NULL;
        const symbol *host = own ? own : map_get(hosts, workload);
        struct text reason = {0};

        if (!pod || !host || lacks_only_room(&cluster->placement, pod)) {
            try->culprits.count = 0;
            break;
        }
        text_append(&reason, "if it goes with others that were tried, ");
        tell_objection(problem, NULL, &reason);
        vector_push(&try->culprits, (struct kept_node){*host, live_cluster_keep(cluster, &reason)});
        if (own && removal->is_hasty)
            blame_later_pods(cluster, health, hosts, try);
    }
    map_free(&by_name);
    health_census_free(&after);
}

static void write_reply(struct reply *reply, const char *objection, const struct removal_try *try)
{
    reply_write_string(reply, objection);
    reply_write_number(reply, (int64_t)try->culprits.count);
    FOR_EACH (culprit, try->culprits) {
        reply_write_number(reply, culprit->node);
        reply_write_string(reply, culprit->reason);
    }
}

/* Pods that fill the other nodes to the brim may do so in one order only, which nobody can count
 * on. */
static size_t orders_to_play(const struct removal *removal)
{
    return removal->is_hasty ? 1 : 2;
}

static void lose_nodes(const struct removal *removal, bool in_reverse)
{
    VECTOR(symbol) nodes = {0};

    FOR_EACH (node, removal->spare->removable)
        vector_push(&nodes, *node);
    vector_sort(&nodes, compare_symbols);
    for (size_t i = 0; in_reverse && i < nodes.count / 2; i++) {
        symbol first = nodes.items[i];

        nodes.items[i] = nodes.items[nodes.count - 1 - i];
        nodes.items[nodes.count - 1 - i] = first;
    }
    live_cluster_lose(removal->cluster, nodes.items, nodes.count);
    vector_free(&nodes);
}

/* Nodes would be drained, so a moment without pods is no objection. */
static bool play_removal(void *context, size_t index, struct reply *reply, struct error *error)
{
    struct removal *removal = context;
    struct live_cluster *cluster = removal->cluster;
    struct check_outcome outcome = {CHECK_LOSE, ""};
    struct text objection = {0};
    struct removal_try *try = &removal->tries[index / orders_to_play(removal)];
    struct map hosts = {0};

    removal->spare->removable.count = removal->first_new + try->count;
    if (removal->spare->removable.count == cluster->placement.attempt.cache->node_count) {
        write_reply(reply, "it is the last node.", try);
        return true;
    }
    map_hosts(removal, &hosts);
    cluster->failures_left = removal->is_hasty ? MOST_FAILED_ATTEMPTS : 0;
    lose_nodes(removal, index % orders_to_play(removal));
    if (!live_cluster_settle(cluster, error))
        return false;
    cluster->failures_left = 0;
    if (cluster->last_refused) {
        describe_object(&objection, &cluster->catalog, cluster->last_refused);
        text_append(&objection, " would fit nowhere: ");
        tell_why_pending(cluster, cluster->last_refused, false, &(struct survey){0}, &objection);
    } else {
        outcome_judge(&outcome, cluster, &removal->before);
        find_culprits(removal, &outcome, &hosts, try);
    }
    FOR_EACH (problem, outcome.problems) {
        if (problem->type == PROBLEM_SHORT && !objection.count)
            tell_objection(problem, NULL, &objection);
    }
    if (!objection.count && removal->spare->lose && !object_to_losses(removal, &objection, error))
        return false;
    write_reply(reply, text_string(&objection), try);
    return true;
}

static void receive_objection(void *context, size_t index, struct reply *reply)
{
    struct removal *removal = context;
    struct removal_try *try = &removal->tries[index / orders_to_play(removal)];
    struct arena *arena = &removal->cluster->arena;

    if (try->objection && *try->objection)
        return;
    try->objection = cause_on_one_line(arena, reply_read_string(reply));
    for (int64_t left = reply_read_number(reply); left; left--) {
        struct kept_node culprit = {(symbol)reply_read_number(reply)};

        culprit.reason = cause_on_one_line(arena, reply_read_string(reply));
        vector_push(&try->culprits, culprit);
    }
}

void removal_play(struct removal *removal, size_t first_new, struct removal_try *tries,
                  size_t count, struct error *error)
{
    removal->first_new = first_new;
    removal->tries = tries;
    fork_what_ifs(&(struct what_ifs){count * orders_to_play(removal), play_removal,
                                     receive_objection, removal},
                  error);
}

static bool learn_losses(struct removal *removal, struct error *error)
{
    struct map workloads = {0};

    if (!check_lose(removal->cluster, removal->spare->lose, &removal->losses, error))
        return false;
    FOR_EACH (loss, removal->losses) {
        FOR_EACH (problem, loss->problems) {
            const struct problem *known = map_get(&removal->tolerated, key_of(problem));

            if (!known || problem->missing > known->missing)
                map_put(&removal->tolerated, key_of(problem), problem);
            map_put(&workloads, hash_string(problem->workload), problem);
        }
    }
    removal->spare->already_at_risk = workloads.count;
    map_free(&workloads);
    return true;
}

bool removal_prepare(struct removal *removal, struct error *error)
{
    live_cluster_warm_up(removal->cluster);
    if (removal->spare->lose && !learn_losses(removal, error))
        return false;
    health_census_take(&removal->before, removal->cluster, EVERY_WORKLOAD);
    live_cluster_begin_watch(removal->cluster);
    return true;
}

void removal_free(struct removal *removal)
{
    health_census_free(&removal->before);
    outcomes_free(&removal->losses);
    map_free(&removal->tolerated);
}
