/* A pod's spec is fixed once it exists, so an edit goes to its template, or makes the pod anew. */
#include "sim/cluster/api/applying.h"
#include "sim/manifests/apply.h"
#include "sim/questions/diagnose/spec_edit.h"

static void add_deletion(struct live_cluster *cluster, const void *object, int64_t later_s,
                         struct item_list *events)
{
    vector_push(events, *live_cluster_event(cluster, later_s, "delete",
                                            live_cluster_target(cluster, object)));
}

static const struct value *edited_spec(struct live_cluster *cluster, const struct spec_edits *edits,
                                       const struct value *spec)
{
    return value_merge(&cluster->arena, spec_trimmed(&cluster->arena, spec),
                       spec_edits_patch(cluster, edits, spec));
}

static const struct value *without(struct arena *arena, const struct value *map,
                                   const char *const *path)
{
    const struct value *member = map;

    for (const char *const *key = path; *key; key++)
        member = value_get(member, *key);
    return member ? value_with_path(arena, map, path, NULL) : map;
}

/* The annotation repeats the whole manifest, and may hold what `spec_trimmed` leaves out. */
static const struct value *manifest_to_edit(struct live_cluster *cluster, const void *object)
{
    const struct value *manifest = world_manifest_of(cluster->world, object, &cluster->arena);

    return without(&cluster->arena, manifest,
                   NAMES("metadata", "annotations", LAST_APPLIED_ANNOTATION));
}

static bool may_be_made_in_place(const struct spec_edits *edits)
{
    FOR_EACH (edit, *edits) {
        if (edit->type != EDIT_TOLERATE && edit->type != EDIT_DROP_GATES)
            return false;
    }
    return true;
}

static bool edit_pods(struct live_cluster *cluster, const struct pending_group *group,
                      const struct spec_edits *edits, struct item_list *events)
{
    FOR_EACH (pod, group->pods) {
        const struct value *manifest = manifest_to_edit(cluster, *pod);
        const struct value *spec = value_get(manifest, "spec");

        if (!spec)
            return false;
        if (may_be_made_in_place(edits)) {
            vector_push(events, *live_cluster_patch(cluster, *pod, NAMES("spec"),
                                                    spec_edits_patch(cluster, edits, spec)));
            continue;
        }
        manifest = value_with(&cluster->arena, manifest, "spec", edited_spec(cluster, edits, spec));
        add_deletion(cluster, *pod, 0, events);
        vector_push(events, *live_cluster_event(cluster, 0, "create", manifest));
    }
    return true;
}

/* A Job's template is fixed too, and its selector is made for its UID. */
static void remake_job(struct live_cluster *cluster, const struct workload *job,
                       const struct value *manifest, const struct spec_edits *edits,
                       struct item_list *events)
{
    static const char *const uid_labels[] = {"controller-uid",
                                             "batch.kubernetes.io/controller-uid"};
    struct arena *arena = &cluster->arena;

    manifest =
        value_with_path(arena, manifest, NAMES("spec", "template", "spec"),
                        edited_spec(cluster, edits, value_at(manifest, "spec.template.spec")));
    manifest = without(arena, manifest, NAMES("spec", "selector"));
    for (size_t i = 0; i < COUNT_OF(uid_labels); i++) {
        manifest = without(arena, manifest, NAMES("metadata", "labels", uid_labels[i]));
        manifest = without(arena, manifest,
                           NAMES("spec", "template", "metadata", "labels", uid_labels[i]));
    }
    add_deletion(cluster, job, 0, events);
    vector_push(events, *live_cluster_event(cluster, 1, "create", manifest));
}

/* A StatefulSet's update waits for its pending pod, and a ReplicaSet replaces none. */
static bool replaces_pending_pods(const struct workload *workload)
{
    return (workload->meta.kind == KIND_DEPLOYMENT || workload->meta.kind == KIND_DAEMON_SET) &&
           workload->update.strategy != UPDATE_ON_DELETE;
}

bool spec_edits_events(struct live_cluster *cluster, const struct pending_group *group,
                       const struct spec_edits *edits, struct item_list *events,
                       struct text *change)
{
    const struct workload *workload = group->workload ? group->workload->object : NULL;

    if (!workload || edits->items[0].type == EDIT_DROP_GATES)
        return edit_pods(cluster, group, edits, events);

    const struct value *manifest = manifest_to_edit(cluster, workload);
    const struct value *spec = value_at(manifest, "spec.template.spec");

    if (!spec)
        return false;
    if (workload->meta.kind == KIND_JOB) {
        remake_job(cluster, workload, manifest, edits, events);
        text_append(change, ", in a Job that is made anew");
        return true;
    }
    vector_push(events, *live_cluster_patch(cluster, workload, NAMES("spec", "template", "spec"),
                                            spec_edits_patch(cluster, edits, spec)));
    for (size_t i = 0; !replaces_pending_pods(workload) && i < group->pods.count; i++)
        add_deletion(cluster, group->pods.items[i], 1, events);
    return true;
}
