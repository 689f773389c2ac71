/* Carries out a benchmark's steps in one run. It writes to the API server by itself. */

#include "sim/cluster/operations.h"
#include "sim/manifests/manifest.h"
#include "sim/traces/perf/benchmark.h"
#include "sim/traces/perf/census.h"

/* A wait fails when none of its pods has moved on for this long. */
#define PATIENCE_NS (10 * MINUTE_NS)

/* A step under way. */
struct actor {
    struct player *player;
    const struct perf_step *step;
    struct timer timer;
    int64_t start_ns;
    int64_t done;      /* objects, or namespaces that a barrier is through with */
    int64_t batch_end; /* the bindings that complete a steady state's batch */
    bool has_begun;
    VECTOR(const struct object *) held; /* to delete; NULL for a free place */
};

struct player {
    struct source source;
    const struct benchmark *benchmark;
    struct world *world;
    struct perf_maker maker;
    struct census census;
    struct actor lead; /* goes through the steps in order */
    VECTOR(struct actor *) background;
    const struct namespace_census *watched; /* by the lead, which is waiting */
    int64_t progress_ns;                    /* when that last rose */
    bool plays_on;
};

/* Each action below does what is due. It returns whether its step is over, or else sets a timer. */
typedef bool action_fn(struct actor *actor);

static bool wait_until(struct actor *actor, int64_t at_ns)
{
    timer_set(actor->player->world->clock, &actor->timer, at_ns);
    return false;
}

static bool wait_for_interval(struct actor *actor)
{
    return wait_until(actor, world_now_ns(actor->player->world) + actor->step->interval_ns);
}

static struct namespace_census *counts_in(struct player *player, const char *namespace)
{
    return census_of(&player->census, symbol_intern(player->world->catalog, namespace));
}

static struct labels labels_of(const struct actor *actor)
{
    struct world *world = actor->player->world;
    struct labels labels = {0};

    manifest_read_labels(world->decoder, actor->step->labels, &labels, world->error);
    return labels;
}

/* Returns the object that the template is about, until the next change; or NULL. */
static const struct object *write_object(struct actor *actor, const struct perf_template *template,
                                         int64_t index)
{
    struct perf_maker *maker = &actor->player->maker;
    struct world *world = actor->player->world;
    const struct object *written = NULL;
    struct operation operation = {
        .type = actor->step->action == PERF_UPDATE ? OPERATION_UPDATE : OPERATION_CREATE,
        .origin = actor->step->origin,
    };

    perf_make(maker, actor->step, template, index, world->error);
    FOR_EACH (made, maker->made) {
        const struct object *object = object_retain(*made);

        operation.object = *made;
        written = operation_apply(world, &operation, world->error) == OUTCOME_DONE
                      ? api_get(world->api, object->kind, object->namespace, object->name)
                      : NULL;
        object_release(object);
    }
    maker->made.count = 0;
    world->work_done++;
    return written;
}

static bool write_objects(struct actor *actor)
{
    const struct perf_step *step = actor->step;

    if (actor->done < step->count) {
        write_object(actor, step->templates, actor->done++);
        return wait_for_interval(actor);
    }
    if (step->is_in_background)
        counts_in(actor->player, step->namespace)->awaited += step->count;
    return true;
}

static void delete_held(struct actor *actor, size_t place, int64_t grace_ns)
{
    const struct object **held = &actor->held.items[place];

    if (*held)
        api_delete(actor->player->world->api, *held, grace_ns);
    object_release(*held);
    *held = NULL;
}

static void hold_pods(struct actor *actor)
{
    struct world *world = actor->player->world;
    symbol namespace = symbol_intern(world->catalog, actor->step->namespace);
    struct labels labels = labels_of(actor);

    LIST_FOR_EACH (link, api_store(world->api)->of_kind[KIND_POD]) {
        const struct pod *pod = store_object_at(link);

        if (pod->meta.namespace == namespace && labels_include(pod->shape->labels, labels))
            vector_push(&actor->held, object_retain(pod));
    }
}

static bool delete_pods(struct actor *actor)
{
    if (!actor->has_begun)
        hold_pods(actor);
    else
        delete_held(actor, (size_t)actor->done++, OWN_GRACE);
    return actor->done == (int64_t)actor->held.count || wait_for_interval(actor);
}

/* Creates a batch, waits until it is scheduled, deletes it, and starts over. */
static bool cycle_pods(struct actor *actor)
{
    const struct perf_step *step = actor->step;
    struct player *player = actor->player;
    const struct namespace_census *counts = counts_in(player, step->namespace);
    int64_t end_ns = actor->start_ns + step->duration_ns;

    if (world_now_ns(player->world) >= end_ns)
        return true;
    if (!actor->has_begun || (actor->done == step->count && counts->bindings >= actor->batch_end)) {
        while (actor->done)
            delete_held(actor, (size_t)--actor->done, 0);
        actor->held.count = 0;
        actor->batch_end = counts->bindings + step->count;
        census_select(&player->census, (struct labels){0});
    }
    if (actor->done == step->count) {
        player->watched = counts;
        return wait_until(actor, end_ns);
    }

    const struct object *pod = write_object(actor, step->templates, actor->done++);

    vector_push(&actor->held, object_retain(pod));
    return wait_for_interval(actor);
}

static bool churn(struct actor *actor)
{
    const struct perf_step *step = actor->step;

    for (size_t i = 0; actor->has_begun && i < step->template_count; i++) {
        size_t place =
            step->recreates ? (size_t)(actor->done % step->count) * step->template_count + i : 0;

        vector_extend(&actor->held, place + 1);
        if (actor->held.items[place]) {
            delete_held(actor, place, OWN_GRACE);
        } else {
            const struct object *object = write_object(actor, &step->templates[i], actor->done);

            actor->held.items[place] = step->recreates ? object_retain(object) : NULL;
        }
    }
    actor->done += actor->has_begun;
    return (!step->recreates && actor->done == (step->count ? step->count : MOST_PERF_OBJECTS)) ||
           wait_for_interval(actor);
}

static bool await_count(struct actor *actor, const struct namespace_census *counts, int64_t wanted)
{
    struct player *player = actor->player;
    struct world *world = player->world;
    bool attempts = actor->step->awaits_attempts;
    int64_t missing = wanted - (attempts ? counts->attempted : counts->scheduled);

    if (missing <= 0)
        return true;
    if (world_now_ns(world) - player->progress_ns >= PATIENCE_NS) {
        notes_add(
            world->notes, NOTE_WARNING, actor->step->origin, missing,
            "the benchmark timed out: pods were still not %s after 10 minutes without progress",
            attempts ? "attempted" : "scheduled");
        world->stopped = true;
    }
    player->watched = counts;
    return wait_until(actor, player->progress_ns + PATIENCE_NS);
}

static bool await_pods(struct actor *actor)
{
    census_select(&actor->player->census, (struct labels){0});
    return await_count(actor, counts_in(actor->player, actor->step->namespace), actor->step->count);
}

static bool barrier(struct actor *actor)
{
    struct census *census = &actor->player->census;
    struct value named = value_items(actor->step->namespaces);

    if (!actor->has_begun)
        census_select(census, labels_of(actor));
    for (; (size_t)actor->done < (named.count ? named.count : census->namespaces.count);
         actor->done++) {
        struct namespace_census *counts =
            named.count ? counts_in(actor->player, value_text(&named.items[actor->done], ""))
                        : census->namespaces.items[actor->done];

        if (!await_count(actor, counts, counts->awaited))
            return false;
        if (!actor->step->awaits_attempts)
            counts->awaited = 0;
    }
    return true;
}

static bool sleep_through(struct actor *actor)
{
    return actor->has_begun || wait_until(actor, actor->start_ns + actor->step->duration_ns);
}

static bool start_measuring(struct actor *actor)
{
    struct player *player = actor->player;

    FOR_EACH (namespace, value_items(actor->step->namespaces))
        counts_in(player, value_text(namespace, ""))->is_measured = true;
    if (actor->step->namespace)
        counts_in(player, actor->step->namespace)->is_measured = true;
    player->census.measured_labels = labels_of(actor);
    player->census.measured_since_ns = actor->start_ns;
    return true;
}

static bool stop_measuring(struct actor *actor)
{
    FOR_EACH (counts, actor->player->census.namespaces)
        (*counts)->is_measured = false;
    return true;
}

static bool act(struct actor *actor)
{
    static action_fn *const actions[] = {
        [PERF_CREATE] = write_objects,
        [PERF_UPDATE] = write_objects,
        [PERF_CYCLE_PODS] = cycle_pods,
        [PERF_DELETE_PODS] = delete_pods,
        [PERF_CHURN] = churn,
        [PERF_AWAIT_PODS] = await_pods,
        [PERF_BARRIER] = barrier,
        [PERF_SLEEP] = sleep_through,
        [PERF_START_MEASURING] = start_measuring,
        [PERF_STOP_MEASURING] = stop_measuring,
    };
    bool is_over = actions[actor->step->action](actor);

    actor->has_begun = true;
    return is_over;
}

static void let_go(struct actor *actor)
{
    FOR_EACH (object, actor->held)
        object_release(*object);
    vector_free(&actor->held);
}

static void act_in_background(void *context)
{
    act(context);
}

static void send_to_background(struct player *player, const struct perf_step *step)
{
    struct actor *actor = NEW(struct actor);

    *actor = (struct actor){player, step, {.fire = act_in_background, .context = actor}};
    vector_push(&player->background, actor);
    act(actor);
}

static void end_benchmark(struct player *player)
{
    FOR_EACH (actor, player->background)
        timer_cancel(player->world->clock, &(*actor)->timer);
    if (!player->plays_on && player->world->until_ns == NEVER)
        player->world->stopped = true;
}

static void lead_on(void *context)
{
    struct player *player = context;
    struct actor *lead = &player->lead;
    const struct benchmark *benchmark = player->benchmark;

    player->watched = NULL;
    while (lead->step != benchmark->steps.items + benchmark->steps.count) {
        if (lead->step->is_in_background && lead->step->action != PERF_CREATE)
            send_to_background(player, lead->step);
        else if (!act(lead))
            return;
        let_go(lead);
        player->progress_ns = world_now_ns(player->world);
        *lead = (struct actor){player, lead->step + 1, lead->timer, player->progress_ns};
    }
    end_benchmark(player);
}

static void on_pod(void *context, const struct change *change)
{
    struct player *player = context;
    const struct namespace_census *risen = census_observe(&player->census, change);

    if (risen && risen == player->watched) {
        player->progress_ns = world_now_ns(player->world);
        wait_until(&player->lead, player->progress_ns);
    }
}

static void start(struct source *source, struct world *world)
{
    struct player *player = CONTAINER_OF(source, struct player, source);

    player->world = player->census.world = world;
    player->lead = (struct actor){
        player, player->benchmark->steps.items, {.fire = lead_on, .context = player}};
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, player);
    wait_until(&player->lead, 0);
}

static void finish(struct source *source)
{
    const struct player *player = CONTAINER_OF(source, struct player, source);
    const struct census *census = &player->census;
    double threshold = player->benchmark->threshold;
    double seconds = (double)census->measured_ns / (double)SECOND_NS;
    double throughput = seconds ? (double)census->measured_bindings / seconds : 0;

    if (seconds || threshold)
        world_emit_total(player->world, "perf_throughput", throughput);
    if (threshold)
        world_emit_total(player->world, "perf_threshold", threshold);
    if (throughput < threshold)
        notes_add(player->world->notes, NOTE_WARNING, value_origin(player->benchmark->workload), 1,
                  "the simulated throughput is below the workload's threshold");
}

static enum pull pull_nothing(struct source *source, struct operation *operation,
                              struct error *error)
{
    (void)source;
    (void)operation;
    (void)error;
    return PULL_END;
}

static void destroy(struct source *source)
{
    struct player *player = CONTAINER_OF(source, struct player, source);

    FOR_EACH (actor, player->background) {
        let_go(*actor);
        free(*actor);
    }
    let_go(&player->lead);
    vector_free(&player->background);
    perf_maker_free(&player->maker);
    census_free(&player->census);
    free(player);
}

/* Makes one object of each template, so that a bad one is found before the run. */
static bool try_templates(const struct benchmark *benchmark, struct decoder *decoder,
                          struct error *error)
{
    struct perf_maker maker = {decoder};

    FOR_EACH (step, benchmark->steps) {
        for (size_t i = 0; i < step->template_count && !error_is_set(error); i++) {
            if (step->count || step->action == PERF_CHURN)
                perf_make(&maker, step, &step->templates[i], 0, error);
            perf_maker_clear(&maker);
        }
    }
    perf_maker_free(&maker);
    return !error_is_set(error);
}

struct source *perf_player_open(const struct benchmark *benchmark, bool plays_on,
                                struct decoder *decoder, struct error *error)
{
    if (!try_templates(benchmark, decoder, error))
        return NULL;

    struct player *player = NEW(struct player);

    *player = (struct player){
        .source = {pull_nothing, destroy, NEVER, .start = start, .finish = finish},
        .benchmark = benchmark,
        .maker = {decoder},
        .plays_on = plays_on,
    };
    return &player->source;
}
