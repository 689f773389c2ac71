#include "tests/support/deployment.h"
#include "tests/support/scratch.h"

#define RUNNING "SELECT count(*), total(cpu_milli) FROM pods WHERE fate = 'running'"

static const struct {
    const char *live;
    const char *applied;
    const char *running;
    const char *warning;
} edits[] = {
    {DEPLOYMENT(DUMPED, "replicas: 3", "1", ""), DEPLOYMENT("", "replicas: 2", "2", ""),
     "2|4000.0"},
    {DEPLOYMENT(DUMPED, "replicas: 3", "1", ""), DEPLOYMENT("", "", "2", ""), "3|6000.0"},
    {DEPLOYMENT("", "replicas: 3", "1", NOWHERE), DEPLOYMENT("", "", "1", ""), "3|3000.0"},
    {DEPLOYMENT(DUMPED, "", "1", NOWHERE), DEPLOYMENT("", "", "1", ""), "0|0.0",
     "omits nodeSelector, which stays"},
    {DEPLOYMENT(DUMPED, "", "1", NOWHERE), DEPLOYMENT("", "", "1", "nodeSelector: null"),
     "1|1000.0"},
    {DEPLOYMENT(DUMPED ", annotations: {kubectl.kubernetes.io/last-applied-configuration: "
                       "'{\"spec\":{\"template\":{\"spec\":{\"nodeSelector\":{}}}}}'}",
                "", "1", NOWHERE),
     DEPLOYMENT("", "", "1", ""), "1|1000.0"},
    {DEPLOYMENT("", "", "1", ""),
     "{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {replicas: 4}}",
     "4|4000.0"},
    {DEPLOYMENT(DUMPED, "", "1", ""),
     "{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {template: {spec: "
     "{containers: [{name: proxy, resources: {requests: {cpu: 500m}}}]}}}}",
     "1|1500.0"},
    {DEPLOYMENT(DUMPED, "", "1", ""),
     "{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {replicas: 4, selector: "
     "{matchLabels: {app: other}}}}",
     "1|1000.0", "refuses a change to its selector"},
    {DEPLOYMENT(DUMPED, "", "1", ""), POD_MANIFEST("new", "2", "", ""), "2|3000.0"},
    {POD_MANIFEST("p", "1", DUMPED, ""), POD_MANIFEST("p", "2", "", ""), "1|1000.0",
     "refuses a change to the resources"},
};

/* An event, a later operand and a later file of `objects` all mean the same. */
START_TEST(a_manifest_is_applied_as_kubectl_would)
{
    const char *const *const commands[] = {
        NAMES("run", "event.yaml", "--db", "0.db"),
        NAMES("run", "nodes.yaml", "live.yaml", "applied.yaml", "--db", "1.db"),
        NAMES("run", "objects.yaml", "--db", "2.db"),
    };

    write_file("nodes.yaml", NODE_MANIFEST("n1", "16"));
    write_file("live.yaml", edits[_i].live);
    write_file("applied.yaml", edits[_i].applied);
    write_file("event.yaml",
               "{objects: [nodes.yaml, live.yaml], events: [{at: 1m, apply: applied.yaml}]}");
    write_file("objects.yaml", "objects: [nodes.yaml, live.yaml, applied.yaml]");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *summary = output_of_success(outcome_of(program_start(commands[i])));

        assert_rows(NAMES("0.db", "1.db", "2.db")[i], RUNNING, edits[_i].running);
        if (edits[_i].warning)
            assert_contains(summary, edits[_i].warning);
        else
            ck_assert(!strstr(summary, "omits") && !strstr(summary, "refuses"));
    }
}
END_TEST

START_TEST(bad_yaml_at_the_top_of_a_manifest_has_its_line)
{
    write_file("nodes.yaml", NODE_MANIFEST("n1", "16"));
    write_file("applied.yaml", "```yaml\n" DEPLOYMENT("", "", "1", "") "\n```\n");

    struct outcome outcome = SCHEDSIM("run", "nodes.yaml", "applied.yaml");

    assert_contains(outcome.err, "applied.yaml:1: bad YAML");
    ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, a_manifest_is_applied_as_kubectl_would, 0, COUNT_OF(edits));
    tcase_add_test(tests, bad_yaml_at_the_top_of_a_manifest_has_its_line);
}
