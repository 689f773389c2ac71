/*
 * Situations whose outcome Kueue's documentation or tests state. Each may list the `victims` of its
 * arriving Jobs, which are otherwise none; and who is `admitted` with what flavours, or `waiting`,
 * at the end.
 */
#include "sim/formats/document.h"
#include "tests/support/kueue_story.h"

static const char *const files[] = {
    SOURCE_DIR "/tests/conformance/kueue/situations/documentation.yaml",
    SOURCE_DIR "/tests/conformance/kueue/situations/preemption.yaml",
    SOURCE_DIR "/tests/conformance/kueue/situations/fair-sharing.yaml",
};

static const char *flavors_held(struct story_admissions admissions, const char *name)
{
    FOR_EACH (admission, admissions) {
        if (strcmp(admission->name, name) == 0 && admission->released_ns == NEVER)
            return admission->flavors;
    }
    return "none";
}

static bool lists(const struct value *list, const char *name)
{
    FOR_EACH (item, value_items(list)) {
        if (strcmp(item->text, name) == 0)
            return true;
    }
    return false;
}

static void check_situation(const struct value *situation, struct text *faults)
{
    struct story *story = kueue_story_play(situation);
    struct story_admissions admissions = story_admissions(story);
    const struct value *victims = value_get(situation, "victims");
    size_t found = 0;

    FOR_EACH (admission, admissions) {
        if (!value_get(value_get(situation, "arriving"), admission->preempted_by))
            continue;
        found++;
        if (!lists(victims, admission->name))
            text_printf(faults, "line %d: %s is a victim\n", situation->line, admission->name);
    }
    if (found != value_items(victims).count)
        text_printf(faults, "line %d: %zu victims\n", situation->line, found);
    FOR_EACH (job, value_items(value_get(situation, "admitted"))) {
        if (strcmp(flavors_held(admissions, job->key), job->text) != 0)
            text_printf(faults, "line %d: %s has the flavors %s\n", situation->line, job->key,
                        flavors_held(admissions, job->key));
    }
    FOR_EACH (job, value_items(value_get(situation, "waiting"))) {
        if (strcmp(flavors_held(admissions, job->text), "none") != 0)
            text_printf(faults, "line %d: %s is admitted\n", situation->line, job->text);
    }
    if (story_total(story, "queue_admissions") + (double)admissions.count == 0)
        ck_assert_double_gt(story_total(story, "pods_held"), 0);
    vector_free(&admissions);
    story_free(story);
}

START_TEST(each_situation_ends_as_kueue_says)
{
    struct arena arena = {0};
    struct error error = {0};
    struct text faults = {0};
    const struct value *situations =
        document_only(document_load(&arena, files[_i], (struct origin){0}, NULL, &error), &error);

    ck_assert_msg(value_items(situations).count, "%s", error.message);
    FOR_EACH (situation, *situations)
        check_situation(situation, &faults);
    ck_assert_msg(!faults.count, "%s:\n%s", files[_i], faults.items);
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_situation_ends_as_kueue_says, 0, COUNT_OF(files));
}
