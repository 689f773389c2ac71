#include "sim/questions/health.h"

#include "core/api/describe.h"
#include "core/base/hash.h"
#include "sim/controllers/workloads.h"

enum { MOST_WORKLOADS_NAMED = 5 };

static uint64_t hash_of(const struct health *health)
{
    return hash_string(health->name) ^ hash_word((uint64_t)health->namespace << 32 | health->kind);
}

static bool has_same_name(const void *value, const void *key)
{
    const struct health *a = value;
    const struct health *b = key;

    return a->namespace == b->namespace && a->kind == b->kind && strcmp(a->name, b->name) == 0;
}

static struct health *find(const struct health_census *census, const struct health *like)
{
    return map_find(&census->by_name, hash_of(like), has_same_name, like);
}

const struct health *health_census_find(const struct health_census *census,
                                        const struct health *like)
{
    return find(census, like);
}

static struct health *add(struct health_census *census, struct health health)
{
    struct health *added = arena_copy(&census->arena, &health, sizeof health);

    added->name = arena_copy_string(&census->arena, health.name, strlen(health.name));
    vector_push(census, added);
    map_insert(&census->by_name, hash_of(added), added);
    return added;
}

static struct health health_of(const struct world *world, const struct workload_status *status)
{
    return (struct health){
        .namespace = status->namespace,
        .kind = status->name.kind,
        .name = world_text(world, status->name.name),
        .desired = status->desired,
        .ready = status->ready,
        .fewest_ready = status->fewest_ready,
        .active = status->active,
        .ends_by_itself = status->object && status->object->pod_duration_ns != NEVER,
        .revision = status->object ? status->object->revision : 0,
        .object = status->object,
    };
}

/* Static pods and the pods of a DaemonSet that the input lacks come and go with their node. */
static bool belongs_to_its_node(const struct world *world, const struct pod *pod)
{
    return pod->shape->flags & SHAPE_MIRROR ||
           strcmp(world_text(world, pod->shape->owner.kind), kind_name(KIND_DAEMON_SET)) == 0;
}

static struct health health_of_lone_pod(const struct world *world, const struct pod *pod)
{
    return (struct health){
        .namespace = pod->meta.namespace,
        .kind = symbol_intern(world->catalog, kind_name(KIND_POD)),
        .name = pod->meta.name,
        .desired = 1,
        .ready = pod->ready,
        .fewest_ready = pod->ready,
        .active = 1,
        .ends_by_itself = pod->duration_ns != NEVER,
    };
}

static struct health *find_for_pod(const struct health_census *census, const struct world *world,
                                   const struct pod_entry *entry)
{
    struct workload_status status;
    struct health like = workload_of_pod(entry, &status) ? health_of(world, &status)
                                                         : health_of_lone_pod(world, entry->pod);

    return find(census, &like);
}

const struct health *health_census_of_pod(const struct health_census *census,
                                          const struct live_cluster *cluster,
                                          const struct pod_entry *entry)
{
    return find_for_pod(census, cluster->world, entry);
}

static void count_pod(struct health_census *census, const struct world *world,
                      const struct pod_entry *entry)
{
    const struct pod *pod = entry->pod;

    census->pending_pods += pod_is_pending(pod);
    if (!pod_is_terminating(pod) && (pod_is_terminal(pod) || (entry->owned.family && pod->ready)))
        return;

    bool in_workload = workload_of_pod(entry, &(struct workload_status){0});

    if (!in_workload && (pod_is_terminating(pod) || belongs_to_its_node(world, pod)))
        return;

    struct health *health = in_workload ? find_for_pod(census, world, entry)
                                        : add(census, health_of_lone_pod(world, pod));

    if (!health)
        return;
    if (pod_is_pending(pod) && !health->pending++)
        health->first_pending = pod;
    else if (!pod_is_pending(pod) && (!pod->ready || pod_is_terminating(pod)))
        health->stuck = pod;
}

/* A pod that was refused is in no store, and so is counted here. */
static void count_hold(struct health_census *census, const struct world *world,
                       const struct hold *hold)
{
    struct health like = {hold->namespace, symbol_intern(world->catalog, hold->kind), hold->name};
    struct health *health = find(census, &like);

    if (!health) {
        like.desired = (int32_t)hold->pods;
        health = add(census, like);
    }
    /* A Job that a queue has suspended still wants its pods. */
    if (health->object && health->object->job.is_queued)
        health->desired = MAX(health->desired, (int32_t)hold->pods);
    health->hold = hold;
    health->held_pods += (int32_t)hold->pods;
}

static int by_uid(const void *left, const void *right)
{
    return COMPARE((*(const struct pod_entry *const *)left)->pod->meta.uid,
                   (*(const struct pod_entry *const *)right)->pod->meta.uid);
}

static void count_odd_pods(struct health_census *census, const struct live_cluster *cluster)
{
    VECTOR(const struct pod_entry *) entries = {0};
    const struct pod_entry *odd;

    MAP_FOR_EACH (odd, &cluster->odd_pods)
        vector_push(&entries, odd);
    vector_sort(&entries, by_uid);
    FOR_EACH (entry, entries)
        count_pod(census, cluster->world, *entry);
    vector_free(&entries);
}

static bool is_untroubled(const struct workload_status *status)
{
    return status->fewest_ready && status->ready >= status->desired &&
           status->ready == status->active;
}

void health_census_take(struct health_census *census, const struct live_cluster *cluster,
                        enum census_scope scope)
{
    const struct world *world = cluster->world;
    struct list holds = holds_now(api_holds(world->api));
    struct workload_statuses statuses = {0};

    workloads_list(world, &statuses);
    FOR_EACH (status, statuses) {
        /* A hold does not show in a workload's counts. */
        if (scope == EVERY_WORKLOAD || holds.count || !is_untroubled(status))
            add(census, health_of(world, status));
    }
    vector_free(&statuses);
    count_odd_pods(census, cluster);
    LIST_FOR_EACH (link, holds) {
        if (hold_at(link)->pods && !hold_at(link)->gated.count)
            count_hold(census, world, hold_at(link));
    }
}

void health_census_free(struct health_census *census)
{
    vector_free(census);
    map_free(&census->by_name);
    arena_free(&census->arena);
    *census = (struct health_census){0};
}

bool health_is_of_kind(const struct health *health, const struct catalog *catalog, enum kind kind)
{
    return strcmp(symbol_text(catalog, health->kind), kind_name(kind)) == 0;
}

void describe_workload(struct text *text, const struct catalog *catalog,
                       const struct health *health, char separator)
{
    text_printf(text, "%s%c%s/%s", symbol_text(catalog, health->kind), separator,
                symbol_text(catalog, health->namespace), health->name);
}

const char *name_workload(struct live_cluster *cluster, const struct health *workload,
                          char separator)
{
    struct text name = {0};

    describe_workload(&name, &cluster->catalog, workload, separator);
    return live_cluster_keep(cluster, &name);
}

static int most_active_first(const void *left, const void *right)
{
    const struct health *a = *(const struct health *const *)left;
    const struct health *b = *(const struct health *const *)right;

    return a->active != b->active ? COMPARE(b->active, a->active) : strcmp(a->name, b->name);
}

/* A tally is a census whose `active` counts the pods to tell of. */
static void tally_add(struct health_census *tally, struct health like, int32_t pods)
{
    struct health *known = find(tally, &like);

    like.active = 0;
    (known ? known : add(tally, like))->active += pods;
}

/* Frees the tally. */
static void describe_tally(struct text *text, const struct catalog *catalog,
                           struct health_census *tally)
{
    size_t named = MIN(tally->count, MOST_WORKLOADS_NAMED);

    vector_sort(tally, most_active_first);
    for (size_t i = 0; i < named; i++) {
        describe_separator(text, i, named + (tally->count > named));
        if (!health_is_of_kind(tally->items[i], catalog, KIND_POD)) {
            describe_count(text, tally->items[i]->active, "pod");
            text_append(text, " of ");
        }
        describe_workload(text, catalog, tally->items[i], ' ');
    }
    if (tally->count > named) {
        text_append(text, " and pods of ");
        describe_count(text, (int64_t)(tally->count - named), "more workload");
    }
    health_census_free(tally);
}

void describe_displaced(struct text *text, const struct live_cluster *cluster)
{
    const struct world *world = cluster->world;
    struct health_census tally = {0};

    FOR_EACH (displaced, cluster->displaced) {
        struct workload_status status = {displaced->namespace, displaced->workload};

        tally_add(&tally,
                  status.name.kind ? health_of(world, &status)
                                   : health_of_lone_pod(world, displaced->pod),
                  1);
    }
    describe_tally(text, world->catalog, &tally);
}

void describe_missing(struct text *text, const struct live_cluster *cluster,
                      const struct health_census *before)
{
    struct health_census now = {0};
    struct health_census tally = {0};

    health_census_take(&now, cluster, TROUBLED_WORKLOADS);
    FOR_EACH (health, now) {
        int32_t missing = health_shortfall(*health) - health_shortfall(find(before, *health));

        if (missing > 0)
            tally_add(&tally, **health, missing);
    }
    describe_tally(text, &cluster->catalog, &tally);
    health_census_free(&now);
}
