/*
 * Which nodes could go together. The emptiest are tried first, from each zone in turn, and always
 * together with all that were found before, so the answer as a whole has been played. The search is
 * greedy: another set may be larger.
 */
#include "core/api/describe.h"
#include "sim/questions/capacity/removal.h"

/*
 * In a larger cluster the search ends once so many nodes have had to stay for want of room, or once
 * it lacks for a few more in a hundred.
 */
enum { MOST_NODES_ALL_TRIED = 100, MOST_REFUSALS = 4, CLOSE_ENOUGH_PERCENT = 3 };

struct candidate {
    symbol node;
    symbol zone;
    double load; /* the larger share of its CPU and memory that is requested */
    size_t rank; /* in its zone */
};

struct search {
    struct live_cluster *cluster;
    struct spare_nodes *spare;
    struct removal removal;
    VECTOR(struct candidate) candidates;
    size_t next; /* the first that is neither removable nor kept */
};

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
            health_census_of_pod(&search->removal.before, cluster, pod_entry_on_node_at(link));

        if (!health || health_is_of_kind(health, &cluster->catalog, KIND_DAEMON_SET))
            continue;

        if (pod_on_node_at(link)->shape->do_not_disrupt_ns == NEVER &&
            !pod_is_terminal(pod_on_node_at(link))) {
            describe_object(&text, &cluster->catalog, pod_on_node_at(link));
            text_append(&text, " is annotated do-not-disrupt.");
            return live_cluster_keep(cluster, &text);
        }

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

/* Takes the node out of the candidates that are left, if it is still among them. */
static void keep(struct search *search, struct kept_node kept)
{
    struct candidate *left = search->candidates.items + search->next;

    for (size_t i = 0; i < search->candidates.count - search->next; i++) {
        if (left[i].node != kept.node)
            continue;
        memmove(left + 1, left, i * sizeof *left);
        search->next++;
        vector_push(&search->spare->kept, kept);
        return;
    }
}

/* Adds the next candidates to the removable nodes if nothing speaks against it. */
static bool try_to_remove(struct search *search, size_t count, struct error *error)
{
    struct spare_nodes *spare = search->spare;
    size_t known = spare->removable.count;

    for (size_t i = 0; i < count; i++)
        vector_push(&spare->removable, search->candidates.items[search->next + i].node);

    bool removed = removal_try(&search->removal, known, error);

    if (removed)
        search->next += count;
    else
        spare->removable.count = known;
    return removed;
}

/*
 * Halves its way towards the `estimate` or the last failure, down to one node, and from then on
 * doubles its stride after each success. A try that names its culprits is made again without them.
 */
static void search_candidates(struct search *search, size_t estimate, struct error *error)
{
    const struct removal *removal = &search->removal;
    size_t count = search->candidates.count;
    size_t stride = estimate - estimate / 8;
    size_t gap = estimate; /* between what could go, and what seems too much */
    int refusals = 0;

    while (search->next < count && !error_is_set(error)) {
        size_t first = search->next;

        stride = MIN(MAX(stride, 1), count - first);
        if (try_to_remove(search, stride, error)) {
            gap -= MIN(stride, gap);
            stride = gap ? gap / 2 : stride * 2;
        } else if (removal->culprits.count) {
            FOR_EACH (culprit, removal->culprits)
                keep(search, *culprit);
            stride -= search->next - first;
        } else {
            if (stride == 1)
                keep(search,
                     (struct kept_node){search->candidates.items[first].node, removal->objection});
            refusals += stride == 1;
            if (removal->gives_up_early &&
                (refusals == MOST_REFUSALS ||
                 stride * 100 <= search->spare->removable.count * CLOSE_ENOUGH_PERCENT))
                break;
            gap = stride == 1 ? 0 : stride;
            stride /= 2;
        }
    }
    search->spare->untried = count - search->next;
}

bool spare_nodes_find(struct live_cluster *cluster, const char *lose, struct spare_nodes *spare,
                      struct error *error)
{
    bool is_large = cluster->placement.attempt.cache->node_count > MOST_NODES_ALL_TRIED;
    struct search search = {cluster, spare, {cluster, spare, .gives_up_early = is_large}};

    spare->lose = lose;
    if (removal_prepare(&search.removal, error))
        search_candidates(&search, list_candidates(&search), error);
    removal_free(&search.removal);
    vector_free(&search.candidates);
    return !error_is_set(error);
}

void spare_nodes_free(struct spare_nodes *spare)
{
    vector_free(&spare->removable);
    vector_free(&spare->kept);
}
