/* A hold lasts from a refusal until a pod is taken, or for as long as a Job is suspended. */
#include "sim/controllers/held.h"

#include "sim/cluster/admission/holds.h"

static void begin_hold(struct family *family)
{
    const struct world *world = family->world;
    const struct family_key *key = &family_head(family)->key;

    if (!family->hold)
        family->hold =
            hold_begin(api_holds(world->api), key->namespace, world_text(world, key->owner.kind),
                       world_text(world, key->owner.name));
}

static void end_hold(struct family *family, enum hold_outcome outcome)
{
    if (family->hold)
        hold_end(api_holds(family->world->api), family->hold, outcome);
    family->hold = NULL;
}

static int64_t lacking_pods(const struct family *family)
{
    if (!family->workload)
        return 0;
    return family->controller->lacking_pods ? family->controller->lacking_pods(family)
                                            : family->desired - family->counts.active;
}

enum http_status family_submit(struct family *family, void *object)
{
    /* Nothing tries again for an owner that is absent. */
    if (!family->workload)
        return api_create(family->world->api, object);

    struct barrier barrier = {0};
    bool is_pod = ((const struct object *)object)->kind == KIND_POD;
    enum http_status status = api_try_create(family->world->api, object, &barrier);

    if (status == HTTP_FORBIDDEN) {
        family->client.refused = true;
        begin_hold(family);
        hold_add_refusal(family->hold, object, &barrier);
        hold_set_pods(family->hold, lacking_pods(family));
        object_release(object);
    } else if (status == HTTP_CREATED && is_pod) {
        end_hold(family, HOLD_ADMITTED);
    }
    return status;
}

/* A queue that keeps a Job suspended has a hold of its own, which says why. */
static bool is_suspended(const struct workload *workload)
{
    return workload && workload->job.suspended && !workload->job.is_queued;
}

void family_review_hold(struct family *family)
{
    bool suspended = is_suspended(family->workload);

    if (!family->hold && !suspended)
        return;

    int64_t lacking = lacking_pods(family);

    if (family->hold && !family->hold->refusals && !suspended)
        end_hold(family, family->workload ? HOLD_ADMITTED : HOLD_WITHDRAWN);
    else if (lacking <= 0 || (suspended && family->hold && family->hold->refusals))
        end_hold(family, HOLD_WITHDRAWN);
    if (lacking > 0 && suspended && !family->hold) {
        begin_hold(family);
        barrier_set(&family->hold->barrier, kind_name(KIND_JOB), family->key.namespace,
                    family->key.owner.name);
        text_append(&family->hold->barrier.cause, "the Job is suspended");
    }
    if (family->hold)
        hold_set_pods(family->hold, lacking);
}
