#include "sim/cluster/api/applying.h"
#include "tests/support/deployment.h"

START_TEST(a_second_apply_removes_only_what_the_first_wrote)
{
    struct story *story = story_play("objects:\n" NODE(
        "n1", "4") "events:\n"
                   "- {at: 1s, apply: " DEPLOYMENT(
                       "", "replicas: 0", "1",
                       NOWHERE) "}\n"
                                "- {at: 2s, patch: {kind: Deployment, name: api}, with: {spec: "
                                "{template: {spec: "
                                "{priority: 7}}}}}\n"
                                "- {at: 3s, apply: " DEPLOYMENT("", "replicas: 1", "1", "") "}\n");
    const struct story_pod *pod = story_nth_pod(story, "api-", 0);

    ck_assert_str_eq(pod->node, "n1");
    ck_assert_int_eq(pod->last->shape->priority, 7);
    story_free(story);
}
END_TEST

START_TEST(a_controllers_pod_has_its_template_as_a_manifest)
{
    struct story *story = story_play("objects: [" DEPLOYMENT(DUMPED, "", "3", NOWHERE) "]");
    const struct pod *pod = story_nth_pod(story, "api-", 0)->last;
    struct world world = {.catalog = &story->catalog,
                          .api = (struct api_server *)simulation_api(story->simulation)};
    const struct value *manifest = world_manifest_of(&world, &pod->meta, &story->arena);

    ck_assert_str_eq(value_get(manifest, "kind")->text, "Pod");
    ck_assert_str_eq(value_at(manifest, "metadata.name")->text, pod->meta.name);
    ck_assert_str_eq(value_at(manifest, "spec.nodeSelector.disk")->text, "tape");
    story_free(story);
}
END_TEST

#define OBJECT(kind, members) "{kind: " kind ", metadata: {name: a}, " members "}"
#define OWNER(kind, spec, container)                                                              \
    OBJECT(kind, "spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: " \
                 "a}}, spec: {containers: [{name: c, " container "}]}}, " spec "}")
#define CLAIMS(spec) \
    OWNER("StatefulSet", "volumeClaimTemplates: [{metadata: {name: data}, spec: {" spec "}}]", "")
#define SIZE(quantity) "resources: {requests: {storage: " quantity "}}"
#define ROLLING(key, limits) key ": {rollingUpdate: {" limits "}}"
#define OVER_LIMIT "resources: {requests: {cpu: 2}, limits: {cpu: 1}}"

static const struct {
    const char *live;
    const char *applied;
    const char *fault; /* NULL if it is accepted */
} verdicts[] = {
    {"", OWNER("Deployment", "", OVER_LIMIT), "a request above"},
    {"", OBJECT("Pod", "spec: {containers: [{name: c, " OVER_LIMIT "}]}"), "a request above"},
    {OWNER("Deployment", "", ""), OWNER("Deployment", "", OVER_LIMIT), "a request above"},
    {"", OWNER("Deployment", "", "resources: {limits: {cpu: 1}}")},
    {"", OWNER("Deployment", ROLLING("strategy", "maxSurge: 0, maxUnavailable: 0%"), ""),
     "0 for both"},
    {"", OWNER("DaemonSet", ROLLING("updateStrategy", "maxSurge: 1"), ""), "a maxSurge without"},
    {"", OWNER("DaemonSet", ROLLING("updateStrategy", "maxSurge: 1, maxUnavailable: 0"), "")},
    {"",
     OBJECT("Deployment",
            "spec: {selector: {matchLabels: {app: a}}, template: {spec: {" CONTAINERS("1") "}}}"),
     "a selector that"},
    {OWNER("StatefulSet", "", ""), OWNER("StatefulSet", "podManagementPolicy: Parallel", ""),
     "a change to spec.podManagementPolicy"},
    {OWNER("StatefulSet", "", ""), OWNER("StatefulSet", "podManagementPolicy: OrderedReady", "")},
    {CLAIMS(SIZE("1Gi")), CLAIMS(SIZE("2Gi")), "a change to spec.volumeClaimTemplates"},
    {CLAIMS("volumeMode: Filesystem, " SIZE("1Gi")), CLAIMS(SIZE("1024Mi"))},
    {CLAIMS(""),
     OWNER("StatefulSet",
           "volumeClaimTemplates: [{metadata: {name: data, labels: {chart: v2}}, spec: {}}]", ""),
     "a change to spec.volumeClaimTemplates"},
    {OWNER("Job", "suspend: true", "image: a"), OWNER("Job", "suspend: true", "image: b"),
     "a change to its template"},
    {OBJECT("Pod", "spec: {" CONTAINERS("1") "}"),
     OBJECT("Pod", "spec: {schedulerName: b, " CONTAINERS("1") "}"),
     "a change to its schedulerName"},
    {OWNER("Job", "completions: 2", ""), OWNER("Job", "completions: 3", ""),
     "a change to spec.completions"},
    {OBJECT("PriorityClass", "value: 1"), OBJECT("PriorityClass", "value: 2"), "a change to value"},
    {OBJECT("StorageClass", "provisioner: a"), OBJECT("StorageClass", "provisioner: b"),
     "a change to provisioner"},
    {OBJECT("PersistentVolumeClaim", "spec: {" SIZE("1Gi") "}"),
     OBJECT("PersistentVolumeClaim", "spec: {storageClassName: a, " SIZE("1Gi") "}")},
};

static struct story *play_apply(const char *live, const char *applied)
{
    struct text yaml = {0};

    text_printf(&yaml, "objects: [%s]\nevents: [{at: 1s, apply: %s}]", live, applied);

    struct story *story = story_play(yaml.items);

    text_free(&yaml);
    return story;
}

START_TEST(an_apply_is_refused_as_the_api_server_would)
{
    struct story *story = play_apply(verdicts[_i].live, verdicts[_i].applied);
    const char *fault = verdicts[_i].fault;

    ck_assert_int_eq(story_count_notes(story, fault ? fault : "refuses"), fault != NULL);
    if (!*verdicts[_i].live && fault)
        ck_assert_uint_eq(story->pods.count, 0);
    story_free(story);
}
END_TEST

START_TEST(an_invalid_workload_of_time_0_runs_with_a_warning)
{
    struct story *story = story_play("objects: [" OWNER("Deployment", "", OVER_LIMIT) "]");

    ck_assert_uint_eq(story->pods.count, 1);
    ck_assert_int_eq(story_count_notes(story, "taken as written, though"), 1);
    story_free(story);
}
END_TEST

#define API_WITH(container)                                                                  \
    "{kind: Deployment, metadata: {name: api}, spec: {selector: {matchLabels: {app: api}}, " \
    "template: {spec: {containers: [" container "]}}}}"

static const struct {
    const char *live;
    const char *applied;
    const char *words;
    int64_t count;
} surprises[] = {
    {DEPLOYMENT(DUMPED, "", "1", ""), API_WITH("{name: c}"), "omits resources, which stays", 1},
    {DEPLOYMENT(DUMPED, "", "1", ""), API_WITH("{name: d}"), "omits the container c", 1},
    {DEPLOYMENT(DUMPED, "", "1", NOWHERE), DEPLOYMENT("", "", "1", "nodeSelector: {a: b}"),
     "omits disk", 1},
    {DEPLOYMENT("namespace: shop", "", "1", ""), DEPLOYMENT("", "", "1", ""),
     "write `namespace: shop`", 1},
    {NODE_MANIFEST("n1", "4"), NODE_MANIFEST("n1", "8"), "keeps its size", 1},
    {NODE_MANIFEST("n1", "'4'"), NODE_MANIFEST("n1", "4000m"), "keeps its size", 0},
};

START_TEST(what_an_apply_leaves_as_it_was_is_named)
{
    struct story *story = play_apply(surprises[_i].live, surprises[_i].applied);

    ck_assert_int_eq(story_count_notes(story, surprises[_i].words), surprises[_i].count);
    story_free(story);
}
END_TEST

#define VOLUME(source) "volumes: [{name: v, " source "}]"

START_TEST(an_applied_volume_loses_its_old_source)
{
    struct story *story = play_apply(
        DEPLOYMENT(DUMPED, "", "1",
                   VOLUME("persistentVolumeClaim: {claimName: gone}")) ", " NODE_MANIFEST("n1",
                                                                                          "4"),
        DEPLOYMENT("", "", "1", VOLUME("emptyDir: {medium: Memory}")));

    ck_assert_str_eq(story_nth_pod(story, "api-", 1)->node, "n1");
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_second_apply_removes_only_what_the_first_wrote);
    tcase_add_test(tests, a_controllers_pod_has_its_template_as_a_manifest);
    tcase_add_loop_test(tests, an_apply_is_refused_as_the_api_server_would, 0, COUNT_OF(verdicts));
    tcase_add_test(tests, an_invalid_workload_of_time_0_runs_with_a_warning);
    tcase_add_loop_test(tests, what_an_apply_leaves_as_it_was_is_named, 0, COUNT_OF(surprises));
    tcase_add_test(tests, an_applied_volume_loses_its_old_source);
}
