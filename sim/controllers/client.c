#include "sim/controllers/client.h"

#include "sim/controllers/family.h"

/* The default of client-go's work queues. */
#define FIRST_RETRY_NS (5 * MILLISECOND_NS)
#define LONGEST_RETRY_NS (1000 * SECOND_NS)

/* The garbage collector's stands in the place of the pods'. */
static struct controller_client *client_of(const struct family *family)
{
    return &family->families->clients[family->workload ? family->workload->meta.kind : KIND_POD];
}

static void serve_next(void *context);

static void plan_service(struct controller_client *client, struct clock *clock)
{
    client->timer.fire = serve_next;
    client->timer.context = client;
    if (client->waiting.count)
        timer_set(clock, &client->timer, token_bucket_next_ns(&client->limiter));
    else
        timer_cancel(clock, &client->timer);
}

static void stop_waiting(struct family *family)
{
    list_remove(&family->client.waits_at->waiting, &family->client.turn);
    family->client.waits_at = NULL;
}

static void serve_next(void *context)
{
    struct controller_client *client = context;
    struct family *family = CONTAINER_OF(client->waiting.first, struct family, client.turn);
    struct clock *clock = family->world->clock;

    if (token_bucket_next_ns(&client->limiter) <= clock->now_ns) {
        stop_waiting(family);
        client->serving = family;
        family_run(family);
        client->serving = NULL;
    }
    plan_service(client, clock);
}

static bool may_call(struct family *family)
{
    struct controller_client *client = client_of(family);
    struct client_use *use = &family->client;
    struct clock *clock = family->world->clock;

    if (!use->waits_at && (!client->waiting.count || client->serving == family) &&
        token_bucket_next_ns(&client->limiter) <= clock->now_ns) {
        client_spend(family);
        return true;
    }
    if (!use->waits_at) {
        use->waits_at = client;
        list_append(&client->waiting, &use->turn);
        plan_service(client, clock);
    }
    use->cut_short = true;
    return false;
}

void client_spend(struct family *family)
{
    token_bucket_take(&client_of(family)->limiter, world_now_ns(family->world));
}

bool client_may_delete(struct family *family)
{
    return may_call(family);
}

bool client_may_create(struct family *family)
{
    struct client_use *use = &family->client;
    const struct world *world = family->world;

    if (!client_of(family)->limiter.interval_ns)
        return true;
    if (use->batch_size && !use->batch_left && world_now_ns(world) < use->batch_end_ns) {
        family_wake_at(family, use->batch_end_ns);
        use->cut_short = true;
        return false;
    }
    if (!may_call(family))
        return false;
    if (!use->batch_left)
        use->batch_left = use->batch_size = MIN(MAX(2 * use->batch_size, 1), MOST_REPLICAS);
    use->batch_left--;
    use->batch_end_ns = world_now_ns(world) + world->model.controller_ns;
    return true;
}

void client_begin_sync(struct family *family)
{
    struct client_use *use = &family->client;

    use->resumes = use->cut_short;
    use->cut_short = use->refused = false;
}

/* Changes that come while one write waits for its token share the next. */
static void write_status(struct family *family)
{
    struct client_use *use = &family->client;
    int64_t now_ns = world_now_ns(family->world);

    if (use->status_ns > now_ns || (use->reported_ready == family->counts.ready &&
                                    use->reported_active == family->counts.active))
        return;
    use->reported_ready = family->counts.ready;
    use->reported_active = family->counts.active;
    /* The status of time 0 is taken to have been written before. */
    if (now_ns > 0)
        use->status_ns = token_bucket_take(&client_of(family)->limiter, now_ns);
}

static void retry(void *context)
{
    family_run(context);
}

static void back_off(struct family *family)
{
    const struct controller *controller = family->controller;
    struct client_use *use = &family->client;
    struct clock *clock = family->world->clock;
    int64_t first_ns = controller->first_retry_ns ? controller->first_retry_ns : FIRST_RETRY_NS;
    int64_t longest_ns =
        controller->longest_retry_ns ? controller->longest_retry_ns : LONGEST_RETRY_NS;

    if (!use->backoff_ns) {
        list_append(&family->families->refused, &use->refused_link);
        use->retry = (struct timer){.fire = retry, .context = family, .background = true};
    }
    use->backoff_ns = MIN(MAX(2 * use->backoff_ns, first_ns), longest_ns);
    timer_set_by(clock, &use->retry, clock->now_ns + use->backoff_ns);
}

static void end_backoff(struct family *family)
{
    struct client_use *use = &family->client;

    if (!use->backoff_ns)
        return;
    use->backoff_ns = 0;
    list_remove(&family->families->refused, &use->refused_link);
    timer_cancel(family->world->clock, &use->retry);
}

void client_end_sync(struct family *family)
{
    struct client_use *use = &family->client;

    if (use->cut_short)
        return;
    use->batch_size = use->batch_left = 0;
    if (family->workload)
        write_status(family);
    if (use->refused && family->workload)
        back_off(family);
    else
        end_backoff(family);
}

void client_forget(struct family *family)
{
    struct controller_client *client = family->client.waits_at;

    end_backoff(family);
    if (client) {
        stop_waiting(family);
        plan_service(client, family->world->clock);
    }
}
