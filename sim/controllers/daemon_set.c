/* A DaemonSet: one pod on each node that its template allows, pinned there by node affinity. */
#include "sim/controllers/pod_control.h"

struct daemon_state {
    struct map by_node;   /* the pod of each node */
    struct map wanted;    /* the nodes that should have one */
    VECTOR(symbol) dirty; /* the nodes to look at in the next sync */
    struct pod_shape draft;
    bool has_draft;
    bool rolling; /* some pod may be of an earlier template */
};

static const struct {
    const char *key;
    enum taint_effect effect;
    bool needs_host_network;
} tolerated[] = {
    {"node.kubernetes.io/not-ready", EFFECT_NO_EXECUTE, false},
    {"node.kubernetes.io/unreachable", EFFECT_NO_EXECUTE, false},
    {"node.kubernetes.io/disk-pressure", EFFECT_NO_SCHEDULE, false},
    {"node.kubernetes.io/memory-pressure", EFFECT_NO_SCHEDULE, false},
    {"node.kubernetes.io/pid-pressure", EFFECT_NO_SCHEDULE, false},
    {"node.kubernetes.io/unschedulable", EFFECT_NO_SCHEDULE, false},
    {"node.kubernetes.io/network-unavailable", EFFECT_NO_SCHEDULE, true},
};

/* The node that the pod is bound or pinned to, or SYMBOL_EMPTY. */
static symbol target_of(const struct pod *pod)
{
    if (pod_is_assigned(pod))
        return pod->node;
    FOR_EACH (term, pod->shape->node_affinity.required) {
        FOR_EACH (field, term->fields) {
            if (field->test == SELECT_IN && field->values.count == 1)
                return field->values.items[0];
        }
    }
    return SYMBOL_EMPTY;
}

static bool may_run_on(const struct family *family, const struct node *node, unsigned effects)
{
    const struct daemon_state *state = family->state;
    symbol only = family->workload->template_node;

    return node && state->has_draft && (only == SYMBOL_EMPTY || only == node->name) &&
           node_is_selected_by(family->world->catalog, node, &state->draft) &&
           !taints_untolerated(node->taints, effects, state->draft.tolerations);
}

void daemon_set_on_node(struct family *family, symbol node)
{
    struct daemon_state *state = family->state;

    /* The first sync looks at every node. */
    if (!state->has_draft)
        return;
    vector_push(&state->dirty, node);
    family_wake(family);
}

static void on_pod(struct family *family, struct pod_entry *entry, const struct pod *old,
                   const struct pod *new)
{
    struct daemon_state *state = family->state;

    if (!old)
        entry->owned.target = target_of(new);

    symbol node = entry->owned.target;
    const struct pod_entry *holder = map_get(&state->by_node, node);

    if (!old && (!holder || !pod_is_active(holder->pod)))
        map_put(&state->by_node, node, entry);
    if (new == NULL && holder == entry)
        map_remove(&state->by_node, node);
    if (!pod_is_active(new))
        daemon_set_on_node(family, node);
}

static void create_pod(struct family *family, symbol node)
{
    struct catalog *catalog = family->world->catalog;
    struct pod_shape draft = ((const struct daemon_state *)family->state)->draft;
    struct requirement pin = {.key = SYMBOL_METADATA_NAME, .test = SELECT_IN};
    struct node_term term = {0};

    slice_intern(catalog, &pin.values, &node, 1);
    slice_intern(catalog, &term.fields, &pin, 1);
    slice_intern(catalog, &draft.node_affinity.required, &term, 1);
    pod_control_generate(family, family->workload->meta.name, &draft);
}

static void sync_node(struct family *family, symbol name)
{
    struct daemon_state *state = family->state;
    const struct node *node = api_node(family->world->api, name);
    struct pod_entry *entry = map_get(&state->by_node, name);
    bool wanted = may_run_on(family, node, EFFECTS_BLOCKING);

    /* A NoSchedule taint keeps a new pod away, and leaves alone one that is there. */
    bool stays = entry && may_run_on(family, node, EFFECT_NO_EXECUTE);

    if (wanted || (stays && pod_is_active(entry->pod)))
        map_put(&state->wanted, name, state);
    else
        map_remove(&state->wanted, name);
    family_set_desired(family, (int32_t)state->wanted.count);

    if (!entry && wanted)
        create_pod(family, name);
    /* A pod that is bound to a deleted node is left to the garbage collector. */
    if (entry && state->has_draft && !pod_is_terminating(entry->pod) &&
        (pod_is_terminal(entry->pod) || (!stays && (node || !pod_is_assigned(entry->pod)))))
        pod_control_delete(family, entry);
}

static void start_over(struct family *family)
{
    struct daemon_state *state = family->state;
    struct catalog *catalog = family->world->catalog;
    struct pod_shape *draft = &state->draft;

    state->rolling = true;
    state->has_draft = pod_control_draft(family, (struct labels){0}, draft);
    for (size_t i = 0; state->has_draft && i < COUNT_OF(tolerated); i++) {
        struct toleration toleration = {symbol_intern(catalog, tolerated[i].key), SYMBOL_ABSENT,
                                        tolerated[i].effect, NEVER};

        if (!tolerated[i].needs_host_network || draft->flags & SHAPE_HOST_NETWORK)
            draft->tolerations = tolerations_with(catalog, draft->tolerations, toleration);
    }
    map_free(&state->wanted);
    LIST_FOR_EACH (link, api_store(family->world->api)->of_kind[KIND_NODE])
        vector_push(&state->dirty, as_node(store_object_at(link))->name);
}

/* Pods are listed oldest first, so once the first sync has seen them all, the walk is short. */
static void roll(struct family *family)
{
    struct daemon_state *state = family->state;
    int32_t allowed =
        MAX(1, count_rounded_up(family->workload->update.max_unavailable, family->desired));

    state->rolling = false;
    LIST_FOR_EACH (link, family->pods) {
        struct pod_entry *entry = family_pod_at(link);

        if (entry->owned.revision == family->revision || !pod_is_active(entry->pod))
            continue;
        if (!entry->owned.available || family->desired - family->counts.available < allowed) {
            pod_control_delete(family, entry);
            continue;
        }
        state->rolling = true;
        if (!family->spec_changed)
            return;
    }
}

static void sync_daemon_set(struct family *family)
{
    struct daemon_state *state = family->state;

    if (family->spec_changed)
        start_over(family);
    for (size_t i = 0; i < state->dirty.count; i++)
        sync_node(family, state->dirty.items[i]);
    state->dirty.count = 0;
    if (state->rolling && family->workload->update.strategy == UPDATE_ROLLING)
        roll(family);
}

static void free_state(void *value)
{
    struct daemon_state *state = value;

    map_free(&state->by_node);
    map_free(&state->wanted);
    vector_free(&state->dirty);
}

const struct controller daemon_set_controller = {
    .state_size = sizeof(struct daemon_state),
    .sync = sync_daemon_set,
    .on_pod = on_pod,
    .free_state = free_state,
};
