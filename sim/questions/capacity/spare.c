/*
 * Which nodes could go together. The emptiest are tried first, from each zone in turn, and always
 * together with all that were found before, so the answer as a whole has been played. The search is
 * greedy: another set may be larger.
 */
#include "core/api/describe.h"
#include "sim/questions/capacity/removal.h"

/*
 * In a larger cluster the search ends once so many nodes have had to stay for want of room, or once
 * there is room for only so many more in a hundred.
 */
enum { MOST_NODES_ALL_TRIED = 100, MOST_REFUSALS = 4, CLOSE_ENOUGH_PERCENT = 10 };

struct candidate {
    symbol node;
    symbol zone;
    double load;                 /* the larger share of its CPU and memory that is requested */
    size_t rank;                 /* in its zone */
    double room[LOAD_RESOURCES]; /* for pods other than its daemons */
};

struct search {
    struct live_cluster *cluster;
    struct spare_nodes *spare;
    struct removal removal;
    VECTOR(struct candidate) candidates;
    size_t next;   /* the first that is neither removable nor kept */
    size_t stride; /* how many to try next */
    size_t gap;    /* between what could go and what seems too much; 0 if that is not known */
    int refusals;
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

static struct candidate candidate_at(const struct cache *cache, size_t slot)
{
    const struct node_info *info = &cache->nodes.items[slot];
    const struct node_load *load = &cache->loads.items[slot];
    symbol daemon_set = symbol_find(cache->catalog, kind_name(KIND_DAEMON_SET));
    struct candidate candidate = {info->name, labels_get(info->node->labels, SYMBOL_ZONE)};

    for (size_t i = 0; i < LOAD_RESOURCES; i++) {
        candidate.load = MAX(candidate.load, load->requested[i] / MAX(load->allocatable[i], 1));
        candidate.room[i] = load->allocatable[i];
    }
    FOR_EACH (pod, info->pods) {
        if ((*pod)->shape->owner.kind != daemon_set)
            continue;
        candidate.room[LOAD_CPU] -= (double)(*pod)->shape->requests.cpu_milli;
        candidate.room[LOAD_MEMORY] -= (double)(*pod)->shape->requests.memory_bytes;
    }
    return candidate;
}

static void list_candidates(struct search *search)
{
    const struct cache *cache = search->cluster->placement.attempt.cache;

    for (size_t slot = 0; slot < cache->nodes.count; slot++) {
        const struct node *node = cache->nodes.items[slot].node;
        const char *reason = node ? reason_to_keep(search, node) : NULL;

        if (reason)
            vector_push(&search->spare->kept, (struct kept_node){node->name, reason});
        else if (node)
            vector_push(&search->candidates, candidate_at(cache, slot));
    }
    vector_sort(&search->candidates, by_zone_and_load);
    FOR_EACH (candidate, search->candidates) {
        if (candidate != search->candidates.items && candidate[-1].zone == candidate->zone)
            candidate->rank = candidate[-1].rank + 1;
    }
    vector_sort(&search->candidates, by_rank);
}

/* How many of the first candidates could go if pods could be cut into pieces. */
static size_t count_most_spare(const struct search *search)
{
    double free[LOAD_RESOURCES] = {0};
    size_t count = 0;

    FOR_EACH (load, search->cluster->placement.attempt.cache->loads) {
        for (size_t i = 0; i < LOAD_RESOURCES; i++)
            free[i] += MAX(load->allocatable[i] - load->requested[i], 0);
    }
    FOR_EACH (candidate, search->candidates) {
        for (size_t i = 0; i < LOAD_RESOURCES; i++)
            free[i] -= candidate->room[i];
        if (MIN(free[LOAD_CPU], free[LOAD_MEMORY]) < 0)
            break;
        count++;
    }
    return count;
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

/* Returns how many of the next `count` candidates are left. */
static size_t keep_culprits(struct search *search, const struct removal_try *try, size_t count)
{
    size_t first = search->next;

    FOR_EACH (culprit, try->culprits)
        keep(search, (struct kept_node){culprit->node, culprit->reason, .is_suspect = true});
    return count - MIN(search->next - first, count);
}

/*
 * The stride halves its way towards what seems too much, down to one node, and from then on doubles
 * after each success. A try that names its culprits is made again without them.
 */
static void learn_from(struct search *search, const struct removal_try *try, size_t count)
{
    if (!*try->objection) {
        for (size_t i = 0; i < count; i++)
            vector_push(&search->spare->removable, search->candidates.items[search->next++].node);
        search->gap -= MIN(count, search->gap);
        search->stride = search->gap ? search->gap / 2 : count * 2;
    } else if (try->culprits.count) {
        search->stride = keep_culprits(search, try, count);
    } else if (count > 1) {
        search->gap = count;
        search->stride = count / 2;
    } else {
        keep(search,
             (struct kept_node){search->candidates.items[search->next].node, try->objection});
        search->refusals++;
        search->gap = search->stride = 0;
    }
}

/* Luck may favour the bold try. If neither works, the modest one says more. */
static void learn_from_both(struct search *search, const struct removal_try *modest,
                            const struct removal_try *bold)
{
    if (bold->objection && !*bold->objection) {
        learn_from(search, bold, bold->count);
        return;
    }
    learn_from(search, modest, modest->count);
    if (bold->objection && !*modest->objection)
        learn_from(search, bold, bold->count - modest->count);
}

/* Beside each try goes the one that would follow its success, however many processors there are. */
static void take_stride(struct search *search, struct error *error)
{
    struct spare_nodes *spare = search->spare;
    size_t known = spare->removable.count;
    size_t left = search->candidates.count - search->next;
    size_t stride = MIN(MAX(search->stride, 1), left);
    size_t further = search->gap > stride ? (search->gap - stride + 1) / 2 : 1;
    struct removal_try tries[] = {{stride}, {MIN(stride + further, left)}};

    for (size_t i = 0; i < tries[1].count; i++)
        vector_push(&spare->removable, search->candidates.items[search->next + i].node);
    removal_play(&search->removal, known, tries, stride < left ? 2 : 1, error);
    spare->removable.count = known;
    if (!error_is_set(error))
        learn_from_both(search, &tries[0], &tries[1]);
    vector_free(&tries[0].culprits);
    vector_free(&tries[1].culprits);
}

/* Adds the node to those that could go, or gives it its own reason to stay. */
static bool could_go_too(struct search *search, struct kept_node *suspect, struct error *error)
{
    struct spare_nodes *spare = search->spare;
    size_t known = spare->removable.count;
    struct removal_try try = {1};

    vector_push(&spare->removable, suspect->node);
    removal_play(&search->removal, known, &try, 1, error);
    vector_free(&try.culprits);
    if (!error_is_set(error) && !*try.objection)
        return true;
    spare->removable.count = known;
    suspect->reason = try.objection;
    return false;
}

/* A large cluster pays for this only to be sure of "no node could go". */
static void retry_suspects(struct search *search, struct error *error)
{
    struct spare_nodes *spare = search->spare;
    size_t staying = 0;

    FOR_EACH (kept, spare->kept) {
        bool is_worth_a_try = kept->is_suspect && !error_is_set(error) &&
                              !(search->removal.is_hasty && spare->removable.count);

        if (!is_worth_a_try || !could_go_too(search, kept, error))
            spare->kept.items[staying++] = *kept;
    }
    spare->kept.count = staying;
}

static bool is_over(const struct search *search)
{
    size_t found = search->spare->removable.count;

    return search->next == search->candidates.count ||
           (search->removal.is_hasty &&
            (search->refusals >= MOST_REFUSALS ||
             (search->gap && search->gap * PERCENT <= found * CLOSE_ENOUGH_PERCENT)));
}

bool spare_nodes_find(struct live_cluster *cluster, const char *lose, struct spare_nodes *spare,
                      struct error *error)
{
    bool is_large = cluster->placement.attempt.cache->node_count > MOST_NODES_ALL_TRIED;
    struct search search = {cluster, spare, {cluster, spare, .is_hasty = is_large}};

    spare->lose = lose;
    if (removal_prepare(&search.removal, error)) {
        list_candidates(&search);
        search.gap = count_most_spare(&search);
        search.stride = search.gap - search.gap / 8;
    }
    while (!error_is_set(error) && !is_over(&search))
        take_stride(&search, error);
    retry_suspects(&search, error);
    vector_sort(&spare->removable, compare_symbols);
    spare->untried = search.candidates.count - search.next;
    removal_free(&search.removal);
    vector_free(&search.candidates);
    return !error_is_set(error);
}

void spare_nodes_free(struct spare_nodes *spare)
{
    vector_free(&spare->removable);
    vector_free(&spare->kept);
}
