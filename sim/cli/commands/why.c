#include <inttypes.h>
#include <string.h>

#include "results/summary/explanation_text.h"
#include "results/text/table.h"
#include "results/timeline/timeline.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/playing/policies.h"
#include "sim/cli/playing/stored_run.h"
#include "sim/cli/selection.h"

enum { MOST_NAMESAKES = 10 };

/* The scheduler hears of a pod's end late, so a replay goes on for this long after it. */
#define EPILOGUE_NS MINUTE_NS

#define NOTICEABLE_NS "5e9"
#define NAMESAKES " FROM pods WHERE run_id = ?1 AND namespace = ?2 AND name = ?3"

/* A run's rows, in the user's database or in one that a replay has filled. */
struct rows {
    struct database *database;
    int64_t run_id;
};

struct question {
    const struct arguments *arguments;
    struct focus focus;
    struct rows stored;
    struct rows told; /* those that the stories come from */
    int64_t uid;      /* 0 for every pod of the name */
    struct text remark;
    struct explanation last_failure;
};

static int64_t ask_of_namesakes(const struct question *question, struct rows rows, const char *sql,
                                int64_t fallback)
{
    return database_integer(rows.database, sql,
                            CELLS(INTEGER_CELL(rows.run_id), TEXT_CELL(question->focus.namespace),
                                  TEXT_CELL(question->focus.name)),
                            fallback);
}

static bool run_is(struct rows rows, const char *condition)
{
    struct text sql = {0};

    text_printf(&sql, "SELECT %s FROM runs WHERE run_id = ?", condition);

    bool holds = database_integer(rows.database, sql.items, CELLS(INTEGER_CELL(rows.run_id)), 0);

    text_free(&sql);
    return holds;
}

static bool keep_playing(void *context, int64_t now_ns)
{
    (void)context;
    (void)now_ns;
    return true;
}

/* Its number among the attempts of all pods of the name; 0 if none failed, or none is stored. */
static int64_t number_of_last_failure(const struct question *question, struct rows rows)
{
    return database_integer(rows.database,
                            "SELECT max(number) FROM (SELECT uid, result, row_number() OVER (ORDER "
                            "BY start_ns) AS number"
                            " FROM attempts WHERE run_id = ?1 AND uid IN (SELECT uid" NAMESAKES "))"
                            " WHERE result = 'unschedulable' AND ?4 IN (0, uid)",
                            CELLS(INTEGER_CELL(rows.run_id), TEXT_CELL(question->focus.namespace),
                                  TEXT_CELL(question->focus.name), INTEGER_CELL(question->uid)),
                            0);
}

/* Plays the run again, and records every move of the pod into `replayed`. */
static bool replay(struct question *question, int64_t attempt_to_explain, struct rows *replayed,
                   struct error *error)
{
    struct planned_run plan = {.variant = "", .focus = &question->focus};
    struct invocation invocation = {.command = "", .directory = ""};
    struct scenario *scenario =
        stored_run_load(question->stored.database->path, question->stored.run_id, &plan, error);

    if (!scenario)
        return false;
    if (run_is(question->stored, "wall_ns > " NOTICEABLE_NS))
        fputs("Playing the run again; --stored answers at once, without queue moves.\n", stderr);
    plan.audit =
        arguments_have(question->arguments, "--audit") || run_is(question->stored, "audit");

    question->last_failure =
        (struct explanation){question->focus.namespace, question->focus.name, attempt_to_explain};
    plan.explanation = &question->last_failure;

    struct played_run *run =
        play_run(&plan, DATABASE_IN_MEMORY, (struct watcher){keep_playing}, error);

    replayed->database = run ? database_open(DATABASE_IN_MEMORY, DATABASE_WRITE, error) : NULL;
    if (replayed->database && store_runs(replayed->database, &invocation, &run->stored, 1, error))
        replayed->run_id = store_find_run(replayed->database, invocation.id, plan.position);
    played_run_free(run);
    scenario_free(scenario);
    return !error_is_set(error);
}

static bool replay_with_cause(struct question *question, struct rows *replayed, struct error *error)
{
    int64_t stored_failure = number_of_last_failure(question, question->stored);

    if (!replay(question, stored_failure, replayed, error))
        return false;

    /* A run that stored no attempts shows only now which one failed last. */
    int64_t failure = number_of_last_failure(question, *replayed);

    if (stored_failure || !failure)
        return true;
    database_close(replayed->database);
    *replayed = (struct rows){0};
    return replay(question, failure, replayed, error);
}

static bool check_same_timeline(const struct question *question, struct rows replayed,
                                struct error *error)
{
    const char *digest = "SELECT sum((wait_ns + pool_ns + attempts) % 1000000007)" NAMESAKES;

    return run_is(question->stored, "level = 'summary'") ||
           ask_of_namesakes(question, replayed, digest, -1) ==
               ask_of_namesakes(question, question->stored, digest, -1) ||
           error_failed(error, "played again, the run went otherwise");
}

/* Sets `told`: to a replay if that adds anything and succeeds, and otherwise to the stored rows. */
static bool choose_rows(struct question *question, struct rows *replayed, struct error *error)
{
    const struct arguments *arguments = question->arguments;
    bool has_pods = !run_is(question->stored, "level = 'summary'");
    bool has_moves = run_is(question->stored, "level = 'moves'");
    bool stored_only = arguments_have(arguments, "--stored");
    bool lacks_audit = arguments_have(arguments, "--audit") && !run_is(question->stored, "audit");
    int64_t ended_ns = ask_of_namesakes(
        question, question->stored,
        "SELECT iif(count(ended_ns) = count(*), max(ended_ns), NULL)" NAMESAKES, NEVER);
    struct error failure = {0};

    question->told = question->stored;
    question->focus.until_ns = ended_ns == NEVER ? NEVER : ended_ns + EPILOGUE_NS;
    if (has_pods && !ask_of_namesakes(question, question->stored, "SELECT count(*)" NAMESAKES, 0))
        return true;
    if (has_moves && !lacks_audit &&
        (stored_only || !number_of_last_failure(question, question->stored)))
        return true;
    if (stored_only)
        error_failed(&failure, "--stored was given");
    else if (replay_with_cause(question, replayed, &failure) &&
             check_same_timeline(question, *replayed, &failure))
        question->told = *replayed;
    if (!error_is_set(&failure))
        return true;
    question->last_failure.cause = NULL;
    text_printf(&question->remark, "only what was stored is shown%s (%s)",
                has_moves ? "" : ", without queue moves", failure.message);
    return has_pods || error_at(error, (struct origin){question->stored.database->path},
                                "run %" PRId64 " stored no pods, and was not played again (%s)",
                                question->stored.run_id, failure.message);
}

static void write_heading(const struct question *question, struct text *out)
{
    FOR_EACH_ROW (row, question->stored.database,
                  "SELECT format('Run %d: %s, %s, seed %u', run_id, scenario, variant, seed)"
                  " AS line FROM runs WHERE run_id = ?",
                  CELLS(INTEGER_CELL(question->stored.run_id)))
        text_append_printable(out, row_text(row, "line"));
    text_append(out, question->remark.count ? "\nnote: " : "");
    text_append_printable(out, text_string(&question->remark));
    text_append(out, "\n");
    explanation_write_cause(&question->last_failure, "Why it last failed: ", out);
}

/* Writes to `json`, or without one to `out`; and frees the timeline. */
static void write_timeline(const struct question *question, struct pod_timeline *timeline,
                           struct json_writer *json, struct text *out)
{
    if (!arguments_have(question->arguments, "--all"))
        pod_timeline_fold(timeline);
    if (timeline->pod && json) {
        pod_timeline_write_json(timeline, json);
    } else if (timeline->pod) {
        text_append(out, "\n");
        pod_timeline_write_text(timeline, out);
    }
    pod_timeline_free(timeline);
}

/* Returns how many pods had the name. If none had, a workload that was held or queued counts. */
static size_t write_timelines(const struct question *question, size_t most,
                              struct json_writer *json, struct text *out)
{
    const struct focus *focus = &question->focus;
    size_t pods = 0;

    FOR_EACH_ROW (row, question->told.database,
                  "SELECT uid" NAMESAKES " AND ?4 IN (0, uid) ORDER BY created_ns, uid",
                  CELLS(INTEGER_CELL(question->told.run_id), TEXT_CELL(focus->namespace),
                        TEXT_CELL(focus->name), INTEGER_CELL(question->uid))) {
        struct pod_timeline timeline = {0};

        if (++pods > most)
            continue;
        pod_timeline_read(&timeline, question->told.database, question->told.run_id,
                          row_integer(row, "uid"));
        pod_timeline_read_parallels(&timeline, question->stored.database, question->stored.run_id);
        write_timeline(question, &timeline, json, out);
    }
    if (!pods && !question->uid) {
        struct pod_timeline timeline = {0};

        workload_timeline_read(&timeline, question->stored.database, question->stored.run_id,
                               focus->namespace, focus->name);
        pods = timeline.pod != NULL;
        write_timeline(question, &timeline, json, out);
    }
    return pods;
}

static size_t write_json(const struct question *question, struct text *out)
{
    struct json_writer json = json_begin(out, JSON_INDENTED);

    json_open_object(&json, NULL);
    json_integer(&json, "run_id", question->stored.run_id);
    json_string(&json, "remark", question->remark.count ? question->remark.items : NULL);
    json_string(&json, "cause", question->last_failure.cause);
    json_open_array(&json, "pods");

    size_t pods = write_timelines(question, SIZE_MAX, &json, NULL);

    json_close_array(&json);
    json_close_object(&json);
    json_end(&json);
    return pods;
}

static size_t write_text(const struct question *question, struct text *out)
{
    size_t most = arguments_have(question->arguments, "--all") ? SIZE_MAX : MOST_NAMESAKES;

    write_heading(question, out);

    size_t pods = write_timelines(question, most, NULL, out);

    if (pods > most)
        text_printf(out, "\n%zu later pods had this name; use --all or --uid.\n", pods - most);
    return pods;
}

static bool tell(const struct question *question, struct error *error)
{
    const struct focus *focus = &question->focus;
    struct text out = {0};
    size_t pods =
        (arguments_have(question->arguments, "--json") ? write_json : write_text)(question, &out);

    if (database_ok(question->told.database, error) &&
        database_ok(question->stored.database, error) && pods == 0)
        error_at(error, (struct origin){question->stored.database->path},
                 "run %" PRId64 " has no pod %s/%s%s", question->stored.run_id, focus->namespace,
                 focus->name, question->uid ? " with that uid" : "");
    if (error_is_set(error))
        text_clear(&out);
    print_text(&out, stdout);
    return !error_is_set(error);
}

static bool why(const struct arguments *arguments, struct error *error)
{
    char *pod = memory_copy_string(arguments->operands.items[1]);
    char *name = pod;
    const char *namespace = strchr(pod, '/') ? strsep(&name, "/") : "default";
    struct question question = {
        arguments, {namespace, name}, {open_stored_results(arguments, error)}};
    struct rows replayed = {0};
    bool done =
        question.stored.database &&
        select_one_run(arguments, question.stored.database, &question.stored.run_id, error) &&
        arguments_integer(arguments, "--uid", 1, INT64_MAX, &question.uid, error) &&
        choose_rows(&question, &replayed, error) && tell(&question, error);

    database_close(replayed.database);
    database_close(question.stored.database);
    text_free(&question.remark);
    explanation_free(&question.last_failure);
    free(pod);
    return done;
}

const struct command why_command = {
    .name = "why",
    .operands = "DB NS/NAME",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Show one pod's life as a timeline, and the parts of its wait",
    .details = "Unless queue moves were recorded, it plays the run again to see them.\n"
               "NAME may also be that of a Job or another workload that waited for admission.\n",
    .examples = "  schedsim why results.db default/web\n"
                "  schedsim why results.db default/web --run 3 --all --json\n",
    .flags = {one_run_flags,
              FLAGS({"--uid", "N", "which of several pods that had the name"},
                    {"--audit", NULL, "look for missed wake-ups, even if the run did not"},
                    {"--stored", NULL, "show the stored rows only, and play nothing"},
                    {"--all", NULL, "fold no repeats"}, {"--json", NULL, "print JSON"},
                    PLUGIN_FLAG)},
    .run = why,
};
