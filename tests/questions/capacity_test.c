#include "tests/support/answers.h"

#define FOUR_NODES                 \
    ZONAL_NODE("a1", "a", "4", "") \
    ZONAL_NODE("a2", "a", "4", "") ZONAL_NODE("b1", "b", "4", "") ZONAL_NODE("c1", "c", "4", "")
#define NEW_APP(cpu, pod) WORKLOAD_MANIFEST("Deployment", "new", "", cpu, pod)
#define POOL "nodePools: [{name: p, template: {status: {allocatable: {cpu: 4, pods: 9}}}}]\n"
#define SUBJECT "subject.yaml"

static const struct {
    const char *objects;
    const char *subject;
    int64_t fits;
    const char *limit;
} headrooms[] = {
    {FOUR_NODES, POD_MANIFEST("new", "1500m", "", ""), 8, "not enough CPU"},
    {FOUR_NODES, NEW_APP("1m", ""), 440, "too many pods"},
    {FOUR_NODES, NEW_APP("1", POD_TERM("podAntiAffinity", "new", ZONE_KEY)), 3, "anti-affinity"},
    {FOUR_NODES, NEW_APP("1", SPREAD("new", ZONE_KEY)), 13, "skew"},
    {FOUR_NODES CPU_QUOTA("5"), NEW_APP("1", ""), 5, "ResourceQuota default/team"},
    {FOUR_NODES HIGH_CLASS DEPLOYMENT("etl", "4", "3", ""), NEW_APP("1", "priorityClassName: high"),
     4, "CPU"},
    {FOUR_NODES POOL, NEW_APP("4", ""), 4, "CPU"},
};

START_TEST(copies_are_counted_until_something_runs_out)
{
    struct arena arena = {0};

    write_cluster(headrooms[_i].objects);
    write_file(SUBJECT, headrooms[_i].subject);

    const struct value *answer = ANSWER(&arena, "capacity", CLUSTER, "--of", SUBJECT);

    ck_assert_int_eq(number_at(answer, "fits"), headrooms[_i].fits);
    assert_contains(text_at(answer, "limit"), headrooms[_i].limit);
    arena_free(&arena);
}
END_TEST

START_TEST(a_file_without_one_pod_is_refused)
{
    write_cluster(FOUR_NODES);
    write_file(SUBJECT, NEW_APP("1", "") "\n---\n" POD_MANIFEST("other", "1", "", ""));
    assert_contains(SCHEDSIM("capacity", CLUSTER, "--of", SUBJECT).err, SUBJECT ":3: ");
    ck_assert_int_eq(SCHEDSIM("capacity", CLUSTER).status, EXIT_BAD_INPUT);
}
END_TEST

static const struct {
    const char *objects;
    const char *flag;
    size_t removable;
} spares[] = {
    {FOUR_NODES DEPLOYMENT("web", "4", "1", ""), "--spare", 3},
    {FOUR_NODES DEPLOYMENT("web", "4", "1", ""), "--lose=node", 2},
    {FOUR_NODES DEPLOYMENT("web", "5", "2", ""), "--spare", 1},
    {FOUR_NODES DEPLOYMENT("web", "3", "1", POD_TERM("podAntiAffinity", "web", ZONE_KEY)),
     "--spare", 1},
    {FOUR_NODES POD_WITH("x", "1", "", "nodeName: a1") POD_WITH("y", "1", "", "nodeName: c1"),
     "--spare", 2},
    {FOUR_NODES DEPLOYMENT("web", "4", "3", "") POOL, "--spare", 0},
};

START_TEST(spare_nodes_can_go_together)
{
    struct arena arena = {0};

    write_cluster(spares[_i].objects);

    const struct value *answer =
        strcmp(spares[_i].flag, "--spare") == 0
            ? ANSWER(&arena, "capacity", CLUSTER, "--spare")
            : ANSWER(&arena, "capacity", CLUSTER, "--spare", spares[_i].flag);

    ck_assert_uint_eq(value_get(answer, "removable")->count, spares[_i].removable);
    ck_assert_uint_eq(value_get(answer, "kept")->count, 4 - spares[_i].removable);
    arena_free(&arena);
}
END_TEST

/* The emptiest nodes cannot go: a pod on each repels its like, and no other node is left for it. */
START_TEST(nodes_held_by_rules_do_not_end_the_search_of_a_large_cluster)
{
    enum { HELD = 10, OTHERS = 110 };
    struct arena arena = {0};
    struct text objects = {0};

    for (int i = 0; i < HELD + OTHERS; i++)
        text_printf(&objects, ZONAL_NODE("n%d", "%s", "8", ""), i, i, i < HELD ? "a" : "b");
    text_printf(&objects,
                DEPLOYMENT("apart", "%d", "100m",
                           "nodeSelector: {" ZONE_KEY
                           ": a}, " POD_TERM("podAntiAffinity", "apart", HOST_KEY)),
                HELD);
    text_printf(&objects, DEPLOYMENT("web", "%d", "4", "nodeSelector: {" ZONE_KEY ": b}"), OTHERS);
    write_cluster(text_string(&objects));

    const struct value *answer = ANSWER(&arena, "capacity", CLUSTER, "--spare");

    ck_assert_uint_ge(value_get(answer, "removable")->count, OTHERS / 2 - 2);
    ck_assert_uint_le(value_get(answer, "removable")->count, OTHERS / 2);
    ck_assert_uint_ge(value_get(answer, "kept")->count, HELD);
    text_free(&objects);
    arena_free(&arena);
}
END_TEST

START_TEST(spare_nodes_come_with_a_warning_while_pods_are_pending)
{
    write_cluster(FOUR_NODES POD("big", "9"));
    assert_contains(SCHEDSIM_OK("capacity", CLUSTER, "--spare"),
                    "No room is kept for 1 pending pod");
}
END_TEST

START_TEST(bin_packing_is_weighed_in_nodes)
{
    write_cluster(FOUR_NODES POD("p1", "1") POD("p2", "1") POD("p3", "1") POD("p4", "1"));
    write_file("pack.yaml",
               "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"
               "profiles: [{pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: "
               "{type: MostAllocated}}}], plugins: {score: {disabled: [{name: "
               "NodeResourcesBalancedAllocation}]}}}]\n");
    assert_contains(SCHEDSIM_OK("capacity", CLUSTER, "--spare", "--against", "pack.yaml"),
                    "No node could go. With pack.yaml, 3 could: it saves 3 nodes.");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, copies_are_counted_until_something_runs_out, 0, COUNT_OF(headrooms));
    tcase_add_test(tests, a_file_without_one_pod_is_refused);
    tcase_add_loop_test(tests, spare_nodes_can_go_together, 0, COUNT_OF(spares));
    tcase_add_test(tests, nodes_held_by_rules_do_not_end_the_search_of_a_large_cluster);
    tcase_add_test(tests, spare_nodes_come_with_a_warning_while_pods_are_pending);
    tcase_add_test(tests, bin_packing_is_weighed_in_nodes);
}
