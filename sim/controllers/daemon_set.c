/*
 * A DaemonSet: one pod on each node that its template allows, pinned there by node affinity, and a
 * second while an update surges. Each node is on the list of what it needs next.
 */
#include "sim/controllers/pod_control.h"

enum need {
    NEEDS_A_LOOK,
    NEEDS_A_POD,
    NEEDS_AN_UPDATE, /* its pod is of an earlier template, and available */
    NEEDS_ITS_SURGE, /* to become available, before the earlier pod goes */
    NEEDS_NOTHING,
    NEED_COUNT,
};

struct daemon_node {
    symbol name;
    enum need need;
    struct list_link link;
    bool counts;                     /* towards the pods that the DaemonSet desires */
    VECTOR(struct pod_entry *) pods; /* in order of joining */
};

struct daemon_state {
    struct map by_name;
    struct list nodes[NEED_COUNT];
    int32_t desired;
    struct pod_shape draft;
    bool has_draft;
    bool synced;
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

static void set_need(struct daemon_state *state, struct daemon_node *node, enum need need)
{
    if (need == node->need)
        return;
    list_remove(&state->nodes[node->need], &node->link);
    list_append(&state->nodes[need], &node->link);
    node->need = need;
}

static struct daemon_node *first_that_needs(const struct daemon_state *state, enum need need)
{
    struct list_link *link = state->nodes[need].first;

    return link ? CONTAINER_OF(link, struct daemon_node, link) : NULL;
}

static struct daemon_node *ask_for_a_look(struct daemon_state *state, symbol name)
{
    struct daemon_node *node = map_get(&state->by_name, name);

    if (node) {
        set_need(state, node, NEEDS_A_LOOK);
        return node;
    }
    node = NEW(struct daemon_node);
    *node = (struct daemon_node){.name = name, .need = NEEDS_A_LOOK};
    map_put(&state->by_name, name, node);
    list_append(&state->nodes[NEEDS_A_LOOK], &node->link);
    return node;
}

void daemon_set_on_node(struct family *family, symbol node)
{
    struct daemon_state *state = family->state;

    /* The first sync looks at every node. */
    if (!state->synced)
        return;
    ask_for_a_look(state, node);
    family_wake(family);
}

static void on_pod(struct family *family, struct pod_entry *entry, const struct pod *old,
                   const struct pod *new)
{
    if (!old)
        entry->owned.target = target_of(new);

    struct daemon_node *node = ask_for_a_look(family->state, entry->owned.target);

    if (!old)
        vector_push(&node->pods, entry);
    for (size_t i = 0; !new &&i < node->pods.count; i++) {
        if (node->pods.items[i] == entry)
            vector_remove(&node->pods, i);
    }
}

static bool create_pod(struct family *family, symbol node)
{
    struct catalog *catalog = family->world->catalog;
    struct pod_shape draft = ((const struct daemon_state *)family->state)->draft;
    struct requirement pin = {.key = SYMBOL_METADATA_NAME, .test = SELECT_IN};
    struct node_term term = {0};

    if (!client_may_create(family))
        return false;
    slice_intern(catalog, &pin.values, &node, 1);
    slice_intern(catalog, &term.fields, &pin, 1);
    slice_intern(catalog, &draft.node_affinity.required, &term, 1);
    return pod_control_generate(family, family->workload->meta.name, &draft);
}

static bool rolls(const struct family *family)
{
    return family->workload->update.strategy == UPDATE_ROLLING;
}

static bool surges(const struct family *family)
{
    return rolls(family) && family->workload->update.max_surge.value > 0;
}

/* A node's pods that are not terminating. */
struct occupants {
    struct pod_entry *current; /* of the present template */
    struct pod_entry *earlier;
    struct pod_entry *spare; /* one that has ended, or is one too many */
};

static struct occupants occupants_of(const struct family *family, const struct daemon_node *node)
{
    struct occupants found = {0};

    FOR_EACH (each, node->pods) {
        struct pod_entry *entry = *each;
        struct pod_entry **place =
            entry->owned.revision == family->revision ? &found.current : &found.earlier;

        if (pod_is_terminating(entry->pod))
            continue;
        if (pod_is_terminal(entry->pod) ||
            (surges(family) ? *place != NULL : found.current || found.earlier))
            found.spare = entry;
        else
            *place = entry;
    }
    return found;
}

/* The pod that is to go whatever the limits of an update, or NULL. */
static struct pod_entry *next_to_go(const struct family *family, const struct node *node,
                                    struct occupants on_node)
{
    struct pod_entry *earlier = on_node.earlier;
    struct pod_entry *any = earlier ? earlier : on_node.current;

    if (on_node.spare || !any)
        return on_node.spare;
    /* A NoSchedule taint leaves a pod alone, and one on a deleted node is the collector's. */
    if (!may_run_on(family, node, EFFECT_NO_EXECUTE))
        return node || !pod_is_assigned(any->pod) ? any : NULL;
    if (!earlier || !rolls(family))
        return NULL;
    if (!surges(family))
        return earlier->owned.available ? NULL : earlier;
    return on_node.current && (on_node.current->owned.available || !earlier->pod->ready) ? earlier
                                                                                         : NULL;
}

static enum need need_of(const struct family *family, const struct daemon_node *node,
                         struct occupants on_node, bool wanted)
{
    if (!on_node.earlier && !on_node.current)
        return wanted && (surges(family) || !node->pods.count) ? NEEDS_A_POD : NEEDS_NOTHING;
    if (!on_node.earlier || !rolls(family) || !node->counts)
        return NEEDS_NOTHING;
    if (!surges(family))
        return NEEDS_AN_UPDATE;
    if (on_node.current)
        return NEEDS_ITS_SURGE;
    if (!wanted)
        return NEEDS_NOTHING;
    return on_node.earlier->owned.available ? NEEDS_AN_UPDATE : NEEDS_A_POD;
}

static void free_node(void *value)
{
    vector_free(&((struct daemon_node *)value)->pods);
    free(value);
}

/* Deletes one of its pods, or else settles what it needs. False if the client must wait. */
static bool look_at(struct family *family, struct daemon_node *node)
{
    struct daemon_state *state = family->state;
    const struct node *object = api_node(family->world->api, node->name);
    struct occupants on_node = occupants_of(family, node);
    struct pod_entry *doomed = next_to_go(family, object, on_node);
    bool wanted = may_run_on(family, object, EFFECTS_BLOCKING);
    bool counts = wanted || (object && !doomed && (on_node.current || on_node.earlier));

    state->desired += counts - node->counts;
    node->counts = counts;
    family_set_desired(family, state->desired);
    if (doomed)
        return pod_control_delete(family, doomed);
    set_need(state, node, need_of(family, node, on_node, wanted));
    if (!counts && !node->pods.count) {
        list_remove(&state->nodes[node->need], &node->link);
        free_node(map_remove(&state->by_name, node->name));
    }
    return true;
}

static bool update_a_node(struct family *family)
{
    const struct daemon_state *state = family->state;
    const struct update_policy *update = &family->workload->update;
    struct daemon_node *node = first_that_needs(state, NEEDS_AN_UPDATE);
    int32_t limit =
        MAX(1, count_rounded_up(surges(family) ? update->max_surge : update->max_unavailable,
                                family->desired));

    if (!node)
        return false;
    if (surges(family))
        return state->nodes[NEEDS_ITS_SURGE].count < (size_t)limit &&
               create_pod(family, node->name);
    return family->desired - family->counts.available < limit &&
           pod_control_delete(family, occupants_of(family, node).earlier);
}

static bool take_a_step(struct family *family)
{
    struct daemon_node *node = first_that_needs(family->state, NEEDS_A_LOOK);

    if (node)
        return look_at(family, node);
    node = first_that_needs(family->state, NEEDS_A_POD);
    return node ? create_pod(family, node->name) : update_a_node(family);
}

/* A dump shows which pods an update has yet to reach. */
static void take_generations(struct family *family)
{
    const struct value *annotations =
        value_at(family->workload->meta.manifest, "metadata.annotations");

    pod_control_mark_outdated(
        family, "pod-template-generation",
        value_text(value_get(annotations, "deprecated.daemonset.template.generation"), NULL));
}

static void make_draft(struct family *family)
{
    struct daemon_state *state = family->state;
    struct catalog *catalog = family->world->catalog;
    struct pod_shape *draft = &state->draft;

    state->has_draft = pod_control_draft(family, pod_control_revision_label(family), draft);
    for (size_t i = 0; state->has_draft && i < COUNT_OF(tolerated); i++) {
        struct toleration toleration = {symbol_intern(catalog, tolerated[i].key), SYMBOL_ABSENT,
                                        tolerated[i].effect, NEVER};

        if (!tolerated[i].needs_host_network || draft->flags & SHAPE_HOST_NETWORK)
            draft->tolerations = tolerations_with(catalog, draft->tolerations, toleration);
    }
}

/* Upstream updates the nodes in a random order. */
static void look_at_every_node(struct family *family, bool shuffled)
{
    VECTOR(symbol) names = {0};

    LIST_FOR_EACH (link, api_store(family->world->api)->of_kind[KIND_NODE]) {
        symbol name = as_node(store_object_at(link))->name;
        size_t place =
            shuffled ? random_below(&family->families->lots, names.count + 1) : names.count;

        vector_push(&names, name);
        names.items[names.count - 1] = names.items[place];
        names.items[place] = name;
    }
    FOR_EACH (name, names)
        ask_for_a_look(family->state, *name);
    vector_free(&names);
}

static void sync_daemon_set(struct family *family)
{
    struct daemon_state *state = family->state;

    if (!state->synced)
        take_generations(family);
    if (family->spec_changed) {
        make_draft(family);
        look_at_every_node(family, state->synced);
    }
    state->synced = true;
    while (state->has_draft && take_a_step(family))
        continue;
}

static void free_state(void *state)
{
    map_free_with(&((struct daemon_state *)state)->by_name, free_node);
}

const struct controller daemon_set_controller = {
    .state_size = sizeof(struct daemon_state),
    .sync = sync_daemon_set,
    .on_pod = on_pod,
    .free_state = free_state,
};
