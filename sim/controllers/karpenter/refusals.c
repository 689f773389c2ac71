#include "sim/controllers/karpenter/refusals.h"

#include "core/api/describe.h"
#include "sim/controllers/karpenter/listing.h"
#include "sim/controllers/karpenter/node_claim.h"

enum { MOST_POOLS_TOLD = 4 };

const struct fleet_pool *pool_at_limit_for(struct fleet *fleet, const struct pod *pod)
{
    options_refresh(fleet);

    const struct kin *kin = kin_of(fleet, pod);

    options_refresh(fleet);
    FOR_EACH (pool, fleet->pools) {
        (*pool)->planned.count = 0;
        (*pool)->knows_affordable = false;
        FOR_EACH (limit, (*pool)->spec->limits)
            vector_push(&(*pool)->planned, -LARGEST_AMOUNT);
        for (size_t i = 0; (*pool)->spec->limits.count && i < kin->probes.count; i++) {
            struct node_claim *claim = node_claim_open(fleet, *pool, 0, &kin->probes.items[i]);

            if (claim) {
                node_claim_free(claim);
                return *pool;
            }
        }
    }
    return NULL;
}

static bool none_has(const struct fleet *fleet, symbol key)
{
    bool has_options = false;

    FOR_EACH (pool, fleet->pools) {
        has_options |= (*pool)->options.count > 0;
        FOR_EACH (option, (*pool)->options) {
            if (labels_get((*option)->labels, key) != SYMBOL_ABSENT)
                return false;
        }
    }
    return has_options;
}

/* Appends a clause if the pod needs a label that no option has. */
static void tell_missing_label(const struct fleet *fleet, const struct pod_shape *shape,
                               struct text *text)
{
    const struct node_terms *terms = &shape->node_affinity.required;
    struct key_list needed = {0};

    FOR_EACH (label, shape->node_selector)
        key_list_add_shared(&needed, label->key);
    FOR_EACH (requirement, terms->count == 1 ? terms->items[0].labels : (struct selector){0}) {
        if (requirement->test != SELECT_NOT_IN && requirement->test != SELECT_DOES_NOT_EXIST)
            key_list_add_shared(&needed, requirement->key);
    }
    FOR_EACH (constraint, shape->spread) {
        if (constraint->hard)
            key_list_add_shared(&needed, constraint->topology_key);
    }
    FOR_EACH (key, needed) {
        const char *name = world_text(fleet->world, *key);

        if (!none_has(fleet, *key))
            continue;
        text_printf(text, ": none would have the label %s", name);
        if (*key == SYMBOL_ZONE || *key == SYMBOL_REGION || label_describes_types(name))
            text_append(text, ", which the instance types do not give");
        break;
    }
    vector_free(&needed);
}

/* Each of these appends what is wrong with the pool, and returns whether anything is. */

static bool tell_taint(const struct catalog *catalog, const struct fleet_pool *pool,
                       const struct pod_shape *shape, struct text *text)
{
    FOR_EACH (taint, pool->spec->taints) {
        if (taint->effect & EFFECTS_BLOCKING && !toleration_for(shape->tolerations, taint)) {
            text_append(text, "has the taint ");
            describe_taint(text, catalog, taint);
            return true;
        }
    }
    return false;
}

static bool tell_shortage(const struct catalog *catalog, const struct fleet_pool *pool,
                          const struct pod_shape *shape, symbol resource, struct text *text)
{
    int64_t most = 0;

    FOR_EACH (option, pool->options)
        most = MAX(most, option_room_for(*option, resource));
    if (!pool->options.count || resources_get(&shape->requests, resource) <= most)
        return false;
    if (most) {
        text_append(text, "has room for at most ");
        describe_amount(text, catalog, resource, most);
        text_append(text, " on a node");
    } else {
        text_printf(text, "offers no %s", resource_noun(catalog, resource));
    }
    return true;
}

static bool tell_size(const struct catalog *catalog, const struct fleet_pool *pool,
                      const struct pod_shape *shape, struct text *text)
{
    FOR_EACH (scalar, shape->requests.scalars) {
        if (tell_shortage(catalog, pool, shape, scalar->name, text))
            return true;
    }
    return tell_shortage(catalog, pool, shape, SYMBOL_CPU, text) ||
           tell_shortage(catalog, pool, shape, SYMBOL_MEMORY, text);
}

void tell_why_no_pool_suits(const struct fleet *fleet, const struct pod *pod, struct text *text)
{
    const struct catalog *catalog = fleet->world->catalog;
    struct text fault = {0};
    int told = 0;

    text_append(text, "no NodePool has a suitable node");
    if (!fleet->catalogue->is_written)
        text_append(text, " among the types that the cluster has now");
    tell_missing_label(fleet, pod->shape, text);
    FOR_EACH (pool, fleet->pools) {
        text_clear(&fault);
        if ((*pool)->spec->is_unready)
            text_append(&fault, "is not Ready");
        else if (!tell_size(catalog, *pool, pod->shape, &fault) &&
                 !tell_taint(catalog, *pool, pod->shape, &fault))
            continue;
        if (told++ < MOST_POOLS_TOLD)
            text_printf(text, "; NodePool %s %s", (*pool)->spec->meta.name, text_string(&fault));
    }
    if (told > MOST_POOLS_TOLD)
        text_printf(text, "; and so on for %d more", told - MOST_POOLS_TOLD);
    text_free(&fault);
}
