/* Sorts the pending pods into groups, and has fixes tried for each. */
#include "sim/questions/diagnose/diagnosis.h"

#include "core/api/describe.h"
#include "core/base/hash.h"
#include "sim/questions/diagnose/fixes.h"

struct grouping {
    struct live_cluster *cluster;
    struct diagnosis *diagnosis;
    struct map by_likeness;
    struct map by_cause;
};

/* Equal for pods that fare alike: a workload's differ in labels that hold their name or index. */
static uint64_t likeness_of(const struct pod *pod)
{
    struct pod_shape shape = *pod->shape;

    if (shape.owner.kind)
        shape.labels = (struct labels){0};
    return hash_bytes(&shape, sizeof shape) ^ hash_word(pod->nominated_node);
}

bool group_is_of_daemons(const struct live_cluster *cluster, const struct pending_group *group)
{
    return group->workload &&
           health_is_of_kind(group->workload, &cluster->catalog, KIND_DAEMON_SET);
}

/* A DaemonSet's pods each name their own node, so they go by the headline without it. */
static uint64_t key_of(const struct live_cluster *cluster, const struct pod *pod,
                       const struct pending_group *group)
{
    bool is_daemon = group_is_of_daemons(cluster, group);
    uint64_t words[] = {(uintptr_t)group->workload, pod->meta.namespace,
                        is_daemon && group->survey.count ? group->survey.items[0].signature
                                                         : hash_string(group->cause)};

    return hash_bytes(words, sizeof words);
}

static void group_destroy(struct pending_group *group)
{
    vector_free(&group->pods);
    survey_free(&group->survey);
    vector_free(&group->fixes);
    vector_free(&group->in_vain);
    free(group);
}

int32_t group_count_followers(const struct pending_group *group)
{
    const struct workload *workload = group->workload ? group->workload->object : NULL;

    if (!workload || workload->meta.kind != KIND_STATEFUL_SET || workload->parallel)
        return 0;
    return MAX(group->workload->desired - group->workload->active, 0);
}

static struct pending_group *group_by_cause(struct grouping *grouping,
                                            const struct pod_entry *entry)
{
    struct live_cluster *cluster = grouping->cluster;
    const struct health *health =
        health_census_of_pod(&grouping->diagnosis->census, cluster, entry);
    struct pending_group *group = NEW(struct pending_group);
    struct text cause = {0};

    if (health && !health_is_of_kind(health, &cluster->catalog, KIND_POD))
        group->workload = health;
    tell_why_pending(cluster, entry->pod, true, &group->survey, &cause);
    if (group_count_followers(group)) {
        text_append(&cause, "Until it is Ready, the StatefulSet holds back ");
        describe_count(&cause, group_count_followers(group), "more pod");
        text_append(&cause, ".\n");
    }
    group->cause = live_cluster_keep(cluster, &cause);

    uint64_t key = key_of(cluster, entry->pod, group);
    struct pending_group *known = map_get(&grouping->by_cause, key);

    if (known) {
        group_destroy(group);
        return known;
    }
    map_put(&grouping->by_cause, key, group);
    vector_push(grouping->diagnosis, group);
    return group;
}

static void tell_of_other_daemons(struct live_cluster *cluster, struct pending_group *group)
{
    struct text cause = {0};

    text_printf(&cause, "%sThat is %s; the same holds on the node of each of the others.\n",
                group->cause, group->pods.items[0]->meta.name);
    group->cause = live_cluster_keep(cluster, &cause);
}

static void group_pending_pods(struct live_cluster *cluster, struct diagnosis *diagnosis)
{
    struct grouping grouping = {cluster, diagnosis};

    LIST_FOR_EACH (link, api_store(cluster->world->api)->of_kind[KIND_POD]) {
        const struct pod *pod = pod_entry_at(link)->pod;

        if (!pod_is_pending(pod))
            continue;

        struct pending_group *group = map_get(&grouping.by_likeness, likeness_of(pod));

        if (!group) {
            group = group_by_cause(&grouping, pod_entry_at(link));
            map_put(&grouping.by_likeness, likeness_of(pod), group);
        }
        vector_push(&group->pods, pod);
        group->size++;
    }
    FOR_EACH (group, *diagnosis) {
        if ((*group)->size > 1 && group_is_of_daemons(cluster, *group))
            tell_of_other_daemons(cluster, *group);
    }
    map_free(&grouping.by_likeness);
    map_free(&grouping.by_cause);
}

static void add_held_workloads(struct live_cluster *cluster, struct diagnosis *diagnosis)
{
    FOR_EACH (health, diagnosis->census) {
        if (!(*health)->hold)
            continue;

        struct pending_group *group = NEW(struct pending_group);
        struct text cause = {0};

        text_printf(&cause, "%s.\n", text_string(&(*health)->hold->barrier.cause));
        *group = (struct pending_group){.workload = *health,
                                        .size = (*health)->held_pods,
                                        .cause = live_cluster_keep(cluster, &cause)};
        vector_push(diagnosis, group);
    }
}

/* kubectl may show such a pod as Pending too. With a timer set, it will yet move on. */
static bool is_stuck_on_its_node(const struct live_cluster *cluster, const struct pod *pod)
{
    return cluster->world->model.kubelet && pod_is_assigned(pod) && !pod_is_terminal(pod) &&
           (!pod->ready || pod_is_terminating(pod)) &&
           !timer_is_set(&api_pod_entry(cluster->world->api, pod)->kubelet.timer);
}

static void list_stuck_workloads(struct live_cluster *cluster, struct diagnosis *diagnosis)
{
    FOR_EACH (health, diagnosis->census) {
        const struct pod *pod = (*health)->stuck;
        struct text cause = {0};

        if (!pod || !health_shortfall(*health) || !is_stuck_on_its_node(cluster, pod))
            continue;
        tell_stuck_pod(cluster, pod, &cause);
        vector_push(
            &diagnosis->stuck,
            (struct stuck_workload){*health, cause_on_one_line(&cluster->arena, cause.items)});
        text_free(&cause);
    }
}

static const char *first_name(const struct pending_group *group)
{
    return group->pods.count ? group->pods.items[0]->meta.name : group->workload->name;
}

static int largest_first(const void *left, const void *right)
{
    const struct pending_group *a = *(struct pending_group *const *)left;
    const struct pending_group *b = *(struct pending_group *const *)right;

    return a->size != b->size ? COMPARE(b->size, a->size) : strcmp(first_name(a), first_name(b));
}

static const struct pod *find_pod(struct live_cluster *cluster, const char *name,
                                  struct error *error)
{
    const char *slash = strchr(name, '/');
    const char *namespace =
        slash ? arena_copy_string(&cluster->arena, name, (size_t)(slash - name)) : "default";
    const struct pod *pod =
        as_pod(api_get(cluster->world->api, KIND_POD, symbol_intern(&cluster->catalog, namespace),
                       slash ? slash + 1 : name));

    if (!pod)
        error_at(error, (struct origin){"--pod"}, "the settled cluster has no pod %s/%s", namespace,
                 slash ? slash + 1 : name);
    return pod;
}

static bool group_holds(const struct pending_group *group, const struct pod *pod)
{
    FOR_EACH (member, group->pods) {
        if (*member == pod)
            return true;
    }
    return false;
}

static void keep_group_of(struct live_cluster *cluster, struct diagnosis *diagnosis,
                          const struct pod *pod)
{
    struct text text = {0};
    size_t kept = 0;

    FOR_EACH (group, *diagnosis) {
        if (group_holds(*group, pod))
            diagnosis->items[kept++] = *group;
        else
            group_destroy(*group);
    }
    diagnosis->count = kept;
    if (kept)
        return;
    if (is_stuck_on_its_node(cluster, pod)) {
        text_append(&text, "It has a node: ");
        tell_stuck_pod(cluster, pod, &text);
    } else if (pod_is_assigned(pod)) {
        describe_object(&text, &cluster->catalog, pod);
        text_printf(&text, " is not pending once the cluster has settled: it is on %s.",
                    world_text(cluster->world, pod->node));
    } else {
        describe_object(&text, &cluster->catalog, pod);
        text_append(&text, " is not pending: it has ended, or is being deleted.");
    }
    diagnosis->about_the_pod = cause_on_one_line(&cluster->arena, text_string(&text));
    text_free(&text);
}

bool diagnose(struct live_cluster *cluster, const char *pod, struct diagnosis *diagnosis,
              struct error *error)
{
    const struct pod *asked = pod ? find_pod(cluster, pod, error) : NULL;

    if (pod && !asked)
        return false;
    health_census_take(&diagnosis->census, cluster, EVERY_WORKLOAD);
    group_pending_pods(cluster, diagnosis);
    add_held_workloads(cluster, diagnosis);
    vector_sort(diagnosis, largest_first);
    if (asked)
        keep_group_of(cluster, diagnosis, asked);
    else
        list_stuck_workloads(cluster, diagnosis);
    return try_fixes(cluster, diagnosis, error);
}

void diagnosis_free(struct diagnosis *diagnosis)
{
    FOR_EACH (group, *diagnosis)
        group_destroy(*group);
    vector_free(diagnosis);
    vector_free(&diagnosis->stuck);
    health_census_free(&diagnosis->census);
}
