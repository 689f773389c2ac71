#include "tests/support/karpenter_story.h"

static int by_launch(const void *left, const void *right)
{
    const struct cell *a = *(const struct cell *const *)left;
    const struct cell *b = *(const struct cell *const *)right;

    return strverscmp(cell_named(a, "node").text, cell_named(b, "node").text);
}

static void tell_launches(const struct story *story, struct text *text)
{
    VECTOR(const struct cell *) rows = {0};
    const struct cell *row;

    for (size_t i = 0; (row = story_row(story, "node_costs", i)); i++) {
        if (strstr(cell_named(row, "node").text, "-new-"))
            vector_push(&rows, row);
    }
    vector_sort(&rows, by_launch);
    FOR_EACH (each, rows) {
        struct cell zone = cell_named(*each, "zone");
        struct cell pool = cell_named(*each, "pool");

        text_printf(text, " +%s", cell_named(*each, "instance_type").text);
        if (zone.type == CELL_TEXT)
            text_printf(text, "/%s", zone.text);
        text_append(text, cell_named(*each, "spot").integer ? "/spot" : "");
        if (pool.type == CELL_TEXT && strcmp(pool.text, "p") != 0)
            text_printf(text, "@%s", pool.text);
    }
    vector_free(&rows);
}

void assert_outcome(const struct situation *situation)
{
    struct story *story = story_play(situation->yaml);
    struct text text = {0};
    const struct cell *row;
    int pending = 0;

    tell_launches(story, &text);
    for (size_t i = 0; (row = story_row(story, "drains", i)); i++)
        text_printf(&text, " -%s:%s", cell_named(row, "node").text, cell_named(row, "cause").text);
    FOR_EACH (pod, story->pods)
        pending += (*pod)->gone_ns == NEVER && !pod_is_assigned((*pod)->last);
    if (pending)
        text_printf(&text, " %d pending", pending);

    const char *outcome = text_string(&text) + (text.count > 0);

    ck_assert_msg(strcmp(outcome, situation->outcome) == 0, "%s: \"%s\", and not \"%s\"",
                  situation->claim, outcome, situation->outcome);
    text_free(&text);
    story_free(story);
}
