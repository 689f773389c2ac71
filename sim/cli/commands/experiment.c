#include <string.h>

#include "results/summary/comparison_text.h"
#include "results/text/table.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/playing/experiment_plan.h"
#include "sim/cli/playing/policies.h"

/* Shard 0 is shard `count`, so that a job array may count from 0 or from 1. */
struct shard {
    int64_t index;
    int64_t count;
};

static bool read_shard(const struct arguments *arguments, struct shard *shard, struct error *error)
{
    char *index = memory_copy_string(arguments_value(arguments, "--shard", "1/1"));
    char *count = index;

    strsep(&count, "/");

    bool valid =
        (count || error_at(error, (struct origin){"--shard"}, "expected I/N, such as 2/8")) &&
        read_integer_word("--shard", count, 1, MOST_SHARDS, &shard->count, error) &&
        read_integer_word("--shard", index, 0, shard->count, &shard->index, error);

    free(index);
    return valid;
}

/* Appends the shard's runs that the database lacks, and returns how many it has. */
static size_t find_missing(const struct experiment_plan *plan, struct shard shard,
                           struct database *database, struct plan *missing)
{
    int64_t invocation_id = store_find_plan(database, plan->digest.items);
    size_t stored = 0;

    FOR_EACH (run, plan->runs) {
        if ((run->position + 1 - shard.index) % shard.count != 0)
            continue;
        if (invocation_id && store_find_run(database, invocation_id, run->position))
            stored++;
        else
            vector_push(missing, *run);
    }
    return stored;
}

static bool write_comparison(struct database *database, int64_t invocation_id, const char *baseline,
                             struct text *out, struct error *error)
{
    struct run_set set = {0};
    struct comparison comparison = {0};

    if (run_set_add_invocation(&set, database, invocation_id) &&
        comparison_init(&comparison, &set, database, baseline, error)) {
        struct measure_list measures = measures_shown(&set, SHOW_IN_COMPARISONS);

        comparison_write_text(&comparison, database, &measures, out);
        text_append(out, "\n");
        vector_free(&measures);
    }
    comparison_free(&comparison);
    run_set_free(&set);
    return database_ok(database, error) && !error_is_set(error);
}

static bool print_outcome(const struct experiment_plan *plan, struct shard shard,
                          struct database *database, size_t played, size_t stored,
                          struct error *error)
{
    int64_t invocation_id = store_find_plan(database, plan->digest.items);
    struct text out = {0};
    bool done = shard.count > 1 ||
                write_comparison(database, invocation_id, plan->experiment.baseline, &out, error);

    text_printf(&out, "Played %zu of the experiment's %zu runs", played, plan->runs.count);
    if (stored)
        text_printf(&out, "; %zu were stored already", stored);
    text_append(&out, ". Results are in ");
    text_append_printable(&out, database->path);
    if (invocation_id)
        text_printf(&out, ", invocation %lld", (long long)invocation_id);
    text_append(&out, shard.count > 1 ? "; `schedsim merge` joins the shards.\n" : ".\n");
    print_text(&out, stdout);
    return done;
}

static bool play_missing(const struct arguments *arguments, const struct experiment_plan *plan,
                         struct shard shard, int64_t threads, struct error *error)
{
    struct database *database = batch_open_database(arguments, &plan->runs, error);
    struct plan missing = {0};
    struct invocation invocation = {
        .experiment = plan->experiment.name,
        .plan_digest = plan->digest.items,
        .baseline = plan->experiment.baseline,
        .planned_runs = (int64_t)plan->runs.count,
    };

    if (!database)
        return false;

    size_t stored = find_missing(plan, shard, database, &missing);

    store_refresh_plan(database, &invocation);

    bool done = database_ok(database, error) &&
                batch_play(arguments, &missing, threads, database, &invocation, error) &&
                print_outcome(plan, shard, database, missing.count, stored, error);

    vector_free(&missing);
    database_close(database);
    return done;
}

static bool experiment(const struct arguments *arguments, struct error *error)
{
    struct experiment_plan plan = {0};
    struct shard shard;
    int64_t threads = available_cores();
    bool done = arguments_integer(arguments, "--jobs", 1, MOST_THREADS, &threads, error) &&
                read_shard(arguments, &shard, error) &&
                experiment_plan_load(&plan, arguments, arguments->operands.items[0], error) &&
                experiment_plan_check(&plan, false, NULL, error) &&
                play_missing(arguments, &plan, shard, threads, error);

    experiment_plan_free(&plan);
    return done;
}

const struct command experiment_command = {
    .name = "experiment",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Play variants of a scenario with many seeds, and compare them",
    .details = "It uses every core unless --jobs says otherwise. Started again, it plays only the\n"
               "runs that the database lacks.\n",
    .examples = "  schedsim experiment experiment.yaml --db results.db\n"
                "  schedsim experiment experiment.yaml --seeds 50 --record summary\n"
                "  schedsim experiment experiment.yaml --shard 2/8 --db shard-2.db\n",
    .flags = {experiment_flags, recording_flags,
              FLAGS({"--shard", "I/N", "play one of N parts; I counts from 1, or from 0"})},
    .run = experiment,
};
