#include "sim/manifests/pods/health.h"

bool manifest_shows_failing_container(const struct value *pod)
{
    const struct value *status = value_get(pod, "status");

    for (const char *const *list = NAMES("initContainerStatuses", "containerStatuses"); *list;
         list++) {
        FOR_EACH (container, value_items(value_get(status, *list))) {
            if (!names_include(NAMES("", "ContainerCreating", "PodInitializing"),
                               value_text(value_at(container, "state.waiting.reason"), "")))
                return true;
        }
    }
    return false;
}
