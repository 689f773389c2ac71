#include "core/loop/binding.h"

#include <string.h>

#include "core/loop/scheduler_state.h"

#define LONGEST_PERMIT_WAIT_NS (15 * MINUTE_NS)

enum { MILLI = 1000 };

enum binding_stage { WAITING_AT_PERMIT, PRE_BINDING, BINDING, AWAITING_WATCH, REJECTED, PATCHING };

/* A plugin that has asked to wait at Permit. */
struct hold {
    const struct plugin_instance *holder;
    int64_t deadline_ns;
};

struct binding {
    struct bindings *bindings;
    struct list_link link;
    enum binding_stage stage;
    struct timer timer;
    struct decision decision;
    const struct profile *profile;
    const struct pod *assumed;
    int64_t assumed_ns;
    VECTOR(struct hold) holds; /* the first to time out comes first */
    size_t pre_bound;          /* how many PreBind plugins have passed */
    bool has_nominated;
    struct status_patch patch;
};

static struct scheduler *scheduler_of(const struct binding *binding)
{
    return binding->bindings->scheduler;
}

static void free_binding(struct binding *binding)
{
    list_remove(&binding->bindings->all, &binding->link);
    decision_free(&binding->decision);
    vector_free(&binding->holds);
    object_release(binding->assumed);
    object_release(binding->patch.pod);
    free(binding);
}

/* Makes the decision a failure, with the message that the plugin has appended to it. */
static void refuse(struct binding *binding, const struct plugin_instance *instance,
                   enum status status)
{
    struct decision *decision = &binding->decision;

    decision->record.result = status == STATUS_ERROR ? RESULT_ERROR : RESULT_UNSCHEDULABLE;
    decision->rejectors = status == STATUS_ERROR ? 0 : plugin_bit(instance);
    decision->pending = status == STATUS_PENDING ? decision->rejectors : 0;
    decision->nomination = SYMBOL_EMPTY;
    if (instance && !decision->message.count)
        text_printf(&decision->message, "refused by %s", instance->plugin->name);
}

static void unreserve(struct binding *binding)
{
    struct cache *cache = &scheduler_of(binding)->cache;
    const struct instance_list *reservers = &binding->profile->points[POINT_RESERVE];

    map_remove(&binding->bindings->by_uid, binding->assumed->meta.uid);
    if (cache_pod(cache, binding->assumed->meta.uid) == binding->assumed)
        cache_remove_pod(cache, binding->assumed->meta.uid);
    for (size_t i = reservers->count; i--;) {
        const struct plugin_instance *instance = reservers->items[i];

        if (instance->plugin->unreserve)
            instance->plugin->unreserve(instance->self, binding->assumed);
    }
}

static void fail(struct binding *binding)
{
    struct scheduler *scheduler = scheduler_of(binding);
    struct probe_plan *probe_plan = scheduler->queue.host.probe_plan;

    binding->stage = PATCHING;
    if (probe_plan)
        probe_plan_change_begins(probe_plan, binding->assumed, NULL, NEVER);
    unreserve(binding);
    queue_observe_room_freed(&scheduler->queue, binding->assumed, INT32_MAX);
    binding->patch = decision_fail(scheduler, &binding->decision);
    if (probe_plan)
        probe_plan_change_ends(probe_plan);
    if (binding->patch.pod)
        scheduler_call(scheduler, &binding->timer);
    else
        free_binding(binding);
}

/* The call that tells others where a pod that waits will go. Only its cost is modelled. */
static void nominate_once(struct binding *binding)
{
    struct scheduler *scheduler = scheduler_of(binding);

    if (scheduler->config->features.nominates_before_waiting && !binding->has_nominated)
        calls_make(&scheduler->calls, scheduler->host.clock->now_ns);
    binding->has_nominated = true;
}

static void pre_bind(struct binding *binding)
{
    struct scheduler *scheduler = scheduler_of(binding);
    const struct instance_list *plugins = &binding->profile->points[POINT_PRE_BIND];

    for (; binding->pre_bound < plugins->count; binding->pre_bound++) {
        const struct plugin_instance *instance = plugins->items[binding->pre_bound];
        int64_t retry_ns = SECOND_NS;
        enum status status = instance->plugin->pre_bind(instance->self, binding->assumed, &retry_ns,
                                                        &binding->decision.message);

        if (status == STATUS_WAIT) {
            nominate_once(binding);
            if (retry_ns == AFTER_AN_API_CALL)
                scheduler_call(scheduler, &binding->timer);
            else
                timer_set(scheduler->host.clock, &binding->timer,
                          scheduler->host.clock->now_ns + retry_ns);
            return;
        }
        if (status >= STATUS_UNSCHEDULABLE) {
            refuse(binding, instance, STATUS_ERROR);
            fail(binding);
            return;
        }
    }
    binding->stage = BINDING;
    scheduler_call(scheduler, &binding->timer);
}

static void bind(struct binding *binding)
{
    struct scheduler *scheduler = scheduler_of(binding);
    const struct instance_list *binders = &binding->profile->points[POINT_BIND];
    const struct plugin_instance *binder = NULL;
    enum status status = STATUS_SKIP;

    for (size_t i = 0; status == STATUS_SKIP && i < binders->count; i++) {
        binder = binders->items[i];
        status = binder->plugin->bind(binder->self, binding->assumed);
    }
    if (binder && status != STATUS_SUCCESS) {
        refuse(binding, binder, STATUS_ERROR);
        fail(binding);
        return;
    }
    binding->stage = AWAITING_WATCH;
    decision_record(scheduler, &binding->decision);
    queue_release(&scheduler->queue, binding->decision.entry);
    FOR_EACH (instance, binding->profile->points[POINT_POST_BIND])
        (*instance)->plugin->post_bind((*instance)->self, binding->assumed);
}

static void count_idle_capacity(const struct binding *binding)
{
    const struct pod_shape *shape = binding->assumed->shape;
    double seconds =
        (double)(scheduler_of(binding)->host.clock->now_ns - binding->assumed_ns) / SECOND_NS;

    binding->bindings->idle_cpu_seconds += seconds * (double)shape->requests.cpu_milli / MILLI;
    binding->bindings->idle_gpu_seconds +=
        seconds * ((double)resources_get(&shape->requests, SYMBOL_GPU) +
                   (double)shape->gpu_share_milli / MILLI);
}

/* The next stage runs from the timer, never inside the plugin that ended the wait. */
static void end_wait(struct binding *binding, enum binding_stage next)
{
    struct clock *clock = scheduler_of(binding)->host.clock;

    if (binding->stage == WAITING_AT_PERMIT)
        count_idle_capacity(binding);
    timer_cancel(clock, &binding->timer);
    binding->timer.background = false;
    binding->stage = next;
    timer_set(clock, &binding->timer, clock->now_ns);
}

static void pass_permit(struct binding *binding)
{
    struct queue *queue = &scheduler_of(binding)->queue;

    queue_leave_flight(queue, binding->decision.entry);
    queue_record_place(queue, binding->decision.entry, PLACE_BINDING, (struct cause){0});
}

static void reject(struct binding *binding, const struct plugin_instance *rejector,
                   const char *reason)
{
    text_printf(&binding->decision.message, "rejected at Permit: %s", reason);
    refuse(binding, rejector, STATUS_UNSCHEDULABLE);
    end_wait(binding, REJECTED);
    binding->bindings->rejected++;
}

static void on_timer(void *context)
{
    struct binding *binding = context;

    switch (binding->stage) {
    case WAITING_AT_PERMIT:
        reject(binding, binding->holds.items[0].holder, "timed out");
        break;
    case PRE_BINDING:
        pre_bind(binding);
        break;
    case BINDING:
        bind(binding);
        break;
    case REJECTED:
        binding->bindings->rejected--;
        fail(binding);
        break;
    case PATCHING:
        status_patch_apply(scheduler_of(binding), &binding->patch);
        free_binding(binding);
        break;
    case AWAITING_WATCH:
        break;
    }
}

static bool reserve(struct binding *binding)
{
    FOR_EACH (instance, binding->profile->points[POINT_RESERVE]) {
        const struct plugin *plugin = (*instance)->plugin;
        enum status status = plugin->reserve ? plugin->reserve((*instance)->self, binding->assumed,
                                                               &binding->decision.message)
                                             : STATUS_SUCCESS;

        if (status >= STATUS_UNSCHEDULABLE) {
            refuse(binding, *instance, status);
            return false;
        }
    }
    return true;
}

static int by_deadline(const void *a, const void *b)
{
    const struct hold *first = a;
    const struct hold *second = b;

    return first->deadline_ns == second->deadline_ns
               ? COMPARE(first->holder->index, second->holder->index)
               : COMPARE(first->deadline_ns, second->deadline_ns);
}

static void await_first_timeout(struct binding *binding)
{
    vector_sort(&binding->holds, by_deadline);
    timer_set(scheduler_of(binding)->host.clock, &binding->timer,
              binding->holds.items[0].deadline_ns);
}

static bool permit(struct binding *binding)
{
    FOR_EACH (instance, binding->profile->points[POINT_PERMIT]) {
        int64_t timeout_ns = LONGEST_PERMIT_WAIT_NS;
        enum status status = (*instance)->plugin->permit((*instance)->self, binding->assumed,
                                                         &timeout_ns, &binding->decision.message);

        if (status >= STATUS_UNSCHEDULABLE) {
            refuse(binding, *instance, status);
            return false;
        }
        if (status == STATUS_WAIT)
            vector_push(&binding->holds,
                        (struct hold){*instance, binding->assumed_ns +
                                                     MIN(timeout_ns, LONGEST_PERMIT_WAIT_NS)});
    }
    return true;
}

static struct binding *assume(struct bindings *bindings, const struct decision *decision)
{
    struct scheduler *scheduler = bindings->scheduler;
    struct binding *binding = NEW(struct binding);
    struct pod *assumed = object_clone(decision->entry->pod);

    assumed->node = decision->record.node;
    binding->bindings = bindings;
    binding->stage = PRE_BINDING;
    binding->timer = (struct timer){on_timer, binding};
    binding->decision = (struct decision){decision->entry, decision->record};
    binding->profile = decision->entry->profile;
    binding->assumed = assumed;
    binding->assumed_ns = scheduler->host.clock->now_ns;
    list_append(&bindings->all, &binding->link);
    map_put(&bindings->by_uid, assumed->meta.uid, binding);
    cache_put_pod(&scheduler->cache, assumed);
    nominator_set(&scheduler->queue.nominator, assumed, SYMBOL_EMPTY);
    return binding;
}

void bindings_start(struct bindings *bindings, struct decision *decision)
{
    struct scheduler *scheduler = bindings->scheduler;

    if (decision->entry->gone) {
        decision_refuse(decision, RESULT_ERROR, 0);
        text_append(&decision->message, "the pod was deleted or bound during the attempt");
        return;
    }

    struct binding *binding = assume(bindings, decision);

    if (!reserve(binding) || !permit(binding)) {
        unreserve(binding);
        decision_refuse(decision, binding->decision.record.result, binding->decision.rejectors);
        decision->pending = binding->decision.pending;
        text_append(&decision->message, text_string(&binding->decision.message));
        free_binding(binding);
        return;
    }
    if (binding->holds.count) {
        /* A gang that can never be whole times out for ever, which must not keep a run going. */
        binding->stage = WAITING_AT_PERMIT;
        binding->timer.background = true;
        nominate_once(binding);
        await_first_timeout(binding);
        queue_record_place(&scheduler->queue, decision->entry, PLACE_PERMIT, (struct cause){0});
    } else {
        pass_permit(binding);
        pre_bind(binding);
    }
}

static struct binding *waiting_binding(const struct bindings *bindings, const struct pod *pod)
{
    struct binding *binding = map_get(&bindings->by_uid, pod->meta.uid);

    return binding && binding->stage == WAITING_AT_PERMIT ? binding : NULL;
}

bool bindings_allow_waiting(struct bindings *bindings, const struct pod *pod,
                            const struct plugin *by)
{
    struct binding *binding = waiting_binding(bindings, pod);

    for (size_t i = 0; binding && i < binding->holds.count; i++) {
        if (binding->holds.items[i].holder->plugin != by)
            continue;
        vector_swap_remove(&binding->holds, i);
        if (binding->holds.count) {
            await_first_timeout(binding);
        } else {
            pass_permit(binding);
            end_wait(binding, PRE_BINDING);
        }
        return true;
    }
    return false;
}

bool bindings_reject_waiting(struct bindings *bindings, const struct pod *pod, const char *plugin,
                             const char *reason)
{
    struct binding *binding = waiting_binding(bindings, pod);

    if (!binding)
        return false;

    const struct plugin_instance *rejector = binding->holds.items[0].holder;

    for (size_t i = 0; plugin && i < binding->profile->instance_count; i++) {
        if (strcmp(binding->profile->instances[i].plugin->name, plugin) == 0)
            rejector = &binding->profile->instances[i];
    }
    reject(binding, rejector, reason);
    return true;
}

bool bindings_preempt(struct bindings *bindings, const struct pod *victim)
{
    struct binding *binding = map_get(&bindings->by_uid, victim->meta.uid);

    if (!bindings->scheduler->config->features.preempts_in_memory)
        return bindings_reject_waiting(bindings, victim, "DefaultPreemption", "preempted");
    if (!binding || (binding->stage != WAITING_AT_PERMIT && binding->stage != PRE_BINDING))
        return false;
    text_append(&binding->decision.message, "preempted before it was bound");
    refuse(binding, NULL, STATUS_ERROR);
    end_wait(binding, REJECTED);
    bindings->rejected++;
    return true;
}

int32_t bindings_count_rejected_siblings(const struct bindings *bindings, const struct pod *pod)
{
    int32_t count = 0;

    if (!bindings->rejected)
        return 0;
    LIST_FOR_EACH (link, bindings->all) {
        const struct binding *binding = CONTAINER_OF(link, struct binding, link);

        count += binding->stage == REJECTED && are_siblings(binding->assumed->shape, pod->shape);
    }
    return count;
}

int64_t bindings_confirm(struct bindings *bindings, const struct pod *pod)
{
    struct binding *binding = map_get(&bindings->by_uid, pod->meta.uid);

    if (!binding || binding->stage != AWAITING_WATCH)
        return NEVER;

    int64_t assumed_ns = binding->assumed_ns;

    map_remove(&bindings->by_uid, pod->meta.uid);
    free_binding(binding);
    return assumed_ns;
}

void bindings_finish(struct bindings *bindings)
{
    LIST_FOR_EACH (link, bindings->all) {
        struct binding *binding = CONTAINER_OF(link, struct binding, link);

        if (binding->stage == WAITING_AT_PERMIT)
            count_idle_capacity(binding);
        if (binding->stage != AWAITING_WATCH && binding->stage != PATCHING)
            decision_record(bindings->scheduler, &binding->decision);
    }
}

void bindings_free(struct bindings *bindings)
{
    LIST_FOR_EACH (link, bindings->all)
        free_binding(CONTAINER_OF(link, struct binding, link));
    map_free(&bindings->by_uid);
}
