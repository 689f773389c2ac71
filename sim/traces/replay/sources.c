/* The three sources of a replay: its nodes, the pods that are in place, and the arrivals. */
#include "core/base/hash.h"
#include "sim/traces/replay/objects.h"
#include "sim/traces/replay/pack.h"

struct replay_source {
    struct source source;
    const struct trace *trace;
    struct catalog *catalog;

    size_t next_node;

    bool in_place; /* which pods it yields */
    struct spool_cursor *cursor;
    struct task task;
    const struct pod_shape *shape;
    int32_t next_replica;
    bool owes_group;
    struct map groups_made; /* by namespace and name */
};

static enum pull pull_node(struct source *base, struct operation *operation, struct error *error)
{
    static const enum operation_type types[] = {
        [MACHINE_ADD] = OPERATION_CREATE,
        [MACHINE_UPDATE] = OPERATION_UPDATE,
        [MACHINE_REMOVE] = OPERATION_DELETE,
    };
    struct replay_source *source = (struct replay_source *)base;
    const struct trace *trace = source->trace;
    size_t first_count = trace->first_nodes.count;

    (void)error;
    if (source->next_node == first_count + (trace->options.pack ? 0 : trace->node_changes.count))
        return PULL_END;

    size_t index = source->next_node++;
    const struct machine *machine = index < first_count
                                        ? trace->first_nodes.items[index]
                                        : trace->node_changes.items[index - first_count];

    *operation = (struct operation){
        .at_ns = trace_window_time_ns(&trace->options.window, machine->at_ns),
        .type = index < first_count ? OPERATION_LOAD : types[machine->change],
        .origin = machine->from.origin,
        .kind = KIND_NODE,
        .name = machine->texts[MACHINE_NAME],
        .grace_ns = -1,
        .target_may_be_gone = true,
    };
    if (machine->change != MACHINE_REMOVE)
        operation->object = &node_of_machine(source->catalog, trace, machine)->meta;
    return PULL_OPERATION;
}

static bool advance_task(struct replay_source *source, struct error *error)
{
    const struct trace *trace = source->trace;
    struct task *task = &source->task;

    while (next_task(trace->contents, source->cursor, task, error)) {
        if (source->in_place && task->arrival_ns > trace->options.window.from_ns)
            break;
        if (replay_select(trace, task) || replay_keeps_in_place(trace, task) != source->in_place)
            continue;

        /* Interned first, so that a shape which the last task shares is not made anew. */
        const struct pod_shape *shape = shape_of_task(source->catalog, trace, task);

        shape_release(source->shape);
        source->shape = shape;
        source->next_replica = 0;
        source->owes_group =
            shape->group != SYMBOL_EMPTY &&
            !map_put(&source->groups_made, hash_word(shape->namespace) ^ shape->group, source);
        return true;
    }
    task->replicas = source->next_replica;
    return false;
}

static struct object *next_object(struct replay_source *source)
{
    if (source->owes_group) {
        source->owes_group = false;
        return &group_of_task(&source->task, source->shape)->meta;
    }

    struct pod *pod =
        pod_of_task(source->catalog, &source->task, source->shape, source->next_replica++);

    if (source->in_place) {
        pod->node = pod->real_node;
        pod->real_node = SYMBOL_EMPTY; /* no placement of ours to compare it with */
        pod->phase = POD_RUNNING;
        pod->ready = true;
        pod->start_ns = 0;
    }
    return &pod->meta;
}

static enum pull pull_pod(struct source *base, struct operation *operation, struct error *error)
{
    struct replay_source *source = (struct replay_source *)base;

    if (source->next_replica == source->task.replicas && !advance_task(source, error))
        return error_is_set(error) ? PULL_ERROR : PULL_END;
    *operation = (struct operation){
        .at_ns = trace_window_time_ns(&source->trace->options.window, source->task.arrival_ns),
        .type = source->in_place ? OPERATION_LOAD : OPERATION_CREATE,
        .origin = source->task.from.origin,
        .object = next_object(source),
    };
    return PULL_OPERATION;
}

static void destroy(struct source *base)
{
    struct replay_source *source = (struct replay_source *)base;

    shape_release(source->shape);
    map_free(&source->groups_made);
    spool_close(source->cursor);
    free(source);
}

void replay_open_sources(const struct trace *trace, struct decoder *decoder,
                         struct source_list *sources)
{
    enum { NODES, PODS_IN_PLACE, ARRIVALS, SOURCE_COUNT };
    bool packs = trace->options.pack;

    for (int role = 0; role < (packs ? PODS_IN_PLACE : SOURCE_COUNT); role++) {
        struct replay_source *source = NEW(struct replay_source);

        *source = (struct replay_source){
            .source = {role == NODES ? pull_node : pull_pod, destroy,
                       trace->options.until_idle || packs ? NEVER : trace->end_ns},
            .trace = trace,
            .catalog = decoder->catalog,
            .in_place = role == PODS_IN_PLACE,
            .cursor = role == NODES ? NULL : spool_open(trace->contents->tasks),
        };
        vector_push(sources, &source->source);
    }
    if (packs)
        vector_push(sources, pack_source_open(trace));
}
