#include "core/cache/undo_log.h"

void undo_log_add(struct undo_log *log, const struct pod *pod)
{
    vector_push(&log->steps, (struct undo_step){object_retain(pod), true});
    cache_put_pod(log->cache, pod);
}

void undo_log_remove(struct undo_log *log, const struct pod *pod)
{
    vector_push(&log->steps, (struct undo_step){object_retain(pod), false});
    cache_remove_pod(log->cache, pod->meta.uid);
}

void undo_log_roll_back(struct undo_log *log, size_t mark)
{
    while (log->steps.count > mark) {
        struct undo_step step = vector_pop(&log->steps);

        if (step.added)
            cache_remove_pod(log->cache, step.pod->meta.uid);
        else
            cache_put_pod(log->cache, step.pod);
        object_release(step.pod);
    }
}
