#include "sim/controllers/family.h"

#include <string.h>

#include "sim/controllers/held.h"
#include "sim/controllers/pod_control.h"
#include "sim/manifests/finalizers.h"

static const struct controller *const controllers[] = {
    [KIND_DEPLOYMENT] = &deployment_controller,
    [KIND_REPLICA_SET] = &replica_set_controller,
    [KIND_REPLICATION_CONTROLLER] = &replica_set_controller,
    [KIND_STATEFUL_SET] = &stateful_set_controller,
    [KIND_DAEMON_SET] = &daemon_set_controller,
    [KIND_JOB] = &job_controller,
};

/* For a workload whose pods come from a recording, or from a controller that is not simulated. */
static void do_nothing(struct family *family)
{
    (void)family;
}

static const struct controller absent_controller = {.sync = do_nothing};

static uint64_t hash_key(const struct family_key *key)
{
    return hash_bytes(key, sizeof *key);
}

static bool has_key(const void *value, const void *key)
{
    return memcmp(&((const struct family *)value)->key, key, sizeof(struct family_key)) == 0;
}

bool family_is_of_kind(const struct family *family, enum kind kind)
{
    return strcmp(world_text(family->world, family->key.owner.kind), kind_name(kind)) == 0;
}

void family_wake_at(struct family *family, int64_t at_ns)
{
    timer_set_by(family->world->clock, &family->timer, at_ns);
}

void family_wake(struct family *family)
{
    family_wake_at(family, world_now_ns(family->world) + family->world->model.controller_ns);
}

static void observe(struct family *family)
{
    availability_observe(
        &family->availability,
        (struct readiness){world_now_ns(family->world), family->counts.ready, family->desired});
}

void family_set_desired(struct family *family, int32_t desired)
{
    family->desired = desired;
    observe(family);
}

/* Moves the counts of a family and of its parent from `before` to `after`. */
static void recount(struct family *family, struct pod_counts before, struct pod_counts after)
{
    for (; family; family = family->parent) {
        family->counts.live += after.live - before.live;
        family->counts.active += after.active - before.active;
        family->counts.ready += after.ready - before.ready;
        family->counts.available += after.available - before.available;
        if (after.ready != before.ready)
            observe(family);
    }
}

static void set_controller(struct family *family, const struct controller *controller)
{
    if (family->controller && family->controller->free_state)
        family->controller->free_state(family->state);
    free(family->state);
    deletion_order_free(&family->deletion_order);
    family->controller = controller;
    family->state =
        controller && controller->state_size ? memory_zeroed(1, controller->state_size) : NULL;
}

static void free_family(void *value)
{
    struct family *family = value;

    map_free(&family->crowds);
    set_controller(family, NULL);
    object_release(family->workload);
    free(family);
}

void families_free(struct families *families)
{
    map_free_with(&families->by_key, free_family);
    vector_free(&families->daemon_sets);
    map_free(&families->cron_injections);
}

static void drop_if_unused(struct family *family)
{
    struct families *families = family->families;

    if (family->workload || family->presumed || family->pods.count || family->children.count ||
        timer_is_set(&family->timer))
        return;
    client_forget(family);
    map_erase(&families->by_key, hash_key(&family->key), family);
    list_remove(&families->all, &family->link);
    free_family(family);
}

static void mature(struct family *family)
{
    LIST_FOR_EACH (link, family->maturing) {
        struct pod_entry *entry = CONTAINER_OF(link, struct pod_entry, owned.maturing);

        if (entry->owned.available_ns > world_now_ns(family->world)) {
            family_wake_at(family, entry->owned.available_ns);
            return;
        }
        list_remove(&family->maturing, link);
        entry->owned.available = true;
        recount(family, (struct pod_counts){0}, (struct pod_counts){.available = 1});
        if (family->controller && family->controller->on_pod)
            family->controller->on_pod(family, entry, entry->pod, entry->pod);
        if (family->parent)
            family_wake(family->parent);
    }
}

/* The garbage collector's cascade. */
static void delete_dependents(struct family *family)
{
    LIST_FOR_EACH (link, family->children)
        api_delete(family->world->api, family_child_at(link)->workload, OWN_GRACE);
    scale_down(family, family->counts.active);
    /* The others are seen to once, after the last active pod. */
    if (family->counts.active || (!family->spec_changed && !family->client.resumes))
        return;
    LIST_FOR_EACH (link, family->pods) {
        struct pod_entry *entry = family_pod_at(link);

        if (pod_is_terminating(entry->pod))
            api_remove_job_finalizer(family->world->api, entry);
        else if (!pod_control_delete(family, entry))
            return;
    }
}

void family_sync(struct family *family)
{
    client_begin_sync(family);
    mature(family);
    if (family->relabelled && family->workload)
        pod_control_release_strays(family);
    family->relabelled = false;
    if (family->deleted)
        delete_dependents(family);
    else if (family->controller && !family->terminating)
        family->controller->sync(family);
    family->spec_changed = false;
    family_review_hold(family);
    client_end_sync(family);
}

void family_run(struct family *family)
{
    family_sync(family);
    drop_if_unused(family);
}

static void on_timer(void *context)
{
    family_run(context);
}

static struct family *family_named(struct families *families, symbol namespace, struct owner owner)
{
    struct family_key key = {namespace, owner};
    uint64_t hash = hash_key(&key);
    struct family *family = map_find(&families->by_key, hash, has_key, &key);

    if (family)
        return family;
    family = NEW(struct family);
    family->families = families;
    family->world = families->world;
    family->key = key;
    family->timer = (struct timer){.fire = on_timer, .context = family};
    if (families->world->model.replaces_unknown_owners && stand_in_can_replace(family))
        set_controller(family, &stand_in_controller);
    map_insert(&families->by_key, hash, family);
    list_append(&families->all, &family->link);
    return family;
}

struct family *family_of_workload(struct families *families, const struct workload *workload)
{
    struct catalog *catalog = families->world->catalog;
    struct owner owner = {symbol_intern(catalog, kind_name(workload->meta.kind)),
                          symbol_intern(catalog, workload->meta.name)};

    return family_named(families, workload->meta.namespace, owner);
}

static struct pod_counts counts_of(const struct pod *pod, const struct pod_entry *entry)
{
    bool active = pod_is_active(pod);

    return (struct pod_counts){pod && !pod_is_terminal(pod), active, active && pod->ready,
                               entry->owned.available};
}

static void follow_readiness(struct family *family, struct pod_entry *entry, bool ready,
                             bool loaded)
{
    int64_t wait_ns = family->workload && !loaded ? family->workload->min_ready_ns : 0;

    if (!ready && !entry->owned.available)
        list_remove(&family->maturing, &entry->owned.maturing);
    entry->owned.available = ready && wait_ns == 0;
    if (ready && wait_ns) {
        entry->owned.available_ns = world_now_ns(family->world) + wait_ns;
        list_append(&family->maturing, &entry->owned.maturing);
    }
}

static void wake_for_pod(struct family *family)
{
    struct world *world = family->world;

    if (family->parent)
        family_wake(family->parent);
    if (family->controller || family->deleted)
        family_wake_at(family, world_now_ns(world) +
                                   MAX(world->model.controller_ns,
                                       family->controller ? family->controller->batch_ns : 0));
}

static void follow_activity(struct family *family, struct pod_entry *entry, const struct pod *old,
                            const struct pod *new)
{
    struct map *crowds = family_crowds(family);

    if (pod_is_active(old) && !pod_is_active(new))
        list_remove(&family->active_pods, &entry->owned.active);
    if (pod_is_active(new) && !pod_is_active(old))
        list_append(&family->active_pods, &entry->owned.active);
    if (crowds->count)
        map_remove(crowds, ((const struct pod *)latest_version(old, new))->node);
}

static void follow_pod(struct family *family, struct pod_entry *entry, const struct pod *old,
                       const struct pod *new, bool loaded)
{
    struct availability *tally = &family_head(family)->availability;
    struct pod_counts before = counts_of(old, entry);
    bool ready = counts_of(new, entry).ready;

    family->deletion_order.changes += !entry->owned.dismissed && pod_is_active(new);
    follow_activity(family, entry, old, new);
    if (ready != (before.ready != 0))
        follow_readiness(family, entry, ready, loaded);

    struct pod_counts after = counts_of(new, entry);
    bool relabelled = old && new && !SLICES_EQUAL(old->shape->labels, new->shape->labels);

    if (pod_became_disrupted(old, new))
        tally->pods_disrupted++;
    if (old && new && !relabelled && memcmp(&before, &after, sizeof before) == 0) {
        /* Upstream syncs on any update, which only matters to one that was refused a pod. */
        if (family->client.backoff_ns)
            wake_for_pod(family);
        return;
    }
    family->relabelled |= relabelled;
    recount(family, before, after);
    if (family->controller && family->controller->on_pod)
        family->controller->on_pod(family, entry, old, new);
    wake_for_pod(family);
}

static void join(struct families *families, struct pod_entry *entry, bool loaded)
{
    const struct pod_shape *shape = entry->pod->shape;
    struct family *family = family_named(families, shape->namespace, shape->owner);

    entry->owned.family = family;
    entry->owned.revision = family->revision;
    entry->owned.ordinal = -1;
    list_append(&family->pods, &entry->owned.link);
    follow_pod(family, entry, NULL, entry->pod, loaded);
}

static void leave(struct pod_entry *entry, const struct pod *old)
{
    struct family *family = entry->owned.family;

    follow_pod(family, entry, old, NULL, false);
    list_remove(&family->pods, &entry->owned.link);
    entry->owned.family = NULL;
    drop_if_unused(family);
}

void families_on_pod(void *context, const struct change *change)
{
    struct pod_entry *entry = change->entry;
    struct family *family = entry->owned.family;
    struct owner owner = change->new_pod ? change->new_pod->shape->owner : (struct owner){0};

    if (family && memcmp(&family->key.owner, &owner, sizeof owner) == 0) {
        follow_pod(family, entry, change->old_pod, change->new_pod, false);
        return;
    }
    if (family)
        leave(entry, change->old_pod);
    if (owner.kind != SYMBOL_EMPTY)
        join(context, entry, change->loaded || change->old_pod);
}

static void set_parent(struct family *family, struct family *parent)
{
    struct family *old = family->parent;

    if (parent == old)
        return;
    map_free(family_crowds(family));
    family->parent = parent;
    map_free(family_crowds(family));
    if (old) {
        list_remove(&old->children, &family->sibling);
        recount(old, family->counts, (struct pod_counts){0});
        family_wake(old);
    }
    if (parent) {
        list_append(&parent->children, &family->sibling);
        recount(parent, (struct pod_counts){0}, family->counts);
    }
}

static struct family *deployment_of(struct families *families, const struct workload *workload)
{
    const char *owner_kind = world_text(families->world, workload->owner.kind);

    if (workload->meta.kind != KIND_REPLICA_SET ||
        strcmp(owner_kind, kind_name(KIND_DEPLOYMENT)) != 0)
        return NULL;
    return family_named(families, workload->meta.namespace, workload->owner);
}

static void take_workload(struct family *family, const struct workload *workload)
{
    family->deleted = false;
    family->presumed = false;
    family->availability = (struct availability){0};
    set_controller(family, workload->is_recorded || workload->job.is_managed_elsewhere
                               ? &absent_controller
                               : controllers[workload->meta.kind]);
    if (family->controller == &daemon_set_controller)
        vector_push(&family->families->daemon_sets, family);
    LIST_FOR_EACH (link, family->pods) {
        struct pod_entry *entry = family_pod_at(link);

        entry->owned.revision = family->revision;
        if (family->controller->on_pod)
            family->controller->on_pod(family, entry, NULL, entry->pod);
    }
}

static void lose_workload(struct family *family)
{
    struct families *families = family->families;

    family->availability.deleted = true;
    family_emit_row(family);
    for (size_t i = 0; i < families->daemon_sets.count; i++) {
        if (families->daemon_sets.items[i] == family)
            vector_remove(&families->daemon_sets, i);
    }
    set_parent(family, NULL);
    set_controller(family, NULL);
    family->deleted = !family->workload->is_recorded;
    family->spec_changed = true;
    object_release(family->workload);
    family->workload = NULL;
}

void families_on_workload(void *context, const struct change *change)
{
    const struct workload *old = change->old_object;
    const struct workload *new = change->new_object;
    struct family *family = family_of_workload(context, latest_version(old, new));

    family_wake(family);
    if (!new) {
        lose_workload(family);
        return;
    }
    object_release(family->workload);
    family->workload = object_retain(new);
    family->spec_changed = true;
    family->terminating = manifest_is_terminating(new->meta.manifest);
    if (!old || old->revision != new->revision)
        family->revision = new->revision;
    if (!old)
        take_workload(family, new);
    if (change->kind != KIND_DAEMON_SET && change->kind != KIND_JOB)
        family_set_desired(family, new->replicas);
    set_parent(family, deployment_of(context, new));
    if (family->parent)
        family_wake(family->parent);
}

bool family_is_reported(struct family *family)
{
    return (family->workload || family->presumed) && family_head(family) == family;
}

void family_emit_row(struct family *family)
{
    if (!family_is_reported(family))
        return;
    observe(family);

    const struct availability *seen = &family->availability;
    const struct world *world = family->world;
    /* Without kubelets no pod becomes Ready. */
    bool is_short = family->counts.ready < family->desired && !seen->deleted &&
                    world->model.kubelet && !family_is_of_kind(family, KIND_JOB);
    const struct cell cells[] = {
        COLUMN("namespace", TEXT_CELL(world_text(world, family->key.namespace))),
        COLUMN("kind", TEXT_CELL(world_text(world, family->key.owner.kind))),
        COLUMN("name", TEXT_CELL(world_text(world, family->key.owner.name))),
        COLUMN("desired",
               family_is_of_kind(family, KIND_JOB) ? NULL_CELL : INTEGER_CELL(family->desired)),
        COLUMN("ready", INTEGER_CELL(family->counts.ready)),
        COLUMN("lowest_ready", seen->up ? INTEGER_CELL(seen->lowest.ready) : NULL_CELL),
        COLUMN("lowest_desired", seen->up ? INTEGER_CELL(seen->lowest.desired) : NULL_CELL),
        COLUMN("lowest_at_ns", seen->up ? INTEGER_CELL(seen->lowest.at_ns) : NULL_CELL),
        COLUMN("degraded_ns", seen->up ? INTEGER_CELL(seen->degraded_ns) : NULL_CELL),
        COLUMN("pods_created", INTEGER_CELL(seen->pods_created)),
        COLUMN("pods_disrupted", INTEGER_CELL(seen->pods_disrupted)),
        COLUMN("down_ns", seen->up ? INTEGER_CELL(seen->down_ns) : NULL_CELL),
        COLUMN("short_since_ns", is_short ? INTEGER_CELL(seen->short_since_ns) : NULL_CELL),
    };

    world_emit_row(world, "workloads", cells, COUNT_OF(cells));
}
