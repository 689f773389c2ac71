#include "sim/run/simulation.h"

#include <inttypes.h>

#include "core/api/workload.h"
#include "core/loop/scheduler.h"
#include "sim/cluster/api/watch.h"
#include "sim/extensions/adapter.h"
#include "sim/run/feed.h"
#include "sim/run/watchdog.h"
#include "sim/traces/replay/profile.h"

enum { STEPS_BETWEEN_CALLS = 4096 };

struct running_part {
    const struct world_part *part;
    void *state;
};

struct simulation {
    struct run_request request;
    struct clock clock;
    struct decoder decoder;
    struct world world;
    struct error failure; /* that a part met while the clock ran */
    VECTOR(struct running_part) parts;
    struct scheduler_config config;
    struct adapters adapters;
    struct api_client client;
    struct scheduler_host host;
    struct scheduler *scheduler;
    struct watch *watch;
    struct feed feed;
    VECTOR(struct scenario *) later_events; /* which objects may point into */
    struct watchdog watchdog;
    uint64_t steps; /* of `simulation_play` */
};

static void observe(void *context, const void *old, const void *new)
{
    scheduler_observe(context, old, new);
}

static bool create_world(struct simulation *simulation, struct error *error)
{
    const struct run_request *request = &simulation->request;
    struct world *world = &simulation->world;

    *world = (struct world){
        .catalog = request->catalog,
        .clock = &simulation->clock,
        .recorder = request->recorder,
        .notes = request->notes,
        .decoder = &simulation->decoder,
        .scenario = request->scenario->root,
        .seed = request->seed,
        .until_ns = request->outlasts_until ? NEVER : request->scenario->until_ns,
        .error = &simulation->failure,
    };
    if (!model_read(value_get(world->scenario, "model"), &world->model, error))
        return false;
    world->catalog->takes_shortcuts = world->model.shortcuts;
    world->api = api_server_create(world, error);
    if (!world->api)
        return false;
    watchdog_init(&simulation->watchdog, world);
    for (const struct world_part *const *part = world_parts; *part && !error_is_set(error);
         part++) {
        void *state = (*part)->create(world, error);

        if (state)
            vector_push(&simulation->parts, (struct running_part){*part, state});
    }
    return !error_is_set(error);
}

static bool create_scheduler(struct simulation *simulation, struct error *error)
{
    const struct run_request *request = &simulation->request;

    if (!scenario_read_scheduler(request->scenario, request->requeue, &simulation->decoder,
                                 &simulation->config, error))
        return false;
    request->catalog->manifest_features = &simulation->config.features.manifests;
    simulation->config.seed = request->seed;
    simulation->config.audit = request->audit;
    adapters_create(&simulation->adapters, request->catalog, &simulation->config, request->reads);
    simulation->client = api_scheduler_client(simulation->world.api);
    simulation->host = (struct scheduler_host){
        .catalog = request->catalog,
        .clock = &simulation->clock,
        .client = &simulation->client,
        .recorder = request->recorder,
        .notes = request->notes,
        .explanation = request->explanation,
    };
    simulation->scheduler = scheduler_create(&simulation->config, &simulation->host, error);
    simulation->world.scheduler = simulation->scheduler;
    return simulation->scheduler &&
           adapters_attach(&simulation->adapters, simulation->scheduler, error);
}

static bool open_sources(struct simulation *simulation, struct error *error)
{
    const struct scenario *scenario = simulation->request.scenario;

    if (!scenario_open_sources(scenario, simulation->request.seed, &simulation->decoder,
                               &simulation->feed.sources, error))
        return false;
    FOR_EACH (source, simulation->feed.sources) {
        if ((*source)->endless && scenario->until_ns == NEVER && !scenario->trace)
            return error_at(error, value_origin(value_get(scenario->root, "generate")),
                            "this workload never ends: limit it, or give the scenario an `until`");
    }
    return true;
}

struct simulation *simulation_create(const struct run_request *request, struct error *error)
{
    struct simulation *simulation = NEW(struct simulation);

    simulation->request = *request;
    simulation->decoder =
        (struct decoder){.catalog = request->catalog, .notes = request->notes, .epoch_ns = NEVER};
    if (create_world(simulation, error) && create_scheduler(simulation, error) &&
        open_sources(simulation, error))
        return simulation;
    simulation_destroy(simulation);
    return NULL;
}

/* Passes on what a part reported. */
static bool is_sound(const struct simulation *simulation, struct error *error)
{
    if (error_is_set(&simulation->failure) && !error_is_set(error))
        *error = simulation->failure;
    return !error_is_set(error);
}

/* So that `whatIf` can reassign pods to a class whose first pod comes later in the trace. */
static void preview_trace_classes(struct simulation *simulation)
{
    const struct scenario *scenario = simulation->request.scenario;
    struct trace_profile profile = {0};

    if (!scenario->trace || !value_at(scenario->root, "whatIf.reassign"))
        return;
    trace_profile_measure(scenario->trace, &profile, &simulation->failure);
    FOR_EACH (class, profile.classes) {
        struct pod_shape shape = {
            .priority_class = symbol_intern(simulation->world.catalog, class->name),
            .priority = class->lowest,
            .flags = class->written ? SHAPE_PRIORITY_WRITTEN : 0,
        };

        api_preview(simulation->world.api, &shape);
    }
    trace_profile_free(&profile);
}

static bool load(struct simulation *simulation, struct error *error)
{
    struct operation_list loads = {0};

    preview_trace_classes(simulation);
    feed_start(&simulation->feed, &loads, &simulation->failure);
    operations_load(&simulation->world, &loads, &simulation->failure);
    vector_free(&loads);
    FOR_EACH (running, simulation->parts) {
        if (running->part->start && !error_is_set(&simulation->failure))
            running->part->start(running->state);
    }
    FOR_EACH (source, simulation->feed.sources) {
        if ((*source)->start)
            (*source)->start(*source, &simulation->world);
    }
    return is_sound(simulation, error);
}

static bool takes(const struct running_part *running, const struct operation *operation)
{
    return running->part->operations & 1U << operation->type;
}

/* A run notes this of each pod that waits. Validation also looks at placed pods and templates. */
static void note_foreign_scheduler(const struct simulation *simulation, const struct object *object)
{
    const struct pod_shape *shape = NULL;

    if (object->kind == KIND_POD)
        shape = as_pod(object)->shape;
    else if (kind_is_workload(object->kind))
        shape = as_workload(object)->template;
    if (!shape)
        return;
    FOR_EACH (profile, simulation->config.profiles) {
        if (profile->scheduler_name == shape->scheduler_name)
            return;
    }
    notes_add(simulation->world.notes, NOTE_NOT_MODELLED, value_origin(object->manifest), 1,
              "pods and templates for the scheduler \"%s\", which no profile serves: new pods stay "
              "pending",
              world_text(&simulation->world, shape->scheduler_name));
}

bool simulation_validate(struct simulation *simulation, struct error *error)
{
    const struct operation *operation;

    simulation->world.notes_ahead = true;
    if (!load(simulation, error))
        return false;
    for (enum kind kind = KIND_POD; kind <= KIND_JOB; kind++) {
        LIST_FOR_EACH (link, api_store(simulation->world.api)->of_kind[kind])
            note_foreign_scheduler(simulation, store_object_at(link));
    }
    while ((operation = feed_peek(&simulation->feed))) {
        if (feed_drop_endless(&simulation->feed))
            continue;
        if (operation->type == OPERATION_CREATE)
            note_foreign_scheduler(simulation, operation->object);
        object_release(operation->object);
        if (!feed_advance(&simulation->feed, error))
            return false;
    }
    return true;
}

static void apply(struct simulation *simulation, const struct operation *operation)
{
    struct world *world = &simulation->world;

    FOR_EACH (running, simulation->parts) {
        if (running->part->foresee)
            running->part->foresee(running->state, operation);
    }

    enum outcome outcome = operation_apply(world, operation, world->error);
    bool taken = outcome == OUTCOME_DONE;

    world->work_done++;
    simulation->watchdog.changed_ns = simulation->clock.now_ns;
    if (outcome == OUTCOME_SKIPPED || outcome == OUTCOME_FAILED)
        return;
    FOR_EACH (running, simulation->parts) {
        if (takes(running, operation)) {
            running->part->operate(running->state, operation, world->error);
            taken = true;
        }
    }
    if (!taken)
        notes_add(world->notes, NOTE_WARNING, operation->origin, 1,
                  "an event did nothing, since `model` turns off what would carry it out");
}

bool simulation_is_settled(const struct simulation *simulation)
{
    FOR_EACH (running, simulation->parts) {
        if (running->part->is_settled && !running->part->is_settled(running->state))
            return false;
    }
    return scheduler_is_settled(simulation->scheduler);
}

/* For a run without an end time, whose input is over. */
static bool has_run_its_course(const struct simulation *simulation)
{
    return clock_next_ns(&simulation->clock) == NEVER ||
           (simulation->clock.foreground_timers == 0 && simulation_is_settled(simulation)) ||
           watchdog_shows_no_end(&simulation->watchdog, simulation->scheduler);
}

static int64_t next_step_ns(const struct simulation *simulation)
{
    const struct operation *operation = feed_peek(&simulation->feed);

    return MIN(operation ? operation->at_ns : NEVER, clock_next_ns(&simulation->clock));
}

/* An operation goes before a timer of its time. */
static bool take_step(struct simulation *simulation)
{
    struct clock *clock = &simulation->clock;
    const struct operation *operation = feed_peek(&simulation->feed);

    if (!operation || clock_next_ns(clock) < operation->at_ns)
        return clock_step(clock);
    clock->now_ns = MAX(clock->now_ns, operation->at_ns);
    apply(simulation, operation);
    return feed_advance(&simulation->feed, simulation->world.error);
}

/* Does the next thing. False at the run's end. */
static bool step(struct simulation *simulation)
{
    struct clock *clock = &simulation->clock;
    struct world *world = &simulation->world;
    int64_t end_ns = world->until_ns != NEVER ? world->until_ns : feed_end_ns(&simulation->feed);

    if (end_ns == NEVER && !feed_peek(&simulation->feed) && has_run_its_course(simulation))
        return false;
    if (end_ns != NEVER && next_step_ns(simulation) > end_ns) {
        clock->now_ns = MAX(clock->now_ns, end_ns);
        return false;
    }
    return take_step(simulation);
}

static void note_unplayed_input(struct simulation *simulation)
{
    const struct operation *operation;

    while ((operation = feed_peek(&simulation->feed)) && feed_drop_endless(&simulation->feed))
        continue;
    if (operation && simulation->world.until_ns == NEVER &&
        operation->at_ns > feed_end_ns(&simulation->feed))
        notes_add(simulation->world.notes, NOTE_WARNING, operation->origin, 1,
                  "events after the trace's end were not played; set `until` to go on");
}

static void finish(struct simulation *simulation)
{
    note_unplayed_input(simulation);
    scheduler_finish(simulation->scheduler);
    api_server_finish(simulation->world.api);
    FOR_EACH (running, simulation->parts) {
        if (running->part->finish)
            running->part->finish(running->state);
    }
    FOR_EACH (source, simulation->feed.sources) {
        if ((*source)->finish)
            (*source)->finish(*source);
    }
}

static bool may_go_on(struct simulation *simulation, uint64_t steps)
{
    const struct run_request *request = &simulation->request;

    return !watchdog_shows_standstill(&simulation->watchdog, steps) &&
           (!request->keep_going ||
            request->keep_going(request->context, simulation->clock.now_ns));
}

bool simulation_start(struct simulation *simulation, struct error *error)
{
    simulation->watch = watch_create(&simulation->world, simulation->config.costs.watch_ns, observe,
                                     simulation->scheduler);
    return load(simulation, error);
}

bool simulation_run(struct simulation *simulation, struct error *error)
{
    const struct run_request *request = &simulation->request;
    struct world *world = &simulation->world;

    if (!simulation_start(simulation, error))
        return false;
    for (uint64_t steps = 1; !world->stopped && !error_is_set(world->error) && step(simulation);
         steps++) {
        const char *fault =
            request->checks_invariants ? scheduler_broken_invariant(simulation->scheduler) : NULL;

        if (fault)
            return error_failed(error, "at %" PRId64 " ns, %s", simulation->clock.now_ns, fault);
        feed_check_size(api_store(world->api)->by_name.count,
                        (struct origin){request->scenario->path}, world->error);
        if (steps == request->most_steps ||
            (steps % STEPS_BETWEEN_CALLS == 0 && !may_go_on(simulation, steps)))
            break;
    }
    if (!is_sound(simulation, error))
        return false;
    finish(simulation);
    return true;
}

static bool has_reached(const struct simulation *simulation, enum play_goal goal)
{
    if (goal == UNTIL_THEN || feed_peek(&simulation->feed) || simulation->clock.foreground_timers)
        return false;
    return goal == UNTIL_QUIET || clock_next_ns(&simulation->clock) == NEVER ||
           simulation_is_settled(simulation);
}

bool simulation_play(struct simulation *simulation, enum play_goal goal, int64_t limit_ns,
                     struct error *error)
{
    struct world *world = &simulation->world;

    while (is_sound(simulation, error) && !has_reached(simulation, goal)) {
        if (world->stopped)
            return false;
        if (next_step_ns(simulation) >= limit_ns) {
            simulation->clock.now_ns = MAX(simulation->clock.now_ns, limit_ns);
            return goal == UNTIL_THEN;
        }
        if (++simulation->steps % STEPS_BETWEEN_CALLS == 0 &&
            (!may_go_on(simulation, simulation->steps) ||
             (!feed_peek(&simulation->feed) &&
              watchdog_shows_no_end(&simulation->watchdog, simulation->scheduler))))
            return false;
        take_step(simulation);
        feed_check_size(api_store(world->api)->by_name.count, (struct origin){0}, world->error);
    }
    return !error_is_set(error);
}

void simulation_end_input(struct simulation *simulation)
{
    feed_drop_all(&simulation->feed);
}

bool simulation_play_events(struct simulation *simulation, const struct value *events,
                            const char *place, struct error *error)
{
    struct scenario *scenario = scenario_of_events(events, place, error);
    struct feed feed = {0};
    const struct operation *operation;

    if (!scenario)
        return false;
    vector_push(&simulation->later_events, scenario);
    if (scenario_open_sources(scenario, 0, &simulation->decoder, &feed.sources, error) &&
        feed_start(&feed, NULL, error)) {
        while ((operation = feed_peek(&feed))) {
            simulation_play(simulation, UNTIL_THEN, operation->at_ns, error);
            if (error_is_set(error))
                break;
            apply(simulation, operation);
            feed_advance(&feed, error);
        }
    }
    feed_free(&feed);
    return is_sound(simulation, error);
}

struct world *simulation_world(struct simulation *simulation)
{
    return &simulation->world;
}

int64_t simulation_now_ns(const struct simulation *simulation)
{
    return simulation->clock.now_ns;
}

const struct api_server *simulation_api(const struct simulation *simulation)
{
    return simulation->world.api;
}

struct scheduler *simulation_scheduler(const struct simulation *simulation)
{
    return simulation->scheduler;
}

void simulation_destroy(struct simulation *simulation)
{
    if (!simulation)
        return;
    /* So that each owner may cancel its timers or not, in any order. */
    clock_stop(&simulation->clock);
    if (simulation->scheduler)
        scheduler_destroy(simulation->scheduler);
    while (simulation->parts.count) {
        struct running_part running = vector_pop(&simulation->parts);

        running.part->destroy(running.state);
    }
    vector_free(&simulation->parts);
    watch_destroy(simulation->watch);
    feed_free(&simulation->feed);
    api_server_destroy(simulation->world.api);
    FOR_EACH (scenario, simulation->later_events)
        scenario_free(*scenario);
    vector_free(&simulation->later_events);
    adapters_free(&simulation->adapters);
    scheduler_config_free(&simulation->config);
    arena_free(&simulation->decoder.arena);
    clock_free(&simulation->clock);
    free(simulation);
}
