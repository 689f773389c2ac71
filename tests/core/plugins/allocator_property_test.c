/* The allocator against a search that tries every permutation, as upstream's does. */
#include "core/base/random.h"
#include "core/plugins/devices/allocator.h"
#include "sim/manifests/manifest.h"
#include "tests/support/decoding.h"

enum { CASES = 3000, DEVICES = 7, REQUESTS = 3, ASKS = 2, VALUES = 3, ROOM = 6 };

struct model_ask {
    unsigned devices; /* a mask of those that it selects */
    int count;
    bool is_constrained;
};

struct model {
    int numa[DEVICES];
    int weight[DEVICES]; /* on the one counter */
    struct model_ask asks[REQUESTS][ASKS];
    int ask_counts[REQUESTS];

    int picks[DEVICES];
    int pick_count;
};

struct partial {
    unsigned taken;
    int numa; /* negative while it is open */
    int room;
};

static bool model_fill(struct model *model, int request, struct partial so_far);

static bool model_pick(struct model *model, int request, const struct model_ask *ask, int left,
                       struct partial so_far)
{
    if (!left)
        return model_fill(model, request + 1, so_far);
    for (int device = 0; device < DEVICES; device++) {
        struct partial next = {so_far.taken | 1U << device,
                               ask->is_constrained ? model->numa[device] : so_far.numa,
                               so_far.room - model->weight[device]};

        if (!(ask->devices & ~so_far.taken & 1U << device) || next.room < 0 ||
            (so_far.numa >= 0 && next.numa != so_far.numa))
            continue;
        model->picks[model->pick_count++] = device;
        if (model_pick(model, request, ask, left - 1, next))
            return true;
        model->pick_count--;
    }
    return false;
}

static bool model_fill(struct model *model, int request, struct partial so_far)
{
    for (int i = 0; request < REQUESTS && i < model->ask_counts[request]; i++) {
        const struct model_ask *ask = &model->asks[request][i];

        if (model_pick(model, request, ask, ask->count, so_far))
            return true;
    }
    return request == REQUESTS;
}

static void draw_slice(struct random *random, struct model *model, struct text *yaml)
{
    uint64_t weights = 1 + 2 * random_below(random, 2);

    text_printf(yaml,
                "{kind: ResourceSlice, metadata: {name: s}, spec: {driver: d, nodeName: n1,"
                " pool: {name: p}, sharedCounters: [{name: c, counters: {x: %d}}], devices: [",
                ROOM);
    for (int i = 0; i < DEVICES; i++) {
        model->numa[i] = (int)random_below(random, VALUES);
        model->weight[i] = (int)random_below(random, weights);
        text_printf(yaml,
                    "{name: d%d, attributes: {i: {int: %d}, numa: {int: %d}},"
                    " consumesCounters: [{counterSet: c, counters: {x: %d}}]},",
                    i, i, model->numa[i], model->weight[i]);
    }
    text_append(yaml, "]}}");
}

static void draw_ask(struct random *random, struct model_ask *ask, struct text *yaml)
{
    ask->devices = (unsigned)random_below(random, 1 << DEVICES);
    ask->devices |= (unsigned)random_below(random, 1 << DEVICES);
    ask->count = 1 + (int)random_below(random, 4);
    ask->is_constrained = !random_below(random, 3);
    text_printf(yaml,
                "deviceClassName: any, count: %d,"
                " selectors: [{cel: {expression: \"device.attributes.d.i in [",
                ask->count);
    for (int i = 0; i < DEVICES; i++) {
        if (ask->devices & 1U << i)
            text_printf(yaml, "%d,", i);
    }
    text_append(yaml, "]\"}}]");
}

static void draw_claim(struct random *random, struct model *model, struct text *yaml)
{
    struct text constrained = {0};

    text_append(yaml, "{kind: ResourceClaim, metadata: {name: c}, spec: {devices: {requests: [");
    for (int request = 0; request < REQUESTS; request++) {
        model->ask_counts[request] = 1 + (int)random_below(random, ASKS);
        text_printf(yaml, "{name: r%d, firstAvailable: [", request);
        for (int i = 0; i < model->ask_counts[request]; i++) {
            text_printf(yaml, "{name: a%d, ", i);
            draw_ask(random, &model->asks[request][i], yaml);
            text_append(yaml, "},");
            if (model->asks[request][i].is_constrained)
                text_printf(&constrained, "r%d/a%d,", request, i);
        }
        text_append(yaml, "]},");
    }
    text_append(yaml, "]");
    if (constrained.count)
        text_printf(yaml, ", constraints: [{matchAttribute: d/numa, requests: [%s]}]",
                    constrained.items);
    text_append(yaml, "}}}");
    text_free(&constrained);
}

struct bench {
    struct features features;
    struct cache cache;
    struct allocator allocator;
    const struct node *node;
};

static const void *put(struct bench *bench, const char *yaml)
{
    struct object *object = NULL;
    struct error error = {0};

    ck_assert_msg(manifest_decode(&test_decoder, parse_yaml(yaml), &object, &error), "%s",
                  error.message);
    object_release(store_put(&bench->cache.objects, object));
    object_release(object);
    return object;
}

static void bench_open(struct bench *bench)
{
    bench->features = features_of(RELEASE_1_36, REQUEUE_HINTS);
    test_decoder.catalog->manifest_features = &bench->features.manifests;
    cache_init(&bench->cache, test_decoder.catalog);
    bench->allocator =
        (struct allocator){inventory_acquire(&bench->cache), &bench->features.devices};
    bench->node = release_later(node_new(test_decoder.catalog, "n1"));
    put(bench, "{kind: DeviceClass, metadata: {name: any}}");
}

static enum allocation_outcome allocate(struct bench *bench, const char *slice, const char *wanted)
{
    const struct resource_claim *claim = as_resource_claim(put(bench, wanted));

    put(bench, slice);
    bench->allocator.claims.count = 0;
    vector_push(&bench->allocator.claims, (struct wanted_claim){claim->spec, claim});
    return allocator_run(&bench->allocator, bench->node);
}

static void bench_close(struct bench *bench)
{
    inventory_release(bench->allocator.inventory);
    allocator_free(&bench->allocator);
    cache_free(&bench->cache);
}

START_TEST(it_finds_what_trying_every_permutation_finds_first)
{
    struct random random = random_stream(1, "allocator");
    struct bench bench;
    int found = 0;

    bench_open(&bench);
    for (int i = 0; i < CASES; i++) {
        struct model model = {0};
        struct text slice = {0};
        struct text claim = {0};

        draw_slice(&random, &model, &slice);
        draw_claim(&random, &model, &claim);

        bool is_possible = model_fill(&model, 0, (struct partial){.numa = -1, .room = ROOM});
        bool agrees = allocate(&bench, slice.items, claim.items) ==
                          (is_possible ? ALLOCATION_FOUND : ALLOCATION_IMPOSSIBLE) &&
                      bench.allocator.picks.count == (size_t)model.pick_count;

        for (int pick = 0; agrees && pick < model.pick_count; pick++)
            agrees = bench.allocator.picks.items[pick].device == (size_t)model.picks[pick];
        ck_assert_msg(agrees, "%s\n%s", slice.items, claim.items);
        found += is_possible;
        text_free(&slice);
        text_free(&claim);
    }
    ck_assert_int_gt(found, CASES / 4);
    ck_assert_int_lt(found, CASES * 3 / 4);
    bench_close(&bench);
}
END_TEST

#define ASK(name, count, selector)                                                   \
    "{name: " name ", exactly: {deviceClassName: any, count: " count ", selectors: " \
    "[{cel: {expression: '" selector "'}}]}},"
#define FIRST(count) "device.attributes.d.i < " count
#define SAME_NUMA(request) "], constraints: [{matchAttribute: d/numa, requests: [" request "]}"

/* Of 128 devices, in groups of 4, of which the last 64 share a counter that has room for 15. */
static const struct {
    const char *requests;
    enum allocation_outcome outcome;
} hard_claims[] = {
    {ASK("a", "16", FIRST("15")), ALLOCATION_IMPOSSIBLE},
    {ASK("a", "16", FIRST("31")) ASK("b", "16", FIRST("31")), ALLOCATION_IMPOSSIBLE},
    {ASK("a", "16", FIRST("40")) ASK("b", "16", FIRST("16")), ALLOCATION_FOUND},
    {ASK("a", "24", "true") ASK("b", "5", "true") SAME_NUMA("b"), ALLOCATION_IMPOSSIBLE},
    {ASK("a", "24", "true") ASK("b", "4", FIRST("8")) SAME_NUMA("b"), ALLOCATION_FOUND},
    {ASK("a", "16", "!(" FIRST("64") ")"), ALLOCATION_IMPOSSIBLE},
    {ASK("a", "8", "!(" FIRST("64") ")") ASK("b", "8", "!(" FIRST("64") ")"),
     ALLOCATION_IMPOSSIBLE},
};

START_TEST(its_effort_does_not_grow_with_the_ways_to_choose)
{
    struct text slice = {0};
    struct text claim = {0};
    struct bench bench;

    text_append(&slice,
                "{kind: ResourceSlice, metadata: {name: s}, spec: {driver: d, nodeName: n1,"
                " pool: {name: p}, sharedCounters: [{name: c, counters: {x: 15}}], devices: [");
    for (int i = 0; i < MOST_DEVICES_PER_SLICE; i++)
        text_printf(&slice,
                    "{name: d%d, attributes: {i: {int: %d}, numa: {int: %d}},"
                    " consumesCounters: [{counterSet: c, counters: {x: %d}}]},",
                    i, i, i / 4, i / 64);
    text_append(&slice, "]}}");
    text_printf(&claim,
                "{kind: ResourceClaim, metadata: {name: c}, spec: {devices: {requests: [%s]}}}",
                hard_claims[_i].requests);
    bench_open(&bench);
    ck_assert_int_eq(allocate(&bench, slice.items, claim.items), hard_claims[_i].outcome);
    ck_assert_int_lt(bench.allocator.effort, 500000);
    bench_close(&bench);
    text_free(&slice);
    text_free(&claim);
}
END_TEST

void add_tests(TCase *tests)
{
    use_test_decoder(tests);
    tcase_add_test(tests, it_finds_what_trying_every_permutation_finds_first);
    tcase_add_loop_test(tests, its_effort_does_not_grow_with_the_ways_to_choose, 0,
                        COUNT_OF(hard_claims));
}
