/*
 * The source acts on a timer, since it must know the cluster's GPUs and each pod's fate. By turns
 * it creates a pod, and withdraws it unless it was bound.
 */
#include "sim/traces/replay/pack.h"

#include <stdio.h>

#include "core/base/random.h"
#include "core/gpu/cards.h"
#include "sim/cluster/api/api_server.h"
#include "sim/cluster/operations.h"
#include "sim/traces/replay/objects.h"

/* Shorter than a backoff, so that a pod which has failed is gone before it could be tried again. */
#define STEP_NS (SECOND_NS / 2)
#define ROUNDING_PERCENT 1e-9

enum { MOST_PACKED_PODS = 5000000, PERCENT = 100 };

struct listed_pod {
    const char *name;
    const struct pod_shape *shape; /* a counted reference */
};

struct pack_source {
    struct source source;
    const struct trace *trace;
    struct world *world;
    struct timer timer;
    struct random random;
    VECTOR(struct listed_pod) pods; /* the first `created` are shuffled */
    struct arena names;

    size_t created;
    const struct pod *last; /* retained */
    double capacity_milli;
    double arrived_milli;
    double allocated_milli;
    int64_t recorded_percent;
};

static struct origin origin_of(const struct pack_source *pack)
{
    return value_origin(pack->trace->options.pack);
}

static void list_task(struct pack_source *pack, struct task *task)
{
    struct catalog *catalog = pack->world->catalog;

    task->gang_size = 0;

    const struct pod_shape *shape = shape_of_task(catalog, pack->trace, task);
    struct pod_shape draft = *shape;

    draft.flags |= SHAPE_NEVER_PREEMPTS;
    for (int32_t replica = 0; replica < task->replicas; replica++) {
        struct pod *pod = pod_of_task(catalog, task, shape, replica);
        const char *name = pod->meta.name;

        vector_push(&pack->pods,
                    (struct listed_pod){arena_copy_string(&pack->names, name, strlen(name)),
                                        shape_intern(catalog, &draft)});
        object_release(pod);
    }
    shape_release(shape);
}

static bool list_pods(struct pack_source *pack, struct error *error)
{
    const struct trace *trace = pack->trace;
    struct spool_cursor *cursor = spool_open(trace->contents->tasks);
    struct task task;

    while (pack->pods.count <= MOST_PACKED_PODS &&
           next_task(trace->contents, cursor, &task, error)) {
        if (!replay_select(trace, &task))
            list_task(pack, &task);
    }
    spool_close(cursor);
    return !error_is_set(error);
}

static bool count_gpus(struct pack_source *pack, struct error *error)
{
    int64_t plain_nodes = 0;
    double listed_milli = 0;

    LIST_FOR_EACH (link, api_store(pack->world->api)->of_kind[KIND_NODE]) {
        int64_t cards = resources_get(&as_node(store_object_at(link))->allocatable, SYMBOL_GPU);

        pack->capacity_milli += (double)cards * CARD_MILLI;
        plain_nodes += !cards;
    }
    FOR_EACH (pod, pack->pods)
        listed_milli += (double)gpu_milli_of(pod->shape);
    if (pack->capacity_milli <= 0 || listed_milli <= 0)
        return error_at(error, origin_of(pack), "there is nothing to pack: %s",
                        listed_milli > 0 ? "no node has a GPU" : "no pod asks for a GPU");

    double rounds = pack->trace->options.pack_ratio * pack->capacity_milli / listed_milli;

    if ((double)pack->pods.count * MAX(rounds, 1) > MOST_PACKED_PODS)
        return error_at(error, origin_of(pack), "packing would take more than %d pods",
                        MOST_PACKED_PODS);
    if (plain_nodes)
        notes_add(pack->world->notes, NOTE_INFO, (struct origin){0}, plain_nodes,
                  "nodes without GPUs take part in the packing, and spare the others' CPUs");
    return true;
}

/* Each listed pod once, in random order; and after that, any. */
static struct pod *draw_pod(struct pack_source *pack)
{
    size_t number = pack->created++;
    size_t first = number < pack->pods.count ? number : 0;
    struct listed_pod *place =
        &pack->pods.items[first + random_below(&pack->random, pack->pods.count - first)];
    struct listed_pod drawn = *place;
    char name[TRACE_NAME_BYTES];

    if (number < pack->pods.count) {
        *place = pack->pods.items[number];
        pack->pods.items[number] = drawn;
        return pod_new(drawn.name, shape_retain(drawn.shape));
    }
    snprintf(name, sizeof name, "%s-again-%zu", drawn.name, number - pack->pods.count + 1);
    return pod_new(name, shape_retain(drawn.shape));
}

static void record_allocation(struct pack_source *pack)
{
    double most_milli = pack->trace->options.pack_ratio * pack->capacity_milli;
    double arrived_percent = MIN(pack->arrived_milli, most_milli) * PERCENT / pack->capacity_milli;

    while ((double)pack->recorded_percent <= arrived_percent + ROUNDING_PERCENT) {
        struct cell cells[] = {
            COLUMN("arrived_percent", INTEGER_CELL(pack->recorded_percent++)),
            COLUMN("allocated_ratio", REAL_CELL(pack->allocated_milli / pack->capacity_milli)),
        };

        world_emit_row(pack->world, "gpu_packing", cells, COUNT_OF(cells));
    }
}

static void settle_last_pod(struct pack_source *pack)
{
    struct world *world = pack->world;
    const struct object *last = &pack->last->meta;
    const struct pod *now = api_get(world->api, KIND_POD, last->namespace, last->name);

    if (now && pod_is_assigned(now)) {
        pack->allocated_milli += (double)gpu_milli_of(now->shape);
    } else if (now) {
        if (!now->failure)
            notes_add(world->notes, NOTE_WARNING, origin_of(pack), 1,
                      "pods were withdrawn undecided: packing gives each half a second");
        operation_apply(world,
                        &(struct operation){.type = OPERATION_DELETE,
                                            .kind = KIND_POD,
                                            .namespace = last->namespace,
                                            .name = last->name},
                        world->error);
    }
    object_release(pack->last);
    pack->last = NULL;
}

static void create_next_pod(struct pack_source *pack)
{
    struct world *world = pack->world;
    struct pod *pod = draw_pod(pack);

    pack->last = object_retain(pod);
    pack->arrived_milli += (double)gpu_milli_of(pod->shape);
    operation_apply(world,
                    &(struct operation){
                        .type = OPERATION_CREATE, .origin = origin_of(pack), .object = &pod->meta},
                    world->error);
    world->work_done++;
}

static void on_timer(void *context)
{
    struct pack_source *pack = context;

    if (!pack->last)
        record_allocation(pack);
    if (pack->last)
        settle_last_pod(pack);
    else if (pack->arrived_milli < pack->trace->options.pack_ratio * pack->capacity_milli)
        create_next_pod(pack);
    else
        return;
    timer_set(pack->world->clock, &pack->timer, world_now_ns(pack->world) + STEP_NS);
}

static void start(struct source *source, struct world *world)
{
    struct pack_source *pack = (struct pack_source *)source;

    pack->world = world;
    pack->random = random_stream(world->seed, "packing order");
    pack->timer = (struct timer){on_timer, pack};
    if (list_pods(pack, world->error) && count_gpus(pack, world->error))
        timer_set(world->clock, &pack->timer, 0);
}

static enum pull pull(struct source *source, struct operation *operation, struct error *error)
{
    (void)source, (void)operation, (void)error;
    return PULL_END;
}

static void destroy(struct source *source)
{
    struct pack_source *pack = (struct pack_source *)source;

    FOR_EACH (pod, pack->pods)
        shape_release(pod->shape);
    vector_free(&pack->pods);
    arena_free(&pack->names);
    object_release(pack->last);
    free(pack);
}

struct source *pack_source_open(const struct trace *trace)
{
    struct pack_source *pack = NEW(struct pack_source);

    pack->source = (struct source){pull, destroy, NEVER, .start = start};
    pack->trace = trace;
    return &pack->source;
}
