#include "core/loop/inspection.h"

#include "core/loop/probe.h"
#include "core/loop/scheduler_state.h"

static unsigned actions_on(enum kind kind)
{
    enum {
        ON_NODES = ACTION_POD_LABEL - ACTION_NODE_ALLOCATABLE,
        ON_PODS = ACTION_UPDATE - ON_NODES,
    };

    return ACTION_ADD | ACTION_DELETE |
           (kind == KIND_NODE  ? ON_NODES
            : kind == KIND_POD ? ON_PODS
                               : ACTION_OTHER_UPDATE);
}

void scheduler_list_registrations(struct scheduler *scheduler, struct cause_list *registered)
{
    const struct profile *profile = scheduler->profiles.items[0];

    for (size_t i = 0; i < profile->instance_count; i++) {
        const struct plugin_instance *instance = &profile->instances[i];

        if (!instance->registrations.count &&
            (instance->plugin->filter || instance->plugin->pre_enqueue))
            vector_push(registered, (struct cause){.plugin = instance->name});
        FOR_EACH (registration, instance->registrations) {
            for (unsigned rest = registration->actions & actions_on(registration->resource); rest;
                 rest &= rest - 1) {
                symbol event = event_label(&scheduler->queue.labels, registration->resource,
                                           (enum action)(rest & -rest));

                vector_push(registered, (struct cause){event, instance->name});
            }
        }
    }
}

static bool bypass(struct profile *profile, struct plugin_instance *instance, size_t kind_count)
{
    bool is_loaded = instance->plugin->shared_instance;
    bool changed = is_loaded;

    FOR_EACH (registration, instance->registrations) {
        changed |= registration->pod_hint != NULL;
        registration->pod_hint = NULL;
    }
    for (size_t kind = 0; is_loaded && kind < kind_count; kind++) {
        vector_push(&instance->registrations, (struct registration){(enum kind)kind, ACTION_ALL});
        profile->registered_actions[kind] = ACTION_ALL;
    }
    return changed;
}

bool scheduler_bypass_loaded_hints(struct scheduler *scheduler, symbol plugin)
{
    size_t kind_count = KIND_FIRST_CUSTOM + scheduler->config->custom_kinds.count;
    bool changed = false;

    FOR_EACH (profile, scheduler->profiles) {
        for (size_t i = 0; i < (*profile)->instance_count; i++) {
            if ((*profile)->instances[i].name == plugin)
                changed |= bypass(*profile, &(*profile)->instances[i], kind_count);
        }
    }
    return changed;
}

bool scheduler_strands(struct scheduler *scheduler, uint64_t uid, struct stranding *stranding)
{
    struct queue_entry *entry = map_get(&scheduler->queue.entries, uid);

    if (!entry || entry->location != IN_POOL || queue_gate_of(entry) ||
        !probe_pod(scheduler, entry, NULL).placeable)
        return false;
    *stranding = (struct stranding){.gate = entry->gate ? entry->gate->name : SYMBOL_EMPTY};
    if (!gang_shortfall(gangs_of(&scheduler->gangs, entry->pod->shape)))
        stranding->node = scheduler->cache.nodes.items[scheduler->attempt.feasible.items[0]].name;
    return stranding->node || stranding->gate;
}
