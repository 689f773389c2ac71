#include "core/placement/snapshot.h"

#include "core/api/workload.h"

/* Above the UID of any real object. */
#define FIRST_IMAGINED_UID (UINT64_C(1) << 62)

/* A loaded plugin has one instance, which sees the scheduler's cache. */
static void drop_loaded_plugins(struct instance_list *list)
{
    size_t kept = 0;

    FOR_EACH (instance, *list) {
        if (!(*instance)->plugin->shared_instance)
            list->items[kept++] = *instance;
    }
    list->count = kept;
}

struct snapshot *snapshot_create(struct handle handle)
{
    struct snapshot *snapshot = NEW(struct snapshot);

    cache_init(&snapshot->cache, handle.catalog);
    cards_init(&snapshot->cards, &snapshot->cache, handle.clock);
    handle.cache = &snapshot->cache;
    handle.cards = &snapshot->cards;
    snapshot->imagining = (struct undo_log){&snapshot->cache, .open = true};
    handle.trials = &snapshot->imagining;
    FOR_EACH (own, handle.config->profiles) {
        struct profile *profile = profile_create(handle.config, own, &handle, &(struct error){0});

        assert(profile);
        drop_loaded_plugins(&profile->points[POINT_PRE_FILTER]);
        drop_loaded_plugins(&profile->points[POINT_FILTER]);
        vector_push(&snapshot->profiles, profile);
    }
    snapshot->placement =
        (struct placement){&snapshot->profiles, {&snapshot->cache, &snapshot->nobody}};
    return snapshot;
}

void snapshot_destroy(struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    placement_free(&snapshot->placement);
    FOR_EACH (profile, snapshot->profiles)
        profile_destroy(*profile);
    vector_free(&snapshot->profiles);
    vector_free(&snapshot->imagining.steps);
    cards_free(&snapshot->cards);
    cache_free(&snapshot->cache);
    free(snapshot);
}

static bool takes_room(const struct pod *pod)
{
    return pod && pod_is_assigned(pod) && !pod_is_terminal(pod);
}

void snapshot_observe(struct snapshot *snapshot, const void *old, const void *new)
{
    struct cache *cache = &snapshot->cache;
    const struct object *object = latest_version(old, new);

    if (object->kind == KIND_NODE && new)
        cache_put_node(cache, new);
    else if (object->kind == KIND_NODE)
        cache_remove_node(cache, as_node(old)->name);
    else if (object->kind != KIND_POD)
        object_release(new ? store_put(&cache->objects, new) : store_remove(&cache->objects, old));
    else if (takes_room(new))
        cache_put_pod(cache, new);
    else if (takes_room(old))
        cache_remove_pod(cache, object->uid);
}

bool snapshot_fits(struct snapshot *snapshot, const struct pod *pod, symbol node)
{
    node_slot slot = cache_slot(&snapshot->cache, node);

    return slot != NO_SLOT && placement_begin(&snapshot->placement, pod) &&
           placement_fits_on(&snapshot->placement, slot);
}

void snapshot_imagine_placed(struct snapshot *snapshot, const struct pod *pod, symbol node)
{
    struct pod *placed = object_clone(pod);

    placed->node = node;
    undo_log_add(&snapshot->imagining, placed);
    object_release(vector_pop(&snapshot->imagining.steps).pod);
    object_release(placed);
}

bool snapshot_imagine_anywhere(struct snapshot *snapshot, const struct pod *pod)
{
    struct attempt *attempt = &snapshot->placement.attempt;

    if (!placement_begin(&snapshot->placement, pod) || !attempt_search_any(attempt, NULL))
        return false;
    snapshot_imagine_placed(snapshot, pod,
                            snapshot->cache.nodes.items[attempt->feasible.items[0]].name);
    return true;
}

void snapshot_forget_placed(struct snapshot *snapshot, const struct pod *pod)
{
    cache_remove_pod(&snapshot->cache, pod->meta.uid);
}

struct pod *snapshot_new_pod(struct snapshot *snapshot, const char *name,
                             const struct pod_shape *shape)
{
    struct pod *pod = pod_new(name, shape_retain(shape));

    pod->meta.uid = FIRST_IMAGINED_UID + snapshot->imagined_pods++;
    return pod;
}

void snapshot_imagine_node(struct snapshot *snapshot, const struct node *node)
{
    cache_put_node(&snapshot->cache, node);
    LIST_FOR_EACH (link, snapshot->cache.objects.of_kind[KIND_DAEMON_SET]) {
        const struct workload *daemon_set = as_workload(store_object_at(link));

        if (!daemon_set->template)
            continue;

        struct pod *daemon =
            snapshot_new_pod(snapshot, daemon_set->meta.name, daemon_set->template);

        if (snapshot_fits(snapshot, daemon, node->name))
            snapshot_imagine_placed(snapshot, daemon, node->name);
        object_release(daemon);
    }
}

void snapshot_forget_daemons(struct snapshot *snapshot, symbol node)
{
    node_slot slot = cache_slot(&snapshot->cache, node);

    if (slot == NO_SLOT)
        return;

    const struct pod_list *pods = &snapshot->cache.nodes.items[slot].pods;

    for (size_t i = pods->count; i--;) {
        if (pods->items[i]->meta.uid >= FIRST_IMAGINED_UID)
            snapshot_forget_placed(snapshot, pods->items[i]);
    }
}

void snapshot_forget_node(struct snapshot *snapshot, symbol node)
{
    snapshot_forget_daemons(snapshot, node);
    cache_remove_node(&snapshot->cache, node);
}
