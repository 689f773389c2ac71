#include "core/loop/decision.h"

#include "core/framework/diagnosis.h"
#include "core/framework/explanation.h"
#include "core/loop/scheduler_state.h"
#include "core/placement/cause.h"

void decision_begin(struct scheduler *scheduler, struct decision *decision,
                    struct queue_entry *entry)
{
    struct explanation *explanation = scheduler->host.explanation;

    text_clear(&decision->message);
    preemption_plan_clear(&decision->plan);
    *decision = (struct decision){
        .entry = entry,
        .record = {.start_ns = scheduler->host.clock->now_ns,
                   .algorithm_ns = scheduler->config->costs.attempt_ns,
                   .woken_by = entry->woken_by},
        .message = decision->message,
        .nomination = KEEP_NOMINATION,
        .plan = decision->plan,
    };
    if (explanation && explanation_wants_attempt(explanation, scheduler->host.catalog, entry->pod))
        decision->explanation = explanation;
}

void decision_charge(struct scheduler *scheduler, struct decision *decision)
{
    const struct cost_model *costs = &scheduler->config->costs;
    struct work *work = &scheduler->attempt.work;
    struct attempt_record *record = &decision->record;
    int64_t cost_ns = time_charge_ns(record->algorithm_ns, work->nodes_filtered, costs->filter_ns);

    cost_ns = time_charge_ns(cost_ns, work->nodes_scored, costs->score_ns);
    cost_ns = time_charge_ns(cost_ns, work->nodes_counted, costs->topology_ns);
    cost_ns = time_charge_ns(cost_ns, work->empty_dry_runs, costs->dry_run_empty_ns);
    record->algorithm_ns = time_charge_ns(cost_ns, work->dry_runs, costs->dry_run_ns);
    record->nodes_filtered += (int32_t)work->nodes_filtered;
    record->nodes_scored += (int32_t)work->nodes_scored;
    record->nodes_dry_run += (int32_t)(work->empty_dry_runs + work->dry_runs);
    *work = (struct work){0};
}

void decision_refuse(struct decision *decision, enum attempt_result result, plugin_mask rejectors)
{
    decision->record.result = result;
    decision->rejectors = rejectors;
    decision->nomination = SYMBOL_EMPTY;
    text_clear(&decision->message);
    preemption_plan_clear(&decision->plan);
}

static void take_diagnosis(struct decision *decision, const struct attempt *attempt)
{
    text_clear(&decision->message);
    text_append_bytes(&decision->message, attempt->message.items, attempt->message.count);
    decision->record.result = RESULT_UNSCHEDULABLE;
    decision->rejectors = attempt->rejectors;
    decision->nomination = attempt->nomination;
}

/* Returns false if a plugin has met an error, which the decision then is. */
static bool conclude(struct decision *decision, const struct attempt *attempt, bool has_node)
{
    const struct profile *profile = attempt->profile;
    struct text error = {0};

    decision->pending = 0;
    for (plugin_mask rest = profile->concluders; rest; rest &= rest - 1) {
        const struct plugin_instance *instance = profile_first_of(profile, rest);
        enum status status =
            instance->plugin->conclude(instance->self, attempt->pod, has_node, &error);

        if (status == STATUS_ERROR) {
            decision_refuse(decision, RESULT_ERROR, 0);
            text_append(&decision->message, text_string(&error));
            text_free(&error);
            return false;
        }
        decision->pending |= status == STATUS_PENDING ? plugin_bit(instance) : 0;
    }
    return true;
}

bool decision_place(struct scheduler *scheduler, struct decision *decision)
{
    struct attempt *attempt = &scheduler->attempt;
    struct cycle *cycle = &scheduler->cycle;
    /*
     * A gang's member is placed again while victims are chosen: the first time is the one to tell.
     */
    struct explanation *explanation =
        decision->explanation && !decision->explanation->nodes.count ? decision->explanation : NULL;

    if (!scheduler->cache.node_count) {
        decision_refuse(decision, RESULT_UNSCHEDULABLE, 0);
        text_append(&decision->message, "no nodes available to schedule pods");
        return false;
    }

    bool admitted = attempt_begin(attempt, decision->entry->profile, decision->entry->pod);
    bool recalled = admitted && !explanation && failure_memo_recall(&scheduler->failures, attempt);
    bool fits = admitted && !recalled && attempt_search(attempt, &cycle->cursor);

    /* As a search of every node would leave it, after some have gone. */
    if (recalled)
        cycle->cursor %= scheduler->cache.node_count;
    if (explanation)
        explanation_add_nodes(explanation, attempt);
    if (fits) {
        attempt->explanation = explanation;
        decision->record.result = RESULT_SCHEDULED;
        decision->record.node =
            scheduler->cache.nodes.items[attempt_choose(attempt, &cycle->ties)].name;
        attempt->explanation = NULL;
        if (explanation)
            explanation_add_devices(explanation, attempt,
                                    cache_slot(&scheduler->cache, decision->record.node));
    } else if (attempt->pre_filter_status == STATUS_ERROR) {
        decision_refuse(decision, RESULT_ERROR, 0);
        text_append(&decision->message, text_string(&attempt->message));
    } else {
        if (!recalled) {
            attempt_diagnose(attempt);
            failure_memo_keep(&scheduler->failures, attempt);
        }
        take_diagnosis(decision, attempt);
    }
    fits &= conclude(decision, attempt, fits);
    decision_charge(scheduler, decision);
    return fits;
}

void decision_post_filter(struct scheduler *scheduler, struct decision *decision)
{
    struct attempt *attempt = &scheduler->attempt;
    size_t before_remarks = attempt->message.count;

    if (!decision->rejectors)
        return;
    FOR_EACH (instance, attempt->profile->points[POINT_POST_FILTER]) {
        enum status status = (*instance)->plugin->post_filter((*instance)->self, attempt);

        decision->record.tried_preemption |= status != STATUS_SKIP;
        /* Upstream drops what earlier plugins said once one has succeeded. */
        if (status == STATUS_SUCCESS)
            attempt->message.count = before_remarks;
        if (status != STATUS_UNSCHEDULABLE && status != STATUS_SKIP)
            break;
    }
    take_diagnosis(decision, attempt);
    FOR_EACH (victim, attempt->plan)
        preemption_plan_add(&decision->plan, *victim);
    decision_charge(scheduler, decision);
}

static struct attempt_record completed_record(const struct decision *decision)
{
    struct attempt_record record = decision->record;

    record.pod = decision->entry->pod;
    if (record.result == RESULT_SCHEDULED)
        return record;
    record.node = decision->nomination == KEEP_NOMINATION ? SYMBOL_EMPTY : decision->nomination;
    record.rejectors = profile_rejector_names(decision->entry->profile, decision->rejectors);
    record.message = text_string(&decision->message);
    record.message_hash = hash_bytes(record.message, decision->message.count);
    return record;
}

static void explain_cause(struct scheduler *scheduler, const struct decision *decision)
{
    struct placement placement = scheduler_placement(scheduler);
    struct survey survey = {0};
    struct text cause = {0};

    placement_tell_cause(&placement, decision->entry->pod, &survey, &cause);
    if (!decision->plan.count)
        placement_tell_preemption(&placement, &survey, &cause);
    /* A pod that fits was refused for its gang, as the message says. */
    if (!survey.feasible)
        decision->explanation->cause =
            arena_copy_string(&decision->explanation->arena, cause.items, cause.count - 1);
    text_free(&cause);
    survey_free(&survey);
    placement_free(&placement);
}

void decision_explain(struct scheduler *scheduler, struct decision *decision)
{
    if (!decision->explanation)
        return;

    struct attempt_record record = completed_record(decision);

    explanation_conclude(decision->explanation, scheduler->host.catalog, &record, &decision->plan);
    if (record.result == RESULT_UNSCHEDULABLE)
        explain_cause(scheduler, decision);
    decision->explanation = NULL;
}

void decision_record(struct scheduler *scheduler, struct decision *decision)
{
    decision->record = completed_record(decision);
    recorder_emit(scheduler->host.recorder,
                  &(struct record){RECORD_ATTEMPT, scheduler->host.clock->now_ns,
                                   .attempt = decision->record});
}

struct status_patch decision_fail(struct scheduler *scheduler, struct decision *decision)
{
    struct queue_entry *entry = decision->entry;
    const struct pod *pod = entry->pod;

    decision_record(scheduler, decision);
    decision->entry = NULL;
    if (entry->gone) {
        queue_release(&scheduler->queue, entry);
        return (struct status_patch){0};
    }

    struct status_patch patch = {NULL, decision->record.message_hash | 1, decision->nomination};

    if (patch.failure != pod->failure ||
        (patch.nomination != KEEP_NOMINATION && patch.nomination != pod->nominated_node))
        patch.pod = object_retain(pod);
    entry->pending = decision->pending & decision->rejectors;
    queue_fail(&scheduler->queue, entry, decision->rejectors, decision->nomination);
    if (decision->retries_at_once && !gang_shortfall(gangs_of(&scheduler->gangs, pod->shape)))
        queue_activate(&scheduler->queue, pod);
    return patch;
}

void status_patch_apply(struct scheduler *scheduler, struct status_patch *patch)
{
    const struct api_client *client = scheduler->host.client;

    client->patch_status(client->context, patch->pod, patch->failure, patch->nomination);
    object_release(patch->pod);
    patch->pod = NULL;
}

void decision_free(struct decision *decision)
{
    text_free(&decision->message);
    preemption_plan_free(&decision->plan);
}
