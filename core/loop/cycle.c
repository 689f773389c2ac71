#include "core/loop/cycle.h"

#include "core/loop/gang/group_attempt.h"
#include "core/loop/scheduler_state.h"

static struct clock *clock_of(const struct cycle *cycle)
{
    return cycle->scheduler->host.clock;
}

void cycle_wake(void *context)
{
    struct cycle *cycle = context;

    if (cycle->stage != CYCLE_IDLE)
        return;
    cycle->stage = CYCLE_POPPING;
    cycle->awake_since_ns = clock_of(cycle)->now_ns;
    timer_set(clock_of(cycle), &cycle->timer, cycle->scheduler->queue.locked_until_ns);
}

static void add_decision(struct cycle *cycle, struct queue_entry *entry)
{
    vector_extend(&cycle->decisions, cycle->decided + 1);
    decision_begin(cycle->scheduler, &cycle->decisions.items[cycle->decided++], entry);
}

static void decide_for_gang(struct cycle *cycle, struct queue_entry *popped)
{
    struct scheduler *scheduler = cycle->scheduler;
    struct entry_list members = {0};

    group_list_waiters(scheduler, popped, &members);
    FOR_EACH (member, members) {
        if (*member != popped)
            queue_take(&scheduler->queue, *member);
        add_decision(cycle, *member);
    }
    vector_free(&members);
    group_decide(scheduler, cycle->decisions.items, cycle->decided);
}

/* Returns what that costs. */
static int64_t decide(struct cycle *cycle, struct queue_entry *popped)
{
    struct scheduler *scheduler = cycle->scheduler;
    int64_t cost_ns = 0;

    cycle->decided = 0;
    cycle->acted_on = 0;
    if (group_needs_one_cycle(scheduler, popped->pod)) {
        decide_for_gang(cycle, popped);
    } else {
        add_decision(cycle, popped);
        if (!decision_place(scheduler, &cycle->decisions.items[0]))
            decision_post_filter(scheduler, &cycle->decisions.items[0]);
    }
    for (size_t i = 0; i < cycle->decided; i++) {
        decision_explain(scheduler, &cycle->decisions.items[i]);
        cost_ns = time_sum_ns(cost_ns, cycle->decisions.items[i].record.algorithm_ns);
    }
    return cost_ns;
}

static void start_next(struct cycle *cycle)
{
    struct queue *queue = &cycle->scheduler->queue;
    struct clock *clock = clock_of(cycle);
    struct queue_entry *entry;

    cycle->stage = CYCLE_POPPING;
    if (queue->locked_until_ns > clock->now_ns) {
        timer_set(clock, &cycle->timer, queue->locked_until_ns);
        return;
    }
    while ((entry = queue_pop(queue)) && pod_is_terminating(entry->pod))
        queue_drop(queue, entry);
    if (!entry) {
        cycle->stage = CYCLE_IDLE;
        return;
    }
    cycle->stage = CYCLE_COMPUTING;
    cycle->busy_since_ns = clock->now_ns;
    timer_set(clock, &cycle->timer, clock->now_ns + decide(cycle, entry));
}

static void victims_deleted(void *context, bool succeeded)
{
    struct cycle *cycle = context;

    if (!succeeded)
        cycle->decisions.items[cycle->acted_on].nomination = KEEP_NOMINATION;
    timer_set(clock_of(cycle), &cycle->timer, clock_of(cycle)->now_ns);
}

/* Returns whether the loop must wait for the victims' calls. */
static bool start_preemption(struct cycle *cycle, struct decision *decision)
{
    bool waits = !cycle->scheduler->config->features.async_preemption;

    executor_start(&cycle->scheduler->executor,
                   &(struct preemption_order){decision->entry->pod, decision->preempts_for_gang,
                                              decision->nomination, &decision->plan,
                                              waits ? victims_deleted : NULL, cycle});
    return waits;
}

static void patch_or_go_on(struct cycle *cycle)
{
    if (cycle->patched < cycle->patches.count) {
        cycle->stage = CYCLE_PATCHING;
        scheduler_call(cycle->scheduler, &cycle->timer);
        return;
    }
    cycle->patched = 0;
    cycle->patches.count = 0;
    cycle->busy_ns += clock_of(cycle)->now_ns - cycle->busy_since_ns;
    start_next(cycle);
}

static void start_bindings(struct cycle *cycle)
{
    for (size_t i = 0; i < cycle->decided; i++) {
        if (cycle->decisions.items[i].record.result == RESULT_SCHEDULED)
            bindings_start(&cycle->scheduler->bindings, &cycle->decisions.items[i]);
    }
}

static void handle_failures(struct cycle *cycle)
{
    struct scheduler *scheduler = cycle->scheduler;

    while (cycle->acted_on < cycle->decided) {
        struct decision *decision = &cycle->decisions.items[cycle->acted_on];

        if (decision->plan.count && start_preemption(cycle, decision)) {
            cycle->stage = CYCLE_PREEMPTING;
            return;
        }
        cycle->acted_on++;
        if (decision->record.result == RESULT_SCHEDULED)
            continue;

        struct status_patch patch = decision_fail(scheduler, decision);

        if (patch.pod)
            vector_push(&cycle->patches, patch);
    }
    if (scheduler->queue.host.probe_plan)
        probe_plan_failures_handled(&scheduler->probe_plan);
    patch_or_go_on(cycle);
}

static void on_timer(void *context)
{
    struct cycle *cycle = context;

    if (cycle->stage == CYCLE_POPPING) {
        start_next(cycle);
    } else if (cycle->stage == CYCLE_PATCHING) {
        status_patch_apply(cycle->scheduler, &cycle->patches.items[cycle->patched++]);
        patch_or_go_on(cycle);
    } else {
        if (cycle->stage == CYCLE_COMPUTING)
            start_bindings(cycle);
        handle_failures(cycle);
    }
}

void cycle_init(struct cycle *cycle, struct scheduler *scheduler)
{
    *cycle = (struct cycle){scheduler, .timer = {on_timer, cycle},
                            .ties = random_stream(scheduler->config->seed, "score ties")};
}

int64_t cycle_busy_ns(const struct cycle *cycle)
{
    return cycle->busy_ns +
           (cycle->stage > CYCLE_POPPING ? clock_of(cycle)->now_ns - cycle->busy_since_ns : 0);
}

void cycle_free(struct cycle *cycle)
{
    FOR_EACH (decision, cycle->decisions)
        decision_free(decision);
    vector_free(&cycle->decisions);
    FOR_EACH (patch, cycle->patches)
        object_release(patch->pod);
    vector_free(&cycle->patches);
}
