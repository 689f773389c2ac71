#include "core/framework/diagnosis.h"

#include <string.h>

void tally_add_verdict(struct tally *tally, verdict failure, size_t nodes)
{
    FOR_EACH (known, tally->verdicts) {
        if (known->failure == failure) {
            known->nodes += nodes;
            return;
        }
    }
    vector_push(&tally->verdicts, (struct verdict_count){failure, nodes});
}

void tally_add_reason(struct tally *tally, const char *reason, size_t nodes)
{
    FOR_EACH (known, tally->reasons) {
        if (strcmp(known->reason, reason) == 0) {
            known->nodes += nodes;
            return;
        }
    }
    if (nodes)
        vector_push(&tally->reasons, (struct reason_count){memory_copy_string(reason), nodes});
}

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

static void spell_out_verdicts(struct tally *tally, const struct attempt *attempt)
{
    struct text reason = {0};

    FOR_EACH (known, tally->verdicts) {
        for (verdict rest = known->failure & (VERDICT_UNRESOLVABLE - 1); rest; rest &= rest - 1) {
            text_clear(&reason);
            verdict_describe(attempt, known->failure, (unsigned)__builtin_ctz(rest), &reason);
            tally_add_reason(tally, text_string(&reason), known->nodes);
        }
    }
    text_free(&reason);
}

static int by_reason(const void *a, const void *b)
{
    return strcmp(((const struct reason_count *)a)->reason,
                  ((const struct reason_count *)b)->reason);
}

static void begin_report(struct attempt *attempt)
{
    text_printf(&attempt->message, "0/%zu nodes are available: ", attempt->cache->node_count);
}

void tally_report(struct tally *tally, struct attempt *attempt)
{
    spell_out_verdicts(tally, attempt);
    /* Upstream sorts the items as strings, counts included. */
    FOR_EACH (item, tally->reasons) {
        struct text counted = {0};

        text_printf(&counted, "%zu %s", item->nodes, item->reason);
        free(item->reason);
        item->reason = counted.items;
    }
    vector_sort(&tally->reasons, by_reason);
    begin_report(attempt);
    FOR_EACH (item, tally->reasons) {
        text_append(&attempt->message, item == tally->reasons.items ? "" : ", ");
        text_append(&attempt->message, item->reason);
        free(item->reason);
    }
    text_append(&attempt->message, ".");
    vector_free(&tally->reasons);
    vector_free(&tally->verdicts);
}

static void tally_searched_nodes(struct attempt *attempt, struct tally *tally)
{
    const node_slot *slots = attempt->searched->items;
    const verdict *verdicts = attempt->verdicts.items;
    size_t count = attempt->searched->count;

    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && verdicts[slots[end]] == verdicts[slots[first]])
            end++;
        tally_add_verdict(tally, verdicts[slots[first]], end - first);
    }
    attempt->rejectors = attempt->narrowers;
    attempt->resolvable_nodes = 0;
    FOR_EACH (known, tally->verdicts) {
        attempt->rejectors |= plugin_bit(verdict_plugin(attempt, known->failure));
        attempt->resolvable_nodes += known->failure & VERDICT_UNRESOLVABLE ? 0 : known->nodes;
    }
}

void attempt_find_rejectors(struct attempt *attempt)
{
    struct tally tally = {0};

    if (attempt->pre_filter_status == STATUS_SUCCESS)
        tally_searched_nodes(attempt, &tally);
    else if (attempt->pre_filter_status == STATUS_UNSCHEDULABLE)
        attempt->resolvable_nodes = attempt->cache->node_count;
    vector_free(&tally.verdicts);
}

static void diagnose_outright_rejection(struct attempt *attempt)
{
    char *reason = memory_copy_string(text_string(&attempt->message));

    attempt_find_rejectors(attempt);
    text_clear(&attempt->message);
    begin_report(attempt);
    text_printf(&attempt->message, "%s.", reason);
    free(reason);
}

void attempt_diagnose(struct attempt *attempt)
{
    struct tally tally = {0};

    if (attempt->pre_filter_status != STATUS_SUCCESS) {
        diagnose_outright_rejection(attempt);
        return;
    }
    tally_searched_nodes(attempt, &tally);
    if (attempt->narrowers) {
        struct text reason = {0};

        attempt_describe_narrowing(attempt, &reason);
        tally_add_reason(&tally, text_string(&reason),
                         attempt->cache->node_count - attempt->named.count);
        text_free(&reason);
    }
    tally_report(&tally, attempt);
}
