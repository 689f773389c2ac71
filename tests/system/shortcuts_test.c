/*
 * A shortcut may change the time that a run takes, and nothing else. Plays random scenarios with
 * and without them, under every policy. SCHEDSIM_TEST_SEEDS plays more of them.
 */
#include <stdio.h>
#include <string.h>

#include "tests/support/random_scenario.h"
#include "tests/support/scratch.h"
#include "tests/support/story.h"

enum { DEFAULT_SEEDS = 6, SEEDS_PER_FULL_RECORD = 8, SEEDS_PER_UNAUDITED = 3 };

/*
 * Writes a query for each table and view of results. One event reaches the pool's pods in no set
 * order, as upstream, so `step` and the numbers that the *_rows tables hand out are left out.
 */
static const char *const list_queries =
    "SELECT format('SELECT %Q, %s FROM %s ORDER BY %s;', name, columns, name, columns) FROM"
    " (SELECT s.name, group_concat(format('\"%w\"', c.name)) AS columns"
    "  FROM sqlite_schema AS s, pragma_table_info(s.name) AS c"
    "  WHERE s.type IN ('table', 'view') AND s.name NOT GLOB '*_rows'"
    "   AND s.name NOT IN ('invocations', 'runs', 'inputs') AND c.name != 'step' GROUP BY s.name)"
    " UNION ALL SELECT 'SELECT run_id, requeue, status, sim_ns FROM runs;'";

static const char *play(const char *database, const char *level, const char *shortcuts, bool audit)
{
    SCHEDSIM_OK("run", "s.yaml", "--db", database, "--requeue", "unconditional,events,hints,ideal",
                "--record", level, "--set", shortcuts, audit ? "--audit" : NULL);
    return sql_text(database, sql_text(database, list_queries));
}

static void assert_same_both_ways(const char *yaml, const char *level, bool audit)
{
    write_file("s.yaml", yaml);

    const char *with = play("with.db", level, "model.shortcuts=true", audit);
    const char *without = play("without.db", level, "model.shortcuts=false", audit);
    size_t line = 0;

    assert_contains(with, "\nattempts|");
    if (strcmp(with, without) == 0)
        return;
    for (size_t i = 0; with[i] == without[i]; i++)
        line = with[i] == '\n' ? i + 1 : line;
    fputs(yaml, stderr);
    ck_abort_msg("with shortcuts: %.*s; without: %.*s", (int)strcspn(with + line, "\n"),
                 with + line, (int)strcspn(without + line, "\n"), without + line);
}

START_TEST(every_stored_row_is_the_same_without_shortcuts)
{
    struct text yaml = {0};

    random_scenario_write((uint64_t)_i, &yaml);
    assert_same_both_ways(text_string(&yaml), _i % SEEDS_PER_FULL_RECORD ? "attempts" : "moves",
                          _i % SEEDS_PER_UNAUDITED != 1);
    text_free(&yaml);
}
END_TEST

#define FLEET(count)                                                                         \
    "generate:\n  nodes: {n: {count: " count ", zones: 3, template: {status: {allocatable: " \
    "{cpu: 4, memory: 64Gi, pods: 110}}}}}\n"
#define SPREAD_PODS(name, priority)                                                                \
    "    " name                                                                                    \
    ": {start: 2m, count: 6, requests: {cpu: 1}, template: {metadata: {labels: {app: a}}, spec: {" \
    "priority: " priority                                                                          \
    ", containers: [{name: c}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: "            \
    "topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: " \
    "{app: a}}}]}}}\n"
#define ARRIVAL(at, name, cpu, priority)                                                       \
    "- {at: " at ", create: " POD_MANIFEST(name, cpu, "annotations: {schedsim/duration: 10s}", \
                                           "priority: " priority) "}\n"
#define DISK(name, node, size)                                                                    \
    "{kind: PersistentVolume, metadata: {name: " name "}, spec: {capacity: {storage: " size "}, " \
    "accessModes: [ReadWriteOnce], storageClassName: local, nodeAffinity: {required: "            \
    "{nodeSelectorTerms: "                                                                        \
    "[{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [" node "]}]}]}}}}"
#define DATABASE(name, size)                                                                 \
    "{kind: StatefulSet, metadata: {name: " name                                             \
    "}, spec: {replicas: 3, podManagementPolicy: Parallel, "                                 \
    "selector: {matchLabels: {app: " name "}}, template: {metadata: {labels: {app: " name    \
    "}}, spec: {" CONTAINERS(                                                                \
        "1") "}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: " \
             "local, "                                                                       \
             "accessModes: [ReadWriteOnce], resources: {requests: {storage: " size "}}}}]}}"

/* What random scenarios seldom reach. */
static const char *const rare_cases[] = {
    /* Victims end while their gang is still gated. */
    "scheduler: {featureGates: {WorkloadAwarePreemption: true}, config: {clientConnection: "
    "{qps: "
    "1, burst: 1}}}\n"
    "model: {podShutdown: 1s}\n" FLEET("8") "  pods:\n"
                                            "    low: {count: 8, requests: {cpu: 4}}\n"
                                            "    gang: {start: 1m, count: 1, gang: {size: 6}, "
                                            "template: {spec: {priority: 1, " CONTAINERS(
                                                "4") "}}}\n",
    /* A spread gang puts back pods that it counts, pods that take its room, and pods that do
       neither. */
    "scheduler: {featureGates: {WorkloadAwarePreemption: true}}\n" FLEET(
        "9") "  pods:\n"
             "    low: {count: 27, requests: {cpu: 1}}\n" SPREAD_PODS(
                 "counted", "0") "    gang: {start: 3m, count: 1, gang: {size: 7}, template: "
                                 "{metadata: {labels: {app: a}}, spec: {priority: "
                                 "1, " CONTAINERS("2") ", topologySpreadConstraints: "
                                                       "[{maxSkew: 1, topologyKey: "
                                                       "topology.kubernetes.io/zone, "
                                                       "whenUnsatisfiable: DoNotSchedule, "
                                                       "labelSelector: {matchLabels: {app: "
                                                       "a}}}]}}}\n",
    /* With a zone out, spread pods are refused for their equals, and then for lower pods. */
    "events: [{at: 1s, failNode: {selector: {matchLabels: {topology.kubernetes.io/zone: "
    "zone-0}}}}]\n"
    "until: 20m\n" FLEET("6") "  pods:\n"
                              "    low: {count: 6, requests: {cpu: 1}}\n" SPREAD_PODS("equal", "1"),
    "events: [{at: 1s, failNode: {selector: {matchLabels: {topology.kubernetes.io/zone: "
    "zone-0}}}},\n"
    "  {at: 3m, create: " POD_MANIFEST(
        "high", "1", "labels: {app: a}",
        "priority: 2, topologySpreadConstraints: "
        "[{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: "
        "DoNotSchedule, "
        "labelSelector: {matchLabels: {app: a}}}]") "}]\n"
                                                    "until: 20m\n" FLEET(
                                                        "6") "  pods:\n" SPREAD_PODS("lower", "1"),
    /* An update of a Deployment that is large enough to remember how crowded its nodes are. */
    FLEET("7") "objects:\n"
               "- {kind: Deployment, metadata: {name: web}, spec: {replicas: 100, selector: "
               "{matchLabels: {app: a}}, "
               "template: {metadata: {labels: {app: a}}, spec: {" CONTAINERS(
                   "100m") "}}}}\n"
                           "events: [{at: 1m, patch: {kind: Deployment, name: web}, "
                           "with: {spec: {template: {metadata: {labels: {version: b}}}}}}]\n",
    /* A node goes, a stuck pod fails again, and a node comes: the next search starts at the first.
     */
    "until: 12m\n" FLEET("101") "  pods:\n    stuck: {count: 3, requests: {cpu: 9}}\n"
                                "    early: {start: 1m, count: 1, requests: {cpu: 1}}\n"
                                "    late: {start: 11m, count: 3, requests: {cpu: 1}}\n"
                                "events:\n- {at: 2m, delete: {kind: Node, name: n-1}}\n"
                                "- {at: 10m, create: " NODE_MANIFEST("x", "4") "}\n",
    /* A victim is only assumed at one dry run, and has started by the next, before another has. */
    "model: {costs: {apiCall: 1s}}\n" FLEET("3") "events:\n" ARRIVAL("0s", "a", "4", "0")
        ARRIVAL("100ms", "b", "4", "0") ARRIVAL("200ms", "c", "4", "0")
            ARRIVAL("300ms", "first", "4", "1") ARRIVAL("5s", "second", "4", "1"),
    /* Local volumes run out, and another comes. */
    FLEET("3") "objects:\n"
               "- {kind: StorageClass, metadata: {name: local}, provisioner: "
               "kubernetes.io/no-provisioner, "
               "volumeBindingMode: WaitForFirstConsumer}\n"
               "- " DISK("a", "n-0", "1Gi") "\n- " DISK("b", "n-0", "2Gi") "\n- " DISK(
                   "c", "n-1", "1Gi") "\n"
                                      "- " DATABASE("small", "1Gi") "\n- " DATABASE(
                                          "large", "2Gi") "\n"
                                                          "events: [{at: 1m, create: " DISK(
                                                              "d", "n-2", "2Gi") "}]\n",
};

START_TEST(so_is_every_row_of_a_rare_case)
{
    assert_same_both_ways(rare_cases[_i], "attempts", false);
}
END_TEST

START_TEST(a_pod_that_loses_its_nomination_keeps_its_turn_among_its_like)
{
    struct story *story =
        story_play("scheduler: {requeue: ideal}\nobjects:\n" NODE("n1", "2") "events:\n" ARRIVAL(
            "5s", "low", "2", "0") ARRIVAL("6s", "first", "2", "10")
                       ARRIVAL("11s", "second", "2", "10") ARRIVAL("11s", "urgent", "2", "20"));

    ck_assert_int_lt(story_pod(story, "first")->bound_ns, story_pod(story, "second")->bound_ns);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, every_stored_row_is_the_same_without_shortcuts, 0,
                        random_scenario_count(DEFAULT_SEEDS));
    tcase_add_loop_test(tests, so_is_every_row_of_a_rare_case, 0, COUNT_OF(rare_cases));
    tcase_add_test(tests, a_pod_that_loses_its_nomination_keeps_its_turn_among_its_like);
}
