#include "sim/cluster/admission/holds.h"

#include <inttypes.h>

#include "sim/cluster/api/api_server.h"
#include "sim/extensions/libraries.h"

enum { MOST_REFUSED_KEPT = 1000 };

struct holds {
    struct world *world;
    struct list open;
    struct map refused_for_good; /* those of `open`, by address */
    int64_t begun;
    int64_t refused_pods; /* of the holds that were refused for good */
    double held_ns;
};

struct holds *holds_create(struct world *world)
{
    struct holds *holds = NEW(struct holds);

    holds->world = world;
    return holds;
}

static void drop(struct holds *holds, struct hold *hold)
{
    list_remove(&holds->open, &hold->link);
    object_release(hold->refused);
    barrier_free(&hold->barrier);
    vector_free(&hold->gated);
    free(hold->name);
    free(hold);
}

void holds_destroy(struct holds *holds)
{
    if (!holds)
        return;
    LIST_FOR_EACH (link, holds->open)
        drop(holds, CONTAINER_OF(link, struct hold, link));
    map_free(&holds->refused_for_good);
    free(holds);
}

struct hold *hold_begin(struct holds *holds, symbol namespace, const char *kind, const char *name)
{
    struct hold *hold = NEW(struct hold);

    hold->namespace = namespace;
    hold->kind = kind;
    hold->name = memory_copy_string(name);
    hold->since_ns = world_now_ns(holds->world);
    list_append(&holds->open, &hold->link);
    holds->begun++;
    return hold;
}

void hold_set_pods(struct hold *hold, int64_t pods)
{
    hold->pods = pods;
    hold->most_pods = MAX(hold->most_pods, pods);
}

void hold_add_refusal(struct hold *hold, const void *object, struct barrier *barrier)
{
    object_retain(object);
    object_release(hold->refused);
    hold->refused = object;
    hold->refusals++;
    barrier_free(&hold->barrier);
    hold->barrier = *barrier;
    *barrier = (struct barrier){0};
}

static void emit_row(struct holds *holds, const struct hold *hold, enum hold_outcome outcome)
{
    static const char *const outcomes[] = {"admitted", "withdrawn", "refused", "waiting"};
    const struct world *world = holds->world;
    const struct barrier *barrier = &hold->barrier;
    int64_t until_ns = outcome == HOLD_WAITING ? NEVER : world_now_ns(world);
    bool has_amounts = barrier->resource != SYMBOL_EMPTY;
    struct text gated = {0};

    FOR_EACH (uid, hold->gated)
        text_printf(&gated, "%c%" PRIu64, gated.count ? ',' : '[', *uid);
    if (gated.count)
        text_append(&gated, "]");

    const struct cell cells[] = {
        COLUMN("namespace", TEXT_CELL(world_text(world, hold->namespace))),
        COLUMN("kind", TEXT_CELL(hold->kind)),
        COLUMN("name", TEXT_CELL(hold->name)),
        COLUMN("from_ns", INTEGER_CELL(hold->since_ns)),
        COLUMN("until_ns", TIME_CELL(until_ns)),
        COLUMN("outcome", TEXT_CELL(outcomes[outcome])),
        COLUMN("pods", INTEGER_CELL(outcome == HOLD_WAITING ? hold->pods : hold->most_pods)),
        COLUMN("refusals", INTEGER_CELL(hold->refusals)),
        COLUMN("barrier_kind", TEXT_CELL(barrier->kind)),
        COLUMN("barrier_name", TEXT_CELL(world_text(world, barrier->name))),
        COLUMN("resource",
               has_amounts ? TEXT_CELL(world_text(world, barrier->resource)) : NULL_CELL),
        COLUMN("asked", has_amounts ? INTEGER_CELL(barrier->asked) : NULL_CELL),
        COLUMN("used", has_amounts ? INTEGER_CELL(barrier->used) : NULL_CELL),
        COLUMN("allowed", has_amounts ? INTEGER_CELL(barrier->limit) : NULL_CELL),
        COLUMN("cause", TEXT_CELL(text_string(&barrier->cause))),
        COLUMN("gated_uids", gated.count ? TEXT_CELL(gated.items) : NULL_CELL),
    };

    world_emit_row(world, "holds", cells, COUNT_OF(cells));
    text_free(&gated);
    holds->held_ns += (double)(world_now_ns(world) - hold->since_ns);
}

void hold_end(struct holds *holds, struct hold *hold, enum hold_outcome outcome)
{
    emit_row(holds, hold, outcome);
    drop(holds, hold);
}

void holds_add_refused(struct holds *holds, const struct object *object, struct barrier *barrier)
{
    struct hold *hold =
        hold_begin(holds, object->namespace, known_kind_name(object->kind), object->name);

    hold_set_pods(hold, object->kind == KIND_POD);
    hold_add_refusal(hold, NULL, barrier);
    emit_row(holds, hold, HOLD_REFUSED);
    holds->refused_pods += hold->pods;
    if (holds->refused_for_good.count < MOST_REFUSED_KEPT)
        map_put(&holds->refused_for_good, (uintptr_t)hold, hold);
    else
        drop(holds, hold);
}

/* Leaves `barrier` alone if the object would be taken. */
static bool would_take(const struct holds *holds, const void *object, struct barrier *barrier)
{
    void *copy = object_clone(object);
    struct barrier met = {0};
    bool taken = api_dry_run(holds->world->api, copy, &met) > 0;

    if (!taken && barrier) {
        barrier_free(barrier);
        *barrier = met;
    } else {
        barrier_free(&met);
    }
    object_release(copy);
    return taken;
}

bool hold_would_lift(const struct holds *holds, const struct hold *hold)
{
    return hold->refused && would_take(holds, hold->refused, NULL);
}

void hold_review(const struct holds *holds, struct hold *hold)
{
    if (hold->explain)
        hold->explain(hold->context);
    else if (hold->refused)
        would_take(holds, hold->refused, &hold->barrier);
}

struct list holds_now(struct holds *holds)
{
    LIST_FOR_EACH (link, holds->open)
        hold_review(holds, CONTAINER_OF(link, struct hold, link));
    return holds->open;
}

void holds_finish(struct holds *holds)
{
    int64_t refused = holds->refused_pods;
    int64_t held = 0;

    LIST_FOR_EACH (link, holds_now(holds)) {
        const struct hold *hold = hold_at(link);

        if (map_get(&holds->refused_for_good, (uintptr_t)hold))
            continue;
        emit_row(holds, hold, HOLD_WAITING);
        *(hold->refusals ? &refused : &held) += hold->pods;
    }
    if (!holds->begun)
        return;
    world_emit_total(holds->world, "pods_refused", (double)refused);
    world_emit_total(holds->world, "pods_held", (double)held);
    world_emit_total(holds->world, "hold_mean_ns", holds->held_ns / (double)holds->begun);
}
