#include "sim/questions/diagnose/tailoring.h"

#include "core/api/describe.h"
#include "core/api/volume.h"
#include "sim/cluster/api/api_server.h"
#include "sim/cluster/planning.h"

struct tailoring {
    const struct world *world;
    struct node *model;
    struct text *differences;
};

static struct text *next_difference(const struct tailoring *tailoring)
{
    text_append(tailoring->differences, tailoring->differences->count ? " and " : "");
    return tailoring->differences;
}

static void set_label(const struct tailoring *tailoring, symbol key, symbol value)
{
    const struct world *world = tailoring->world;
    struct node *model = tailoring->model;

    if (labels_get(model->labels, key) == value)
        return;
    model->labels = labels_with(world->catalog, model->labels, key, value);
    text_printf(next_difference(tailoring), "%s=%s", world_text(world, key),
                world_text(world, value));
}

/* Goes by the first term, and by its `In` alone. */
static void meet_terms(const struct tailoring *tailoring, struct node_terms terms)
{
    const struct node *model = tailoring->model;

    if (!terms.count ||
        node_terms_match(tailoring->world->catalog, terms, SYMBOL_ABSENT, model->labels))
        return;
    FOR_EACH (requirement, terms.items[0].labels) {
        if (requirement->test == SELECT_IN && requirement->values.count &&
            !set_requirement_holds(requirement, labels_get(model->labels, requirement->key)))
            set_label(tailoring, requirement->key, requirement->values.items[0]);
    }
}

static void reach_claim(const struct tailoring *tailoring, symbol namespace, symbol name)
{
    const struct store *store = api_store(tailoring->world->api);
    const struct catalog *catalog = tailoring->world->catalog;
    const struct claim *claim = store_get_claim(store, catalog, namespace, name);
    const struct volume *volume = claim ? store_get_volume(store, catalog, claim->volume) : NULL;

    if (volume)
        meet_terms(tailoring, volume->node_affinity);
}

static void make_up_for(const struct tailoring *tailoring, const struct node_refusal *shortage)
{
    struct catalog *catalog = tailoring->world->catalog;
    struct resources *allocatable = &tailoring->model->allocatable;
    int64_t enough =
        resources_get(allocatable, shortage->subject) + shortage->wanted - shortage->free;

    resources_set(catalog, allocatable, shortage->subject, enough);
    describe_amount(next_difference(tailoring), catalog, shortage->subject, enough);
}

static void make_room(const struct tailoring *tailoring, struct snapshot *snapshot,
                      const struct pod *pod)
{
    const struct node *model = tailoring->model;
    struct node *trial = world_next_node(tailoring->world, model, model->meta.name, &(int64_t){0});
    struct refusal_list refusals = {0};

    snapshot_imagine_node(snapshot, trial);
    if (placement_begin(&snapshot->placement, pod))
        placement_refusals(&snapshot->placement, cache_slot(&snapshot->cache, trial->name),
                           &refusals, NULL);
    FOR_EACH (refusal, refusals) {
        if ((refusal->obstacle == OBSTACLE_RESOURCE && refusal->subject != SYMBOL_PODS) ||
            refusal->obstacle == OBSTACLE_NO_RESOURCE)
            make_up_for(tailoring, refusal);
    }
    snapshot_forget_node(snapshot, trial->name);
    object_release(trial);
    vector_free(&refusals);
}

void tailor_node(const struct world *world, struct snapshot *snapshot, struct node *model,
                 const struct pod *pod, struct text *differences)
{
    struct tailoring tailoring = {world, model, differences};

    FOR_EACH (wanted, pod->shape->node_selector)
        set_label(&tailoring, wanted->key, wanted->value);
    meet_terms(&tailoring, pod->shape->node_affinity.required);
    FOR_EACH (volume, pod->shape->volumes) {
        if (volume->source == VOLUME_CLAIM)
            reach_claim(&tailoring, pod->meta.namespace, volume->name);
    }
    make_room(&tailoring, snapshot, pod);
}
