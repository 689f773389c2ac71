#include "sim/controllers/karpenter/disruption.h"

#include <float.h>

#include "core/base/random.h"
#include "sim/controllers/karpenter/candidates.h"
#include "sim/controllers/karpenter/consolidation.h"
#include "sim/controllers/karpenter/provisioning.h"

#define VALIDATION_NS (15 * SECOND_NS)
/* A run without an end waits this long for consolidateAfter, or for a budget's window to close. */
#define LONGEST_WAIT_NS (8 * DAY_NS)

enum { MOST_NODES_TOGETHER = 101, IDLE_ROUNDS = 20, IDLE_ROUNDS_PER_NODE = 3 };

enum method { METHOD_EMPTY, METHOD_DRIFT, METHOD_SEVERAL, METHOD_SINGLE, METHOD_COUNT };

struct disruption_loop {
    struct fleet *fleet;
    struct random turns;
    struct timer pass;
    struct timer alarm; /* for what time alone changes */
    int64_t last_pass_ns;
    int64_t changed_ns;

    /* A command that waits to be checked again. */
    enum method method;
    VECTOR(symbol) proposed;
    size_t proposed_launches;

    struct fleet_nodes candidates;
    struct fleet_nodes chosen;
    struct destinations destinations;
    struct trial trial;

    int64_t work_done;
    double lowest_price;
    size_t idle_rounds;
    size_t most_rounds;
};

bool disruption_may_go_on(struct disruption_loop *loop)
{
    const struct world *world = loop->fleet->world;
    double price = 0;

    if (world->until_ns != NEVER)
        return true;
    FOR_EACH (node, loop->fleet->nodes)
        price += (*node)->pool && (*node)->stage != NODE_LEAVING ? MAX((*node)->price, 0) : 0;
    if (loop->work_done != world->work_done || price < just_below(loop->lowest_price)) {
        loop->work_done = world->work_done;
        loop->lowest_price = price;
        loop->idle_rounds = 0;
        loop->most_rounds = IDLE_ROUNDS + IDLE_ROUNDS_PER_NODE * loop->fleet->nodes.count;
    }
    if (++loop->idle_rounds == loop->most_rounds)
        notes_add(world->notes, NOTE_WARNING, (struct origin){0}, 1,
                  "Karpenter was stopped, since it would replace nodes for ever; set `until` to "
                  "choose the run's end");
    return loop->idle_rounds < loop->most_rounds;
}

static int by_saving(const void *left, const void *right)
{
    const struct fleet_node *a = *(struct fleet_node *const *)left;
    const struct fleet_node *b = *(struct fleet_node *const *)right;

    return a->saving != b->saving ? COMPARE(b->saving, a->saving) : COMPARE(a->name, b->name);
}

static int by_drift(const void *left, const void *right)
{
    const struct fleet_node *a = *(struct fleet_node *const *)left;
    const struct fleet_node *b = *(struct fleet_node *const *)right;

    if (!a->movable.count != !b->movable.count)
        return a->movable.count ? 1 : -1;
    return a->drifted_ns != b->drifted_ns ? COMPARE(a->drifted_ns, b->drifted_ns)
                                          : COMPARE(a->name, b->name);
}

static enum budget_reason reason_of(enum method method)
{
    return method == METHOD_EMPTY   ? BUDGET_EMPTY
           : method == METHOD_DRIFT ? BUDGET_DRIFTED
                                    : BUDGET_UNDERUTILIZED;
}

static bool is_candidate(const struct fleet_node *node, enum method method)
{
    if (method == METHOD_DRIFT)
        return node_may_drift(node) && node->pool->allowed[BUDGET_DRIFTED];
    return node->standing == STANDING_NEEDED && node_is_empty(node) == (method == METHOD_EMPTY);
}

static void list_candidates(struct disruption_loop *loop, enum method method)
{
    loop->candidates.count = 0;
    FOR_EACH (node, loop->fleet->nodes) {
        if (is_candidate(*node, method))
            vector_push(&loop->candidates, *node);
    }
    vector_sort(&loop->candidates, method == METHOD_DRIFT ? by_drift : by_saving);
    if (loop->candidates.count && method != METHOD_EMPTY)
        destinations_list(loop->fleet, method != METHOD_DRIFT, &loop->destinations);
}

/* Chooses the first candidates that their pools' budgets allow together. */
static void choose_within_budgets(struct disruption_loop *loop, enum budget_reason reason)
{
    loop->chosen.count = 0;
    FOR_EACH (node, loop->candidates) {
        if ((*node)->pool->allowed[reason]) {
            (*node)->pool->allowed[reason]--;
            vector_push(&loop->chosen, *node);
        }
    }
    FOR_EACH (node, loop->chosen)
        (*node)->pool->allowed[reason]++;
}

static bool try_chosen(struct disruption_loop *loop, enum method method)
{
    loop->trial.launches.count = loop->trial.moves.count = 0;
    if (method == METHOD_EMPTY || !loop->chosen.count)
        return loop->chosen.count;
    return (method == METHOD_DRIFT ? try_replacement : try_consolidation)(
        loop->fleet, &loop->destinations, &loop->chosen, &loop->trial);
}

/* A binary search for the longest run of the best candidates that works. */
static bool choose_several(struct disruption_loop *loop)
{
    size_t best = 0;
    size_t launches = 0;

    choose_within_budgets(loop, BUDGET_UNDERUTILIZED);
    for (size_t least = 2, most = MIN(loop->chosen.count, MOST_NODES_TOGETHER); least <= most;) {
        loop->chosen.count = (least + most) / 2;
        if (!is_hopeless(loop->fleet, &loop->destinations, &loop->chosen) &&
            try_chosen(loop, METHOD_SEVERAL)) {
            best = loop->chosen.count;
            launches = loop->trial.launches.count;
            least = best + 1;
        } else {
            most = loop->chosen.count - 1;
        }
    }
    loop->chosen.count = best;
    loop->proposed_launches = launches;
    return best;
}

/* Lets the pools take turns, from one that is drawn at random. */
static void interleave_pools(struct disruption_loop *loop)
{
    const struct fleet *fleet = loop->fleet;
    struct fleet_nodes turns = {0};
    size_t *next = memory_zeroed(fleet->pools.count, sizeof *next);

    for (size_t turn = random_below(&loop->turns, fleet->pools.count);
         turns.count < loop->candidates.count; turn = (turn + 1) % fleet->pools.count) {
        while (next[turn] < loop->candidates.count &&
               loop->candidates.items[next[turn]]->pool != fleet->pools.items[turn])
            next[turn]++;
        if (next[turn] < loop->candidates.count)
            vector_push(&turns, loop->candidates.items[next[turn]++]);
    }
    vector_free(&loop->candidates);
    loop->candidates = turns;
    free(next);
}

static bool choose_one(struct disruption_loop *loop, enum method method)
{
    if (method == METHOD_SINGLE && loop->fleet->pools.count > 1)
        interleave_pools(loop);
    FOR_EACH (node, loop->candidates) {
        loop->chosen.count = 0;
        vector_push(&loop->chosen, *node);
        if (try_chosen(loop, method)) {
            loop->proposed_launches = loop->trial.launches.count;
            return true;
        }
    }
    return false;
}

static bool choose(struct disruption_loop *loop, enum method method, enum method first)
{
    /* Both kinds of consolidation have the same candidates. */
    if (method != METHOD_SINGLE || method == first)
        list_candidates(loop, method);
    loop->proposed_launches = 0;
    if (method == METHOD_SEVERAL)
        return choose_several(loop);
    if (method != METHOD_EMPTY)
        return choose_one(loop, method);
    choose_within_budgets(loop, BUDGET_EMPTY);
    return loop->chosen.count;
}

/* Empty nodes go as far as they still may; any other command stands or falls as a whole. */
static bool is_still_sound(struct disruption_loop *loop)
{
    loop->candidates.count = 0;
    FOR_EACH (name, loop->proposed) {
        struct fleet_node *node = fleet_node_named(loop->fleet, *name);

        if (node && is_candidate(node, loop->method))
            vector_push(&loop->candidates, node);
    }
    choose_within_budgets(loop, reason_of(loop->method));
    destinations_list(loop->fleet, true, &loop->destinations);
    return (loop->method == METHOD_EMPTY || loop->chosen.count == loop->proposed.count) &&
           try_chosen(loop, loop->method) && loop->trial.launches.count == loop->proposed_launches;
}

static void carry_out(struct disruption_loop *loop, enum method method)
{
    static const enum drain_cause causes[] = {[BUDGET_EMPTY] = CAUSE_EMPTY,
                                              [BUDGET_DRIFTED] = CAUSE_DRIFTED,
                                              [BUDGET_UNDERUTILIZED] = CAUSE_UNDERUTILIZED};
    struct fleet *fleet = loop->fleet;
    const struct fleet_node *replacement = NULL;

    FOR_EACH (launch, loop->trial.launches)
        replacement = launch->launched = fleet_launch(fleet, launch->pool, launch->option);
    FOR_EACH (node, loop->chosen)
        fleet_drain(*node, causes[reason_of(method)], replacement);
    FOR_EACH (move, loop->trial.moves) {
        if (pod_may_leave(fleet, move->pod))
            provisioning_seat(fleet->provisioning, move->pod,
                              move->node ? move->node
                                         : loop->trial.launches.items[move->launch].launched);
    }
    timer_set(fleet->world->clock, &loop->pass, fleet_now_ns(fleet));
}

static void propose(struct disruption_loop *loop, enum method method)
{
    loop->method = method;
    FOR_EACH (node, loop->chosen)
        vector_push(&loop->proposed, (*node)->name);
    timer_set(loop->fleet->world->clock, &loop->pass, fleet_now_ns(loop->fleet) + VALIDATION_NS);
}

static void try_methods(struct disruption_loop *loop)
{
    enum method method = METHOD_EMPTY;

    if (loop->proposed.count) {
        bool is_sound = is_still_sound(loop);

        loop->proposed.count = 0;
        if (is_sound) {
            if (disruption_may_go_on(loop))
                carry_out(loop, loop->method);
            return;
        }
        method = loop->method + 1;
        disruption_wake(loop);
    }
    for (enum method first = method; method < METHOD_COUNT && !choose(loop, method, first);)
        method++;
    if (method == METHOD_DRIFT)
        carry_out(loop, method);
    else if (method < METHOD_COUNT)
        propose(loop, method);
}

static int64_t next_window_end_ns(const struct fleet *fleet)
{
    int64_t epoch_ns = world_epoch_ns(fleet->world);
    int64_t end_ns = NEVER;

    FOR_EACH (pool, fleet->pools) {
        int64_t own_ns =
            karpenter_pool_budget_end_ns((*pool)->spec, epoch_ns + fleet_now_ns(fleet));

        end_ns = MIN(end_ns, own_ns);
    }
    return end_ns == NEVER ? NEVER : end_ns - epoch_ns;
}

static bool budgets_hold_any(const struct fleet *fleet)
{
    FOR_EACH (node, fleet->nodes) {
        if ((*node)->standing == STANDING_NODE_BUDGET ||
            (node_may_drift(*node) && !(*node)->pool->allowed[BUDGET_DRIFTED]))
            return true;
    }
    return fleet->world->drains->held.count;
}

static void set_alarm(struct disruption_loop *loop, int64_t at_ns)
{
    struct clock *clock = loop->fleet->world->clock;
    int64_t window_end_ns = next_window_end_ns(loop->fleet);

    if (window_end_ns < at_ns && budgets_hold_any(loop->fleet))
        at_ns = window_end_ns;
    timer_cancel(clock, &loop->alarm);
    loop->alarm.background = at_ns - loop->changed_ns > LONGEST_WAIT_NS;
    if (at_ns != NEVER)
        timer_set(clock, &loop->alarm, at_ns);
}

static void pass(void *context)
{
    struct disruption_loop *loop = context;
    struct fleet *fleet = loop->fleet;
    int64_t batch_ns = provisioning_due_ns(fleet->provisioning);

    /* Pending pods have the first claim on the room that is left. */
    if (batch_ns != NEVER) {
        timer_set(fleet->world->clock, &loop->pass, batch_ns);
        return;
    }
    loop->last_pass_ns = fleet_now_ns(fleet);
    if (fleet->world->model.keeps_nodes) {
        set_alarm(loop, NEVER);
        return;
    }
    set_alarm(loop, candidates_survey(fleet));
    kins_trim(fleet);
    try_methods(loop);
}

static void set_next_pass(struct disruption_loop *loop)
{
    if (!timer_is_set(&loop->pass))
        timer_set(loop->fleet->world->clock, &loop->pass,
                  next_tick_ns(loop->last_pass_ns + POLL_NS, POLL_NS, fleet_now_ns(loop->fleet)));
}

void disruption_wake(struct disruption_loop *loop)
{
    loop->changed_ns = fleet_now_ns(loop->fleet);
    set_next_pass(loop);
}

static void on_alarm(void *context)
{
    struct disruption_loop *loop = context;

    drains_resume(loop->fleet->world->drains);
    set_next_pass(loop);
}

struct disruption_loop *disruption_create(struct fleet *fleet)
{
    struct disruption_loop *loop = NEW(struct disruption_loop);

    loop->fleet = fleet;
    loop->turns = random_stream(fleet->world->seed, "karpenter pools");
    loop->pass = (struct timer){pass, loop};
    loop->alarm = (struct timer){on_alarm, loop};
    loop->lowest_price = DBL_MAX;
    return loop;
}

void disruption_destroy(struct disruption_loop *loop)
{
    vector_free(&loop->proposed);
    vector_free(&loop->candidates);
    vector_free(&loop->chosen);
    vector_free(&loop->destinations);
    trial_free(&loop->trial);
    free(loop);
}
