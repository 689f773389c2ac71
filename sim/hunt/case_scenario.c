/* Writes a case as a scenario's document. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/hunt/case.h"
#include "sim/values/building.h"

#define STRING(key_, text_)                                  \
    {                                                        \
        .key = (key_), .text = (text_), .type = VALUE_STRING \
    }
#define MAP(key_, members)                                                               \
    {                                                                                    \
        .key = (key_), .items = (members), .count = COUNT_OF(members), .type = VALUE_MAP \
    }

enum { MS_PER_SECOND = 1000, DECIMAL = 10 };

/* Nothing moves but by the case's own events. It lasts until the pool's flush has come. */
static const struct value still_model[] = {
    {.key = "kubelet", .text = "false", .type = VALUE_BOOLEAN},
    {.key = "controllers", .text = "false", .type = VALUE_BOOLEAN},
};
static const struct value header_members[] = {STRING("apiVersion", "schedsim/v1"),
                                              STRING("kind", "Scenario"), STRING("until", "6m"),
                                              MAP("model", still_model)};
static const struct value header = MAP(NULL, header_members);
static const struct value nothing = {.type = VALUE_NULL};

struct writer {
    const struct hunt_case *written;
    struct arena *arena;
    struct actor now[MOST_ACTORS];
    const struct value *manifests[MOST_ACTORS]; /* NULL while it is not there */
};

static const struct value *with_text(struct arena *arena, const struct value *map, const char *key,
                                     const char *text)
{
    return value_with(arena, map, key, &(struct value)STRING(NULL, text));
}

/* A copy of a list or map, whose items are given in `*items` to be replaced. */
static const struct value *reopened(struct arena *arena, const struct value *value,
                                    struct value **items)
{
    struct value copy = *value;

    copy.items = *items = arena_copy(arena, value->items, value->count * sizeof *value->items);
    return arena_copy(arena, &copy, sizeof copy);
}

static const struct value *merged_at(struct arena *arena, const struct value *target,
                                     const char *path, const struct value *value)
{
    if (!*path)
        return value_merge(arena, target, value);

    size_t length = strcspn(path, " ");
    const char *key = arena_copy_string(arena, path, length);
    const char *rest = path + length + (path[length] != '\0');
    size_t index = strtoul(key, NULL, DECIMAL);
    struct value *items = NULL;

    if (strspn(key, "0123456789") < length || (target && target->type == VALUE_MAP))
        return value_with(arena, target, key,
                          merged_at(arena, value_get(target, key), rest, value));
    if (!target || index >= value_items(target).count)
        return value_appended(arena, target, merged_at(arena, NULL, rest, value));
    target = reopened(arena, target, &items);
    items[index] = *merged_at(arena, &items[index], rest, value);
    return target;
}

static const struct value *with_own_name(struct arena *arena, const struct value *value,
                                         const char *name)
{
    const struct value *result = value;
    struct value *items = NULL;

    if (value->type == VALUE_STRING && strcmp(value->text, "$name") == 0)
        return arena_copy(arena, &(struct value)STRING(value->key, name), sizeof *value);
    for (size_t i = 0; i < value->count; i++) {
        const struct value *item = with_own_name(arena, &value->items[i], name);

        if (item == &value->items[i])
            continue;
        if (!items)
            result = reopened(arena, value, &items);
        items[i] = *item;
    }
    return result;
}

static const char *name_of(const struct value *manifest)
{
    return value_text(value_get(value_get(manifest, "metadata"), "name"), "");
}

static const struct value *manifest_of(const struct writer *writer, const struct actor *actor,
                                       const struct value *manifest)
{
    const struct hunt_case *written = writer->written;

    if (actor->node != NO_NODE)
        manifest = merged_at(writer->arena, manifest, "spec nodeName",
                             value_at(written->actors[actor->node].role.manifest, "metadata.name"));
    for (size_t i = 0; i < written->facet_count; i++) {
        const struct facet *facet = &written->facets[i];

        if (actor->choices[i] != NO_VALUE && !(facet->only_waiting && actor->node != NO_NODE))
            manifest = merged_at(writer->arena, manifest, facet->path,
                                 &facet->values->items[actor->choices[i]]);
    }
    return with_own_name(writer->arena, manifest, name_of(manifest));
}

/* The merge patch that makes `new` of `old`; NULL if they are equal. */
static const struct value *difference(struct arena *arena, const struct value *old,
                                      const struct value *new)
{
    const struct value *patch = NULL;

    if (!old || old->type != VALUE_MAP || (new != NULL &&new->type != VALUE_MAP))
        return value_equal(old, new) ? NULL : new ? new : &nothing;
    FOR_EACH (member, value_items(new))
        patch = value_with(arena, patch, member->key,
                           difference(arena, value_get(old, member->key), member));
    /* Labels go one by one, as a cluster has some of its own. */
    FOR_EACH (member, *old) {
        bool is_open_ended =
            names_include(NAMES("metadata", "spec", "labels", "annotations"), member->key);

        if (!value_get(new, member->key))
            patch = value_with(arena, patch, member->key,
                               is_open_ended ? difference(arena, member, NULL) : &nothing);
    }
    return patch;
}

static const struct value *target_of(struct arena *arena, const struct value *manifest)
{
    const struct value *target = value_with(arena, NULL, "kind", value_get(manifest, "kind"));

    target = value_with(arena, target, "namespace", value_at(manifest, "metadata.namespace"));
    return with_text(arena, target, "name", name_of(manifest));
}

/* NULL if it is there already, or is a pod whose node is not. */
static const struct value *bring_in(struct writer *writer, size_t index)
{
    const struct actor *actor = &writer->now[index];

    if (writer->manifests[index] || (actor->node != NO_NODE && !writer->manifests[actor->node]))
        return NULL;
    return writer->manifests[index] = manifest_of(writer, actor, actor->role.manifest);
}

static const struct value *patch_of(struct writer *writer, const struct case_step *step)
{
    struct actor *actor = &writer->now[step->actor];
    const struct value *old = writer->manifests[step->actor];

    for (size_t i = 0; i < step->change_count; i++) {
        struct case_change change = step->changes[i];

        if (facet_may_change(&writer->written->facets[change.facet], actor->choices[change.facet],
                             change.choice))
            actor->choices[change.facet] = change.choice;
    }
    writer->manifests[step->actor] = manifest_of(writer, actor, actor->role.manifest);
    return difference(writer->arena, old, writer->manifests[step->actor]);
}

/* Adds the step's verb to `event`; NULL if the step does nothing. */
static const struct value *event_of(struct writer *writer, const struct case_step *step,
                                    const struct value *event)
{
    struct arena *arena = writer->arena;
    const struct value *manifest = writer->manifests[step->actor];

    if (step->verb == VERB_CREATE) {
        manifest = bring_in(writer, step->actor);
        return manifest ? value_with(arena, event, "create", manifest) : NULL;
    }
    if (step->verb == VERB_NONE || !manifest)
        return NULL;
    event = value_with(arena, event, step->verb == VERB_CHANGE ? "patch" : "delete",
                       target_of(arena, manifest));
    if (step->verb == VERB_CHANGE) {
        const struct value *patch = patch_of(writer, step);

        return patch ? value_with(arena, event, "with", patch) : NULL;
    }
    if (step->verb == VERB_TERMINATE)
        return with_text(arena, event, "gracePeriod", "10m");
    writer->manifests[step->actor] = NULL;
    return actor_is(&writer->now[step->actor], "Pod") ? with_text(arena, event, "gracePeriod", "0s")
                                                      : event;
}

static const char *time_text(struct arena *arena, int64_t ms)
{
    char text[sizeof "9223372036854775807ms"];
    int length = ms % MS_PER_SECOND
                     ? snprintf(text, sizeof text, "%" PRId64 "ms", ms)
                     : snprintf(text, sizeof text, "%" PRId64 "s", ms / MS_PER_SECOND);

    return arena_copy_string(arena, text, (size_t)length);
}

const struct value *case_scenario(const struct hunt_case *written, const struct value *settings,
                                  struct arena *arena)
{
    struct writer writer = {written, arena};
    const struct value *root =
        value_merge(arena, manifest_of(&writer, &written->actors[SETTINGS], &header), settings);
    struct value items[MOST_ACTORS];
    size_t count = 0;
    int64_t now_ms = 0;

    memcpy(writer.now, written->actors, written->actor_count * sizeof *writer.now);
    for (size_t i = SETTINGS + 1; i < written->actor_count; i++) {
        if (written->actors[i].present && bring_in(&writer, i))
            items[count++] = *writer.manifests[i];
    }
    root = value_with(arena, root, "objects", value_of_items(arena, items, count, root));
    count = 0;
    for (const struct case_step *step = written->steps; step < written->steps + written->step_count;
         step++) {
        const struct value *event = event_of(
            &writer, step, with_text(arena, NULL, "at", time_text(arena, now_ms + step->gap_ms)));

        if (event) {
            items[count++] = *event;
            now_ms += step->gap_ms;
        }
    }
    return value_with(arena, root, "events", value_of_items(arena, items, count, root));
}
