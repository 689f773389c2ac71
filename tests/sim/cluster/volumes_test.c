/* The volume plugins and the volume controller together. */
#include <string.h>

#include "core/api/volume.h"
#include "sim/cluster/api/api_server.h"
#include "tests/support/story.h"

#define ZONAL_NODE(name, zone, cpu)                                                    \
    "- {kind: Node, metadata: {name: " name ", labels: {kubernetes.io/hostname: " name \
    ", topology.kubernetes.io/zone: " zone "}}, status: {allocatable: {cpu: " cpu ", pods: 9}}}\n"
#define CLASS(name, provisioner, mode, more)                                                  \
    "- {kind: StorageClass, provisioner: " provisioner ", volumeBindingMode: " mode ", " more \
    " metadata: {name: " name                                                                 \
    ", annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}\n"
#define LOCAL_CLASS CLASS("local", "kubernetes.io/no-provisioner", "WaitForFirstConsumer", "")
#define LAZY_CLASS(more) CLASS("disk", "csi.test", "WaitForFirstConsumer", more)
#define CLAIM_SPEC(size) \
    "{accessModes: [ReadWriteOnce], resources: {requests: {storage: " size "}}}"
#define CLAIM(name, size) \
    "- {kind: PersistentVolumeClaim, metadata: {name: " name "}, spec: " CLAIM_SPEC(size) "}\n"
#define LOCAL_VOLUME_MANIFEST(name, size, node)                                              \
    "{kind: PersistentVolume, metadata: {name: " name "}, spec: {storageClassName: local, "  \
    "accessModes: [ReadWriteOnce], capacity: {storage: " size "}, nodeAffinity: {required: " \
    "{nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, "  \
    "values: [" node "]}]}]}}}}"
#define LOCAL_VOLUME(name, size, node) "- " LOCAL_VOLUME_MANIFEST(name, size, node) "\n"
#define LIMIT(count) "{drivers: [{name: csi.test, allocatable: {count: " count "}}]}"
#define MOUNT(claim) "{name: " claim ", persistentVolumeClaim: {claimName: " claim "}}"
#define USER(name, claim) POD_WITH(name, "1", "", "volumes: [" MOUNT(claim) "]")
#define SCRATCH \
    "volumes: [{name: tmp, ephemeral: {volumeClaimTemplate: {spec: " CLAIM_SPEC("1Gi") "}}}]"

static const char *volume_of(const struct story *story, const char *name)
{
    const struct claim *claim =
        api_get(simulation_api(story->simulation), KIND_CLAIM, SYMBOL_DEFAULT, name);

    ck_assert_ptr_nonnull(claim);
    return claim_is_bound(claim) ? symbol_text(&story->catalog, claim->volume) : "";
}

static size_t count_of(const struct story *story, enum kind kind)
{
    return api_store(simulation_api(story->simulation))->of_kind[kind].count;
}

static const char *last_message(const struct story *story, const char *pod)
{
    const char *message = "";

    FOR_EACH (attempt, story->attempts) {
        if (attempt->pod == story_pod(story, pod) && *attempt->message)
            message = attempt->message;
    }
    return message;
}

#define assert_told(story, pod, words) \
    ck_assert_msg(strstr(last_message(story, pod), words), "told %s", last_message(story, pod))

/* clang-format off */

START_TEST(each_claim_takes_the_smallest_local_volume_and_none_is_taken_twice)
{
    struct story *story = story_play(
        "objects:\n" ZONAL_NODE("n1", "a", "8") ZONAL_NODE("n2", "a", "8") LOCAL_CLASS
        LOCAL_VOLUME("large", "9Gi", "n2") LOCAL_VOLUME("small", "2Gi", "n2")
        LOCAL_VOLUME("tiny", "1Mi", "n1")
        CLAIM("c1", "1Gi") CLAIM("c2", "1Gi") CLAIM("c3", "1Gi")
        USER("p1", "c1") USER("p2", "c2") USER("p3", "c3")
        "events:\n- {at: 30s, create: " LOCAL_VOLUME_MANIFEST("late", "1Gi", "n1") "}\n");

    ck_assert_str_eq(volume_of(story, "c1"), "small");
    ck_assert_str_eq(volume_of(story, "c2"), "large");
    ck_assert_str_eq(story_pod(story, "p2")->node, "n2");
    assert_soon_after(story_pod(story, "p1")->bound_ns, 1);
    assert_told(story, "p3", "2 node(s) didn't find available persistent volumes to bind");
    ck_assert_str_eq(story_pod(story, "p3")->node, "n1");
    assert_soon_after(story_pod(story, "p3")->bound_ns, 31);
    story_free(story);
}
END_TEST

START_TEST(two_claims_of_one_pod_need_two_volumes_on_one_node)
{
    struct story *story = story_play(
        "objects:\n" ZONAL_NODE("n1", "a", "64") ZONAL_NODE("n2", "a", "2") LOCAL_CLASS
        LOCAL_VOLUME("lone", "9Gi", "n1")
        LOCAL_VOLUME("large", "9Gi", "n2") LOCAL_VOLUME("small", "2Gi", "n2")
        CLAIM("c1", "5Gi") CLAIM("c2", "1Gi")
        POD_WITH("p", "1", "", "volumes: [" MOUNT("c1") ", " MOUNT("c2") "]"));

    ck_assert_str_eq(story_pod(story, "p")->node, "n2");
    ck_assert_str_eq(volume_of(story, "c1"), "large");
    ck_assert_str_eq(volume_of(story, "c2"), "small");
    story_free(story);
}
END_TEST

START_TEST(a_volume_is_provisioned_in_an_allowed_zone_for_all_who_share_it)
{
    struct story *story = story_play(
        "model: {volumeProvisioning: 4500ms}\n"
        "objects:\n" ZONAL_NODE("n1", "a", "64") ZONAL_NODE("n2", "b", "2")
        LAZY_CLASS("allowedTopologies: [{matchLabelExpressions: "
                   "[{key: topology.kubernetes.io/zone, values: [b]}]}],")
        CLAIM("data", "1Gi") USER("p1", "data") USER("p2", "data"));

    ck_assert_str_eq(story_pod(story, "p1")->node, "n2");
    ck_assert_str_eq(story_pod(story, "p2")->node, "n2");
    assert_soon_after(story_pod(story, "p2")->bound_ns, 5);
    ck_assert_uint_eq(count_of(story, KIND_VOLUME), 1);
    story_free(story);
}
END_TEST

START_TEST(a_stateful_pod_can_come_back_only_in_the_zone_of_its_volume)
{
    struct story *story = story_play(
        "objects:\n" ZONAL_NODE("n1", "a", "64") ZONAL_NODE("n2", "b", "2") LAZY_CLASS("")
        "- {kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, "
        "template: {metadata: {labels: {app: db}}, spec: {" CONTAINERS("1") "}}, "
        "volumeClaimTemplates: [{metadata: {name: data}, spec: " CLAIM_SPEC("1Gi") "}]}}\n"
        "events:\n- {at: 60s, drain: {kind: Node, name: n1}}\n");

    ck_assert_str_eq(story_nth_pod(story, "db-0", 0)->node, "n1");
    ck_assert_int_eq(story_nth_pod(story, "db-0", 1)->bound_ns, NEVER);
    ck_assert_ptr_nonnull(strstr(story->attempts.items[story->attempts.count - 1].message,
                                 "1 node(s) didn't match PersistentVolume's node affinity"));
    story_free(story);
}
END_TEST

START_TEST(an_immediate_claim_holds_its_pod_until_it_is_provisioned)
{
    struct story *story = story_play(
        "objects:\n" ZONAL_NODE("n1", "a", "8") CLAIM("data", "1Gi") USER("p", "data")
        CLASS("disk", "csi.test", "Immediate", ""));

    assert_told(story, "p", "pod has unbound immediate PersistentVolumeClaims");
    assert_soon_after(story_pod(story, "p")->bound_ns, 3);
    story_free(story);
}
END_TEST

START_TEST(a_pod_is_tried_again_if_its_node_goes_during_provisioning)
{
    struct story *story = story_play(
        "objects:\n" ZONAL_NODE("n1", "a", "64") ZONAL_NODE("n2", "b", "2") LAZY_CLASS("")
        CLAIM("data", "1Gi") USER("p", "data")
        "events:\n- {at: 1500ms, delete: {kind: Node, name: n1}}\n");

    ck_assert_int_eq(story->attempts.items[0].result, RESULT_ERROR);
    ck_assert_str_eq(story_pod(story, "p")->node, "n2");
    story_free(story);
}
END_TEST

START_TEST(an_ephemeral_volume_counts_against_the_limit_and_goes_with_its_pod)
{
    struct story *story = story_play(
        "objects:\n" ZONAL_NODE("n1", "a", "8") LAZY_CLASS("")
        "- {kind: CSINode, metadata: {name: n1}, spec: " LIMIT("1") "}\n"
        POD_WITH("p1", "1", "annotations: {schedsim/duration: 20s}", SCRATCH)
        POD_WITH("p2", "1", "annotations: {schedsim/duration: 20s}", SCRATCH));

    assert_told(story, "p1", "to create the persistentvolumeclaim \"p1-tmp\"");
    assert_told(story, "p2", "1 node(s) exceed max volume count");
    ck_assert_int_gt(story_pod(story, "p2")->bound_ns, story_pod(story, "p1")->gone_ns);
    ck_assert_str_eq(story_pod(story, "p2")->node, "n1");
    ck_assert_uint_eq(count_of(story, KIND_CLAIM), 0);
    ck_assert_uint_eq(count_of(story, KIND_VOLUME), 0);
    story_free(story);
}
END_TEST

START_TEST(a_limit_follows_changes_to_volumes_and_to_the_csi_node)
{
    struct story *story = story_play(
        "objects:\n" ZONAL_NODE("n1", "a", "8") LAZY_CLASS("")
        "- {kind: CSINode, metadata: {name: n1}, spec: " LIMIT("1") "}\n"
        CLAIM("c1", "1Gi") CLAIM("c2", "1Gi") CLAIM("c3", "1Gi")
        USER("p1", "c1") USER("p2", "c2") USER("p3", "c3")
        "events:\n"
        "- {at: 20s, patch: {kind: CSINode, name: n1}, with: {spec: " LIMIT("2") "}}\n"
        "- {at: 40s, create: " POD_MANIFEST("sharer", "1", "", "volumes: [" MOUNT("c2") "]") "}\n");

    assert_soon_after(story_pod(story, "p2")->bound_ns, 24);
    assert_soon_after(story_pod(story, "sharer")->bound_ns, 40);
    ck_assert_int_eq(story_pod(story, "p3")->bound_ns, NEVER);
    story_free(story);
}
END_TEST

START_TEST(a_retained_volume_serves_again_only_once_its_claim_reference_is_removed)
{
    struct story *story = story_play(
        "objects:\n" ZONAL_NODE("n1", "a", "8") LOCAL_CLASS LOCAL_VOLUME("only", "1Gi", "n1")
        CLAIM("c1", "1Gi") CLAIM("c2", "1Gi") USER("p1", "c1") USER("p2", "c2")
        "events:\n"
        "- {at: 10s, delete: {kind: Pod, name: p1}, gracePeriod: 0s}\n"
        "- {at: 11s, delete: {kind: PersistentVolumeClaim, name: c1}}\n"
        "- {at: 40s, patch: {kind: PersistentVolume, name: only}, with: {spec: {claimRef: null}}}\n");

    assert_soon_after(story_pod(story, "p2")->bound_ns, 41);
    story_free(story);
}
END_TEST

START_TEST(a_claim_takes_only_a_volume_of_its_attributes_class)
{
    struct story *story = story_play(
        "objects:\n" ZONAL_NODE("n1", "a", "8") LOCAL_CLASS LOCAL_VOLUME("only", "1Gi", "n1")
        "- {kind: PersistentVolumeClaim, metadata: {name: data}, spec: "
        "{volumeAttributesClassName: gold, resources: {requests: {storage: 1Gi}}}}\n"
        USER("p", "data")
        "events:\n- {at: 40s, patch: {kind: PersistentVolume, name: only}, "
        "with: {spec: {volumeAttributesClassName: gold}}}\n");

    assert_told(story, "p", "didn't find available persistent volumes to bind");
    assert_soon_after(story_pod(story, "p")->bound_ns, 41);
    story_free(story);
}
END_TEST

START_TEST(without_controllers_a_binding_times_out)
{
    struct story *story = story_play(
        "until: 11m\nmodel: {controllers: false}\n"
        "objects:\n" ZONAL_NODE("n1", "a", "8") LAZY_CLASS("") CLAIM("data", "1Gi") USER("p", "data"));

    assert_told(story, "p", "binding volumes: context deadline exceeded");
    ck_assert_int_eq(story_pod(story, "p")->bound_ns, NEVER);
    story_free(story);
}
END_TEST

START_TEST(a_claim_that_nothing_can_bind_is_explained)
{
    struct story *story =
        story_play("objects:\n" ZONAL_NODE("n1", "a", "8") CLAIM("data", "1Gi") USER("p", "data"));

    ck_assert_int_eq(story_count_notes(story, "no StorageClass is the default"), 1);
    story_free(story);
}
END_TEST

#define DISK(read_only) "volumes: [{name: d, gcePersistentDisk: {pdName: d, readOnly: " read_only "}}]"

START_TEST(readers_share_a_disk_and_a_writer_waits_for_them)
{
    struct story *story = story_play(
        "objects:\n" NODE("n1", "8")
        POD_WITH("reader1", "1", "annotations: {schedsim/duration: 20s}", DISK("true"))
        POD_WITH("reader2", "1", "annotations: {schedsim/duration: 30s}", DISK("true"))
        POD_WITH("writer", "1", "", DISK("false")));

    assert_soon_after(story_pod(story, "reader2")->bound_ns, 0);
    assert_told(story, "writer", "1 node(s) had no available disk");
    assert_soon_after(story_pod(story, "writer")->bound_ns, 30);
    story_free(story);
}
END_TEST

static const struct {
    const char *object;
    const char *cause;
} mistakes[] = {
    {"{kind: PersistentVolumeClaim, metadata: {name: c}, spec: {accessModes: [RWO]}}", "ReadWriteOnce"},
    {"{kind: PersistentVolume, metadata: {name: v}, spec: {capacity: {storage: lots}}}", "storage"},
    {"{kind: StorageClass, metadata: {name: s}}", "provisioner"},
    {"{kind: StorageClass, metadata: {name: s}, provisioner: p, volumeBindingMode: Lazy}", "Immediate"},
    {"{kind: CSINode, metadata: {name: n}, spec: {drivers: [{name: d, allocatable: {count: -1}}]}}", "count"},
    {POD_MANIFEST("p", "1", "", "volumes: [{name: v, ephemeral: {}}]"), "volumeClaimTemplate"},
};

/* clang-format on */

START_TEST(a_bad_storage_object_is_refused_with_its_cause)
{
    struct text yaml = {0};

    text_printf(&yaml, "objects:\n- %s\n", mistakes[_i].object);

    struct story *story = story_play_with((struct story_options){yaml.items, .may_fail = true});

    ck_assert_int_eq(story->error.status, EXIT_BAD_INPUT);
    ck_assert_msg(strstr(story->error.message, mistakes[_i].cause), "%s", story->error.message);
    story_free(story);
    text_free(&yaml);
}
END_TEST

START_TEST(the_names_of_claims_and_volumes_go_with_their_pods)
{
    struct story *story = story_play("objects:\n" ZONAL_NODE("n1", "a", "8") LAZY_CLASS(
        "") "generate: {pods: {job: {rate: 1/s, count: 500, lifetime: 2s,"
            " template: {spec: {containers: [{name: c}], " SCRATCH "}}}}}\n");

    ck_assert_int_ne(story_pod(story, "job-499")->bound_ns, NEVER);
    ck_assert_uint_eq(count_of(story, KIND_VOLUME), 0);
    /* The story keeps each pod, and so the name of its claim. */
    ck_assert_uint_lt(story->catalog.strings.count, 500 + 200);
    FOR_EACH (pod, story->pods) {
        object_release((*pod)->last);
        (*pod)->last = NULL;
    }
    ck_assert_uint_lt(story->catalog.strings.count + story->catalog.blobs.count, 200);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_claim_takes_the_smallest_local_volume_and_none_is_taken_twice);
    tcase_add_test(tests, two_claims_of_one_pod_need_two_volumes_on_one_node);
    tcase_add_test(tests, a_volume_is_provisioned_in_an_allowed_zone_for_all_who_share_it);
    tcase_add_test(tests, a_stateful_pod_can_come_back_only_in_the_zone_of_its_volume);
    tcase_add_test(tests, an_immediate_claim_holds_its_pod_until_it_is_provisioned);
    tcase_add_test(tests, a_pod_is_tried_again_if_its_node_goes_during_provisioning);
    tcase_add_test(tests, an_ephemeral_volume_counts_against_the_limit_and_goes_with_its_pod);
    tcase_add_test(tests, the_names_of_claims_and_volumes_go_with_their_pods);
    tcase_add_test(tests, a_limit_follows_changes_to_volumes_and_to_the_csi_node);
    tcase_add_test(tests, a_retained_volume_serves_again_only_once_its_claim_reference_is_removed);
    tcase_add_test(tests, a_claim_takes_only_a_volume_of_its_attributes_class);
    tcase_add_test(tests, without_controllers_a_binding_times_out);
    tcase_add_test(tests, a_claim_that_nothing_can_bind_is_explained);
    tcase_add_test(tests, readers_share_a_disk_and_a_writer_waits_for_them);
    tcase_add_loop_test(tests, a_bad_storage_object_is_refused_with_its_cause, 0,
                        COUNT_OF(mistakes));
}
