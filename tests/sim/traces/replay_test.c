/* The options that are applied to a trace once it is read. */
#include <sys/stat.h>
#include <unistd.h>

#include "sim/scenario/scenario.h"
#include "sim/traces/replay/profile.h"
#include "tests/support/transcript.h"

#define NODE "node,cpu,memory\nn,4,0\n"
#define NODE_LINE "0 load node n cpu=4\n"
#define PODS                                 \
    "name,arrival,start,duration,cpu,node\n" \
    "over,0,0,50,1,n\n"                      \
    "running,10,20,100,1,n\n"                \
    "waiting,90,110,5,1,n\n"                 \
    "inside,120,120,30,1,n\n"                \
    "after,200,200,100,1,n\n"
#define MIXED_NODES "node,cpu,memory,count\nsmall,1,0,6\nbig,8,0,3\n"
#define PEAK_OF_16 "arrival,duration,cpu,count\n0,10,4,4\n10,10,4,4\n"

enum { JOBS = 400 };

static const struct trace_case cases[] = {
    {"a window keeps what is left of the pods that began before it",
     {NODE, PODS},
     "from: 100s, to: 200s",
     NODE_LINE "0 load pod running cpu=1 runs=20 on=n\n"
               "0 create pod waiting cpu=1 runs=5 ran-on=n\n"
               "20 create pod inside cpu=1 runs=30 waited=0 ran-on=n\n"
               "100 end\n",
     "rows dropped: over before the window (1)"},
    {"placements may be let go",
     {NODE, PODS},
     "from: 60s, to: 70s, keepPlacements: false",
     NODE_LINE "0 create pod running cpu=1 runs=60 ran-on=n\n10 end\n",
     "rows dropped: after the window (3)"},
    {"a speedup moves arrivals and the end, and not durations",
     {NODE, "arrival,duration,cpu\n100,900,1\n"},
     "speedup: 10",
     NODE_LINE "10 create pod pod-1 cpu=1 runs=900\n100 end\n"},
    {"a replay may run until idle",
     {NODE, "arrival,cpu\n0,1\n"},
     "untilIdle: true",
     NODE_LINE "0 create pod pod-1 cpu=1\n"},
    {"gangs may be let go",
     {NODE, "arrival,cpu,gang\n0,1,2\n"},
     "gangs: false",
     NODE_LINE "0 create pod pod-1 cpu=1 app=pod-1\n1 end\n"},
    {"a cut keeps the mix of machines",
     {MIXED_NODES},
     "nodes: 33%, overcommit: 2",
     "0 load node small-2 cpu=2\n0 load node small-5 cpu=2\n0 load node big-2 cpu=16\n1 end\n"},
    {"a pod that no node could hold",
     {NODE, "arrival,cpu\n0,4\n0,5\n"},
     .note = "warning: pods are larger than every node of the trace (1)"},
    {"a cluster is sized to the peak, with room to spare",
     {PEAK_OF_16},
     "nodeSize: {cpu: 4}",
     .note = "the cluster is 8 nodes of 4 CPUs"},
    {"a speedup does not grow a sized cluster",
     {PEAK_OF_16},
     "nodeSize: {cpu: 4}, speedup: 100",
     .note = "the cluster is 8 nodes"},
    {"a sized node holds the largest pod twice", {"arrival,cpu\n0,100\n"}, .note = "of 256 CPUs"},
    {"a node size replaces the recorded machines",
     {NODE, PEAK_OF_16},
     "nodeSize: {cpu: 32}, nodes: 2",
     .note = "the cluster is 2 nodes of 32 CPUs"},
    {"more nodes than were recorded", {NODE}, "nodes: 2", .error = "has only 1 machines"},
    {"an empty window", {PODS}, "from: 2m, to: 1m", .error = "the window is empty"},
    {"a sample above the whole", {PODS}, "sample: 10", .error = "sample must be a share"},
    {"a misspelt key", {PODS}, "speedUp: 2", .error = "speedup"},
};

START_TEST(an_option_shapes_the_replay)
{
    check_trace_case(&cases[_i]);
}
END_TEST

static struct scenario *load(const char *setting)
{
    struct error error = {0};
    struct scenario *scenario = scenario_load(NULL, NAMES(setting), 1, &error);

    ck_assert_msg(scenario, "%s", error.message);
    return scenario;
}

static struct trace_profile profile_of(const struct scenario *scenario)
{
    struct trace_profile profile;

    ck_assert(trace_profile_measure(scenario->trace, &profile, &(struct error){0}));
    trace_profile_free(&profile);
    return profile;
}

START_TEST(a_sample_takes_whole_jobs_and_as_large_a_share_of_the_nodes)
{
    struct text pods = {0};

    text_append(&pods, "arrival,cpu,job,count\n");
    for (int job = 0; job < JOBS; job++)
        text_printf(&pods, "%d,1,job-%d,1\n%d,1,job-%d,1000\n", job, job, job + 1, job);
    write_file("pods.csv", pods.items);
    write_file("nodes.csv", "node,cpu,memory,count\nn,1,0,40\n");
    text_free(&pods);

    struct scenario *scenario = load("trace={files: [pods.csv, nodes.csv], sample: 25%}");
    int64_t pod_count = profile_of(scenario).pods;

    ck_assert_int_eq(pod_count % 1001, 0);
    ck_assert_int_lt(llabs(pod_count / 1001 - JOBS / 4), JOBS / 16);
    ck_assert_uint_eq(scenario->trace->first_nodes.count, 10);
    scenario_free(scenario);
}
END_TEST

START_TEST(a_variant_shares_what_was_read_unless_it_reads_otherwise)
{
    struct error error = {0};

    write_file("pods.csv", PEAK_OF_16);

    struct scenario *base = load("trace.files=pods.csv");

    ck_assert_uint_eq(base->inputs.count, 1);
    ck_assert_int_eq(unlink("pods.csv"), 0);

    struct scenario *faster = scenario_derive(base, NAMES("trace.speedup=2"), 1, &error);

    ck_assert_double_eq(profile_of(base).peak.pods, 4);
    ck_assert_double_eq(profile_of(faster).peak.pods, 8);
    ck_assert_ptr_null(scenario_derive(base, NAMES("trace.skipBadRows=true"), 1, &error));
    assert_contains(error.message, "pods.csv: cannot be opened");
    scenario_free(faster);
    scenario_free(base);
}
END_TEST

START_TEST(a_folder_is_read_past_strangers_and_alternatives)
{
    const char *list = "name,cpu_milli,memory_mib,num_gpu,gpu_milli\np,1000,0,0,0\n";

    ck_assert_int_eq(mkdir("trace", S_IRWXU), 0);
    write_file("trace/README", "Dear reader\n");
    assert_contains(transcribe("files: trace").error.message, "trace/README: is in no known");

    ck_assert_int_eq(mkdir("trace/deeper", S_IRWXU), 0);
    write_file("trace/deeper/nodes.csv", NODE);
    write_file("trace/.hidden.csv", PODS);
    write_file("trace/list_a.csv", list);
    write_file("trace/list_b.csv", list);

    struct transcript transcript = transcribe("files: trace");

    ck_assert_str_eq(transcript.operations, NODE_LINE "0 create pod p cpu=1\n1 end\n");
    assert_contains(transcript.notes, "since no format fits them (1)");
    assert_contains(transcript.notes, "is an alternative to the first");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, an_option_shapes_the_replay, 0, COUNT_OF(cases));
    tcase_add_test(tests, a_sample_takes_whole_jobs_and_as_large_a_share_of_the_nodes);
    tcase_add_test(tests, a_variant_shares_what_was_read_unless_it_reads_otherwise);
    tcase_add_test(tests, a_folder_is_read_past_strangers_and_alternatives);
}
