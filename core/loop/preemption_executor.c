#include "core/loop/preemption_executor.h"

#include "core/loop/scheduler_state.h"

/* A victim takes a status patch and a deletion. */
enum { CALLS_PER_VICTIM = 2 };

enum stage { CLEAR_NOMINATIONS, ALL_VICTIMS, EARLIER_VICTIMS, LAST_VICTIM, AWAIT_WATCH, FINISHED };

static const enum stage synchronous_stages[] = {ALL_VICTIMS, CLEAR_NOMINATIONS, FINISHED};
/* The gate opens by the last victim's deletion, so that the preemptor hears of it. */
static const enum stage asynchronous_stages[] = {CLEAR_NOMINATIONS, EARLIER_VICTIMS, LAST_VICTIM,
                                                 FINISHED};
/* The ideal policy needs no event, but must not probe before the victims are seen to be ending. */
static const enum stage ideal_stages[] = {CLEAR_NOMINATIONS, ALL_VICTIMS, AWAIT_WATCH, FINISHED};

/* The calls about one pod. A stage's jobs run side by side. */
struct job {
    struct task *task;
    struct victim victim;
    int calls_left;
    struct timer timer;
};

struct task {
    struct executor *executor;
    struct list_link link;
    struct list_link gate_link;
    struct preemption_order order;
    struct preemption_plan plan;
    const enum stage *stage;
    bool holds_gate;
    bool failed;
    VECTOR(struct job) jobs;
    size_t unfinished_jobs;
};

static const struct features *features_of_task(const struct task *task)
{
    return &task->executor->scheduler->config->features;
}

static uint64_t pod_key(const struct pod *pod)
{
    return pod->meta.uid;
}

/* UIDs count up from 1, so the top bit keeps the two kinds of key apart. */
static uint64_t group_key(const struct pod_shape *shape)
{
    return gang_key(shape->namespace, shape->group) | UINT64_C(1) << 63;
}

static uint64_t key_of(const struct task *task)
{
    const struct pod *preemptor = task->order.preemptor;

    return task->order.for_its_gang ? group_key(preemptor->shape) : pod_key(preemptor);
}

bool executor_is_preempting_for_gang(const struct executor *executor, const struct pod_shape *shape)
{
    return shape->group && map_get(&executor->gating, group_key(shape));
}

bool executor_is_preempting_for(const struct executor *executor, const struct pod *pod)
{
    return map_get(&executor->gating, pod_key(pod)) ||
           executor_is_preempting_for_gang(executor, pod->shape);
}

static void close_gate(struct task *task)
{
    struct list *holders = map_get(&task->executor->gating, key_of(task));

    if (!holders) {
        holders = NEW(struct list);
        map_put(&task->executor->gating, key_of(task), holders);
    }
    list_append(holders, &task->gate_link);
    task->holds_gate = true;
}

static void open_gate(struct task *task)
{
    if (!task->holds_gate)
        return;

    struct list *holders = map_get(&task->executor->gating, key_of(task));

    task->holds_gate = false;
    list_remove(holders, &task->gate_link);
    if (!holders->count)
        free(map_remove(&task->executor->gating, key_of(task)));
}

static void record_victim(const struct task *task, const struct victim *victim)
{
    const struct scheduler_host *host = &task->executor->scheduler->host;

    recorder_emit(host->recorder,
                  &(struct record){RECORD_PREEMPTION, host->clock->now_ns,
                                   .preemption = {task->order.preemptor, victim->pod,
                                                  victim->pod->node, victim->breaks_budget}});
}

static void delete_victim(struct task *task, const struct victim *victim)
{
    struct executor *executor = task->executor;
    const struct api_client *client = executor->scheduler->host.client;
    const struct pod *seen = cache_pod(&executor->scheduler->cache, victim->pod->meta.uid);

    /* A pod that is ending already has its calls repeated, but loses nothing more. */
    if (seen && !pod_is_terminating(seen) &&
        !map_put(&executor->preempted, seen->meta.uid, executor))
        record_victim(task, victim);
    if (client->preempt(client->context, victim->pod,
                        executor->scheduler->config->preemption.grace_ns) == HTTP_NOT_FOUND &&
        !features_of_task(task)->spares_ending_victims)
        task->failed = true;
}

static void advance(struct task *task);

static void job_call_ended(void *context)
{
    struct job *job = context;
    struct task *task = job->task;
    struct scheduler *scheduler = task->executor->scheduler;
    const struct api_client *client = scheduler->host.client;

    if (--job->calls_left > 0) {
        scheduler_call(scheduler, &job->timer);
        return;
    }
    if (*task->stage == CLEAR_NOMINATIONS)
        client->patch_status(client->context, job->victim.pod, KEEP_FAILURE, SYMBOL_EMPTY);
    else if (*task->stage != AWAIT_WATCH)
        delete_victim(task, &job->victim);
    if (!--task->unfinished_jobs) {
        task->stage++;
        advance(task);
    }
}

static void add_job(struct task *task, struct victim victim, int calls)
{
    object_retain(victim.pod);
    vector_push(&task->jobs, (struct job){task, victim, calls});
}

static void clear_jobs(struct task *task)
{
    FOR_EACH (job, task->jobs)
        object_release(job->victim.pod);
    task->jobs.count = 0;
}

static void add_victims(struct task *task, size_t first, size_t end)
{
    for (size_t i = first; i < end && !task->failed; i++) {
        const struct victim *victim = &task->plan.items[i];

        /* A pod that is not bound has not started: turning it away is enough. */
        if (bindings_preempt(&task->executor->scheduler->bindings, victim->pod))
            record_victim(task, victim);
        else
            add_job(task, *victim, CALLS_PER_VICTIM);
    }
}

static void add_lower_nominees(struct task *task)
{
    const struct pod_list *nominees =
        nominator_pods_on(&task->executor->scheduler->queue.nominator, task->order.node);

    for (size_t i = 0; nominees && i < nominees->count; i++) {
        if (nominees->items[i]->shape->priority < task->order.preemptor->shape->priority)
            add_job(task, (struct victim){nominees->items[i]}, 1);
    }
}

static void plan_stage(struct task *task)
{
    size_t count = task->plan.count;

    clear_jobs(task);
    if (*task->stage == CLEAR_NOMINATIONS) {
        add_lower_nominees(task);
    } else if (*task->stage == AWAIT_WATCH) {
        add_job(task, (struct victim){0}, 0);
    } else if (*task->stage == LAST_VICTIM) {
        if (!features_of_task(task)->gates_until_last_victim) {
            open_gate(task);
            queue_gates_opened(&task->executor->scheduler->queue);
        }
        add_victims(task, count - 1, count);
    } else {
        add_victims(task, 0, *task->stage == ALL_VICTIMS ? count : count - 1);
    }
}

static void free_task(struct task *task)
{
    open_gate(task);
    clear_jobs(task);
    vector_free(&task->jobs);
    preemption_plan_free(&task->plan);
    object_release(task->order.preemptor);
    list_remove(&task->executor->tasks, &task->link);
    free(task);
}

static void finish(struct task *task)
{
    struct queue *queue = &task->executor->scheduler->queue;
    struct preemption_order order = task->order;
    bool failed = task->failed;
    const struct queue_entry *entry = queue_find(queue, order.preemptor);
    /* Upstream forgets what would have woken the preemptor while it was gated. */
    bool was_held_back = queue->host.config->corrects_all_hints && entry && entry->gate;

    open_gate(task);
    if ((failed || was_held_back) && !order.done)
        queue_activate(queue, order.preemptor);
    queue_gates_opened(queue);
    free_task(task);
    if (order.done)
        order.done(order.context, !failed);
}

static void advance(struct task *task)
{
    struct scheduler *scheduler = task->executor->scheduler;
    struct clock *clock = scheduler->host.clock;

    for (; *task->stage != FINISHED; task->stage++) {
        plan_stage(task);
        task->unfinished_jobs = task->jobs.count;
        FOR_EACH (job, task->jobs) {
            job->timer = (struct timer){job_call_ended, job};
            if (job->calls_left)
                scheduler_call(scheduler, &job->timer);
            else
                timer_set(clock, &job->timer, clock->now_ns + scheduler->config->costs.watch_ns);
        }
        if (task->jobs.count)
            return;
    }
    finish(task);
}

static void drop_ending_victims(struct preemption_plan *plan)
{
    size_t kept = 0;

    FOR_EACH (victim, *plan) {
        if (pod_is_terminating(victim->pod))
            object_release(victim->pod);
        else
            plan->items[kept++] = *victim;
    }
    plan->count = kept;
}

void executor_start(struct executor *executor, const struct preemption_order *order)
{
    struct task *task = NEW(struct task);

    *task =
        (struct task){executor, .order = *order, .plan = *order->plan, .stage = synchronous_stages};
    *order->plan = (struct preemption_plan){0};
    object_retain(order->preemptor);
    list_append(&executor->tasks, &task->link);
    if (features_of_task(task)->spares_ending_victims)
        drop_ending_victims(&task->plan);
    if (!order->done && !task->plan.count) {
        free_task(task);
        return;
    }
    if (!order->done) {
        task->stage = executor->scheduler->config->features.queue.wakes_by_probe
                          ? ideal_stages
                          : asynchronous_stages;
        close_gate(task);
    }
    advance(task);
}

void executor_forget_pod(struct executor *executor, const struct pod *pod)
{
    map_remove(&executor->preempted, pod->meta.uid);
}

void executor_free(struct executor *executor)
{
    LIST_FOR_EACH (link, executor->tasks)
        free_task(CONTAINER_OF(link, struct task, link));
    map_free(&executor->gating);
    map_free(&executor->preempted);
}
