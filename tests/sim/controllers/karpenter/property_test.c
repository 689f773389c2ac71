/* What must hold of Karpenter on any cluster. Each case is drawn from its seed. */
#include "core/base/random.h"
#include "sim/cluster/api/api_server.h"
#include "tests/support/karpenter_story.h"

enum { CASES = 60, LAST_EVENT_S = 1200, POOLS = 2, LAST_DRAINS = 5 };

struct draw {
    struct random random;
    struct text yaml;
    int budgets[POOLS]; /* negative for a percentage */
    int cpu_limits[POOLS];
};

static int below(struct draw *draw, int bound)
{
    return (int)random_below(&draw->random, (uint64_t)bound);
}

#define ONE_OF(draw, ...) NAMES(__VA_ARGS__)[below(draw, (int)COUNT_OF(NAMES(__VA_ARGS__)) - 1)]

static void draw_types(struct draw *draw)
{
    text_append(&draw->yaml, "instanceTypes:\n");
    for (int cpus = 2; cpus <= 16; cpus *= 2) {
        int price = 10 * cpus + below(draw, 3 * cpus);

        for (const char *zone = "abc"; *zone; zone++)
            text_printf(&draw->yaml, "- {name: c%d, cpu: %d, memory: 64Gi, zone: %c, price: %d}\n",
                        cpus, cpus, *zone, price);
    }
}

static void draw_pool(struct draw *draw, int pool)
{
    int budget = draw->budgets[pool] =
        below(draw, 2) ? 1 + below(draw, 3) : -10 * (1 + below(draw, 5));
    const char *wait = ONE_OF(draw, "0s", "0s", "1m", "5m");

    draw->cpu_limits[pool] = 20 + below(draw, 120);
    text_printf(&draw->yaml,
                "- {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p%d}, spec: {"
                "template: {spec: {}}, limits: {cpu: %d}, disruption: {consolidateAfter: %s, "
                "budgets: [{nodes: \"%d%s\"}]}}}\n",
                pool, draw->cpu_limits[pool], wait, abs(budget), budget < 0 ? "%" : "");
}

/* Returns its kind. In its rule, # stands for its number. */
static const char *draw_app(struct draw *draw, int app, bool is_plain)
{
    const char *rule = ONE_OF(draw, "", "", SPREAD(ZONE, "app: a#"), APART(HOST, "app: a#"),
                              RATHER_APART(HOST, "app: a#"), "nodeSelector: {" ZONE ": b}");
    const char *kind = ONE_OF(draw, "Deployment", "Deployment", "StatefulSet");
    const char *cpu = ONE_OF(draw, "250m", "500m", "1", "1500m", "3");

    text_printf(&draw->yaml,
                "- {apiVersion: apps/v1, kind: %s, metadata: {name: a%d}, spec: {replicas: %d, "
                "selector: {matchLabels: {app: a%d}}, template: {metadata: {labels: {app: a%d}}, "
                "spec: {containers: [{name: c, resources: {requests: {cpu: %s}}}], ",
                kind, app, 1 + below(draw, 12), app, app, is_plain ? "1" : cpu);
    for (rule = is_plain ? "" : rule; *rule; rule++)
        text_append_bytes(&draw->yaml, *rule == '#' ? &(char){(char)('0' + app)} : rule, 1);
    text_append(&draw->yaml, "}}}}\n");
    if (below(draw, 3) == 0)
        text_printf(&draw->yaml,
                    "- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a%d}, "
                    "spec: {maxUnavailable: 1, selector: {matchLabels: {app: a%d}}}}\n",
                    app, app);
    return kind;
}

/* All pods are alike, so it does not matter which the scheduler puts where. */
static bool is_plain(int seed)
{
    return seed % 3 == 0;
}

static struct draw draw_cluster(int seed)
{
    struct draw draw = {random_stream((uint64_t)seed, "karpenter")};
    int apps = 2 + below(&draw, 5);
    struct text events = {0};

    draw_types(&draw);
    text_append(&draw.yaml, "objects:\n");
    for (int pool = 0; pool < POOLS; pool++)
        draw_pool(&draw, pool);
    text_append(&draw.yaml, seed % 2 ? AGENT("100m", "priority: 9") : "");
    for (int app = 0; app < apps; app++) {
        const char *kind = draw_app(&draw, app, is_plain(seed));

        for (int change = 0; change < 3; change++) {
            int at_s = below(&draw, LAST_EVENT_S);

            text_printf(&events,
                        "- {at: %ds, patch: {kind: %s, name: a%d}, with: {spec: {replicas: %d}}}\n",
                        at_s, kind, app, below(&draw, 14));
        }
    }
    if (seed % 4 == 0)
        text_printf(&events,
                    "- {at: %ds, patch: {kind: NodePool, name: p1}, with: {spec: {template: "
                    "{metadata: {labels: {v: new}}}}}}\n",
                    below(&draw, LAST_EVENT_S));
    text_printf(&draw.yaml, "events:\n%s", events.items);
    text_free(&events);
    return draw;
}

/* Follows the nodes as the API server has them. */
struct watcher {
    const struct draw *draw;
    int nodes[POOLS];
    int leaving[POOLS];
    int64_t cpu_milli[POOLS];
};

/* Only Karpenter taints these nodes, once they are no longer cordoned. */
static bool is_leaving(const struct node *node)
{
    return node && !node->unschedulable && node->taints.count &&
           node->taints.items[node->taints.count - 1].key != SYMBOL_TAINT_UNSCHEDULABLE;
}

static void watch_node(void *context, const struct record *record)
{
    struct watcher *watcher = context;

    if (record->type != RECORD_CHANGE || record->change.resource != KIND_NODE)
        return;

    const struct node *old = record->change.old_node;
    const struct node *new = record->change.new_node;
    const struct node *node = latest_version(old, new);
    int pool = node->meta.name[1] - '0';
    int budget = watcher->draw->budgets[pool];

    watcher->nodes[pool] += (new && !new->unschedulable) - (old && !old->unschedulable);
    watcher->leaving[pool] += is_leaving(new) - is_leaving(old);
    watcher->cpu_milli[pool] +=
        node->allocatable.cpu_milli * ((new && !is_leaving(new)) - (old && !is_leaving(old)));
    ck_assert_int_le(watcher->cpu_milli[pool], INT64_C(1000) * watcher->draw->cpu_limits[pool]);
    if (is_leaving(new) && !is_leaving(old))
        ck_assert_int_le(watcher->leaving[pool],
                         budget > 0 ? budget : (watcher->nodes[pool] * -budget + 99) / 100);
}

static double price_of(const struct story *story, const char *node)
{
    const struct cell *row;

    for (size_t i = 0; (row = story_row(story, "node_costs", i)); i++) {
        if (strcmp(cell_named(row, "node").text, node) == 0)
            return cell_named(row, "price").real;
    }
    return 0;
}

/* The drains of one command start together, and name the same replacement. */
static void assert_consolidations_save(const struct story *story)
{
    const struct cell *row;
    double removed = 0;

    for (size_t i = 0; (row = story_row(story, "drains", i)); i++) {
        struct drain_row drain = story_drain(story, i);

        if (strcmp(cell_named(row, "cause").text, "underutilized") != 0)
            continue;
        removed += price_of(story, drain.node);
        if (story_row(story, "drains", i + 1) &&
            story_drain(story, i + 1).start_ns == drain.start_ns &&
            strcmp(story_drain(story, i + 1).replacement, drain.replacement) == 0)
            continue;
        ck_assert_double_lt(price_of(story, drain.replacement), removed);
        removed = 0;
    }
}

START_TEST(budgets_and_limits_hold_and_each_consolidation_saves)
{
    struct draw draw = draw_cluster(_i);
    struct watcher watcher = {&draw};
    struct story *story = story_play_with(
        (struct story_options){draw.yaml.items, .listen = watch_node, .context = &watcher});

    assert_consolidations_save(story);
    story_free(story);
    text_free(&draw.yaml);
}
END_TEST

/* Karpenter found room for all pods of the last nodes that it removed, but some had to wait. */
static void assert_plans_were_foiled(const struct story *story)
{
    size_t drains = 0;
    int waiters = 0;

    while (story_row(story, "drains", drains))
        drains++;

    int64_t from_ns = story_drain(story, drains - LAST_DRAINS).start_ns;

    FOR_EACH (attempt, story->attempts)
        waiters += attempt->start_ns >= from_ns && attempt->result == RESULT_UNSCHEDULABLE;
    ck_assert_int_gt(waiters, 0);
}

/*
 * With one exception, which follows from Karpenter's design: the scheduler may give one pod the
 * room that was meant for another, which then needs a new node; and rarely that repeats. It cannot
 * where pods are alike, and the user must be told.
 */
START_TEST(a_cluster_left_alone_comes_to_rest)
{
    struct draw draw = draw_cluster(_i);
    struct story *story = story_play(draw.yaml.items);
    const struct cell *row;

    if (story_count_notes(story, "Karpenter was stopped")) {
        ck_assert(!is_plain(_i));
        assert_plans_were_foiled(story);
    } else {
        ck_assert_int_lt(story->end_ns, 3 * HOUR_NS);
        for (size_t i = 0; (row = story_row(story, "kept_nodes", i)); i++)
            ck_assert_ptr_null(strstr(cell_named(row, "reason").text, "its turn"));
    }
    story_free(story);
    text_free(&draw.yaml);
}
END_TEST

/* Consolidation is turned on once the workload has stopped changing, and Karpenter has served it.
 */
START_TEST(consolidation_leaves_the_cluster_no_dearer)
{
    struct draw draw = draw_cluster(_i);
    const char *const *off = NAMES("objects.0.spec.disruption.consolidateAfter=Never",
                                   "objects.1.spec.disruption.consolidateAfter=Never");
    struct story *before =
        story_play_with((struct story_options){draw.yaml.items, .overrides = off});

    for (int pool = 0; pool < POOLS; pool++)
        text_printf(&draw.yaml,
                    "- {at: 3h, patch: {kind: NodePool, name: p%d}, with: {spec: {disruption: "
                    "{consolidateAfter: 0s}}}}\n",
                    pool);

    struct story *after =
        story_play_with((struct story_options){draw.yaml.items, .overrides = off});

    /* Room under the limits goes to pods that had no node. */
    if (!story_count_notes(before, "left pending"))
        ck_assert_double_le(story_total(after, "node_cost_per_hour"),
                            story_total(before, "node_cost_per_hour"));
    story_free(before);
    story_free(after);
    text_free(&draw.yaml);
}
END_TEST

START_TEST(shortcuts_change_nothing)
{
    struct draw draw = draw_cluster(_i);
    struct story *quick = story_play(draw.yaml.items);
    struct story *slow = story_play_with(
        (struct story_options){draw.yaml.items, .overrides = NAMES("model.shortcuts=false")});

    ck_assert_double_eq(story_total(quick, "node_cost"), story_total(slow, "node_cost"));
    ck_assert_int_eq(quick->evictions.count, slow->evictions.count);
    story_free(quick);
    story_free(slow);
    text_free(&draw.yaml);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, budgets_and_limits_hold_and_each_consolidation_saves, 0, CASES);
    tcase_add_loop_test(tests, a_cluster_left_alone_comes_to_rest, 0, CASES);
    tcase_add_loop_test(tests, consolidation_leaves_the_cluster_no_dearer, 0, CASES / 2);
    tcase_add_loop_test(tests, shortcuts_change_nothing, 0, CASES / 4);
}
