/* The limits of docs/limits.md, as a user meets them, with little memory and processor time. */
#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/support/scratch.h"

enum { MEBIBYTE = 1 << 20, CAP_BYTES = 1024 * MEBIBYTE, CAP_SECONDS = 20, SANITIZER_SLOWDOWN = 10 };

/* Each test has its own process, and the program inherits its caps. */
static void set_caps(rlim_t bytes)
{
    rlim_t seconds = (rlim_t)CAP_SECONDS * (SANITIZED ? SANITIZER_SLOWDOWN : 1);

    ck_assert_int_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds}), 0);
    /* Sanitizers reserve terabytes of addresses. */
    if (!SANITIZED)
        ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}), 0);
}

/* `head`, then `piece` so many times with each @ as the number of the turn, and then `tail`. */
struct content {
    const char *head;
    const char *piece;
    int times;
    const char *tail;
};

static void write_content(const char *path, struct content content)
{
    struct text text = {0};

    text_append(&text, content.head);
    for (int i = 0; i < content.times; i++) {
        for (const char *letter = content.piece; *letter; letter++) {
            if (*letter == '@')
                text_printf(&text, "%d", i);
            else
                text_append_bytes(&text, letter, 1);
        }
    }
    text_append(&text, content.tail ? content.tail : "");
    write_file(path, text.items);
    text_free(&text);
}

#define NODE "{kind: Node, metadata: {name: n}, status: {allocatable: {cpu: 4, pods: 110}}}"
#define POD_HEAD "objects: [{kind: Pod, metadata: {name: p}, spec: {containers: ["
#define POD_TAIL "]}}]"
#define WORKLOAD(kind, keys, duration)                                                           \
    "{kind: " kind ", metadata: {name: w}, spec: {" keys ", template: {metadata: {annotations: " \
    "{schedsim/duration: " duration "}}, spec: {containers: [{name: c}]}}}}"
#define FLEET(count, amounts) \
    "{count: " count ", template: {status: {allocatable: {pods: 110, " amounts "}}}}"
#define GENERATE(nodes, amounts, pods, requests)                                     \
    "generate: {nodes: {n: " FLEET(nodes, amounts) "}, pods: {p: {count: " pods ", " \
                                                   "requests: {" requests "}}}}\n"
#define NINE(alias)                                                                               \
    "[" alias "," alias "," alias "," alias "," alias "," alias "," alias "," alias "," alias "]" \
    "\n"
// clang-format off
#define ALIAS_BOMB \
    "a: &a " NINE("x") "b: &b " NINE("*a") "c: &c " NINE("*b") "d: &d " NINE("*c") \
    "e: &e " NINE("*d") "f: &f " NINE("*e") "g: &g " NINE("*f") "h: &h " NINE("*g") \
    "i: &i " NINE("*h") "j: " NINE("*i")
// clang-format on
#define LARGEST "cpu: 9007199254740, memory: 8Pi"
#define TEN_BYTES "0123456789"

static const struct {
    const char *command;
    struct content content;
    const char *cause;
} refusals[] = {
    {"run", {"objects: ", "[", 1000000}, "in:1: nested more than 99 levels"},
    {"run", {"", "{\"a\": ", 1000000}, "in:1: nested more than 99 levels"},
    {"run", {ALIAS_BOMB}, "aliases"},
    {"run", {"", "k@: 1\n", 50001}, "more than 50000 keys"},
    {"run", {POD_HEAD, "{name: c@},", 5001, POD_TAIL}, "5000"},
    {"run", {"objects: [{kind: Node, metadata: {name: ", "n", 254, "}}]"}, "253"},
    {"run",
     {POD_HEAD "{name: c, resources: {requests: {", "a.io/r@: 1,", 21, "}}}" POD_TAIL},
     "20"},
    {"run", {"until: 18251d"}, "50 years"},
    {"run", {"until: 9223372036854775808ns"}, "50 years"},
    {"run", {"model: {costs: {filter: 61m}}"}, "at most 1h"},
    {"run", {"scheduler: {config: {clientConnection: {qps: 1e-9}}}"}, "at least 0.001"},
    {"run", {"events: [{at: 1s, drain: {name: n}, qps: 1e-300}]"}, "at least 0.001"},
    {"run", {"objects: [" WORKLOAD("ReplicaSet", "replicas: 5000001", "1s") "]"}, "5000000"},
    {"run",
     {"generate: {nodes: {", "n@: " FLEET("600000", "") ",", 2, "}}"},
     "1000000 nodes in all"},
    {"run", {GENERATE("1", "", "5000001", "cpu: 1")}, "5000000"},
    {"run", {"generate: {pods: {p: {rate: 1/s, requests: {cpu: 1}}}}"}, "never ends"},
    {"experiment", {"scenario: s\nseeds: 10001"}, "10000"},
    {"experiment", {"scenario: s\ngrid:\n", "  k@: [1, 2]\n", 70}, "1000"},
    {"replay", {"arrival,cpu\n0,", TEN_BYTES, 2 * MEBIBYTE}, "in:2: the line is longer"},
    {"replay", {"arrival,cpu\n0,1", ",1", 2000}, "in:2: "},
    {"replay", {"arrival,cpu\n0,1\n\"", TEN_BYTES "\n", 2 * MEBIBYTE}, "in:3: "},
    {"replay", {"arrival,cpu,name\n0,1,", TEN_BYTES, 103}, "1024"},
    {"replay", {"arrival,cpu,count\n0,1,1000001\n"}, "1000000"},
    {"replay", {"arrival,cpu\n0,1\n1e30,1\n"}, "in:3: "},
    {"replay", {"arrival,cpu,count\n", "0,64,1000000\n", 1000}, "1000000"},
    {"calibrate", {"scheduler_a{b=\"", TEN_BYTES, MEBIBYTE}, "8192"},
    {"calibrate", {"", "scheduler_a{b=\"@\"} 1\n", 100001}, "100000"},
};

static void check_refused(struct outcome outcome, const char *cause)
{
    assert_contains(outcome.err, cause);
    ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
}

START_TEST(past_a_limit_comes_a_refusal)
{
    write_content("in", refusals[_i].content);
    set_caps(CAP_BYTES);
    check_refused(SCHEDSIM(refusals[_i].command, "in"), refusals[_i].cause);
}
END_TEST

START_TEST(a_file_that_is_too_large_is_refused_unread)
{
    write_file("in", "");
    ck_assert_int_eq(truncate("in", (off_t)2049 * MEBIBYTE), 0);
    set_caps(CAP_BYTES);
    check_refused(SCHEDSIM("run", "in"), "larger than 2 GiB");
}
END_TEST

START_TEST(a_device_without_end_is_not_read_to_its_end)
{
    set_caps(CAP_BYTES);
    check_refused(SCHEDSIM("replay", "/dev/zero"), "/dev/zero: is empty");
}
END_TEST

/* 4 GiB of comments in a few hundred kilobytes. */
static void write_bomb(const char *path)
{
    enum { MEBIBYTES = 4096, LINE_BYTES = 64 * 1024 };
    static char block[MEBIBYTE];
    static char packed[BUFSIZ];
    const char header[] = "arrival,cpu\n";
    size_t size = 0;
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    FILE *file = fopen(path, "w");

    memset(block, '#', sizeof block);
    for (size_t i = 0; i < sizeof block; i += LINE_BYTES)
        block[i] = '\n';
    memcpy(block + 1, header, sizeof header - 1);
    archive_write_add_filter_zstd(archive);
    archive_write_set_format_raw(archive);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open_memory(archive, packed, sizeof packed, &size);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(archive, entry);
    ck_assert_int_eq(archive_write_data(archive, block, sizeof block), sizeof block);
    ck_assert_int_eq(archive_write_free(archive), ARCHIVE_OK);
    archive_entry_free(entry);
    for (int i = 0; i < MEBIBYTES; i++)
        fwrite(packed, 1, size, file);
    ck_assert_int_eq(fclose(file), 0);
}

static const char *const unpacking_commands[] = {"run", "replay"};

START_TEST(a_file_that_unpacks_without_end_is_refused)
{
    write_bomb("in");
    set_caps(CAP_BYTES);
    check_refused(SCHEDSIM(unpacking_commands[_i], "in"), "grows more than 500 times");
}
END_TEST

#define FREE_OF_COST                                                                             \
    "model: {podStartup: 0, controllerQPS: 0, controllerLatency: 1ns, costs: {attempt: 0, "      \
    "filter: 0, score: 0, apiCall: 0, watch: 0}}\nscheduler: {config: {clientConnection: {qps: " \
    "-1}}}\n"
#define COSTLY "model: {costs: {filter: 1h, score: 1h, dryRunEmpty: 1h, hint: 1h}}\n"

static const struct {
    const char *scenario;
    const char *cause;
} endless[] = {
    {"objects: [" NODE "," WORKLOAD("ReplicaSet", "replicas: 1", "1s") "]",
     "replaced over and over"},
    {FREE_OF_COST "until: 1h\nobjects: [" NODE "," WORKLOAD("ReplicaSet", "replicas: 1", "0s") "]",
     "its clock hardly moves"},
    {"objects: [" NODE "," WORKLOAD("Job", "completions: 9", "18250d") "]", "more than 50 years"},
    {COSTLY GENERATE("5000", "cpu: 1", "3000", "cpu: 2"), "more than 50 years"},
    /* One gang's cycle costs more than 64 bits of nanoseconds hold. */
    {COSTLY "scheduler: {config: {percentageOfNodesToScore: 100}}\n"
            "generate: {nodes: {n: " FLEET("3000", "cpu: 1") "}, pods: {p: {count: 1, gang: {size: "
                                                             "1000}, requests: {cpu: 1m}}}}",
     "more than 50 years"},
};

START_TEST(a_run_without_end_is_stopped_with_a_warning)
{
    write_file("in", endless[_i].scenario);
    set_caps(CAP_BYTES);
    assert_contains(SCHEDSIM_OK("run", "in", "--db", "db", "--record", "summary"),
                    endless[_i].cause);
    assert_rows("db", "SELECT sim_ns BETWEEN 0 AND 18250 * 86400e9 FROM runs", "1");
}
END_TEST

START_TEST(sums_of_the_largest_amounts_and_times_do_not_wrap)
{
    write_file("in", "until: 18250d\nscheduler: {queue: {flush: off}}\n" GENERATE("2000", LARGEST,
                                                                                  "2100", LARGEST));
    set_caps(CAP_BYTES);
    SCHEDSIM_OK("run", "in", "--db", "db");
    assert_rows("db", "SELECT count(bound_ns), max(wait_ns) / 86400000000000 FROM pods",
                "2000|18250");
    assert_rows("db", "SELECT name FROM totals WHERE value < 0", "");
    SCHEDSIM_OK("report", "db");
    SCHEDSIM_OK("metrics", "db");
    SCHEDSIM_OK("why", "db", "default/p-2099");
}
END_TEST

START_TEST(a_resource_of_its_own_on_each_node_takes_little_memory)
{
    write_content(
        "in",
        (struct content){
            POD_HEAD "{name: c, resources: {requests: {a.io/r77: 1}}}]}},",
            "{kind: Node, metadata: {name: n@}, status: {allocatable: {pods: 1, a.io/r@: 1}}},",
            12500, "]"});
    set_caps(CAP_BYTES);
    SCHEDSIM_OK("run", "in", "--db", "db");
    assert_rows("db", "SELECT node FROM pods", "n77");
}
END_TEST

START_TEST(running_out_of_memory_is_told_and_stores_nothing)
{
    write_file("small", GENERATE("1", "cpu: 1", "1", "cpu: 1"));
    write_file("large", GENERATE("1", "cpu: 1", "5000000", "cpu: 2"));
    SCHEDSIM_OK("run", "small", "--db", "db");
    set_caps(CAP_BYTES / 4);

    struct outcome outcome = SCHEDSIM("run", "large", "--db", "db");

    assert_contains(outcome.err, "out of memory");
    ck_assert_int_eq(outcome.status, EXIT_FAILED);
    assert_rows("db", "SELECT count(*) FROM runs", "1");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, past_a_limit_comes_a_refusal, 0, COUNT_OF(refusals));
    tcase_add_test(tests, a_file_that_is_too_large_is_refused_unread);
    tcase_add_test(tests, a_device_without_end_is_not_read_to_its_end);
    tcase_add_loop_test(tests, a_file_that_unpacks_without_end_is_refused, 0,
                        COUNT_OF(unpacking_commands));
    tcase_add_loop_test(tests, a_run_without_end_is_stopped_with_a_warning, 0, COUNT_OF(endless));
    tcase_add_test(tests, sums_of_the_largest_amounts_and_times_do_not_wrap);
    tcase_add_test(tests, a_resource_of_its_own_on_each_node_takes_little_memory);
    if (!SANITIZED)
        tcase_add_test(tests, running_out_of_memory_is_told_and_stores_nothing);
}
