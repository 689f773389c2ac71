/* What drains leave in the results: rows, totals, and warnings that name what stopped them. */
#include "sim/drain/reasons.h"
#include "sim/drain/status.h"

/* More drains that went wrong than this share one warning; the table has them all. */
enum { MOST_WARNINGS = 5 };

static const char *const blocker_kinds[] = {
    [BLOCKER_BUDGET] = "budget",
    [BLOCKER_SEVERAL_BUDGETS] = "several-budgets",
    [BLOCKER_DO_NOT_DISRUPT] = "do-not-disrupt",
};

static const char *const outcomes[] = {
    [DRAIN_DONE] = "drained",
    [DRAIN_FAILED] = "failed",
    [DRAIN_NODE_GONE] = "node-gone",
    [DRAIN_SUPERSEDED] = "superseded",
};

/* A run without `until` ends only when nothing more can happen. */
bool drain_is_blocked(const struct drain *drain)
{
    const struct drains *drains = drain->drains;

    return drain->outcome == DRAIN_OPEN && drain->evicting_ns != NEVER &&
           (drains->world->clock->foreground_timers == 0 ||
            (drain->blockers.time.holders > 0 && retries_are_quiet(&drains->retries)));
}

static const char *outcome_name(const struct drain *drain)
{
    if (drain->outcome != DRAIN_OPEN)
        return outcomes[drain->outcome];
    if (drain->start_ns == NEVER)
        return "not-started";
    return drain_is_blocked(drain) ? "blocked" : "unfinished";
}

static void emit_blockers(const struct drain *drain)
{
    const struct world *world = drain->drains->world;

    FOR_EACH (each, drain->blockers) {
        const struct blocker *blocker = *each;
        struct cell cells[] = {
            COLUMN("drain_id", INTEGER_CELL(drain->id)),
            COLUMN("kind", TEXT_CELL(blocker_kinds[blocker->kind])),
            COLUMN("namespace", TEXT_CELL(world_text(world, blocker->object->namespace))),
            COLUMN("name", TEXT_CELL(blocker->object->name)),
            COLUMN("blocked_ns", INTEGER_CELL(blocker->time.total_ns)),
            COLUMN("refusals", INTEGER_CELL(blocker->refusals)),
        };

        world_emit_row(world, "drain_blockers", cells, COUNT_OF(cells));
    }
}

static void emit_drain(const struct drain *drain, const struct drain_reason *reason)
{
    const struct world *world = drain->drains->world;
    const struct drain_counts *counts = &drain->counts;
    struct cell cells[] = {
        COLUMN("drain_id", INTEGER_CELL(drain->id)),
        COLUMN("node", TEXT_CELL(world_text(world, drain->node))),
        COLUMN("tool", TEXT_CELL(drain_tool_name(drain->settings->tool))),
        COLUMN("cause", TEXT_CELL(drain_cause_name(drain->settings->cause))),
        COLUMN("outcome", TEXT_CELL(outcome_name(drain))),
        COLUMN("reason", reason->text.count ? TEXT_CELL(reason->text.items) : NULL_CELL),
        COLUMN("replacement",
               drain->replacement ? TEXT_CELL(world_text(world, drain->replacement)) : NULL_CELL),
        COLUMN("requested_ns", INTEGER_CELL(drain->requested_ns)),
        COLUMN("start_ns", TIME_CELL(drain->start_ns)),
        COLUMN("evicting_ns", TIME_CELL(drain->evicting_ns)),
        COLUMN("end_ns", TIME_CELL(drain->end_ns)),
        COLUMN("duration_ns",
               drain->end_ns == NEVER ? NULL_CELL : INTEGER_CELL(drain->end_ns - drain->start_ns)),
        COLUMN("blocked_ns", INTEGER_CELL(drain->blockers.time.total_ns)),
        COLUMN("worker_wait_ns", INTEGER_CELL(counts->worker_wait_ns)),
        COLUMN("client_wait_ns", INTEGER_CELL(counts->client_wait_ns)),
        COLUMN("status_201", INTEGER_CELL(counts->calls[CALLS_201])),
        COLUMN("status_403", INTEGER_CELL(counts->calls[CALLS_403])),
        COLUMN("status_404", INTEGER_CELL(counts->calls[CALLS_404])),
        COLUMN("status_409", INTEGER_CELL(counts->calls[CALLS_409])),
        COLUMN("status_429", INTEGER_CELL(counts->calls[CALLS_429])),
        COLUMN("status_500", INTEGER_CELL(counts->calls[CALLS_500])),
        COLUMN("deletes", INTEGER_CELL(counts->deletes)),
        COLUMN("wrong_pod_evictions", INTEGER_CELL(counts->wrong_pod_evictions)),
        COLUMN("pending_uid", reason->pending_uid ? INTEGER_CELL(reason->pending_uid) : NULL_CELL),
    };

    world_emit_row(world, "drains", cells, COUNT_OF(cells));
}

static void warn(const struct drain *drain, const struct text *reason, size_t *warnings)
{
    const struct world *world = drain->drains->world;
    const char *state = drain->outcome == DRAIN_FAILED ? "failed"
                        : drain_is_blocked(drain)      ? "is blocked"
                                                       : "had not ended when the run did";

    if (++*warnings > MOST_WARNINGS) {
        notes_add(world->notes, NOTE_WARNING, drain->settings->origin, 1,
                  "more drains failed or did not end; see `reason` in the table `drains`");
        return;
    }
    notes_add(world->notes, NOTE_WARNING, drain->settings->origin, 1, "the drain of node %s %s%s%s",
              world_text(world, drain->node), state, reason->count ? ": " : "",
              text_string(reason));
}

/* A wait for the client shows that QPS, and not the number of workers, is the limit. */
static void emit_mean_waits(const struct drains *drains)
{
    double calls = 0;
    double worker_wait_ns = 0;
    double client_wait_ns = 0;

    FOR_EACH (drain, drains->all) {
        calls += (double)(*drain)->counts.sent;
        worker_wait_ns += (double)(*drain)->counts.worker_wait_ns;
        client_wait_ns += (double)(*drain)->counts.client_wait_ns;
    }
    if (calls > 0) {
        world_emit_total(drains->world, "drain_worker_wait_mean_ns", worker_wait_ns / calls);
        world_emit_total(drains->world, "drain_client_wait_mean_ns", client_wait_ns / calls);
    }
}

/* An autoscaler always has some under way, so of its drains only those that are stuck count. */
static bool is_left_undone(const struct drain *drain)
{
    return drain->outcome == DRAIN_FAILED || drain_is_blocked(drain) ||
           (drain->outcome == DRAIN_OPEN && drain->settings->cause == CAUSE_EVENT);
}

static void emit_totals(const struct drains *drains)
{
    struct drain_counts sum = {0};
    size_t drained = 0;
    size_t undrained = 0;
    size_t removed = 0;
    int64_t first_ns = NEVER;
    int64_t last_end_ns = 0;
    double blocked_ns = 0;

    FOR_EACH (each, drains->all) {
        const struct drain *drain = *each;

        undrained += is_left_undone(drain);
        blocked_ns += (double)drain->blockers.time.total_ns;
        sum.deletes += drain->counts.deletes;
        sum.wrong_pod_evictions += drain->counts.wrong_pod_evictions;
        if (drain->settings->cause == CAUSE_EVENT) {
            drained += drain->outcome == DRAIN_DONE;
            first_ns = MIN(first_ns, drain->requested_ns);
            last_end_ns = MAX(last_end_ns, drain->end_ns);
        } else {
            removed += drain->outcome == DRAIN_DONE || drain->outcome == DRAIN_NODE_GONE;
        }
    }
    if (first_ns != NEVER)
        world_emit_total(drains->world, "drained_nodes", (double)drained);
    if (first_ns != NEVER && undrained == 0)
        world_emit_total(drains->world, "drain_ns", (double)(last_end_ns - first_ns));
    world_emit_total(drains->world, "removed_nodes", (double)removed);
    world_emit_total(drains->world, "undrained_nodes", (double)undrained);
    world_emit_total(drains->world, "drain_deletes", (double)sum.deletes);
    world_emit_total(drains->world, "wrong_pod_evictions", (double)sum.wrong_pod_evictions);
    world_emit_total(drains->world, "drain_blocked_ns", blocked_ns);
}

void drains_report(struct drains *drains)
{
    struct drain_reasons reasons = drain_reasons_find(drains);
    size_t warnings = 0;
    bool has_events = false;

    FOR_EACH (each, drains->all) {
        struct drain *drain = *each;
        bool cut_short = drain->outcome == DRAIN_OPEN && drain->start_ns != NEVER;

        if (cut_short)
            blockers_stop(&drain->blockers, drain_now_ns(drain));

        struct drain_reason reason = drain_reason_of(&reasons, drain);

        has_events |= drain->settings->cause == CAUSE_EVENT;
        emit_drain(drain, &reason);
        emit_blockers(drain);
        if (drain->start_ns != NEVER && is_left_undone(drain))
            warn(drain, &reason.text, &warnings);
        text_free(&reason.text);
    }
    if (drains->all.count)
        emit_totals(drains);
    if (has_events)
        emit_mean_waits(drains);
    drain_reasons_free(&reasons);
}
