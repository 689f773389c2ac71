#include "sim/cluster/api/api_server.h"
#include "tests/support/drain_story.h"

/* `settings` and `metadata` are further members of the pool and of its template's metadata. */
#define POOL(name, settings, metadata)                                               \
    "- {name: " name ", template: {metadata: {" metadata "}, status: {allocatable: " \
    "{cpu: 4, memory: 64Gi, pods: 110}}}, " settings "}\n"
#define ONE_POOL(settings) "nodePools:\n" POOL("pool", settings, "") "objects:\n"

#define WORKLOAD(kind, name, replicas, cpu, spec)                                          \
    "- {apiVersion: apps/v1, kind: " kind ", metadata: {name: " name "}, spec: {" replicas \
    "selector: {matchLabels: {app: " name "}}, template: {metadata: {labels: {app: " name  \
    "}}, spec: {" CONTAINERS(cpu) ", " spec "}}}}\n"
#define WEB(replicas, cpu, spec) \
    WORKLOAD("Deployment", "web", "replicas: " replicas ", ", cpu, spec)
#define AGENT(cpu) WORKLOAD("DaemonSet", "agent", "", cpu, "")
#define APART(key)                                                                    \
    "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" \
    "topologyKey: " key ", labelSelector: {matchLabels: {app: web}}}]}}"
#define NEAR(key)                                                                 \
    "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" \
    "topologyKey: " key ", labelSelector: {matchLabels: {app: web}}}]}}"

static size_t count_bound(const struct story *story)
{
    size_t bound = 0;

    FOR_EACH (pod, story->pods)
        bound += (*pod)->bound_ns != NEVER;
    return bound;
}

static const struct {
    const char *yaml;
    int launched;
    size_t bound;
    const char *warning;
} demands[] = {
    {ONE_POOL("") WEB("9", "1", ""), 3, 9, NULL},
    {ONE_POOL("") AGENT("1500m") WEB("8", "1", ""), 4, 8 + 4, NULL},
    {ONE_POOL("") WEB("3", "1", APART("kubernetes.io/hostname")), 3, 3, NULL},
    {ONE_POOL("") NODE("n1", "4") WEB("4", "1", ""), 0, 4, NULL},
    {ONE_POOL("maxNodes: 2") NODE("n1", "4") WEB("9", "1", ""), 1, 8, "pool was at maxNodes"},
    {ONE_POOL("") WEB("1", "5", ""), 0, 0, "no node pool has a node"},
    {ONE_POOL("") WEB("1", "1", "nodeSelector: {disk: ssd}"), 0, 0, "no node pool has a node"},
    /* A second node would be in the same rack. */
    {"nodePools:\n" POOL("pool", "", "labels: {rack: a}") "objects:\n" WEB("2", "1", APART("rack")),
     1, 1, "no node pool has a node"},
    /* A node for the pod that wants to be near another comes once that one runs. */
    {"nodePools:\n" POOL("pool", "", "labels: {rack: a}") "objects:\n" POD_WITH(
         "fan", "3", "", NEAR("rack")) WEB("1", "3", ""),
     2, 2, NULL},
};

START_TEST(a_pool_launches_what_pending_pods_need_and_no_more)
{
    struct story *story = story_play(demands[_i].yaml);

    ck_assert_double_eq(story_total(story, "launched_nodes"), demands[_i].launched);
    ck_assert_int_eq(count_bound(story), demands[_i].bound);
    ck_assert_int_eq(story_count_notes(story, demands[_i].warning ?: "left pending"),
                     demands[_i].warning != NULL);
    story_free(story);
}
END_TEST

START_TEST(a_node_takes_pods_after_its_boot_time_and_costs_from_its_launch)
{
    struct story *story = story_play("until: 1h\n" ONE_POOL("bootTime: 2m") POD("web", "1"));

    ck_assert_str_eq(story_pod(story, "web")->node, "pool-new-1");
    assert_soon_after(story_pod(story, "web")->bound_ns, 1 + 120);
    ck_assert_double_eq_tol(story_total(story, "pool_node_hours"), 3599.0 / 3600, 1e-4);
    story_free(story);
}
END_TEST

START_TEST(a_pod_gets_a_node_of_the_first_pool_that_suits_it)
{
    struct story *story =
        story_play("nodePools:\n" POOL("plain", "", "labels: {disk: hdd}")
                       POOL("fast", "", "labels: {disk: ssd}") "objects:\n" POD_WITH(
                           "db", "3", "", "nodeSelector: {disk: ssd}") POD("web", "3"));

    ck_assert_str_eq(story_pod(story, "db")->node, "fast-new-1");
    ck_assert_str_eq(story_pod(story, "web")->node, "plain-new-1");
    story_free(story);
}
END_TEST

#define GPU_POOL                                                                        \
    "nodePools: [{name: gpu, template: {status: {allocatable: {cpu: 16, memory: 64Gi, " \
    "pods: 110, nvidia.com/gpu: 1}}}}]\nobjects:\n"
#define SHARER(name) POD_WITH(name, "1", "annotations: {schedsim/gpu-share-milli: '600'}", "")

START_TEST(pods_that_cannot_share_a_card_get_their_nodes_at_once)
{
    struct story *story = story_play(GPU_POOL SHARER("a") SHARER("b") SHARER("c"));

    ck_assert_double_eq(story_total(story, "launched_nodes"), 3);
    FOR_EACH (pod, story->pods)
        ck_assert_int_lt((*pod)->bound_ns, 70 * SECOND_NS);
    story_free(story);
}
END_TEST

#define VOLUME_IN_ZONE_B                                                                           \
    "- {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {capacity: "         \
    "{storage: 1Gi}, accessModes: [ReadWriteOnce], claimRef: {namespace: default, name: data}, "   \
    "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, " \
    "values: [b]}]}]}}}}\n"                                                                        \
    "- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, annotations: "         \
    "{pv.kubernetes.io/bind-completed: \"yes\"}}, spec: {volumeName: disk, accessModes: "          \
    "[ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}\n"
#define TWO_ZONES \
    "nodePools:\n" POOL("a", "", "labels: {zone: a}") POOL("b", "", "labels: {zone: b}")
#define MOUNTS_DATA "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"

START_TEST(a_pod_gets_a_node_that_its_volume_reaches)
{
    struct story *story =
        story_play(TWO_ZONES "objects:\n" VOLUME_IN_ZONE_B POD_WITH("db", "1", "", MOUNTS_DATA));

    ck_assert_str_eq(story_pod(story, "db")->node, "b-new-1");
    ck_assert_double_eq(story_total(story, "launched_nodes"), 1);
    story_free(story);
}
END_TEST

#define ZONED_NODE                                                                               \
    "- {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {topology.kubernetes.io/zone: " \
    "b}}, status: {allocatable: {cpu: 4, memory: 64Gi, pods: 110}}}\n"
#define FULL_NODE(settings) ONE_POOL(settings) ZONED_NODE WEB("4", "1", "") DRAIN_N1(DRAIN_SETTINGS)

static const char *const tools[] = {"by: kubectl", "by: karpenter"};

START_TEST(a_drain_waits_for_a_replacement_in_the_same_zone)
{
    struct story *story = story_play_drain(FULL_NODE(""), tools[_i]);
    struct drain_row drain = story_drain(story, 0);
    const struct api_server *api = simulation_api(story->simulation);
    const struct node *node = api_get(api, KIND_NODE, SYMBOL_EMPTY, drain.replacement);

    ck_assert_int_eq(drain.evicting_ns, 70 * SECOND_NS);
    ck_assert_str_eq(symbol_text(&story->catalog, labels_get(node->labels, SYMBOL_ZONE)), "b");
    ck_assert_str_eq(story_nth_pod(story, "web", 7)->node, drain.replacement);
    ck_assert_ptr_null(api_get(api, KIND_NODE, SYMBOL_EMPTY, "n1"));
    ck_assert_double_eq(story_total(story, "launched_nodes"), 1);
    story_free(story);
}
END_TEST

START_TEST(a_full_pool_launches_once_the_drained_node_is_gone)
{
    struct story *story = story_play_drain(FULL_NODE("maxNodes: 1"), "by: karpenter");
    struct drain_row drain = story_drain(story, 0);

    ck_assert_str_eq(drain.replacement, "");
    ck_assert_int_eq(story_count_notes(story, "without a replacement"), 1);
    assert_soon_after(story_nth_pod(story, "web", 7)->bound_ns - drain.end_ns, 1 + 60);
    story_free(story);
}
END_TEST

static const struct {
    const char *yaml;
    const char *cause;
} mistakes[] = {
    {"nodePools:\n" POOL("a", "maxNode: 3", ""), "maxNodes"},
    {"nodePools:\n" POOL("a", "", "") POOL("a", "", ""), "two node pools"},
    {"nodePools: [{name: a}]", "template"},
    {"nodePools: [{name: a, template: {status: {allocatable: {cpu: 4}}}}]", "`pods` above 0"},
    {"nodePools: {name: a}", "list"},
};

START_TEST(a_mistake_in_a_pool_is_bad_input)
{
    assert_bad_input(mistakes[_i].yaml, mistakes[_i].cause);
}
END_TEST

#define SHRINKING(settings) \
    "nodePools:\n" POOL("pool", "selector: {}, scaleDown: {" settings "}", "") "objects:\n"
#define GUEST(name, node, cpu, metadata) POD_WITH(name, cpu, OWNED ", " metadata, "nodeName: " node)
#define TWO_NODES NODE("n1", "4") NODE("n2", "4") GUEST("a", "n1", "2", "")
#define SAFE_TO_EVICT(answer) \
    "annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: \"" answer "\"}"

static const struct {
    const char *yaml;
    int drained_s; /* when the drain of n2 starts; 0 if there is none */
} shrinkings[] = {
    {SHRINKING("") TWO_NODES, 610},
    {SHRINKING("unneededTime: 1m") TWO_NODES GUEST("b", "n2", "1", ""), 70},
    {SHRINKING("") TWO_NODES GUEST("b", "n2", "2", ""), 0},
    {SHRINKING("utilizationThreshold: 0.2") TWO_NODES GUEST("b", "n2", "1", ""), 0},
    {SHRINKING("") TWO_NODES GUEST("c", "n1", "1500m", "") GUEST("b", "n2", "1", ""), 0},
    {SHRINKING("minNodes: 2") TWO_NODES, 0},
    {SHRINKING("") TWO_NODES GUEST("b", "n2", "1", SAFE_TO_EVICT("false")), 0},
    {SHRINKING("") TWO_NODES POD_WITH("b", "1", "", "nodeName: n2"), 0},
    {SHRINKING("") TWO_NODES POD_WITH("b", "1", SAFE_TO_EVICT("true"), "nodeName: n2"), 610},
    {SHRINKING("") TWO_NODES GUEST("b", "n2", "1", "namespace: kube-system"), 0},
    {SHRINKING("") TWO_NODES GUEST("b", "n2", "1", "labels: {app: b}") SPENT_BUDGET("b", "b"), 0},
    /* A launch at 301 s puts it off. */
    {SHRINKING("") TWO_NODES GUEST("b", "n2", "1", "") "events:\n- {at: 5m, create: " POD_MANIFEST(
         "big", "4", "", "") "}\n",
     910},
    {"nodePools:\n" POOL("pool", "selector: {}", "") "objects:\n" TWO_NODES, 0},
};

START_TEST(a_pool_that_scales_down_removes_unneeded_nodes)
{
    struct story *story = story_play(shrinkings[_i].yaml);
    size_t drains = shrinkings[_i].drained_s > 0;

    ck_assert_ptr_null(story_row(story, "drains", drains));
    if (drains) {
        ck_assert_str_eq(story_drain(story, 0).node, "n2");
        assert_soon_after(story_drain(story, 0).start_ns, shrinkings[_i].drained_s);
        ck_assert_ptr_null(
            api_get(simulation_api(story->simulation), KIND_NODE, SYMBOL_EMPTY, "n2"));
    }
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_pool_that_scales_down_removes_unneeded_nodes, 0,
                        COUNT_OF(shrinkings));
    tcase_add_loop_test(tests, a_pool_launches_what_pending_pods_need_and_no_more, 0,
                        COUNT_OF(demands));
    tcase_add_test(tests, a_node_takes_pods_after_its_boot_time_and_costs_from_its_launch);
    tcase_add_test(tests, a_pod_gets_a_node_of_the_first_pool_that_suits_it);
    tcase_add_loop_test(tests, a_drain_waits_for_a_replacement_in_the_same_zone, 0,
                        COUNT_OF(tools));
    tcase_add_test(tests, pods_that_cannot_share_a_card_get_their_nodes_at_once);
    tcase_add_test(tests, a_pod_gets_a_node_that_its_volume_reaches);
    tcase_add_test(tests, a_full_pool_launches_once_the_drained_node_is_gone);
    tcase_add_loop_test(tests, a_mistake_in_a_pool_is_bad_input, 0, COUNT_OF(mistakes));
}
