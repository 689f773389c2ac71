#include "sim/cluster/api/watch.h"

#include <string.h>

struct delivery {
    int64_t due_ns;
    const void *old;
    const void *new;
};

struct watch {
    struct clock *clock;
    int64_t delay_ns;
    observer_fn *observe;
    void *context;
    struct timer timer;
    VECTOR(struct delivery) deliveries;
    size_t delivered; /* how many at the front are done */
};

static void release(struct delivery delivery)
{
    object_release(delivery.old);
    object_release(delivery.new);
}

static void deliver(void *context)
{
    struct watch *watch = context;

    while (watch->delivered < watch->deliveries.count &&
           watch->deliveries.items[watch->delivered].due_ns <= watch->clock->now_ns) {
        struct delivery delivery = watch->deliveries.items[watch->delivered++];

        watch->observe(watch->context, delivery.old, delivery.new);
        release(delivery);
    }

    size_t left = watch->deliveries.count - watch->delivered;

    if (left <= watch->delivered) {
        memmove(watch->deliveries.items, watch->deliveries.items + watch->delivered,
                left * sizeof(struct delivery));
        watch->deliveries.count = left;
        watch->delivered = 0;
    }
    if (left)
        timer_set(watch->clock, &watch->timer, watch->deliveries.items[watch->delivered].due_ns);
}

/* The scheduler's field selector hides terminal pods, so a pod that ends looks deleted. */
static const void *visible(enum kind kind, const void *object)
{
    return object && kind == KIND_POD && pod_is_terminal(object) ? NULL : object;
}

static void on_change(void *context, const struct change *change)
{
    struct watch *watch = context;
    const void *old = visible(change->kind, change->old_object);
    const void *new = visible(change->kind, change->new_object);
    int64_t due_ns = watch->clock->now_ns + watch->delay_ns;

    if (!old && !new)
        return;
    if (change->loaded && watch->deliveries.count == 0) {
        watch->observe(watch->context, old, new);
        return;
    }
    vector_push(&watch->deliveries,
                (struct delivery){due_ns, object_retain(old), object_retain(new)});
    timer_set_by(watch->clock, &watch->timer, due_ns);
}

struct watch *watch_create(struct world *world, int64_t delay_ns, observer_fn *observe,
                           void *context)
{
    struct watch *watch = NEW(struct watch);

    *watch = (struct watch){.clock = world->clock,
                            .delay_ns = delay_ns,
                            .observe = observe,
                            .context = context,
                            .timer = {deliver, watch}};
    api_subscribe(world->api, ALL_KINDS, on_change, watch);
    return watch;
}

void watch_destroy(struct watch *watch)
{
    if (!watch)
        return;
    for (size_t i = watch->delivered; i < watch->deliveries.count; i++)
        release(watch->deliveries.items[i]);
    vector_free(&watch->deliveries);
    free(watch);
}
