#include "tests/support/drain_story.h"

struct cell cell_named(const struct cell *cell, const char *column)
{
    while (strcmp(cell->column, column) != 0)
        cell++;
    return *cell;
}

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
        .node = text_of(cell_named(cells, "node")),
        .outcome = text_of(cell_named(cells, "outcome")),
        .reason = text_of(cell_named(cells, "reason")),
        .replacement = text_of(cell_named(cells, "replacement")),
        .start_ns = time_of(cell_named(cells, "start_ns")),
        .evicting_ns = time_of(cell_named(cells, "evicting_ns")),
        .end_ns = time_of(cell_named(cells, "end_ns")),
        .blocked_ns = cell_named(cells, "blocked_ns").integer,
        .worker_wait_ns = cell_named(cells, "worker_wait_ns").integer,
        .client_wait_ns = cell_named(cells, "client_wait_ns").integer,
        .status_201 = cell_named(cells, "status_201").integer,
        .status_404 = cell_named(cells, "status_404").integer,
        .status_409 = cell_named(cells, "status_409").integer,
        .status_429 = cell_named(cells, "status_429").integer,
        .status_500 = cell_named(cells, "status_500").integer,
        .deletes = cell_named(cells, "deletes").integer,
        .wrong_pod_evictions = cell_named(cells, "wrong_pod_evictions").integer,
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
