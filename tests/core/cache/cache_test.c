#include "core/base/random.h"
#include "core/cache/cache.h"
#include "core/cache/indexes/volume_index.h"
#include "core/cache/node_memo.h"
#include "tests/support/decoding.h"

static struct cache cache;

static void open_cache(void)
{
    cache_init(&cache, test_decoder.catalog);
}

static void close_cache(void)
{
    cache_free(&cache);
}

static void put_node(const char *name, const char *region, const char *zone)
{
    struct node *node = release_later(node_new(cache.catalog, name));
    struct label labels[] = {{SYMBOL_REGION, named(region)}, {SYMBOL_ZONE, named(zone)}};

    node->labels = labels_intern(cache.catalog, labels, COUNT_OF(labels));
    cache_put_node(&cache, node);
}

static void assert_order(const char *expected)
{
    struct text names = {0};

    FOR_EACH (slot, *cache_node_order(&cache))
        text_append(&names, symbol_text(cache.catalog, cache.nodes.items[*slot].name));
    ck_assert_str_eq(text_string(&names), expected);
    text_free(&names);
}

START_TEST(nodes_are_listed_one_from_each_zone_in_turn)
{
    put_node("a", "north", "1");
    put_node("b", "north", "1");
    put_node("c", "north", "1");
    put_node("d", "south", "1");
    put_node("e", "north", "2");
    put_node("f", "north", "2");
    assert_order("adebfc");
    put_node("a", "north", "1");
    assert_order("adebfc");
    put_node("a", "north", "2");
    assert_order("bdecfa");
    cache_remove_node(&cache, named("d"));
    put_node("d", "south", "1");
    assert_order("bedcfa");
}
END_TEST

START_TEST(a_slot_lasts_while_a_pod_names_its_node)
{
    struct pod_shape draft = shape_draft(SYMBOL_DEFAULT);

    shape_set_requests(&draft, (struct resources){.cpu_milli = 500});

    struct pod *pod = release_later(pod_new("early", shape_intern(cache.catalog, &draft)));

    pod->node = named("a");
    cache_put_pod(&cache, pod);
    ck_assert_uint_eq(cache_slot(&cache, pod->node), NO_SLOT);
    put_node("a", "", "");
    ck_assert_double_eq(cache.loads.items[cache_slot(&cache, pod->node)].requested[LOAD_CPU], 500);
    cache_remove_node(&cache, pod->node);
    put_node("b", "", "");
    ck_assert_uint_eq(cache_slot(&cache, named("b")), 1);
    cache_remove_pod(&cache, pod->meta.uid);
    put_node("c", "", "");
    ck_assert_uint_eq(cache_slot(&cache, named("c")), 0);
    ck_assert_double_eq(cache.loads.items[0].requested[LOAD_CPU], 0);
}
END_TEST

static uint32_t count_call(void *calls, const struct pod_shape *shape, node_slot slot)
{
    (void)shape, (void)slot;
    return ++*(uint32_t *)calls;
}

START_TEST(a_memo_forgets_a_relabelled_node_and_its_oldest_rows)
{
    enum { MORE_THAN_ITS_ROWS = 3000 };
    static const char facets[MORE_THAN_ITS_ROWS];
    struct node_memo *memo = node_memo_create(&cache);
    struct memo_key key = {{NULL}};
    uint32_t calls = 0;

    put_node("a", "north", "1");
    ck_assert_uint_eq(memo_value(node_memo_row(memo, key), 0, count_call, &calls, NULL), 1);
    put_node("a", "north", "1");
    put_node("b", "north", "1");
    ck_assert_uint_eq(memo_value(node_memo_row(memo, key), 0, count_call, &calls, NULL), 1);
    put_node("a", "north", "2");
    ck_assert_uint_eq(memo_value(node_memo_row(memo, key), 0, count_call, &calls, NULL), 2);
    for (size_t i = 0; i < COUNT_OF(facets); i++)
        memo_value(node_memo_row(memo, (struct memo_key){{&facets[i]}}), 0, count_call, &calls,
                   NULL);
    ck_assert_uint_eq(memo_value(node_memo_row(memo, key), 0, count_call, &calls, NULL),
                      MORE_THAN_ITS_ROWS + 3);
    node_memo_destroy(memo);
}
END_TEST

static const char *const zones[] = {"1", "2", "3"};

static struct volume *draw_volume(struct random *random, uint64_t uid)
{
    struct volume *volume = release_later(object_new(KIND_VOLUME, sizeof *volume, 0, "volume"));
    struct node_term terms[2];
    size_t term_count = random_below(random, COUNT_OF(terms) + 1);

    for (size_t i = 0; i < term_count; i++) {
        struct label zone = {SYMBOL_ZONE, named(zones[random_below(random, COUNT_OF(zones))])};

        terms[i] = (struct node_term){
            selector_with_labels(cache.catalog, (struct selector){0}, (struct labels){&zone, 1})};
    }
    slice_intern(cache.catalog, &volume->node_affinity, terms, term_count);
    volume->meta.uid = uid;
    volume->capacity_bytes = (int64_t)random_below(random, 6);
    volume->access_modes = (uint16_t)random_below(random, 4);
    volume->class = named(zones[random_below(random, 2)]);
    volume->claim_name = random_below(random, 5) ? SYMBOL_EMPTY : named("other");
    volume->released = !random_below(random, 8);
    return volume;
}

START_TEST(the_volume_index_finds_what_trying_every_volume_would)
{
    enum { VOLUMES = 40, STEPS = 3000 };
    struct random random = random_stream(1, "volumes");
    const struct volume *volumes[VOLUMES] = {0};
    struct volume_index index = {0};

    for (size_t i = 0; i < COUNT_OF(zones); i++)
        put_node(zones[i], "north", zones[i]);
    for (int step = 0; step < STEPS; step++) {
        size_t changed = random_below(&random, VOLUMES);
        const struct volume *next = step % 4 ? draw_volume(&random, changed + 1) : NULL;
        const struct node *node = step % 5 ? cache.nodes.items[step % 3].node : NULL;
        struct claim claim = {
            .spec = {.size_bytes = step % 7, .class = named("1"), .access_modes = step % 4}};
        const struct volume *best = NULL;

        volume_index_update(&index, volumes[changed], next);
        volumes[changed] = next;
        for (size_t i = 0; i < VOLUMES; i++) {
            const struct volume *volume = volumes[i];

            if (volume && !volume->released && !volume->claim_name &&
                volume_satisfies(volume, &claim.spec) &&
                (!node || volume_reaches(cache.catalog, volume, node)) &&
                (!best || volume->capacity_bytes < best->capacity_bytes))
                best = volume;
        }
        ck_assert_ptr_eq(
            volume_index_smallest(&index, cache.catalog, &claim, node, (struct volume_list){0}),
            best);
    }
    volume_index_free(&index);
}
END_TEST

void add_tests(TCase *tests)
{
    use_test_decoder(tests);
    tcase_add_checked_fixture(tests, open_cache, close_cache);
    tcase_add_test(tests, nodes_are_listed_one_from_each_zone_in_turn);
    tcase_add_test(tests, a_slot_lasts_while_a_pod_names_its_node);
    tcase_add_test(tests, a_memo_forgets_a_relabelled_node_and_its_oldest_rows);
    tcase_add_test(tests, the_volume_index_finds_what_trying_every_volume_would);
}
