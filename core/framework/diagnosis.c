#include "core/framework/diagnosis.h"

void verdict_describe(const struct attempt *attempt, verdict failure, unsigned reason,
                      struct text *text)
{
    const struct plugin_instance *instance = verdict_plugin(attempt, failure);

    if (instance->plugin->describe)
        instance->plugin->describe(instance->self, attempt->pod, reason, text);
    else
        text_append(text, instance->plugin->reasons[reason]);
}

void attempt_describe_narrowing(const struct attempt *attempt, struct text *text)
{
    text_append(text, "node(s) didn't satisfy plugin(s) [");
    profile_name_plugins(attempt->profile, attempt->narrowers, " ", text);
    text_append(text, "]");
}

void attempt_report(struct attempt *attempt, const struct verdict_tally *tally)
{
    FOR_EACH (known, *tally) {
        verdict reasons = known->nodes ? verdict_reasons(known->failure) : 0;

        while (reasons) {
            verdict_describe(attempt, known->failure, reasons_take(&reasons),
                             reason_list_begin(&attempt->reasons));
            reason_list_end(&attempt->reasons, known->nodes);
        }
    }
    reason_list_report(&attempt->reasons, attempt->cache->node_count, &attempt->message);
}

void attempt_read_tally(struct attempt *attempt, const struct verdict_tally *tally)
{
    attempt->rejectors = attempt->narrowers;
    attempt->resolvable_nodes = 0;
    FOR_EACH (known, *tally) {
        attempt->rejectors |=
            known->nodes ? plugin_bit(verdict_plugin(attempt, known->failure)) : 0;
        attempt->resolvable_nodes += known->failure & VERDICT_UNRESOLVABLE ? 0 : known->nodes;
    }
}

static void tally_searched_nodes(struct attempt *attempt)
{
    const node_slot *slots = attempt->searched->items;
    const verdict *verdicts = attempt->verdicts.items;
    size_t count = attempt->searched->count;

    attempt->tally.count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        verdict failure = verdicts[slots[first]];

        while (end < count && verdicts[slots[end]] == failure)
            end++;
        *verdict_tally_count(&attempt->tally, failure) += end - first;
    }
}

void attempt_find_rejectors(struct attempt *attempt)
{
    if (attempt->pre_filter_status == STATUS_SUCCESS) {
        tally_searched_nodes(attempt);
        attempt_read_tally(attempt, &attempt->tally);
    } else if (attempt->pre_filter_status == STATUS_UNSCHEDULABLE) {
        attempt->resolvable_nodes = attempt->cache->node_count;
    }
}

static void report_outright_rejection(struct attempt *attempt)
{
    char *reason = memory_copy_string(text_string(&attempt->message));

    text_clear(&attempt->message);
    message_begin(&attempt->message, attempt->cache->node_count);
    text_append(&attempt->message, reason);
    text_append(&attempt->message, ".");
    free(reason);
}

void attempt_diagnose(struct attempt *attempt)
{
    attempt_find_rejectors(attempt);
    if (attempt->pre_filter_status != STATUS_SUCCESS) {
        report_outright_rejection(attempt);
        return;
    }
    if (attempt->narrowers &&
        (attempt->profile->handle.config->features.messages_count_unnamed_nodes ||
         !attempt->tally.count)) {
        attempt_describe_narrowing(attempt, reason_list_begin(&attempt->reasons));
        reason_list_end(&attempt->reasons, attempt->cache->node_count - attempt->named.count);
    }
    attempt_report(attempt, &attempt->tally);
}
