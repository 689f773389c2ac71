/* The extension points of a built-in plugin, each calling a loaded one's. */
#include <inttypes.h>
#include <string.h>

#include "core/gpu/cards.h"
#include "sim/extensions/loaded_plugin.h"

typedef enum schedsim_verdict pod_verdict_fn(schedsim *run, const schedsim_object *pod);

static void forget_refusal(schedsim *run)
{
    run->refusal = SCHEDSIM_PASS;
    text_clear(&run->reason);
}

/* Of the verdict that a callback has just returned. */
static const char *reason_given(const schedsim *run)
{
    return text_string(run->reason.count ? &run->reason : &run->cycle.reasons[0]);
}

/* A callback that is left out passes. */
static enum schedsim_verdict ask(schedsim *run, pod_verdict_fn *callback, const struct pod *pod,
                                 enum call_type type)
{
    struct call outer = call_begin(run, pod, type);

    forget_refusal(run);

    enum schedsim_verdict found = callback ? callback(run, as_public(pod)) : SCHEDSIM_PASS;

    call_end(run, outer);
    return found;
}

/* Where upstream takes no such verdict, it is an error. */
static enum status status_of(const schedsim *run, enum schedsim_verdict found, const char *point,
                             struct text *message)
{
    enum status status = found == SCHEDSIM_UNSCHEDULABLE  ? STATUS_UNSCHEDULABLE
                         : found == SCHEDSIM_UNRESOLVABLE ? STATUS_UNRESOLVABLE
                         : found == SCHEDSIM_PENDING      ? STATUS_PENDING
                                                          : STATUS_ERROR;

    if (found == SCHEDSIM_PASS)
        return STATUS_SUCCESS;
    if (status == STATUS_ERROR)
        text_printf(message, "running %s plugin \"%s\": ", point, run->loaded->name);
    text_append(message, reason_given(run));
    return status;
}

static bool pre_enqueue(void *self, const struct pod *pod)
{
    schedsim *run = self;
    struct call outer = call_begin(run, pod, CALL_READS);
    bool passes = run->loaded->pre_enqueue(run, as_public(pod));

    call_end(run, outer);
    return passes;
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    schedsim *run = self;
    struct loaded_cycle *cycle = &run->cycle;

    free(cycle->state);
    cycle->state = NULL;
    cycle->reason_count = 1;
    cycle->is_pending = false;
    text_clear(&cycle->error);

    enum schedsim_verdict found = ask(run, run->loaded->pre_filter, pod, CALL_PREPARES);

    if (found == SCHEDSIM_NOT_CONCERNED)
        return STATUS_SKIP;
    return status_of(run, found == SCHEDSIM_PENDING ? SCHEDSIM_ERROR : found, "PreFilter",
                     result->message);
}

static void try_pod(void *self, const struct pod *pod, const struct pod *other, node_slot slot,
                    int delta)
{
    schedsim *run = self;
    struct call outer = call_begin(run, pod, CALL_READS);

    run->loaded->try_pod(run, as_public(pod), as_public(other), node_in(run, slot), delta);
    call_end(run, outer);
}

/* A verdict has a bit for each reason. */
static unsigned number_reason(struct loaded_cycle *cycle, const char *reason)
{
    for (unsigned i = 0; i < cycle->reason_count; i++) {
        if (strcmp(text_string(&cycle->reasons[i]), reason) == 0)
            return i;
    }
    if (cycle->reason_count == COUNT_OF(cycle->reasons))
        return 0;
    text_clear(&cycle->reasons[cycle->reason_count]);
    text_append(&cycle->reasons[cycle->reason_count], reason);
    return cycle->reason_count++;
}

static verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    schedsim *run = self;

    forget_refusal(run);

    enum schedsim_verdict found = run->loaded->filter(run, as_public(pod), node_in(run, slot));

    if (found == SCHEDSIM_PASS)
        return 0;
    if (found == SCHEDSIM_PENDING)
        run->cycle.is_pending = true;
    else if (found > SCHEDSIM_UNRESOLVABLE && !run->cycle.error.count)
        text_printf(&run->cycle.error, "running \"%s\" filter plugin: %s", run->loaded->name,
                    reason_given(run));
    return REASON(number_reason(&run->cycle, reason_given(run))) |
           (found == SCHEDSIM_UNSCHEDULABLE ? 0 : VERDICT_UNRESOLVABLE);
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    schedsim *run = self;
    struct call outer = call_begin(run, pod, CALL_READS);

    filter_each(batch, judge, self, pod);
    call_end(run, outer);
    /* After an error no node will do, so that a probe agrees with an attempt. */
    for (; run->cycle.error.count && batch->count; batch->count--)
        batch->verdicts[batch->slots[batch->count - 1]] =
            REASON(0) | VERDICT_UNRESOLVABLE | batch->mark;
}

static void describe(void *self, const struct pod *pod, unsigned reason, struct text *text)
{
    const schedsim *run = self;

    (void)pod;
    text_append(text, text_string(&run->cycle.reasons[reason]));
}

static enum status post_filter(void *self, struct attempt *attempt)
{
    schedsim *run = self;

    /* A gang's trial may be a probe, and is undone in any case. */
    if (run->handle.trials->open)
        return STATUS_SKIP;

    struct call outer = call_begin(run, attempt->pod, CALL_ACTS);

    run->call.failed_attempt = attempt;
    run->loaded->post_filter(run, as_public(attempt->pod));
    call_end(run, outer);
    return attempt->plan.count ? STATUS_SUCCESS : STATUS_SKIP;
}

static bool fails_scoring(schedsim *run, const char *point)
{
    if (run->refusal == SCHEDSIM_ERROR)
        text_printf(&run->cycle.error, "running %s plugins: plugin \"%s\" failed with: %s", point,
                    run->loaded->name, reason_given(run));
    return run->refusal == SCHEDSIM_ERROR;
}

static bool score_nodes(schedsim *run, const struct pod *pod, const node_slot *slots, size_t count,
                        int32_t *scores)
{
    const struct schedsim_plugin *loaded = run->loaded;
    const schedsim_object **nodes = arena_alloc(&run->scratch, count * sizeof(void *));
    int64_t *given = arena_alloc(&run->scratch, count * sizeof *given);

    for (size_t i = 0; i < count; i++) {
        nodes[i] = node_in(run, slots[i]);
        given[i] = loaded->score(run, as_public(pod), nodes[i]);
        if (fails_scoring(run, "Score"))
            return false;
    }
    if (loaded->normalize_score)
        loaded->normalize_score(run, as_public(pod), nodes, given, count);
    if (fails_scoring(run, "Normalize on Score"))
        return false;
    for (size_t i = 0; i < count; i++) {
        scores[i] = (int32_t)MIN(MAX(given[i], 0), MAX_NODE_SCORE);
        if (loaded->normalize_score && scores[i] != given[i]) {
            text_printf(&run->cycle.error,
                        "plugin \"%s\" has the score %" PRId64 " after normalizing, not 0 to %d",
                        loaded->name, given[i], MAX_NODE_SCORE);
            return false;
        }
    }
    return true;
}

static enum scoring score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores)
{
    schedsim *run = self;
    enum schedsim_verdict found = ask(run, run->loaded->pre_score, pod, CALL_PREPARES);

    if (found != SCHEDSIM_PASS) {
        if (found != SCHEDSIM_NOT_CONCERNED)
            status_of(run, SCHEDSIM_ERROR, "PreScore", &run->cycle.error);
        return SCORES_SKIPPED;
    }

    struct call outer = call_begin(run, pod, CALL_READS);
    bool scored = score_nodes(run, pod, slots, count, scores);

    call_end(run, outer);
    return scored ? SCORES_WRITTEN : SCORES_SKIPPED;
}

static enum status conclude(void *self, const struct pod *pod, bool has_node, struct text *message)
{
    schedsim *run = self;
    struct loaded_cycle *cycle = &run->cycle;
    bool was_pending = cycle->is_pending;

    cycle->is_pending = false;
    if (cycle->error.count) {
        text_append(message, text_string(&cycle->error));
        text_clear(&cycle->error);
        return STATUS_ERROR;
    }
    /* Probes of other pods come between this and Reserve. */
    if (has_node && cycle->state && cycle->uid == pod->meta.uid) {
        free(map_remove(&run->binding_states, cycle->uid));
        map_put(&run->binding_states, cycle->uid, cycle->state);
        cycle->state = NULL;
    }
    return was_pending ? STATUS_PENDING : STATUS_SUCCESS;
}

static size_t choose_card(void *self, const struct pod *pod, node_slot slot)
{
    schedsim *run = self;
    struct call outer = call_begin(run, pod, CALL_READS);
    size_t card = run->loaded->choose_card(run, as_public(pod), node_in(run, slot));

    call_end(run, outer);
    return card;
}

static enum status reserve(void *self, const struct pod *pod, struct text *message)
{
    schedsim *run = self;

    if (run->loaded->choose_card)
        cards_choose(run->handle.cards, pod, choose_card, run);
    return status_of(run, ask(run, run->loaded->reserve, pod, CALL_ACTS), "Reserve", message);
}

static enum status permit(void *self, const struct pod *pod, int64_t *timeout_ns,
                          struct text *message)
{
    schedsim *run = self;
    struct call outer = call_begin(run, pod, CALL_ACTS);

    forget_refusal(run);

    enum schedsim_verdict found = run->loaded->permit(run, as_public(pod), timeout_ns);

    call_end(run, outer);
    *timeout_ns = MAX(*timeout_ns, 0);
    return found == SCHEDSIM_WAIT ? STATUS_WAIT : status_of(run, found, "Permit", message);
}

static void end_cycle(schedsim *run, void (*callback)(schedsim *, const schedsim_object *),
                      const struct pod *pod)
{
    struct call outer = call_begin(run, pod, CALL_ACTS);

    if (callback)
        callback(run, as_public(pod));
    call_end(run, outer);
    free(map_remove(&run->binding_states, pod->meta.uid));
}

static void unreserve(void *self, const struct pod *pod)
{
    schedsim *run = self;

    end_cycle(run, run->loaded->unreserve, pod);
}

static void post_bind(void *self, const struct pod *pod)
{
    schedsim *run = self;

    end_cycle(run, run->loaded->post_bind, pod);
}

void extension_points_adapt(schedsim *run)
{
    const struct schedsim_plugin *loaded = run->loaded;
    bool has_states = loaded->pre_filter || loaded->pre_score;

    text_append(&run->cycle.reasons[0], loaded->reason ? loaded->reason : loaded->name);
    run->plugin = (struct plugin){
        .name = loaded->name,
        .shared_instance = run,
        .pre_enqueue = loaded->pre_enqueue ? pre_enqueue : NULL,
        .pre_filter = has_states || loaded->filter || loaded->score ? pre_filter : NULL,
        .try_pod = loaded->try_pod ? try_pod : NULL,
        .filter = loaded->filter ? filter : NULL,
        .describe = describe,
        .post_filter = loaded->post_filter ? post_filter : NULL,
        .score = loaded->score ? score : NULL,
        .default_weight = loaded->weight,
        .conclude = conclude,
        .reserve = loaded->reserve || loaded->choose_card ? reserve : NULL,
        .unreserve = has_states || loaded->unreserve ? unreserve : NULL,
        .permit = loaded->permit ? permit : NULL,
        .post_bind = has_states || loaded->post_bind ? post_bind : NULL,
    };
}

void extension_points_free(schedsim *run)
{
    free(run->cycle.state);
    for (size_t i = 0; i < COUNT_OF(run->cycle.reasons); i++)
        text_free(&run->cycle.reasons[i]);
    text_free(&run->cycle.error);
    map_free_with(&run->binding_states, free);
}
