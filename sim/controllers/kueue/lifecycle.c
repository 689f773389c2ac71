#include "sim/controllers/kueue/lifecycle.h"

#include "sim/controllers/kueue/explain.h"
#include "sim/controllers/kueue/history.h"
#include "sim/controllers/kueue/queues.h"
#include "sim/controllers/kueue/workloads.h"
#include "sim/values/scalar.h"

/* Why a workload gave up its quota, as the table `admissions` says it. */
static const char preempted[] = "preempted";
static const char timed_out[] = "timeout";

static int64_t now_ns(const struct queued *workload)
{
    return world_now_ns(workload->kueue->world);
}

static void set_timer(struct queued *workload, int64_t after_ns, bool background)
{
    struct clock *clock = workload->kueue->world->clock;

    timer_cancel(clock, &workload->timer);
    workload->timer.background = background;
    if (after_ns != NEVER)
        timer_set(clock, &workload->timer, now_ns(workload) + after_ns);
}

/* Timeouts can repeat for ever, so only the first that a user asked for keeps a run going. */
static void set_readiness_timer(struct queued *workload, int64_t after_ns)
{
    const struct kueue *kueue = workload->kueue;
    bool repeats = workload->has_controller ? kueue->timeouts : workload->timeouts;

    set_timer(workload, kueue->world->model.kubelet ? after_ns : NEVER,
              repeats || !kueue->settings.pods_ready.is_written);
}

static void follow_readiness(struct queued *workload)
{
    bool is_ready = workload->integration->is_ready(workload);

    if (is_ready == workload->is_ready)
        return;
    workload->is_ready = is_ready;
    workload->kueue->unready += is_ready ? -1 : 1;
    set_readiness_timer(workload,
                        is_ready ? NEVER : workload->kueue->settings.pods_ready.recovery_ns);
}

static void end_hold(struct queued *workload, enum hold_outcome outcome)
{
    if (!workload->hold)
        return;
    LIST_FOR_EACH (link, workload->members)
        member_at(link)->entry->hold = NULL;
    hold_end(api_holds(workload->kueue->world->api), workload->hold, outcome);
    workload->hold = NULL;
}

static void update_hold(void *context)
{
    struct queued *workload = context;
    struct hold *hold = workload->hold;
    int64_t pods = workload->gated;

    for (size_t i = 0; i < workload->sets.count && !workload->gated; i++)
        pods += workload->sets.items[i].spec.count;
    hold_set_pods(hold, pods);
    hold->gated.count = 0;
    LIST_FOR_EACH (link, workload->members) {
        struct pod_entry *entry = member_at(link)->entry;

        if (member_at(link)->gated) {
            vector_push(&hold->gated, entry->pod->meta.uid);
            entry->hold = hold;
        }
    }
    workload_explain(workload, &hold->barrier);
}

void workload_review_hold(struct queued *workload)
{
    if (queued_holds_quota(workload))
        return;
    if (!workload->hold) {
        workload->hold = hold_begin(api_holds(workload->kueue->world->api), workload->key.namespace,
                                    workload->integration->kind, workload->key.name);
        workload->hold->since_ns = workload->queued_ns;
        workload->hold->explain = update_hold;
        workload->hold->context = workload;
    }
    update_hold(workload);
}

static void count_usage(struct queued *workload)
{
    struct kueue *kueue = workload->kueue;

    history_advance(workload->queue);
    quota_use(&workload->queue->node, &workload->usage, -1);
    workload->usage.count = 0;
    FOR_EACH (set, workload->sets) {
        FOR_EACH (assigned, set->flavors)
            amounts_add(
                &workload->usage,
                (struct amount){quota_tree_slot(&kueue->tree, assigned->value, assigned->key),
                                pod_set_amount(kueue, &set->spec, assigned->key)});
    }
    quota_use(&workload->queue->node, &workload->usage, 1);
}

void workload_take_quota(struct queued *workload, struct queue_state *queue, int64_t at_ns)
{
    struct kueue *kueue = workload->kueue;

    workload->state = QUEUED_ADMITTED;
    workload->queue = queue;
    workload->admitted_ns = at_ns;
    workload->is_ready = false;
    workload->is_stale = false;
    workload->borrowed = false;
    kueue->unready++;
    list_append(&queue->admitted, &workload->in_queue);
    count_usage(workload);
    FOR_EACH (amount, workload->usage)
        workload->borrowed |= quota_borrows_with(&queue->node, amount->slot, 0);
    set_readiness_timer(workload, kueue->settings.pods_ready.timeout_ns);
    workload->integration->enforce(workload);
    follow_readiness(workload);
    if (workload->key.type == QUEUED_RECORD)
        set_timer(workload, workload->record->duration_ns, false);
}

void workload_admit(struct queued *workload, const struct assignment *assignment)
{
    struct kueue *kueue = workload->kueue;

    FOR_EACH (choice, assignment->choices)
        pod_set_take_flavor(kueue, &workload->sets.items[choice->pod_set], choice->group,
                            choice->flavor);
    kueue->admissions++;
    kueue->waited_ns += (double)(now_ns(workload) - workload->queued_ns);
    cluster_queue_remove(workload);
    end_hold(workload, HOLD_ADMITTED);
    workload_take_quota(workload, workload->queue, now_ns(workload));
}

static void evict(struct queued *workload, const char *why)
{
    workload->state = QUEUED_EVICTED;
    workload->eviction = why;
    workload->evicted_ns = now_ns(workload);
    set_timer(workload, NEVER, false);
    LIST_FOR_EACH (link, workload->members) {
        struct pod_entry *entry = member_at(link)->entry;
        struct pod_set_spec alone = pod_set_of_shape(entry->pod->shape, 1);

        if (member_at(link)->leaving || member_at(link)->gated)
            continue;
        if (entry->pod->start_ns < now_ns(workload))
            workload->lost_gpu_seconds +=
                (double)pod_set_amount(workload->kueue, &alone, SYMBOL_GPU) / THOUSANDTHS *
                (double)(now_ns(workload) - entry->pod->start_ns) / SECOND_NS;

        struct pod *next = object_clone(entry->pod);

        /* Kueue sets no such condition, but the pod's fate and its resubmission go by it. */
        next->disruption = why == preempted ? DISRUPTION_PREEMPTED : DISRUPTION_EVICTED;
        api_update_pod(workload->kueue->world->api, entry, next);
    }
    workload->integration->enforce(workload);
    workload_mark(workload);
}

void workload_record_victims(struct queued *workload, const struct pod *pod)
{
    const struct world *world = workload->kueue->world;
    struct pod *stand_in = NULL;

    if (!pod && workload->victims.count) {
        struct pod_shape draft = shape_draft(workload->key.namespace);

        pod = stand_in = pod_new(workload->key.name, shape_intern(world->catalog, &draft));
        stand_in->meta.uid = workload->uid;
    }
    FOR_EACH (victim, workload->victims) {
        struct record record = {RECORD_PREEMPTION, now_ns(workload),
                                .preemption = {pod, victim->pod, victim->pod->node,
                                               .for_quota = true,
                                               .ago_ns = now_ns(workload) - victim->at_ns}};

        recorder_emit(world->recorder, &record);
        object_release(victim->pod);
    }
    workload->victims.count = 0;
    object_release(stand_in);
}

bool workload_preempt(struct queued *victim, struct queued *preemptor)
{
    if (victim->state == QUEUED_EVICTED)
        return false;
    LIST_FOR_EACH (link, victim->members) {
        const struct member *member = member_at(link);

        if (!member->leaving && !member->gated)
            vector_push(&preemptor->victims,
                        (struct victim_pod){object_retain(member->entry->pod), now_ns(victim)});
    }
    if (preemptor->gated)
        workload_record_victims(preemptor, member_at(preemptor->members.last)->entry->pod);
    workload_write_name(preemptor, &victim->preempted_by);
    victim->kueue->preemptions++;
    evict(victim, preempted);
    return true;
}

static void release_quota(struct queued *workload)
{
    struct queue_state *queue = workload->queue;

    history_add_admission(workload, workload->eviction ? workload->eviction : "finished");
    FOR_EACH (set, workload->sets)
        set->flavors = (struct labels){0};
    count_usage(workload);
    list_remove(&queue->admitted, &workload->in_queue);
    workload->kueue->unready -= !workload->is_ready;
    workload->state = QUEUED_FORMING;
    workload->queued_ns = now_ns(workload);
    workload->eviction = NULL;
    workload->lost_gpu_seconds = 0;
    workload->sets.count = 0;
    text_clear(&workload->preempted_by);
    cluster_queue_retry(queue);
}

static void release_spare_pods(struct queued *workload)
{
    bool any = false;

    FOR_EACH (set, workload->sets) {
        any |= set->spare > 0;
        set->spec.count = MAX(set->spec.count - set->spare, 0);
        set->spare = 0;
    }
    if (any) {
        count_usage(workload);
        cluster_queue_retry(workload->queue);
    }
}

static void back_off(struct queued *workload)
{
    const struct pods_ready_settings *settings = &workload->kueue->settings.pods_ready;
    int64_t wait_ns = settings->first_backoff_ns;

    for (int64_t i = 1; i < workload->timeouts && wait_ns && wait_ns < settings->longest_backoff_ns;
         i++)
        wait_ns *= 2;
    workload->state = QUEUED_BACKOFF;
    set_timer(workload, MIN(wait_ns, settings->longest_backoff_ns),
              workload->timeouts > 1 || !settings->is_written);
}

void workload_on_timer(void *context)
{
    struct queued *workload = context;
    const struct pods_ready_settings *settings = &workload->kueue->settings.pods_ready;

    workload_mark(workload);
    if (workload->state == QUEUED_BACKOFF) {
        workload->state = QUEUED_FORMING;
    } else if (workload->key.type == QUEUED_RECORD) {
        workload->succeeded = 1;
    } else {
        workload->deactivated |= ++workload->timeouts > settings->most_requeues;
        workload->order_ns = settings->keeps_creation_time ? workload->order_ns : now_ns(workload);
        workload->kueue->timeouts++;
        evict(workload, timed_out);
    }
}

void workload_take_priority(struct queued *workload)
{
    const struct world *world = workload->kueue->world;
    const struct workload_priority_class *class =
        api_get(world->api, KIND_WORKLOAD_PRIORITY_CLASS, SYMBOL_EMPTY,
                world_text(world, workload->priority_class));

    if (workload->record && workload->record->has_priority)
        workload->priority = workload->record->priority;
    else if (class)
        workload->priority = class->value;
}

static bool sets_equal(const struct pod_sets *a, const struct pod_sets *b)
{
    for (size_t i = 0; i < MIN(a->count, b->count); i++) {
        if (memcmp(&a->items[i].spec, &b->items[i].spec, sizeof a->items[i].spec) != 0)
            return false;
    }
    return a->count == b->count;
}

/* Puts a workload without quota where it now belongs. One that is unchanged keeps its line. */
static void place(struct queued *workload)
{
    struct pod_sets sets = {0};
    int32_t old_priority = workload->priority;
    bool is_whole = workload->integration->read(workload, &sets);
    struct queue_state *queue = is_whole ? cluster_queue_for(workload, NULL) : NULL;

    workload_take_priority(workload);
    if (workload->state == QUEUED_WAITING && queue == workload->queue &&
        workload->priority == old_priority && sets_equal(&sets, &workload->sets)) {
        vector_free(&sets);
        return;
    }
    if (workload->state == QUEUED_WAITING)
        cluster_queue_remove(workload);
    vector_free(&workload->sets);
    workload->sets = sets;
    if (workload->state != QUEUED_BACKOFF)
        workload->state = queue ? QUEUED_WAITING : is_whole ? QUEUED_BLOCKED : QUEUED_FORMING;
    if (workload->state == QUEUED_WAITING)
        cluster_queue_push(queue, workload);
    vector_push(&workload->kueue->arrived, workload);
}

static void end(struct queued *workload)
{
    if (queued_holds_quota(workload))
        release_quota(workload);
    if (workload->state == QUEUED_WAITING)
        cluster_queue_remove(workload);
    end_hold(workload, HOLD_WITHDRAWN);
    workload_record_victims(workload, NULL);
    workload_free(workload);
}

static const char *reason_to_evict(const struct queued *workload)
{
    if (workload->deactivated)
        return "deactivated";
    if (workload->is_stale)
        return "changed";
    return cluster_queue_drains(workload) ? "drained" : NULL;
}

void workload_reconcile(struct queued *workload)
{
    workload->is_marked = false;
    if (workload->integration->is_over(workload)) {
        end(workload);
        return;
    }
    workload->integration->enforce(workload);
    if (workload->state == QUEUED_ADMITTED && reason_to_evict(workload))
        evict(workload, reason_to_evict(workload));
    if (workload->state == QUEUED_ADMITTED) {
        release_spare_pods(workload);
        follow_readiness(workload);
    } else if (workload->state == QUEUED_EVICTED && workload->integration->has_stopped(workload)) {
        bool backs_off = workload->eviction == timed_out && !workload->deactivated;

        release_quota(workload);
        if (backs_off)
            back_off(workload);
    }
    if (!queued_holds_quota(workload))
        place(workload);
}
