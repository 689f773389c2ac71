#include "sim/drain/blockers.h"

static void stopwatch_add(struct stopwatch *watch, int64_t holders, int64_t now_ns)
{
    if (watch->holders > 0)
        watch->total_ns += now_ns - watch->since_ns;
    watch->since_ns = now_ns;
    watch->holders += holders;
}

static void add_holders(struct blockers *blockers, struct blocker *blocker, int64_t holders,
                        int64_t now_ns)
{
    stopwatch_add(&blocker->time, holders, now_ns);
    stopwatch_add(&blockers->time, holders, now_ns);
}

static struct blocker *find_or_add(struct blockers *blockers, enum blocker_kind kind,
                                   const struct object *object)
{
    FOR_EACH (known, *blockers) {
        if ((*known)->kind == kind && (*known)->object->uid == object->uid)
            return *known;
    }

    struct blocker *blocker = NEW(struct blocker);

    blocker->kind = kind;
    blocker->object = object_retain(object);
    vector_push(blockers, blocker);
    return blocker;
}

struct blocker *blockers_hold(struct blockers *blockers, enum blocker_kind kind, const void *object,
                              int64_t now_ns)
{
    struct blocker *blocker = find_or_add(blockers, kind, object);

    add_holders(blockers, blocker, 1, now_ns);
    return blocker;
}

void blockers_release(struct blockers *blockers, struct blocker *blocker, int64_t now_ns)
{
    if (blocker)
        add_holders(blockers, blocker, -1, now_ns);
}

void blockers_release_kind(struct blockers *blockers, enum blocker_kind kind, int64_t now_ns)
{
    FOR_EACH (blocker, *blockers) {
        if ((*blocker)->kind == kind)
            add_holders(blockers, *blocker, -(*blocker)->time.holders, now_ns);
    }
}

void blockers_stop(struct blockers *blockers, int64_t now_ns)
{
    FOR_EACH (blocker, *blockers)
        add_holders(blockers, *blocker, 0, now_ns);
}

void blockers_free(struct blockers *blockers)
{
    FOR_EACH (blocker, *blockers) {
        object_release((*blocker)->object);
        free(*blocker);
    }
    vector_free(blockers);
}
