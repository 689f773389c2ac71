/*
 * Which nodes could go together. The emptiest are tried first, from each zone in turn, and always
 * together with all that were found before, so the answer as a whole has been played. The search is
 * greedy: another set may be larger.
 */
#include "core/api/describe.h"
#include "core/base/hash.h"
#include "sim/questions/capacity/capacity.h"

/*
 * In a larger cluster a removal is given up as soon as a pod fits nowhere, although preemption
 * might still work it out, and the search ends once so many nodes have had to stay.
 */
enum { MOST_NODES_ALL_TRIED = 100, MOST_REFUSALS = 4 };

struct candidate {
    symbol node;
    symbol zone;
    double load; /* the larger share of its CPU and memory that is requested */
    size_t rank; /* in its zone */
};

struct search {
    struct live_cluster *cluster;
    struct spare_nodes *spare;
    struct health_census before;
    struct check_outcomes losses; /* with every node */
    struct map tolerated;         /* the worst problem among those, by workload and type */
    VECTOR(struct candidate) candidates;
    bool is_thorough;
    const char *objection; /* to the last set that was tried; empty if there is none */
};

static uint64_t key_of(const struct problem *problem)
{
    return hash_string(problem->workload) + problem->type;
}

static void tell_objection(const struct problem *problem, const char *lost, struct text *text)
{
    int kind_length = (int)strcspn(problem->workload, "/");

    text_printf(text, "%.*s %s %s%s%s%s: %s", kind_length, problem->workload,
                problem->workload + kind_length + 1, problem->effect, lost ? " if " : "",
                lost ? lost : "", lost ? " is lost too" : "", problem->cause);
}

static bool object_to_losses(struct search *search, struct text *objection, struct error *error)
{
    struct check_outcomes losses = {0};

    /* With no such domain left, the last one's nodes are what is being removed. */
    if (!check_lose(search->cluster, search->spare->lose, &losses, error)) {
        text_append(objection, "no other node would be left to stand a loss.");
        *error = error->status == EXIT_BAD_INPUT ? (struct error){0} : *error;
    }
    FOR_EACH (loss, losses) {
        FOR_EACH (problem, loss->problems) {
            const struct problem *known = map_get(&search->tolerated, key_of(problem));

            if (!objection->count && (!known || problem->missing > known->missing))
                tell_objection(problem, loss->subject, objection);
        }
    }
    return !error_is_set(error);
}

/* Nodes would be drained, so a moment without pods is no objection. */
static bool play_removal(void *context, size_t index, struct reply *reply, struct error *error)
{
    struct search *search = context;
    struct live_cluster *cluster = search->cluster;
    struct check_outcome outcome = {CHECK_LOSE, ""};
    struct text objection = {0};

    (void)index;
    cluster->stops_at_refusal = !search->is_thorough;
    live_cluster_lose(cluster, search->spare->removable.items, search->spare->removable.count);
    if (!live_cluster_settle(cluster, error))
        return false;
    cluster->stops_at_refusal = false;
    if (cluster->first_refused) {
        describe_object(&objection, &cluster->catalog, cluster->first_refused);
        text_append(&objection, " would fit nowhere: ");
        tell_why_pending(cluster, cluster->first_refused, false, &(struct survey){0}, &objection);
    } else {
        outcome_judge(&outcome, cluster, &search->before);
    }
    FOR_EACH (problem, outcome.problems) {
        if (problem->type == PROBLEM_SHORT && !objection.count)
            tell_objection(problem, NULL, &objection);
    }
    if (!objection.count && search->spare->lose && !object_to_losses(search, &objection, error))
        return false;
    reply_write_string(reply, text_string(&objection));
    return true;
}

static void receive_objection(void *context, size_t index, struct reply *reply)
{
    struct search *search = context;

    (void)index;
    search->objection = cause_on_one_line(&search->cluster->arena, reply_read_string(reply));
}

/* Adds the candidates to the removable nodes if nothing speaks against it. */
static bool try_to_remove(struct search *search, size_t first, size_t count, struct error *error)
{
    struct spare_nodes *spare = search->spare;

    for (size_t i = first; i < first + count; i++)
        vector_push(&spare->removable, search->candidates.items[i].node);
    search->objection = "it is the last node.";
    if (spare->removable.count < search->cluster->placement.attempt.cache->node_count)
        fork_what_ifs(&(struct what_ifs){1, play_removal, receive_objection, search}, error);
    if (*search->objection)
        spare->removable.count -= count;
    return !*search->objection;
}

/* Whether every other node is closed to the pod, as by a local volume. */
static bool is_pinned(struct placement *placement, const struct pod *pod)
{
    const struct pod_shape *shape = pod->shape;

    if (!shape->volumes.count && !shape->node_selector.count &&
        !shape->node_affinity.required.count)
        return false;

    struct pod *waiting = pod_new(pod->meta.name, shape_retain(shape));
    struct refusal_list refusals = {0};
    bool pinned = placement_begin(placement, waiting);
    const struct slot_list *slots = pinned ? placement_nodes(placement) : NULL;

    for (size_t i = 0; pinned && i < slots->count; i++) {
        if (placement->attempt.cache->nodes.items[slots->items[i]].name == pod->node)
            continue;
        placement_refusals(placement, slots->items[i], &refusals, NULL);
        pinned = false;
        FOR_EACH (refusal, refusals)
            pinned |= obstacle_closes_node(refusal->obstacle);
    }
    vector_free(&refusals);
    object_release(waiting);
    return pinned;
}

/* Why the node is not even tried, or NULL. */
static const char *reason_to_keep(struct search *search, const struct node *node)
{
    static const char *const roles[] = {"node-role.kubernetes.io/control-plane",
                                        "node-role.kubernetes.io/master"};
    struct live_cluster *cluster = search->cluster;
    struct text text = {0};

    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        if (labels_get(node->labels, symbol_intern(&cluster->catalog, roles[i])) != SYMBOL_ABSENT)
            return "it is part of the control plane.";
    }
    LIST_FOR_EACH (link, api_pods_on_node(cluster->world->api, node->name)) {
        const struct health *health =
            health_census_of_pod(&search->before, cluster, pod_entry_on_node_at(link));

        if (!health || health_is_of_kind(health, &cluster->catalog, KIND_DAEMON_SET))
            continue;

        bool is_lone = health_is_of_kind(health, &cluster->catalog, KIND_POD);

        if (is_lone || (!pod_is_terminal(pod_on_node_at(link)) &&
                        is_pinned(&cluster->placement, pod_on_node_at(link)))) {
            describe_object(&text, &cluster->catalog, pod_on_node_at(link));
            text_append(&text, is_lone ? " has no controller to replace it."
                                       : " can run on no other node.");
            return live_cluster_keep(cluster, &text);
        }
    }
    return NULL;
}

static int by_zone_and_load(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;

    if (a->zone != b->zone)
        return COMPARE(a->zone, b->zone);
    return a->load != b->load ? COMPARE(a->load, b->load) : COMPARE(a->node, b->node);
}

static int by_rank(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;

    if (a->rank != b->rank)
        return COMPARE(a->rank, b->rank);
    return a->load != b->load ? COMPARE(a->load, b->load) : COMPARE(a->node, b->node);
}

/* Returns about how many nodes hold what is free of the scarcer resource. */
static size_t list_candidates(struct search *search)
{
    const struct cache *cache = search->cluster->placement.attempt.cache;
    double free_nodes[LOAD_RESOURCES] = {0};

    for (size_t slot = 0; slot < cache->nodes.count; slot++) {
        const struct node *node = cache->nodes.items[slot].node;
        const struct node_load *load = &cache->loads.items[slot];
        const char *reason = node ? reason_to_keep(search, node) : NULL;
        double fullest = 0;

        for (size_t i = 0; node && i < LOAD_RESOURCES; i++) {
            double share = load->requested[i] / MAX(load->allocatable[i], 1);

            fullest = MAX(fullest, share);
            free_nodes[i] += MAX(1 - share, 0);
        }
        if (reason)
            vector_push(&search->spare->kept, (struct kept_node){node->name, reason});
        else if (node)
            vector_push(
                &search->candidates,
                (struct candidate){node->name, labels_get(node->labels, SYMBOL_ZONE), fullest});
    }
    vector_sort(&search->candidates, by_zone_and_load);
    FOR_EACH (candidate, search->candidates) {
        if (candidate != search->candidates.items && candidate[-1].zone == candidate->zone)
            candidate->rank = candidate[-1].rank + 1;
    }
    vector_sort(&search->candidates, by_rank);
    return (size_t)MIN(free_nodes[LOAD_CPU], free_nodes[LOAD_MEMORY]);
}

static bool learn_losses(struct search *search, struct error *error)
{
    struct map workloads = {0};

    if (!check_lose(search->cluster, search->spare->lose, &search->losses, error))
        return false;
    FOR_EACH (loss, search->losses) {
        FOR_EACH (problem, loss->problems) {
            const struct problem *known = map_get(&search->tolerated, key_of(problem));

            if (!known || problem->missing > known->missing)
                map_put(&search->tolerated, key_of(problem), problem);
            map_put(&workloads, hash_string(problem->workload), problem);
        }
    }
    search->spare->already_at_risk = workloads.count;
    map_free(&workloads);
    return true;
}

/* Halves its stride down to one node, and from then on doubles it after each success. */
static void search_candidates(struct search *search, size_t stride, struct error *error)
{
    size_t count = search->candidates.count;
    size_t next = 0;
    bool narrowing = true;

    for (int refusals = 0; next < count && !error_is_set(error) &&
                           (refusals < MOST_REFUSALS || search->is_thorough);) {
        stride = MIN(MAX(stride, 1), count - next);

        bool removed = try_to_remove(search, next, stride, error);

        if (!removed && stride == 1)
            vector_push(&search->spare->kept,
                        (struct kept_node){search->candidates.items[next].node, search->objection});
        refusals += !removed && stride == 1;
        next += removed || stride == 1 ? stride : 0;
        narrowing &= stride > 1;
        stride = removed && !narrowing ? stride * 2 : stride / 2;
    }
    search->spare->untried = count - next;
}

bool spare_nodes_find(struct live_cluster *cluster, const char *lose, struct spare_nodes *spare,
                      struct error *error)
{
    struct search search = {cluster, spare};

    spare->lose = lose;
    search.is_thorough = cluster->placement.attempt.cache->node_count <= MOST_NODES_ALL_TRIED;
    live_cluster_warm_up(cluster);
    if (!lose || learn_losses(&search, error)) {
        health_census_take(&search.before, cluster);
        live_cluster_begin_watch(cluster);
        search_candidates(&search, (list_candidates(&search) + 1) / 2, error);
    }
    health_census_free(&search.before);
    outcomes_free(&search.losses);
    map_free(&search.tolerated);
    vector_free(&search.candidates);
    return !error_is_set(error);
}

void spare_nodes_free(struct spare_nodes *spare)
{
    vector_free(&spare->removable);
    vector_free(&spare->kept);
}
