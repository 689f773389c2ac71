/* The two topology plugins against their naive models, on random clusters under churn. */
#include <stdio.h>

#include "core/api/classes.h"
#include "core/base/random.h"
#include "core/plugins/plugins.h"
#include "tests/support/default_config.h"
#include "tests/support/test.h"
#include "tests/support/topology_model.h"

enum { MOST_NODES = 160, MOST_TERMS = 2, NAME_BYTES = 32, FILTERED_NODES = 6 };

static const struct {
    unsigned nodes;
    unsigned pods;
    unsigned steps;
    unsigned steps_between_checks;
    unsigned one_term_list_in; /* rare terms leave some nodes open in a large cluster */
} sizes[] = {
    {3, 6, 1500, 1, 3},
    {8, 30, 1500, 2, 5},
    {6, 60, 3000, 10, 20},
    /* Enough for dense tallies, and for counters to be dropped between their uses. */
    {MOST_NODES, 500, 6000, 150, 6},
};

enum { SEEDS = 3 };

struct world {
    struct catalog catalog;
    struct cache cache;
    struct plugin_args args;
    struct handle handle;
    struct random random;
    size_t size;
    uint64_t last_uid;
    const struct topology_model *model;
    void *self;
    unsigned rejections;
    unsigned passes;
    unsigned scorings;
};

static unsigned below(struct world *world, unsigned bound)
{
    return (unsigned)random_below(&world->random, bound);
}

static bool one_in(struct world *world, unsigned odds)
{
    return below(world, odds) == 0;
}

static symbol numbered(struct world *world, const char *prefix, unsigned number)
{
    char name[NAME_BYTES];

    snprintf(name, sizeof name, "%s%u", prefix, number);
    return symbol_intern(&world->catalog, name);
}

static symbol any_of(struct world *world, const char *prefix, unsigned bound)
{
    return numbered(world, prefix, below(world, bound));
}

static const char *text(const struct world *world, symbol name)
{
    return symbol_text(&world->catalog, name);
}

static struct labels any_labels(struct world *world)
{
    struct labels labels = {0};

    for (unsigned key = 0; key < 2; key++) {
        if (!one_in(world, 4))
            labels = labels_with(&world->catalog, labels, numbered(world, "key", key),
                                 any_of(world, "value", 2 + key));
    }
    return labels;
}

static struct symbols any_symbols(struct world *world, const char *prefix, unsigned bound)
{
    symbol items[] = {any_of(world, prefix, bound), any_of(world, prefix, bound)};
    size_t count = 1 + below(world, COUNT_OF(items));
    struct symbols symbols;

    slice_intern(&world->catalog, &symbols, items, count);
    return symbols;
}

static struct selector any_selector(struct world *world)
{
    struct requirement requirements[2];
    size_t count = one_in(world, 8) ? 0 : 1 + one_in(world, 4);
    struct selector selector;

    if (one_in(world, 16))
        return selector_of_nothing();
    for (size_t i = 0; i < count; i++) {
        requirements[i].key = any_of(world, "key", 2);
        requirements[i].test = one_in(world, 2) ? SELECT_IN : below(world, SELECT_GREATER_THAN);
        requirements[i].values = any_symbols(world, "value", 3);
    }
    slice_intern(&world->catalog, &selector, requirements, count);
    return selector;
}

static symbol any_topology_key(struct world *world)
{
    const symbol keys[] = {SYMBOL_HOSTNAME, SYMBOL_HOSTNAME, SYMBOL_ZONE, SYMBOL_REGION};

    return keys[below(world, COUNT_OF(keys))];
}

static struct pod_terms any_terms(struct world *world, bool preferred)
{
    struct pod_term items[MOST_TERMS] = {0};
    size_t count =
        one_in(world, sizes[world->size].one_term_list_in) ? 1 + below(world, MOST_TERMS) : 0;
    struct pod_terms terms;

    for (size_t i = 0; i < count; i++) {
        items[i].selector = any_selector(world);
        items[i].namespaces = any_symbols(world, "namespace", 2);
        items[i].namespace_selector =
            one_in(world, 3) ? any_selector(world) : selector_of_nothing();
        items[i].topology_key = any_topology_key(world);
        items[i].weight = preferred ? 1 + (int32_t)below(world, 3) : 0;
    }
    slice_intern(&world->catalog, &terms, items, count);
    return terms;
}

static struct spread_constraints any_constraints(struct world *world)
{
    struct spread_constraint items[3] = {0};
    size_t count = below(world, COUNT_OF(items) + 1);
    struct spread_constraints constraints;

    for (size_t i = 0; i < count; i++) {
        items[i].selector = any_selector(world);
        items[i].topology_key = any_topology_key(world);
        items[i].max_skew = 1 + (int32_t)below(world, 2);
        items[i].min_domains = one_in(world, 4) ? 3 : 1;
        items[i].hard = one_in(world, 2);
        items[i].honors_node_affinity = one_in(world, 2);
        items[i].honors_taints = one_in(world, 2);
    }
    slice_intern(&world->catalog, &constraints, items, count);
    return constraints;
}

static struct pod *any_pod(struct world *world)
{
    struct pod_shape draft = shape_draft(any_of(world, "namespace", 1 + one_in(world, 2)));

    draft.labels = any_labels(world);
    draft.node_selector = one_in(world, 4) ? any_labels(world) : (struct labels){0};
    draft.affinity.required = any_terms(world, false);
    draft.affinity.preferred = any_terms(world, true);
    draft.anti_affinity.required = any_terms(world, false);
    draft.anti_affinity.preferred = any_terms(world, true);
    draft.spread = any_constraints(world);

    struct pod *pod = pod_new("pod", shape_intern(&world->catalog, &draft));

    pod->deletion_ns = one_in(world, 8) ? 0 : NEVER;
    return pod;
}

static void put_node(struct world *world, symbol name)
{
    struct catalog *catalog = &world->catalog;
    struct node *node = node_new(catalog, text(world, name));

    node->labels = any_labels(world);
    if (!one_in(world, 12))
        node->labels = labels_with(catalog, node->labels, SYMBOL_HOSTNAME,
                                   one_in(world, 12) ? any_of(world, "node", 2) : name);
    if (!one_in(world, 8))
        node->labels = labels_with(catalog, node->labels, SYMBOL_ZONE,
                                   one_in(world, 8) ? SYMBOL_EMPTY : any_of(world, "zone", 3));
    if (!one_in(world, 4))
        node->labels =
            labels_with(catalog, node->labels, SYMBOL_REGION, any_of(world, "region", 2));
    if (one_in(world, 4))
        node->taints = taints_with(catalog, node->taints,
                                   (struct taint){SYMBOL_GPU, SYMBOL_EMPTY, EFFECT_NO_SCHEDULE});
    cache_put_node(&world->cache, node);
    object_release(node);
}

/* Creates, updates or deletes the object of this one's name. */
static void churn_object(struct world *world, struct object *object)
{
    struct store *store = &world->cache.objects;
    const struct object *old = store_get(store, object->kind, object->namespace, object->name);

    object->uid = old ? old->uid : ++world->last_uid;
    object_release(old && one_in(world, 2) ? store_remove(store, object)
                                           : store_put(store, object));
    object_release(object);
}

static void churn_service(struct world *world)
{
    symbol namespace = any_of(world, "namespace", 2);
    struct service *service =
        object_new(KIND_SERVICE, sizeof *service, namespace, text(world, any_of(world, "web", 4)));

    service->selector = any_labels(world);
    churn_object(world, &service->meta);
}

static void churn_namespace(struct world *world)
{
    struct labelled_object *namespace = object_new(KIND_NAMESPACE, sizeof *namespace, SYMBOL_EMPTY,
                                                   text(world, any_of(world, "namespace", 2)));

    namespace->labels = any_labels(world);
    churn_object(world, &namespace->meta);
}

static void churn(struct world *world)
{
    symbol node = any_of(world, "node", sizes[world->size].nodes);
    uint64_t uid = 1 + below(world, sizes[world->size].pods);

    if (one_in(world, 30)) {
        cache_remove_node(&world->cache, node);
    } else if (one_in(world, 8)) {
        put_node(world, node);
    } else if (one_in(world, 20)) {
        churn_service(world);
    } else if (one_in(world, 40)) {
        churn_namespace(world);
    } else if (one_in(world, 4)) {
        cache_remove_pod(&world->cache, uid);
    } else {
        struct pod *pod = any_pod(world);

        pod->meta.uid = uid;
        pod->node = node;
        cache_put_pod(&world->cache, pod);
        object_release(pod);
    }
}

static void check_verdict(struct world *world, const struct pod *pod, node_slot slot, bool skipped,
                          const struct model_trial *trial)
{
    verdict expected = world->model->filter(&world->handle, pod->shape, slot, trial);
    verdict verdicts[MOST_NODES] = {0};
    node_slot kept = slot;
    struct filter_batch batch = {&kept, 1, verdicts, 0};

    if (!skipped)
        world->model->plugin->filter(world->self, pod, &batch);
    ck_assert_uint_eq(verdicts[slot], expected);
    ck_assert_uint_eq(batch.count, !expected);
    ++*(expected ? &world->rejections : &world->passes);
}

static void check_trials(struct world *world, const struct pod *pod, node_slot slot)
{
    const struct plugin *plugin = world->model->plugin;
    struct pod *nominated = any_pod(world);
    struct model_trial planned = {0};

    vector_push(&planned, (struct model_change){nominated, 1});
    vector_push(&planned, (struct model_change){pod, 1});
    FOR_EACH (victim, world->cache.nodes.items[slot].pods)
        vector_push(&planned, (struct model_change){*victim, -1});
    vector_push(&planned, (struct model_change){pod, -1});
    for (struct model_trial made = {planned.items}; made.count < planned.count;) {
        const struct model_change *change = &planned.items[made.count++];

        plugin->try_pod(world->self, pod, change->pod, slot, change->delta);
        check_verdict(world, pod, slot, false, &made);
    }
    FOR_EACH (change, planned)
        plugin->try_pod(world->self, pod, change->pod, slot, -change->delta);
    vector_free(&planned);
    object_release(nominated);
}

static void check_scores(struct world *world, const struct pod *pod, const struct slot_list *slots)
{
    int32_t expected[MOST_NODES];
    int32_t scores[MOST_NODES] = {0};
    enum scoring scoring =
        world->model->plugin->score(world->self, pod, slots->items, slots->count, scores);

    world->scorings += world->model->score(&world->handle, pod->shape, slots, expected);
    for (size_t i = 0; i < slots->count; i++)
        ck_assert_int_eq(scores[scoring == SCORES_EQUAL ? 0 : i], expected[i]);
}

static void check_attempt(struct world *world, const struct pod *pod)
{
    const struct slot_list *order = cache_node_order(&world->cache);
    struct pre_filter_result result = {0};
    bool skipped = world->model->plugin->pre_filter(world->self, pod, &result) == STATUS_SKIP;
    struct slot_list sample = {0};

    FOR_EACH (slot, *order) {
        if (below(world, (unsigned)order->count) < FILTERED_NODES)
            vector_push(&sample, *slot);
    }
    FOR_EACH (slot, sample) {
        check_verdict(world, pod, *slot, skipped, &(struct model_trial){0});
        if (!skipped && one_in(world, 3))
            check_trials(world, pod, *slot);
    }
    if (sample.count)
        check_scores(world, pod, &sample);
    vector_free(&sample);
}

static void compare_under_churn(const struct topology_model *model, int iteration)
{
    struct world world = {.random = random_stream((uint64_t)iteration, "topology"),
                          .size = (size_t)iteration % COUNT_OF(sizes),
                          .model = model};
    /* Pods that come back find counters that were kept up to date, not built afresh. */
    struct pod *waiting[12];

    catalog_init(&world.catalog);
    cache_init(&world.cache, &world.catalog);
    world.args = profile_config_default(&world.catalog).args;
    world.handle = (struct handle){&world.catalog, &world.cache, .args = &world.args,
                                   .config = default_config()};
    world.self = model->plugin->create(&world.handle);
    for (size_t i = 0; i < COUNT_OF(waiting); i++)
        waiting[i] = any_pod(&world);
    for (unsigned step = 1; step <= sizes[world.size].steps; step++) {
        struct pod **pod = &waiting[below(&world, COUNT_OF(waiting))];

        churn(&world);
        if (step % sizes[world.size].steps_between_checks)
            continue;
        check_attempt(&world, *pod);
        if (one_in(&world, 4)) {
            object_release(*pod);
            *pod = any_pod(&world);
        }
    }
    ck_assert(world.rejections && world.passes && world.scorings);
    for (size_t i = 0; i < COUNT_OF(waiting); i++)
        object_release(waiting[i]);
    model->plugin->destroy(world.self);
    cache_free(&world.cache);
    catalog_free(&world.catalog);
}

START_TEST(spread_agrees_with_counting_every_pod)
{
    compare_under_churn(&spread_model, _i);
}

START_TEST(affinity_agrees_with_pairing_every_pod)
{
    compare_under_churn(&affinity_model, _i);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, spread_agrees_with_counting_every_pod, 0, SEEDS * COUNT_OF(sizes));
    tcase_add_loop_test(tests, affinity_agrees_with_pairing_every_pod, 0, SEEDS * COUNT_OF(sizes));
}
