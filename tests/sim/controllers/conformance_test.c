/* The controllers against recordings of the real kube-controller-manager. */
#include <inttypes.h>
#include <string.h>

#include "core/api/workload.h"
#include "sim/cluster/api/api_server.h"
#include "tests/support/conformance.h"
#include "tests/support/story.h"

static struct conformance_cases cases;

static const char *state_of(const struct story_pod *pod)
{
    if (pod_is_terminal(pod->last))
        return pod->last->phase == POD_SUCCEEDED ? "succeeded" : "failed";
    if (pod_is_terminating(pod->last))
        return "terminating";
    return pod->last->ready ? "ready" : "unready";
}

/* As kubelab describes a pod. */
static void describe(const struct story *story, const struct story_pod *pod, struct text *group)
{
    const struct catalog *catalog = &story->catalog;
    const struct pod_shape *shape = pod->last->shape;
    const char *owner = shape->owner.kind ? symbol_text(catalog, shape->owner.kind) : "none";
    const char *app = symbol_text(catalog, labels_get(shape->labels, symbol_find(catalog, "app")));

    text_clear(group);
    text_printf(group, "%s %s %s %s %s", owner, strcmp(owner, "StatefulSet") ? app : pod->name,
                symbol_text(catalog, shape->images.items[0]),
                pod->last->meta.manifest ? "loaded" : "new", state_of(pod));
}

static void compare_pods(const struct story *story, const struct value *expected,
                         struct text *differences)
{
    struct notes groups = {0};
    struct text text = {0};

    /* A real cluster keeps the pods that have succeeded. */
    FOR_EACH (pod, story->pods) {
        describe(story, *pod, &text);
        if ((*pod)->gone_ns == NEVER || (*pod)->last->phase == POD_SUCCEEDED)
            notes_add(&groups, NOTE_INFO, (struct origin){0}, 1, "%s", text_string(&text));
    }
    FOR_EACH (group, value_items(expected))
        notes_add(&groups, NOTE_INFO, (struct origin){0}, 0, "%s", group->key);
    FOR_EACH (group, groups) {
        text_clear(&text);
        text_printf(&text, "%" PRId64, (*group)->count);
        conformance_compare(differences, (*group)->text,
                            value_text(value_get(expected, (*group)->text), "0"),
                            text_string(&text));
    }
    text_free(&text);
    notes_free(&groups);
}

static void compare_budgets(const struct story *story, const struct value *expected,
                            struct text *differences)
{
    struct text status = {0};

    FOR_EACH (recorded, value_items(expected)) {
        const struct budget *budget =
            api_get(simulation_api(story->simulation), KIND_BUDGET, SYMBOL_DEFAULT, recorded->key);

        ck_assert_ptr_nonnull(budget);
        text_clear(&status);
        text_printf(&status, "%d %d %d %d", budget->expected_pods, budget->desired_healthy,
                    budget->current_healthy, budget->disruptions_allowed);
        conformance_compare(differences, recorded->key, recorded->text, text_string(&status));
    }
    text_free(&status);
}

START_TEST(settles_as_kubernetes_did)
{
    const struct conformance_case *recorded = &cases.items[_i];
    struct value states = value_items(value_get(recorded->expected, "states"));

    ck_assert_uint_gt(states.count, 0);
    FOR_EACH (state, states) {
        struct text until = {0};
        struct text differences = {0};

        text_printf(&until, "until=%s", state->key);

        struct story *story = story_play_with(
            (struct story_options){.path = recorded->scenario, .overrides = NAMES(until.items)});

        compare_pods(story, value_get(state, "pods"), &differences);
        compare_budgets(story, value_get(state, "budgets"), &differences);
        text_printf(&until, " in %s", recorded->scenario);
        conformance_assert_none(text_string(&until), &differences);
        text_free(&until);
        story_free(story);
    }
}
END_TEST

START_TEST(answers_evictions_as_kubernetes_did)
{
    const struct conformance_case *recorded = &cases.items[_i];
    struct value expected = value_items(value_get(recorded->expected, "evictions"));
    struct story *story = story_play_with((struct story_options){.path = recorded->scenario});

    ck_assert_uint_eq(story->evictions.count, expected.count);
    for (size_t i = 0; i < expected.count; i++)
        ck_assert_int_eq(story->evictions.items[i].status,
                         strtol(expected.items[i].text, NULL, 10));
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    conformance_load(NAMES("controllers"), &cases);
    tcase_add_loop_test(tests, settles_as_kubernetes_did, 0, (int)cases.count);
    tcase_add_loop_test(tests, answers_evictions_as_kubernetes_did, 0, (int)cases.count);
}
