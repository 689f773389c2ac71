/* A HorizontalPodAutoscaler under the load that the scenario gives. */
#include <string.h>

#include "tests/support/workload_story.h"

#define AUTOSCALED(replicas, spec)                                               \
    ONE_NODE WORKLOAD(                                                           \
        "Deployment", "replicas: " replicas,                                     \
        "") "- {kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {\n" \
            "   scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 12, " spec "}}\n"
#define HALF_A_CPU                                                                  \
    "metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, " \
    "averageUtilization: 50}}}]"
#define WITH_SIDECAR(resources)                                                                    \
    "- {kind: Pod, metadata: {name: web-0, labels: {app: web}, " OWNED_BY(                         \
        "ReplicaSet", "web-a") "},\n"                                                              \
                               "   spec: {nodeName: n1, " CONTAINERS(                              \
                                   "1") ",\n"                                                      \
                                        "          initContainers: [{name: proxy, restartPolicy: " \
                                        "Always, resources: {" resources "}}]}}\n"
#define LOAD(totals) "loads: [{autoscaler: web, totals: {" totals "}}]\n"

/* As `seconds:replicas`, for each second in which the active pods change. */
static void describe_course(const struct story *story, struct text *course)
{
    int64_t last = 0;

    for (int64_t second = 0; second <= story->end_ns / SECOND_NS; second++) {
        int64_t end_ns = (second + 1) * SECOND_NS;
        int64_t active = 0;

        FOR_EACH (pod, story->pods)
            active += (*pod)->created_ns < end_ns && (*pod)->terminating_ns >= end_ns;
        if (active != last)
            text_printf(course, "%s%ld:%ld", course->count ? " " : "", (long)second, (long)active);
        last = active;
    }
}

static const struct {
    const char *yaml;
    const char *course;
} courses[] = {
    {AUTOSCALED("2", HALF_A_CPU) LOAD("0s: 1, 1m: 1090m"), "0:2"},
    {AUTOSCALED("2", HALF_A_CPU) LOAD("0s: 1, 1m: 5"), "0:2 60:4 75:8 90:10"},
    {AUTOSCALED("2", HALF_A_CPU) LOAD("1m: 99"), "0:2 60:4 75:8 90:12"},
    {AUTOSCALED("4", HALF_A_CPU) LOAD("0s: 2, 1m: 500m"), "0:4 345:1"},
    {AUTOSCALED("1", "targetCPUUtilizationPercentage: 25") LOAD("0s: 750m"), "0:1 15:3"},
    {AUTOSCALED("2", HALF_A_CPU ", behavior: {}") LOAD("1m: 5"), "0:2 60:6 75:10"},
    {AUTOSCALED("4", HALF_A_CPU ", behavior: {scaleDown: {stabilizationWindowSeconds: 0,\n"
                                "   policies: [{type: Pods, value: 1, periodSeconds: 60}]}}")
         LOAD("1m: 1"),
     "0:4 60:3 120:2"},
    {AUTOSCALED("4", HALF_A_CPU ", behavior: {scaleDown: {selectPolicy: Disabled}}") LOAD("1m: 1"),
     "0:4"},
    {AUTOSCALED("1", "metrics: [{type: External, external: {metric: {name: queue},\n"
                     "   target: {type: AverageValue, averageValue: 10}}}]") "loads: [{autoscaler: "
                                                                             "web, metric: queue, "
                                                                             "totals: {1m: 25}}]",
     "0:1 60:3"},
    {AUTOSCALED("3", "minReplicas: 3") "events:\n" SCALE("50s", "Deployment", "1"),
     "0:3 50:1 60:3"},
    /* Utilization is of what the pods request, and unknown if a container requests nothing. */
    {AUTOSCALED("1", HALF_A_CPU) WITH_SIDECAR("requests: {cpu: 1}") LOAD("1m: 2"), "0:1 60:2"},
    {AUTOSCALED("1", HALF_A_CPU) WITH_SIDECAR("") LOAD("1m: 2"), "0:1"},
};

START_TEST(replicas_follow_the_load)
{
    struct story *story = story_play(courses[_i].yaml);
    struct text course = {0};

    describe_course(story, &course);
    ck_assert_str_eq(text_string(&course), courses[_i].course);
    text_free(&course);
    story_free(story);
}
END_TEST

START_TEST(a_load_that_meets_no_metric_is_named)
{
    struct story *story = story_play(AUTOSCALED(
        "1", HALF_A_CPU) "loads: [{autoscaler: web, metric: memory, totals: {0s: 9Gi}}]");

    ck_assert_int_eq(story_count_notes(story, "a load did nothing"), 1);
    story_free(story);
}
END_TEST

static const struct {
    const char *yaml;
    const char *words;
} mistakes[] = {
    {LOAD("soon: 1"), "is no time"},
    {LOAD("2m: 1, 1m: 2"), "must rise"},
    {LOAD(""), "a map from times"},
    {AUTOSCALED("1", "minReplicas: 13"), "maxReplicas"},
};

START_TEST(mistakes_are_refused)
{
    struct story *story =
        story_play_with((struct story_options){.yaml = mistakes[_i].yaml, .may_fail = true});

    ck_assert_ptr_nonnull(strstr(story->error.message, mistakes[_i].words));
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, replicas_follow_the_load, 0, COUNT_OF(courses));
    tcase_add_test(tests, a_load_that_meets_no_metric_is_named);
    tcase_add_loop_test(tests, mistakes_are_refused, 0, COUNT_OF(mistakes));
}
