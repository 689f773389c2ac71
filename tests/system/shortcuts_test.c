/*
 * A shortcut may change the time that a run takes, and nothing else. Plays random scenarios with
 * and without them, under every policy. SCHEDSIM_TEST_SEEDS plays more of them.
 */
#include <stdio.h>
#include <string.h>

#include "tests/support/random_scenario.h"
#include "tests/support/scratch.h"
#include "tests/support/story.h"

enum { DEFAULT_SEEDS = 6, SEEDS_PER_FULL_RECORD = 8 };

/*
 * Writes a query for each table and view of results. One event reaches the pool's pods in no set
 * order, as upstream, so `step` and the numbers that the *_rows tables hand out are left out.
 */
static const char *const list_queries =
    "SELECT format('SELECT %Q, %s FROM %s ORDER BY %s;', name, columns, name, columns) FROM"
    " (SELECT s.name, group_concat(format('\"%w\"', c.name)) AS columns"
    "  FROM sqlite_schema AS s, pragma_table_info(s.name) AS c"
    "  WHERE s.type IN ('table', 'view') AND s.name NOT GLOB '*_rows'"
    "   AND s.name NOT IN ('invocations', 'runs', 'inputs') AND c.name != 'step' GROUP BY s.name)"
    " UNION ALL SELECT 'SELECT run_id, requeue, status, sim_ns FROM runs;'";

static const char *play(const char *database, const char *level, const char *shortcuts)
{
    SCHEDSIM_OK("run", "s.yaml", "--db", database, "--requeue", "unconditional,events,hints,ideal",
                "--audit", "--record", level, "--set", shortcuts);
    return sql_text(database, sql_text(database, list_queries));
}

static void assert_same_both_ways(const char *yaml, const char *level)
{
    write_file("s.yaml", yaml);

    const char *with = play("with.db", level, "model.shortcuts=true");
    const char *without = play("without.db", level, "model.shortcuts=false");
    size_t line = 0;

    assert_contains(with, "\nattempts|");
    if (strcmp(with, without) == 0)
        return;
    for (size_t i = 0; with[i] == without[i]; i++)
        line = with[i] == '\n' ? i + 1 : line;
    fputs(yaml, stderr);
    ck_abort_msg("with shortcuts: %.*s; without: %.*s", (int)strcspn(with + line, "\n"),
                 with + line, (int)strcspn(without + line, "\n"), without + line);
}

START_TEST(every_stored_row_is_the_same_without_shortcuts)
{
    struct text yaml = {0};

    random_scenario_write((uint64_t)_i, &yaml);
    assert_same_both_ways(text_string(&yaml), _i % SEEDS_PER_FULL_RECORD ? "attempts" : "moves");
    text_free(&yaml);
}
END_TEST

#define ARRIVAL(at, name, priority)                                                            \
    "- {at: " at ", create: " POD_MANIFEST(name, "2", "annotations: {schedsim/duration: 10s}", \
                                           "priority: " priority) "}\n"

START_TEST(a_pod_that_loses_its_nomination_keeps_its_turn_among_its_like)
{
    struct story *story =
        story_play("scheduler: {requeue: ideal}\nobjects:\n" NODE("n1", "2") "events:\n" ARRIVAL(
            "5s", "low", "0") ARRIVAL("6s", "first", "10") ARRIVAL("11s", "second", "10")
                       ARRIVAL("11s", "urgent", "20"));

    ck_assert_int_lt(story_pod(story, "first")->bound_ns, story_pod(story, "second")->bound_ns);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, every_stored_row_is_the_same_without_shortcuts, 0,
                        random_scenario_count(DEFAULT_SEEDS));
    tcase_add_test(tests, a_pod_that_loses_its_nomination_keeps_its_turn_among_its_like);
}
