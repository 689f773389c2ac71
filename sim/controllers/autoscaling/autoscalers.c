/*
 * The HorizontalPodAutoscaler controller. One that the scenario gives a load looks at it every 15
 * s. Any other only keeps its target's replicas within its bounds.
 */
#include <string.h>

#include "sim/controllers/autoscaling/loads.h"
#include "sim/controllers/autoscaling/scaling_rules.h"
#include "sim/controllers/family.h"
#include "sim/manifests/field.h"
#include "sim/manifests/pods/amounts.h"
#include "sim/values/scalar.h"

#define SYNC_PERIOD_NS (15 * SECOND_NS)

struct scaler {
    struct autoscalers *autoscalers;
    const struct autoscaler *autoscaler;
    VECTOR(struct load *) loads;
    struct scaling_history history;
    struct timer timer;
    bool is_at_rest; /* further syncs would change nothing, with as many pods Ready */
    int32_t ready;
    int64_t synced_ns;
};

struct autoscalers {
    struct world *world;
    struct loads loads;
    struct map by_uid;
    struct map by_target; /* the latest of those that scale a workload */
    VECTOR(struct scaler *) loaded;
};

static uint64_t target_key(symbol namespace, struct owner target)
{
    return hash_word((uint64_t)target.kind << 32 | target.name) + namespace;
}

/* NULL unless it is simulated, and has replicas to set. */
static const struct workload *target_of(const struct scaler *scaler)
{
    const struct world *world = scaler->autoscalers->world;
    const struct autoscaler *autoscaler = scaler->autoscaler;
    enum kind kind = KIND_POD;

    if (!kind_from_name(world_text(world, autoscaler->target.kind), &kind) ||
        !kind_is_workload(kind) || kind == KIND_DAEMON_SET || kind == KIND_JOB)
        return NULL;

    const struct workload *target = as_workload(api_get(
        world->api, kind, autoscaler->meta.namespace, world_text(world, autoscaler->target.name)));

    return target && target->template && !target->is_recorded ? target : NULL;
}

/* As admission and webhooks have left it; the template's if there is no pod. */
static const struct value *spec_of_newest_pod(const struct family *family)
{
    const struct list_link *last = family->active_pods.last;

    LIST_FOR_EACH (link, family->children) {
        const struct family *child = family_child_at(link);

        if (child->active_pods.last && (!last || child->revision == family->revision))
            last = child->active_pods.last;
    }

    const struct value *spec =
        last ? pod_spec(CONTAINER_OF(last, struct pod_entry, owned.active)->pod) : NULL;

    return spec ? spec : family->workload->pod_spec;
}

/* 0 if a container that counts has no request, which makes the metric fail. */
static double request_milli(const struct family *family, const struct metric *metric)
{
    const struct value *spec = spec_of_newest_pod(family);
    const char *resource = world_text(family->world, metric->name);
    const char *only = world_text(family->world, metric->container);
    double sum = 0;

    if (!*only && spec_has_pod_level_resources(spec))
        return (double)MAX(spec_amount(spec, BOUND_REQUEST, resource), 0);
    for (const char *const *list = CONTAINER_LISTS; *list; list++) {
        FOR_EACH (container, value_items(value_get(spec, *list))) {
            int64_t amount = container_amount(container, BOUND_REQUEST, resource);

            if (!container_runs_throughout(*list, container) ||
                (*only && strcmp(only, value_text(value_get(container, "name"), "")) != 0))
                continue;
            if (amount == NOT_WRITTEN)
                return 0;
            sum += (double)amount;
        }
    }
    return sum;
}

/* What this metric calls for under this load; negative if they do not meet. */
static int32_t recommend(const struct scaler *scaler, const struct workload *target,
                         const struct metric *metric, struct load *load)
{
    const struct world *world = scaler->autoscalers->world;
    const struct family *family = family_of_workload(world->families, target);
    struct measurement measured = {metric->type,
                                   (double)load_at(load, world_now_ns(world)),
                                   (double)metric->target_milli,
                                   target->replicas,
                                   family->counts.active,
                                   family->counts.ready};

    if (metric->name != load->metric)
        return -1;
    if (metric->type == TARGET_UTILIZATION)
        measured.target = measured.target * request_milli(family, metric) / THOUSANDTHS;
    load->is_used |= measured.target > 0;
    return measured.total < 0 ? -1 : scaling_recommend(scaler->autoscaler, measured);
}

static int32_t count_ready(const struct scaler *scaler)
{
    const struct workload *target = target_of(scaler);

    return target ? family_of_workload(scaler->autoscalers->world->families, target)->counts.ready
                  : 0;
}

static int32_t decide(struct scaler *scaler, const struct workload *target)
{
    const struct autoscaler *autoscaler = scaler->autoscaler;
    struct timed_count most = {world_now_ns(scaler->autoscalers->world), -1};

    FOR_EACH (metric, autoscaler->metrics) {
        FOR_EACH (load, scaler->loads) {
            int32_t count = recommend(scaler, target, metric, *load);

            most.count = MAX(most.count, count);
        }
    }
    if (most.count < 0 || scaling_bound(autoscaler, target->replicas) != target->replicas)
        return scaling_bound(autoscaler, target->replicas);

    int32_t goal = scaling_bound(autoscaler, most.count);
    const struct scaling_rules *rules =
        goal > target->replicas ? &autoscaler->up : &autoscaler->down;

    scaler->is_at_rest = goal == target->replicas || rules->choice == CHOOSE_DISABLED;
    return scaling_decide(autoscaler, &scaler->history, target->replicas, most);
}

static void wake(struct scaler *scaler)
{
    struct world *world = scaler->autoscalers->world;

    scaler->is_at_rest = false;
    timer_set_by(world->clock, &scaler->timer,
                 next_tick_ns(0, SYNC_PERIOD_NS, MAX(world_now_ns(world), scaler->synced_ns + 1)));
}

static void sync_scaler(void *context)
{
    struct scaler *scaler = context;
    struct world *world = scaler->autoscalers->world;
    const struct workload *target = target_of(scaler);

    scaler->is_at_rest = true;
    scaler->synced_ns = world_now_ns(world);
    scaler->ready = count_ready(scaler);
    if (scaler->loads.count)
        timer_set(world->clock, &scaler->timer, world_now_ns(world) + SYNC_PERIOD_NS);

    /* A target that is scaled to 0 turns its autoscaler off. */
    int32_t replicas = target && target->replicas ? decide(scaler, target) : 0;

    if (replicas && replicas != target->replicas) {
        struct workload *next = object_clone(target);

        next->replicas = replicas;
        api_update(world->api, next);
    }
}

static struct scaler *add_scaler(struct autoscalers *autoscalers, const struct object *meta)
{
    struct scaler *scaler = NEW(struct scaler);
    symbol name = symbol_intern(autoscalers->world->catalog, meta->name);

    scaler->autoscalers = autoscalers;
    scaler->synced_ns = -1;
    FOR_EACH (load, autoscalers->loads) {
        if (load->namespace == meta->namespace && load->autoscaler == name)
            vector_push(&scaler->loads, load);
    }
    scaler->timer = (struct timer){sync_scaler, scaler, .background = scaler->loads.count > 0};
    if (scaler->loads.count)
        vector_push(&autoscalers->loaded, scaler);
    map_put(&autoscalers->by_uid, meta->uid, scaler);
    return scaler;
}

static void free_scaler(void *value)
{
    struct scaler *scaler = value;
    struct autoscalers *autoscalers = scaler->autoscalers;

    for (size_t i = 0; i < autoscalers->loaded.count; i++) {
        if (autoscalers->loaded.items[i] == scaler)
            vector_remove(&autoscalers->loaded, i);
    }
    timer_cancel(autoscalers->world->clock, &scaler->timer);
    scaling_history_free(&scaler->history);
    vector_free(&scaler->loads);
    free(scaler);
}

static void on_autoscaler(void *context, const struct change *change)
{
    struct autoscalers *autoscalers = context;
    const struct autoscaler *old = as_autoscaler(change->old_object);
    const struct autoscaler *new = as_autoscaler(change->new_object);
    const struct object *meta = latest_version(old, new);
    struct scaler *scaler =
        old ? map_get(&autoscalers->by_uid, meta->uid) : add_scaler(autoscalers, meta);

    if (old)
        map_remove(&autoscalers->by_target, target_key(meta->namespace, old->target));
    if (!new) {
        free_scaler(map_remove(&autoscalers->by_uid, meta->uid));
        return;
    }
    scaler->autoscaler = new;
    map_put(&autoscalers->by_target, target_key(meta->namespace, new->target), scaler);
    wake(scaler);
}

static void on_workload(void *context, const struct change *change)
{
    struct autoscalers *autoscalers = context;
    const struct workload *workload = as_workload(change->new_object);

    if (!workload || !autoscalers->by_target.count)
        return;

    const struct family_key *key = &family_of_workload(autoscalers->world->families, workload)->key;
    struct scaler *scaler =
        map_get(&autoscalers->by_target, target_key(key->namespace, key->owner));

    if (scaler && (scaler->loads.count ||
                   scaling_bound(scaler->autoscaler, workload->replicas) != workload->replicas))
        wake(scaler);
}

static void destroy(void *state)
{
    struct autoscalers *autoscalers = state;

    map_free_with(&autoscalers->by_uid, free_scaler);
    map_free(&autoscalers->by_target);
    vector_free(&autoscalers->loaded);
    loads_free(&autoscalers->loads);
    free(autoscalers);
}

static void *create(struct world *world, struct error *error)
{
    struct autoscalers *autoscalers = NEW(struct autoscalers);

    autoscalers->world = world;
    if (!loads_read(world, &autoscalers->loads, error) || !world->model.controllers) {
        destroy(autoscalers);
        return NULL;
    }
    api_subscribe(world->api, KIND_BIT(KIND_AUTOSCALER), on_autoscaler, autoscalers);
    api_subscribe(world->api, WORKLOAD_KINDS, on_workload, autoscalers);
    return autoscalers;
}

/* A run without an end goes on until each autoscaler has answered the last step of its loads. */
static bool is_settled(void *state)
{
    const struct autoscalers *autoscalers = state;

    FOR_EACH (scaler, autoscalers->loaded) {
        if (!(*scaler)->is_at_rest || (*scaler)->ready != count_ready(*scaler))
            return false;
        FOR_EACH (load, (*scaler)->loads) {
            if ((*load)->steps.items[(*load)->steps.count - 1].at_ns > (*scaler)->synced_ns)
                return false;
        }
    }
    return true;
}

static void finish(void *state)
{
    const struct autoscalers *autoscalers = state;
    const struct world *world = autoscalers->world;

    FOR_EACH (load, autoscalers->loads) {
        if (!load->is_used)
            notes_add(
                world->notes, NOTE_WARNING, load->origin, 1,
                "a load did nothing: it needs a HorizontalPodAutoscaler %s/%s with the metric "
                "%s, and a target that has replicas and, for a utilization, a request in each "
                "container",
                world_text(world, load->namespace), world_text(world, load->autoscaler),
                world_text(world, load->metric));
    }
}

const struct world_part autoscalers_part = {
    .create = create,
    .destroy = destroy,
    .is_settled = is_settled,
    .finish = finish,
};
