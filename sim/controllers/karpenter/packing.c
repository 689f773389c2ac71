#include "sim/controllers/karpenter/packing.h"

#include "sim/controllers/karpenter/candidates.h"

static void add_destinations(struct fleet *fleet, enum node_stage stage, bool only_settled,
                             struct destinations *destinations)
{
    FOR_EACH (node, fleet->nodes) {
        if ((*node)->stage == stage && (!only_settled || settled_ns(*node) <= fleet_now_ns(fleet)))
            vector_push(destinations,
                        (struct destination){
                            cache_slot(&fleet->snapshot->cache, (*node)->node->name), *node});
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
    const struct pod *a = *(const struct pod *const *)left;
    const struct pod *b = *(const struct pod *const *)right;
    const struct resources *first = &a->shape->requests;
    const struct resources *second = &b->shape->requests;

    if (first->cpu_milli != second->cpu_milli)
        return COMPARE(second->cpu_milli, first->cpu_milli);
    if (first->memory_bytes != second->memory_bytes)
        return COMPARE(second->memory_bytes, first->memory_bytes);
    return a->meta.created_ns != b->meta.created_ns
               ? COMPARE(a->meta.created_ns, b->meta.created_ns)
               : COMPARE(a->meta.uid, b->meta.uid);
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
        const struct node_load *load = &loads[destination->slot];

        /* Most nodes are too full to be worth the filters' time. */
        if (load->requested[LOAD_CPU] + cpu > load->allocatable[LOAD_CPU] ||
            load->requested[LOAD_MEMORY] + memory > load->allocatable[LOAD_MEMORY] ||
            destination->node->is_on_trial)
            continue;
        if (!has_begun && !placement_begin(&snapshot->placement, probe->pod))
            return NULL;
        has_begun = true;
        if (placement_fits_on(&snapshot->placement, destination->slot))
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

static void seat_pod(struct packing *packing, const struct pod *pod)
{
    struct kin *kin = kin_of(packing->fleet, pod);
    struct seat seat = {pod};

    for (size_t i = 0; i < kin->probes.count && kin->refused_at != packing->seats.count + 1; i++) {
        struct probe *probe = &kin->probes.items[i];

        if (!(seat.node = find_node(packing, probe)) &&
            !(seat.claim = find_claim(packing, probe)) &&
            !(seat.claim = open_claim(packing, probe)))
            continue;
        snapshot_imagine_placed(packing->fleet->snapshot, pod,
                                seat.node ? seat.node->node->name : seat.claim->name);
        vector_push(&packing->seats, seat);
        packing->setback = packing->leaving ? setback_of(packing, &seat) : SETBACK_NONE;
        packing->setback_pod = pod;
        return;
    }
    kin->refused_at = packing->seats.count + 1;
    vector_push(&packing->refused, pod);
    /* One that minds other pods may yet find the company that it wants. */
    if (packing->leaving && !kin->minds_other_pods) {
        packing->setback = SETBACK_NO_PLACE;
        packing->setback_pod = pod;
    }
}

/* Returns whether any of the pods minds where others are. */
static bool prepare(struct packing *packing, const struct pod_list *pods)
{
    struct fleet *fleet = packing->fleet;
    bool minds_other_pods = false;

    fleet->packings++;
    options_refresh(fleet);
    FOR_EACH (pod, *pods) {
        struct kin *kin = kin_of(fleet, *pod);

        if (kin->packing == fleet->packings)
            continue;
        kin->packing = fleet->packings;
        kin->refused_at = 0;
        minds_other_pods |= kin->minds_other_pods;
        FOR_EACH (probe, kin->probes)
            probe->passed_nodes = 0;
    }
    options_refresh(fleet);
    fleet_count(fleet);
    FOR_EACH (pool, fleet->pools) {
        (*pool)->planned.count = 0;
        FOR_EACH (used, (*pool)->used)
            vector_push(&(*pool)->planned, *used);
    }
    return minds_other_pods;
}

static void set_aside(struct fleet_node *node)
{
    struct fleet_pool *pool = node->pool;

    node->is_on_trial = true;
    for (size_t i = 0; pool && i < pool->spec->limits.count; i++)
        pool->planned.items[i] -= fleet_limit_use(
            node->fleet, &node->capacity, node->node->pod_limit, pool->spec->limits.items[i].name);
}

static void seat_all(struct packing *packing, const struct pod_list *pods)
{
    for (size_t i = 0; i < pods->count && !packing->setback; i++)
        seat_pod(packing, pods->items[i]);
}

void packing_run(struct packing *packing, struct pod_list *pods)
{
    bool minds_other_pods = prepare(packing, pods);

    vector_sort(pods, by_size);
    for (size_t i = 0; packing->leaving && i < packing->leaving->count; i++)
        set_aside(packing->leaving->items[i]);
    for (size_t i = 0; packing->leaving && minds_other_pods && i < pods->count; i++) {
        snapshot_forget_placed(packing->fleet->snapshot, pods->items[i]);
        vector_push(&packing->lifted, pods->items[i]);
    }
    seat_all(packing, pods);
    for (size_t seated = 0; minds_other_pods && !packing->setback && packing->refused.count &&
                            packing->seats.count > seated;) {
        struct pod_list refused = packing->refused;

        seated = packing->seats.count;
        packing->refused = (struct pod_list){0};
        seat_all(packing, &refused);
        vector_free(&refused);
    }
    if (packing->leaving && !packing->setback && packing->refused.count) {
        packing->setback = SETBACK_NO_PLACE;
        packing->setback_pod = packing->refused.items[0];
    }
}

static void put_back(struct snapshot *snapshot, const struct pod *pod)
{
    snapshot_forget_placed(snapshot, pod);
    snapshot_observe(snapshot, NULL, pod);
}

void packing_free(struct packing *packing)
{
    struct snapshot *snapshot = packing->fleet->snapshot;

    for (size_t i = 0; packing->leaving && i < packing->leaving->count; i++)
        packing->leaving->items[i]->is_on_trial = false;
    for (size_t i = 0; packing->leaving && !packing->lifted.count && i < packing->seats.count; i++)
        put_back(snapshot, packing->seats.items[i].pod);
    FOR_EACH (pod, packing->lifted)
        put_back(snapshot, *pod);
    FOR_EACH (claim, packing->claims)
        node_claim_free(*claim);
    vector_free(&packing->seats);
    vector_free(&packing->claims);
    vector_free(&packing->by_load);
    vector_free(&packing->refused);
    vector_free(&packing->lifted);
}
