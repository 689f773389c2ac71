/* DynamicResources and the claim controller together. */
#include "core/api/devices/claim.h"
#include "sim/cluster/api/api_server.h"
#include "tests/support/story.h"

#define CLASS(more)                                                                   \
    "- {kind: DeviceClass, metadata: {name: gpu}, spec: {" more " selectors: [{cel: " \
    "{expression: \"device.driver == 'd'\"}}]}}\n"
#define SLICE_OF_NODE(node, devices)                                                        \
    "- {kind: ResourceSlice, metadata: {name: " node "}, spec: {driver: d, nodeName: " node \
    ", pool: {name: " node "}, devices: [" devices "]}}\n"
#define GPU_NODE(name, devices) NODE(name, "8") SLICE_OF_NODE(name, devices)
#define EXACTLY(fields) \
    "{devices: {requests: [{name: r, exactly: {deviceClassName: gpu, " fields "}}]}}"
#define TEMPLATE_OF(spec) \
    "- {kind: ResourceClaimTemplate, metadata: {name: t}, spec: {spec: " spec "}}\n"
#define TEMPLATE TEMPLATE_OF(EXACTLY(""))
#define FROM_TEMPLATE "resourceClaims: [{name: dev, resourceClaimTemplateName: t}]"
#define LASTING(seconds) "annotations: {schedsim/duration: " seconds "s}"
#define USER(name, metadata) POD_WITH(name, "1", metadata, FROM_TEMPLATE)
#define SHARER(name, metadata) \
    POD_WITH(name, "1", metadata, "resourceClaims: [{name: dev, resourceClaimName: shared}]")
#define SHARED "- {kind: ResourceClaim, metadata: {name: shared}, spec: " EXACTLY("") "}\n"

static size_t count_of(const struct story *story, enum kind kind)
{
    return api_store(simulation_api(story->simulation))->of_kind[kind].count;
}

static struct story *play_on(const char *release, const char *yaml)
{
    return story_play_with((struct story_options){yaml, .overrides = NAMES(release)});
}

START_TEST(a_device_passes_to_the_next_pod_under_every_policy)
{
    struct text policy = {0};

    text_printf(&policy, "scheduler.requeue=%s", requeue_policy_names[_i]);

    struct story *story = story_play_with((struct story_options){
        "objects:\n" CLASS("") GPU_NODE("n1", "{name: a}") TEMPLATE USER("first", LASTING("20"))
            USER("second", LASTING("20")),
        .overrides = NAMES(policy.items), .audit = true, .checks_invariants = true});

    assert_soon_after(story_pod(story, "first")->bound_ns, 0);
    ck_assert_int_gt(story_pod(story, "second")->bound_ns, 20 * SECOND_NS);
    /* The oldest queue has it back off after each of the first pod's changes. */
    ck_assert_int_lt(story_pod(story, "second")->bound_ns, (_i ? 21 : 31) * SECOND_NS);
    ck_assert_uint_eq(story->missed_wakeups.count, 0);
    ck_assert_uint_eq(count_of(story, KIND_RESOURCE_CLAIM), 0);
    ck_assert_double_eq(story_total(story, "devices_allocated_peak"), 1);
    ck_assert_double_eq_tol(story_total(story, "device_utilization"), 1, _i ? 0.02 : 0.25);
    ck_assert_ptr_nonnull(story_row(story, "device_allocations", 1));
    story_free(story);
    text_free(&policy);
}
END_TEST

START_TEST(a_shared_claim_holds_its_device_until_its_last_pod_ends)
{
    struct story *story =
        story_play("objects:\n" CLASS("") NODE("n0", "64") GPU_NODE("n1", "{name: a}")
                       TEMPLATE SHARED SHARER("short", LASTING("10")) SHARER("long", LASTING("30"))
                           USER("other", ""));

    ck_assert_str_eq(story_pod(story, "long")->node, "n1");
    ck_assert_int_lt(story_pod(story, "long")->bound_ns, 2 * SECOND_NS);
    ck_assert_int_gt(story_pod(story, "other")->bound_ns, 30 * SECOND_NS);
    ck_assert_int_lt(story_pod(story, "other")->bound_ns, 32 * SECOND_NS);
    story_free(story);
}
END_TEST

START_TEST(a_dumped_pod_gives_back_its_device_and_its_replacement_gets_a_claim)
{
    struct story *story = story_play(
        "objects:\n" CLASS("") GPU_NODE("n1", "{name: a}") TEMPLATE
        "- {kind: ReplicaSet, metadata: {name: web}, spec: {selector: {matchLabels: {a: b}},"
        " template: {metadata: {labels: {a: b}}, spec: {" CONTAINERS(
            "1") ", " FROM_TEMPLATE "}}}}\n"
                 "- {kind: Pod, metadata: {name: old, labels: {a: b}, ownerReferences: [{kind: "
                 "ReplicaSet,"
                 " name: web, controller: true}]}, spec: {nodeName: n1, " CONTAINERS(
                     "1") ", " FROM_TEMPLATE "}, status: {phase: Running, resourceClaimStatuses: "
                          "[{name: dev, resourceClaimName: c}]}}\n"
                          "- {kind: ResourceClaim, metadata: {name: c, ownerReferences: [{kind: "
                          "Pod, name: old}],"
                          " finalizers: [resource.kubernetes.io/delete-protection]}, "
                          "spec: " EXACTLY(
                              "") ", status:"
                                  " {reservedFor: [{resource: pods, name: old}], allocation: "
                                  "{devices: {results:"
                                  " [{request: r, driver: d, pool: n1, device: a}]}}}}\n"
                                  "events: [{at: 10s, delete: {kind: Pod, name: old}, gracePeriod: "
                                  "20s}]\n"
                                  "model: {podShutdown: 1h}\n");

    assert_soon_after(story_nth_pod(story, "web", 0)->bound_ns, 30);
    ck_assert_uint_eq(count_of(story, KIND_RESOURCE_CLAIM), 1);
    story_free(story);
}
END_TEST

START_TEST(the_members_of_a_gang_do_not_count_on_one_device)
{
    struct story *story = story_play(
        "objects:\n" CLASS("") "generate:\n"
                               "  nodes: {n: {count: 3, devices: {driver: d, count: 2},"
                               " template: {status: {allocatable: {cpu: 8, pods: 9}}}}}\n"
                               "  pods: {g: {count: 2, lifetime: 60s, gang: {size: 2},"
                               " devices: {deviceClassName: gpu, count: 2}}}\n");

    ck_assert_str_ne(story_pod(story, "g-0-0")->node, story_pod(story, "g-0-1")->node);
    ck_assert_int_lt(story_pod(story, "g-0-1")->bound_ns, SECOND_NS);
    ck_assert_int_gt(story_pod(story, "g-1-0")->bound_ns, 60 * SECOND_NS);
    ck_assert_int_lt(story_pod(story, "g-1-1")->bound_ns, 65 * SECOND_NS);
    FOR_EACH (attempt, story->attempts)
        ck_assert_int_ne(attempt->result, RESULT_ERROR);
    story_free(story);
}
END_TEST

#define RANKED                                                                                   \
    "objects:\n" CLASS("") NODE("big", "64") SLICE_OF_NODE("big", "{name: a}")                   \
        GPU_NODE("small", "{name: a}, {name: b}") TEMPLATE_OF(                                   \
            "{devices: {requests: [{name: r, firstAvailable: [{name: two, deviceClassName: gpu," \
            " count: 2}, {name: one, deviceClassName: gpu}]}]}}") USER("web", "")

START_TEST(an_earlier_alternative_scores_from_1_35_on)
{
    struct story *story = play_on(_i ? "scheduler.release=1.35" : "scheduler.release=1.34", RANKED);

    ck_assert_str_eq(story_pod(story, "web")->node, _i ? "small" : "big");
    story_free(story);
}
END_TEST

START_TEST(an_incomplete_pool_is_passed_over_from_1_35_on)
{
    struct story *story =
        play_on(_i ? "scheduler.release=1.35" : "scheduler.release=1.34",
                "objects:\n" CLASS("") GPU_NODE("n1", "{name: a}") TEMPLATE
                "events:\n"
                "- {at: 1s, patch: {kind: ResourceSlice, name: n1}, with: {spec: {pool: "
                "{resourceSliceCount: 2}}}}\n"
                "- {at: 2s, create: " POD_MANIFEST("web", "1", "", FROM_TEMPLATE) "}\n");

    ck_assert_str_eq(story_pod(story, "web")->node, _i ? "" : "n1");
    story_free(story);
}
END_TEST

START_TEST(a_class_answers_for_an_extended_resource_behind_its_gate)
{
    struct story *story = play_on(
        _i ? "scheduler.release=1.36" : "scheduler.release=1.34",
        "objects:\n" CLASS("extendedResourceName: x.io/gpu,")
            GPU_NODE("n1", "{name: a}, {name: b}") "generate: {pods: {p: {count: 2, lifetime: 20s, "
                                                   "requests: {x.io/gpu: 2}}}}\n");

    ck_assert_int_eq(story_count_notes(story, "DRAExtendedResource is off"), !_i);
    if (_i)
        assert_soon_after(story_pod(story, "p-1")->bound_ns, 20);
    else
        ck_assert_int_eq(story_pod(story, "p-0")->bound_ns, NEVER);
    ck_assert_uint_eq(count_of(story, KIND_RESOURCE_CLAIM), 0);
    story_free(story);
}
END_TEST

START_TEST(a_pod_waits_for_the_end_of_a_taint_rule)
{
    struct story *story = play_on(
        "scheduler.featureGates.DRADeviceTaints=true",
        "objects:\n" CLASS("") GPU_NODE("n1", "{name: a}") TEMPLATE USER(
            "web", "") "- {kind: DeviceTaintRule, metadata: {name: repair}, spec: {deviceSelector: "
                       "{pool: n1},"
                       " taint: {key: repair, effect: NoSchedule}}}\n"
                       "events: [{at: 20s, delete: {kind: DeviceTaintRule, name: repair}}]\n");

    assert_soon_after(story_pod(story, "web")->bound_ns, 20);
    story_free(story);
}
END_TEST

START_TEST(a_no_execute_taint_evicts_once_its_toleration_is_over)
{
    struct story *story = play_on(
        "scheduler.release=1.36",
        "objects:\n" CLASS("") GPU_NODE("n1", "{name: a}, {name: b}") USER("hit", "")
            USER("spared", "")
                TEMPLATE_OF(EXACTLY("tolerations: [{key: hot, operator: Exists, tolerationSeconds: "
                                    "30}]")) "events: [{at: 20s, patch: {kind: ResourceSlice, "
                                             "name: n1}, with: {spec: {devices:"
                                             " [{name: a, taints: [{key: hot, effect: "
                                             "NoExecute}]}, {name: b}]}}}]\n");

    assert_soon_after(story_pod(story, "hit")->terminating_ns, 50);
    ck_assert_int_eq(story_pod(story, "spared")->terminating_ns, NEVER);
    story_free(story);
}
END_TEST

START_TEST(a_pod_that_lacks_its_template_is_never_tried)
{
    struct story *story = story_play("objects:\n" NODE("n1", "8") USER("web", ""));

    ck_assert_uint_eq(story->attempts.count, 0);
    ck_assert_int_eq(story_count_notes(story, "no ResourceClaimTemplate default/t"), 1);
    story_free(story);
}
END_TEST

START_TEST(a_quota_of_devices_is_noted_as_not_modelled)
{
    struct story *story =
        story_play("objects:\n- {kind: ResourceQuota, metadata: {name: q}, spec: {hard: "
                   "{gpu.deviceclass.resource.k8s.io/devices: 1}}}\n");

    ck_assert_int_eq(story_count_notes(story, "a quota of devices"), 1);
    story_free(story);
}
END_TEST

START_TEST(a_dump_without_the_devices_of_its_pods_says_how_to_get_them)
{
    struct story *story = story_play("objects:\n" NODE("n1", "8") POD_WITH(
        "web", "1", "uid: u, resourceVersion: '1', creationTimestamp: '2025-01-01T00:00:00Z'",
        "nodeName: n1, " FROM_TEMPLATE));

    ck_assert_int_eq(
        story_count_notes(
            story,
            "kubectl get deviceclasses,resourceslices,resourceclaims,resourceclaimtemplates -A"),
        1);
    story_free(story);
}
END_TEST

START_TEST(a_selector_that_errs_fails_every_attempt_and_the_run_ends)
{
    struct story *story = story_play(
        "objects:\n" CLASS("") GPU_NODE("n1", "{name: a}") USER("web", "")
            TEMPLATE_OF(EXACTLY("selectors: [{cel: {expression: device.attributes.d.healthy}}]")));

    ck_assert_int_eq(story->attempts.items[0].result, RESULT_ERROR);
    ck_assert_ptr_nonnull(strstr(story->attempts.items[0].message,
                                 "selector #0: CEL runtime error: no such key: healthy"));
    ck_assert_int_lt(story->end_ns, 10 * MINUTE_NS);
    story_free(story);
}
END_TEST

START_TEST(claims_and_slices_go_with_their_pods_and_nodes)
{
    struct story *story = story_play("objects:\n" CLASS(
        "") "generate:\n"
            "  nodes: {n: {count: 1, devices: {driver: d, count: 8}, joins: {count: 2, lifetime: "
            "90s},"
            " template: {status: {allocatable: {cpu: 8, pods: 99}}}}}\n"
            "  pods: {p: {count: 500, rate: 1/s, lifetime: 2s,"
            " devices: {deviceClassName: gpu, count: {type: uniform, min: 0, max: 3}}}}\n");

    ck_assert_int_ne(story_pod(story, "p-499")->bound_ns, NEVER);
    ck_assert_uint_eq(count_of(story, KIND_RESOURCE_CLAIM_TEMPLATE), 3);
    ck_assert_uint_eq(count_of(story, KIND_RESOURCE_CLAIM), 0);
    ck_assert_double_eq(story_total(story, "devices"), 8);
    FOR_EACH (pod, story->pods) {
        object_release((*pod)->last);
        (*pod)->last = NULL;
    }
    ck_assert_uint_lt(story->catalog.strings.count + story->catalog.blobs.count, 250);
    story_free(story);
}
END_TEST

#define BAD_SELECTOR "selectors: [{cel: {expression: 'device.attributes.all(d, true)'}}]"

static const struct {
    const char *object;
    const char *cause;
} mistakes[] = {
    {TEMPLATE_OF(EXACTLY(BAD_SELECTOR)), ":2: in the selector, the function all is not in"},
    {TEMPLATE_OF(EXACTLY("allocationMode: All, count: 2")), "All takes no count"},
    {TEMPLATE_OF("{devices: {requests: [{name: r}]}}"), "either exactly or firstAvailable"},
    {TEMPLATE_OF("{devices: {constraints: [{matchAttribute: a/b, requests: [x]}]}}"), "called x"},
    {TEMPLATE_OF("{devices: {constraints: [{matchAttribute: numa}]}}"), "DOMAIN/NAME"},
    {SLICE_OF_NODE("n1", "{name: a}, {name: a}"), "called a already"},
    {SLICE_OF_NODE("n1", "{name: a, attributes: {model: A100}}"), "one of bool, int"},
    {SLICE_OF_NODE("n1", "{name: a, attributes: {v: {version: '1.2'}}}"), "semantic version"},
    {"- {kind: ResourceSlice, metadata: {name: s}, spec: {driver: d, pool: {name: p}}}",
     "nodeName"},
    {POD_WITH("web", "1", "", "resourceClaims: [{name: dev}]"), "either resourceClaimName or"},
};

START_TEST(a_bad_object_is_refused_with_its_cause)
{
    struct text yaml = {0};

    text_printf(&yaml, "objects:\n%s\n", mistakes[_i].object);

    struct story *story = story_play_with((struct story_options){yaml.items, .may_fail = true});

    ck_assert_int_eq(story->error.status, EXIT_BAD_INPUT);
    ck_assert_msg(strstr(story->error.message, mistakes[_i].cause), "%s", story->error.message);
    story_free(story);
    text_free(&yaml);
}
END_TEST

START_TEST(a_dump_is_not_refused_for_a_selector_outside_the_subset)
{
    struct story *story =
        story_play("objects:\n- {kind: DeviceClass, metadata: {name: odd, resourceVersion: '7'},"
                   " spec: {" BAD_SELECTOR "}}\n");

    ck_assert_int_eq(story_count_notes(story, "the function all is not in the subset"), 1);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_device_passes_to_the_next_pod_under_every_policy, 0,
                        REQUEUE_POLICY_COUNT);
    tcase_add_test(tests, a_shared_claim_holds_its_device_until_its_last_pod_ends);
    tcase_add_test(tests, a_dumped_pod_gives_back_its_device_and_its_replacement_gets_a_claim);
    tcase_add_test(tests, the_members_of_a_gang_do_not_count_on_one_device);
    tcase_add_loop_test(tests, an_earlier_alternative_scores_from_1_35_on, 0, 2);
    tcase_add_loop_test(tests, an_incomplete_pool_is_passed_over_from_1_35_on, 0, 2);
    tcase_add_loop_test(tests, a_class_answers_for_an_extended_resource_behind_its_gate, 0, 2);
    tcase_add_test(tests, a_pod_waits_for_the_end_of_a_taint_rule);
    tcase_add_test(tests, a_no_execute_taint_evicts_once_its_toleration_is_over);
    tcase_add_test(tests, a_pod_that_lacks_its_template_is_never_tried);
    tcase_add_test(tests, a_dump_without_the_devices_of_its_pods_says_how_to_get_them);
    tcase_add_test(tests, a_selector_that_errs_fails_every_attempt_and_the_run_ends);
    tcase_add_test(tests, a_quota_of_devices_is_noted_as_not_modelled);
    tcase_add_test(tests, claims_and_slices_go_with_their_pods_and_nodes);
    tcase_add_loop_test(tests, a_bad_object_is_refused_with_its_cause, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_dump_is_not_refused_for_a_selector_outside_the_subset);
}
