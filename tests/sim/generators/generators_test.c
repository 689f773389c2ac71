/* The generators as sources: what they hand out, and what they refuse. */
#include "sim/generators/generators.h"

#include <math.h>

#include "core/api/classes.h"
#include "core/api/node.h"
#include "core/api/pod.h"
#include "sim/formats/document.h"
#include "sim/manifests/manifest.h"
#include "sim/run/feed.h"
#include "tests/support/test.h"

#define PODS(settings) "pods: {web: {" settings "}}"
#define SMALL "requests: {cpu: 1}"
#define MANY "count: 40000, "
#define NODE_TEMPLATE                                                                            \
    "template: {spec: {taints: [{key: own, effect: NoSchedule}]}, status: {allocatable: {pods: " \
    "9}}}"
#define FLEET(settings) "nodes: {n: {count: 4, " NODE_TEMPLATE ", " settings "}}"

static struct catalog catalog;
static struct notes notes;
static struct decoder decoder;
static struct error error;
static struct operation_list operations;

static void set_up(void)
{
    catalog_init(&catalog);
    decoder = (struct decoder){.catalog = &catalog, .notes = &notes};
    error = (struct error){0};
}

static void forget_operations(void)
{
    FOR_EACH (operation, operations)
        object_release(operation->object);
    vector_free(&operations);
}

static void tear_down(void)
{
    forget_operations();
    arena_free(&decoder.arena);
    notes_free(&notes);
    catalog_free(&catalog);
}

static bool open_feed(struct feed *feed, const char *yaml, uint64_t seed)
{
    const struct value *section =
        document_only(document_parse(&decoder.arena, "s.yaml", yaml, strlen(yaml), &error), &error);

    return section && generators_open(section, seed, &decoder, &feed->sources, &error);
}

static void generate_with_seed(const char *yaml, uint64_t seed)
{
    struct feed feed = {0};

    forget_operations();
    ck_assert_msg(open_feed(&feed, yaml, seed) && feed_start(&feed, &operations, &error), "%s",
                  error.message);
    for (const struct operation *next; (next = feed_peek(&feed)); feed_advance(&feed, &error)) {
        struct operation kept = *next;

        if (operations.count && kept.at_ns < operations.items[operations.count - 1].at_ns)
            ck_abort_msg("time went backwards");
        kept.name = kept.object ? kept.object->name
                                : arena_copy_string(&decoder.arena, kept.name, strlen(kept.name));
        vector_push(&operations, kept);
    }
    feed_free(&feed);
}

static void generate(const char *yaml)
{
    generate_with_seed(yaml, 1);
}

static const struct pod *pod_at(size_t index)
{
    return as_pod(operations.items[index].object);
}

static double seconds(int64_t time_ns)
{
    return (double)time_ns / (double)SECOND_NS;
}

static const char *label_text(struct labels labels, const char *key)
{
    return symbol_text(&catalog, labels_get(labels, symbol_find(&catalog, key)));
}

static const struct {
    const char *yaml;
    double dispersion; /* variance over mean, of the arrivals in each second */
} processes[] = {
    {PODS(MANY SMALL ", rate: 10/s"), 1},
    {PODS(MANY SMALL ", rate: 600/m, arrivals: constant"), 0},
    {PODS(MANY SMALL ", rate: 20/2s, arrivals: bursty, burstSize: 8"), 8},
};

START_TEST(a_process_keeps_its_rate_and_its_burstiness)
{
    enum { RATE = 10, SECONDS = 3500 };
    int in_second[SECONDS] = {0};
    double variance = 0;

    generate(processes[_i].yaml);
    FOR_EACH (operation, operations) {
        if (operation->at_ns < SECONDS * SECOND_NS)
            in_second[operation->at_ns / SECOND_NS]++;
    }
    for (size_t i = 0; i < SECONDS; i++)
        variance += pow(in_second[i] - RATE, 2) / SECONDS;
    ck_assert_double_eq_tol(40000 / seconds(operations.items[39999].at_ns), RATE, 0.5);
    ck_assert_double_eq_tol(variance / RATE, processes[_i].dispersion,
                            0.01 + 0.1 * processes[_i].dispersion);
}

START_TEST(daily_arrivals_crowd_round_the_peak)
{
    double near_peak = 0;

    generate(PODS(SMALL ", arrivals: daily, rate: 10000/d, amplitude: 1, peakAt: 6h, until: 4d"));
    FOR_EACH (operation, operations)
        near_peak += operation->at_ns % DAY_NS < 12 * HOUR_NS;
    ck_assert_double_eq_tol((double)operations.count, 40000, 800);
    ck_assert_double_eq_tol(near_peak / (double)operations.count, 0.5 + 1 / M_PI, 0.01);
}

START_TEST(arrivals_stay_between_start_and_until)
{
    generate(PODS(SMALL ", arrivals: constant, rate: 1, start: 5s, until: 8s"));
    ck_assert_uint_eq(operations.count, 3);
    ck_assert_int_eq(operations.items[0].at_ns, 5 * SECOND_NS);
    ck_assert_str_eq(operations.items[2].name, "web-2");
}

#define LIFETIME(text) PODS(MANY SMALL ", lifetime: " text)

static const struct {
    const char *yaml;
    double mean_s;
    double share_up_to_10_s;
} lifetimes[] = {
    {LIFETIME("7s"), 7, 1},
    {LIFETIME("{type: constant, value: 1m}"), 60, 0},
    {LIFETIME("{type: uniform, min: 5s, max: 25s}"), 15, 0.25},
    {LIFETIME("{type: uniform, min: 10s, max: 30s, step: 10s}"), 20, 0.333},
    {LIFETIME("{type: exponential, mean: 10s}"), 10, 0.632},
    {LIFETIME("{type: exponential, mean: 10s, max: 10s}"), 6.32, 1},
    {LIFETIME("{type: logNormal, median: 10s, sigma: 0.5}"), 11.33, 0.5},
    {LIFETIME("{type: pareto, min: 5s, alpha: 3}"), 7.5, 0.875},
    {LIFETIME("{type: empirical, values: [4s, 20s, 1h], weights: [3, 1, 0]}"), 8, 0.75},
    {PODS(MANY SMALL ", template: {metadata: {annotations: {schedsim/duration: 3s}}}"), 3, 1},
};

START_TEST(lifetimes_follow_their_distribution)
{
    double mean_s = 0;
    double share = 0;

    generate(lifetimes[_i].yaml);
    for (size_t i = 0; i < operations.count; i++) {
        mean_s += seconds(pod_at(i)->duration_ns) / (double)operations.count;
        share += (pod_at(i)->duration_ns <= 10 * SECOND_NS) / (double)operations.count;
    }
    ck_assert_double_eq_tol(mean_s, lifetimes[_i].mean_s, 0.02 * lifetimes[_i].mean_s);
    ck_assert_double_eq_tol(share, lifetimes[_i].share_up_to_10_s, 0.01);
}

START_TEST(drawn_requests_replace_the_templates_and_are_rounded)
{
    generate(PODS("count: 200, requests: {cpu: {type: exponential, mean: 1}, nvidia.com/gpu: 2}, "
                  "template: {metadata: {namespace: ml}, spec: {containers: "
                  "[{name: c, resources: {requests: {cpu: 1m, memory: 1Ki}}}]}}"));
    for (size_t i = 0; i < operations.count; i++) {
        const struct pod_shape *shape = pod_at(i)->shape;

        ck_assert(shape->requests.cpu_milli > 0 && shape->requests.cpu_milli % 10 == 0);
        ck_assert_int_eq(shape->placed_cpu_milli, shape->requests.cpu_milli);
        ck_assert_int_eq(shape->requests.memory_bytes, 1024);
        ck_assert_int_eq(resources_get(&shape->scored_requests, SYMBOL_GPU), 2);
        ck_assert_str_eq(symbol_text(&catalog, pod_at(i)->meta.namespace), "ml");
    }
}

START_TEST(templates_are_picked_by_weight_and_inherit_what_they_lack)
{
    double large = 0;

    generate(PODS(MANY SMALL ", lifetime: 9s, templates: {small: {weight: 3}, "
                             "large: {requests: {cpu: 8}}}"));
    for (size_t i = 0; i < operations.count; i++) {
        bool is_large = strstr(operations.items[i].name, "web-large-");

        large += is_large;
        if (pod_at(i)->shape->requests.cpu_milli != (is_large ? 8000 : 1000) ||
            pod_at(i)->duration_ns != 9 * SECOND_NS)
            ck_abort_msg("%s is not as its template says", operations.items[i].name);
    }
    ck_assert_double_eq_tol(large / (double)operations.count, 0.25, 0.01);
}

START_TEST(each_app_selects_its_own_pods_through_match_label_keys)
{
    generate(PODS("count: 30, apps: 2, " SMALL ", template: {spec: {topologySpreadConstraints: "
                  "[{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, "
                  "labelSelector: {}, matchLabelKeys: [app]}]}}"));
    ck_assert_uint_eq(catalog.shapes.count, 2);
    for (size_t i = 0; i < operations.count; i++)
        ck_assert_int_eq(
            selector_matches(pod_at(0)->shape->spread.items[0].selector, pod_at(i)->shape->labels),
            pod_at(0)->shape == pod_at(i)->shape);
}

static const struct {
    const char *yaml;
    int32_t min_count;
    enum group_form form;
} gangs[] = {
    {PODS("count: 2, " SMALL ", gang: {size: 3}"), 3, GROUP_IN_TREE},
    {PODS("count: 2, " SMALL
          ", gang: {size: 3, podGroup: {spec: {schedulingPolicy: {basic: {}}}}}"),
     0, GROUP_IN_TREE},
    {PODS("count: 2, " SMALL ", gang: {size: 3, podGroup: "
          "{apiVersion: scheduling.x-k8s.io/v1alpha1, spec: {minMember: 2}}}"),
     2, GROUP_SCHEDULER_PLUGINS},
};

START_TEST(a_gang_is_its_group_and_then_its_members)
{
    generate(gangs[_i].yaml);
    ck_assert_uint_eq(operations.count, 8);

    const struct pod_group *second = as_pod_group(operations.items[4].object);

    ck_assert_str_eq(second->meta.name, "web-1");
    ck_assert_int_eq(second->min_count, gangs[_i].min_count);
    ck_assert_int_eq(second->form, gangs[_i].form);
    ck_assert_str_eq(operations.items[7].name, "web-1-2");
    ck_assert_str_eq(symbol_text(&catalog, pod_at(7)->shape->group), "web-1");
}

START_TEST(a_fleet_is_dealt_round_its_zones)
{
    generate(FLEET("zones: [a, b, c]"));
    ck_assert_uint_eq(operations.count, 4);
    for (size_t i = 0; i < operations.count; i++) {
        const struct node *node = as_node(operations.items[i].object);

        ck_assert_int_eq(operations.items[i].type, OPERATION_LOAD);
        ck_assert_int_eq(*label_text(node->labels, "topology.kubernetes.io/zone"), "abca"[i]);
        ck_assert_str_eq(label_text(node->labels, "kubernetes.io/hostname"), node->meta.name);
    }
}

START_TEST(a_node_joins_not_ready_and_keeps_its_own_taints)
{
    generate(FLEET("zones: 3, joins: {count: 1, start: 1m, readyAfter: 10s, lifetime: 1h}"));
    ck_assert_uint_eq(operations.count, 7);

    const struct node *joined = as_node(operations.items[4].object);
    struct node *ready =
        as_editable_node(manifest_patch(&decoder, &joined->meta, operations.items[5].body, &error));

    ck_assert_str_eq(operations.items[5].name, "n-4");
    ck_assert_str_eq(label_text(joined->labels, "topology.kubernetes.io/zone"), "zone-1");
    ck_assert_uint_eq(joined->taints.count, 2);
    ck_assert_int_eq(operations.items[5].at_ns, 70 * SECOND_NS);
    ck_assert_uint_eq(ready->taints.count, 1);
    ck_assert_str_eq(symbol_text(&catalog, ready->taints.items[0].key), "own");
    ck_assert_uint_eq(labels_get(ready->conditions, SYMBOL_READY), SYMBOL_TRUE);
    ck_assert_int_eq(operations.items[6].type, OPERATION_DELETE);
    object_release(ready);
}

static const struct {
    const char *yaml;
    int failures;
} outages[] = {
    {FLEET("failures: {rate: 1/m, count: 50, downtime: 1s}"), 50},
    {FLEET("failures: {rate: 1000000/s, until: 30d, downtime: 10d}"), 12},
    {FLEET("failures: {rate: 1000000/s}"), 4},
};

START_TEST(only_a_node_that_is_up_fails)
{
    bool down[4] = {0};
    int failures = 0;

    generate(outages[_i].yaml);
    for (size_t i = COUNT_OF(down); i < operations.count; i++) {
        bool fails = operations.items[i].type == OPERATION_FAIL_NODE;
        bool *state = &down[operations.items[i].name[strlen("n-")] - '0'];

        ck_assert(*state != fails);
        *state = fails;
        failures += fails;
    }
    ck_assert_int_eq(failures, outages[_i].failures);
}

START_TEST(every_relabelling_changes_its_node)
{
    generate(FLEET("labelChurn: {rate: 1, count: 40, key: disk, values: [ssd, null]}"));
    ck_assert_uint_eq(operations.count, 44);
    for (size_t i = 4; i < operations.count; i++) {
        struct object **node =
            &operations.items[operations.items[i].name[strlen("n-")] - '0'].object;
        struct object *next = manifest_patch(&decoder, *node, operations.items[i].body, &error);

        ck_assert(!SLICES_EQUAL(as_editable_node(next)->labels, as_editable_node(*node)->labels));
        object_release(*node);
        *node = next;
    }
}

START_TEST(a_service_is_deleted_after_its_lifetime)
{
    generate("services: {api: {count: 1, lifetime: 3s, "
             "template: {metadata: {namespace: shop}, spec: {selector: {app: a}}}}}");
    ck_assert_uint_eq(operations.count, 2);
    ck_assert_str_eq(label_text(as_editable_service(operations.items[0].object)->selector, "app"),
                     "a");
    ck_assert_int_eq(operations.items[1].at_ns, 3 * SECOND_NS);
    ck_assert_str_eq(operations.items[1].name, "api-0");
    ck_assert_str_eq(symbol_text(&catalog, operations.items[1].namespace), "shop");
}

static int64_t last_arrival_ns(const char *yaml, uint64_t seed)
{
    generate_with_seed(yaml, seed);
    return operations.items[operations.count - 1].at_ns;
}

START_TEST(only_the_seed_and_its_own_settings_move_a_stream)
{
    int64_t last_ns = last_arrival_ns(PODS("count: 99, rate: 1, " SMALL), 1);

    ck_assert_int_ne(last_arrival_ns(PODS("count: 99, rate: 1, " SMALL), 2), last_ns);
    ck_assert_int_eq(last_arrival_ns("pods: {other: {count: 9, rate: 99, " SMALL
                                     "}, web: {count: 99, "
                                     "rate: 1, lifetime: {type: exponential, mean: 1}, " SMALL "}}",
                                     1),
                     last_ns);
}

START_TEST(pods_leave_nothing_in_the_catalog)
{
    generate(PODS(MANY "requests: {cpu: {type: exponential, mean: 1}}"));
    forget_operations();
    ck_assert_uint_eq(catalog.shapes.count, 0);
    ck_assert_uint_lt(catalog.texts.count + catalog.blobs.count, 100);
}

static const struct {
    const char *yaml;
    const char *words;
} mistakes[] = {
    {"pod: {}", "pods"},
    {"pods: [{count: 1}]", "a map from names"},
    {"pods: {Web: {count: 1}}", "lower-case"},
    {PODS(SMALL), "web needs a rate, a count or both"},
    {PODS("count: 1"), "web needs a template, requests or both"},
    {PODS(SMALL ", count: 1, lifetme: 1s"), "lifetime"},
    {PODS(SMALL ", count: 9000000"), "count"},
    {PODS(SMALL ", rate: 0"), "a rate above 0"},
    {PODS(SMALL ", rate: nan"), "a rate above 0"},
    {PODS(SMALL ", rate: 5/week"), "a rate above 0"},
    {PODS(SMALL ", rate: 5/0s"), "a million a second"},
    {PODS(SMALL ", rate: 1, burstSize: 4"), "burstSize needs `arrivals: bursty`"},
    {PODS(SMALL ", rate: 1, arrivals: bursty"), "burstSize"},
    {PODS(SMALL ", rate: 1, arrivals: daily, period: 0"), "period must be above 0"},
    {PODS(SMALL ", rate: 1, start: 5s, until: 5s"), "later than start"},
    {PODS(SMALL ", count: 1, arrivals: poisson"), "arrivals needs a rate"},
    {PODS(SMALL ", count: 1, templates: {a: {weight: 0}}"), "weight must be above 0"},
    {PODS(SMALL ", count: 1, gang: {size: 0}"), "size"},
    {PODS(SMALL ", count: 1, template: {spec: {nodeName: n}}"), "nodeSelector"},
    {PODS(SMALL ", count: 1, template: {containers: []}"), "containers"},
    {PODS("count: 1, requests: {pods: 1}"), "cannot request pods"},
    {LIFETIME("[1s]"), "lifetime"},
    {LIFETIME("{mean: 1s}"), "type"},
    {LIFETIME("{type: lognormal}"), "logNormal"},
    {LIFETIME("{type: exponential, median: 1s}"), "median"},
    {LIFETIME("{type: uniform, min: 2s, max: 1s}"), "min must not be above max"},
    {LIFETIME("{type: uniform, min: 1s, max: 2s, step: 0}"), "step must be above 0"},
    {LIFETIME("{type: empirical, values: []}"), "empty"},
    {LIFETIME("{type: empirical, values: [1s], weights: [1, 2]}"), "2 weights for 1 values"},
    {FLEET("zones: 0"), "zones"},
    {FLEET("labelChurn: {rate: 1, key: a, values: [x]}"), "two or more"},
    {"nodes: {n: {count: 0, " NODE_TEMPLATE ", failures: {rate: 1}}}", "count is 0"},
    {"services: {s: {count: 1, template: {apiVersion: serving.knative.dev/v1}}}", "apiVersion"},
};

START_TEST(a_mistake_is_refused_at_its_line)
{
    struct feed feed = {0};

    ck_assert(!open_feed(&feed, mistakes[_i].yaml, 1));
    ck_assert_int_eq(error.status, EXIT_BAD_INPUT);
    ck_assert_msg(strstr(error.message, "s.yaml:1: ") && strstr(error.message, mistakes[_i].words),
                  "%s", error.message);
    feed_free(&feed);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_process_keeps_its_rate_and_its_burstiness, 0, COUNT_OF(processes));
    tcase_add_test(tests, daily_arrivals_crowd_round_the_peak);
    tcase_add_test(tests, arrivals_stay_between_start_and_until);
    tcase_add_loop_test(tests, lifetimes_follow_their_distribution, 0, COUNT_OF(lifetimes));
    tcase_add_test(tests, drawn_requests_replace_the_templates_and_are_rounded);
    tcase_add_test(tests, templates_are_picked_by_weight_and_inherit_what_they_lack);
    tcase_add_test(tests, each_app_selects_its_own_pods_through_match_label_keys);
    tcase_add_loop_test(tests, a_gang_is_its_group_and_then_its_members, 0, COUNT_OF(gangs));
    tcase_add_test(tests, a_fleet_is_dealt_round_its_zones);
    tcase_add_test(tests, a_node_joins_not_ready_and_keeps_its_own_taints);
    tcase_add_loop_test(tests, only_a_node_that_is_up_fails, 0, COUNT_OF(outages));
    tcase_add_test(tests, every_relabelling_changes_its_node);
    tcase_add_test(tests, a_service_is_deleted_after_its_lifetime);
    tcase_add_test(tests, only_the_seed_and_its_own_settings_move_a_stream);
    tcase_add_test(tests, pods_leave_nothing_in_the_catalog);
    tcase_add_loop_test(tests, a_mistake_is_refused_at_its_line, 0, COUNT_OF(mistakes));
}
