#include "sim/scenario/scenario.h"

#include <sys/stat.h>

#include "core/api/pod.h"
#include "tests/support/decoding.h"
#include "tests/support/scratch.h"

#define OBJECT(kind, name) "{kind: " kind ", metadata: {name: " name "}}"
#define PROFILE(members) "scheduler: {config: {profiles: [{" members "}]}}"
#define ARGS(plugin, args) PROFILE("pluginConfig: [{name: " plugin ", args: {" args "}}]")

static struct scenario *scenario;
static struct scheduler_config config;
static struct text played;
static const struct object *last_object;

static void tear_down(void)
{
    scenario_free(scenario);
    scenario = NULL;
    scheduler_config_free(&config);
    text_free(&played);
}

static void describe(const struct operation *operation)
{
    static const char *const verbs[] = {"load",  "create", "update", "patch",  "delete",
                                        "evict", "drain",  "fail",   "recover"};
    const char *name = operation->object ? operation->object->name : operation->name;

    text_printf(&played, "%s%lld %s %s", played.count ? ", " : "",
                (long long)(operation->at_ns / SECOND_NS), verbs[operation->type],
                name ? name : "-");
    if (operation->object)
        last_object = release_later(operation->object);
}

/* Reads all of the scenario. Returns its operations, or the error. */
static const char *play_file(const char *path, const char *setting)
{
    struct error error = {0};
    struct source_list sources = {0};
    struct operation operation;

    scenario = scenario_load(path, &setting, setting != NULL, &error);
    if (scenario &&
        scenario_read_scheduler(scenario, scenario->requeue, &test_decoder, &config, &error))
        scenario_open_sources(scenario, 1, &test_decoder, &sources, &error);
    FOR_EACH (source, sources) {
        while ((*source)->pull(*source, &operation, &error) == PULL_OPERATION)
            describe(&operation);
        (*source)->destroy(*source);
    }
    vector_free(&sources);
    if (error_is_set(&error)) {
        ck_assert_int_eq(error.status, EXIT_BAD_INPUT);
        text_append(&played, error.message);
    }
    return text_string(&played);
}

static const char *play(const char *yaml)
{
    write_file("s.yaml", yaml);
    return play_file("s.yaml", NULL);
}

START_TEST(objects_come_from_files_lists_and_folders_with_pods_last)
{
    ck_assert(mkdir("dir", S_IRWXU) == 0 && mkdir("dir/more", S_IRWXU) == 0);
    write_file("dir/s.yaml", "objects:\n- " OBJECT("Pod", "p1") "\n- many.yaml\n- more\n");
    write_file("dir/many.yaml",
               OBJECT("Pod", "p2") "\n---\n{kind: List, items: [" OBJECT("Node", "n1") "]}");
    write_file("dir/more/b.json",
               "{\"kind\": \"PodList\", \"items\": [{\"metadata\": {\"name\": \"p3\"}}]}");
    write_file("dir/more/a.yml", OBJECT("Service", "s1"));
    write_file("dir/more/README.md", "not: [read");
    ck_assert_str_eq(play_file("dir/s.yaml", NULL),
                     "0 load n1, 0 load s1, 0 load p1, 0 load p2, 0 load p3");
    ck_assert_uint_eq(scenario->inputs.count, 4);
    ck_assert_str_eq(scenario->name, "s");
}

START_TEST(events_at_equal_times_keep_their_order)
{
    ck_assert_str_eq(
        play("events:\n"
             "- {at: 1m, drain: {kind: Node, selector: {}}, workers: 3}\n"
             "- {at: 5, evict: {name: b}}\n"
             "- {at: 5s, create: [" OBJECT("Pod", "c") "," OBJECT(
                 "Node", "d") "]}\n"
                              "- {at: 1s, failNode: {name: a}}\n"
                              "- {at: 5s, delete: {kind: Pod, name: e}, gracePeriod: 0s}\n"),
        "1 fail a, 5 evict b, 5 create c, 5 create d, 5 delete e, 60 drain -");
}

START_TEST(the_last_recorded_time_is_time_zero)
{
    play("objects:\n"
         "- {kind: Node, metadata: {name: n1, creationTimestamp: '2025-01-01T01:00:00Z'}}\n"
         "- {kind: Pod, metadata: {name: p}, status: {startTime: '2025-01-01T00:15:00Z'}}\n");
    ck_assert_int_eq(as_pod(last_object)->start_ns, -45 * MINUTE_NS);
}

START_TEST(alike_pods_are_each_counted_in_notes)
{
    play("objects:\n"
         "- {kind: Pod, metadata: {name: a}, spec: &s {containers: [{}], activeDeadlineSeconds: "
         "9}}\n"
         "- {kind: Pod, metadata: {name: b}, spec: *s}\n"
         "- {kind: Pod, metadata: {name: c}, spec: {containers: [{}], priority: 1}}\n"
         "- {kind: Pod, metadata: {name: d}, spec: {containers: [{}], priority: 1}}\n"
         "- {kind: Pod, metadata: {name: e}, spec: {containers: [{}], priority: 2}}\n");
    ck_assert_str_eq(played.items, "0 load a, 0 load b, 0 load c, 0 load d, 0 load e");
    ck_assert_int_eq(count_notes("deadline"), 2);
    ck_assert_int_eq(as_pod(last_object)->shape->priority, 2);
}

START_TEST(a_workload_stands_for_its_groups)
{
    play("objects:\n"
         "- {apiVersion: scheduling.k8s.io/v1alpha1, kind: Workload, metadata: {name: w},\n"
         "   spec: {podGroups: [{name: g, policy: {gang: {minCount: 2}}}]}}\n"
         "- {kind: Pod, metadata: {name: a}, spec: &s {workloadRef: {name: w, podGroup: g, "
         "podGroupReplicaKey: k}}}\n"
         "- {kind: Pod, metadata: {name: b}, spec: *s}\n");
    ck_assert_str_eq(played.items, "0 load w-g, 0 load w-g-k, 0 load a, 0 load b");
    ck_assert_uint_eq(as_pod(last_object)->shape->group, named("w-g-k"));
}

START_TEST(the_scheduler_section_changes_the_policys_defaults)
{
    ck_assert_str_eq(play("model: {costs: {filter: 1us}}\n"
                          "scheduler:\n"
                          "  requeue: events\n"
                          "  featureGates: {SchedulerAsyncPreemption: true}\n"
                          "  queue: {flush: off}\n"
                          "  hints: {NodePorts: off}\n"
                          "  config:\n"
                          "    clientConnection: {qps: 7}\n"
                          "    extenders: [{urlPrefix: a}, {urlPrefix: b}]\n"
                          "    profiles:\n"
                          "    - plugins: {score: {disabled: [{name: '*'}], enabled: [{name: "
                          "ImageLocality, weight: 3}]}}\n"
                          "      pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: "
                          "{type: MostAllocated}}}]\n"),
                     "");

    const struct profile_config *profile = config.profiles.items;

    ck_assert(config.features.queue.pre_check && config.features.async_preemption &&
              !config.features.queue.pops_from_backoff);
    ck_assert(config.features.queue.flush_age_ns == NEVER &&
              config.costs.filter_ns == MICROSECOND_NS);
    ck_assert(config.client_qps == 7 && config.client_burst == 100);
    ck_assert_int_eq(config.hint_overrides.items[0].mode, HINT_MODE_OFF);
    ck_assert_uint_eq(profile->scheduler_name, SYMBOL_DEFAULT_SCHEDULER);
    ck_assert_int_eq(profile->plugins[POINT_SCORE].enabled.items[0].weight, 3);
    ck_assert(profile->args.fit.strategy == MOST_ALLOCATED &&
              profile->args.fit.resources.count == 2);
    ck_assert_int_eq(count_notes("extenders"), 2);
}

START_TEST(a_setting_reaches_into_a_configuration_file)
{
    write_file("s.yaml", "scheduler: {config: c.yaml}");
    write_file("c.yaml", "podInitialBackoffSeconds: 2");
    ck_assert_str_eq(play_file("s.yaml", "scheduler.config.podMaxBackoffSeconds=3"), "");
    ck_assert(config.initial_backoff_ns == 2 * SECOND_NS && config.max_backoff_ns == 3 * SECOND_NS);
}

START_TEST(a_derived_scenario_reads_no_file_again)
{
    struct error error = {0};

    write_file("s.yaml", "objects: [o.yaml]");
    write_file("o.yaml", OBJECT("Node", "n1"));
    play_file("s.yaml", "until=1m");
    write_file("o.yaml", "[broken");

    struct scenario *derived = scenario_derive(scenario, NAMES("seed=5"), 1, &error);

    ck_assert_msg(derived, "%s", error.message);
    ck_assert(derived->seed == 5 && derived->until_ns == MINUTE_NS && scenario->seed == 1);
    ck_assert(derived->overrides.count == 2 && derived->inputs.count == 2);
    scenario_free(derived);
}

START_TEST(stored_settings_hold_nothing_private)
{
    struct scenario written = {.root =
                                   parse_yaml("objects: [o.yaml, {kind: Secret}]\n"
                                              "events: [{at: 1}]\n"
                                              "generate: {metadata: {annotations: {token: secret, "
                                              "schedsim/duration: 1s}, labels: {env: test}},\n"
                                              "           spec: {containers: [{name: c, env: "
                                              "[{value: secret}], args: [secret]}]}}\n")};

    scenario_write_settings(&written, &played);
    ck_assert_str_eq(played.items,
                     "{\"objects\":[\"o.yaml\"],\"generate\":{\"metadata\":{\"annotations\":"
                     "{\"schedsim/duration\":\"1s\"},\"labels\":{\"env\":\"test\"}},"
                     "\"spec\":{\"containers\":[{\"name\":\"c\"}]}}}");
}

static const struct {
    const char *yaml;
    const char *message;
} refused[] = {
    {"", "s.yaml:1: the file is empty"},
    {"seed: 1\n---\nseed: 2", "s.yaml:3: a second document"},
    {"kind: Experiment", "kind must be Scenario"},
    {"seed: 1\nuntill: 1m", "s.yaml:2: unknown key \"untill\"; did you mean \"until\"?"},
    {"objects:\n- gone.yaml", "s.yaml:2: cannot read gone.yaml"},
    {"events: [{create: {}}]", "\"at\" is missing"},
    {"events: [{at: 1, craete: {}}]", "did you mean \"create\"?"},
    {"events: [{at: 1, delete: {}, evict: {}}]", "not both delete and evict"},
    {"events: [{at: 1, delete: {name: p}}]", "delete needs the key \"kind\""},
    {"events: [{at: 1, evict: {kind: Node, name: a}}]", "kind must be Pod for evict"},
    {"events: [{at: 1, patch: {kind: Node, name: a}}]", "\"with\" is missing"},
    {"scheduler: {requeue: hint}", "one of unconditional, events, hints, ideal"},
    {"scheduler: {featureGates: {SchedulerQueueingHints: false}}", "set scheduler.requeue"},
    {"model: {costs: {dryrun: 1}}", "did you mean \"dryRun\"?"},
    {"scheduler: {config: {podInitialBackoffSeconds: 11}}", "must be at least"},
    {"scheduler: {config: {profiles: [{schedulerName: a}, {schedulerName: a}]}}", "two profiles"},
    {PROFILE("percentageOfNodesToScore: 101"), "from 0 to 100"},
    {PROFILE("plugins: {score: {disabled: [ImageLocality]}}"), "such as {name: ImageLocality}"},
    {ARGS("NodeResourcesFit", "scoringStrategy: {type: RequestedToCapacityRatio}"), "needs points"},
    {ARGS("NodeResourcesBalancedAllocation", "resources: [{name: cpu}, {name: cpu}]"), "twice"},
    {ARGS("DefaultPreemption", "minCandidateNodesPercentage: 0, minCandidateNodesAbsolute: 0"),
     "cannot both be 0"},
    {ARGS("PodTopologySpread",
          "defaultConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule}]"),
     "need defaultingType: List"},
};

START_TEST(a_bad_scenario_names_its_cause)
{
    assert_contains(play(refused[_i].yaml), refused[_i].message);
}

START_TEST(a_bad_setting_is_blamed_on_its_flag)
{
    ck_assert_str_eq(
        play_file(NULL, "scheduler.reqeue=events"),
        "--set scheduler.reqeue: unknown key \"reqeue\" in scheduler; did you mean \"requeue\"?");
}

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    use_test_decoder(tests);
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_test(tests, objects_come_from_files_lists_and_folders_with_pods_last);
    tcase_add_test(tests, events_at_equal_times_keep_their_order);
    tcase_add_test(tests, the_last_recorded_time_is_time_zero);
    tcase_add_test(tests, alike_pods_are_each_counted_in_notes);
    tcase_add_test(tests, a_workload_stands_for_its_groups);
    tcase_add_test(tests, the_scheduler_section_changes_the_policys_defaults);
    tcase_add_test(tests, a_setting_reaches_into_a_configuration_file);
    tcase_add_test(tests, a_derived_scenario_reads_no_file_again);
    tcase_add_test(tests, stored_settings_hold_nothing_private);
    tcase_add_loop_test(tests, a_bad_scenario_names_its_cause, 0, COUNT_OF(refused));
    tcase_add_test(tests, a_bad_setting_is_blamed_on_its_flag);
}
