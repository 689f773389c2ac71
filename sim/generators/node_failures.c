/* Kubelets that stop answering, and perhaps come back. Each failure strikes a node that is up. */
#include "sim/generators/fleet.h"

struct failure_generator {
    struct generator base;
    VECTOR(int64_t) up; /* node numbers */
    struct random random;
    struct distribution downtime;
};

static void fail_one(struct generator *generator, int64_t arrival)
{
    struct failure_generator *failures = (struct failure_generator *)generator;

    (void)arrival;
    if (!failures->up.count) {
        const struct heap_link *recovery = heap_top(&generator->follow_ups);

        arrivals_pause_until(&generator->arrivals, recovery ? recovery->key.words[0] : NEVER);
        return;
    }

    size_t picked = random_below(&failures->random, failures->up.count);
    int64_t number = failures->up.items[picked];
    int64_t downtime_ns = distribution_draw(&failures->downtime);

    vector_swap_remove(&failures->up, picked);
    generator_plan(generator, 0, (struct follow_up){OPERATION_FAIL_NODE, number});
    generator_plan(generator, downtime_ns, (struct follow_up){OPERATION_RECOVER_NODE, number});
}

static void followed_up(struct generator *generator, const struct follow_up *follow_up)
{
    if (follow_up->type == OPERATION_RECOVER_NODE)
        vector_push(&((struct failure_generator *)generator)->up, follow_up->number);
}

static void release(struct generator *generator)
{
    struct failure_generator *failures = (struct failure_generator *)generator;

    vector_free(&failures->up);
    distribution_destroy(&failures->downtime);
}

bool node_failures_open(const struct generator_setup *setup, const struct fleet *fleet)
{
    static const struct generator_type type = {sizeof(struct failure_generator), KIND_NODE,
                                               fail_one, followed_up, release};
    struct failure_generator *failures = generator_new(setup, &type);

    failures->random = random_stream(setup->seed, "nodes");
    for (int64_t number = 0; number < fleet->count; number++)
        vector_push(&failures->up, number);
    return generator_read_arrivals(&failures->base, setup, NAMES(ARRIVAL_KEYS, "downtime")) &&
           distribution_read_duration(setup->settings, "downtime", NEVER, setup->seed,
                                      &failures->downtime, setup->error);
}
