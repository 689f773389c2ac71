/*
 * GpuPlacement: scores nodes, and picks cards, by the policy of `scheduler.gpuPlacement`.
 *
 * Nodes that tie are taken in one order, drawn for the run, so that equal nodes fill one after
 * another. The first gets one point more than the others.
 */
#include "core/base/random.h"
#include "core/gpu/policies.h"
#include "core/plugins/plugins.h"

enum { KEPT_SHAPES = 1024 };

struct known_node {
    uint64_t version; /* the plugin's `changes` when the node or its pods last changed */
    uint64_t outlook_version;
    struct node_outlook outlook;
    uint64_t tie_rank;
};

struct kept_score {
    uint64_t version;
    int32_t score;
};

/* One pod changes one node, so the next pod of a shape finds most of its scores here. */
struct kept_row {
    const struct pod_shape *shape;    /* retained */
    VECTOR(struct kept_score) scores; /* by slot */
};

struct gpu_placement_state {
    struct gpu_policy policy;
    uint64_t salt;

    uint64_t changes;
    uint64_t least_version; /* all that is older is void */
    int64_t reviewed_pods;  /* of the workload */
    VECTOR(struct known_node) nodes;
    struct kept_row rows[KEPT_SHAPES];
};

static void track_pod(void *context, node_slot slot, const struct pod *pod, int delta)
{
    struct gpu_placement_state *plugin = context;

    (void)pod, (void)delta;
    vector_extend(&plugin->nodes, (size_t)slot + 1);
    plugin->nodes.items[slot].version = ++plugin->changes;
}

static void track_node(void *context, node_slot slot, const struct node *old,
                       const struct node *new)
{
    struct gpu_placement_state *plugin = context;
    struct gpu_policy *policy = &plugin->policy;

    (void)old;
    track_pod(plugin, slot, NULL, 0);
    if (!new)
        return;

    int64_t cards = MIN(resources_get(&new->allocatable, SYMBOL_GPU), MOST_COUNTED_CARDS);

    if (new->allocatable.cpu_milli > policy->most_cpu_milli || cards > policy->most_cards)
        plugin->least_version = plugin->changes;
    policy->most_cpu_milli = MAX(policy->most_cpu_milli, new->allocatable.cpu_milli);
    policy->most_cards = MAX(policy->most_cards, cards);
    plugin->nodes.items[slot].tie_rank = hash_word(plugin->salt ^ hash_string(new->meta.name));
}

static void *create(const struct handle *handle)
{
    struct gpu_placement_state *plugin = NEW(struct gpu_placement_state);

    plugin->policy =
        (struct gpu_policy){handle->config->gpu_placement, handle->gpu_workload, handle->cards};
    plugin->salt = random_stream(handle->config->seed, "GPU placement").state;
    cache_subscribe(handle->cache, (struct cache_listener){plugin, track_node, track_pod});
    return plugin;
}

static void destroy(void *self)
{
    struct gpu_placement_state *plugin = self;

    for (size_t i = 0; i < KEPT_SHAPES; i++) {
        shape_release(plugin->rows[i].shape);
        vector_free(&plugin->rows[i].scores);
    }
    vector_free(&plugin->nodes);
    free(plugin);
}

static struct kept_score *row_of(struct gpu_placement_state *plugin, const struct pod_shape *shape)
{
    struct kept_row *row = &plugin->rows[hash_word((uintptr_t)shape) % KEPT_SHAPES];

    if (row->shape != shape) {
        shape_release(row->shape);
        row->shape = shape_retain(shape);
        row->scores.count = 0;
    }
    vector_extend(&row->scores, plugin->nodes.count);
    return row->scores.items;
}

static int32_t score_node(struct gpu_placement_state *plugin, const struct pod_shape *shape,
                          node_slot slot, struct kept_score *kept)
{
    struct known_node *node = &plugin->nodes.items[slot];
    uint64_t version = MAX(node->version, plugin->least_version);

    if (kept->version == version)
        return kept->score;
    if (node->outlook_version != version)
        node->outlook = gpu_policy_outlook(&plugin->policy, slot);
    node->outlook_version = version;
    *kept =
        (struct kept_score){version, gpu_policy_score(&plugin->policy, slot, node->outlook, shape)};
    return kept->score;
}

static enum scoring score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores)
{
    struct gpu_placement_state *plugin = self;
    const struct gpu_policy *policy = &plugin->policy;
    struct kept_score *row = row_of(plugin, pod->shape);
    uint64_t chance = policy->placement == GPU_PLACEMENT_RANDOM ? hash_word(pod->meta.uid) : 0;
    int32_t best_score = -1;
    uint64_t best_rank = 0;
    size_t best = 0;

    if (plugin->reviewed_pods != policy->workload->reviewed_pods ||
        !plugin->policy.cards->cache->catalog->takes_shortcuts)
        plugin->least_version = ++plugin->changes;
    plugin->reviewed_pods = policy->workload->reviewed_pods;
    for (size_t i = 0; i < count; i++) {
        int32_t found = score_node(plugin, pod->shape, slots[i], &row[slots[i]]);

        scores[i] = MIN(found, MAX_NODE_SCORE - 1);
        if (found < best_score)
            continue;

        uint64_t rank = hash_word(plugin->nodes.items[slots[i]].tie_rank ^ chance);

        if (found > best_score || rank < best_rank) {
            best_score = found;
            best_rank = rank;
            best = i;
        }
    }
    scores[best]++;
    return SCORES_WRITTEN;
}

static size_t choose_card(void *self, const struct pod *pod, node_slot slot)
{
    const struct gpu_placement_state *plugin = self;

    return gpu_policy_card(&plugin->policy, slot, pod->shape->gpu_share_milli,
                           hash_word(plugin->salt ^ pod->meta.uid));
}

static enum status reserve(void *self, const struct pod *pod, struct text *message)
{
    const struct gpu_placement_state *plugin = self;

    (void)message;
    cards_choose(plugin->policy.cards, pod, choose_card, self);
    return STATUS_SUCCESS;
}

const struct plugin gpu_placement_plugin = {
    .name = "GpuPlacement",
    .create = create,
    .destroy = destroy,
    .score = score,
    .reserve = reserve,
};
