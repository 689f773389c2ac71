#include "results/recording/lives.h"

#include "core/base/list.h"
#include "results/recording/latencies.h"

/* The scheduler learns of a deletion late, so an attempt may follow it for this long. */
#define LINGER_NS MINUTE_NS

/* The view `pods` names these numbers. */
enum fate {
    FATE_WAITING,
    FATE_RUNNING,
    FATE_SUCCEEDED,
    FATE_FAILED,
    FATE_DELETED,
    FATE_PREEMPTED,
    FATE_EVICTED,
    FATE_NODE_LOST,
};

struct life {
    struct list_link link;
    const struct pod *pod; /* the latest version */
    int64_t created_ns;
    int64_t queued_ns; /* its first time in the active queue, or NEVER */
    int64_t bound_ns;  /* or NEVER */
    int64_t ended_ns;  /* or NEVER */
    int64_t since_ns;  /* in its place; once it has ended, lingering */
    int64_t waits_ns[PLACE_COUNT];
    int64_t attempts;
    int64_t permit_since_ns; /* of the attempt under way, or NEVER */
    enum place place;
    bool waiting;
    bool preplaced;
    bool in_attempt;
    bool scheduled; /* no attempt can follow */
};

struct lives {
    struct sink *sink;
    struct samples *samples;
    struct metrics *metrics;
    struct preemptions *preemptions;
    struct latencies *latencies;
    struct staged_table *table; /* NULL at the lowest level */
    struct dictionary templates;
    struct map by_uid;
    struct list living;    /* in order of creation */
    struct list lingering; /* ended, while the scheduler may not know */
    int64_t stray_attempts;
    int64_t preplaced;
    int64_t last_bound_ns; /* or NEVER */
};

struct lives *lives_create(struct sink *sink, struct samples *samples, struct metrics *metrics,
                           struct preemptions *preemptions)
{
    struct lives *lives = NEW(struct lives);

    *lives = (struct lives){sink, samples, metrics, preemptions, latencies_create(sink)};
    lives->table = sink_table(sink, "pod_rows", LEVEL_PODS);
    lives->templates.table = sink_table(sink, "template_rows", LEVEL_PODS);
    lives->last_bound_ns = NEVER;
    return lives;
}

static enum fate fate_of(const struct life *life)
{
    static const enum fate by_disruption[] = {
        [DISRUPTION_NONE] = FATE_DELETED,        [DISRUPTION_PREEMPTED] = FATE_PREEMPTED,
        [DISRUPTION_EVICTED] = FATE_EVICTED,     [DISRUPTION_TAINT] = FATE_EVICTED,
        [DISRUPTION_NODE_GONE] = FATE_NODE_LOST,
    };
    const struct pod *pod = life->pod;

    if (life->ended_ns == NEVER && !pod_is_assigned(pod))
        return FATE_WAITING;
    if (life->ended_ns == NEVER && !pod_is_terminating(pod))
        return FATE_RUNNING;
    if (pod_is_terminal(pod) && pod->disruption == DISRUPTION_NONE && !pod_is_terminating(pod))
        return pod->phase == POD_SUCCEEDED ? FATE_SUCCEEDED : FATE_FAILED;
    return by_disruption[pod->disruption];
}

static int64_t template_id(struct lives *lives, const struct pod_shape *shape)
{
    const struct sink *sink = lives->sink;
    const struct resources *requests = &shape->requests;
    int64_t gpus = resources_get(requests, SYMBOL_GPU);
    int64_t key[] = {shape->namespace,      shape->priority,        shape->priority_class,
                     shape->owner.kind,     shape->owner.name,      shape->group,
                     requests->cpu_milli,   requests->memory_bytes, gpus,
                     shape->gpu_share_milli};
    int64_t id;

    if (dictionary_number(&lives->templates, key, sizeof key, &id))
        staging_add(
            lives->templates.table,
            CELLS(COLUMN("template_id", INTEGER_CELL(id)),
                  COLUMN("namespace", name_cell(sink, shape->namespace)),
                  COLUMN("priority", INTEGER_CELL(shape->priority)),
                  COLUMN("priority_class", optional_name_cell(sink, shape->priority_class)),
                  COLUMN("owner_kind", optional_name_cell(sink, shape->owner.kind)),
                  COLUMN("owner_name", optional_name_cell(sink, shape->owner.name)),
                  COLUMN("pod_group", optional_name_cell(sink, shape->group)),
                  COLUMN("cpu_milli", INTEGER_CELL(requests->cpu_milli)),
                  COLUMN("memory_bytes", INTEGER_CELL(requests->memory_bytes)),
                  COLUMN("gpus", INTEGER_CELL(gpus)),
                  COLUMN("gpu_share", REAL_CELL((double)shape->gpu_share_milli / MILLI_PER_GPU))));
    return id;
}

static void add_row(struct lives *lives, const struct life *life)
{
    const struct pod *pod = life->pod;
    const int64_t *waits_ns = life->waits_ns;
    struct cell cells[] = {
        COLUMN("uid", INTEGER_CELL(pod->meta.uid)),
        COLUMN("name", TEXT_CELL(pod->meta.name)),
        COLUMN("template_id", INTEGER_CELL(template_id(lives, pod->shape))),
        COLUMN("created_ns", INTEGER_CELL(life->created_ns)),
        COLUMN("bound_ns", TIME_CELL(life->bound_ns)),
        COLUMN("node", optional_name_cell(lives->sink, pod->node)),
        COLUMN("attempts", INTEGER_CELL(life->attempts)),
        COLUMN("started_ns", TIME_CELL(pod->start_ns)),
        COLUMN("ended_ns", TIME_CELL(life->ended_ns)),
        COLUMN("fate", INTEGER_CELL(fate_of(life))),
        COLUMN("preplaced", INTEGER_CELL(life->preplaced)),
        COLUMN("real_node", optional_name_cell(lives->sink, pod->real_node)),
        COLUMN("real_wait_ns", TIME_CELL(pod->real_wait_ns)),
        COLUMN("arriving_ns", INTEGER_CELL(waits_ns[PLACE_ARRIVING])),
        COLUMN("active_ns", INTEGER_CELL(waits_ns[PLACE_ACTIVE])),
        COLUMN("backoff_ns", INTEGER_CELL(waits_ns[PLACE_BACKOFF])),
        COLUMN("pool_ns", INTEGER_CELL(waits_ns[PLACE_POOL])),
        COLUMN("gated_ns", INTEGER_CELL(waits_ns[PLACE_GATED])),
        COLUMN("victims_ns", INTEGER_CELL(waits_ns[PLACE_VICTIMS])),
        COLUMN("attempt_ns", INTEGER_CELL(waits_ns[PLACE_ATTEMPT])),
        COLUMN("permit_ns", INTEGER_CELL(waits_ns[PLACE_PERMIT])),
        COLUMN("binding_ns", INTEGER_CELL(waits_ns[PLACE_BINDING])),
    };

    staging_add_sorted(lives->table, (int64_t)pod->meta.uid,
                       (struct cells){cells, COUNT_OF(cells)});
}

/* The life is in no list, and the caller takes it out of the map. */
static void close_life(struct lives *lives, struct life *life)
{
    if (lives->table)
        add_row(lives, life);
    object_release(life->pod);
    free(life);
}

static void enter_place(struct lives *lives, struct life *life, int64_t at_ns, enum place place)
{
    life->place = place;
    life->since_ns = at_ns;
    samples_count_waiting(lives->samples, at_ns, place, 1);
}

static void leave_place(struct lives *lives, struct life *life, int64_t at_ns)
{
    life->waits_ns[life->place] += at_ns - life->since_ns;
    samples_count_waiting(lives->samples, at_ns, life->place, -1);
}

static void end_wait(struct lives *lives, struct life *life, int64_t at_ns, enum wait_end end)
{
    if (!life->waiting)
        return;
    life->waiting = false;
    leave_place(lives, life, at_ns);
    preemptions_settle(lives->preemptions, at_ns, life->pod);
    if (sink_measures(lives->sink, life->created_ns))
        latencies_add(lives->latencies, life->pod, at_ns - life->created_ns, end);
}

/* Closes the life of a pod that has ended, or keeps it for attempts still to come. */
static void retire(struct lives *lives, struct life *life, int64_t at_ns, bool may_be_tried)
{
    if (may_be_tried) {
        life->since_ns = at_ns;
        list_append(&lives->lingering, &life->link);
    } else {
        map_remove(&lives->by_uid, life->pod->meta.uid);
        close_life(lives, life);
    }
}

static void end_life(struct lives *lives, struct life *life, int64_t at_ns)
{
    end_wait(lives, life, at_ns,
             life->pod->disruption == DISRUPTION_PREEMPTED ? WAIT_PREEMPTED : WAIT_ABANDONED);
    life->ended_ns = at_ns;
    list_remove(&lives->living, &life->link);
    retire(lives, life, at_ns, !life->preplaced && !life->scheduled);
    while (lives->lingering.first) {
        struct life *oldest = CONTAINER_OF(lives->lingering.first, struct life, link);

        if (at_ns - oldest->since_ns < LINGER_NS)
            break;
        list_remove(&lives->lingering, &oldest->link);
        retire(lives, oldest, at_ns, oldest->in_attempt);
    }
}

static struct life *begin_life(struct lives *lives, int64_t at_ns, const struct pod *pod)
{
    struct life *life = memory_alloc(sizeof *life);

    *life = (struct life){
        .created_ns = at_ns,
        .queued_ns = NEVER,
        .bound_ns = pod_is_assigned(pod) ? at_ns : NEVER,
        .ended_ns = NEVER,
        .permit_since_ns = NEVER,
        .preplaced = pod_is_assigned(pod),
        .waiting = !pod_is_assigned(pod) && !pod_is_terminal(pod),
    };
    map_put(&lives->by_uid, pod->meta.uid, life);
    list_append(&lives->living, &life->link);
    lives->preplaced += life->preplaced;
    if (life->waiting)
        enter_place(lives, life, at_ns, PLACE_ARRIVING);
    return life;
}

void lives_observe(struct lives *lives, int64_t at_ns, const struct cluster_event *change)
{
    const struct pod *pod = latest_version(change->old_pod, change->new_pod);
    struct life *life =
        change->old_pod ? map_get(&lives->by_uid, pod->meta.uid) : begin_life(lives, at_ns, pod);

    if (life)
        memory_prefetch(life, sizeof *life);
    if (!life || life->ended_ns != NEVER)
        return;
    object_retain(pod);
    object_release(life->pod);
    life->pod = pod;
    if (life->waiting && pod_is_assigned(pod)) {
        life->bound_ns = lives->last_bound_ns = at_ns;
        end_wait(lives, life, at_ns, WAIT_BOUND);
    }
    if (!change->new_pod || pod_is_terminal(pod))
        end_life(lives, life, at_ns);
}

static void end_permit_wait(struct lives *lives, struct life *life, int64_t at_ns, bool allowed)
{
    if (life->permit_since_ns == NEVER)
        return;
    metrics_add(lives->metrics, METRIC_PERMIT_DURATION, allowed ? "Success" : "Unschedulable", NULL,
                seconds_of(at_ns - life->permit_since_ns));
    life->permit_since_ns = NEVER;
}

void lives_move(struct lives *lives, int64_t at_ns, const struct move_record *move)
{
    struct life *life = map_get(&lives->by_uid, move->pod->meta.uid);

    if (!life)
        return;
    end_permit_wait(lives, life, at_ns, move->place == PLACE_BINDING);
    life->in_attempt = move->place >= PLACE_ATTEMPT;
    if (move->place == PLACE_ACTIVE)
        life->queued_ns = MIN(life->queued_ns, at_ns);
    if (move->place == PLACE_PERMIT)
        life->permit_since_ns = at_ns;
    if (life->waiting) {
        leave_place(lives, life, at_ns);
        enter_place(lives, life, at_ns, move->place);
    }
}

int64_t lives_count_attempt(struct lives *lives, int64_t at_ns,
                            const struct attempt_record *attempt)
{
    static const char *const labels[] = {"1", "2",  "3",  "4",  "5",  "6",  "7",  "8",
                                         "9", "10", "11", "12", "13", "14", "15+"};
    struct life *life = map_get(&lives->by_uid, attempt->pod->meta.uid);

    if (!life)
        return -++lives->stray_attempts;
    life->attempts++;
    life->in_attempt = false;
    life->scheduled = attempt->result == RESULT_SCHEDULED;
    if (life->scheduled) {
        metrics_add(lives->metrics, METRIC_POD_ATTEMPTS, NULL, NULL, (double)life->attempts);
        metrics_add(lives->metrics, METRIC_POD_DURATION,
                    labels[MIN((size_t)life->attempts, COUNT_OF(labels)) - 1], NULL,
                    seconds_of(at_ns - MIN(life->queued_ns, attempt->start_ns)));
    }
    return life->attempts;
}

void lives_preempt(struct lives *lives, int64_t at_ns, const struct preemption_record *preemption)
{
    const struct life *life = map_get(&lives->by_uid, preemption->preemptor->meta.uid);

    preemptions_add(lives->preemptions, at_ns, preemption, life ? life->attempts : 0);
    if (!life || !life->waiting)
        preemptions_settle(lives->preemptions, at_ns, life ? life->pod : preemption->preemptor);
}

void lives_finish(struct lives *lives, int64_t end_ns)
{
    int64_t patience_ns = recording_patience_ns(&lives->sink->options, end_ns);
    int64_t stuck = 0;

    LIST_FOR_EACH (link, lives->lingering)
        close_life(lives, CONTAINER_OF(link, struct life, link));
    LIST_FOR_EACH (link, lives->living) {
        struct life *life = CONTAINER_OF(link, struct life, link);

        stuck += life->waiting && end_ns - life->created_ns >= patience_ns &&
                 sink_measures(lives->sink, life->created_ns);
        end_wait(lives, life, end_ns, WAIT_UNFINISHED);
        close_life(lives, life);
    }
    latencies_finish(lives->latencies);
    sink_total(lives->sink, "pods_stuck", (double)stuck);
    sink_total(lives->sink, "pods_preplaced", (double)lives->preplaced);
    if (lives->last_bound_ns != NEVER)
        sink_total(lives->sink, "last_bound_ns", (double)lives->last_bound_ns);
    map_free(&lives->by_uid);
    map_free(&lives->templates.ids);
    free(lives);
}
