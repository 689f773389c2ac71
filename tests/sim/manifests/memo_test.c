/* The memo must give what the whole reader gives, whatever came before. */
#include "sim/manifests/memo.h"

#include "core/api/pod.h"
#include "sim/manifests/manifest.h"
#include "tests/support/decoding.h"

#define POD(name, container, spec) \
    "{kind: Pod, metadata: {name: " name "}, spec: {containers: [" container "], " spec "}}"
#define SIZED(name, resources, spec) POD(name, "{resources: {" resources "}}", spec)
#define SIBLING(metadata, spec, status)                                                 \
    "{kind: Pod, metadata: {name: s, " metadata "}, status: {" status "}, spec: {" spec \
    ", containers: [{name: c, resources: {requests: {cpu: 1}}}]}}"
#define RESIZED "containerStatuses: [{name: c, resources: {requests: {cpu: 2}}}]"
#define BY_REVISION                                                                               \
    "topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, " \
    "labelSelector: {}, matchLabelKeys: [r]}]"
#define APART                                                                                      \
    "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: " \
    "z}]}}"

static const char *const manifests[] = {
    SIZED("a", "requests: {cpu: 1}", ""),
    SIZED("b", "requests: {cpu: 1}", ""),
    SIZED("a", "requests: {cpu: 2}", ""),
    SIZED("c", "", ""),
    SIZED("d", "limits: {nvidia.com/gpu: 1, memory: 1Gi}", ""),
    SIZED("e", "requests: {cpu: 1}", "nodeName: n1"),
    SIZED("f", "requests: {cpu: 2}", "nodeName: n2"),
    SIZED("g", "requests: {cpu: 1}", "overhead: {cpu: 1}"),
    SIZED("h", "requests: {cpu: 2}", "overhead: {cpu: 1}"),
    SIZED("i", "requests: {cpu: 1}", "resources: {requests: {cpu: 3}}"),
    SIZED("j", "requests: {cpu: 1}", "resources: {requests: {cpu: 4}}"),
    SIZED("k", "request: {cpu: 1}", ""),
    SIZED("l", "requests: {cpu: lots}", ""),
    SIZED("m/n", "requests: {cpu: 1}", ""),
    SIZED("[o]", "requests: {cpu: 1}", ""),
    POD("p", "{image: x}", ""),
    POD("q", "{image: y}", ""),
    POD("r", "{resources: {}}, {resources: {requests: {cpu: 1}}}", ""),
    POD("s", "{resources: {requests: {cpu: 2}}}, {resources: {}}", ""),
    SIBLING("", "nodeName: n1", ""),
    SIBLING("", "nodeName: [n1]", ""),
    SIBLING("generation: 2, finalizers: [a/b], creationTimestamp: '2025-01-01T00:00:00Z'",
            "nodeName: n2", "phase: Running, startTime: '2025-01-02T00:00:00Z'"),
    SIBLING("labels: {scheduling.x-k8s.io/pod-group: g}", "nodeName: n3", RESIZED),
    SIBLING("annotations: {schedsim/duration: 1s, schedsim/startup: 2s}", "nodeName: n4", ""),
    SIBLING("ownerReferences: [{kind: Job, name: j, controller: true}]", "nodeName: n5", ""),
    SIBLING("lables: {}", "nodeName: n6", ""),
    SIBLING("", "runtimeClassName: r", RESIZED),
    SIBLING("", "runtimeClassName: r", ""),
    SIBLING("labels: {r: a}", BY_REVISION, ""),
    SIBLING("labels: {r: b}", BY_REVISION, ""),
    SIBLING("namespace: a", APART, ""),
    SIBLING("namespace: b", APART, ""),
};

static void assert_decoded_alike(struct manifest_memo *memo, const struct value *manifest)
{
    struct error error = {0};
    struct error whole_error = {0};
    struct object *object = NULL;
    struct object *whole = NULL;
    uint64_t notes_at_first = test_decoder.notes->additions;
    bool decoded = manifest_memo_decode(memo, &test_decoder, manifest, &object, &error);
    uint64_t notes = test_decoder.notes->additions - notes_at_first;

    ck_assert_int_eq(decoded, manifest_decode(&test_decoder, manifest, &whole, &whole_error));
    ck_assert_str_eq(error.message, whole_error.message);
    ck_assert_uint_eq(test_decoder.notes->additions - notes_at_first, 2 * notes);
    if (decoded) {
        ck_assert_str_eq(object->name, whole->name);
        ck_assert_ptr_eq(as_editable_pod(object)->shape, as_editable_pod(whole)->shape);
        object->name = whole->name;
        ck_assert_mem_eq(object, whole, sizeof(struct pod));
    }
    object_release(object);
    object_release(whole);
}

START_TEST(a_pod_is_read_alike_after_any_other)
{
    for (size_t i = 0; i < COUNT_OF(manifests); i++) {
        struct manifest_memo memo = {0};

        assert_decoded_alike(&memo, parse_yaml(manifests[i]));
        assert_decoded_alike(&memo, parse_yaml(manifests[_i]));
        manifest_memo_free(&memo);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    use_test_decoder(tests);
    tcase_add_loop_test(tests, a_pod_is_read_alike_after_any_other, 0, COUNT_OF(manifests));
}
