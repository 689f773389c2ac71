#include "sim/controllers/karpenter/packing.h"

#include "sim/controllers/karpenter/candidates.h"

/* A pod, with what it is sorted by. */
struct seeker {
    int64_t cpu_milli;
    int64_t memory_bytes;
    int64_t created_ns;
    const struct pod *pod;
    struct kin *kin;
};

struct seekers {
    VECTOR_OF(struct seeker);
};

struct kins {
    VECTOR_OF(struct kin *);
};

static double room_in(const struct node_load *load, size_t resource)
{
    return load->allocatable[resource] - load->requested[resource];
}

static void add_destinations(struct fleet *fleet, enum node_stage stage, bool only_settled,
                             struct destinations *destinations)
{
    FOR_EACH (node, fleet->nodes) {
        if ((*node)->stage != stage || (only_settled && settled_ns(*node) > fleet_now_ns(fleet)))
            continue;

        const struct node_load *load = &fleet->snapshot->cache.loads.items[(*node)->slot];

        vector_push(
            destinations,
            (struct destination){{room_in(load, LOAD_CPU), room_in(load, LOAD_MEMORY)}, *node});
    }
}

void destinations_list(struct fleet *fleet, bool only_settled, struct destinations *destinations)
{
    destinations->count = 0;
    add_destinations(fleet, NODE_RUNNING, only_settled, destinations);
    add_destinations(fleet, NODE_BOOTING, false, destinations);
}

static int by_size(const void *left, const void *right)
{
    const struct seeker *a = left;
    const struct seeker *b = right;

    if (a->cpu_milli != b->cpu_milli)
        return COMPARE(b->cpu_milli, a->cpu_milli);
    if (a->memory_bytes != b->memory_bytes)
        return COMPARE(b->memory_bytes, a->memory_bytes);
    return a->created_ns != b->created_ns ? COMPARE(a->created_ns, b->created_ns)
                                          : COMPARE(a->pod->meta.uid, b->pod->meta.uid);
}

static struct fleet_node *find_node(struct packing *packing, struct probe *probe)
{
    struct snapshot *snapshot = packing->fleet->snapshot;
    const struct destinations *destinations = packing->destinations;
    const struct node_load *loads = snapshot->cache.loads.items;
    double cpu = (double)probe->pod->shape->requests.cpu_milli;
    double memory = (double)probe->pod->shape->requests.memory_bytes;
    bool has_begun = false;
    size_t next = probe->passed_nodes;

    for (; next < destinations->count; next++) {
        const struct destination *destination = &destinations->items[next];

        /* Most nodes are too full to be worth the filters' time. */
        if ((cpu > destination->room[LOAD_CPU]) | (memory > destination->room[LOAD_MEMORY]) ||
            destination->node->is_on_trial ||
            cpu > room_in(&loads[destination->node->slot], LOAD_CPU))
            continue;
        if (!has_begun && !placement_begin(&snapshot->placement, probe->pod))
            return NULL;
        has_begun = true;
        if (placement_fits_on(&snapshot->placement, destination->node->slot))
            break;
    }
    probe->passed_nodes = probe->only_loses_room ? next : 0;
    return next < destinations->count ? destinations->items[next].node : NULL;
}

static struct node_claim *find_claim(struct packing *packing, const struct probe *probe)
{
    struct node_claim **claims = packing->by_load.items;

    for (size_t i = 0; i < packing->by_load.count; i++) {
        struct node_claim *claim = claims[i];

        if (!node_claim_take(claim, probe))
            continue;
        for (; i + 1 < packing->by_load.count && claims[i + 1]->pod_count < claim->pod_count; i++)
            claims[i] = claims[i + 1];
        return claims[i] = claim;
    }
    return NULL;
}

static struct node_claim *open_claim(struct packing *packing, const struct probe *probe)
{
    FOR_EACH (pool, packing->fleet->pools) {
        struct node_claim *claim =
            node_claim_open(packing->fleet, *pool, packing->claims.count, probe);
        size_t i = packing->by_load.count;

        if (!claim)
            continue;
        vector_push(&packing->claims, claim);
        vector_push(&packing->by_load, claim);
        for (; i && packing->by_load.items[i - 1]->pod_count > 1; i--)
            packing->by_load.items[i] = packing->by_load.items[i - 1];
        return packing->by_load.items[i] = claim;
    }
    return NULL;
}

static enum setback setback_of(const struct packing *packing, const struct seat *seat)
{
    if (seat->node)
        return seat->node->stage == NODE_BOOTING ? SETBACK_BOOTING_NODE : SETBACK_NONE;
    if (packing->price_limit <= 0)
        return SETBACK_NONE;
    if (packing->claims.count > 1)
        return SETBACK_SECOND_CLAIM;
    return seat->claim->options.items[0]->price < packing->price_limit ? SETBACK_NONE
                                                                       : SETBACK_PRICE;
}

static bool seat_pod(struct packing *packing, const struct pod *pod, struct kin *kin)
{
    struct seat seat = {pod};

    for (size_t i = 0; i < kin->probes.count && kin->refused_at != packing->seats.count + 1; i++) {
        struct probe *probe = &kin->probes.items[i];

        if (!(seat.node = find_node(packing, probe)) &&
            !(seat.claim = find_claim(packing, probe)) &&
            !(seat.claim = open_claim(packing, probe)))
            continue;
        packing->setback = packing->leaving ? setback_of(packing, &seat) : SETBACK_NONE;
        packing->setback_pod = pod;
        if (packing->setback)
            return false;
        snapshot_imagine_placed(packing->fleet->snapshot, pod,
                                seat.node ? seat.node->name : seat.claim->name);
        vector_push(&packing->seats, seat);
        return true;
    }
    kin->refused_at = packing->seats.count + 1;
    /* One that minds other pods may yet find the company that it wants. */
    if (packing->leaving && !kin->minds_other_pods) {
        packing->setback = SETBACK_NO_PLACE;
        packing->setback_pod = pod;
    }
    return false;
}

/* Lists in `minding` the kins that mind where other pods are. */
static void prepare(struct packing *packing, const struct pod_list *pods, struct seekers *seekers,
                    struct kins *minding)
{
    struct fleet *fleet = packing->fleet;

    fleet->packings++;
    options_refresh(fleet);
    vector_reserve(seekers, pods->count);
    FOR_EACH (pod, *pods) {
        struct kin *kin = kin_of(fleet, *pod);
        const struct resources *requests = &kin->shape->requests;

        vector_push(seekers, (struct seeker){requests->cpu_milli, requests->memory_bytes,
                                             (*pod)->meta.created_ns, *pod, kin});
        if (kin->packing == fleet->packings)
            continue;
        kin->packing = fleet->packings;
        kin->refused_at = 0;
        kin->lifting = kin->minds_other_pods ? LIFTING_NEEDED : LIFTING_UNKNOWN;
        if (kin->minds_other_pods)
            vector_push(minding, kin);
        FOR_EACH (probe, kin->probes)
            probe->passed_nodes = 0;
    }
    options_refresh(fleet);
    fleet_count(fleet);
    FOR_EACH (pool, fleet->pools) {
        (*pool)->planned.count = 0;
        (*pool)->knows_affordable = false;
        FOR_EACH (used, (*pool)->used)
            vector_push(&(*pool)->planned, *used);
    }
}

/* A pod that no other counts may as well stay on its node until it has a seat. */
static void lift(struct packing *packing, const struct seeker *seeker, const struct kins *minding)
{
    struct kin *kin = seeker->kin;

    for (size_t i = 0; i < minding->count && kin->lifting == LIFTING_UNKNOWN; i++) {
        if (kin_counts(minding->items[i], kin))
            kin->lifting = LIFTING_NEEDED;
    }
    if (kin->lifting != LIFTING_NEEDED) {
        kin->lifting = LIFTING_NEEDLESS;
        return;
    }
    snapshot_forget_placed(packing->fleet->snapshot, seeker->pod);
    vector_push(&packing->lifted, seeker->pod);
}

static void set_aside(struct fleet_node *node)
{
    struct fleet_pool *pool = node->pool;

    node->is_on_trial = true;
    for (size_t i = 0; pool && i < pool->spec->limits.count; i++)
        pool->planned.items[i] -= fleet_limit_use(
            node->fleet, &node->capacity, node->node->pod_limit, pool->spec->limits.items[i].name);
}

/* Leaves in the list those that were refused. */
static void seat_all(struct packing *packing, struct seekers *seekers)
{
    size_t refused = 0;

    for (size_t i = 0; i < seekers->count && !packing->setback; i++) {
        if (!seat_pod(packing, seekers->items[i].pod, seekers->items[i].kin))
            seekers->items[refused++] = seekers->items[i];
    }
    seekers->count = refused;
}

void packing_run(struct packing *packing, const struct pod_list *pods)
{
    struct seekers seekers = {0};
    struct kins minding = {0};
    size_t seated;

    prepare(packing, pods, &seekers, &minding);
    vector_sort(&seekers, by_size);
    for (size_t i = 0; packing->leaving && i < packing->leaving->count; i++)
        set_aside(packing->leaving->items[i]);
    for (size_t i = 0; packing->leaving && i < seekers.count; i++)
        lift(packing, &seekers.items[i], &minding);
    do {
        seated = packing->seats.count;
        seat_all(packing, &seekers);
    } while (minding.count && !packing->setback && packing->seats.count > seated);
    if (packing->leaving && !packing->setback && seekers.count) {
        packing->setback = SETBACK_NO_PLACE;
        packing->setback_pod = seekers.items[0].pod;
    }
    vector_free(&seekers);
    vector_free(&minding);
}

void packing_free(struct packing *packing)
{
    struct snapshot *snapshot = packing->fleet->snapshot;

    for (size_t i = 0; packing->leaving && i < packing->leaving->count; i++)
        packing->leaving->items[i]->is_on_trial = false;
    for (size_t i = 0; packing->leaving && i < packing->seats.count; i++)
        snapshot_observe(snapshot, NULL, packing->seats.items[i].pod);
    FOR_EACH (pod, packing->lifted)
        snapshot_observe(snapshot, NULL, *pod);
    FOR_EACH (claim, packing->claims)
        node_claim_free(*claim);
    vector_free(&packing->seats);
    vector_free(&packing->claims);
    vector_free(&packing->by_load);
    vector_free(&packing->lifted);
}
