/* GpuShare, ServiceAffinity and the corrected hints, which no recording of upstream covers. */
#include "tests/support/story.h"

#define GPU_NODE(name, cards)               \
    "- {kind: Node, metadata: {name: " name \
    "}, status: {allocatable: {cpu: 64, pods: 110, nvidia.com/gpu: " cards "}}}\n"
#define SHARE(milli, more) "annotations: {schedsim/gpu-share-milli: '" milli "', " more "}"
#define SHARER(name, milli) POD_WITH(name, "1", SHARE(milli, ""), "")
#define WHOLE(name, cards)                 \
    "- {kind: Pod, metadata: {name: " name \
    "}, spec: {containers: [{name: c, resources: {limits: {nvidia.com/gpu: " cards "}}}]}}\n"
#define RACK_NODE(name, rack, cpu)                                   \
    "- {kind: Node, metadata: {name: " name ", labels: {rack: " rack \
    "}}, status: {allocatable: {cpu: " cpu ", pods: 110}}}\n"
#define SERVICE_AFFINITY                                                        \
    "scheduler: {config: {profiles: [{plugins: {multiPoint: {enabled: [{name: " \
    "ServiceAffinity}]}}, "                                                     \
    "pluginConfig: [{name: ServiceAffinity, args: {affinityLabels: [rack]}}]}]}}\n"
#define WEB "labels: {app: web}"

/* clang-format off */

START_TEST(shares_are_packed_by_card_and_not_pooled)
{
    struct story *story = story_play(
        "objects:\n" GPU_NODE("n1", "2")
        POD_WITH("a", "1", SHARE("600", "schedsim/duration: 20s"), "")
        POD_WITH("no-gpu", "1", "annotations: {schedsim/duration: 10s}", "")
        SHARER("b", "600") SHARER("c", "600") SHARER("d", "400"));

    assert_soon_after(story_pod(story, "d")->bound_ns, 0);
    assert_soon_after(story_pod(story, "c")->bound_ns, 20);
    ck_assert_int_eq(story_pod(story, "c")->attempts, 2);
    story_free(story);
}
END_TEST

START_TEST(whole_cards_and_shared_cards_exclude_each_other)
{
    struct story *story = story_play(
        "objects:\n" GPU_NODE("n1", "2")
        SHARER("a", "100") WHOLE("pair", "2") WHOLE("single", "1") SHARER("b", "950") SHARER("c", "900"));

    ck_assert_str_eq(story_pod(story, "pair")->node, "");
    ck_assert_str_eq(story_pod(story, "single")->node, "n1");
    ck_assert_str_eq(story_pod(story, "b")->node, "");
    ck_assert_str_eq(story_pod(story, "c")->node, "n1");
    story_free(story);
}
END_TEST

START_TEST(preemption_clears_room_on_one_card_and_the_nominee_keeps_it)
{
    struct story *story = story_play(
        "objects:\n" GPU_NODE("n1", "2")
        POD_WITH("first-card-kept", "1", SHARE("700", ""), "nodeName: n1, priority: 9")
        POD_WITH("first-card-low", "1", SHARE("300", ""), "nodeName: n1, priority: 0")
        POD_WITH("second-card-low", "1", SHARE("600", ""), "nodeName: n1, priority: 1")
        POD_WITH("urgent", "1", SHARE("800", ""), "priority: 5")
        POD_WITH("small", "1", SHARE("400", ""), "priority: 0"));

    ck_assert_uint_eq(story->preemptions.count, 1);
    ck_assert_str_eq(story->preemptions.items[0].victim->name, "second-card-low");
    ck_assert_str_eq(story_pod(story, "urgent")->node, "n1");
    ck_assert_str_eq(story_pod(story, "small")->node, "");
    story_free(story);
}
END_TEST

/* Put back by best fit, a low pod would move to the first card, and leave room on the second. */
START_TEST(a_gang_that_fails_to_preempt_leaves_every_pod_on_its_card)
{
    struct story *story = story_play(
        "scheduler: {featureGates: {WorkloadAwarePreemption: true}}\n"
        "objects:\n" GPU_NODE("n1", "2")
        POD_WITH("kept", "1", SHARE("700", ""), "nodeName: n1, priority: 9")
        POD_WITH("half", "1", SHARE("500", ""), "nodeName: n1, priority: 9")
        POD_WITH("filler", "1", SHARE("300", "schedsim/duration: 5s"), "nodeName: n1, priority: 9")
        POD_WITH("low1", "1", SHARE("125", ""), "nodeName: n1, priority: 0")
        POD_WITH("low2", "1", SHARE("125", ""), "nodeName: n1, priority: 0")
        "- {kind: PodGroup, metadata: {name: g}, spec: {schedulingPolicy: {gang: {minCount: 1}}}}\n"
        "events:\n"
        "- {at: 10s, create: " POD_MANIFEST("member", "1", SHARE("900", ""),
                                            "priority: 5, schedulingGroup: {podGroupName: g}") "}\n"
        "- {at: 20s, create: " POD_MANIFEST("probe", "1", SHARE("350", ""), "priority: 0") "}\n");

    ck_assert_uint_eq(story->preemptions.count, 0);
    ck_assert_str_eq(story_pod(story, "probe")->node, "");
    story_free(story);
}
END_TEST

START_TEST(a_service_keeps_to_the_rack_of_its_first_pod_until_it_is_deleted)
{
    struct story *story = story_play(
        SERVICE_AFFINITY
        "objects:\n" RACK_NODE("n1", "a", "1") RACK_NODE("n2", "a", "1") RACK_NODE("n3", "b", "64")
        "- {kind: Service, metadata: {name: web}, spec: {selector: {app: web}}}\n"
        POD_WITH("first", "1", WEB, "nodeName: n1") POD_WITH("second", "1", WEB, "")
        POD_WITH("third", "1", WEB, "") POD_WITH("pinned", "1", WEB, "nodeSelector: {rack: b}")
        "events:\n- {at: 30s, delete: {kind: Service, name: web}}\n");

    ck_assert_str_eq(story_pod(story, "second")->node, "n2");
    ck_assert_str_eq(story_pod(story, "pinned")->node, "n3");
    assert_soon_after(story_pod(story, "third")->bound_ns, 30);
    story_free(story);
}
END_TEST

START_TEST(a_service_pod_preempts_in_its_rack_though_another_has_room)
{
    struct story *story = story_play(
        SERVICE_AFFINITY
        "objects:\n" RACK_NODE("n1", "a", "2") RACK_NODE("n2", "b", "2")
        "- {kind: Service, metadata: {name: web}, spec: {selector: {app: web}}}\n"
        POD_WITH("first", "1", WEB, "nodeName: n1, priority: 0")
        POD_WITH("urgent", "2", WEB, "priority: 5"));

    ck_assert_uint_eq(story->preemptions.count, 1);
    ck_assert_str_eq(story->preemptions.items[0].victim->name, "first");
    ck_assert_str_eq(story_pod(story, "urgent")->node, "n1");
    story_free(story);
}
END_TEST

#define PATCH(at, kind, name, with) \
    "- {at: " at ", patch: {kind: " kind ", name: " name "}, with: " with "}\n"
#define CARDS(count) "{status: {allocatable: {nvidia.com/gpu: " count "}}}"
#define RESIZED(cpu) "{spec: {" CONTAINERS(cpu) "}}"

/* In each, what happens at 10 s is of no use to `waiter`, and what happens at 20 s makes room. */
static const char *const remedies[] = {
    "objects:\n" GPU_NODE("n1", "1") SHARER("holder", "600") SHARER("waiter", "600") "events:\n"
    "- {at: 10s, create: " NODE_MANIFEST("n2", "4") "}\n"
    PATCH("20s", "Node", "n1", CARDS("2")),

    "objects:\n" GPU_NODE("n1", "1") SHARER("holder", "600") SHARER("waiter", "600")
    POD("other", "2") "events:\n"
    PATCH("10s", "Pod", "other", RESIZED("1"))
    PATCH("20s", "Pod", "holder", "{metadata: {" SHARE("300", "") "}}"),

    "objects:\n" NODE("n1", "4") POD("holder", "3") POD("waiter", "2") POD("huge", "9") "events:\n"
    PATCH("10s", "Pod", "huge", RESIZED("8"))
    PATCH("20s", "Pod", "holder", RESIZED("2")),
};

static const char sizes[] =
    "objects:\n" NODE("n1", "4")
    POD_WITH("small1", "1", "annotations: {schedsim/duration: 20s}", "nodeName: n1, priority: 9")
    POD_WITH("small2", "1", "annotations: {schedsim/duration: 40s}", "nodeName: n1, priority: 9")
    POD_WITH("low", "2", "", "nodeName: n1, priority: 0, terminationGracePeriodSeconds: 0")
    POD_WITH("large", "4", "", "priority: 5");

#define DISK "volumes: [{name: d, gcePersistentDisk: {pdName: d}}]"

/* In each, `waiter` could be placed at 20 s, and upstream leaves it to the flush. */
static const struct {
    const char *correction;
    const char *yaml;
} faults[] = {
    {"scheduler.hints.NodeAffinity=corrected",
     "scheduler: {config: {profiles: [{pluginConfig: [{name: NodeAffinity, args: {addedAffinity: "
     "{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
     "[{matchExpressions: [{key: rack, operator: In, values: [b]}]}]}}}}]}]}}\n"
     "objects:\n" RACK_NODE("n1", "a", "4") POD("waiter", "1")
     "events:\n- {at: 20s, patch: {kind: Node, name: n1}, with: {metadata: {labels: {rack: b}}}}\n"},
    {"scheduler.hints.VolumeRestrictions=corrected",
     "objects:\n" NODE("n1", "4")
     POD_WITH("holder", "1", "namespace: other, annotations: {schedsim/duration: 20s}", DISK)
     POD_WITH("waiter", "1", "", DISK)},
};

/* clang-format on */

START_TEST(a_hint_tells_a_remedy_from_noise)
{
    struct story *story = story_play(remedies[_i]);

    assert_soon_after(story_pod(story, "waiter")->bound_ns, 20);
    ck_assert_int_eq(story_pod(story, "waiter")->attempts, 2);
    story_free(story);
}
END_TEST

START_TEST(a_corrected_hint_wakes_the_pod_that_upstream_misses)
{
    struct story *upstream = story_play(faults[_i].yaml);
    struct story *corrected = story_play_with(
        (struct story_options){faults[_i].yaml, .overrides = NAMES(faults[_i].correction)});

    ck_assert_int_ge(story_pod(upstream, "waiter")->bound_ns, 5 * MINUTE_NS);
    assert_soon_after(story_pod(corrected, "waiter")->bound_ns, 20);
    story_free(upstream);
    story_free(corrected);
}
END_TEST

START_TEST(the_corrected_fit_hint_sleeps_until_preemption_would_help)
{
    struct story *upstream = story_play(sizes);
    struct story *corrected = story_play_with((struct story_options){
        sizes, .overrides = NAMES("scheduler.hints.NodeResourcesFit=corrected")});

    ck_assert_int_eq(story_pod(corrected, "large")->attempts,
                     story_pod(upstream, "large")->attempts - 1);
    assert_soon_after(story_pod(corrected, "large")->bound_ns, 40);
    story_free(upstream);
    story_free(corrected);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, shares_are_packed_by_card_and_not_pooled);
    tcase_add_test(tests, whole_cards_and_shared_cards_exclude_each_other);
    tcase_add_test(tests, preemption_clears_room_on_one_card_and_the_nominee_keeps_it);
    tcase_add_test(tests, a_gang_that_fails_to_preempt_leaves_every_pod_on_its_card);
    tcase_add_test(tests, a_service_keeps_to_the_rack_of_its_first_pod_until_it_is_deleted);
    tcase_add_test(tests, a_service_pod_preempts_in_its_rack_though_another_has_room);
    tcase_add_loop_test(tests, a_hint_tells_a_remedy_from_noise, 0, COUNT_OF(remedies));
    tcase_add_loop_test(tests, a_corrected_hint_wakes_the_pod_that_upstream_misses, 0,
                        COUNT_OF(faults));
    tcase_add_test(tests, the_corrected_fit_hint_sleeps_until_preemption_would_help);
}
