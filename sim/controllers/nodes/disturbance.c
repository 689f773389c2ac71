/*
 * Whom drains disturb: the table `disturbances`. A pod that a drain removes is a gap in its owner,
 * which the next pod that the owner makes fills. Without an owner, that is the next of its name.
 */
#include "core/base/hash.h"
#include "sim/cluster/costs/ledger.h"
#include "sim/controllers/family.h"
#include "sim/controllers/workloads.h"
#include "sim/drain/drain.h"

/* Above a Job's longest backoff. A pod that comes later than this is taken to be new work. */
#define LONGEST_GAP_NS (15 * MINUTE_NS)

struct disturbance {
    symbol namespace;
    struct owner workload;
    enum drain_cause cause;
    int64_t evictions;
    int64_t replaced;
    int64_t unready_ns;
    int64_t most_moves;
};

/* One pod's work, through the pods that do it in turn. */
struct lineage {
    struct disturbance *charged; /* with the gap, while that is open; else NULL */
    struct disturbance *latest;
    int64_t gap_ns; /* when it opened */
    int64_t due_ns; /* by when another pod must come */
    int64_t moves;
    struct list_link link;
};

struct disturbances {
    struct world *world;
    VECTOR(struct disturbance *) rows;
    struct map rows_by_key;
    struct map gaps;       /* by owner: a list of the lineages without a pod */
    struct map by_uid;     /* the lineages with one */
    int64_t lost_for_good; /* pods that an autoscaler evicted, and that nothing would replace */
};

static uint64_t key_of(symbol namespace, struct owner owner)
{
    return hash_word(hash_word((uint64_t)owner.kind << 32 | owner.name) + namespace);
}

static uint64_t gap_key_of(const struct pod *pod)
{
    bool has_no_owner = pod->shape->owner.kind == SYMBOL_EMPTY;

    return key_of(pod->meta.namespace, pod->shape->owner) +
           (has_no_owner ? hash_string(pod->meta.name) : 0);
}

static struct disturbance *row_for(struct disturbances *all, const struct change *change,
                                   enum drain_cause cause)
{
    const struct pod *pod = change->old_pod;
    struct workload_status workload = {.name = pod->shape->owner};

    if (change->new_pod)
        workload_of_pod(change->entry, &workload);

    uint64_t key = key_of(pod->meta.namespace, workload.name) + cause;
    struct disturbance *row = map_get(&all->rows_by_key, key);

    if (!row) {
        row = NEW(struct disturbance);
        *row = (struct disturbance){pod->meta.namespace, workload.name, cause};
        map_put(&all->rows_by_key, key, row);
        vector_push(&all->rows, row);
    }
    return row;
}

static void close_gap(const struct disturbances *all, struct lineage *lineage)
{
    if (lineage->charged)
        lineage->charged->unready_ns += world_now_ns(all->world) - lineage->gap_ns;
    lineage->charged = NULL;
}

static void open_gap(struct disturbances *all, const struct change *change, enum drain_cause cause)
{
    const struct pod *pod = change->old_pod;
    const struct family *family = change->entry->owned.family;
    struct disturbance *row = row_for(all, change, cause);
    struct lineage *lineage = map_remove(&all->by_uid, pod->meta.uid);
    struct list *gaps = map_get(&all->gaps, gap_key_of(pod));
    int64_t now_ns = world_now_ns(all->world);

    if (!lineage)
        lineage = NEW(struct lineage);
    if (!gaps)
        map_put(&all->gaps, gap_key_of(pod), gaps = NEW(struct list));
    if (!lineage->charged && pod->ready) {
        lineage->charged = row;
        lineage->gap_ns = now_ns;
    }
    lineage->latest = row;
    lineage->due_ns = now_ns + pod->shape->grace_ns + LONGEST_GAP_NS;
    lineage->moves++;
    row->evictions++;
    row->most_moves = MAX(row->most_moves, lineage->moves);
    list_append(gaps, &lineage->link);
    all->lost_for_good += cause != CAUSE_EVENT && !all->world->model.resubmits_ownerless &&
                          !(family && family->controller);
}

static void fill_gap(struct disturbances *all, const struct pod *pod)
{
    struct list *gaps = map_get(&all->gaps, gap_key_of(pod));
    bool is_filled = false;

    while (gaps && gaps->count && !is_filled) {
        struct lineage *lineage = CONTAINER_OF(gaps->first, struct lineage, link);

        list_remove(gaps, &lineage->link);
        is_filled = lineage->due_ns >= world_now_ns(all->world);
        lineage->latest->replaced += is_filled;
        if (is_filled)
            map_put(&all->by_uid, pod->meta.uid, lineage);
        else
            free(lineage);
    }
    if (gaps && !gaps->count)
        free(map_remove(&all->gaps, gap_key_of(pod)));
}

static void on_pod(void *context, const struct change *change)
{
    struct disturbances *all = context;
    const struct drains *drains = all->world->drains;
    const struct pod *old = change->old_pod;
    const struct pod *new = change->new_pod;

    if (!drains->all.count)
        return;
    if (!old)
        fill_gap(all, new);
    if (!pod_is_active(old))
        return;

    const struct drain *drain = pod_is_active(new) ? NULL : map_get(&drains->by_node, old->node);
    struct lineage *lineage = map_get(&all->by_uid, old->meta.uid);
    bool is_dismissed = change->entry->owned.dismissed || (new &&new->phase == POD_SUCCEEDED);

    if (drain && drain->evicting_ns != NEVER && !is_dismissed &&
        old->shape->owner.kind != drains->names.daemon_set) {
        open_gap(all, change, drain->settings->cause);
    } else if (lineage && !pod_is_active(new)) {
        close_gap(all, lineage);
        free(map_remove(&all->by_uid, old->meta.uid));
    } else if (lineage && new->ready) {
        close_gap(all, lineage);
    }
}

static void emit_row(const struct world *world, const struct disturbance *row)
{
    symbol kind = row->workload.kind;
    struct cell cells[] = {
        COLUMN("namespace", TEXT_CELL(world_text(world, row->namespace))),
        COLUMN("kind", TEXT_CELL(kind ? world_text(world, kind) : kind_name(KIND_POD))),
        COLUMN("name", TEXT_CELL(world_text(world, row->workload.name))),
        COLUMN("cause", TEXT_CELL(drain_cause_name(row->cause))),
        COLUMN("evictions", INTEGER_CELL(row->evictions)),
        COLUMN("replaced", INTEGER_CELL(row->replaced)),
        COLUMN("unready_ns", INTEGER_CELL(row->unready_ns)),
        COLUMN("most_moves", INTEGER_CELL(row->most_moves)),
    };

    world_emit_row(world, "disturbances", cells, COUNT_OF(cells));
}

static void finish(void *state)
{
    struct disturbances *all = state;
    const struct world *world = all->world;
    struct lineage *lineage;
    double evictions = 0;
    double unready_ns = 0;
    int64_t most_moves = 0;

    MAP_FOR_EACH (lineage, &all->by_uid)
        close_gap(all, lineage);
    FOR_EACH (row, all->rows) {
        emit_row(world, *row);
        evictions += (double)(*row)->evictions;
        unready_ns += (double)(*row)->unready_ns;
        most_moves = MAX(most_moves, (*row)->most_moves);
    }
    if (all->lost_for_good)
        notes_add(world->notes, NOTE_WARNING, (struct origin){0}, all->lost_for_good,
                  "pods were evicted with their nodes and never came back, since no controller is "
                  "known for them, so the cost is too low; see `model.resubmitOwnerless`");
    if (!all->rows.count && !ledger_is_open(world->ledger))
        return;
    world_emit_total(world, "disturbed_pods", evictions);
    world_emit_total(world, "disturbed_unready_ns", unready_ns);
    world_emit_total(world, "disturbed_most_moves", (double)most_moves);
}

static void *create(struct world *world, struct error *error)
{
    struct disturbances *all = NEW(struct disturbances);

    (void)error;
    all->world = world;
    api_subscribe(world->api, KIND_BIT(KIND_POD), on_pod, all);
    return all;
}

static void gaps_free(void *value)
{
    struct list *gaps = value;

    LIST_FOR_EACH (link, *gaps)
        free(CONTAINER_OF(link, struct lineage, link));
    free(gaps);
}

static void destroy(void *state)
{
    struct disturbances *all = state;

    map_free_with(&all->gaps, gaps_free);
    map_free_with(&all->by_uid, free);
    map_free_with(&all->rows_by_key, free);
    vector_free(&all->rows);
    free(all);
}

const struct world_part disturbance_part = {.create = create, .destroy = destroy, .finish = finish};
