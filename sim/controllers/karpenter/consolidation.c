#include "sim/controllers/karpenter/consolidation.h"

#include <float.h>

/* With fewer, one spot node would be swapped for another down to the least available type. */
enum { FEWEST_SPOT_TYPES = 15 };

/* Under `Balanced`, the share of the price saved must be this much of the share disrupted. */
#define BALANCE 0.5

static double price_of(const struct fleet_nodes *nodes)
{
    double price = 0;

    FOR_EACH (node, *nodes)
        price += MAX((*node)->price, 0);
    return price;
}

/*
 * Keeps the types that are below the limit even at their dearest offering, and only spot if that is
 * allowed. Returns how many those are.
 */
static size_t keep_cheaper(struct node_claim *claim, bool only_spot, double limit)
{
    enum { UNSEEN, CHEAP, DEAR };
    struct option_list *options = &claim->options;
    char *verdicts = memory_zeroed(claim->fleet->catalogue->types.count, 1);
    size_t types = 0;
    size_t kept = 0;

    FOR_EACH (option, *options) {
        if ((*option)->price >= limit && (*option)->is_spot == only_spot)
            verdicts[(*option)->type->index] = DEAR;
    }
    FOR_EACH (option, *options) {
        char *verdict_on_type = &verdicts[(*option)->type->index];

        if (*verdict_on_type == DEAR || (*option)->is_spot != only_spot)
            continue;
        types += *verdict_on_type == UNSEEN;
        *verdict_on_type = CHEAP;
        options->items[kept++] = *option;
    }
    options->count = kept;
    free(verdicts);
    return options_are_varied(claim->fleet, claim->pool, options) ? types : 0;
}

/* Several nodes do not give way to one like any of them: deleting the others would do. */
static double price_of_same_type(const struct node_claim *claim, const struct fleet_nodes *nodes)
{
    double price = DBL_MAX;

    FOR_EACH (node, *nodes) {
        FOR_EACH (option, claim->options) {
            if ((*option)->type == (*node)->type)
                price = MIN(price, (*node)->price);
        }
    }
    return price;
}

static enum objection judge_claim(struct node_claim *claim, const struct fleet_nodes *nodes)
{
    bool allows_spot = false;
    bool all_are_spot = true;

    FOR_EACH (option, claim->options)
        allows_spot |= (*option)->is_spot;
    FOR_EACH (node, *nodes)
        all_are_spot &= (*node)->is_spot;

    size_t types = keep_cheaper(claim, allows_spot, just_below(price_of(nodes)));

    if (types && nodes->count > 1)
        types = keep_cheaper(claim, allows_spot, just_below(price_of_same_type(claim, nodes)));
    if (!types)
        return OBJECTION_NOT_CHEAPER;
    if (allows_spot && all_are_spot &&
        (!claim->fleet->settings.swaps_spot_for_spot ||
         (nodes->count == 1 && types < FEWEST_SPOT_TYPES)))
        return OBJECTION_SPOT;
    return OBJECTION_NONE;
}

static bool is_balanced(const struct fleet *fleet, const struct fleet_nodes *nodes,
                        double new_price)
{
    double price = price_of(nodes);

    FOR_EACH (pool, fleet->pools) {
        double saving = 0;
        double disruption_cost = 0;

        if ((*pool)->spec->policy != WHEN_BALANCED)
            continue;
        FOR_EACH (node, *nodes) {
            if ((*node)->pool == *pool) {
                saving += price > 0 ? (*node)->price * (1 - new_price / price) : 0;
                disruption_cost += (*node)->disruption_cost;
            }
        }
        if (disruption_cost > 0 &&
            (saving <= 0 || saving / (*pool)->price <
                                just_below(BALANCE * disruption_cost / (*pool)->disruption_cost)))
            return false;
    }
    return true;
}

static bool try_packing(struct packing *packing, struct trial *trial)
{
    const struct fleet_nodes *nodes = packing->leaving;
    bool consolidates = packing->price_limit > 0;
    struct pod_list pods = {0};
    double new_price = 0;

    FOR_EACH (node, *nodes) {
        FOR_EACH (pod, (*node)->movable)
            vector_push(&pods, *pod);
    }
    packing_run(packing, &pods);
    trial->setback = packing->setback;
    trial->pod = packing->setback_pod;
    trial->objection = packing->setback ? OBJECTION_SETBACK : OBJECTION_NONE;
    trial->launches.count = trial->moves.count = 0;
    if (!trial->objection && consolidates && packing->claims.count)
        trial->objection = judge_claim(packing->claims.items[0], nodes);
    for (size_t i = 0; !trial->objection && i < packing->claims.count; i++) {
        const struct node_claim *claim = packing->claims.items[i];

        vector_push(&trial->launches, (struct launch_order){claim->pool, claim->options.items[0]});
        new_price += claim->options.items[0]->price;
    }
    if (!trial->objection && consolidates && !is_balanced(packing->fleet, nodes, new_price))
        trial->objection = OBJECTION_UNBALANCED;
    for (size_t i = 0; !trial->objection && i < packing->seats.count; i++) {
        const struct seat *seat = &packing->seats.items[i];

        vector_push(&trial->moves,
                    (struct move){seat->pod, seat->node, seat->node ? 0 : seat->claim->number});
    }
    packing_free(packing);
    vector_free(&pods);
    return !trial->objection;
}

bool is_hopeless(const struct fleet *fleet, const struct destinations *destinations,
                 const struct fleet_nodes *nodes)
{
    int64_t largest = 0;
    int64_t pods = 0;
    int64_t seats = 0;

    FOR_EACH (node, *nodes) {
        FOR_EACH (pod, (*node)->movable) {
            int64_t cpu_milli = (*pod)->shape->requests.cpu_milli;

            pods = cpu_milli > largest ? 1 : pods + (cpu_milli == largest);
            largest = MAX(largest, cpu_milli);
        }
    }
    if (!largest || !fleet->world->model.shortcuts)
        return false;
    FOR_EACH (type, fleet->catalogue->types)
        seats = MAX(seats, (*type)->allocatable.cpu_milli / largest);
    for (size_t i = 0; i < destinations->count && seats < pods; i++) {
        double room = destinations->items[i].room[LOAD_CPU];

        seats += room < (double)largest ? 0 : (int64_t)(room / (double)largest);
    }
    return pods > seats;
}

void trial_free(struct trial *trial)
{
    vector_free(&trial->launches);
    vector_free(&trial->moves);
}

bool try_consolidation(struct fleet *fleet, const struct destinations *destinations,
                       const struct fleet_nodes *nodes, struct trial *trial)
{
    double limit = just_below(price_of(nodes));

    return try_packing(&(struct packing){fleet, destinations, nodes, MAX(limit, DBL_MIN)}, trial);
}

bool try_replacement(struct fleet *fleet, const struct destinations *destinations,
                     const struct fleet_nodes *nodes, struct trial *trial)
{
    return try_packing(&(struct packing){fleet, destinations, nodes}, trial);
}
