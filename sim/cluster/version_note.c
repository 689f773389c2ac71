#include "sim/cluster/version_note.h"

#include "core/release/release.h"

void note_other_version(struct world *world, const struct operation_list *loads)
{
    struct origin origin = {0};
    int newest = 0;

    if (value_at(world->scenario, "scheduler.release"))
        return;
    /* No kubelet is newer than its control plane, so the newest is the best guess. */
    FOR_EACH (load, *loads) {
        const struct object *object = load->object;
        const struct value *version =
            object->kind == KIND_NODE ? value_at(object->manifest, "status.nodeInfo.kubeletVersion")
                                      : NULL;
        int minor = release_minor_of(value_text(version, ""));

        if (minor > newest) {
            newest = minor;
            origin = value_origin(version);
        }
    }
    if (!newest || newest == RELEASE_DEFAULT)
        return;

    int nearest = MIN(MAX(newest, RELEASE_OLDEST), RELEASE_NEWEST);

    notes_add(world->notes, NOTE_WARNING, origin, 1,
              "the nodes run Kubernetes 1.%d, and this is the scheduler of %s; %s --release %s",
              newest, release_name(RELEASE_DEFAULT),
              nearest == newest ? "for theirs, add" : "the nearest to theirs is",
              release_name((enum release)nearest));
}
