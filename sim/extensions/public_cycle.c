/* The functions of include/schedsim/plugin.h that keep state, or act on the scheduler. */
#include <stdarg.h>
#include <stdio.h>

#include "core/preemption/pod_evaluator.h"
#include "sim/extensions/loaded_plugin.h"

void *schedsim_state(schedsim *run)
{
    return run->state;
}

enum schedsim_verdict schedsim_refuse(schedsim *run, enum schedsim_verdict code, const char *format,
                                      ...)
{
    va_list arguments;
    char *reason;

    text_clear(&run->reason);
    va_start(arguments, format);
    if (vasprintf(&reason, format, arguments) >= 0) {
        text_append(&run->reason, reason);
        free(reason);
    }
    va_end(arguments);
    return run->refusal = code;
}

void *schedsim_new_cycle_state(schedsim *run, size_t size)
{
    if (run->call.type != CALL_PREPARES)
        return NULL;
    free(run->cycle.state);
    run->cycle.uid = run->call.pod->meta.uid;
    return run->cycle.state = memory_zeroed(1, MAX(size, 1));
}

void *schedsim_cycle_state(schedsim *run)
{
    const struct pod *pod = run->call.pod;

    if (pod && pod_is_assigned(pod))
        return map_get(&run->binding_states, pod->meta.uid);
    return pod && pod->meta.uid == run->cycle.uid ? run->cycle.state : NULL;
}

/* The cache's version of a victim, or NULL if it is on no node. */
static const struct pod *placed_pod(const schedsim *run, const schedsim_object *victim)
{
    const struct pod *pod = if_kind(victim, KIND_POD);

    return pod ? cache_pod(run->handle.cache, pod->meta.uid) : NULL;
}

static bool is_listed(const struct pod_list *pods, const struct pod *pod)
{
    FOR_EACH (listed, *pods) {
        if (*listed == pod)
            return true;
    }
    return false;
}

bool schedsim_fits_without(schedsim *run, const schedsim_object *node,
                           const schedsim_object *const *victims, size_t count)
{
    struct attempt *attempt = run->call.failed_attempt;
    node_slot slot = slot_of(run, node);
    struct pod_list removed = {0};

    if (!attempt || slot == NO_SLOT || !attempt_may_filter(attempt, slot))
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct pod *victim = placed_pod(run, victims[i]);

        if (victim && victim->node == as_node(node)->name && !is_listed(&removed, victim)) {
            attempt_try_pod(attempt, slot, victim, -1);
            vector_push(&removed, victim);
        }
    }

    verdict before = attempt->verdicts.items[slot];
    bool fits = !attempt_filter_node(attempt, slot);

    attempt->verdicts.items[slot] = before;
    attempt->work.nodes_filtered++;
    while (removed.count)
        attempt_try_pod(attempt, slot, vector_pop(&removed), 1);
    vector_free(&removed);
    return fits;
}

bool schedsim_preempt(schedsim *run, const schedsim_object *node,
                      const schedsim_object *const *victims, size_t count)
{
    struct attempt *attempt = run->call.failed_attempt;

    if (!attempt || slot_of(run, node) == NO_SLOT || !count)
        return false;
    preemption_plan_clear(&attempt->plan);
    for (size_t i = 0; i < count; i++) {
        if (!placed_pod(run, victims[i])) {
            preemption_plan_clear(&attempt->plan);
            return false;
        }
        preemption_plan_add(&attempt->plan, (struct victim){as_pod(victims[i])});
    }
    victims_charge_budgets(run->handle.evaluator->runner.rules, attempt->plan.items, count);
    attempt->nomination = as_node(node)->name;
    return true;
}

bool schedsim_is_preempting(schedsim *run, const schedsim_object *pod)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    return known && run->handle.loop->is_preempting_for(run->handle.scheduler, known);
}

static bool may_act_on(const schedsim *run, const schedsim_object *pod)
{
    return run->call.type == CALL_ACTS && if_kind(pod, KIND_POD);
}

bool schedsim_activate(schedsim *run, const schedsim_object *pod)
{
    if (!may_act_on(run, pod))
        return false;
    run->handle.loop->activate(run->handle.scheduler, as_pod(pod));
    return true;
}

bool schedsim_allow(schedsim *run, const schedsim_object *pod)
{
    return may_act_on(run, pod) &&
           run->handle.loop->allow_waiting(run->handle.scheduler, as_pod(pod), &run->plugin);
}

bool schedsim_reject(schedsim *run, const schedsim_object *pod, const char *reason)
{
    return may_act_on(run, pod) &&
           run->handle.loop->reject_waiting(run->handle.scheduler, as_pod(pod), &run->plugin,
                                            reason ? reason : run->loaded->name);
}
