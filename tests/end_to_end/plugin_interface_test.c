/* Each part of include/schedsim/plugin.h, through the plugins of tests/end_to_end/plugins. */
#include "tests/support/scratch.h"

#define LIBRARY(name) PLUGIN_DIR "/" name ".so"
#define NODES                                                                          \
    "objects:\n"                                                                       \
    "- {kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 4, pods: 9}}}\n" \
    "- {kind: Node, metadata: {name: n2}, status: {allocatable: {cpu: 4, pods: 9},\n"  \
    "   conditions: [{type: Favoured, status: 'True', reason: Whim}]}}\n"
#define POD(name, annotations)                                          \
    "{kind: Pod, metadata: {name: " name ", annotations: {" annotations \
    "}}, spec: {containers: [{name: c}]}}"
#define ATTEMPTS "attempts JOIN pods USING (run_id, uid)"

static struct outcome play(const char *format, const char *part)
{
    struct text scenario = {0};

    text_append(&scenario, "kind: Scenario\n");
    text_printf(&scenario, format, part);
    write_file("s.yaml", text_string(&scenario));
    text_free(&scenario);

    struct outcome outcome = SCHEDSIM("run", "s.yaml", "--plugin", LIBRARY("scripted"), "--plugin",
                                      LIBRARY("scripted_twin"), "--audit");

    output_of_success(outcome);
    return outcome;
}

static const struct {
    const char *annotation;
    const char *first_attempt;
} verdicts[] = {
    {"pre_filter: unresolvable", "unschedulable|0/2 nodes are available: pre_filter of p."},
    {"pre_filter: skip, filter: error", "scheduled|n2"},
    {"pre_filter: pending", "error|running PreFilter plugin \"Scripted\": pre_filter of p"},
    {"filter: pending", "unschedulable|0/2 nodes are available: 2 filter of p."},
    {"filter: error", "error|running \"Scripted\" filter plugin: filter of p"},
    {"pre_score: error", "error|running PreScore plugin \"Scripted\": pre_score of p"},
    {"score: error", "error|running Score plugins: plugin \"Scripted\" failed with: score of p"},
    {"unnormalized: x", "error|plugin \"Scripted\" has the score -1 after normalizing"},
    {"reserve: unschedulable", "unschedulable|reserve of p"},
    {"reserve: wait", "error|running Reserve plugin \"Scripted\": reserve of p"},
    {"permit: unschedulable", "unschedulable|permit of p"},
    {"permit: wait", "unschedulable|rejected at Permit: timed out"},
};

START_TEST(each_verdict_ends_an_attempt_as_upstream)
{
    play("until: 30s\n" NODES "- " POD("p", "%s"), verdicts[_i].annotation);
    assert_contains(sql_text("schedsim.db", "SELECT result, coalesce(message, node) FROM attempts "
                                            "WHERE number = 1"),
                    verdicts[_i].first_attempt);
}
END_TEST

START_TEST(a_pod_that_loses_its_node_is_unreserved_with_its_state)
{
    assert_contains(play("until: 1s\n" NODES "- " POD("p", "%s"), "permit: unschedulable").err,
                    "unreserved p\n");
}
END_TEST

static const struct {
    const char *annotation;
    const char *second_attempt_ms;
} wakings[] = {
    {"filter: unschedulable", "1000"},  {"filter: pending", "101"}, {"reserve: pending", "101"},
    {"reserve: unschedulable", "1000"}, {"permit: pending", "101"}, {"filter: error", "1000"},
};

START_TEST(only_a_pending_pod_skips_its_backoff)
{
    play("scheduler: {featureGates: {SchedulerPopFromBackoffQ: false}}\n"
         "until: 5s\n" NODES "- " POD("p", "%s") "\nevents:\n"
                                                 "- {at: 100ms, patch: {kind: Node, name: n1}, "
                                                 "with: {metadata: {labels: {calm: x}}}}",
         wakings[_i].annotation);
    assert_rows("schedsim.db",
                "SELECT min(start_ns / 1000000, 1000) FROM attempts WHERE number = 2",
                wakings[_i].second_attempt_ms);
}
END_TEST

#define HELD "until: 15s\n" NODES "- " POD("held", "permit: wait") "\nevents:\n"

START_TEST(a_pod_passes_permit_once_every_plugin_has_allowed_it)
{
    play(HELD "- {at: 3s, create: " POD("a", "allow-Twin: held") "}\n"
                                                                 "- {at: 7s, create: " POD(
                                                                     "b", "%s") "}",
         "allow-Scripted: held");
    assert_rows("schedsim.db",
                "SELECT bound_ns / 1000000000, attempts FROM pods WHERE name = 'held'", "7|1");
}
END_TEST

START_TEST(a_plugin_rejects_a_pod_that_waits_at_permit)
{
    play(HELD "- {at: 3s, create: " POD("a", "%s") "}", "reject: held");
    assert_rows("schedsim.db",
                "SELECT message FROM " ATTEMPTS " WHERE name = 'held' AND number = 1",
                "rejected at Permit: unwanted");
}
END_TEST

static const struct {
    const char *annotation;
    const char *shown;
} fields[] = {
    {"show: spec.containers.0.image", "2 <shop:1>"},
    {"show: metadata.annotations.example.com/a.b", "2 <dotted>"},
    {"show: metadata.ownerReferences.0.kind", "2 <ReplicaSet>"},
    {"show: spec.tolerations.0.tolerationSeconds", "2 <300>"},
    {"show: spec.schedulerName", "2 <default-scheduler>"},
    {"show: spec.containers.1.image", "2 <0 items>"},
    {"show: metadata.annotations", "2 <2 show>"},
    {"show-node: metadata.name", "1 <n1>, 1 <n2>"},
    {"show-node: spec.taints.0.effect", "1 <0 items>, 1 <PreferNoSchedule>"},
    {"show-node: spec.providerID", "1 <0 items>, 1 <aws://1>"},
    {"show-node: status.conditions.0.reason", "1 <0 items>, 1 <Whim>"},
};

START_TEST(any_field_is_read_also_of_a_pod_that_a_controller_made)
{
    play(NODES
         "events:\n"
         "- {at: 1s, patch: {kind: Node, name: n1},\n"
         "   with: {spec: {providerID: 'aws://1', taints: [{key: k, effect: PreferNoSchedule}]}}}\n"
         "- {at: 2s, create: {kind: Deployment, metadata: {name: web}, spec: {\n"
         "   selector: {matchLabels: {app: web}}, template: {\n"
         "   metadata: {labels: {app: web}, annotations: {example.com/a.b: dotted, %s}},\n"
         "   spec: {containers: [{name: c, image: 'shop:1'}]}}}}}",
         fields[_i].annotation);
    assert_contains(sql_text("schedsim.db", "SELECT message FROM attempts WHERE number = 1"),
                    fields[_i].shown);
}
END_TEST

START_TEST(a_generated_pod_has_its_templates_fields_and_its_patches)
{
    play(
        NODES
        "generate: {pods: {p: {count: 1, template: {metadata: {annotations: {%s}},\n"
        "  spec: {containers: [{name: c}]}}}}}\n"
        "events:\n"
        "- {at: 5s, patch: {kind: Pod, name: p-0}, with: {metadata: {annotations: {show: null}}}}\n"
        "- {at: 6s, patch: {kind: Node, name: n1}, with: {metadata: {labels: {a: b}}}}",
        "show: status.phase");
    assert_contains(sql_text("schedsim.db", "SELECT message FROM attempts"), "2 <Pending>");
    assert_rows("schedsim.db", "SELECT bound_ns / 1000000000 FROM pods", "6");
}
END_TEST

START_TEST(a_plugin_sees_and_chooses_cards)
{
    struct outcome outcome = play(
        "objects:\n"
        "- {kind: Node, metadata: {name: n1}, status: {allocatable: {nvidia.com/gpu: 2, pods: "
        "9}}}\n"
        "- " POD("a", "schedsim/gpu-share-milli: '300'") "\n"
                                                         "- " POD("b", "schedsim/gpu-share-milli: "
                                                                       "'400'") "\n"
                                                                                "events: [{at: 9s, "
                                                                                "create: " POD(
                                                                                    "c", "%s") "}]",
        "schedsim/gpu-share-milli: '800'");

    assert_contains(outcome.err, "a is on card 0");
    assert_contains(outcome.err, "b is on card 1");
    assert_rows("schedsim.db", "SELECT name FROM pods WHERE bound_ns IS NULL", "c");
}
END_TEST

START_TEST(a_library_built_against_the_first_header_still_works)
{
    write_file("s.yaml", "kind: Scenario\n"
                         "objects:\n"
                         "- {kind: Node, metadata: {name: n1, labels: {closed: x}}, status: "
                         "{allocatable: {pods: 9}}}\n"
                         "- {kind: ResourceQuota, metadata: {name: quota, labels: {open: x}}, "
                         "spec: {hard: {pods: 5}}}\n"
                         "- {apiVersion: example.com/v1, kind: NodePool, metadata: {name: own}}\n"
                         "- " POD("p", "") "\nevents:\n"
                                           "- {at: 5s, patch: {kind: Node, name: n1}, with: "
                                           "{metadata: {labels: {closed: null}}}}");
    SCHEDSIM_OK("run", "s.yaml", "--plugin", LIBRARY("first_version"));
    assert_contains(sql_text("schedsim.db", "SELECT message FROM attempts"),
                    "1 node(s) were closed.");
    assert_rows("schedsim.db", "SELECT bound_ns / 1000000000 FROM pods", "5");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, each_verdict_ends_an_attempt_as_upstream, 0, COUNT_OF(verdicts));
    tcase_add_test(tests, a_pod_that_loses_its_node_is_unreserved_with_its_state);
    tcase_add_loop_test(tests, only_a_pending_pod_skips_its_backoff, 0, COUNT_OF(wakings));
    tcase_add_test(tests, a_pod_passes_permit_once_every_plugin_has_allowed_it);
    tcase_add_test(tests, a_plugin_rejects_a_pod_that_waits_at_permit);
    tcase_add_loop_test(tests, any_field_is_read_also_of_a_pod_that_a_controller_made, 0,
                        COUNT_OF(fields));
    tcase_add_test(tests, a_generated_pod_has_its_templates_fields_and_its_patches);
    tcase_add_test(tests, a_plugin_sees_and_chooses_cards);
    tcase_add_test(tests, a_library_built_against_the_first_header_still_works);
}
