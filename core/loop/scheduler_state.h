/* The scheduler's parts, for the files of core/loop that tie them together. */
#ifndef SCHEDSIM_CORE_LOOP_SCHEDULER_STATE_H
#define SCHEDSIM_CORE_LOOP_SCHEDULER_STATE_H

#include "core/framework/failure_memo.h"
#include "core/gpu/workload.h"
#include "core/loop/binding.h"
#include "core/loop/calls.h"
#include "core/loop/cycle.h"
#include "core/loop/preemption_executor.h"
#include "core/loop/scheduler.h"
#include "core/preemption/pod_evaluator.h"
#include "core/queue/probe_plan.h"

struct scheduler {
    const struct scheduler_config *config;
    struct scheduler_host host;

    struct cache cache;
    struct undo_log trials;
    struct cards cards;
    struct gpu_workload gpu_workload;
    struct gangs gangs;
    struct profile_list profiles;
    struct queue queue;
    struct probe_plan probe_plan;

    struct attempt attempt; /* serves every attempt and probe in turn */
    struct node_watch node_watch;
    struct failure_memo failures;
    struct cycle cycle;
    struct bindings bindings;
    struct calls calls;

    struct victim_rules victim_rules;
    struct pod_evaluator evaluator;
    struct executor executor;
};

/* Makes an API call, and sets the timer for when the server handles it. */
static inline void scheduler_call(struct scheduler *scheduler, struct timer *handled)
{
    struct clock *clock = scheduler->host.clock;

    timer_set(clock, handled, calls_make(&scheduler->calls, clock->now_ns));
}

#endif
