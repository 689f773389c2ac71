/* Whole runs, each from the dump of a real cluster, against how that cluster settled. */
#include <inttypes.h>
#include <string.h>

#include "sim/values/scalar.h"
#include "tests/support/conformance.h"
#include "tests/support/drain_story.h"

/* The real times include the start of kubectl and the delays of a busy machine. */
#define TIME_SLACK_SECONDS 1.5
#define TIME_SLACK_SHARE 0.15

static struct conformance_cases cases;

static const char *state_of(const struct story_pod *pod)
{
    if (pod->last->phase == POD_SUCCEEDED && !pod_is_terminating(pod->last))
        return "succeeded";
    if (pod->gone_ns != NEVER || pod_is_terminating(pod->last))
        return NULL;
    if (!pod_is_assigned(pod->last))
        return "pending";
    return pod->last->ready ? "ready" : NULL;
}

/* A pod's name begins with that of its workload, and a dash. */
static void add_fact(struct notes *facts, const char *name, const char *state, int64_t count)
{
    if (state)
        notes_add(facts, NOTE_INFO, (struct origin){0}, count, "%.*s %s", (int)strcspn(name, "-"),
                  name, state);
}

static void compare_workloads(const struct story *story, const struct value *expected,
                              struct text *differences)
{
    struct notes surplus = {0};

    FOR_EACH (pod, story->pods) {
        add_fact(&surplus, (*pod)->name, state_of(*pod), 1);
        add_fact(&surplus, (*pod)->name, "victims",
                 (*pod)->last->disruption == DISRUPTION_PREEMPTED);
    }
    FOR_EACH (workload, value_items(expected)) {
        FOR_EACH (count, *workload)
            add_fact(&surplus, workload->key, count->key, -strtol(count->text, NULL, 10));
    }
    FOR_EACH (fact, surplus) {
        if ((*fact)->count)
            text_printf(differences, "\n  %s: %+" PRId64, (*fact)->text, (*fact)->count);
    }
    notes_free(&surplus);
}

/* Returns when the last drain ended, or 0. */
static int64_t compare_drains(const struct story *story, const struct value *expected,
                              struct text *differences)
{
    int64_t last_ns = 0;

    for (size_t i = 0; i < value_items(expected).count; i++) {
        struct drain_row drain = story_drain(story, i);

        conformance_compare(differences, drain.node,
                            value_text(value_get(expected, drain.node), ""),
                            drain.end_ns == NEVER ? "open" : drain.outcome);
        last_ns = MAX(last_ns, drain.end_ns == NEVER ? 0 : drain.end_ns);
    }
    return last_ns;
}

static int64_t last_step_ns(const struct story_pod *pod)
{
    if (pod->gone_ns != NEVER)
        return pod->gone_ns;
    return pod->ready_ns != NEVER ? pod->ready_ns : pod->created_ns;
}

START_TEST(settles_as_the_real_cluster_did)
{
    const struct conformance_case *recorded = &cases.items[_i];
    struct story *story = story_play_with((struct story_options){.path = recorded->scenario});
    struct text differences = {0};
    int64_t last_ns = compare_drains(story, value_get(recorded->expected, "drains"), &differences);
    double real_seconds = 0;

    compare_workloads(story, value_get(recorded->expected, "workloads"), &differences);
    conformance_assert_none(recorded->scenario, &differences);
    FOR_EACH (pod, story->pods)
        last_ns = MAX(last_ns, last_step_ns(*pod));
    ck_assert(scalar_to_real(value_get(recorded->expected, "settled_after"), &real_seconds));
    /* The first event is at 1 s. */
    ck_assert_double_eq_tol((double)last_ns / SECOND_NS - 1, real_seconds,
                            MAX(TIME_SLACK_SECONDS, TIME_SLACK_SHARE * real_seconds));
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    conformance_load(NAMES("whole"), &cases);
    tcase_add_loop_test(tests, settles_as_the_real_cluster_did, 0, (int)cases.count);
}
