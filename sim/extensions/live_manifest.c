#include "sim/extensions/live_manifest.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/api/describe.h"
#include "core/api/node.h"
#include "core/api/pod.h"
#include "sim/values/building.h"

enum { DECIMAL = 10, LONGEST_NUMBER = 24 };

const char *path_after(const char *path, const char *start)
{
    size_t length = strlen(start);

    if (strncmp(path, start, length) != 0 || (path[length] && path[length] != '.'))
        return NULL;
    return path + length + (path[length] == '.');
}

const struct value *value_along(const struct value *value, const char *path)
{
    if (!value || value->type == VALUE_NULL)
        return NULL;
    if (!*path)
        return value;
    if (value->type == VALUE_LIST) {
        char *end;
        size_t index = strtoull(path, &end, DECIMAL);
        bool is_index = isdigit((unsigned char)*path) && (!*end || *end == '.');

        return is_index && index < value->count
                   ? value_along(&value->items[index], end + (*end == '.'))
                   : NULL;
    }
    FOR_EACH (member, value_items(value)) {
        const char *rest = path_after(path, member->key);
        const struct value *found = rest ? value_along(member, rest) : NULL;

        if (found)
            return found;
    }
    return NULL;
}

struct view {
    struct arena *arena;
    const struct catalog *catalog;
    const struct object *object;
    const struct value *written; /* of the field that is being built; may be NULL */
};

/* NULL for an empty text, which the API server leaves out. */
static const struct value *string(const struct view *view, const char *text)
{
    struct value value = {.text = text, .type = VALUE_STRING};

    return *text ? arena_copy(view->arena, &value, sizeof value) : NULL;
}

static const struct value *word(const struct view *view, symbol name)
{
    return string(view, symbol_text(view->catalog, name));
}

static const struct value *number(const struct view *view, int64_t amount, const char *unit)
{
    char *text = arena_alloc(view->arena, LONGEST_NUMBER);

    snprintf(text, LONGEST_NUMBER, "%" PRId64 "%s", amount, unit);
    return string(view, text);
}

static void set(const struct view *view, const struct value **map, const char *key,
                const struct value *value)
{
    *map = value_with(view->arena, *map, key, value);
}

static void append(const struct view *view, const struct value **list, const struct value *item)
{
    *list = value_appended(view->arena, *list, item);
}

static const struct value *map_of(const struct view *view, struct labels labels)
{
    struct value *members = arena_alloc(view->arena, labels.count * sizeof *members);
    struct value map = {.items = members, .count = (uint32_t)labels.count, .type = VALUE_MAP};

    for (size_t i = 0; i < labels.count; i++)
        members[i] = (struct value){.key = symbol_text(view->catalog, labels.items[i].key),
                                    .text = symbol_text(view->catalog, labels.items[i].value),
                                    .type = VALUE_STRING};
    return arena_copy(view->arena, &map, sizeof map);
}

const struct value *item_where(const struct value *list, const char *key, const char *wanted)
{
    FOR_EACH (item, value_items(list)) {
        if (strcmp(value_text(value_get(item, key), ""), wanted) == 0)
            return item;
    }
    return NULL;
}

/* A written condition keeps its reason and message while its status stays. */
static void add_condition(const struct view *view, const struct value **list, const char *type,
                          const char *status)
{
    const struct value *condition = item_where(view->written, "type", type);

    if (strcmp(value_text(value_get(condition, "status"), ""), status) != 0) {
        condition = value_with(view->arena, NULL, "type", string(view, type));
        set(view, &condition, "status", string(view, status));
    }
    append(view, list, condition);
}

static const struct value *node_conditions(const struct view *view)
{
    const struct value *list = NULL;

    FOR_EACH (condition, as_node(view->object)->conditions)
        add_condition(view, &list, symbol_text(view->catalog, condition->key),
                      symbol_text(view->catalog, condition->value));
    return list;
}

static const struct value *node_taints(const struct view *view)
{
    const struct value *list = NULL;

    FOR_EACH (taint, as_node(view->object)->taints) {
        const struct value *item = value_with(view->arena, NULL, "key", word(view, taint->key));

        set(view, &item, "value", word(view, taint->value));
        set(view, &item, "effect", string(view, taint_effect_name(taint->effect)));
        append(view, &list, item);
    }
    return list;
}

static const struct value *node_allocatable(const struct view *view)
{
    const struct node *node = as_node(view->object);
    const struct value *map = NULL;

    if (view->written)
        return view->written;
    set(view, &map, "cpu", number(view, node->allocatable.cpu_milli, "m"));
    set(view, &map, "memory", number(view, node->allocatable.memory_bytes, ""));
    set(view, &map, "pods", number(view, node->pod_limit, ""));
    FOR_EACH (scalar, node->allocatable.scalars)
        set(view, &map, symbol_text(view->catalog, scalar->name), number(view, scalar->amount, ""));
    return map;
}

static const struct value *pod_conditions(const struct view *view)
{
    const struct pod *pod = as_pod(view->object);
    const struct value *list = NULL;

    if (pod_is_assigned(pod) || pod->failure)
        add_condition(view, &list, "PodScheduled", pod_is_assigned(pod) ? "True" : "False");
    if (pod->start_ns != NEVER || pod->ready)
        add_condition(view, &list, "Ready", pod->ready ? "True" : "False");
    if (pod->disruption != DISRUPTION_NONE)
        add_condition(view, &list, "DisruptionTarget", "True");
    FOR_EACH (written, value_items(view->written)) {
        if (!names_include(NAMES("PodScheduled", "Ready", "DisruptionTarget"),
                           value_text(value_get(written, "type"), "")))
            append(view, &list, written);
    }
    return list;
}

static const struct value *pod_tolerations(const struct view *view)
{
    const struct value *list = NULL;

    FOR_EACH (toleration, as_pod(view->object)->shape->tolerations) {
        bool takes_any = toleration->value == SYMBOL_ABSENT;
        const struct value *item = NULL;

        set(view, &item, "key", word(view, toleration->key));
        set(view, &item, "operator", string(view, takes_any ? "Exists" : "Equal"));
        set(view, &item, "value", takes_any ? NULL : word(view, toleration->value));
        if (toleration->effects != EFFECTS_ALL)
            set(view, &item, "effect",
                string(view, taint_effect_name((enum taint_effect)toleration->effects)));
        if (toleration->lasts_ns != NEVER)
            set(view, &item, "tolerationSeconds",
                number(view, toleration->lasts_ns / SECOND_NS, ""));
        append(view, &list, item);
    }
    return list;
}

static const struct value *pod_owners(const struct view *view)
{
    struct owner owner = as_pod(view->object)->shape->owner;
    const struct value *list = NULL;
    const struct value *item = NULL;

    if (!owner.name || item_where(view->written, "name", symbol_text(view->catalog, owner.name)))
        return view->written;
    set(view, &item, "kind", word(view, owner.kind));
    set(view, &item, "name", word(view, owner.name));
    set(view, &item, "controller", string(view, "true"));
    append(view, &list, item);
    return list;
}

/* Makes `section.key` of `manifest` the value of `current`, if the path leads to it or through it.
 */
#define LAY_OVER(section, key, current)                                                 \
    do {                                                                                \
        if (!*path || path_after(path, section "." key) || path_after(section, path)) { \
            const struct value *members = value_get(manifest, section);                 \
                                                                                        \
            view->written = value_get(members, key);                                    \
            set(view, &members, key, current);                                          \
            set(view, &manifest, section, members);                                     \
        }                                                                               \
    } while (0)

static const struct value *pod_manifest(struct view *view, const char *path)
{
    static const char *const phases[] = {"Pending", "Running", "Succeeded", "Failed"};
    const struct pod *pod = as_pod(view->object);
    const struct pod_shape *shape = pod->shape;
    const struct value *manifest = pod->template ? pod->template : pod->meta.manifest;

    if (pod->spec && (!*path || path_after(path, "spec")))
        set(view, &manifest, "spec", pod->spec);
    LAY_OVER("metadata", "labels", map_of(view, shape->labels));
    LAY_OVER("metadata", "ownerReferences", pod_owners(view));
    LAY_OVER("spec", "nodeName", word(view, pod->node));
    LAY_OVER("spec", "nodeSelector", map_of(view, shape->node_selector));
    LAY_OVER("spec", "priority", number(view, shape->priority, ""));
    LAY_OVER("spec", "priorityClassName", word(view, shape->priority_class));
    LAY_OVER("spec", "schedulerName", word(view, shape->scheduler_name));
    LAY_OVER("spec", "tolerations", pod_tolerations(view));
    LAY_OVER("status", "conditions", pod_conditions(view));
    LAY_OVER("status", "nominatedNodeName", word(view, pod->nominated_node));
    LAY_OVER("status", "phase", string(view, phases[pod->phase]));
    return manifest;
}

static const struct value *node_manifest(struct view *view, const char *path)
{
    const struct node *node = as_node(view->object);
    const struct value *manifest = node->meta.manifest;

    LAY_OVER("metadata", "labels", map_of(view, node->labels));
    LAY_OVER("spec", "taints", node_taints(view));
    LAY_OVER("spec", "unschedulable", string(view, node->unschedulable ? "true" : ""));
    LAY_OVER("status", "allocatable", node_allocatable(view));
    LAY_OVER("status", "conditions", node_conditions(view));
    return manifest;
}

const struct value *live_manifest_at(struct arena *arena, const struct catalog *catalog,
                                     const struct object *object, const char *path)
{
    struct view *view = &(struct view){arena, catalog, object};
    const struct value *manifest = object->kind == KIND_POD    ? pod_manifest(view, path)
                                   : object->kind == KIND_NODE ? node_manifest(view, path)
                                                               : object->manifest;

    LAY_OVER("metadata", "name", string(view, object->name));
    LAY_OVER("metadata", "namespace", word(view, object->namespace));
    return value_along(manifest, path);
}
