#include "tests/support/drain_story.h"

enum {
    COLUMN_ID,
    COLUMN_NODE,
    COLUMN_TOOL,
    COLUMN_OUTCOME,
    COLUMN_REASON,
    COLUMN_REPLACEMENT,
    COLUMN_REQUESTED,
    COLUMN_START,
    COLUMN_EVICTING,
    COLUMN_END,
    COLUMN_DURATION,
    COLUMN_BLOCKED,
    COLUMN_WORKER_WAIT,
    COLUMN_CLIENT_WAIT,
    COLUMN_201,
    COLUMN_403,
    COLUMN_404,
    COLUMN_409,
    COLUMN_429,
    COLUMN_500,
    COLUMN_DELETES,
    COLUMN_WRONG_PODS,
};

static const char *text_of(struct cell cell)
{
    return cell.type == CELL_TEXT ? cell.text : "";
}

static int64_t time_of(struct cell cell)
{
    return cell.type == CELL_INTEGER ? cell.integer : NEVER;
}

struct drain_row story_drain(const struct story *story, size_t index)
{
    const struct cell *cells = story_row(story, "drains", index);

    ck_assert_ptr_nonnull(cells);
    return (struct drain_row){
        .node = text_of(cells[COLUMN_NODE]),
        .outcome = text_of(cells[COLUMN_OUTCOME]),
        .reason = text_of(cells[COLUMN_REASON]),
        .replacement = text_of(cells[COLUMN_REPLACEMENT]),
        .start_ns = time_of(cells[COLUMN_START]),
        .evicting_ns = time_of(cells[COLUMN_EVICTING]),
        .end_ns = time_of(cells[COLUMN_END]),
        .blocked_ns = cells[COLUMN_BLOCKED].integer,
        .worker_wait_ns = cells[COLUMN_WORKER_WAIT].integer,
        .client_wait_ns = cells[COLUMN_CLIENT_WAIT].integer,
        .status_201 = cells[COLUMN_201].integer,
        .status_404 = cells[COLUMN_404].integer,
        .status_409 = cells[COLUMN_409].integer,
        .status_429 = cells[COLUMN_429].integer,
        .status_500 = cells[COLUMN_500].integer,
        .deletes = cells[COLUMN_DELETES].integer,
        .wrong_pod_evictions = cells[COLUMN_WRONG_PODS].integer,
    };
}

struct story *story_play_drain(const char *yaml, const char *settings)
{
    const char *place = strstr(yaml, DRAIN_SETTINGS);
    struct text filled = {0};

    ck_assert_ptr_nonnull(place);
    text_append_bytes(&filled, yaml, (size_t)(place - yaml));
    text_printf(&filled, "%s%s", settings, place + strlen(DRAIN_SETTINGS));

    struct story *story = story_play(text_string(&filled));

    text_free(&filled);
    return story;
}

void assert_bad_input(const char *yaml, const char *words)
{
    struct story *story = story_play_with((struct story_options){yaml, .may_fail = true});

    ck_assert_int_eq(story->error.status, EXIT_BAD_INPUT);
    assert_contains(story->error.message, words);
    story_free(story);
}
