#include "sim/cluster/admission/quotas.h"

#include <limits.h>

#include "core/api/describe.h"
#include "core/api/workload.h"
#include "sim/cluster/admission/quota_usage.h"
#include "sim/extensions/libraries.h"
#include "sim/manifests/pods/amounts.h"

/* The default of --resource-quota-sync-period. */
#define RESYNC_NS (5 * MINUTE_NS)

/* Those objects of a quota that share an owner; or one that has none. */
struct holder {
    struct list_link link;
    struct owner owner;
    const struct object *alone; /* retained; NULL with an owner */
    int64_t objects;
    int64_t used[]; /* for each hard limit */
};

struct account {
    const struct resource_quota *quota;
    int64_t *used;       /* for each hard limit */
    struct list holders; /* oldest first */
    struct map holders_by_key;
    struct map terminating; /* pods by UID; the store keeps them */
    int64_t recounted_ns;   /* when a change last made the controller count anew */
};

struct accounts {
    VECTOR_OF(struct account *);
};

static void free_holder(void *value)
{
    object_release(((struct holder *)value)->alone);
    free(value);
}

static void free_account(struct account *account)
{
    map_free_with(&account->holders_by_key, free_holder);
    map_free(&account->terminating);
    object_release(account->quota);
    free(account->used);
    free(account);
}

static void free_accounts(void *value)
{
    struct accounts *accounts = value;

    FOR_EACH (account, *accounts)
        free_account(*account);
    vector_free(accounts);
    free(accounts);
}

void quotas_free(struct quotas *quotas)
{
    map_free_with(&quotas->by_namespace, free_accounts);
}

static struct owner owner_of(const struct object *object)
{
    return object->kind == KIND_POD ? as_pod(object)->shape->owner : (struct owner){0};
}

static uint64_t holder_key(const struct object *object)
{
    struct owner owner = owner_of(object);

    return owner.kind == SYMBOL_EMPTY
               ? ~object->uid
               : (uint64_t)owner.kind << (CHAR_BIT * sizeof owner.name) | owner.name;
}

static struct holder *holder_of(struct account *account, const struct object *object)
{
    struct holder *holder = map_get(&account->holders_by_key, holder_key(object));

    if (holder)
        return holder;
    holder = memory_zeroed(1, sizeof *holder + account->quota->hard.count * sizeof(int64_t));
    holder->owner = owner_of(object);
    holder->alone = holder->owner.kind == SYMBOL_EMPTY ? object_retain(object) : NULL;
    map_put(&account->holders_by_key, holder_key(object), holder);
    list_append(&account->holders, &holder->link);
    return holder;
}

static int64_t outstays_after_ns(const struct pod *pod)
{
    return pod->deletion_ns + pod->shape->grace_ns;
}

static void do_nothing(void *context)
{
    (void)context;
}

static void follow_terminating(struct quotas *quotas, struct account *account,
                               const struct pod *pod, int sign)
{
    struct clock *clock = quotas->world->clock;
    int64_t resync_ns = next_tick_ns(0, RESYNC_NS, outstays_after_ns(pod) + 1);

    if (sign > 0) {
        quotas->terminating += !map_put(&account->terminating, pod->meta.uid, (void *)pod);
        quotas->resync.fire = do_nothing;
        if (!timer_is_set(&quotas->resync) || timer_due_ns(&quotas->resync) < resync_ns)
            timer_set(clock, &quotas->resync, resync_ns);
    } else if (map_get(&account->terminating, pod->meta.uid) == pod) {
        map_remove(&account->terminating, pod->meta.uid);
        if (!--quotas->terminating)
            timer_cancel(clock, &quotas->resync);
    }
}

/* `sign` is 1 for a version that comes, and -1 for one that goes. */
static void charge(struct quotas *quotas, struct account *account, const struct object *object,
                   int sign)
{
    if (!object || !quota_covers(account->quota, object))
        return;

    struct holder *holder = holder_of(account, object);

    for (size_t i = 0; i < account->quota->hard.count; i++) {
        int64_t usage = quota_usage(quotas->world->catalog, &account->quota->hard.items[i], object);

        /* Sums that no cluster has wrap around, and come back when their objects go. */
        (void)__builtin_add_overflow(account->used[i], sign * usage, &account->used[i]);
        (void)__builtin_add_overflow(holder->used[i], sign * usage, &holder->used[i]);
    }
    if (object->kind == KIND_POD && pod_is_terminating(as_pod(object)))
        follow_terminating(quotas, account, as_pod(object), sign);
    holder->objects += sign;
    if (holder->objects == 0) {
        list_remove(&account->holders, &holder->link);
        free_holder(map_remove(&account->holders_by_key, holder_key(object)));
    }
}

static void open_account(struct quotas *quotas, const struct resource_quota *quota)
{
    struct accounts *accounts = map_get(&quotas->by_namespace, quota->meta.namespace);
    struct account *account = NEW(struct account);
    bool counted[KIND_LIMIT] = {0};

    if (!accounts) {
        accounts = NEW(struct accounts);
        map_put(&quotas->by_namespace, quota->meta.namespace, accounts);
    }
    account->quota = object_retain(quota);
    account->recounted_ns = world_now_ns(quotas->world);
    account->used = memory_zeroed(quota->hard.count + 1, sizeof *account->used);
    vector_push(accounts, account);
    FOR_EACH (limit, quota->hard) {
        if (counted[limit->kind])
            continue;
        counted[limit->kind] = true;
        LIST_FOR_EACH (link, quotas->store->of_kind[limit->kind]) {
            const struct object *object = store_object_at(link);

            if (object->namespace == quota->meta.namespace)
                charge(quotas, account, object, 1);
        }
    }
}

static void close_account(struct quotas *quotas, struct accounts *accounts,
                          const struct resource_quota *quota)
{
    for (size_t i = 0; i < accounts->count; i++) {
        if (accounts->items[i]->quota == quota) {
            quotas->terminating -= accounts->items[i]->terminating.count;
            free_account(accounts->items[i]);
            vector_remove(accounts, i);
        }
    }
}

/* Most changes to a pod are to its status, and leave its use as it is. */
static bool counts_alike(const struct object *old, const struct object *new)
{
    if (!old || !new || old->kind != KIND_POD)
        return false;

    const struct pod *before = as_pod(old);
    const struct pod *after = as_pod(new);

    return before->shape == after->shape && pod_spec(before) == pod_spec(after) &&
           pod_is_terminal(before) == pod_is_terminal(after) && !pod_is_terminating(before) &&
           !pod_is_terminating(after);
}

static bool ends_a_pod(const struct object *old, const struct object *new)
{
    return old && old->kind == KIND_POD &&
           (!new || (pod_is_terminal(as_pod(new)) && !pod_is_terminal(as_pod(old))));
}

void quotas_observe(struct quotas *quotas, const struct object *old, const struct object *new)
{
    const struct object *object = latest_version(old, new);
    struct accounts *accounts = map_get(&quotas->by_namespace, object->namespace);

    if (accounts && old && old->kind == KIND_RESOURCE_QUOTA)
        close_account(quotas, accounts, as_resource_quota(old));
    if (accounts && !counts_alike(old, new)) {
        FOR_EACH (account, *accounts) {
            charge(quotas, *account, new, 1);
            charge(quotas, *account, old, -1);
            if (ends_a_pod(old, new))
                (*account)->recounted_ns = world_now_ns(quotas->world);
        }
    }
    if (new != NULL &&new->kind == KIND_RESOURCE_QUOTA)
        open_account(quotas, as_resource_quota(new));
}

/* A pod that outstays its grace period, as on a lost node, is left out of the next count. */
static int64_t used_now(const struct quotas *quotas, const struct account *account, size_t index)
{
    const struct hard_limit *limit = &account->quota->hard.items[index];
    const struct pod *pod;
    int64_t used = account->used[index];
    int64_t counted_ns =
        MAX(account->recounted_ns, world_now_ns(quotas->world) / RESYNC_NS * RESYNC_NS);

    if (limit->measure == QUOTA_OBJECTS)
        return used;
    MAP_FOR_EACH (pod, &account->terminating) {
        if (counted_ns > outstays_after_ns(pod))
            used -= quota_usage(quotas->world->catalog, limit, &pod->meta);
    }
    return used;
}

static struct share share_of(const struct quotas *quotas, const struct account *account,
                             const struct holder *holder, size_t index)
{
    const struct world *world = quotas->world;
    struct owner owner = holder->owner;

    if (holder->alone)
        return (struct share){known_kind_name(holder->alone->kind), SYMBOL_EMPTY,
                              holder->alone->name, holder->used[index]};

    const struct workload *set =
        strcmp(world_text(world, owner.kind), kind_name(KIND_REPLICA_SET)) == 0
            ? store_get(quotas->store, KIND_REPLICA_SET, account->quota->meta.namespace,
                        world_text(world, owner.name))
            : NULL;

    if (set && set->owner.kind != SYMBOL_EMPTY)
        owner = set->owner;
    return (struct share){world_text(world, owner.kind), SYMBOL_EMPTY,
                          world_text(world, owner.name), holder->used[index]};
}

static void explain_limit(const struct quotas *quotas, const struct account *account, size_t index,
                          int64_t asked, struct barrier *barrier)
{
    const struct catalog *catalog = quotas->world->catalog;
    const struct hard_limit *limit = &account->quota->hard.items[index];
    const char *resource = symbol_text(catalog, limit->name);
    struct shares shares = {0};

    barrier_name(barrier, quotas->world->catalog, &account->quota->meta);
    barrier->resource = limit->name;
    barrier->unit = quota_unit(limit);
    barrier->asked = asked;
    barrier->used = used_now(quotas, account, index);
    barrier->limit = limit->amount;
    text_append(&barrier->cause, " allows ");
    describe_quantity(&barrier->cause, catalog, barrier->unit, limit->amount);
    text_printf(&barrier->cause, " %s, with ", resource);
    describe_quantity(&barrier->cause, catalog, barrier->unit, barrier->used);
    text_append(&barrier->cause, " in use");
    LIST_FOR_EACH (link, account->holders) {
        if (!shares_add(&shares,
                        share_of(quotas, account, CONTAINER_OF(link, struct holder, link), index)))
            break;
    }
    shares_write(&shares, catalog, barrier->unit, &barrier->cause);
    text_printf(&barrier->cause, ", and each new %s asks for ",
                limit->kind == KIND_POD ? "pod" : kind_name(limit->kind));
    describe_quantity(&barrier->cause, catalog, barrier->unit, asked);
}

static bool states_what_is_limited(const struct quotas *quotas, const struct resource_quota *quota,
                                   const struct pod *pod, struct barrier *barrier)
{
    FOR_EACH (limit, quota->hard) {
        const char *container = quota_silent_container(quotas->world->catalog, limit, pod);

        if (container) {
            barrier_name(barrier, quotas->world->catalog, &quota->meta);
            text_printf(&barrier->cause, " limits %s, which container %s does not state",
                        world_text(quotas->world, limit->name), container);
            return false;
        }
    }
    return true;
}

int64_t quotas_room(const struct quotas *quotas, const struct object *object, bool explains,
                    struct barrier *barrier)
{
    const struct accounts *accounts = map_get(&quotas->by_namespace, object->namespace);
    int64_t room = UNLIMITED;

    for (size_t i = 0; accounts && i < accounts->count && room > 0; i++) {
        const struct account *account = accounts->items[i];
        const struct resource_quota *quota = account->quota;

        if (!quota_covers(quota, object))
            continue;
        if (object->kind == KIND_POD &&
            !states_what_is_limited(quotas, quota, as_pod(object), barrier))
            return 0;
        for (size_t index = 0; index < quota->hard.count; index++) {
            const struct hard_limit *limit = &quota->hard.items[index];
            int64_t asked = quota_usage(quotas->world->catalog, limit, object);

            if (!asked || (!explains && account->used[index] <= limit->amount - asked))
                continue;

            int64_t copies = MAX(0, limit->amount - used_now(quotas, account, index)) / asked;

            if (copies < room && (explains || !copies))
                explain_limit(quotas, account, index, asked, barrier);
            room = MIN(room, copies);
        }
    }
    return room;
}
