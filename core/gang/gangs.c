#include "core/gang/gangs.h"

static struct gang *gang_named(struct gangs *gangs, symbol namespace, symbol name)
{
    uint64_t key = gang_key(namespace, name);
    struct gang *gang = map_get(&gangs->by_key, key);

    if (!gang) {
        gang = NEW(struct gang);
        gang->key = key;
        map_put(&gangs->by_key, key, gang);
    }
    return gang;
}

static void drop_if_unused(struct gangs *gangs, struct gang *gang)
{
    if (!gang->group && !gang->members.count && !gang->placed)
        free(map_remove(&gangs->by_key, gang->key));
}

static bool is_member(const struct pod *pod)
{
    return pod && pod->shape->group && !pod_is_terminating(pod);
}

static void on_pod_changed(void *context, node_slot slot, const struct pod *pod, int delta)
{
    (void)slot;
    if (!is_member(pod))
        return;

    struct gang *gang = gang_named(context, pod->meta.namespace, pod->shape->group);

    gang->placed += delta;
    drop_if_unused(context, gang);
}

void gangs_init(struct gangs *gangs, const struct scheduler_config *config, struct cache *cache)
{
    *gangs = (struct gangs){config};
    cache_subscribe(cache, (struct cache_listener){gangs, .pod_changed = on_pod_changed});
}

static void free_member(void *value)
{
    object_release(((struct gang_member *)value)->pod);
    free(value);
}

static void free_gang(void *value)
{
    object_release(((struct gang *)value)->group);
    free(value);
}

void gangs_free(struct gangs *gangs)
{
    map_free_with(&gangs->members, free_member);
    map_free_with(&gangs->by_key, free_gang);
}

void gangs_observe_group(struct gangs *gangs, struct catalog *catalog, const struct pod_group *old,
                         const struct pod_group *new)
{
    const struct object *meta = new ? &new->meta : &old->meta;
    struct gang *gang = gang_named(gangs, meta->namespace, symbol_intern(catalog, meta->name));

    object_release(gang->group);
    gang->group = object_retain(new);
    drop_if_unused(gangs, gang);
}

struct gang *gangs_observe_pod(struct gangs *gangs, const struct pod *old, const struct pod *new)
{
    if (is_member(old) && is_member(new) && old->shape->group == new->shape->group)
        return NULL;
    if (is_member(old)) {
        struct gang *gang = gangs_of(gangs, old->shape);
        struct gang_member *member = map_remove(&gangs->members, old->meta.uid);

        list_remove(&gang->members, &member->link);
        free_member(member);
        drop_if_unused(gangs, gang);
    }
    if (!is_member(new))
        return NULL;

    struct gang *joined = gang_named(gangs, new->meta.namespace, new->shape->group);
    struct gang_member *member = NEW(struct gang_member);

    member->pod = object_retain(new);
    map_put(&gangs->members, new->meta.uid, member);
    list_append(&joined->members, &member->link);
    return joined;
}

struct gang *gangs_of(const struct gangs *gangs, const struct pod_shape *shape)
{
    return shape->group ? map_get(&gangs->by_key, gang_key(shape->namespace, shape->group)) : NULL;
}

bool gang_is_complete(const struct gang *gang)
{
    return gang->group && gang->members.count >= (size_t)gang->group->min_count;
}

int32_t gang_shortfall(const struct gang *gang)
{
    return gang && gang->group ? MAX(gang->group->min_count - gang->placed, 0) : 0;
}

int32_t gang_quorum(const struct gangs *gangs, const struct gang *gang)
{
    const struct features *features = &gangs->config->features;
    bool any_member_will_do = gang && gang->group && features->workload_aware_preemption &&
                              features->groups_preempt_for_any_member;

    return MAX(gang_shortfall(gang), any_member_will_do ? 1 : 0);
}

bool gang_takes_one_cycle(const struct gangs *gangs, const struct gang *gang)
{
    const struct scheduler_config *config = gangs->config;

    if (config->features.workload_aware_preemption || config->preemption.delayed)
        return true;
    if (config->gang_mode == GANGS_BY_FORM)
        return gang->group->form == GROUP_IN_TREE ? config->features.groups_take_one_cycle
                                                  : gang->group->form == GROUP_VOLCANO;
    return config->gang_mode == GANGS_IN_ONE_CYCLE;
}
