#include "tests/support/answers.h"

#include "sim/formats/document.h"

void write_cluster(const char *objects)
{
    struct text scenario = {0};

    text_printf(&scenario, "apiVersion: schedsim/v1\nkind: Scenario\nobjects:\n%s", objects);
    write_file(CLUSTER, text_string(&scenario));
    text_free(&scenario);
}

const struct value *answer_of(struct arena *arena, struct outcome outcome)
{
    struct error error = {0};

    ck_assert_msg(outcome.status == EXIT_DONE || outcome.status == EXIT_FINDING, "%s", outcome.err);

    const struct value *answer = document_only(
        document_parse(arena, "answer", outcome.out, strlen(outcome.out), &error), &error);

    ck_assert_msg(answer, "%s", error.message);
    return answer;
}

const char *text_at(const struct value *map, const char *key)
{
    return value_text(value_get(map, key), "");
}

int64_t number_at(const struct value *map, const char *key)
{
    int64_t number = 0;

    ck_assert_msg(value_get(map, key), "the answer has no %s", key);
    ck_assert(
        value_read_integer(value_get(map, key), INT64_MIN, INT64_MAX, &number, &(struct error){0}));
    return number;
}

struct story *play_cluster_with(const struct value *events)
{
    struct text setting = {0};

    text_append(&setting, "events=");
    value_write_json(events, &setting);

    struct story *story = story_play_with(
        (struct story_options){.path = CLUSTER, .overrides = NAMES(text_string(&setting))});

    text_free(&setting);
    return story;
}

int64_t story_count_pending(const struct story *story)
{
    int64_t pending = 0;

    FOR_EACH (pod, story->pods)
        pending += (*pod)->bound_ns == NEVER && (*pod)->gone_ns == NEVER;
    return pending;
}
