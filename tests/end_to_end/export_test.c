/* `schedsim export`, with a stand-in for kubectl that lists the words it is given. */
#include <unistd.h>

#include "tests/support/scratch.h"
#include "tests/support/story.h"

#define AWKWARD "-x; touch hacked $(touch hacked) 'q'"

static const char *run_script(void)
{
    write_file("kubectl", "#!/bin/sh\nprintf '<%s>' \"$@\" >>../calls; echo >>../calls\n");
    write_file("sleep", "#!/bin/sh\necho \"sleep $1\" >>../calls\n");
    return output_of_success(
        outcome_of(shell_start("chmod +x kubectl sleep && PATH=$PWD:$PATH export/run.sh")));
}

START_TEST(the_script_plays_objects_and_events_in_order)
{
    write_file("s.yaml",
               "scheduler: {config: {podMaxBackoffSeconds: 1}}\nmodel: {kubelet: "
               "false}\nobjects:\n" POD_WITH("big", "4", "", "priority: 7")
                   NODE("n1", "2") "events:\n"
                                   "- {at: 3s, patch: {kind: Node, name: n1}, with: {metadata: "
                                   "{labels: {a: 'yes'}}, status: {allocatable: {cpu: 4}}}}\n"
                                   "- {at: 3500ms, delete: {kind: Pod, namespace: shop, name: "
                                   "old}, gracePeriod: 0s}\n");
    assert_contains(SCHEDSIM_OK("export", "s.yaml"), "--config=scheduler-config.yaml");
    assert_contains(run_script(), "default/big is on n1");
    assert_contains(
        read_file("calls"),
        "<create><--namespace=default><-f><004-pods.yaml>\nsleep 3\n"
        "<patch><--namespace=default><--type=merge><--patch-file=005-patch.yaml><--><Node><n1>\n"
        "<patch><--namespace=default><--type=merge><--patch-file=006-patch.yaml><--subresource="
        "status><--><Node><n1>\n"
        "sleep "
        "0.5\n<delete><--namespace=shop><--ignore-not-found><--grace-period=0><--force><--><Pod><"
        "old>\n");
    assert_contains(read_file("export/003-class.yaml"), "value: 7");
    assert_contains(read_file("export/004-pods.yaml"), "priorityClassName: schedsim-7");
    assert_contains(read_file("export/004-pods.yaml"), "image: ");
    assert_contains(read_file("export/005-patch.yaml"), "a: \"yes\"");
    assert_contains(read_file("export/scheduler-config.yaml"), "kind: KubeSchedulerConfiguration");
}
END_TEST

START_TEST(a_missing_namespace_is_created_as_kubectl_wants_it)
{
    write_file("s.yaml", "objects:\n" POD("p", "1"));
    SCHEDSIM_OK("export", "s.yaml");
    write_file("kubectl", "#!/bin/sh\necho \"$*\" >>../calls; [ \"$1 $2\" != 'get namespace' ]\n");
    write_file("sleep", "#!/bin/sh\n");
    output_of_success(
        outcome_of(shell_start("chmod +x kubectl sleep && PATH=$PWD:$PATH export/run.sh")));
    assert_contains(read_file("calls"), "create namespace default\n");
}
END_TEST

START_TEST(names_stay_text)
{
    write_file("s.yaml",
               "objects:\n" POD("\"" AWKWARD "\"",
                                "1") "events:\n"
                                     "- {at: 1s, delete: {kind: Pod, namespace: \"" AWKWARD
                                     "\", name: \"" AWKWARD "\"}}\n");
    SCHEDSIM_OK("export", "s.yaml");
    assert_contains(run_script(), "default/" AWKWARD " is pending");
    assert_contains(read_file("calls"), "<--namespace=" AWKWARD ">");
    assert_contains(read_file("calls"), "<--><Pod><" AWKWARD ">\n");
    ck_assert_int_ne(access("export/hacked", F_OK), 0);
}
END_TEST

START_TEST(what_kubectl_cannot_do_is_refused)
{
    write_file("fails.yaml",
               "objects:\n" NODE("n1", "2") "events:\n- {at: 1s, failNode: {name: n1}}\n");
    assert_contains(SCHEDSIM("export", "fails.yaml").err, "fails.yaml:4: only create");
    write_file("generates.yaml", "generate: {}\n");
    assert_contains(SCHEDSIM("export", "generates.yaml").err,
                    "generates.yaml:1: `generate` cannot be exported");
    ck_assert_int_ne(access("export", F_OK), 0);
    write_file("plain.yaml", "objects:\n" NODE("n1", "2"));
    assert_contains(SCHEDSIM("export", "plain.yaml", "-o", ".").err, "is not empty");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, the_script_plays_objects_and_events_in_order);
    tcase_add_test(tests, a_missing_namespace_is_created_as_kubectl_wants_it);
    tcase_add_test(tests, names_stay_text);
    tcase_add_test(tests, what_kubectl_cannot_do_is_refused);
}
