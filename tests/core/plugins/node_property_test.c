/* The node-local plugins and the cache, against plain definitions, on random clusters in churn. */
#include <stdio.h>

#include "core/base/random.h"
#include "tests/support/default_config.h"
#include "tests/support/node_model.h"
#include "tests/support/test.h"

enum { SEEDS = 36, STEPS = 300, NODE_NAMES = 23, POD_UIDS = 60, NAME_BYTES = 16 };
enum { MARK = 1 << 28, UNTOUCHED = 12345 };

static const int64_t GIBIBYTE = INT64_C(1) << 30;

struct cluster {
    struct random random;
    struct catalog catalog;
    struct cache cache;
    struct plugin_args args;
    struct handle handle;
    void *instances[NODE_MODEL_COUNT];
    bool nodes_lack_nothing;
    int64_t memory_unit; /* in some clusters too large for doubles to divide exactly */
};

static int64_t below(struct cluster *cluster, int64_t bound)
{
    return (int64_t)random_below(&cluster->random, (uint64_t)bound);
}

static bool one_in(struct cluster *cluster, int64_t bound)
{
    return !below(cluster, bound);
}

static symbol numbered(struct cluster *cluster, const char *prefix, int64_t bound)
{
    char name[NAME_BYTES];

    snprintf(name, sizeof name, "%s%d", prefix, (int)below(cluster, bound));
    return symbol_intern(&cluster->catalog, name);
}

static struct labels draw_labels(struct cluster *cluster, int64_t most)
{
    struct labels labels = {0};

    for (int64_t count = below(cluster, most + 1); count--;) {
        symbol key = numbered(cluster, "key", 3);

        labels = labels_with(&cluster->catalog, labels, key, numbered(cluster, "value", 2));
    }
    return labels;
}

static struct node_affinity draw_affinity(struct cluster *cluster)
{
    struct catalog *catalog = &cluster->catalog;
    struct node_term terms[2] = {0};
    struct preferred_node_term preferred[COUNT_OF(terms)];
    struct node_affinity affinity;
    size_t required_count = (size_t)below(cluster, COUNT_OF(terms) + 1);
    size_t preferred_count = (size_t)below(cluster, COUNT_OF(terms) + 1);

    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        terms[i].labels = selector_with_labels(catalog, terms[i].labels, draw_labels(cluster, 2));
        preferred[i] = (struct preferred_node_term){1 + below(cluster, 100), terms[i]};
    }
    slice_intern(catalog, &affinity.required, terms, required_count);
    slice_intern(catalog, &affinity.preferred, preferred, preferred_count);
    return affinity;
}

/* Round amounts, give or take one, so that quotients fall on and beside whole numbers. */
static struct resources draw_resources(struct cluster *cluster, int64_t scale)
{
    struct resources resources = {.cpu_milli = below(cluster, scale) * 250};

    resources.memory_bytes = below(cluster, scale) * cluster->memory_unit;
    if (resources.memory_bytes)
        resources.memory_bytes += below(cluster, 3) - 1;
    if (one_in(cluster, 2))
        resources_set(&cluster->catalog, &resources, SYMBOL_GPU, below(cluster, scale / 2));
    if (one_in(cluster, 2))
        resources_set(&cluster->catalog, &resources, SYMBOL_EPHEMERAL_STORAGE,
                      below(cluster, scale) * GIBIBYTE);
    return resources;
}

static void put_node(struct cluster *cluster)
{
    struct catalog *catalog = &cluster->catalog;
    struct node *node = node_new(catalog, symbol_text(catalog, numbered(cluster, "n", NODE_NAMES)));
    struct node_image image = {numbered(cluster, "image", 3)};

    node->unschedulable = one_in(cluster, 20);
    node->labels = draw_labels(cluster, 4);
    node->allocatable = draw_resources(cluster, 21);
    if (cluster->nodes_lack_nothing) {
        node->allocatable.cpu_milli += 250;
        node->allocatable.memory_bytes += cluster->memory_unit;
    }
    node->pod_limit = below(cluster, 8);
    for (int64_t count = below(cluster, 3); count--;) {
        struct taint taint = {numbered(cluster, "taint", 3)};

        taint.effect = 1 << below(cluster, 3);
        node->taints = taints_with(catalog, node->taints, taint);
    }
    image.size_bytes = (image.name % 3 + 1) * GIBIBYTE;
    slice_intern(catalog, &node->images, &image, 1);
    cache_put_node(&cluster->cache, node);
    object_release(node);
}

static struct pod *draw_pod(struct cluster *cluster)
{
    struct catalog *catalog = &cluster->catalog;
    struct pod_shape draft = shape_draft(SYMBOL_DEFAULT);
    struct toleration toleration = {numbered(cluster, "taint", 3), SYMBOL_ABSENT, EFFECTS_ALL};
    struct host_port port = {numbered(cluster, "10.0.0.", 2), SYMBOL_TCP};
    symbol images[2];
    size_t port_count = one_in(cluster, 2);

    shape_set_requests(&draft, draw_resources(cluster, 6));
    draft.priority = (int32_t)below(cluster, 3);
    draft.node_selector = draw_labels(cluster, 1);
    draft.node_affinity = draw_affinity(cluster);
    if (one_in(cluster, 5))
        toleration.key = SYMBOL_EMPTY;
    slice_intern(catalog, &draft.tolerations, &toleration, 1);
    if (one_in(cluster, 3))
        port.address = SYMBOL_ANY_ADDRESS;
    port.port = 1 + (int32_t)below(cluster, 2);
    slice_intern(catalog, &draft.host_ports, &port, port_count);
    for (size_t i = 0; i < COUNT_OF(images); i++)
        images[i] = numbered(cluster, "image", 4);
    slice_intern(catalog, &draft.images, images, COUNT_OF(images));
    return pod_new("pod", shape_intern(catalog, &draft));
}

static void churn(struct cluster *cluster)
{
    if (one_in(cluster, 3))
        put_node(cluster);
    if (one_in(cluster, 10))
        cache_remove_node(&cluster->cache, numbered(cluster, "n", NODE_NAMES));
    if (one_in(cluster, 3))
        cache_remove_pod(&cluster->cache, 1 + (uint64_t)below(cluster, POD_UIDS));

    struct pod *pod = draw_pod(cluster);

    pod->meta.uid = 1 + (uint64_t)below(cluster, POD_UIDS);
    pod->node = numbered(cluster, "n", NODE_NAMES);
    cache_put_pod(&cluster->cache, pod);
    object_release(pod);
}

static void draw_args(struct cluster *cluster, int seed)
{
    struct catalog *catalog = &cluster->catalog;
    struct weighted_name resources[] = {
        {SYMBOL_CPU, 1}, {SYMBOL_MEMORY, 1}, {SYMBOL_GPU, 1}, {SYMBOL_EPHEMERAL_STORAGE, 1}};
    const struct utilization_point shape[] = {{10, 0}, {40, 9}, {90, 2}};
    symbol group = symbol_intern(catalog, "nvidia.com");
    size_t count = seed % 2 ? LOAD_RESOURCES : 1 + (size_t)below(cluster, COUNT_OF(resources));

    for (size_t i = 0; seed % 4 != 1 && i < COUNT_OF(resources); i++)
        resources[i].weight = 1 + (int32_t)below(cluster, 100);
    cluster->args.fit.strategy = seed % 3;
    slice_intern(catalog, &cluster->args.fit.shape, shape, COUNT_OF(shape));
    slice_intern(catalog, &cluster->args.fit.resources, resources, count);
    cluster->args.balanced_resources = cluster->args.fit.resources;
    if (one_in(cluster, 4))
        slice_intern(catalog, &cluster->args.fit.ignored_resource_groups, &group, 1);
    if (one_in(cluster, 4))
        cluster->args.added_affinity = draw_affinity(cluster);
    cluster->nodes_lack_nothing = seed >= SEEDS / 2;
    cluster->memory_unit = seed % 5 ? GIBIBYTE : (INT64_C(1) << 48) + 1;
}

static void check_filter(struct cluster *cluster, size_t index, const struct pod *pod)
{
    const struct node_model *model = &node_models[index];
    const struct slot_list *order = cache_node_order(&cluster->cache);
    struct pre_filter_result result = {0};
    node_slot slots[NODE_NAMES] = {0};
    verdict verdicts[NODE_NAMES] = {0};
    struct filter_batch batch = {slots, 0, verdicts, MARK};
    size_t kept = 0;

    FOR_EACH (slot, *order) {
        slots[batch.count++] = *slot;
        verdicts[*slot] = UNTOUCHED;
    }
    if (model->plugin->pre_filter(cluster->instances[index], pod, &result) != STATUS_SKIP)
        model->plugin->filter(cluster->instances[index], pod, &batch);
    FOR_EACH (slot, *order) {
        verdict expected =
            model->filter(&cluster->handle, pod->shape, &cluster->cache.nodes.items[*slot]);

        if (verdicts[*slot] != (expected ? expected | MARK : UNTOUCHED) ||
            (!expected && slots[kept++] != *slot))
            ck_abort_msg("%s: verdict %x, not %x", model->plugin->name, verdicts[*slot], expected);
    }
    ck_assert_uint_eq(batch.count, kept);
}

static void check_scores(struct cluster *cluster, size_t index, const struct pod *pod)
{
    const struct node_model *model = &node_models[index];
    const struct slot_list *order = cache_node_order(&cluster->cache);
    int64_t expected[NODE_NAMES];
    int32_t scores[NODE_NAMES] = {0};
    int64_t highest = 0;
    enum scoring form =
        model->plugin->score(cluster->instances[index], pod, order->items, order->count, scores);

    for (size_t i = 0; i < order->count; i++) {
        expected[i] = model->score(&cluster->handle, pod->shape,
                                   &cluster->cache.nodes.items[order->items[i]]);
        highest = MAX(highest, expected[i]);
    }
    for (size_t i = 0; i < order->count; i++) {
        int32_t actual = form == SCORES_SKIPPED ? 0 : scores[form == SCORES_EQUAL ? 0 : i];

        if (model->scaling != SCALED_ALREADY && highest)
            expected[i] = MAX_NODE_SCORE * expected[i] / highest;
        if (model->scaling == SCALED_AND_REVERSED)
            expected[i] = MAX_NODE_SCORE - expected[i];
        if (actual != expected[i])
            ck_abort_msg("%s: score %d, not %d", model->plugin->name, actual, (int)expected[i]);
    }
}

static void check_plugins(struct cluster *cluster, const struct pod *pod)
{
    for (size_t i = 0; i < NODE_MODEL_COUNT; i++) {
        if (node_models[i].filter)
            check_filter(cluster, i, pod);
        if (node_models[i].score)
            check_scores(cluster, i, pod);
    }
}

static void check_lowest_priorities(const struct cache *cache)
{
    for (size_t slot = 0; slot < cache->nodes.count; slot++) {
        int32_t lowest = INT32_MAX;

        FOR_EACH (pod, cache->nodes.items[slot].pods)
            lowest = MIN(lowest, (*pod)->shape->priority);
        if (cache->loads.items[slot].lowest_priority != lowest)
            ck_abort_msg("the lowest priority on slot %zu is not %d", slot, lowest);
    }
}

static void check_with_and_without_a_trial(struct cluster *cluster)
{
    struct cache *cache = &cluster->cache;
    struct pod *pod = draw_pod(cluster);
    struct pod *nominee = draw_pod(cluster);
    node_slot slot = cache_node_order(cache)->items[below(cluster, (int64_t)cache->node_count)];
    const struct pod_list *pods = &cache->nodes.items[slot].pods;
    const struct pod *victim = pods->count ? pods->items[0] : nominee;

    cache_try_pod(cache, slot, nominee, 1);
    cache_try_pod(cache, slot, victim, -1);
    check_plugins(cluster, pod);
    cache_try_pod(cache, slot, victim, 1);
    cache_try_pod(cache, slot, nominee, -1);
    check_plugins(cluster, pod);
    check_lowest_priorities(cache);
    object_release(nominee);
    object_release(pod);
}

START_TEST(filters_and_scores_agree_with_their_definitions)
{
    struct cluster cluster = {random_stream((uint64_t)_i, "node plugins")};

    catalog_init(&cluster.catalog);
    cache_init(&cluster.cache, &cluster.catalog);
    draw_args(&cluster, _i);
    cluster.handle = (struct handle){&cluster.catalog, &cluster.cache, .args = &cluster.args,
                                     .config = default_config()};
    for (size_t i = 0; i < NODE_MODEL_COUNT; i++) {
        const struct plugin *plugin = node_models[i].plugin;

        cluster.instances[i] = plugin->create ? plugin->create(&cluster.handle) : &cluster.handle;
    }
    for (int step = 0; step < STEPS; step++) {
        churn(&cluster);
        if (cluster.cache.node_count)
            check_with_and_without_a_trial(&cluster);
    }
    for (size_t i = 0; i < NODE_MODEL_COUNT; i++) {
        if (node_models[i].plugin->destroy)
            node_models[i].plugin->destroy(cluster.instances[i]);
    }
    cache_free(&cluster.cache);
    catalog_free(&cluster.catalog);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, filters_and_scores_agree_with_their_definitions, 0, SEEDS);
}
