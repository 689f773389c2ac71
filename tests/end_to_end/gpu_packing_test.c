/* scheduler.gpuPlacement, --pack, and the account of idle GPUs. */
#include "core/base/random.h"
#include "tests/support/scratch.h"

#define NODE(name, cpu, gpus)                                            \
    "- {kind: Node, metadata: {name: " name ", labels: {id: " name "}}," \
    " status: {allocatable: {cpu: " cpu ", nvidia.com/gpu: " gpus ", pods: 99}}}\n"
#define POD(name, spec, cpu, whole, share)                                                     \
    "- {kind: Pod, metadata: {name: " name ", annotations: {schedsim/gpu-share-milli: '" share \
    "'}}, spec: {" spec " containers: [{name: c, resources: {limits: {cpu: " cpu               \
    ", nvidia.com/gpu: " whole "}}}]}}\n"
#define ON(node) "nodeName: " node ","
#define TOTAL(name) "SELECT round(value, 3) FROM totals WHERE name = 'gpu_" name "_ratio'"

static void play(const char *objects, const char *policy)
{
    struct text text = {0};

    text_printf(&text, "kind: Scenario\nscheduler: {gpuPlacement: %s}\nobjects:\n%s", policy,
                objects);
    write_file("s.yaml", text_string(&text));
    text_free(&text);
    SCHEDSIM_OK("run", "s.yaml");
}

// clang-format off
static const struct {
    const char *policy;
    const char *objects;
} choices[] = {
    /* Least is left in sum, though the other has fewer GPUs. */
    {"bestfit", NODE("other", "64", "2") NODE("chosen", "16", "4") POD("p", "", "16", "1", "0")},
    /* What the pod asks most of is scarcest there, though more is left in sum. */
    {"dotprod", NODE("other", "8", "8") NODE("chosen", "64", "4") POD("p", "", "1", "4", "0")},
    /* Among its like, though the other is fuller. */
    {"clustering", NODE("other", "8", "4") NODE("chosen", "8", "8") POD("a", ON("other"), "1", "2", "0")
                   POD("b", ON("chosen"), "1", "1", "0") POD("p", "", "1", "1", "0")},
    /* On a card that is in use, though the other node is fuller. */
    {"packing", NODE("other", "8", "2") NODE("chosen", "8", "8") POD("a", ON("other"), "1", "1", "0")
                POD("b", ON("chosen"), "1", "0", "100") POD("p", "", "1", "0", "200")},
    /* On a node in use, though an idle one would be filled. */
    {"packing", NODE("other", "8", "1") NODE("chosen", "8", "8") POD("a", ON("chosen"), "1", "1", "0")
                POD("p", "", "1", "1", "0")},
    /* Where it leaves a piece that most pods can use, though the other card is fuller. */
    {"fgd", NODE("other", "8", "1") NODE("chosen", "8", "1") POD("a", ON("other"), "1", "0", "500")
            POD("b", ON("chosen"), "1", "0", "200") POD("p", "", "1", "0", "300")},
    /* Where it strands no GPU, though it would fill the other's CPUs. */
    {"fgd", NODE("other", "4", "2") NODE("chosen", "8", "2") POD("p", "", "4", "1", "0")},
};
// clang-format on

START_TEST(each_policy_prefers_what_the_paper_says)
{
    play(choices[_i].objects, choices[_i].policy);
    assert_rows("schedsim.db", "SELECT node FROM pods WHERE name = 'p'", "chosen");
}
END_TEST

/* Of 8 cards, each idle one for a cause. The only typical pod wants 4 CPUs and 0.6 of a card. */
START_TEST(idle_gpus_are_told_by_cause)
{
#define TYPICAL(name, node)                                                                     \
    POD(name,                                                                                   \
        ON(node) "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "   \
                 "{nodeSelectorTerms: [{matchExpressions: [{key: id, operator: NotIn, values: " \
                 "[odd]}]}]}}},",                                                               \
        "4", "0", "600")
    play(NODE("odd", "8", "3") NODE("tight", "4", "3") NODE("roomy", "64", "2")
             TYPICAL("a", "tight") TYPICAL("b", "roomy"),
         "default");
    assert_rows("schedsim.db", TOTAL("allocated"), "0.15");
    assert_rows("schedsim.db", TOTAL("wrong_model"), "0.375");
    assert_rows("schedsim.db", TOTAL("small_pieces"), "0.1");
    assert_rows("schedsim.db", TOTAL("stranded"), "0.25");
    assert_rows("schedsim.db", TOTAL("usable"), "0.125");
}
END_TEST

enum { NODES = 20, NODE_CARDS = 4, LISTED_PODS = 60 };

/* The listed pods ask for about three quarters of the GPUs. */
static void write_trace(void)
{
    static const char *const requests[] = {"0,0", "1,250", "1,500", "1,700", "1,1000", "4,1000"};
    struct random random = random_stream(1, "pods");
    struct text text = {0};

    text_append(&text, "sn,cpu_milli,memory_mib,gpu,model\n");
    for (int i = 0; i < NODES; i++)
        text_printf(&text, "n%d,%d,65536,%d,%s\n", i, i % 2 ? 16000 : 32000, NODE_CARDS,
                    i % 3 ? "T4" : "A10");
    write_file("nodes.csv", text_string(&text));
    text_clear(&text);
    text_append(&text, "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,creation_time,"
                       "deletion_time,scheduled_time\n");
    for (int i = 0; i < LISTED_PODS; i++)
        text_printf(&text, "p%d,%d,1024,%s,%s,%s,%d,%d,%d\n", i, 2000 << random_below(&random, 3),
                    requests[random_below(&random, COUNT_OF(requests))], i % 5 ? "" : "A10",
                    i % 2 ? "LS" : "BE", i, i + 1, i);
    write_file("pods.csv", text_string(&text));
    text_free(&text);
}

#define PACK(...) SCHEDSIM_OK("replay", "nodes.csv", "pods.csv", "--pack", __VA_ARGS__)

static const char *const policies[] = {
    "scheduler.gpuPlacement=default", "scheduler.gpuPlacement=random",
    "scheduler.gpuPlacement=dotprod", "scheduler.gpuPlacement=clustering",
    "scheduler.gpuPlacement=packing", "scheduler.gpuPlacement=bestfit",
    "scheduler.gpuPlacement=fgd",
};

START_TEST(packing_tries_each_pod_once_and_is_the_same_without_shortcuts)
{
    const char *placements = "SELECT name, node FROM pods ORDER BY uid";

    write_trace();
    PACK("1.5", "--set", policies[_i]);
    PACK("1.5", "--set", policies[_i], "--set", "model.shortcuts=false", "--requeue", "events",
         "--db", "plain.db");
    assert_rows("plain.db", placements, sql_text("schedsim.db", placements));
    assert_rows("plain.db", "SELECT min(attempts), max(attempts) FROM pods", "1|1");
    assert_rows("schedsim.db", "SELECT min(attempts), max(attempts) FROM pods", "1|1");
    assert_rows("schedsim.db", "SELECT count(*) FROM preemptions", "0");
    assert_rows("schedsim.db", "SELECT count(*) FROM pods WHERE name NOT LIKE '%again%'", "60");
    assert_rows("schedsim.db", "SELECT max(arrived_percent) FROM gpu_packing", "150");
    assert_rows("schedsim.db",
                "SELECT round(sum(value), 6) FROM totals WHERE name LIKE 'gpu%ratio'", "1.0");
    assert_rows("schedsim.db", "SELECT round(max(allocated_ratio), 3) FROM gpu_packing",
                sql_text("schedsim.db", TOTAL("allocated")));
}
END_TEST

START_TEST(a_low_ratio_leaves_pods_out_and_the_seed_orders_them)
{
    write_trace();
    PACK("0.3");
    PACK("30%", "--seed", "2");
    assert_rows(
        "schedsim.db",
        "SELECT DISTINCT value BETWEEN 0.3 AND 0.35 FROM totals WHERE name = 'gpu_allocated_ratio'",
        "1");
    assert_rows("schedsim.db", "SELECT count(DISTINCT name) FROM pods WHERE created_ns = 0", "2");
}
END_TEST

START_TEST(what_cannot_be_packed_is_refused)
{
    write_trace();
    write_file("plain.csv", "sn,cpu_milli,memory_mib,gpu\nn,1000,1024,0\n");

    const struct outcome refusals[] = {
        SCHEDSIM("replay", "plain.csv", "pods.csv", "--pack", "1"),
        SCHEDSIM("replay", "nodes.csv", "pods.csv", "--pack", "120"),
        SCHEDSIM("replay", "nodes.csv", "pods.csv", "--set", "scheduler.gpuPlacement=best"),
    };
    const char *const causes[] = {"no node has a GPU", "pack must be", "bestfit"};

    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        ck_assert_int_eq(refusals[i].status, 2);
        assert_contains(refusals[i].err, causes[i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, each_policy_prefers_what_the_paper_says, 0, COUNT_OF(choices));
    tcase_add_test(tests, idle_gpus_are_told_by_cause);
    tcase_add_loop_test(tests, packing_tries_each_pod_once_and_is_the_same_without_shortcuts, 0,
                        COUNT_OF(policies));
    tcase_add_test(tests, a_low_ratio_leaves_pods_out_and_the_seed_orders_them);
    tcase_add_test(tests, what_cannot_be_packed_is_refused);
}
