#include "sim/controllers/kueue/workloads.h"

#include "core/base/hash.h"
#include "sim/controllers/kueue/lifecycle.h"
#include "sim/controllers/kueue/queues.h"

bool kueue_is_installed(const struct kueue *kueue)
{
    const struct store *store = api_store(kueue->world->api);

    return store->of_kind[KIND_CLUSTER_QUEUE].count || store->of_kind[KIND_LOCAL_QUEUE].count;
}

symbol written_label(const struct kueue *kueue, const struct object *object, symbol key)
{
    const struct value *labels = value_get(value_get(object->manifest, "metadata"), "labels");
    const char *text = value_text(value_get(labels, world_text(kueue->world, key)), "");

    return *text ? symbol_intern(kueue->world->catalog, text) : SYMBOL_ABSENT;
}

static bool has_queue(const struct kueue *kueue, symbol namespace, symbol name)
{
    const struct world *world = kueue->world;

    return name != SYMBOL_ABSENT &&
           (api_get(world->api, KIND_CLUSTER_QUEUE, SYMBOL_EMPTY, world_text(world, name)) ||
            api_get(world->api, KIND_LOCAL_QUEUE, namespace, world_text(world, name)));
}

struct queue_choice mapped_queue(const struct kueue *kueue, const struct pod_shape *shape)
{
    const struct kueue_settings *settings = &kueue->settings;
    symbol name = settings->queue_by == QUEUE_BY_CLASS
                      ? shape->priority_class
                      : labels_get(shape->labels, settings->queue_label);

    if (settings->queue_by == QUEUE_BY_USER && name == SYMBOL_ABSENT)
        name = shape->namespace;
    if (settings->queue_by == QUEUE_BY_NOTHING || shape->flags & SHAPE_MIRROR ||
        strcmp(world_text(kueue->world, shape->owner.kind), kind_name(KIND_DAEMON_SET)) == 0)
        return (struct queue_choice){SYMBOL_ABSENT};
    if (has_queue(kueue, shape->namespace, name))
        return (struct queue_choice){name, true};
    if (has_queue(kueue, shape->namespace, SYMBOL_DEFAULT))
        return (struct queue_choice){SYMBOL_DEFAULT, true};
    notes_add(kueue->world->notes, NOTE_WARNING, (struct origin){0}, 1,
              "pods go past Kueue, since no ClusterQueue is called \"%s\" or \"default\"",
              name == SYMBOL_ABSENT ? "" : world_text(kueue->world, name));
    return (struct queue_choice){SYMBOL_ABSENT};
}

static uint64_t hash_key(struct queued_key key)
{
    return hash_word(hash_string(key.name) + hash_word(key.namespace) + key.type);
}

static bool has_key(const void *value, const void *wanted)
{
    const struct queued_key *own = &((const struct queued *)value)->key;
    const struct queued_key *key = wanted;

    return own->type == key->type && own->namespace == key->namespace &&
           strcmp(own->name, key->name) == 0;
}

struct queued *workload_find(const struct kueue *kueue, struct queued_key key)
{
    return map_find(&kueue->workloads_by_key, hash_key(key), has_key, &key);
}

struct queued *workload_add(struct kueue *kueue, struct queued_key key,
                            const struct integration *integration, const struct object *first)
{
    struct queued *workload = NEW(struct queued);

    workload->kueue = kueue;
    workload->key = key;
    workload->key.name = memory_copy_string(key.name);
    workload->integration = integration;
    workload->uid = first->uid;
    workload->order_ns = first->created_ns;
    workload->queued_ns = world_now_ns(kueue->world);
    workload->timer = (struct timer){.fire = workload_on_timer, .context = workload};
    map_insert(&kueue->workloads_by_key, hash_key(key), workload);
    list_append(&kueue->workloads, &workload->link);
    workload_mark(workload);
    return workload;
}

static void free_member(struct member *member, uint64_t uid)
{
    member->entry->hold = NULL;
    list_remove(&member->workload->members, &member->link);
    free(map_remove(&member->workload->kueue->members, uid));
}

void workload_free(struct queued *workload)
{
    struct kueue *kueue = workload->kueue;

    LIST_FOR_EACH (link, workload->members)
        free_member(member_at(link), member_at(link)->entry->pod->meta.uid);
    FOR_EACH (victim, workload->victims)
        object_release(victim->pod);
    timer_cancel(kueue->world->clock, &workload->timer);
    map_erase(&kueue->workloads_by_key, hash_key(workload->key), workload);
    list_remove(&kueue->workloads, &workload->link);
    object_release(workload->record);
    object_release(workload->job);
    shape_release(workload->template);
    vector_free(&workload->victims);
    vector_free(&workload->sets);
    vector_free(&workload->usage);
    text_free(&workload->preempted_by);
    free((char *)workload->key.name);
    free(workload);
}

void workload_mark(struct queued *workload)
{
    if (!workload->is_marked)
        vector_push(&workload->kueue->marked, workload);
    workload->is_marked = true;
    kueue_wake(workload->kueue);
}

static void begin_leaving(struct member *member)
{
    struct queued *workload = member->workload;

    member->leaving = true;
    workload->leaving++;
    if (member->set < workload->sets.count)
        workload->sets.items[member->set].running--;
}

struct member *workload_add_member(struct queued *workload, struct pod_entry *entry, bool gated)
{
    struct member *member = NEW(struct member);

    *member =
        (struct member){.workload = workload, .entry = entry, .set = SIZE_MAX, .gated = gated};
    list_append(&workload->members, &member->link);
    map_put(&workload->kueue->members, entry->pod->meta.uid, member);
    workload->gated += gated;
    if (pod_is_terminating(entry->pod))
        begin_leaving(member);
    else
        workload->ready += entry->pod->ready;
    return member;
}

void member_follow(struct member *member, const struct change *change)
{
    struct queued *workload = member->workload;
    const struct pod *pod = change->new_pod;
    bool is_over = !pod || pod_is_terminal(pod);
    bool was_leaving = member->leaving;
    int became_ready = (!is_over && !pod_is_terminating(pod) && pod->ready) -
                       (!was_leaving && change->old_pod->ready);

    workload->ready += became_ready;
    if (!was_leaving && (is_over || pod_is_terminating(pod)))
        begin_leaving(member);
    if (is_over || became_ready || member->leaving != was_leaving)
        workload_mark(workload);
    if (!is_over)
        return;
    if (pod && pod->phase == POD_SUCCEEDED && !workload->serves) {
        workload->succeeded++;
        if (member->set < workload->sets.count)
            workload->sets.items[member->set].spare++;
    }
    workload->leaving--;
    workload->gated -= member->gated;
    free_member(member, change->old_pod->meta.uid);
}
