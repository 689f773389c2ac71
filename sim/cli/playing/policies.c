#include "sim/cli/playing/policies.h"

#include <inttypes.h>
#include <string.h>

#include "results/summary/summary.h"
#include "results/text/table.h"
#include "sim/cli/output.h"
#include "sim/scenario/operands.h"

static const char *policy_choice(size_t index)
{
    return requeue_policy_names[index];
}

const char *level_choice(size_t index)
{
    return recording_level_names[index];
}

const struct flag scenario_flags[] = {
    RELEASE_FLAG,
    {"--requeue", "P[,P...]", "unconditional (1.20), events (1.31), hints (1.34) or ideal",
     .choice = policy_choice},
    {"--seed", "N", "the seed of every random choice, in place of the scenario's"},
    {"--set", "KEY=VALUE", "change the scenario at a dotted path", .repeats = true},
    PLUGIN_FLAG,
    {0},
};

const struct flag recording_flags[] = {
    {"--db", "FILE", "append the results here (default " DEFAULT_DATABASE "; :memory: keeps none)"},
    {"--record", "LEVEL", "how much to store: summary, pods, attempts (default) or moves",
     .choice = level_choice},
    {"--audit", NULL, "look for pods left in the pool although they could be placed"},
    {"--jobs", "N", "how many runs to play at once"},
    {0},
};

static bool check_level(const char *level, struct error *error)
{
    for (const char *const *name = recording_level_names; *name; name++) {
        if (strcmp(*name, level) == 0)
            return true;
    }
    return error_at(error, (struct origin){"--record"},
                    "expected summary, pods, attempts or moves, not \"%s\"", level);
}

struct scenario *load_with_flags(const struct arguments *arguments, scenario_loader_fn *load,
                                 struct words paths, const struct words *first, struct error *error)
{
    const char *level = arguments_value(arguments, "--record", NULL);
    struct words overrides = {0};
    struct text level_override = {0};
    struct text release_override = {0};
    struct release_list releases;

    if ((level && !check_level(level, error)) || !read_releases(arguments, &releases, error))
        return NULL;
    for (size_t i = 0; first && i < first->count; i++)
        vector_push(&overrides, first->items[i]);
    arguments_values(arguments, "--set", &overrides);
    if (level) {
        text_printf(&level_override, "results.level=%s", level);
        vector_push(&overrides, level_override.items);
    }
    if (releases.count) {
        write_release_override(releases.items[0], &release_override);
        vector_push(&overrides, release_override.items);
    }

    struct scenario *scenario =
        load(paths.items, paths.count, overrides.items, overrides.count, error);

    vector_free(&overrides);
    text_free(&level_override);
    text_free(&release_override);
    return scenario;
}

/* "hints" without a release, "1.33" with the release's own policy, and otherwise "1.33-ideal". */
static const char *name_variant(const struct planned_run *run, struct arena *names)
{
    const char *release = release_name(run->scenario->release);
    const char *policy = requeue_policy_name(run->requeue);
    struct text both = {0};

    if (!release || run->requeue == policy_of_release(run->scenario->release))
        return release ? release : policy;
    text_printf(&both, "%s-%s", release, policy);

    const char *name = arena_copy_string(names, both.items, both.count);

    text_free(&both);
    return name;
}

struct scenario *load_cluster(const struct arguments *arguments, struct error *error)
{
    return load_with_flags(arguments, scenario_of_cluster, arguments->operands, NULL, error);
}

static bool plan_policy(const char *name, struct planned_run run, struct plan *plan,
                        struct error *error)
{
    struct origin origin = {"--requeue"};

    if (!requeue_policy_from_name(name, &run.requeue))
        return error_at(error, origin, "expected unconditional, events, hints or ideal, not \"%s\"",
                        name);
    FOR_EACH (earlier, *plan) {
        if (earlier->scenario == run.scenario && earlier->requeue == run.requeue)
            return error_at(error, origin, "%s is named twice", name);
    }
    run.variant = name_variant(&run, &plan->names);
    run.position = (int64_t)plan->count;
    vector_push(plan, run);
    return true;
}

static bool plan_release(const struct arguments *arguments, const struct scenario *scenario,
                         struct plan *plan, struct error *error)
{
    int64_t seed = (int64_t)scenario->seed;
    bool valid = arguments_integer(arguments, "--seed", 0, INT64_MAX, &seed, error);
    struct planned_run run = {
        .scenario = scenario,
        .seed = (uint64_t)seed,
        .audit =
            arguments_have(arguments, "--audit") || arguments_have(arguments, "--fail-on-missed"),
    };
    char *names = memory_copy_string(
        arguments_value(arguments, "--requeue", requeue_policy_name(scenario->requeue)));

    for (char *rest = names; valid && rest;)
        valid = plan_policy(strsep(&rest, ","), run, plan, error);
    free(names);
    return valid;
}

bool plan_policies(const struct arguments *arguments, const struct scenario *scenario,
                   struct plan *plan, struct error *error)
{
    if (!plan_release(arguments, scenario, plan, error) ||
        !derive_other_releases(arguments, scenario, &plan->releases, error))
        return false;
    FOR_EACH (other, plan->releases) {
        if (!plan_release(arguments, *other, plan, error))
            return false;
    }
    return true;
}

void plan_free(struct plan *plan)
{
    scenario_list_free(&plan->releases);
    arena_free(&plan->names);
    vector_free(plan);
}

static void write_closing_line(const struct run_set *set, const char *path, struct text *out)
{
    double wall_ns = 0;

    FOR_EACH (run, set->runs)
        wall_ns += (double)run->wall_ns;
    text_append(out, "\nPlayed in ");
    format_value(out, UNIT_NANOSECONDS, wall_ns);
    if (strcmp(path, DATABASE_IN_MEMORY) != 0) {
        text_append(out, set->runs.count > 1 ? "; stored as runs" : "; stored as run");
        FOR_EACH (run, set->runs)
            text_printf(out, "%s %" PRId64, run == set->runs.items ? "" : ",", run->id);
        text_append(out, " in ");
        text_append_printable(out, path);
    }
    text_append(out, "\n");
}

static bool print_summary(struct database *database, int64_t invocation_id, struct error *error)
{
    struct run_set set = {0};
    struct text out = {0};

    run_set_add_invocation(&set, database, invocation_id);
    if (set.runs.count) {
        summary_write(&set, database, &out);
        write_closing_line(&set, database->path, &out);
    }
    print_text(&out, stdout);
    run_set_free(&set);
    return database_ok(database, error);
}

static bool check_none_missed(struct database *database, int64_t invocation_id, struct error *error)
{
    int64_t missed = database_integer(database,
                                      "SELECT sum(value) FROM totals JOIN runs USING (run_id)"
                                      " WHERE invocation_id = ? AND name = 'missed_wakeups'",
                                      CELLS(INTEGER_CELL(invocation_id)), 0);

    return database_ok(database, error) &&
           (!missed || error_failed(error, "missed wake-ups: %" PRId64, missed));
}

bool play_policies(const struct arguments *arguments, const struct scenario *scenario,
                   struct error *error)
{
    struct plan plan = {0};
    struct database *database = NULL;
    int64_t threads = 1;
    bool done = arguments_integer(arguments, "--jobs", 1, MOST_THREADS, &threads, error) &&
                plan_policies(arguments, scenario, &plan, error) &&
                (database = batch_open_database(arguments, &plan, error));
    struct invocation invocation = {.planned_runs = (int64_t)plan.count};

    done = done && batch_play(arguments, &plan, threads, database, &invocation, error) &&
           print_summary(database, invocation.id, error) &&
           (!arguments_have(arguments, "--fail-on-missed") ||
            check_none_missed(database, invocation.id, error));
    database_close(database);
    plan_free(&plan);
    return done;
}
