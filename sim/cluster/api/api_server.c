/* The API server's store, its indexes and its subscribers, for objects of every kind. */
#include <assert.h>

#include "core/api/devices/claim.h"
#include "core/eviction/rules.h"
#include "sim/cluster/admission/admission.h"
#include "sim/cluster/admission/holds.h"
#include "sim/cluster/api/api_state.h"
#include "sim/cluster/volumes/volume_admission.h"

struct api_server *api_server_create(struct world *world, struct error *error)
{
    struct api_server *api = NEW(struct api_server);

    api->world = world;
    api->admission = admission_create(world, &api->store, error);
    if (api->admission) {
        api->holds = holds_create(world);
        return api;
    }
    free(api);
    return NULL;
}

void api_server_finish(struct api_server *api)
{
    admission_finish(api->admission);
    holds_finish(api->holds);
}

void api_server_destroy(struct api_server *api)
{
    if (!api)
        return;
    LIST_FOR_EACH (link, api->store.of_kind[KIND_POD])
        free(pod_entry_at(link));
    store_free(&api->store);
    admission_destroy(api->admission);
    holds_destroy(api->holds);
    vector_free(&api->nodes);
    vector_free(&api->namespaces);
    selector_index_free(&api->budgets);
    for (size_t kind = 0; kind < KIND_LIMIT; kind++)
        vector_free(&api->subscriptions[kind]);
    free(api);
}

void api_subscribe(struct api_server *api, uint64_t kinds, subscriber_fn *notify, void *context)
{
    for (size_t kind = 0; kind < KIND_LIMIT; kind++) {
        if (kinds & KIND_BIT(kind))
            vector_push(&api->subscriptions[kind], (struct subscription){notify, context});
    }
}

void api_on_placement(struct api_server *api, placement_fn *edit, void *context)
{
    api->on_placement = edit;
    api->placement_context = context;
}

void api_on_creation(struct api_server *api, creation_fn *edit, void *context)
{
    api->on_creation = edit;
    api->creation_context = context;
}

const struct store *api_store(const struct api_server *api)
{
    return &api->store;
}

struct holds *api_holds(const struct api_server *api)
{
    return api->holds;
}

const void *api_get(const struct api_server *api, enum kind kind, symbol namespace,
                    const char *name)
{
    return store_get(&api->store, kind, kind_is_namespaced(kind) ? namespace : SYMBOL_EMPTY, name);
}

const struct node *api_node(const struct api_server *api, symbol name)
{
    return name < api->nodes.count ? api->nodes.items[name].node : NULL;
}

struct list api_pods_on_node(const struct api_server *api, symbol node)
{
    return node < api->nodes.count ? api->nodes.items[node].pods : (struct list){0};
}

struct store_entry *api_find(const struct api_server *api, const void *object)
{
    const struct object *meta = object;

    return store_find(&api->store, meta->kind, meta->namespace, meta->name);
}

static struct store_entry *find_same(const struct api_server *api, const struct object *object)
{
    struct store_entry *stored = api_find(api, object);

    return stored && stored->object->uid == object->uid ? stored : NULL;
}

const void *api_current(const struct api_server *api, const void *object)
{
    const struct store_entry *stored = find_same(api, object);

    return stored ? stored->object : NULL;
}

struct pod_entry *api_pod_entry(const struct api_server *api, const struct pod *pod)
{
    const struct store_entry *stored = find_same(api, &pod->meta);

    return stored ? stored->attachment : NULL;
}

static struct node_slot *slot_of(struct api_server *api, symbol node)
{
    if (node >= api->nodes.count)
        vector_extend(&api->nodes, (size_t)node + 1);
    return &api->nodes.items[node];
}

static void index_pod(struct api_server *api, const struct change *change)
{
    symbol from = change->old_pod ? change->old_pod->node : SYMBOL_EMPTY;
    symbol to = change->new_pod ? change->new_pod->node : SYMBOL_EMPTY;

    if (change->new_pod)
        change->entry->pod = change->new_pod;
    if (from == to)
        return;
    if (from != SYMBOL_EMPTY)
        list_remove(&slot_of(api, from)->pods, &change->entry->on_node);
    if (to != SYMBOL_EMPTY)
        list_append(&slot_of(api, to)->pods, &change->entry->on_node);
}

static void index_budget(struct api_server *api, struct store_entry *stored,
                         const struct budget *old, const struct budget *new)
{
    if (old && new != NULL && SLICES_EQUAL(old->selector, new->selector))
        return;
    if (old)
        selector_index_remove(&api->budgets, old->meta.namespace, old->selector, stored);
    if (new)
        selector_index_add(&api->budgets, new->meta.namespace, new->selector, stored);
}

static uint8_t *namespace_state(struct api_server *api, symbol name)
{
    if (name >= api->namespaces.count)
        vector_extend(&api->namespaces, (size_t)name + 1);
    return &api->namespaces.items[name];
}

static uint8_t *state_of_namespace(struct api_server *api, const struct object *namespace)
{
    return namespace_state(api, symbol_intern(api->world->catalog, namespace->name));
}

static void update_indexes(struct api_server *api, struct store_entry *stored,
                           const struct change *change)
{
    const void *object = latest_version(change->old_object, change->new_object);

    admission_observe(api->admission, change->old_object, change->new_object);
    if (change->kind == KIND_POD)
        index_pod(api, change);
    else if (change->kind == KIND_NODE)
        slot_of(api, as_node(object)->name)->node = change->new_node;
    else if (change->kind == KIND_BUDGET)
        index_budget(api, stored, change->old_object, change->new_object);
    else if (change->kind == KIND_NAMESPACE)
        *state_of_namespace(api, object) =
            change->new_object ? NAMESPACE_WRITTEN : NAMESPACE_ABSENT;
}

static void record_change(const struct world *world, const struct change *change)
{
    enum action action = change->new_object ? ACTION_OTHER_UPDATE : ACTION_DELETE;
    struct record record = {
        RECORD_CHANGE,
        world_now_ns(world),
        .change = {.resource = change->kind,
                   .action = change->old_object ? action : ACTION_ADD,
                   .old_object = change->old_object,
                   .new_object = change->new_object},
    };

    recorder_emit(world->recorder, &record);
}

static void publish(struct api_server *api, const struct change *change)
{
    assert(!api->publishing);
    api->publishing = true;
    if (change->kind == KIND_POD || change->kind == KIND_NODE)
        record_change(api->world, change);
    FOR_EACH (subscription, api->subscriptions[change->kind])
        subscription->notify(subscription->context, change);
    api->publishing = false;
}

static bool gets_its_node(const struct pod *old, const struct pod *new)
{
    return pod_is_assigned(new) && !(old && pod_is_assigned(old));
}

void api_commit(struct api_server *api, struct store_entry *stored, void *next, bool loaded)
{
    struct change change = {.old_object = stored->object,
                            .new_object = next,
                            .kind = ((const struct object *)next)->kind,
                            .loaded = loaded,
                            .entry = stored->attachment};

    if (change.kind == KIND_POD && api->on_placement && gets_its_node(change.old_pod, next))
        api->on_placement(api->placement_context, next, loaded);
    store_replace(&api->store, stored, next);
    update_indexes(api, stored, &change);
    publish(api, &change);
    object_release(change.old_object);
    object_release(next);
}

void api_erase(struct api_server *api, struct store_entry *stored)
{
    struct change change = {
        .old_object = stored->object, .kind = stored->object->kind, .entry = stored->attachment};

    update_indexes(api, stored, &change);
    store_erase(&api->store, stored);
    publish(api, &change);
    object_release(change.old_object);
    free(change.entry);
}

static enum http_status insert(struct api_server *api, struct object *object, bool loaded)
{
    struct store_entry *stored = store_claim(&api->store, object);

    if (stored->object) {
        object_release(object);
        return HTTP_CONFLICT;
    }
    object->uid = ++api->last_uid;
    if (!loaded) {
        object->created_ns = world_now_ns(api->world);
        object->generation = MAX(object->generation, 1);
    }
    if (object->kind == KIND_POD) {
        struct pod_entry *entry = NEW(struct pod_entry);

        entry->stored = stored;
        stored->attachment = entry;
    }
    api_commit(api, stored, object, loaded);
    return HTTP_CREATED;
}

void api_imply_namespace(struct api_server *api, symbol name, bool loaded)
{
    if (name == SYMBOL_EMPTY || *namespace_state(api, name) != NAMESPACE_ABSENT)
        return;

    struct labelled_object *namespace =
        object_new(KIND_NAMESPACE, sizeof *namespace, SYMBOL_EMPTY, world_text(api->world, name));

    namespace->labels =
        labels_with(api->world->catalog, namespace->labels, SYMBOL_NAMESPACE_NAME, name);
    insert(api, &namespace->meta, loaded);
    *namespace_state(api, name) = NAMESPACE_IMPLIED;
}

void api_preview(struct api_server *api, const struct pod_shape *shape)
{
    admission_learn(api->admission, shape);
}

static enum http_status admit_and_insert(struct api_server *api, struct object *object, bool loaded,
                                         struct barrier *barrier)
{
    if (object->kind == KIND_NAMESPACE && *state_of_namespace(api, object) == NAMESPACE_IMPLIED) {
        api_update(api, object);
        return HTTP_CREATED;
    }
    if (!admit(api->admission, object, loaded ? ADMIT_LOADED : ADMIT_NEW, barrier))
        return HTTP_FORBIDDEN;
    admit_volumes(&api->store, api->world->catalog, object);
    if (api->on_creation)
        api->on_creation(api->creation_context, object, loaded);
    api_imply_namespace(api, object->namespace, loaded);
    return insert(api, object, loaded);
}

enum http_status api_load(struct api_server *api, void *object)
{
    struct barrier barrier = {0};
    enum http_status status = admit_and_insert(api, object, true, &barrier);

    if (status == HTTP_FORBIDDEN) {
        barrier_free(&barrier);
        object_release(object);
    }
    return status;
}

enum http_status api_try_create(struct api_server *api, void *object, struct barrier *barrier)
{
    /* Without kubelets, the input is all that can give a pod a status. */
    if (((struct object *)object)->kind == KIND_POD && api->world->model.kubelet)
        pod_reset_status(object);
    return admit_and_insert(api, object, false, barrier);
}

enum http_status api_create(struct api_server *api, void *object)
{
    const struct object *meta = object;
    struct barrier barrier = {0};
    enum http_status status = api_try_create(api, object, &barrier);

    if (status == HTTP_FORBIDDEN) {
        notes_add(api->world->notes, NOTE_WARNING, value_origin(meta->manifest), 1,
                  "the API server refused a %s for %s %s; see the table `holds`",
                  kind_name(meta->kind), barrier.kind, world_text(api->world, barrier.name));
        holds_add_refused(api->holds, object, &barrier);
        object_release(object);
    }
    return status;
}

int64_t api_dry_run(struct api_server *api, void *object, struct barrier *barrier)
{
    return admit(api->admission, object, ADMIT_DRY_RUN, barrier);
}

void api_complete_pod(struct api_server *api, struct pod *pod)
{
    admission_complete_pod(api->admission, pod);
}

bool api_has_limit_range(const struct api_server *api, symbol namespace)
{
    return admission_has_limit_range(api->admission, namespace);
}

static void admit_update(struct api_server *api, struct object *next, const struct object *current)
{
    bool new_spec =
        next->kind == KIND_BUDGET && !budget_specs_equal(as_budget(next), as_budget(current));

    next->uid = current->uid;
    next->created_ns = current->created_ns;
    next->generation = MAX(next->generation, current->generation + new_spec);
    if (next->kind == KIND_POD)
        admit_pod_update(api->admission, as_editable_pod(next), as_pod(current));
    else if (next->kind == KIND_POD_GROUP)
        admit_group(api->admission, as_editable_pod_group(next));
    admit_volumes(&api->store, api->world->catalog, next);
}

enum http_status api_update(struct api_server *api, void *object)
{
    struct store_entry *stored = api_find(api, object);

    if (!stored) {
        object_release(object);
        return HTTP_NOT_FOUND;
    }
    admit_update(api, object, stored->object);
    api_commit(api, stored, object, false);

    struct pod_entry *entry = stored->object->kind == KIND_POD ? stored->attachment : NULL;

    if (entry && entry->removal_is_due)
        api_remove_pod(api, entry);
    return HTTP_OK;
}

void api_amend(struct api_server *api, void *object)
{
    api_commit(api, api_find(api, object), object, true);
}

/* Its finalizer keeps it until the claim controller has freed its devices. */
static void mark_claim_deleted(struct api_server *api, struct store_entry *stored)
{
    if (as_resource_claim(stored->object)->terminating)
        return;

    struct resource_claim *next = object_clone(stored->object);

    next->terminating = true;
    api_commit(api, stored, next, false);
}

static enum http_status delete_same(struct api_server *api, const struct object *object,
                                    enum disruption reason, int64_t grace_ns)
{
    struct store_entry *stored = api_find(api, object);

    if (!stored)
        return HTTP_NOT_FOUND;
    if (stored->object->uid != object->uid)
        return HTTP_CONFLICT;
    if (object->kind == KIND_POD)
        api_delete_pod(api, stored->attachment, reason, grace_ns);
    else if (object->kind == KIND_RESOURCE_CLAIM &&
             as_resource_claim(stored->object)->has_finalizer)
        mark_claim_deleted(api, stored);
    else
        api_erase(api, stored);
    return HTTP_OK;
}

enum http_status api_delete(struct api_server *api, const void *object, int64_t grace_ns)
{
    return delete_same(api, object, DISRUPTION_NONE, grace_ns);
}

enum http_status api_disrupt(struct api_server *api, const struct pod *pod, enum disruption reason,
                             int64_t grace_ns)
{
    return delete_same(api, &pod->meta, reason, grace_ns);
}
