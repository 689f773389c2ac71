#include "results/recording/focus.h"

#include <string.h>

static bool follows(const struct focus_filter *filter, const struct pod *pod)
{
    return map_get(&filter->followed, pod->meta.uid) != NULL;
}

static bool follows_change(struct focus_filter *filter, const struct cluster_event *change)
{
    const struct pod *pod = latest_version(change->old_pod, change->new_pod);

    if (change->resource != KIND_POD)
        return false;
    if (!change->old_pod && strcmp(pod->meta.name, filter->focus->name) == 0 &&
        strcmp(symbol_text(filter->catalog, pod->shape->namespace), filter->focus->namespace) == 0)
        map_put(&filter->followed, pod->meta.uid, filter);
    if (!follows(filter, pod))
        return false;
    filter->recorder.wants_skips = change->new_pod && !pod_is_assigned(pod);
    return true;
}

static void introduce(struct focus_filter *filter, int64_t at_ns, const struct pod *pod)
{
    if (!follows(filter, pod) && !map_put(&filter->introduced, pod->meta.uid, filter))
        recorder_emit(&filter->next,
                      &(struct record){
                          RECORD_CHANGE, at_ns,
                          .change = {.resource = KIND_POD, .action = ACTION_ADD, .new_pod = pod}});
}

static bool follows_preemption(struct focus_filter *filter, const struct record *record)
{
    const struct preemption_record *preemption = &record->preemption;

    if (!follows(filter, preemption->preemptor) && !follows(filter, preemption->victim))
        return false;
    introduce(filter, record->at_ns, preemption->preemptor);
    introduce(filter, record->at_ns, preemption->victim);
    return true;
}

/* They say who evicts a pod, and what held it. */
static bool tells_of_pods(const char *table)
{
    return strcmp(table, "drains") == 0 || strcmp(table, "holds") == 0 ||
           strcmp(table, "admissions") == 0;
}

static bool passes(struct focus_filter *filter, const struct record *record)
{
    switch (record->type) {
    case RECORD_CHANGE:
        return follows_change(filter, &record->change);
    case RECORD_MOVE:
        return follows(filter, record->move.pod);
    case RECORD_ATTEMPT:
        return follows(filter, record->attempt.pod);
    case RECORD_SKIP:
        return follows(filter, record->skip.pod);
    case RECORD_MISSED_WAKEUP:
        return follows(filter, record->missed_wakeup.pod);
    case RECORD_PREEMPTION:
        return follows_preemption(filter, record);
    case RECORD_EVICTION:
        return map_get(&filter->followed, record->eviction.uid) != NULL;
    case RECORD_ROW:
        return tells_of_pods(record->row.table);
    default:
        return false;
    }
}

static void emit(void *context, const struct record *record)
{
    struct focus_filter *filter = context;

    if (passes(filter, record))
        recorder_emit(&filter->next, record);
}

void focus_filter_init(struct focus_filter *filter, const struct focus *focus,
                       const struct catalog *catalog, struct recorder next)
{
    *filter = (struct focus_filter){{emit, filter}, next, focus, catalog};
}

void focus_filter_free(struct focus_filter *filter)
{
    map_free(&filter->followed);
    map_free(&filter->introduced);
}
