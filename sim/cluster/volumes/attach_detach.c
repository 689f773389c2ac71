#include "sim/cluster/volumes/attach_detach.h"

#include "core/api/volume.h"

/* How long the controller waits for a kubelet that is down to unmount. */
#define FORCED_DETACH_NS (6 * MINUTE_NS)

struct attachment {
    struct attacher *attacher;
    symbol volume;
    symbol node;
    int64_t pods;
    struct pod_list waiting; /* retained */
    struct timer detach;
    bool is_mounted; /* it is on the attacher's list of those */
    struct list_link link;
};

struct attachments {
    VECTOR_OF(struct attachment *);
};

/* The volume behind one of the pod's, if it can be attached to one node only; or SYMBOL_EMPTY. */
static symbol exclusive_volume(const struct world *world, const struct pod *pod,
                               const struct pod_volume *mounted)
{
    const struct store *store = api_store(world->api);
    const struct claim *claim =
        mounted->source == VOLUME_CLAIM
            ? store_get_claim(store, world->catalog, pod->meta.namespace, mounted->name)
            : NULL;
    const struct volume *volume =
        claim ? store_get_volume(store, world->catalog, claim->volume) : NULL;

    if (!volume || volume->driver == SYMBOL_EMPTY ||
        volume->access_modes & (ACCESS_READ_WRITE_MANY | ACCESS_READ_ONLY_MANY))
        return SYMBOL_EMPTY;

    const struct csi_driver *driver = as_csi_driver(
        api_get(world->api, KIND_CSI_DRIVER, SYMBOL_EMPTY, world_text(world, volume->driver)));

    return !driver || driver->attaches ? claim->volume : SYMBOL_EMPTY;
}

static struct attachment *attached_elsewhere(const struct attacher *attacher, const struct pod *pod)
{
    FOR_EACH (mounted, pod->shape->volumes) {
        struct attachment *attachment =
            map_get(&attacher->by_volume, exclusive_volume(attacher->world, pod, mounted));

        if (attachment && attachment->node != pod->node)
            return attachment;
    }
    return NULL;
}

bool attacher_can_serve(const struct attacher *attacher, const struct pod *pod)
{
    return !attacher->by_volume.count || !attached_elsewhere(attacher, pod);
}

static void set_mounted(struct attachment *attachment, bool is_mounted)
{
    if (is_mounted && !attachment->is_mounted)
        list_append(&attachment->attacher->mounted, &attachment->link);
    else if (!is_mounted && attachment->is_mounted)
        list_remove(&attachment->attacher->mounted, &attachment->link);
    attachment->is_mounted = is_mounted;
}

static void free_attachment(void *value)
{
    struct attachment *attachment = value;

    FOR_EACH (pod, attachment->waiting)
        object_release(*pod);
    vector_free(&attachment->waiting);
    free(attachment);
}

static void detach(void *context)
{
    struct attachment *attachment = context;
    struct attacher *attacher = attachment->attacher;

    set_mounted(attachment, false);
    map_remove(&attacher->by_volume, attachment->volume);
    FOR_EACH (pod, attachment->waiting) {
        struct pod_entry *entry = api_pod_entry(attacher->world->api, *pod);

        if (entry && !pod_is_terminating(entry->pod) && !pod_is_terminal(entry->pod) &&
            attacher_add_pod(attacher, entry))
            attacher->attached(entry);
    }
    free_attachment(attachment);
}

static struct attachment *attach(struct attacher *attacher, symbol volume, symbol node)
{
    struct attachment *attachment = map_get(&attacher->by_volume, volume);

    if (!attachment) {
        attachment = NEW(struct attachment);
        *attachment = (struct attachment){attacher, volume, node,
                                          .detach = {.fire = detach, .context = attachment}};
        map_put(&attacher->by_volume, volume, attachment);
    }
    attachment->pods++;
    set_mounted(attachment, false);
    timer_cancel(attacher->world->clock, &attachment->detach);
    return attachment;
}

bool attacher_add_pod(struct attacher *attacher, struct pod_entry *entry)
{
    const struct pod *pod = entry->pod;
    struct attachment *obstacle = attached_elsewhere(attacher, pod);
    struct attachments *used = NULL;

    /* What the input shows as running does so, whatever its volumes. */
    if (obstacle && pod->phase != POD_PENDING)
        return true;
    entry->kubelet.awaited_volume = obstacle ? obstacle->volume : SYMBOL_EMPTY;
    if (obstacle) {
        vector_push(&obstacle->waiting, object_retain(pod));
        return false;
    }
    FOR_EACH (mounted, pod->shape->volumes) {
        symbol volume = exclusive_volume(attacher->world, pod, mounted);

        if (volume == SYMBOL_EMPTY)
            continue;
        if (!used) {
            used = NEW(struct attachments);
            map_put(&attacher->by_pod, pod->meta.uid, used);
        }
        vector_push(used, attach(attacher, volume, pod->node));
    }
    return true;
}

static void free_attachments(void *value)
{
    vector_free((struct attachments *)value);
    free(value);
}

void attacher_remove_pod(struct attacher *attacher, const struct pod *pod, bool unmounted)
{
    struct attachments *used = map_remove(&attacher->by_pod, pod->meta.uid);
    struct clock *clock = attacher->world->clock;

    if (!used)
        return;
    FOR_EACH (attachment, *used) {
        if (--(*attachment)->pods)
            continue;
        set_mounted(*attachment, !unmounted);
        timer_set(clock, &(*attachment)->detach,
                  clock->now_ns + (unmounted ? 0 : FORCED_DETACH_NS));
    }
    free_attachments(used);
}

void attacher_free_node(struct attacher *attacher, symbol node)
{
    struct clock *clock = attacher->world->clock;

    LIST_FOR_EACH (link, attacher->mounted) {
        struct attachment *attachment = CONTAINER_OF(link, struct attachment, link);

        if (attachment->node == node)
            timer_set(clock, &attachment->detach, clock->now_ns);
    }
}

void attacher_free(struct attacher *attacher)
{
    map_free_with(&attacher->by_volume, free_attachment);
    map_free_with(&attacher->by_pod, free_attachments);
}
