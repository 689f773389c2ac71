/* Feeds records by hand, and reads the database that comes of them. */
#include "results/store/store.h"
#include "tests/support/scratch.h"

#define DB "results.db"

static struct catalog catalog;
static struct finished_run run;
static struct recording *recording;
static struct pod_list pods; /* the latest version of each, at its UID less 1 */

static void begin(struct recording_options options)
{
    catalog_init(&catalog);
    run = (struct finished_run){0,
                                "s",
                                "v",
                                "hints",
                                .options = options,
                                .overrides = "[]",
                                .settings = "{}",
                                .version = "1",
                                .rows = staging_create(DB)};
    recording = recording_create(&options, &catalog, run.rows);
}

static void begin_at(enum recording_level level)
{
    begin((struct recording_options){level, .until_ns = NEVER, .audit = true});
}

static void finish(int64_t seconds)
{
    struct error error = {0};
    struct invocation invocation = {.command = "", .directory = ""};
    struct database *database = database_open(DB, DATABASE_WRITE, &error);

    recording_finish(recording, seconds * SECOND_NS);
    ck_assert_msg(database && store_runs(database, &invocation, &run, 1, &error), "%s",
                  error.message);
    database_close(database);
    staging_destroy(run.rows);
    FOR_EACH (pod, pods)
        object_release(*pod);
    vector_free(&pods);
    catalog_free(&catalog);
}

static void emit(int64_t seconds, struct record record)
{
    struct recorder recorder = recording_recorder(recording);

    record.at_ns = seconds * SECOND_NS;
    recorder_emit(&recorder, &record);
}

static symbol name(const char *text)
{
    return symbol_intern(&catalog, text);
}

static const struct pod *pod(uint64_t uid)
{
    return pods.items[uid - 1];
}

/* A pod of two cores; on a node, one that has run since time 0. */
static uint64_t create(int64_t seconds, const char *pod_name, const char *node)
{
    struct pod_shape draft = shape_draft(SYMBOL_DEFAULT);

    shape_set_requests(&draft, (struct resources){.cpu_milli = 2000});

    struct pod *created = pod_new(pod_name, shape_intern(&catalog, &draft));

    created->meta.uid = pods.count + 1;
    created->node = name(node);
    created->start_ns = *node ? 0 : NEVER;
    vector_push(&pods, created);
    emit(seconds, (struct record){RECORD_CHANGE, .change = {KIND_POD, .new_pod = created}});
    return created->meta.uid;
}

static void place(int64_t seconds, uint64_t uid, const char *node)
{
    struct pod *bound = object_clone(pod(uid));

    bound->node = name(node);
    emit(seconds, (struct record){RECORD_CHANGE,
                                  .change = {KIND_POD, .old_pod = pod(uid), .new_pod = bound}});
    object_release(pod(uid));
    pods.items[uid - 1] = bound;
}

static void erase(int64_t seconds, uint64_t uid)
{
    emit(seconds, (struct record){RECORD_CHANGE, .change = {KIND_POD, .old_pod = pod(uid)}});
}

static void move(int64_t seconds, uint64_t uid, enum place to)
{
    emit(seconds, (struct record){RECORD_MOVE, .move = {pod(uid), to}});
}

static void attempt(int64_t seconds, uint64_t uid, enum attempt_result result, const char *node,
                    const char *woken_by)
{
    emit(seconds, (struct record){RECORD_ATTEMPT,
                                  .attempt = {pod(uid), seconds * SECOND_NS, .result = result,
                                              .node = name(node), .woken_by = {name(woken_by)}}});
}

static void preempt(int64_t seconds, uint64_t uid, const char *node)
{
    uint64_t victim = create(seconds, "victim", node);

    emit(seconds,
         (struct record){RECORD_PREEMPTION, .preemption = {pod(uid), pod(victim), name(node)}});
    attempt(seconds, uid, RESULT_UNSCHEDULABLE, node, "");
}

START_TEST(a_wait_splits_into_its_places)
{
    begin_at(LEVEL_MOVES);
    create(1, "web", "");
    move(2, 1, PLACE_ACTIVE);
    move(4, 1, PLACE_POOL);
    move(9, 1, PLACE_ACTIVE);
    move(10, 1, PLACE_BINDING);
    place(17, 1, "n1");
    finish(20);
    assert_rows(DB,
                "SELECT arriving_ns / 1e9, active_ns / 1e9, pool_ns / 1e9, binding_ns / 1e9,"
                " wait_ns = latency_ns, fate, node FROM pods",
                "1.0|3.0|5.0|7.0|1|running|n1");
    assert_rows(DB, "SELECT group_concat(place) FROM moves", "active,pool,active,binding");
    assert_rows(DB,
                "SELECT round(sum(pool * (end_ns - start_ns)) / 1e9, 6), max(waiting_peak),"
                " round(sum(cpu_requested_milli * (end_ns - start_ns)) / 1e9) FROM samples",
                "5.0|1|6000.0");
}
END_TEST

START_TEST(pods_that_never_bind_are_counted_beside_the_percentiles)
{
    begin_at(LEVEL_PODS);
    create(0, "placed", "n1");
    place(3, create(0, "bound", ""), "n1");
    create(4, "waiting", "");
    erase(7, create(4, "abandoned", ""));
    finish(10);
    assert_rows(DB, "SELECT name, bound_ns / 1e9, fate FROM pods ORDER BY uid",
                "placed|0.0|running\nbound|3.0|running\nwaiting||waiting\nabandoned||deleted");
    assert_rows(DB, "SELECT bound, waiting, abandoned, p50_ns FROM priorities", "1|1|1|3000000000");
    assert_rows(DB, "SELECT value FROM totals WHERE name = 'wait_mean_ns'", "4000000000");
    assert_rows(DB, "SELECT value FROM totals WHERE name = 'wait_total_ns'", "12000000000");
}
END_TEST

START_TEST(an_attempt_that_outlasts_its_pod_is_still_counted)
{
    begin_at(LEVEL_ATTEMPTS);
    move(0, create(0, "slow", ""), PLACE_BINDING);
    erase(1, 1);
    erase(500, create(400, "later", ""));
    attempt(600, 1, RESULT_ERROR, "n1", "");
    finish(700);
    assert_rows(DB, "SELECT attempts, number, result FROM pods JOIN attempts USING (run_id, uid)",
                "1|1|error");
}
END_TEST

START_TEST(a_retry_is_useful_if_it_chooses_or_nominates_a_node)
{
    begin_at(LEVEL_SUMMARY);
    create(0, "web", "");
    attempt(0, 1, RESULT_UNSCHEDULABLE, "", "");
    attempt(1, 1, RESULT_UNSCHEDULABLE, "", "NodeAdd");
    attempt(2, 1, RESULT_UNSCHEDULABLE, "n1", "NodeAdd");
    attempt(3, 1, RESULT_SCHEDULED, "n1", "AssignedPodDelete");
    for (int i = 0; i < 2; i++)
        emit(4, (struct record){RECORD_REQUEUE, .requeue = {{name("NodeAdd")}, 1, 5}});
    finish(4);
    assert_rows(DB, "SELECT event, moved, skipped, useful, wasted FROM requeues",
                "AssignedPodDelete|0|0|1|0\nNodeAdd|2|10|1|1");
    assert_rows(DB, "SELECT value FROM totals WHERE name = 'wasted_retries'", "1");
    assert_rows(DB,
                "SELECT group_concat(value) FROM metrics"
                " WHERE family = 'scheduler_pod_scheduling_attempts'",
                "0,0,1,1,1,4,1");
    assert_rows(DB, "SELECT count(*) FROM (SELECT uid FROM pods UNION SELECT uid FROM attempts)",
                "0");
}
END_TEST

START_TEST(victims_on_a_node_that_the_preemptor_does_not_take_are_in_vain)
{
    begin_at(LEVEL_PODS);
    create(0, "urgent", "");
    preempt(10, 1, "n1");
    preempt(20, 1, "n2");
    place(50, 1, "n2");
    finish(60);
    assert_rows(DB,
                "SELECT node, lost_cpu_seconds, preemptor_wait_ns / 1e9, in_vain FROM preemptions",
                "n1|20.0|40.0|1\nn2|40.0|30.0|0");
    assert_rows(DB, "SELECT victims, lost_cpu_seconds FROM victims", "2|60.0");
    assert_rows(DB, "SELECT * FROM preemption_loops", "");
}
END_TEST

START_TEST(a_pod_that_preempts_again_and_again_is_named)
{
    begin_at(LEVEL_SUMMARY);
    create(0, "urgent", "");
    for (int64_t round = 1; round <= 3; round++)
        preempt(round, 1, "n1");
    finish(60);
    assert_rows(DB, "SELECT preemptor, last_victim, rounds, bound FROM preemption_loops",
                "default/urgent|default/victim|3|0");
    assert_rows(DB, "SELECT value FROM totals WHERE name = 'victims_in_vain'", "3");
}
END_TEST

START_TEST(the_window_leaves_pods_out_of_totals_but_not_out_of_rows)
{
    begin((struct recording_options){LEVEL_PODS, 10 * SECOND_NS, 20 * SECOND_NS});
    create(9, "early", "");
    create(10, "measured", "");
    create(20, "late", "");
    for (uint64_t uid = 1; uid <= 3; uid++)
        place(25, uid, "n1");
    finish(30);
    assert_rows(DB, "SELECT bound, max_ns / 1e9, (SELECT count(*) FROM pods) FROM priorities",
                "1|15.0|3");
}
END_TEST

START_TEST(rows_beyond_memory_come_back_whole_and_in_order)
{
    enum { ROWS = 150001 };

    begin_at(LEVEL_SUMMARY);
    for (int64_t i = 1; i <= ROWS; i++) {
        struct cell cells[] = {
            COLUMN("at_ns", INTEGER_CELL(i << 20)),
            COLUMN("uid", i % 3 ? INTEGER_CELL(i % 2) : NULL_CELL),
            COLUMN("node", i % 5 ? TEXT_CELL("it's") : NULL_CELL),
            COLUMN("status", INTEGER_CELL(-i)),
        };

        emit(0, (struct record){RECORD_ROW, .row = {"evictions", cells, COUNT_OF(cells)}});
    }
    finish(1);
    ck_assert_double_eq(sql_number(DB, "SELECT count(*) FROM evictions WHERE at_ns = rowid << 20"
                                       " AND uid IS iif(rowid % 3, rowid % 2, NULL)"
                                       " AND node IS iif(rowid % 5, 'it''s', NULL)"
                                       " AND status = -rowid"),
                        ROWS);
}
END_TEST

START_TEST(samples_stay_few_and_cover_a_long_run)
{
    begin_at(LEVEL_SUMMARY);
    create(1, "web", "");
    finish(LONGEST_NS / SECOND_NS);
    assert_rows(DB,
                "SELECT count(*) BETWEEN 256 AND 512, sum(end_ns - start_ns) = max(end_ns),"
                " max(end_ns) / 86400000000000 FROM samples",
                "1|1|18250");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, a_wait_splits_into_its_places);
    tcase_add_test(tests, pods_that_never_bind_are_counted_beside_the_percentiles);
    tcase_add_test(tests, an_attempt_that_outlasts_its_pod_is_still_counted);
    tcase_add_test(tests, a_retry_is_useful_if_it_chooses_or_nominates_a_node);
    tcase_add_test(tests, victims_on_a_node_that_the_preemptor_does_not_take_are_in_vain);
    tcase_add_test(tests, a_pod_that_preempts_again_and_again_is_named);
    tcase_add_test(tests, the_window_leaves_pods_out_of_totals_but_not_out_of_rows);
    tcase_add_test(tests, rows_beyond_memory_come_back_whole_and_in_order);
    tcase_add_test(tests, samples_stay_few_and_cover_a_long_run);
}
