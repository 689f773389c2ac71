/* Each node's record: its stage, its pool, drift, and the ends that no budget holds up. */
#include <math.h>

#include "core/base/random.h"
#include "sim/controllers/karpenter/disruption.h"
#include "sim/controllers/karpenter/provisioning.h"
#include "sim/controllers/nodes/node_taints.h"
#include "sim/manifests/finalizers.h"

#define POD_EVENT_SPACING_NS (10 * SECOND_NS)
#define INTERRUPTION_NOTICE_NS (2 * MINUTE_NS)

static const char *annotation_of(const void *object, const char *key)
{
    const struct value *manifest = ((const struct object *)object)->manifest;

    return value_text(value_get(value_at(manifest, "metadata.annotations"), key), "");
}

void fleet_set_standing(struct fleet_node *node, enum standing standing)
{
    if (node->standing != standing)
        ledger_set_standing(node->fleet->world->ledger, node->name, standing);
    node->standing = standing;
}

void fleet_drain(struct fleet_node *node, enum drain_cause cause,
                 const struct fleet_node *replacement)
{
    struct fleet *fleet = node->fleet;
    struct drain_settings settings = drain_settings_of(TOOL_KARPENTER);
    struct replacement launched = {0};
    symbol name = node->name;

    settings.cause = cause;
    settings.replace = REPLACE_NEVER;
    settings.termination_grace_ns = node->termination_grace_ns;
    if (replacement) {
        launched.node = replacement->name;
        launched.ready_ns = timer_due_ns(&replacement->boot.readiness);
    }
    node->is_disrupted = true;
    fleet->is_counted = false;
    drains_start(fleet->world->drains, &settings, (struct symbols){&name, 1}, launched);
}

static void end_at(struct fleet_node *node, enum drain_cause cause, int64_t at_ns)
{
    struct world *world = node->fleet->world;

    timer_cancel(world->clock, &node->ending);
    node->ending_cause = cause;
    node->ending.background = at_ns > world_now_ns(world);
    if (at_ns != NEVER && !world->model.keeps_nodes)
        timer_set(world->clock, &node->ending, at_ns);
}

static void on_ending(void *context)
{
    struct fleet_node *node = context;
    struct fleet *fleet = node->fleet;

    if (node->stage == NODE_BOOTING)
        timer_set(fleet->world->clock, &node->ending, timer_due_ns(&node->boot.readiness));
    else if (!node->is_disrupted && disruption_may_go_on(fleet->disruption))
        fleet_drain(node, node->ending_cause, NULL);
}

/* The cloud takes the machine back, whatever still runs there. */
static void reclaim(void *context)
{
    const struct fleet_node *node = context;
    struct api_server *api = node->fleet->world->api;

    LIST_FOR_EACH (link, api_pods_on_node(api, node->name)) {
        const struct pod *pod = pod_on_node_at(link);

        api_disrupt(api, pod, pod_is_active(pod) ? DISRUPTION_NODE_GONE : DISRUPTION_NONE, 0);
    }
    api_delete(api, node->node, 0);
}

static void on_interruption(void *context)
{
    struct fleet_node *node = context;
    struct fleet *fleet = node->fleet;

    if (!disruption_may_go_on(fleet->disruption))
        return;
    node->interruption = (struct timer){reclaim, node};
    timer_set(fleet->world->clock, &node->interruption,
              fleet_now_ns(fleet) + INTERRUPTION_NOTICE_NS);
    fleet_drain(node, CAUSE_INTERRUPTED, NULL);
}

static void draw_interruption(struct fleet_node *node)
{
    const struct fleet *fleet = node->fleet;
    struct random random = random_stream(fleet->world->seed, node->node->meta.name);
    double rate = fleet->settings.interruptions_per_hour;

    if (!node->is_spot || rate <= 0 || fleet->world->model.keeps_nodes ||
        timer_is_set(&node->interruption))
        return;

    double life_ns = -log1p(-random_unit(&random)) / rate * (double)HOUR_NS;
    int64_t boot_ns = node->stage == NODE_BOOTING ? fleet->settings.boot_ns : 0;

    if (life_ns < (double)LONGEST_NS)
        timer_set(fleet->world->clock, &node->interruption,
                  fleet_now_ns(fleet) + boot_ns + (int64_t)life_ns);
}

static bool has_requirement_on(const struct karpenter_pool *spec, symbol key)
{
    FOR_EACH (requirement, spec->requirements) {
        if (requirement->key == key)
            return true;
    }
    return false;
}

/* A node that is written by hand lacks many labels, so only a new requirement misses one. */
static bool has_drifted(const struct fleet_node *node, const struct karpenter_pool *before)
{
    const struct karpenter_pool *spec = node->pool->spec;

    FOR_EACH (requirement, spec->requirements) {
        symbol value = labels_get(node->node->labels, requirement->key);

        if ((value != SYMBOL_ABSENT || !has_requirement_on(before, requirement->key)) &&
            requirement->key != SYMBOL_HOSTNAME &&
            !karpenter_pool_allows(spec, node->fleet->world->catalog, requirement->key, value))
            return true;
    }
    return node->template_digest != spec->template_digest;
}

static void check_drift(struct fleet_node *node, const struct karpenter_pool *before)
{
    node->drifted_ns =
        has_drifted(node, before) ? MIN(node->drifted_ns, fleet_now_ns(node->fleet)) : NEVER;
}

/* Karpenter writes a hash of the template on each NodePool, and on the nodes that it launches. */
static bool is_of_earlier_template(const struct node *node, const struct karpenter_pool *spec)
{
    const char *own = annotation_of(node, "karpenter.sh/nodepool-hash");
    const char *current = annotation_of(spec, "karpenter.sh/nodepool-hash");

    return *own && *current && strcmp(own, current) != 0 &&
           strcmp(annotation_of(node, "karpenter.sh/nodepool-hash-version"),
                  annotation_of(spec, "karpenter.sh/nodepool-hash-version")) == 0;
}

static void note_startup_taints(const struct fleet_node *node)
{
    FOR_EACH (taint, node->node->taints) {
        FOR_EACH (startup, node->pool->spec->startup_taints) {
            if (taint->key == startup->key && taint->effect == startup->effect)
                notes_add(node->fleet->world->notes, NOTE_WARNING,
                          value_origin(node->node->meta.manifest), 1,
                          "nodes still have the startup taint %s, and keep it; the real Karpenter "
                          "would wait for them, and launch no others for the pods that they suit",
                          world_text(node->fleet->world, taint->key));
        }
    }
}

static void join_pool(struct fleet_node *node, struct fleet_pool *pool)
{
    const struct catalogue *catalogue = node->fleet->catalogue;
    const struct karpenter_pool *spec = pool->spec;
    int64_t born_ns = node->was_launched ? fleet_now_ns(node->fleet) : node->node->meta.created_ns;

    node->pool = pool;
    node->studied_at = 0;
    node->type = catalogue_type_of(catalogue, node->node);
    node->capacity = catalogue_capacity_of(catalogue, node->node);
    node->price = catalogue_price_of(catalogue, node->node);
    node->is_spot = catalogue_is_spot(catalogue, node->node);
    node->template_digest = spec->template_digest + is_of_earlier_template(node->node, spec);
    node->termination_grace_ns = spec->termination_grace_ns;
    if (spec->is_idle)
        return;
    note_startup_taints(node);
    check_drift(node, spec);
    draw_interruption(node);
    if (node->stage == NODE_LEAVING || manifest_is_terminating(node->node->meta.manifest))
        end_at(node, CAUSE_DELETED, 0);
    else if (spec->expire_after_ns != NEVER)
        end_at(node, CAUSE_EXPIRED, born_ns + spec->expire_after_ns);
}

void fleet_follow_pool(struct fleet *fleet, struct fleet_pool *pool,
                       const struct karpenter_pool *old)
{
    FOR_EACH (each, fleet->nodes) {
        struct fleet_node *node = *each;

        if (labels_get(node->node->labels, fleet->pool_label) != pool->name && node->pool != pool)
            continue;
        if (!pool->spec) {
            node->pool = NULL;
            end_at(node, CAUSE_DELETED, old->is_idle ? NEVER : 0);
        } else if (node->pool == pool) {
            check_drift(node, old);
            if (fleet->world->model.keeps_nodes && node->drifted_ns == fleet_now_ns(fleet))
                notes_add(
                    fleet->world->notes, NOTE_WARNING, value_origin(pool->spec->meta.manifest), 1,
                    "nodes would drift from NodePool %s and be replaced, which only `run` plays",
                    pool->spec->meta.name);
        } else if (!node->pool) {
            join_pool(node, pool);
        }
    }
    fleet->is_counted = false;
}

/* Where a node of this name is among the fleet's, or would be. */
static size_t position_of(const struct fleet *fleet, const char *name)
{
    size_t low = 0;

    for (size_t high = fleet->nodes.count; low < high;) {
        size_t middle = (low + high) / 2;

        if (strcmp(fleet->nodes.items[middle]->node->meta.name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct fleet_node *add_node(struct fleet *fleet, const struct node *object)
{
    struct fleet_node *node = NEW(struct fleet_node);
    size_t position = position_of(fleet, object->meta.name);

    node->fleet = fleet;
    node->node = object_retain(object);
    node->name = object->name;
    node->is_ready = true;
    node->drifted_ns = NEVER;
    node->termination_grace_ns = NEVER;
    node->pod_event_ns = object->meta.created_ns;
    node->ending = (struct timer){on_ending, node};
    node->interruption = (struct timer){on_interruption, node, .background = true};
    vector_push(&fleet->nodes, node);
    for (size_t i = fleet->nodes.count - 1; i > position; i--)
        fleet->nodes.items[i] = fleet->nodes.items[i - 1];
    fleet->nodes.items[position] = node;
    map_put(&fleet->nodes_by_name, object->name, node);
    fleet->is_counted = false;
    return node;
}

/* The snapshot has a node, and its real pods, while it runs. */
static void set_stage(struct fleet_node *node, enum node_stage stage)
{
    struct fleet *fleet = node->fleet;
    bool was_running = node->stage == NODE_RUNNING;

    if (node->stage == NODE_BOOTING)
        snapshot_forget_daemons(fleet->snapshot, node->name);
    LIST_FOR_EACH (link, api_pods_on_node(fleet->world->api, node->name)) {
        if (stage == NODE_RUNNING && !was_running)
            snapshot_observe(fleet->snapshot, NULL, pod_on_node_at(link));
        else if (stage == NODE_LEAVING && was_running)
            snapshot_forget_placed(fleet->snapshot, pod_on_node_at(link));
    }
    snapshot_observe(fleet->snapshot, node->node, stage == NODE_RUNNING ? node->node : NULL);
    if (stage == NODE_LEAVING && node->stage != stage) {
        fleet_set_standing(node, STANDING_DRAINING);
        provisioning_trigger(fleet->provisioning);
    }
    node->slot = cache_slot(&fleet->snapshot->cache, node->name);
    node->stage = stage;
    fleet->is_counted = false;
}

static void take_version(struct fleet_node *node, const struct node *version)
{
    const struct taint *disrupted = &node->fleet->names.disrupted;
    const char *protection = annotation_of(version, DO_NOT_DISRUPT_KEY);
    bool is_leaving = false;

    object_retain(version);
    object_release(node->node);
    node->node = version;
    node->is_ready = taint_key_of(version) == SYMBOL_EMPTY;
    if (*protection || !node->was_launched)
        node->is_protected = strcmp(protection, "true") == 0;
    FOR_EACH (taint, version->taints)
        is_leaving |= taint->key == disrupted->key;
    set_stage(node, is_leaving ? NODE_LEAVING : NODE_RUNNING);
}

void fleet_node_free(struct fleet_node *node)
{
    struct clock *clock = node->fleet->world->clock;

    boot_close(&node->boot);
    timer_cancel(clock, &node->ending);
    timer_cancel(clock, &node->interruption);
    object_release(node->node);
    vector_free(&node->movable);
    vector_free(&node->budgets);
    free(node);
}

static void remove_node(struct fleet_node *node)
{
    struct fleet *fleet = node->fleet;

    set_stage(node, NODE_LEAVING);
    vector_remove(&fleet->nodes, position_of(fleet, node->node->meta.name));
    map_remove(&fleet->nodes_by_name, node->name);
    fleet_node_free(node);
}

static void adopt(struct fleet *fleet, const struct node *object)
{
    struct fleet_node *node = add_node(fleet, object);

    take_version(node, object);
    LIST_FOR_EACH (link, api_pods_on_node(fleet->world->api, object->name)) {
        const struct pod *pod = pod_on_node_at(link);

        if (pod->start_ns != NEVER && !fleet_is_daemon(fleet, pod))
            node->pod_event_ns = MAX(node->pod_event_ns, pod->start_ns);
    }
    FOR_EACH (pool, fleet->pools) {
        if ((*pool)->name == labels_get(object->labels, fleet->pool_label))
            join_pool(node, *pool);
    }
}

void fleet_follow_node(struct fleet *fleet, const struct node *old, const struct node *new)
{
    struct fleet_node *node = fleet_node_named(fleet, as_node(latest_version(old, new))->name);

    if (!node)
        adopt(fleet, new);
    else if (!new)
        remove_node(node);
    else if (node->stage != NODE_BOOTING)
        take_version(node, new);
}

static bool is_pod_event(const struct pod *old, const struct pod *new)
{
    bool was_there = old && pod_is_assigned(old) && pod_is_active(old);

    return was_there != pod_is_active(new) ||
           (old && new &&pod_is_terminal(old) != pod_is_terminal(new));
}

void fleet_follow_pod(struct fleet *fleet, const struct pod *old, const struct pod *new)
{
    const struct pod *pod = latest_version(old, new);
    struct fleet_node *node = fleet_node_named(fleet, pod->node);
    int64_t now_ns = fleet_now_ns(fleet);

    if (!node)
        return;
    node->studied_at = 0;
    if (node->stage == NODE_RUNNING)
        snapshot_observe(fleet->snapshot, old, new);
    if (fleet_is_daemon(fleet, pod) || !is_pod_event(old, new))
        return;
    node->took_pods = true;
    if (now_ns - node->pod_event_ns >= POD_EVENT_SPACING_NS)
        node->pod_event_ns = now_ns;
}

struct node *fleet_model_node(const struct fleet *fleet, const struct fleet_pool *pool,
                              const struct launch_option *option, const char *name)
{
    struct catalog *catalog = fleet->world->catalog;
    struct node *node = node_new(catalog, name);

    node->labels = labels_with(catalog, option->labels, SYMBOL_HOSTNAME, node->name);
    node->taints = pool->spec->taints;
    node->allocatable = option->type->allocatable;
    node->pod_limit = option->type->pod_limit;
    return node;
}

static void on_boot_end(struct boot *boot)
{
    struct fleet_node *node = CONTAINER_OF(boot, struct fleet_node, boot);

    node->pod_event_ns = fleet_now_ns(node->fleet);
    take_version(node, api_node(node->fleet->world->api, node->name));
    fleet_set_standing(node, node->stage == NODE_RUNNING ? STANDING_UNSETTLED : STANDING_DRAINING);
}

struct fleet_node *fleet_launch(struct fleet *fleet, struct fleet_pool *pool,
                                const struct launch_option *option)
{
    struct node *model = fleet_model_node(fleet, pool, option, pool->spec->meta.name);
    struct node *object;

    /* A pool of this name may have had nodes before, that are booting still. */
    while (object = world_next_node(fleet->world, model, model->meta.name, &pool->last_number),
           fleet_node_named(fleet, object->name))
        object_release(object);

    struct fleet_node *node = add_node(fleet, object);

    node->was_launched = true;
    node->is_protected = pool->spec->protects_nodes;
    node->standing = STANDING_BOOTING;
    node->boot =
        (struct boot){fleet->world, NULL, on_boot_end, value_origin(pool->spec->meta.manifest)};
    boot_start(&node->boot, object, fleet->settings.boot_ns);
    join_pool(node, pool);
    snapshot_imagine_node(fleet->snapshot, object);
    node->slot = cache_slot(&fleet->snapshot->cache, node->name);
    fleet->launched++;
    object_release(object);
    object_release(model);
    return node;
}

int64_t fleet_limit_use(const struct fleet *fleet, const struct resources *capacity,
                        int64_t pod_limit, symbol limit)
{
    if (limit == fleet->node_limit)
        return 1;
    return limit == SYMBOL_PODS ? pod_limit : resources_get(capacity, limit);
}

void fleet_count(struct fleet *fleet)
{
    if (fleet->is_counted && fleet->world->model.shortcuts)
        return;
    fleet->is_counted = true;
    FOR_EACH (pool, fleet->pools) {
        (*pool)->nodes = (*pool)->disrupted = 0;
        (*pool)->used.count = 0;
        vector_extend(&(*pool)->used, (*pool)->spec->limits.count);
    }
    FOR_EACH (each, fleet->nodes) {
        const struct fleet_node *node = *each;
        struct fleet_pool *pool = node->pool;

        if (!pool)
            continue;
        pool->nodes += node->stage != NODE_BOOTING;
        pool->disrupted += node->is_disrupted || !node->is_ready;
        for (size_t i = 0; node->stage != NODE_LEAVING && i < pool->used.count; i++)
            pool->used.items[i] += fleet_limit_use(fleet, &node->capacity, node->node->pod_limit,
                                                   pool->spec->limits.items[i].name);
    }
}
