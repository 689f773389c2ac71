#include "sim/controllers/nodes/node_taints.h"

/* Each of these conditions brings a NoSchedule taint while it is True. */
static const struct {
    const char *condition;
    const char *taint;
} pressures[] = {
    {"MemoryPressure", "node.kubernetes.io/memory-pressure"},
    {"DiskPressure", "node.kubernetes.io/disk-pressure"},
    {"PIDPressure", "node.kubernetes.io/pid-pressure"},
    {"NetworkUnavailable", "node.kubernetes.io/network-unavailable"},
};

symbol taint_key_of(const struct node *node)
{
    symbol status = labels_get(node->conditions, SYMBOL_READY);

    if (status == SYMBOL_UNKNOWN)
        return SYMBOL_TAINT_UNREACHABLE;
    return status == SYMBOL_FALSE ? SYMBOL_TAINT_NOT_READY : SYMBOL_EMPTY;
}

unsigned pressures_of(const struct catalog *catalog, const struct node *node)
{
    unsigned mask = 0;

    for (size_t i = 0; node && node->conditions.count && i < COUNT_OF(pressures); i++) {
        symbol condition = symbol_find(catalog, pressures[i].condition);

        mask |= (unsigned)(labels_get(node->conditions, condition) == SYMBOL_TRUE) << i;
    }
    return mask;
}

bool is_being_emptied(const struct node *node)
{
    FOR_EACH (taint, node->taints) {
        if (taint->effect == EFFECT_NO_EXECUTE &&
            (taint->key == SYMBOL_TAINT_NOT_READY || taint->key == SYMBOL_TAINT_UNREACHABLE))
            return true;
    }
    return false;
}

struct taints with_taint_if(struct catalog *catalog, struct taints taints, symbol key,
                            enum taint_effect effect, bool wanted)
{
    FOR_EACH (taint, taints) {
        if (taint->key == key && taint->effect == effect)
            return wanted ? taints : taints_without(catalog, taints, key, effect);
    }
    return wanted ? taints_with(catalog, taints, (struct taint){key, SYMBOL_EMPTY, effect})
                  : taints;
}

struct taints with_readiness_taint(struct catalog *catalog, struct taints taints, symbol key,
                                   enum taint_effect effect)
{
    taints = with_taint_if(catalog, taints, SYMBOL_TAINT_NOT_READY, effect,
                           key == SYMBOL_TAINT_NOT_READY);
    return with_taint_if(catalog, taints, SYMBOL_TAINT_UNREACHABLE, effect,
                         key == SYMBOL_TAINT_UNREACHABLE);
}

struct taints with_pressure_taints(struct catalog *catalog, const struct node *node,
                                   unsigned changed)
{
    struct taints taints = node->taints;
    unsigned present = pressures_of(catalog, node);

    for (size_t i = 0; i < COUNT_OF(pressures); i++) {
        if (changed & 1U << i)
            taints = with_taint_if(catalog, taints, symbol_intern(catalog, pressures[i].taint),
                                   EFFECT_NO_SCHEDULE, present & 1U << i);
    }
    return taints;
}
