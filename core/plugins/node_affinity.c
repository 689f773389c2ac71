/* NodeAffinity: the pod's node selector and node affinity, and the profile's addedAffinity. */
#include "core/api/describe.h"
#include "core/cache/node_memo.h"
#include "core/plugins/normalize.h"
#include "core/plugins/plugins.h"

enum { REASON_ENFORCED, REASON_POD };

static const char *const reasons[] = {
    [REASON_ENFORCED] = "node(s) didn't match scheduler-enforced node affinity",
    [REASON_POD] = "node(s) didn't match Pod's node affinity/selector",
};

struct node_affinity_state {
    const struct handle *handle;
    struct node_memo *verdicts;
    struct node_memo *weights;
    struct memo_row row;  /* of verdicts for the pod in hand; without cells if it names its nodes */
    VECTOR(symbol) names; /* the nodes that it names */
};

static void *create(const struct handle *handle)
{
    struct node_affinity_state *plugin = NEW(struct node_affinity_state);

    plugin->handle = handle;
    plugin->verdicts = node_memo_create(handle->cache);
    plugin->weights = node_memo_create(handle->cache);
    return plugin;
}

static void destroy(void *self)
{
    struct node_affinity_state *plugin = self;

    node_memo_destroy(plugin->verdicts);
    node_memo_destroy(plugin->weights);
    vector_free(&plugin->names);
    free(plugin);
}

/* The term's first `metadata.name In`, or NULL. */
static const struct requirement *name_list_of(const struct node_term *term)
{
    FOR_EACH (field, term->fields) {
        if (field->test == SELECT_IN)
            return field;
    }
    return NULL;
}

static bool is_in_every_name_list(const struct node_term *term, symbol name)
{
    FOR_EACH (field, term->fields) {
        if (field->test == SELECT_IN && !symbols_contain(field->values, name))
            return false;
    }
    return true;
}

/* Returns whether every term is confined to named nodes, and if so lists them. */
static bool list_named_nodes(struct node_affinity_state *plugin, struct node_terms terms)
{
    plugin->names.count = 0;
    FOR_EACH (term, terms) {
        const struct requirement *list = name_list_of(term);

        if (!list)
            return false;
        FOR_EACH (name, list->values) {
            struct symbols listed = {plugin->names.items, plugin->names.count};

            if (is_in_every_name_list(term, *name) && !symbols_contain(listed, *name))
                vector_push(&plugin->names, *name);
        }
    }
    return terms.count > 0;
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct node_affinity_state *plugin = self;
    const struct pod_shape *shape = pod->shape;
    struct node_terms required = shape->node_affinity.required;

    if (!required.count && !shape->node_selector.count &&
        !plugin->handle->args->added_affinity.required.count)
        return STATUS_SKIP;
    if (!list_named_nodes(plugin, required)) {
        struct memo_key key = {{shape->node_selector.items, required.items}};

        plugin->row = node_memo_row(plugin->verdicts, key);
        return STATUS_SUCCESS;
    }
    if (!plugin->names.count) {
        text_append(result->message, "pod affinity terms conflict");
        return STATUS_UNRESOLVABLE;
    }
    /* Each pod of a DaemonSet has its own terms, and would only crowd others out of the memo. */
    plugin->row = (struct memo_row){0};
    result->narrows = true;
    result->node_names = (struct symbols){plugin->names.items, plugin->names.count};
    return STATUS_SUCCESS;
}

static verdict node_verdict(const struct handle *handle, const struct pod_shape *shape,
                            const struct node *node)
{
    if (!node_terms_match(handle->catalog, handle->args->added_affinity.required, node->name,
                          node->labels))
        return REASON(REASON_ENFORCED) | VERDICT_UNRESOLVABLE;
    if (!node_is_selected_by(handle->catalog, node, shape))
        return REASON(REASON_POD) | VERDICT_UNRESOLVABLE;
    return 0;
}

static uint32_t slot_verdict(void *self, const struct pod_shape *shape, node_slot slot)
{
    const struct handle *handle = ((const struct node_affinity_state *)self)->handle;

    return node_verdict(handle, shape, handle->cache->nodes.items[slot].node);
}

static inline verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    const struct node_affinity_state *plugin = self;

    return plugin->row.cells ? memo_value(plugin->row, slot, slot_verdict, self, pod->shape)
                             : slot_verdict(self, pod->shape, slot);
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    filter_each(batch, judge, self, pod);
}

static void tell_label(const struct cache *cache, const struct node *node,
                       const struct label *wanted, struct text *words)
{
    const char *key = symbol_text(cache->catalog, wanted->key);
    symbol value = labels_get(node->labels, wanted->key);
    bool any_has_it = false;

    FOR_EACH (info, cache->nodes)
        any_has_it |= info->node && labels_get(info->node->labels, wanted->key) == wanted->value;
    if (value == SYMBOL_ABSENT)
        text_printf(words, "%s has no label %s", node->meta.name, key);
    else
        text_printf(words, "%s has %s=%s", node->meta.name, key,
                    symbol_text(cache->catalog, value));
    text_printf(words, ", and its nodeSelector wants %s=%s%s", key,
                symbol_text(cache->catalog, wanted->value),
                any_has_it ? "" : ", which no node has");
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    const struct handle *handle = ((const struct node_affinity_state *)self)->handle;
    const struct node *node = handle->cache->nodes.items[slot].node;
    bool enforced = reason == REASON_ENFORCED;

    FOR_EACH (wanted, pod->shape->node_selector) {
        if (enforced || labels_get(node->labels, wanted->key) == wanted->value)
            continue;
        refusal->obstacle = OBSTACLE_NODE_SELECTOR;
        refusal->subject = wanted->key;
        if (refusal->words)
            tell_label(handle->cache, node, wanted, refusal->words);
        return;
    }
    refusal->obstacle = enforced ? OBSTACLE_ADDED_AFFINITY : OBSTACLE_NODE_AFFINITY;
    if (!refusal->words)
        return;
    text_printf(refusal->words, "%s does not match %s ", node->meta.name,
                enforced ? "the profile's addedAffinity" : "its required node affinity");
    describe_node_terms(refusal->words, handle->catalog,
                        enforced ? handle->args->added_affinity.required
                                 : pod->shape->node_affinity.required);
}

static uint32_t matching_weight(const struct catalog *catalog, const struct node_affinity *affinity,
                                const struct node *node)
{
    uint32_t sum = 0;

    FOR_EACH (preferred, affinity->preferred) {
        if (node_term_matches(catalog, &preferred->term, node->name, node->labels))
            sum += (uint32_t)preferred->weight;
    }
    return sum;
}

static uint32_t slot_weight(void *self, const struct pod_shape *shape, node_slot slot)
{
    const struct handle *handle = ((const struct node_affinity_state *)self)->handle;
    const struct node *node = handle->cache->nodes.items[slot].node;

    return matching_weight(handle->catalog, &handle->args->added_affinity, node) +
           matching_weight(handle->catalog, &shape->node_affinity, node);
}

static enum scoring score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores)
{
    struct node_affinity_state *plugin = self;
    const struct node_affinity *affinity = &pod->shape->node_affinity;

    if (!affinity->preferred.count && !plugin->handle->args->added_affinity.preferred.count)
        return SCORES_SKIPPED;

    struct memo_key key = {{affinity->preferred.items}};
    struct memo_row row = node_memo_row(plugin->weights, key);
    int32_t highest = memo_scores(row, slots, count, scores, slot_weight, self, pod->shape);

    return scores_normalize(scores, count, highest, false);
}

/* Upstream tests the old node without addedAffinity, and so misses a node that comes to meet it. */
static enum hint on_node_changed(void *self, const struct pod_shape *waiting,
                                 const struct cluster_event *event)
{
    const struct handle *handle = ((const struct node_affinity_state *)self)->handle;
    const struct node *old = event->old_node;

    return hint_if(!node_verdict(handle, waiting, event->new_node) &&
                   (!old || !node_is_selected_by(handle->catalog, old, waiting)));
}

static enum hint on_node_changed_corrected(void *self, const struct pod_shape *waiting,
                                           const struct cluster_event *event)
{
    const struct handle *handle = ((const struct node_affinity_state *)self)->handle;
    const struct node *old = event->old_node;

    return hint_if(!node_verdict(handle, waiting, event->new_node) &&
                   (!old || node_verdict(handle, waiting, old)));
}

const struct plugin node_affinity_plugin = {
    .name = "NodeAffinity",
    .create = create,
    .destroy = destroy,
    .pre_filter = pre_filter,
    .filter = filter,
    .explain = explain,
    .reasons = reasons,
    .node_local = true,
    .score = score,
    .default_weight = 2,
    .events = {{KIND_NODE, ACTION_ADD | ACTION_UPDATE}},
    .hints = {{KIND_NODE, ACTION_ADD | ACTION_NODE_LABEL, on_node_changed}},
    .corrected_hints = {{KIND_NODE, ACTION_ADD | ACTION_NODE_LABEL, on_node_changed_corrected}},
};
