#include "sim/manifests/manifest.h"

#include "core/api/classes.h"
#include "core/api/node.h"
#include "core/api/pod.h"
#include "core/api/workload.h"
#include "tests/support/decoding.h"
#include "tests/support/scratch.h"

#define MI (INT64_C(1) << 20)
#define POD(metadata, spec) "{kind: Pod, metadata: {name: p, " metadata "}, spec: {" spec "}}"
#define SIMPLE_POD(metadata, spec) POD(metadata, "containers: [{}], " spec)
#define CPU(amount) "{resources: {requests: {cpu: " amount "}}}"
#define SIDECAR(amount) "{restartPolicy: Always, resources: {requests: {cpu: " amount "}}}"
#define REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"

static void *decode(const char *yaml)
{
    struct error error = {0};
    struct object *object = NULL;

    ck_assert_msg(manifest_decode(&test_decoder, parse_yaml(yaml), &object, &error), "%s",
                  error.message);
    return release_later(object);
}

static const struct pod_shape *shape_of(const char *yaml)
{
    return as_pod(decode(yaml))->shape;
}

static void *patch(const void *object, const char *yaml)
{
    struct error error = {0};
    struct object *next = manifest_patch(&test_decoder, object, parse_yaml(yaml), &error);

    ck_assert_msg(next, "%s", error.message);
    return release_later(next);
}

static struct labels labels_of(const char *yaml)
{
    struct labels labels = {0};

    ck_assert(manifest_read_labels(&test_decoder, parse_yaml(yaml), &labels, &(struct error){0}));
    return labels;
}

static const struct {
    const char *pod;
    int64_t requested, scored, placed;
} cpu_requests[] = {
    {POD("", "containers: [{}, " CPU("1") "]"), 1000, 1100, 1100},
    {POD("", "containers: [" CPU("0") "]"), 0, 0, 0},
    {POD("", "containers: [{resources: {limits: {cpu: 2}}}]"), 2000, 2000, 2000},
    {POD("", "containers: [" CPU("1") "], initContainers: [" CPU("3") "]"), 3000, 3000, 3000},
    {POD("", "containers: [" CPU("1") "], initContainers: [" SIDECAR("1") "," CPU("3") "," SIDECAR(
                 "1") "]"),
     4000, 4000, 4000},
    {POD("", "containers: [" CPU("1") "], overhead: {cpu: 250m}"), 1250, 1250, 1250},
    {POD("", "containers: [{}], resources: {requests: {cpu: 2}}"), 2000, 100, 2000},
    {POD("", "containers: [{}], resources: {limits: {cpu: 2}}"), 2000, 100, 2000},
    {POD("", "containers: [{}, " CPU("1") "], resources: {limits: {cpu: 2}}"), 1000, 1100, 1000},
    {POD("", "containers: [{}, " CPU("1") "], resources: {requests: {memory: 1}}"), 1000, 1100,
     1000},
    {POD("", "containers: [{}, {}], resources: {requests: {memory: 1}}"), 0, 200, 200},
    {"{kind: Pod, metadata: {name: shrinking}, spec: {containers: [{name: c, resources: {requests: "
     "{cpu: 1}}}]},"
     " status: {containerStatuses: [{name: c, resources: {requests: {cpu: 2}}}]}}",
     2000, 2000, 2000},
};

START_TEST(requests_add_up_as_upstream_adds_them)
{
    const struct pod_shape *shape = shape_of(cpu_requests[_i].pod);

    ck_assert_int_eq(shape->requests.cpu_milli, cpu_requests[_i].requested);
    ck_assert_int_eq(shape->scored_requests.cpu_milli, cpu_requests[_i].scored);
    ck_assert_int_eq(shape->placed_cpu_milli, cpu_requests[_i].placed);
}

START_TEST(only_the_sum_is_rounded_to_whole_units)
{
    const struct pod_shape *shape =
        shape_of(POD("", "containers: [&c {resources: {requests: {memory: 1500m},"
                         " limits: {example.com/gpu: 2}}}, *c, {}]"));

    ck_assert_int_eq(shape->requests.memory_bytes, 3);
    ck_assert_int_eq(shape->scored_requests.memory_bytes, 3 + 200 * MI);
    ck_assert_int_eq(resources_get(&shape->requests, named("example.com/gpu")), 4);
}

START_TEST(a_pod_gets_the_api_servers_defaults)
{
    const struct pod *pod = decode(POD(
        "",
        "hostNetwork: true, tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}],"
        "initContainers: [{image: 'host:5000/init', ports: [{containerPort: 1}]}],"
        "containers: [{image: 'web:1', ports: [{containerPort: 80}]}]"));
    const struct pod_shape *shape = pod->shape;

    ck_assert(pod->meta.namespace == SYMBOL_DEFAULT && pod->meta.generation == 1);
    ck_assert(pod->start_ns == NEVER && pod->deletion_ns == NEVER && pod->duration_ns == NEVER);
    ck_assert_int_eq(shape->grace_ns, 30 * SECOND_NS);
    ck_assert(shape->host_ports.count == 1 && shape->host_ports.items[0].port == 80);
    ck_assert(symbols_contain(shape->images, named("host:5000/init:latest")));
    ck_assert(symbols_contain(shape->images, named("web:1")));
    ck_assert_uint_eq(shape->tolerations.count, 2);
    ck_assert_uint_eq(shape->tolerations.items[1].key, SYMBOL_TAINT_UNREACHABLE);
    ck_assert_int_eq(shape->tolerations.items[1].lasts_ns, 5 * MINUTE_NS);
    ck_assert_int_eq(count_notes(""), 0);
}

START_TEST(label_keys_are_merged_into_selectors)
{
    const struct pod_shape *shape = shape_of(
        SIMPLE_POD("labels: {v: a, t: x}",
                   "affinity: {podAffinity: {" REQUIRED ": [{topologyKey: z, labelSelector: {},"
                   " matchLabelKeys: [v, absent], mismatchLabelKeys: [t]}]}}"));
    const struct pod_term *term = shape->affinity.required.items;

    ck_assert(selector_matches(term->selector, labels_of("{v: a, t: other}")));
    ck_assert(!selector_matches(term->selector, labels_of("{v: a, t: x}")));
    ck_assert(!selector_matches(term->selector, labels_of("{v: b}")));
    ck_assert(symbols_contain(term->namespaces, SYMBOL_DEFAULT));
}

START_TEST(annotations_set_what_a_spec_cannot)
{
    const struct pod *pod =
        decode(SIMPLE_POD("annotations: {schedsim/duration: 90s, schedsim/startup: 2,"
                          " schedsim/gpu-share-milli: '250', karpenter.sh/do-not-disrupt: 'true'}",
                          ""));

    ck_assert_int_eq(pod->duration_ns, 90 * SECOND_NS);
    ck_assert_int_eq(pod->shape->startup_ns, 2 * SECOND_NS);
    ck_assert_int_eq(pod->shape->gpu_share_milli, 250);
    ck_assert_int_eq(pod->shape->do_not_disrupt_ns, NEVER);
}

static const struct {
    const char *group;
    const char *member;
    enum group_form form;
    bool together;
} group_forms[] = {
    {"{apiVersion: scheduling.k8s.io/v1beta1, kind: PodGroup, metadata: {name: g},"
     " spec: {schedulingPolicy: {gang: {minCount: 4}}, disruptionMode: {all: {}}}}",
     SIMPLE_POD("", "schedulingGroup: {podGroupName: g}"), GROUP_IN_TREE, true},
    {"{apiVersion: scheduling.k8s.io/v1alpha2, kind: PodGroup, metadata: {name: g},"
     " spec: {schedulingPolicy: {gang: {minCount: 4}}, disruptionMode: PodGroup}}",
     SIMPLE_POD("", "schedulingGroup: {podGroupName: g}"), GROUP_IN_TREE, true},
    {"{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: g}, spec: "
     "{minMember: 4}}",
     SIMPLE_POD("labels: {scheduling.x-k8s.io/pod-group: g}", ""), GROUP_SCHEDULER_PLUGINS},
    {"{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: g}, spec: "
     "{minMember: 4}}",
     SIMPLE_POD("annotations: {scheduling.k8s.io/group-name: g}", ""), GROUP_VOLCANO},
};

START_TEST(groups_come_in_several_forms)
{
    const struct pod_group *group = decode(group_forms[_i].group);
    const struct pod *member = patch(decode(group_forms[_i].member), "metadata: {labels: {a: b}}");

    ck_assert_int_eq(group->form, group_forms[_i].form);
    ck_assert_int_eq(group->min_count, 4);
    ck_assert_int_eq(group->disrupted_together, group_forms[_i].together);
    ck_assert_uint_eq(member->shape->group, named("g"));
}

START_TEST(generated_names_differ)
{
    const struct object *first = decode("{kind: Service, metadata: {generateName: web-}}");
    const struct object *second = decode("{kind: Service, metadata: {generateName: web-}}");

    ck_assert_uint_eq(strlen(first->name), strlen("web-xxxxx"));
    ck_assert_str_ne(first->name, second->name);
}

static const struct {
    const char *manifest;
    const char *words;
} noted[] = {
    {"{kind: ScaledJob}", "objects of kind ScaledJob are passed over"},
    {"{kind: pod}", "did you mean Pod?"},
    {"{apiVersion: serving.knative.dev/v1, kind: Service}", "Service (serving.knative.dev/v1)"},
    {SIMPLE_POD("", "nodeselector: {a: b}"), "did you mean \"nodeSelector\"?"},
    {POD("", "containers: [{resources: {request: {cpu: 1}}}]"), "did you mean \"requests\"?"},
    {SIMPLE_POD("", "activeDeadlineSeconds: 9"), "past their deadline"},
    {POD("", ""), "without spec.containers"},
    {"{kind: Node, metadata: {name: n1}, status: {capacity: {cpu: 1}}}", "takes no pods"},
};

START_TEST(what_is_ignored_is_noted)
{
    decode(noted[_i].manifest);
    ck_assert_int_eq(count_notes(noted[_i].words), 1);
}

static const struct {
    const char *manifest;
    const char *words;
} refused[] = {
    {"{metadata: {name: p}}", "\"kind\" is missing"},
    {"{kind: Pod, metadata: {}}", "a Pod needs metadata.name"},
    {"{kind: Pod, metadata: {name: p}, spec: [1]}", "spec must be a map"},
    {POD("", "containers: {name: c}"), "containers must be a list"},
    {POD("", "containers: [" CPU("1core") "]"), "cpu must be a quantity"},
    {POD("", "containers: [{resources: {limits: {memroy: 1}}}]"), "use memory"},
    {SIMPLE_POD("labels: [a]", ""), "labels must be a map"},
    {SIMPLE_POD("annotations: {schedsim/durations: 1s}", ""), "did you mean \"schedsim/duration\""},
    {SIMPLE_POD("", "priority: 3000000000"), "priority must be a whole number"},
    {SIMPLE_POD("", "tolerations: [{key: a, operator: exists}]"), "one of Equal, Exists"},
    {SIMPLE_POD("", "tolerations: [{effect: NoSchedule}]"), "needs the operator Exists"},
    {SIMPLE_POD("", "affinity: {nodeAffinity: {" REQUIRED ": {}}}"), "at least one item"},
    {SIMPLE_POD("", "affinity: {podAffinity: {" REQUIRED ": [{}]}}"), "\"topologyKey\""},
    {"{kind: Node, metadata: {name: n1}, spec: {taints: [{key: a}]}}", "needs an effect"},
    {"{kind: PodDisruptionBudget, metadata: {name: b}, spec: {selector: {app: web}}}",
     "unknown key \"app\""},
    {"{kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: 12.5%}}",
     "whole percentage"},
    {"{kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: 1, maxUnavailable: 1}}",
     "not both"},
};

START_TEST(what_would_be_misread_is_refused)
{
    struct error error = {0};
    struct object *object = NULL;

    ck_assert(!manifest_decode(&test_decoder, parse_yaml(refused[_i].manifest), &object, &error));
    assert_contains(error.message, "f:1: ");
    assert_contains(error.message, refused[_i].words);
}

START_TEST(a_patch_keeps_what_the_run_has_changed)
{
    struct pod *pod =
        decode(POD("labels: {a: b, c: d}", "containers: [" CPU("1") "], priorityClassName: high"));
    struct pod_shape admitted = *pod->shape;

    admitted.priority = 7;
    pod_reshape(test_decoder.catalog, pod, &admitted);
    pod->node = named("n1");
    pod->phase = POD_RUNNING;
    pod = patch(pod, "metadata: {labels: {a: null, e: f}}");
    ck_assert_ptr_null(test_decoder.arena.blocks);
    pod = patch(pod, "{spec: {containers: [" CPU(
                         "2") "]}, status: {conditions: [{type: Ready, status: 'True'}]}}");

    struct labels expected = labels_of("{c: d, e: f}");

    ck_assert(SLICES_EQUAL(pod->shape->labels, expected));
    ck_assert(pod->node == named("n1") && pod->phase == POD_RUNNING && pod->ready);
    ck_assert_int_eq(pod->shape->priority, 7);
    ck_assert_int_eq(pod->shape->requests.cpu_milli, 2000);
}

START_TEST(a_resize_keeps_the_overhead_of_the_runtime_class)
{
    struct pod *pod = decode(POD("", "containers: [" CPU("1") "], runtimeClassName: kata"));
    struct pod_shape admitted = *pod->shape;

    admitted.requests.cpu_milli += 250;
    pod_reshape(test_decoder.catalog, pod, &admitted);
    pod = patch(pod, "spec: {containers: [" CPU("2") "]}");
    ck_assert_int_eq(pod->shape->requests.cpu_milli, 2250);
}

START_TEST(an_object_without_a_manifest_can_be_patched)
{
    struct node *node = release_later(node_new(test_decoder.catalog, "n1"));

    node->allocatable = (struct resources){4000, MI};
    node->pod_limit = 110;
    node->taints = taints_with(test_decoder.catalog, node->taints,
                               (struct taint){named("a"), 0, EFFECT_NO_EXECUTE});
    node = patch(node, "{spec: {unschedulable: true}, status: {allocatable: {cpu: 8}}}");
    ck_assert(node->unschedulable && node->taints.count == 1 && node->pod_limit == 110);
    ck_assert(node->allocatable.cpu_milli == 8000 && node->allocatable.memory_bytes == MI);
    ck_assert_uint_eq(as_editable_node(patch(node, "spec: {taints: null}"))->taints.count, 0);
}

START_TEST(annotations_are_compared_by_content)
{
    const struct node *first = decode("{kind: Node, metadata: {name: n1, annotations: {a: b}}}");
    const struct node *same = patch(first, "metadata: {annotations: {a: b}}");
    const struct node *other = patch(same, "metadata: {annotations: {c: d}}");
    const struct node *back = patch(other, "metadata: {annotations: {c: null}}");

    ck_assert_uint_eq(same->annotations, first->annotations);
    ck_assert_uint_ne(other->annotations, first->annotations);
    ck_assert_uint_eq(back->annotations, first->annotations);
}

START_TEST(only_a_change_of_spec_raises_the_generation)
{
    struct budget *budget =
        decode("{kind: PodDisruptionBudget, metadata: {name: b}, status: {disruptionsAllowed: 3},"
               " spec: {minAvailable: 50%, selector: {matchLabels: {a: b}}}}");

    budget->disruptions_allowed--;
    budget = patch(budget, "{spec: {minAvailable: 50%}, status: {currentHealthy: 2}}");
    ck_assert(budget->meta.generation == 1 && budget->min_available.percent);
    budget = patch(budget, "spec: {selector: {matchLabels: {c: d}}}");
    ck_assert(budget->meta.generation == 2 && budget->selector.count == 2);
    ck_assert(budget->disruptions_allowed == 2 && budget->current_healthy == 2);
}

START_TEST(a_patch_cannot_rename)
{
    struct error error = {0};

    ck_assert(!manifest_patch(&test_decoder, decode(SIMPLE_POD("", "")),
                              parse_yaml("metadata: {name: q}"), &error));
    ck_assert_str_eq(error.message, "f:1: a patch cannot change name");
}

void add_tests(TCase *tests)
{
    use_test_decoder(tests);
    tcase_add_loop_test(tests, requests_add_up_as_upstream_adds_them, 0, COUNT_OF(cpu_requests));
    tcase_add_test(tests, only_the_sum_is_rounded_to_whole_units);
    tcase_add_test(tests, a_pod_gets_the_api_servers_defaults);
    tcase_add_test(tests, label_keys_are_merged_into_selectors);
    tcase_add_test(tests, annotations_set_what_a_spec_cannot);
    tcase_add_loop_test(tests, groups_come_in_several_forms, 0, COUNT_OF(group_forms));
    tcase_add_test(tests, generated_names_differ);
    tcase_add_loop_test(tests, what_is_ignored_is_noted, 0, COUNT_OF(noted));
    tcase_add_loop_test(tests, what_would_be_misread_is_refused, 0, COUNT_OF(refused));
    tcase_add_test(tests, a_patch_keeps_what_the_run_has_changed);
    tcase_add_test(tests, a_resize_keeps_the_overhead_of_the_runtime_class);
    tcase_add_test(tests, an_object_without_a_manifest_can_be_patched);
    tcase_add_test(tests, annotations_are_compared_by_content);
    tcase_add_test(tests, only_a_change_of_spec_raises_the_generation);
    tcase_add_test(tests, a_patch_cannot_rename);
}
