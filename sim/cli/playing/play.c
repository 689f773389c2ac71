#include "sim/cli/playing/play.h"

#include "core/framework/explanation.h"
#include "sim/cli/playing/progress.h"
#include "sim/formats/path.h"

bool read_recording_options(const struct scenario *scenario, struct recording_options *options,
                            struct error *error)
{
    const struct value *section = value_get(scenario->root, "results");
    const struct value *window = value_get(section, "window");
    int level = LEVEL_ATTEMPTS;

    *options = (struct recording_options){.until_ns = NEVER};
    if ((section && !value_check_keys(section, NAMES("level", "window"), error)) ||
        (window && !value_check_keys(window, NAMES("from", "until"), error)) ||
        !value_read_choice(value_get(section, "level"), recording_level_names, &level, error) ||
        !value_read_duration(value_get(window, "from"), &options->from_ns, error) ||
        !value_read_duration(value_get(window, "until"), &options->until_ns, error))
        return false;
    options->level = (enum recording_level)level;
    options->is_cut_off = scenario->until_ns != NEVER || scenario->trace;
    if (options->from_ns >= options->until_ns)
        return error_at(error, value_origin(value_get(window, "until")),
                        "the measurement window must end after it begins");
    return true;
}

static struct run_request request_for(const struct planned_run *plan, struct catalog *catalog,
                                      struct notes *notes, const struct recorder *recorder)
{
    return (struct run_request){
        .scenario = plan->scenario,
        .requeue = plan->requeue,
        .seed = plan->seed,
        .audit = plan->audit,
        .explanation = plan->explanation,
        .catalog = catalog,
        .notes = notes,
        .recorder = recorder,
    };
}

struct supervision {
    struct watcher watcher;
    const struct staging *rows;
    struct error *error;
    int64_t until_ns;
};

static bool keep_going(void *context, int64_t now_ns)
{
    struct supervision *supervision = context;

    return now_ns <= supervision->until_ns && staging_ok(supervision->rows, supervision->error) &&
           (supervision->watcher.keep_going(supervision->watcher.context, now_ns) ||
            error_failed(supervision->error, "interrupted"));
}

/* Sets `sim_ns`, and stages the rows. */
static bool simulate(const struct planned_run *plan, struct finished_run *run,
                     struct watcher watcher, struct error *error)
{
    struct supervision supervision = {watcher, run->rows, error,
                                      plan->focus ? plan->focus->until_ns : NEVER};
    struct focus_filter filter = {0};
    struct catalog catalog;
    struct notes notes = {0};

    catalog_init(&catalog);

    struct recording *recording = recording_create(&run->options, &catalog, run->rows);
    struct recorder recorder = recording_recorder(recording);
    struct run_request request = request_for(plan, &catalog, &notes, &recorder);

    if (plan->focus) {
        focus_filter_init(&filter, plan->focus, &catalog, recorder);
        request.recorder = &filter.recorder;
    }
    request.keep_going = keep_going;
    request.context = &supervision;

    struct simulation *simulation = simulation_create(&request, error);
    bool done = simulation && simulation_run(simulation, error);

    run->sim_ns = simulation ? simulation_now_ns(simulation) : 0;
    recording_finish(recording, run->sim_ns);
    if (run->options.from_ns > run->sim_ns)
        notes_add(&notes, NOTE_WARNING, (struct origin){0}, 1,
                  "the run ended before its measurement window began");
    stage_notes(run->rows, &notes);
    if (simulation)
        simulation_destroy(simulation);
    focus_filter_free(&filter);
    notes_free(&notes);
    catalog_free(&catalog);
    return done && !error_is_set(error) && staging_ok(run->rows, error);
}

/* What it takes to play the run again. */
static void describe(const struct planned_run *plan, struct played_run *run)
{
    const struct scenario *scenario = plan->scenario;
    struct finished_run *stored = &run->stored;
    struct json_writer json = json_begin(&run->overrides, JSON_COMPACT);

    json_strings(&json, NULL, scenario->overrides.items, scenario->overrides.count);
    json_end(&json);
    scenario_write_settings(scenario, &run->settings);
    run->scenario_path = scenario->path ? absolute_path(scenario->path) : NULL;
    FOR_EACH (input, scenario->inputs)
        stage_input(stored->rows, input->path, input->digest);
    stored->position = plan->position;
    stored->scenario = scenario->name;
    stored->variant = plan->variant;
    stored->requeue = requeue_policy_name(plan->requeue);
    stored->seed = plan->seed;
    stored->scenario_path = run->scenario_path;
    stored->overrides = text_string(&run->overrides);
    stored->settings = text_string(&run->settings);
    stored->version = SCHEDSIM_VERSION;
}

struct played_run *play_run(const struct planned_run *plan, const char *database_path,
                            struct watcher watcher, struct error *error)
{
    struct recording_options options;
    int64_t started_ns = wall_clock_ns();

    if (!read_recording_options(plan->scenario, &options, error))
        return NULL;
    options.audit = plan->audit;
    if (plan->focus)
        options.level = LEVEL_MOVES;

    struct played_run *run = NEW(struct played_run);

    run->stored.options = options;
    run->stored.rows = staging_create(database_path);
    if (!simulate(plan, &run->stored, watcher, error)) {
        played_run_free(run);
        return NULL;
    }
    run->stored.wall_ns = wall_clock_ns() - started_ns;
    describe(plan, run);
    return run;
}

void played_run_free(struct played_run *run)
{
    if (!run)
        return;
    staging_destroy(run->stored.rows);
    text_free(&run->overrides);
    text_free(&run->settings);
    free(run->scenario_path);
    free(run);
}

static void ignore_record(void *context, const struct record *record)
{
    (void)context;
    (void)record;
}

bool check_run(const struct planned_run *plan, bool pulls_sources, struct notes *notes,
               struct error *error)
{
    struct recording_options options;
    struct recorder recorder = {.emit = ignore_record};
    struct catalog catalog;

    if (!read_recording_options(plan->scenario, &options, error))
        return false;
    catalog_init(&catalog);

    struct run_request request = request_for(plan, &catalog, notes, &recorder);
    struct simulation *simulation = simulation_create(&request, error);
    bool valid = simulation && (!pulls_sources || simulation_validate(simulation, error));

    if (simulation)
        simulation_destroy(simulation);
    catalog_free(&catalog);
    return valid;
}

static bool is_unanswered(void *context, int64_t now_ns)
{
    (void)now_ns;
    return !((const struct explanation *)context)->answered;
}

bool explain_run(const struct planned_run *plan, struct explanation *explanation,
                 struct notes *notes, struct error *error)
{
    struct recorder recorder = {.emit = ignore_record};
    struct catalog catalog;

    catalog_init(&catalog);

    struct run_request request = request_for(plan, &catalog, notes, &recorder);

    request.explanation = explanation;
    request.keep_going = is_unanswered;
    request.context = explanation;

    struct simulation *simulation = simulation_create(&request, error);
    bool done = simulation && simulation_run(simulation, error);

    if (simulation)
        simulation_destroy(simulation);
    catalog_free(&catalog);
    return done;
}
