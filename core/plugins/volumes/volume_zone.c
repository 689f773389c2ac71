/* VolumeZone: a node must lie in the zone and region that the labels of the pod's volumes name. */
#include <string.h>

#include "core/plugins/plugins.h"
#include "core/plugins/volumes/volume_rules.h"

#define ZONE_SEPARATOR "__"

static const char *const reasons[] = {"node(s) had no available volume zone"};

static const struct topology_label {
    symbol key;
    symbol successor; /* what a node may have in its place */
} topology_labels[] = {
    {SYMBOL_BETA_ZONE, SYMBOL_ZONE},
    {SYMBOL_BETA_REGION, SYMBOL_REGION},
    {SYMBOL_ZONE, SYMBOL_ZONE},
    {SYMBOL_REGION, SYMBOL_REGION},
};

struct zone_rule {
    const struct topology_label *label;
    symbol zones; /* one, or several with ZONE_SEPARATOR between them */
};

struct volume_zone {
    const struct cache *cache;
    VECTOR(struct zone_rule) rules; /* of the pod in hand */
};

static void *create(const struct handle *handle)
{
    struct volume_zone *plugin = NEW(struct volume_zone);

    plugin->cache = handle->cache;
    return plugin;
}

static void destroy(void *self)
{
    struct volume_zone *plugin = self;

    vector_free(&plugin->rules);
    free(plugin);
}

static enum status check_unbound(const struct cache *cache, const struct claim *claim,
                                 struct pre_filter_result *result)
{
    const struct storage_class *class = cache_class_of(cache, claim);

    if (claim->spec.class == SYMBOL_EMPTY || claim->spec.class == SYMBOL_ABSENT)
        return reject_pod("PersistentVolumeClaim had no pv name and storageClass name", result);
    if (!class)
        return reject_missing(cache, "storageclass.storage.k8s.io", claim->spec.class, result);
    return class->waits_for_consumer ? STATUS_SUCCESS
                                     : reject_pod("PersistentVolume had no name", result);
}

static enum status add_rules(struct volume_zone *plugin, symbol namespace, symbol name,
                             struct pre_filter_result *result)
{
    const struct claim *claim = cache_claim(plugin->cache, namespace, name);

    if (!claim)
        return reject_missing(plugin->cache, "persistentvolumeclaim", name, result);
    if (claim->volume == SYMBOL_EMPTY)
        return check_unbound(plugin->cache, claim, result);

    const struct volume *volume = cache_volume(plugin->cache, claim->volume);

    if (!volume)
        return reject_missing(plugin->cache, "persistentvolume", claim->volume, result);
    for (size_t i = 0; i < COUNT_OF(topology_labels); i++) {
        symbol zones = labels_get(volume->labels, topology_labels[i].key);

        if (zones != SYMBOL_ABSENT && zones != SYMBOL_EMPTY)
            vector_push(&plugin->rules, (struct zone_rule){&topology_labels[i], zones});
    }
    return STATUS_SUCCESS;
}

static enum status pre_filter(void *self, const struct pod *pod, struct pre_filter_result *result)
{
    struct volume_zone *plugin = self;

    plugin->rules.count = 0;
    FOR_EACH (volume, pod->shape->volumes) {
        if (volume->source == VOLUME_CLAIM &&
            add_rules(plugin, pod->shape->namespace, volume->name, result) != STATUS_SUCCESS)
            return STATUS_UNRESOLVABLE;
    }
    return plugin->rules.count ? STATUS_SUCCESS : STATUS_SKIP;
}

static bool lists_zone(const char *zones, const char *zone)
{
    for (;;) {
        const char *end = strstr(zones, ZONE_SEPARATOR);

        if (!end)
            return strcmp(zones, zone) == 0;
        if (strlen(zone) == (size_t)(end - zones) && !memcmp(zones, zone, (size_t)(end - zones)))
            return true;
        zones = end + strlen(ZONE_SEPARATOR);
    }
}

static bool meets(const struct catalog *catalog, struct labels labels, const struct zone_rule *rule)
{
    symbol zone = labels_get(labels, rule->label->key);

    if (zone == SYMBOL_ABSENT)
        zone = labels_get(labels, rule->label->successor);
    return zone == rule->zones ||
           (zone != SYMBOL_ABSENT &&
            lists_zone(symbol_text(catalog, rule->zones), symbol_text(catalog, zone)));
}

static bool has_topology(struct labels labels)
{
    for (size_t i = 0; i < COUNT_OF(topology_labels); i++) {
        if (labels_get(labels, topology_labels[i].key) != SYMBOL_ABSENT)
            return true;
    }
    return false;
}

static verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    const struct volume_zone *plugin = self;
    struct labels labels = plugin->cache->nodes.items[slot].node->labels;

    (void)pod;
    FOR_EACH (rule, plugin->rules) {
        if (!meets(plugin->cache->catalog, labels, rule))
            return has_topology(labels) ? REASON(0) | VERDICT_UNRESOLVABLE : 0;
    }
    return 0;
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    filter_each(batch, judge, self, pod);
}

static void explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    const struct volume_zone *plugin = self;
    const struct catalog *catalog = plugin->cache->catalog;
    const struct node *node = plugin->cache->nodes.items[slot].node;

    (void)pod, (void)reason;
    refusal->obstacle = OBSTACLE_VOLUME_ELSEWHERE;
    FOR_EACH (rule, plugin->rules) {
        if (refusal->words && !meets(catalog, node->labels, rule)) {
            text_printf(refusal->words, "%s is not in %s, where its volume is", node->meta.name,
                        symbol_text(catalog, rule->zones));
            return;
        }
    }
}

static enum hint on_class_added(void *self, const struct pod_shape *waiting,
                                const struct cluster_event *event)
{
    (void)self, (void)waiting;
    return hint_if(as_storage_class(event->new_object)->waits_for_consumer);
}

static enum hint on_claim_changed(void *self, const struct pod_shape *waiting,
                                  const struct cluster_event *event)
{
    const struct volume_zone *plugin = self;

    return hint_if(shape_mounts_claim(plugin->cache->catalog, waiting, event->new_object, false));
}

static enum hint on_volume_changed(void *self, const struct pod_shape *waiting,
                                   const struct cluster_event *event)
{
    const struct volume *old = event->old_object;
    const struct volume *new = event->new_object;

    (void)self, (void)waiting;
    for (size_t i = 0; old && i < COUNT_OF(topology_labels); i++) {
        symbol key = topology_labels[i].key;

        if (labels_get(old->labels, key) != labels_get(new->labels, key))
            return HINT_QUEUE;
    }
    return hint_if(!old);
}

const struct plugin volume_zone_plugin = {
    .name = "VolumeZone",
    .create = create,
    .destroy = destroy,
    .pre_filter = pre_filter,
    .filter = filter,
    .explain = explain,
    .reaches_other_nodes = placed_pod_has_volumes,
    .reasons = reasons,
    .events = {{KIND_STORAGE_CLASS, ACTION_ADD},
               {KIND_NODE, ACTION_ADD | ACTION_NODE_LABEL | ACTION_NODE_TAINT},
               {KIND_CLAIM, ACTION_ADD | ACTION_UPDATE},
               {KIND_VOLUME, ACTION_ADD | ACTION_UPDATE}},
    .hints = {{KIND_STORAGE_CLASS, ACTION_ADD, on_class_added},
              {KIND_NODE, ACTION_ADD | ACTION_NODE_LABEL},
              {KIND_CLAIM, ACTION_ADD | ACTION_UPDATE, on_claim_changed},
              {KIND_VOLUME, ACTION_ADD | ACTION_UPDATE, on_volume_changed}},
};
