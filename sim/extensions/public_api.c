/* The functions of include/schedsim/plugin.h. An object of the wrong kind gives 0 or NULL. */
#include "core/preemption/pod_evaluator.h"
#include "sim/extensions/adapter.h"
#include "sim/extensions/libraries.h"

static const struct object *meta_of(const schedsim_object *object)
{
    return (const struct object *)object;
}

static const void *if_kind(const schedsim_object *object, enum kind kind)
{
    return object && meta_of(object)->kind == kind ? object : NULL;
}

static struct cache *cache_of(const schedsim *run)
{
    return run->handle.cache;
}

/* SYMBOL_ABSENT for a text that nothing in the run has. */
static symbol lookup(const schedsim *run, const char *text)
{
    return symbol_find(cache_of(run)->catalog, text);
}

static const struct node_info *info_named(const schedsim *run, symbol name)
{
    node_slot slot = name == SYMBOL_ABSENT ? NO_SLOT : cache_slot(cache_of(run), name);

    return slot == NO_SLOT ? NULL : &cache_of(run)->nodes.items[slot];
}

static const struct node_info *info_of(const schedsim *run, const schedsim_object *object)
{
    const struct node *node = if_kind(object, KIND_NODE);

    return node ? info_named(run, node->name) : NULL;
}

static const schedsim_object *node_named(const schedsim *run, symbol name)
{
    const struct node_info *info = info_named(run, name);

    return info ? as_public(info->node) : NULL;
}

void *schedsim_state(schedsim *run)
{
    return run->state;
}

int64_t schedsim_now_ns(schedsim *run)
{
    return run->handle.clock->now_ns;
}

const char *schedsim_name(schedsim *run, const schedsim_object *object)
{
    (void)run;
    return object ? meta_of(object)->name : NULL;
}

const char *schedsim_namespace(schedsim *run, const schedsim_object *object)
{
    return object ? symbol_text(cache_of(run)->catalog, meta_of(object)->namespace) : NULL;
}

static struct labels labels_of(const struct object *object)
{
    if (object->kind == KIND_POD)
        return as_pod(object)->shape->labels;
    if (object->kind == KIND_NODE)
        return as_node(object)->labels;
    if (object->kind == KIND_NAMESPACE || object->kind >= KIND_FIRST_CUSTOM)
        return ((const struct labelled_object *)object)->labels;
    return (struct labels){0};
}

const char *schedsim_label(schedsim *run, const schedsim_object *object, const char *key)
{
    symbol value =
        object ? labels_get(labels_of(meta_of(object)), lookup(run, key)) : SYMBOL_ABSENT;

    return value == SYMBOL_ABSENT ? NULL : symbol_text(cache_of(run)->catalog, value);
}

const char *schedsim_field(schedsim *run, const schedsim_object *object, const char *path)
{
    (void)run;
    if (!object || meta_of(object)->kind < KIND_FIRST_CUSTOM)
        return NULL;
    return value_text(value_at(meta_of(object)->manifest, path), NULL);
}

const schedsim_object *schedsim_find(schedsim *run, const char *kind, const char *space,
                                     const char *name)
{
    enum kind known = KIND_POD;

    if (!known_kind_from_name(kind, &known))
        return NULL;
    if (known == KIND_NODE)
        return node_named(run, lookup(run, name));
    return store_get(
        &cache_of(run)->objects, known,
        kind_is_namespaced(known) ? lookup(run, space ? space : "default") : SYMBOL_EMPTY, name);
}

int32_t schedsim_pod_priority(schedsim *run, const schedsim_object *pod)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    (void)run;
    return known ? known->shape->priority : 0;
}

static int64_t request_of(const struct pod *pod, symbol resource)
{
    return resource == SYMBOL_PODS ? 1 : resources_get(&pod->shape->requests, resource);
}

int64_t schedsim_pod_request(schedsim *run, const schedsim_object *pod, const char *resource)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    return known ? request_of(known, lookup(run, resource)) : 0;
}

bool schedsim_pod_is_terminating(schedsim *run, const schedsim_object *pod)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    (void)run;
    return known && pod_is_terminating(known);
}

const schedsim_object *schedsim_pod_node(schedsim *run, const schedsim_object *pod)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    return known ? node_named(run, known->node ? known->node : known->nominated_node) : NULL;
}

int64_t schedsim_node_allocatable(schedsim *run, const schedsim_object *node, const char *resource)
{
    const struct node *known = if_kind(node, KIND_NODE);
    symbol name = lookup(run, resource);

    if (!known)
        return 0;
    return name == SYMBOL_PODS ? known->pod_limit : resources_get(&known->allocatable, name);
}

int64_t schedsim_node_requested(schedsim *run, const schedsim_object *node, const char *resource)
{
    const struct node_info *info = info_of(run, node);
    symbol name = lookup(run, resource);
    int64_t sum = 0;

    for (size_t i = 0; info && i < info->pods.count; i++)
        sum += request_of(info->pods.items[i], name);
    return sum;
}

const schedsim_object *schedsim_node_at(schedsim *run, size_t index)
{
    const struct slot_list *order = cache_node_order(cache_of(run));

    return index < order->count ? as_public(cache_of(run)->nodes.items[order->items[index]].node)
                                : NULL;
}

const schedsim_object *schedsim_pod_on(schedsim *run, const schedsim_object *node, size_t index)
{
    const struct node_info *info = info_of(run, node);

    return info && index < info->pods.count ? as_public(info->pods.items[index]) : NULL;
}

static int by_uid(const void *a, const void *b)
{
    return COMPARE((*(const struct pod *const *)a)->meta.uid,
                   (*(const struct pod *const *)b)->meta.uid);
}

const schedsim_object *schedsim_waiting_pod_at(schedsim *run, size_t index)
{
    if (!index) {
        run->waiting.count = 0;
        run->handle.loop->list_pending(run->handle.scheduler, &run->waiting);
        vector_sort(&run->waiting, by_uid);
    }
    return index < run->waiting.count ? as_public(run->waiting.items[index]) : NULL;
}

bool schedsim_preempt(schedsim *run, const schedsim_object *node,
                      const schedsim_object *const *victims, size_t count)
{
    struct attempt *attempt = run->failed_attempt;
    const struct node_info *info = info_of(run, node);

    if (!attempt || !info || !count)
        return false;
    preemption_plan_clear(&attempt->plan);
    for (size_t i = 0; i < count; i++) {
        const struct pod *victim = if_kind(victims[i], KIND_POD);

        if (!victim || !cache_pod(cache_of(run), victim->meta.uid)) {
            preemption_plan_clear(&attempt->plan);
            return false;
        }
        preemption_plan_add(&attempt->plan, (struct victim){victim});
    }
    victims_charge_budgets(run->handle.evaluator->runner.rules, attempt->plan.items, count);
    attempt->nomination = info->name;
    return true;
}

bool schedsim_is_preempting(schedsim *run, const schedsim_object *pod)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    return known && run->handle.loop->is_preempting_for(run->handle.scheduler, known);
}

bool schedsim_activate(schedsim *run, const schedsim_object *pod)
{
    const struct pod *known = if_kind(pod, KIND_POD);

    if (!known || !run->may_activate)
        return false;
    /* Activating runs PreEnqueue, which must not activate in its turn. */
    run->may_activate = false;
    run->handle.loop->activate(run->handle.scheduler, known);
    run->may_activate = true;
    return true;
}
