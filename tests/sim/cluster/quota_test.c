/* Quotas, limit ranges, what webhooks did to siblings, and the holds that record refusals. */
#include <glob.h>
#include <inttypes.h>

#include "sim/cluster/admission/holds.h"
#include "sim/cluster/api/api_server.h"
#include "tests/support/story.h"

#define QUOTA(hard) "- {kind: ResourceQuota, metadata: {name: q}, spec: {hard: {" hard "}}}\n"
#define TEMPLATE(spec) "template: {metadata: {labels: {app: a}}, spec: {" spec "}}"
#define OWNER(kind, name, more, spec)           \
    "- {kind: " kind ", metadata: {name: " name \
    "}, spec: {selector: {matchLabels: {app: a}}, " more ", " TEMPLATE(spec) "}}\n"
#define SIBLING(kind, metadata, spec)                                                        \
    "- {kind: Pod, metadata: {name: web-0, labels: {app: a}, ownerReferences: [{kind: " kind \
    ", name: web, controller: true}], " metadata "}, spec: {nodeName: n1, " spec "}}\n"
#define WITH_PROXY                                              \
    "containers: [{name: c, resources: {requests: {cpu: 1}}}, " \
    "{name: proxy, resources: {requests: {cpu: 500m}}}]"
#define DELETE_SIBLING "events: [{at: 1s, delete: {kind: Pod, name: web-0}, gracePeriod: 0s}]\n"

static void write_verdict(const struct story *story, const struct value *manifest,
                          struct text *text)
{
    bool is_pod = strcmp(value_text(value_get(manifest, "kind"), ""), "Pod") == 0;
    const void *object = api_get(
        simulation_api(story->simulation), is_pod ? KIND_POD : KIND_CLAIM,
        symbol_find(&story->catalog, value_text(value_at(manifest, "metadata.namespace"), "")),
        value_text(value_at(manifest, "metadata.name"), ""));

    text_clear(text);
    if (!object || !is_pod) {
        text_append(text, object ? "taken" : "refused");
        return;
    }

    const struct pod_shape *shape = as_pod(object)->shape;

    text_printf(text, "%" PRId64 "m %" PRId64 "Mi %zu tolerations", shape->requests.cpu_milli,
                shape->requests.memory_bytes >> 20, shape->tolerations.count);
}

static void check_recording(const char *path, struct text *differences)
{
    struct story *story = story_play_with((struct story_options){.path = path});
    struct text verdict = {0};

    ck_assert_uint_gt(value_items(value_get(story->scenario->root, "events")).count, 0);
    FOR_EACH (event, value_items(value_get(story->scenario->root, "events"))) {
        const char *real = value_text(value_at(event, "create.metadata.annotations.verdict"), "");

        write_verdict(story, value_get(event, "create"), &verdict);
        if (strcmp(real, verdict.items) != 0)
            text_printf(differences, "line %d: %s, not %s\n", event->line, verdict.items, real);
    }
    text_free(&verdict);
    story_free(story);
}

START_TEST(verdicts_are_those_of_the_real_api_server)
{
    glob_t recordings;
    struct text differences = {0};

    ck_assert_int_eq(glob(SOURCE_DIR "/tests/conformance/admission/*.yaml", 0, NULL, &recordings),
                     0);
    for (size_t i = 0; i < recordings.gl_pathc; i++)
        check_recording(recordings.gl_pathv[i], &differences);
    ck_assert_msg(!differences.count, "%.2000s", differences.items);
    globfree(&recordings);
}
END_TEST

static const struct hold *only_hold(const struct story *story)
{
    struct list holds = holds_now(api_holds(simulation_api(story->simulation)));

    ck_assert_uint_eq(holds.count, 1);
    return hold_at(holds.first);
}

START_TEST(a_refused_workload_is_held_with_the_quota_and_its_holders)
{
    struct story *story =
        story_play("objects:\n" NODE("n1", "8") QUOTA("requests.cpu: 4")
                       POD_WITH("old", "1500m", "", "nodeName: n1")
                           OWNER("Deployment", "web", "replicas: 5", CONTAINERS("1")));
    const struct hold *hold = only_hold(story);

    ck_assert_str_eq(hold->kind, "Deployment");
    ck_assert_int_eq(hold->pods, 3);
    ck_assert_int_eq(hold->barrier.used, 3500);
    ck_assert_str_eq(hold->barrier.cause.items,
                     "ResourceQuota default/q allows 4 requests.cpu, with 3500m in use (Deployment "
                     "web holds 2, Pod old 1500m), and each new pod asks for 1");
    ck_assert_double_eq(story_total(story, "pods_refused"), 3);
    story_free(story);
}
END_TEST

START_TEST(a_controller_tries_again_once_quota_is_free)
{
    struct story *story =
        story_play("objects:\n" NODE("n1", "8") QUOTA("pods: 1")
                       POD_WITH("old", "1", "annotations: {schedsim/duration: 1m}", "nodeName: n1")
                           OWNER("Deployment", "web", "replicas: 1", CONTAINERS("1")));

    ck_assert_int_ge(story_nth_pod(story, "web", 0)->created_ns, MINUTE_NS);
    ck_assert_double_eq(story_total(story, "pods_refused"), 0);
    story_free(story);
}
END_TEST

START_TEST(the_binding_of_a_sibling_ends_a_refused_controllers_backoff)
{
    struct story *story =
        story_play("objects:\n" NODE("n1", "2") QUOTA("pods: 2")
                       POD_WITH("old", "2", "annotations: {schedsim/duration: 1m}", "nodeName: n1")
                           OWNER("Deployment", "web", "replicas: 2", CONTAINERS("1")));

    assert_soon_after(story_nth_pod(story, "web", 1)->created_ns, 60);
    story_free(story);
}
END_TEST

/* It is deleted at about 6 minutes. The controller counts anew every 5, and when any pod ends. */
static const struct {
    const char *events;
    int64_t from_minute;
} recounts[] = {{"", 10}, {", {at: 8m, delete: {kind: Pod, name: other}}", 8}};

START_TEST(a_pod_that_outstays_its_grace_on_a_lost_node_is_left_out_of_the_next_count)
{
    struct text yaml = {0};

    text_printf(&yaml,
                "objects:\n" NODE("n1", "8") NODE("n2", "8") QUOTA("requests.cpu: 1")
                    OWNER("ReplicaSet", "web", "replicas: 1", CONTAINERS("1"))
                        SIBLING("ReplicaSet", "", CONTAINERS("1"))
                            POD_WITH("other", "0", "",
                                     "nodeName: n2") "events: [{at: 1s, failNode: {name: n1}}%s]",
                recounts[_i].events);

    struct story *story = story_play(yaml.items);
    const struct story_pod *replacement = story_nth_pod(story, "web", 1);

    ck_assert_str_eq(replacement->node, "n2");
    ck_assert_int_ge(replacement->bound_ns, recounts[_i].from_minute * MINUTE_NS);
    ck_assert_int_lt(replacement->bound_ns, (recounts[_i].from_minute + 2) * MINUTE_NS);
    story_free(story);
    text_free(&yaml);
}
END_TEST

START_TEST(a_stateful_set_makes_no_pod_whose_claim_is_refused)
{
    struct story *story =
        story_play("objects:\n" NODE("n1", "8") QUOTA("requests.storage: 1Gi")
                       OWNER("StatefulSet", "db",
                             "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: "
                             "[ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]",
                             CONTAINERS("1")));

    ck_assert_uint_eq(story->pods.count, 0);
    ck_assert_str_eq(only_hold(story)->name, "db");
    story_free(story);
}
END_TEST

START_TEST(a_suspended_job_is_held_until_it_is_resumed)
{
    const char *yaml = "objects:\n" NODE("n1", "8")
        OWNER("Job", "etl", "suspend: true, parallelism: 3, completions: 2",
              CONTAINERS("1")) "events: [{at: 9s, patch: {kind: Job, name: etl}, with: {spec: "
                               "{suspend: false}}}]";
    struct story *early =
        story_play_with((struct story_options){yaml, .overrides = NAMES("until=5s")});
    struct story *late = story_play(yaml);

    ck_assert_int_eq(only_hold(early)->pods, 2);
    ck_assert_double_eq(story_total(early, "pods_held"), 2);
    ck_assert_double_eq(story_total(late, "pods_held"), 0);
    assert_soon_after(story_total(late, "hold_mean_ns"), 9);
    story_free(early);
    story_free(late);
}
END_TEST

START_TEST(a_dry_run_counts_the_copies_that_admission_takes)
{
    struct story *story = story_play(
        "objects:\n" QUOTA("requests.cpu: 7, pods: 9") "- {kind: LimitRange, metadata: {name: r}, "
                                                       "spec: {limits: [{type: Container, "
                                                       "defaultRequest: {cpu: 2}}]}}\n");
    struct pod_shape draft = shape_draft(SYMBOL_DEFAULT);
    struct pod *pod = pod_new("probe", shape_intern(&story->catalog, &draft));
    struct barrier barrier = {0};

    ck_assert_int_eq(
        api_dry_run((struct api_server *)simulation_api(story->simulation), pod, &barrier), 3);
    ck_assert_int_eq(pod->shape->requests.cpu_milli, 2000);
    ck_assert_str_eq(symbol_text(&story->catalog, barrier.resource), "requests.cpu");
    barrier_free(&barrier);
    object_release(pod);
    story_free(story);
}
END_TEST

static const struct {
    const char *yaml;
    int64_t cpu_milli; /* of the last pod */
} replacements[] = {
    {OWNER("ReplicaSet", "web", "replicas: 1", CONTAINERS("1"))
         SIBLING("ReplicaSet", "", WITH_PROXY) DELETE_SIBLING,
     1500},
    {OWNER("StatefulSet", "web", "replicas: 1", CONTAINERS("1"))
         SIBLING("StatefulSet", "", WITH_PROXY) DELETE_SIBLING,
     1500},
    {OWNER("DaemonSet", "web", "minReadySeconds: 0", CONTAINERS("1"))
         SIBLING("DaemonSet", "", WITH_PROXY) DELETE_SIBLING,
     1500},
    {OWNER("Job", "web", "completions: 1", CONTAINERS("1")) SIBLING("Job", "", WITH_PROXY)
         DELETE_SIBLING,
     1500},
    /* A request that a webhook changed is kept; one that was resized in place is not. */
    {OWNER("ReplicaSet", "web", "replicas: 1", CONTAINERS("1"))
         SIBLING("ReplicaSet", "", CONTAINERS("3")) DELETE_SIBLING,
     3000},
    {OWNER("ReplicaSet", "web", "replicas: 1", CONTAINERS("1"))
         SIBLING("ReplicaSet", "generation: 2", CONTAINERS("3")) DELETE_SIBLING,
     1000},
    /* A pod with another image is from an earlier template. */
    {OWNER("StatefulSet", "web", "replicas: 1", "containers: [{name: c, image: new}]") SIBLING(
         "StatefulSet", "", "containers: [{name: c, image: old, resources: {requests: {cpu: 2}}}]")
         DELETE_SIBLING,
     0},
    /* A rollout's pods get the sidecar, and the request that the new template states. */
    {OWNER("StatefulSet", "web", "replicas: 1", CONTAINERS("1")) SIBLING(
         "StatefulSet", "", WITH_PROXY) "events: [{at: 1s, patch: {kind: StatefulSet, name: web}, "
                                        "with: {spec: {" TEMPLATE(CONTAINERS("2")) "}}}]",
     2500},
    /* A webhook may move an image to a mirror, and pin it. */
    {OWNER("StatefulSet", "web", "replicas: 1", "containers: [{name: c, image: 'web:1'}]") SIBLING(
         "StatefulSet", "",
         "containers: [{name: c, image: 'mirror/web:1@sha256:0', resources: {requests: {cpu: 2}}}]")
         DELETE_SIBLING,
     2000},
};

START_TEST(a_new_pod_gets_what_webhooks_gave_its_sibling)
{
    struct text yaml = {0};

    text_printf(&yaml, "until: 2m\nobjects:\n" NODE("n1", "8") "%s", replacements[_i].yaml);

    struct story *story = story_play(yaml.items);

    ck_assert_uint_eq(story->pods.count, 2);
    ck_assert_int_eq(story->pods.items[1]->last->shape->requests.cpu_milli,
                     replacements[_i].cpu_milli);
    story_free(story);
    text_free(&yaml);
}
END_TEST

#define GPU_CONTAINER "containers: [{name: c, resources: {limits: {nvidia.com/gpu: 1}}}]"

START_TEST(a_dump_shows_which_tolerations_admission_adds)
{
    struct story *story = story_play(
        "objects:\n" NODE("n1", "8") OWNER("ReplicaSet", "web", "replicas: 2", GPU_CONTAINER)
            SIBLING("ReplicaSet", "",
                    GPU_CONTAINER ", nodeSelector: {pool: a}, tolerations: [{key: "
                                  "spot, operator: Exists}, "
                                  "{key: nvidia.com/gpu, operator: Exists, effect: "
                                  "NoSchedule}]") "events: [{at: 1s, create: {kind: "
                                                  "Pod, metadata: {name: other}, "
                                                  "spec: {" GPU_CONTAINER "}}}]");
    const struct pod_shape *heir = story_nth_pod(story, "web", 1)->last->shape;
    const struct pod_shape *other = story_pod(story, "other")->last->shape;
    struct taint spot = {symbol_find(&story->catalog, "spot"), SYMBOL_EMPTY, EFFECT_NO_SCHEDULE};
    struct taint gpu = {SYMBOL_GPU, SYMBOL_EMPTY, EFFECT_NO_SCHEDULE};

    ck_assert(toleration_for(heir->tolerations, &spot) && toleration_for(heir->tolerations, &gpu));
    ck_assert_uint_eq(heir->node_selector.count, 1);
    ck_assert(!toleration_for(other->tolerations, &spot) &&
              toleration_for(other->tolerations, &gpu));
    story_free(story);
}
END_TEST

#define APART                                                                                      \
    "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: " \
    "kubernetes.io/hostname, labelSelector: {matchLabels: {app: a}}}]}}"
#define CLASSES                                                   \
    "- {kind: PriorityClass, metadata: {name: high}, value: 9}\n" \
    "- {kind: RuntimeClass, metadata: {name: kata}, overhead: {podFixed: {cpu: 250m}}}\n"

START_TEST(a_new_pod_gets_its_siblings_classes_and_affinity)
{
    // clang-format off
    struct story *story = story_play(
        "objects:\n" NODE("n1", "8") CLASSES
        OWNER("ReplicaSet", "web", "replicas: 2", CONTAINERS("1"))
        SIBLING("ReplicaSet", "",
                CONTAINERS("1") ", priorityClassName: high, runtimeClassName: kata, " APART));
    // clang-format on
    const struct pod_shape *heir = story_nth_pod(story, "web", 1)->last->shape;

    ck_assert_int_eq(heir->priority, 9);
    ck_assert_int_eq(heir->requests.cpu_milli, 1250);
    ck_assert_uint_eq(heir->anti_affinity.required.count, 1);
    story_free(story);
}
END_TEST

START_TEST(a_cron_jobs_next_pod_gets_the_sidecar_of_its_last)
{
    // clang-format off
    struct story *story = story_play(
        "until: 90s\nobjects:\n" NODE("n1", "8")
        "- {kind: CronJob, metadata: {name: tick}, spec: {schedule: '* * * * *',\n"
        "   jobTemplate: {spec: {" TEMPLATE(CONTAINERS("1")) "}}}}\n"
        "- {kind: Job, metadata: {name: web,\n"
        "     ownerReferences: [{kind: CronJob, name: tick, controller: true}]},\n"
        "   spec: {" TEMPLATE(CONTAINERS("1")) "},\n"
        "   status: {conditions: [{type: Complete, status: 'True'}]}}\n"
        "- {kind: Pod, metadata: {name: web-0,\n"
        "     ownerReferences: [{kind: Job, name: web, controller: true}]},\n"
        "   spec: {nodeName: n1, " WITH_PROXY "}, status: {phase: Succeeded}}\n");
    // clang-format on

    ck_assert_int_eq(story_nth_pod(story, "tick-", 0)->last->shape->requests.cpu_milli, 1500);
    story_free(story);
}
END_TEST

START_TEST(a_name_that_no_quota_can_limit_is_refused)
{
    struct story *story = story_play_with(
        (struct story_options){"objects:\n" QUOTA("request.cpu: 1"), .may_fail = true});

    ck_assert_ptr_nonnull(strstr(story->error.message, ":2: a quota cannot limit \"request.cpu\""));
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, verdicts_are_those_of_the_real_api_server);
    tcase_add_test(tests, a_refused_workload_is_held_with_the_quota_and_its_holders);
    tcase_add_test(tests, a_controller_tries_again_once_quota_is_free);
    tcase_add_test(tests, the_binding_of_a_sibling_ends_a_refused_controllers_backoff);
    tcase_add_loop_test(tests,
                        a_pod_that_outstays_its_grace_on_a_lost_node_is_left_out_of_the_next_count,
                        0, COUNT_OF(recounts));
    tcase_add_test(tests, a_stateful_set_makes_no_pod_whose_claim_is_refused);
    tcase_add_test(tests, a_suspended_job_is_held_until_it_is_resumed);
    tcase_add_test(tests, a_dry_run_counts_the_copies_that_admission_takes);
    tcase_add_loop_test(tests, a_new_pod_gets_what_webhooks_gave_its_sibling, 0,
                        COUNT_OF(replacements));
    tcase_add_test(tests, a_dump_shows_which_tolerations_admission_adds);
    tcase_add_test(tests, a_new_pod_gets_its_siblings_classes_and_affinity);
    tcase_add_test(tests, a_cron_jobs_next_pod_gets_the_sidecar_of_its_last);
    tcase_add_test(tests, a_name_that_no_quota_can_limit_is_refused);
}
