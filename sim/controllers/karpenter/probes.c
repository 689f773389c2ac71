#include "sim/controllers/karpenter/probes.h"

enum { MOST_KINS_KEPT = 4096 };

/* What is still asked for. Of each list of preferences, the first so many count. */
struct demands {
    const struct pod_shape *shape;
    size_t node_term; /* the one of the required terms that is tried */
    size_t affinities;
    size_t anti_affinities;
    size_t node_preferences;
    size_t soft_spreads;
};

/* The heaviest preferences are given up first. */
static struct pod_terms promote_terms(struct catalog *catalog, struct pod_affinity affinity,
                                      size_t kept)
{
    VECTOR(struct pod_term) terms = {0};

    if (!kept)
        return affinity.required;
    FOR_EACH (term, affinity.required)
        vector_push(&terms, *term);
    FOR_EACH (term, affinity.preferred) {
        size_t lighter = 0;

        FOR_EACH (other, affinity.preferred)
            lighter +=
                other->weight < term->weight || (other->weight == term->weight && other > term);
        if (lighter < kept) {
            vector_push(&terms, *term);
            terms.items[terms.count - 1].weight = 0;
        }
    }
    slice_intern(catalog, &affinity.required, terms.items, terms.count);
    vector_free(&terms);
    return affinity.required;
}

/* One required term, joined with the heaviest preference that is left. */
static struct node_terms promote_node_terms(struct catalog *catalog, const struct demands *demands)
{
    const struct node_affinity *affinity = &demands->shape->node_affinity;
    struct node_term term = {0};
    struct node_terms terms = {0};
    VECTOR(struct requirement) all = {0};

    if (affinity->required.count <= 1 && !demands->node_preferences)
        return affinity->required;
    if (affinity->required.count)
        term = affinity->required.items[demands->node_term];
    FOR_EACH (requirement, term.labels)
        vector_push(&all, *requirement);
    FOR_EACH (preferred, affinity->preferred) {
        size_t lighter = 0;

        FOR_EACH (other, affinity->preferred)
            lighter += other->weight < preferred->weight ||
                       (other->weight == preferred->weight && other > preferred);
        if (lighter + 1 != demands->node_preferences)
            continue;
        FOR_EACH (requirement, preferred->term.labels)
            vector_push(&all, *requirement);
    }
    slice_intern(catalog, &term.labels, all.items, all.count);
    slice_intern(catalog, &terms, &term, 1);
    vector_free(&all);
    return terms;
}

static struct spread_constraints promote_spread(struct catalog *catalog,
                                                struct spread_constraints spread, size_t kept)
{
    VECTOR(struct spread_constraint) constraints = {0};

    if (!kept)
        return spread;
    vector_extend(&constraints, spread.count);
    for (size_t i = spread.count; i--;) {
        constraints.items[i] = spread.items[i];
        if (!spread.items[i].hard && kept) {
            constraints.items[i].hard = true;
            kept--;
        }
    }
    slice_intern(catalog, &spread, constraints.items, constraints.count);
    vector_free(&constraints);
    return spread;
}

static void add_probe(struct fleet *fleet, struct kin *kin, const struct pod *model,
                      const struct demands *demands, unsigned barring_effects)
{
    struct catalog *catalog = fleet->world->catalog;
    struct pod_shape draft = *kin->shape;
    struct pod *pod = object_clone(model);
    struct probe probe = {pod, barring_effects};
    bool spreads = false;

    draft.affinity.required = promote_terms(catalog, draft.affinity, demands->affinities);
    draft.anti_affinity.required =
        promote_terms(catalog, draft.anti_affinity, demands->anti_affinities);
    draft.node_affinity.required = promote_node_terms(catalog, demands);
    draft.spread = promote_spread(catalog, draft.spread, demands->soft_spreads);
    if (memcmp(&draft, kin->shape, sizeof draft) != 0)
        pod_reshape(catalog, pod, &draft);
    pod->node = SYMBOL_EMPTY;
    pod_reset_status(pod);
    FOR_EACH (constraint, draft.spread)
        spreads |= constraint->hard;
    list_topology_keys(&draft, &probe.keys);
    if (draft.volumes.count)
        key_list_add(&probe.keys, SYMBOL_ZONE);
    probe.only_loses_room = !spreads && !draft.affinity.required.count;
    kin->minds_other_pods |=
        !probe.only_loses_room || draft.anti_affinity.required.count || draft.volumes.count;
    options_hear(fleet, &draft);
    vector_push(&kin->probes, probe);
}

/* In Karpenter's order. False if nothing is left to give up. */
static bool relax(struct demands *demands)
{
    size_t *preferences[] = {&demands->affinities, &demands->anti_affinities,
                             &demands->node_preferences, &demands->soft_spreads};

    if (demands->node_term + 1 < demands->shape->node_affinity.required.count) {
        demands->node_term++;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(preferences); i++) {
        if (*preferences[i]) {
            --*preferences[i];
            return true;
        }
    }
    return false;
}

static bool has_reluctant_pool(const struct fleet *fleet, const struct pod_shape *shape)
{
    FOR_EACH (pool, fleet->pools) {
        if (taints_untolerated((*pool)->spec->taints, EFFECT_PREFER_NO_SCHEDULE,
                               shape->tolerations))
            return true;
    }
    return false;
}

struct kin *kin_of(struct fleet *fleet, const struct pod *pod)
{
    const struct pod_shape *shape = pod->shape;
    struct kin *kin = map_get(&fleet->kins, (uintptr_t)shape);
    struct demands demands = {shape};

    if (kin)
        return kin;
    kin = NEW(struct kin);
    kin->shape = shape_retain(shape);
    map_put(&fleet->kins, (uintptr_t)shape, kin);
    if (!fleet->settings.ignores_preferences) {
        demands.affinities = shape->affinity.preferred.count;
        demands.anti_affinities = shape->anti_affinity.preferred.count;
        demands.node_preferences = shape->node_affinity.preferred.count;
        FOR_EACH (constraint, shape->spread)
            demands.soft_spreads += !constraint->hard;
    }
    do
        add_probe(fleet, kin, pod, &demands, EFFECTS_ALL);
    while (relax(&demands));
    if (has_reluctant_pool(fleet, shape))
        add_probe(fleet, kin, pod, &demands, EFFECTS_BLOCKING);
    return kin;
}

static bool terms_select(struct pod_terms terms, struct labels labels)
{
    FOR_EACH (term, terms) {
        if (selector_matches(term->selector, labels))
            return true;
    }
    return false;
}

bool kin_counts(const struct kin *kin, const struct kin *other)
{
    const struct pod_shape *strictest = kin->probes.items[0].pod->shape;
    struct labels labels = other->shape->labels;

    FOR_EACH (constraint, strictest->spread) {
        if (selector_matches(constraint->selector, labels))
            return true;
    }
    return terms_select(strictest->affinity.required, labels) ||
           terms_select(strictest->anti_affinity.required, labels);
}

static void kin_free(void *value)
{
    struct kin *kin = value;

    FOR_EACH (probe, kin->probes) {
        object_release(probe->pod);
        vector_free(&probe->keys);
    }
    vector_free(&kin->probes);
    shape_release(kin->shape);
    free(kin);
}

void kins_trim(struct fleet *fleet)
{
    if (fleet->kins.count > MOST_KINS_KEPT || fleet->kins_revision != fleet->catalogue->revision ||
        !fleet->world->model.shortcuts)
        kins_forget(fleet);
    fleet->kins_revision = fleet->catalogue->revision;
}

void kins_forget(struct fleet *fleet)
{
    map_free_with(&fleet->kins, kin_free);
}
