/* TaintToleration: untolerated taints keep a pod off a node, or lower the node's score. */
#include "core/api/describe.h"
#include "core/cache/node_memo.h"
#include "core/framework/diagnosis.h"
#include "core/plugins/normalize.h"
#include "core/plugins/plugins.h"

/* The taints of some effects, and how many of them each set of tolerations leaves on each node. */
struct taint_index {
    const struct cache *cache;
    unsigned effects;
    int64_t taint_count;
    struct node_memo *memo;
    struct memo_row row; /* of the pod in hand */
};

struct taint_toleration {
    struct taint_index blocking;
    struct taint_index discouraging;

    /* Where messages name the taint, each key and value is a numbered reason. */
    bool names_taints;
    VECTOR(struct label) named;
    struct map numbers; /* from key and value to a verdict */
};

static int taints_of(const struct node *node, unsigned effects)
{
    return node ? taints_untolerated(node->taints, effects, (struct tolerations){0}) : 0;
}

static void track_node(void *context, node_slot slot, const struct node *old,
                       const struct node *new)
{
    struct taint_index *index = context;

    (void)slot;
    index->taint_count += taints_of(new, index->effects) - taints_of(old, index->effects);
}

static void index_init(struct taint_index *index, struct cache *cache, unsigned effects)
{
    *index = (struct taint_index){cache, effects, .memo = node_memo_create(cache)};
    cache_subscribe(cache, (struct cache_listener){index, track_node});
}

/* Returns false if no node has a taint of these effects. */
static bool index_select(struct taint_index *index, const struct pod_shape *shape)
{
    if (!index->taint_count)
        return false;
    index->row = node_memo_row(index->memo, (struct memo_key){{shape->tolerations.items}});
    return true;
}

static uint32_t count_untolerated(void *self, const struct pod_shape *shape, node_slot slot)
{
    const struct taint_index *index = self;

    return (uint32_t)taints_untolerated(index->cache->nodes.items[slot].node->taints,
                                        index->effects, shape->tolerations);
}

/* Upstream names the first taint that keeps the pod away. */
static uint32_t name_untolerated(void *self, const struct pod_shape *shape, node_slot slot)
{
    struct taint_toleration *plugin = self;

    FOR_EACH (taint, plugin->blocking.cache->nodes.items[slot].node->taints) {
        if (!(taint->effect & EFFECTS_BLOCKING) || toleration_for(shape->tolerations, taint))
            continue;

        uint64_t key = (uint64_t)taint->key << 32 | taint->value;
        verdict *found = map_get(&plugin->numbers, key);

        if (!found) {
            found = NEW(verdict);
            *found = VERDICT_UNRESOLVABLE | REASON_IS_NUMBERED | (verdict)plugin->named.count;
            vector_push(&plugin->named, (struct label){taint->key, taint->value});
            map_put(&plugin->numbers, key, found);
        }
        return *found;
    }
    return 0;
}

static void *create(const struct handle *handle)
{
    struct taint_toleration *plugin = NEW(struct taint_toleration);

    plugin->names_taints = handle->config->features.messages_name_taints;
    index_init(&plugin->blocking, handle->cache, EFFECTS_BLOCKING);
    index_init(&plugin->discouraging, handle->cache, EFFECT_PREFER_NO_SCHEDULE);
    return plugin;
}

static void destroy(void *self)
{
    struct taint_toleration *plugin = self;

    node_memo_destroy(plugin->blocking.memo);
    node_memo_destroy(plugin->discouraging.memo);
    vector_free(&plugin->named);
    map_free_with(&plugin->numbers, free);
    free(plugin);
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct taint_toleration *plugin = self;

    (void)result;
    return index_select(&plugin->blocking, pod->shape) ? STATUS_SUCCESS : STATUS_SKIP;
}

static inline verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    struct taint_index *index = self;

    return memo_value(index->row, slot, count_untolerated, index, pod->shape)
               ? REASON(0) | VERDICT_UNRESOLVABLE
               : 0;
}

static verdict judge_by_name(void *self, const struct pod *pod, node_slot slot)
{
    struct taint_toleration *plugin = self;

    return memo_value(plugin->blocking.row, slot, name_untolerated, plugin, pod->shape);
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    struct taint_toleration *plugin = self;
    struct taint_index index = plugin->blocking; /* a copy stays in registers */

    if (plugin->names_taints)
        filter_each(batch, judge_by_name, plugin, pod);
    else
        filter_each(batch, judge, &index, pod);
}

static void describe(void *self, const struct pod *pod, unsigned reason, struct text *text)
{
    const struct taint_toleration *plugin = self;
    const struct catalog *catalog = plugin->blocking.cache->catalog;

    (void)pod;
    if (plugin->names_taints)
        text_printf(text, "node(s) had untolerated taint {%s: %s}",
                    symbol_text(catalog, plugin->named.items[reason].key),
                    symbol_text(catalog, plugin->named.items[reason].value));
    else
        text_append(text, "node(s) had untolerated taint(s)");
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    const struct cache *cache = ((const struct taint_toleration *)self)->blocking.cache;
    const struct node *node = cache->nodes.items[slot].node;
    size_t told = 0;

    (void)reason;
    refusal->obstacle = OBSTACLE_TAINT;
    FOR_EACH (taint, node->taints) {
        if (!(taint->effect & EFFECTS_BLOCKING) || toleration_for(pod->shape->tolerations, taint))
            continue;
        if (!refusal->subject)
            refusal->subject = taint->key;
        if (!refusal->words)
            return;
        text_printf(refusal->words, "%s%s the taint ", told ? "" : node->meta.name,
                    told ? " and" : " has");
        describe_taint(refusal->words, cache->catalog, taint);
        told++;
    }
    if (told)
        text_append(refusal->words, ", which it does not tolerate");
}

static enum scoring score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores)
{
    struct taint_index *index = &((struct taint_toleration *)self)->discouraging;
    int32_t highest = 0;

    if (index_select(index, pod->shape))
        highest =
            memo_scores(index->row, slots, count, scores, count_untolerated, index, pod->shape);
    return scores_normalize(scores, count, highest, true);
}

static bool blocks(const struct node *node, const struct pod_shape *shape)
{
    return taints_untolerated(node->taints, EFFECTS_BLOCKING, shape->tolerations) > 0;
}

static enum hint on_node_changed(void *self, const struct pod_shape *waiting,
                                 const struct cluster_event *event)
{
    (void)self;
    return hint_if(!blocks(event->new_node, waiting) &&
                   (!event->old_node || blocks(event->old_node, waiting)));
}

const struct plugin taint_toleration_plugin = {
    .name = "TaintToleration",
    .create = create,
    .destroy = destroy,
    .pre_filter = pre_filter,
    .filter = filter,
    .explain = explain,
    .describe = describe,
    .node_local = true,
    .score = score,
    .default_weight = 3,
    .events = {{KIND_NODE, ACTION_ADD | ACTION_UPDATE}},
    .hints = {{KIND_NODE, ACTION_ADD | ACTION_NODE_TAINT, on_node_changed},
              {KIND_POD, ACTION_POD_TOLERATION, hint_if_own}},
};
