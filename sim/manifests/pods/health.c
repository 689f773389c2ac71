#include "sim/manifests/pods/health.h"

const char *manifest_container_failure(const struct value *pod)
{
    const struct value *status = value_get(pod, "status");

    for (const char *const *list = NAMES("initContainerStatuses", "containerStatuses"); *list;
         list++) {
        FOR_EACH (container, value_items(value_get(status, *list))) {
            const char *reason = value_text(value_at(container, "state.waiting.reason"), "");

            if (!names_include(NAMES("", "ContainerCreating", "PodInitializing"), reason))
                return reason;
        }
    }
    return NULL;
}
