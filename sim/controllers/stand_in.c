/* Stands in for an owner that is absent or unknown: a deleted pod is replaced by a copy. */
#include "sim/controllers/pod_control.h"
#include "sim/manifests/pods/amounts.h"

bool stand_in_can_replace(const struct family *family)
{
    return !family_is_of_kind(family, KIND_NODE) && !family_is_of_kind(family, KIND_DAEMON_SET);
}

static void on_pod(struct family *family, struct pod_entry *entry, const struct pod *old,
                   const struct pod *new)
{
    struct pod_list *lost = family->state;
    bool has_another_owner = new == NULL && entry->pod != old;

    if (pod_is_active(old) && !has_another_owner && (!new || pod_is_terminating(new)))
        vector_push(lost, object_retain(old));
}

static void replace_lost_pods(struct family *family)
{
    struct pod_list *lost = family->state;
    struct text name = {0};

    FOR_EACH (pod, *lost) {
        pod_control_generate_name(family, world_text(family->world, family->key.owner.name), &name);
        if (api_get(family->world->api, KIND_NAMESPACE, SYMBOL_EMPTY,
                    world_text(family->world, family->key.namespace)))
            pod_control_submit(family, pod_successor(*pod, text_string(&name), pod_spec(*pod)));
        object_release(*pod);
    }
    lost->count = 0;
    text_free(&name);
}

static void free_state(void *state)
{
    struct pod_list *lost = state;

    FOR_EACH (pod, *lost)
        object_release(*pod);
    vector_free(lost);
}

const struct controller stand_in_controller = {
    .state_size = sizeof(struct pod_list),
    .sync = replace_lost_pods,
    .on_pod = on_pod,
    .free_state = free_state,
};
