/*
 * An elastic quota, in the manner of scheduler-plugins' CapacityScheduling. A namespace is owed its
 * `min`, and may borrow up to its `max` from what others leave of theirs. A pod within its `min`
 * takes that back by preempting borrowers, whatever their priorities.
 */
#include <schedsim/plugin.h>
#include <stdio.h>
#include <string.h>

enum { MOST_VICTIMS = 256, LONGEST_NAME = 256 };

struct quota {
    char space[LONGEST_NAME];
    int64_t min;
    int64_t max;
    int64_t used;
};

/* The cycle's state. */
struct ledger {
    char resource[LONGEST_NAME];
    size_t count;
    struct quota quotas[];
};

static struct quota *quota_of(schedsim *run, const schedsim_object *pod)
{
    struct ledger *ledger = schedsim_cycle_state(run);

    for (size_t i = 0; ledger && i < ledger->count; i++) {
        if (strcmp(ledger->quotas[i].space, schedsim_namespace(run, pod)) == 0)
            return &ledger->quotas[i];
    }
    return NULL;
}

static int64_t request_of(schedsim *run, const schedsim_object *pod)
{
    const struct ledger *ledger = schedsim_cycle_state(run);

    return schedsim_pod_request(run, pod, ledger->resource);
}

static void charge(schedsim *run, const schedsim_object *pod, int delta)
{
    struct quota *quota = quota_of(run, pod);

    if (quota)
        quota->used += delta * request_of(run, pod);
}

/* A dry run also tries a node's nominees, which `pre_filter` has charged already. */
static void try_pod(schedsim *run, const schedsim_object *pod, const schedsim_object *other,
                    const schedsim_object *node, int delta)
{
    (void)pod, (void)node;
    if (schedsim_field(run, other, "spec.nodeName"))
        charge(run, other, delta);
}

/* Or else a victim's replacement would take the quota that was freed for a nominee. */
static void charge_nominees(schedsim *run, const schedsim_object *pod)
{
    const schedsim_object *other;

    for (size_t i = 0; (other = schedsim_waiting_pod_at(run, i)); i++) {
        if (other != pod && schedsim_pod_node(run, other) &&
            (quota_of(run, other) != quota_of(run, pod) ||
             schedsim_pod_priority(run, other) >= schedsim_pod_priority(run, pod)))
            charge(run, other, 1);
    }
}

static int64_t limit_of(schedsim *run, const schedsim_object *object, const char *limit,
                        int64_t fallback)
{
    const struct ledger *ledger = schedsim_cycle_state(run);
    char path[2 * LONGEST_NAME];

    snprintf(path, sizeof path, "spec.%s.%s", limit, ledger->resource);
    schedsim_read_amount(schedsim_field(run, object, path), ledger->resource, &fallback);
    return fallback;
}

static void open_ledger(schedsim *run)
{
    const char *resource = schedsim_field(run, schedsim_args(run), "resource");
    size_t count = 0;

    while (schedsim_object_at(run, "ElasticQuota", count))
        count++;

    struct ledger *ledger =
        schedsim_new_cycle_state(run, sizeof *ledger + count * sizeof *ledger->quotas);

    snprintf(ledger->resource, LONGEST_NAME, "%s", resource ? resource : "cpu");
    for (; ledger->count < count; ledger->count++) {
        const schedsim_object *object = schedsim_object_at(run, "ElasticQuota", ledger->count);
        struct quota *quota = &ledger->quotas[ledger->count];

        snprintf(quota->space, LONGEST_NAME, "%s", schedsim_namespace(run, object));
        quota->min = limit_of(run, object, "min", 0);
        quota->max = limit_of(run, object, "max", INT64_MAX);
    }
}

static enum schedsim_verdict filter(schedsim *run, const schedsim_object *pod,
                                    const schedsim_object *node)
{
    const struct ledger *ledger = schedsim_cycle_state(run);
    const struct quota *own = quota_of(run, pod);
    int64_t request = request_of(run, pod);
    int64_t unused = 0;

    (void)node;
    if (own->used + request > own->max)
        return schedsim_refuse(run, SCHEDSIM_UNSCHEDULABLE, "%s would pass its max of %s",
                               own->space, ledger->resource);
    for (size_t i = 0; i < ledger->count; i++)
        unused += ledger->quotas[i].min - ledger->quotas[i].used;
    if (request > unused)
        return schedsim_refuse(run, SCHEDSIM_UNSCHEDULABLE, "the quotas have too little %s left",
                               ledger->resource);
    return SCHEDSIM_PASS;
}

static enum schedsim_verdict pre_filter(schedsim *run, const schedsim_object *pod)
{
    const schedsim_object *node;
    const schedsim_object *placed;

    open_ledger(run);
    if (!quota_of(run, pod) || !request_of(run, pod))
        return SCHEDSIM_NOT_CONCERNED;
    for (size_t i = 0; (node = schedsim_node_at(run, i)); i++) {
        for (size_t j = 0; (placed = schedsim_pod_on(run, node, j)); j++)
            charge(run, placed, 1);
    }
    charge_nominees(run, pod);
    return filter(run, pod, NULL);
}

/* Whether the placed pod's namespace still borrows once these victims are gone. */
static bool borrows(schedsim *run, const schedsim_object *placed,
                    const schedsim_object *const *victims, size_t count)
{
    const struct quota *quota = quota_of(run, placed);
    int64_t used = quota ? quota->used : 0;

    for (size_t i = 0; i < count; i++) {
        if (victims[i] == placed)
            return false;
        used -= quota_of(run, victims[i]) == quota ? request_of(run, victims[i]) : 0;
    }
    return quota && used > quota->min && request_of(run, placed);
}

/* Takes borrowers off the node, the lowest priority first, until the pod fits. 0 if it never does.
 */
static size_t choose_victims(schedsim *run, const schedsim_object *node,
                             const schedsim_object **victims)
{
    for (size_t count = 0; count < MOST_VICTIMS; count++) {
        const schedsim_object *next = NULL;
        const schedsim_object *placed;

        for (size_t i = 0; (placed = schedsim_pod_on(run, node, i)); i++) {
            if (borrows(run, placed, victims, count) &&
                (!next || schedsim_pod_priority(run, placed) < schedsim_pod_priority(run, next)))
                next = placed;
        }
        if (!next)
            break;
        victims[count] = next;
        if (schedsim_fits_without(run, node, victims, count + 1))
            return count + 1;
    }
    return 0;
}

static bool is_being_vacated(schedsim *run, const schedsim_object *node)
{
    const schedsim_object *placed;
    size_t i = 0;

    while ((placed = schedsim_pod_on(run, node, i)) && !schedsim_pod_is_terminating(run, placed))
        i++;
    return placed;
}

static void post_filter(schedsim *run, const schedsim_object *pod)
{
    const struct quota *own = quota_of(run, pod);
    const schedsim_object *victims[MOST_VICTIMS];
    const schedsim_object *best = NULL;
    const schedsim_object *node;
    size_t fewest = SIZE_MAX;

    if (!own || !request_of(run, pod) || own->used + request_of(run, pod) > own->min ||
        is_being_vacated(run, schedsim_pod_node(run, pod)))
        return;
    for (size_t i = 0; (node = schedsim_node_at(run, i)); i++) {
        size_t count = choose_victims(run, node, victims);

        if (count && count < fewest) {
            best = node;
            fewest = count;
        }
    }
    if (best)
        schedsim_preempt(run, best, victims, choose_victims(run, best, victims));
}

/* Until its victims are being deleted, a preemptor would only choose more. */
static bool pre_enqueue(schedsim *run, const schedsim_object *pod)
{
    return !schedsim_is_preempting(run, pod);
}

const struct schedsim_plugin schedsim_plugin = {
    .version = SCHEDSIM_PLUGIN_VERSION,
    .name = "ElasticQuota",
    .kinds = (const char *const[]){"ElasticQuota", NULL},
    .args = (const char *const[]){"resource", NULL},
    .events =
        (const struct schedsim_event[]){
            {"ElasticQuota", SCHEDSIM_ADD | SCHEDSIM_UPDATE | SCHEDSIM_DELETE},
            {"Pod", SCHEDSIM_DELETE | SCHEDSIM_UPDATE_POD_SCALE_DOWN},
            {"Node", SCHEDSIM_DELETE},
            {0},
        },
    .pre_enqueue = pre_enqueue,
    .pre_filter = pre_filter,
    .try_pod = try_pod,
    .filter = filter,
    .post_filter = post_filter,
};
