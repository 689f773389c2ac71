#include "core/framework/profile.h"

#include <string.h>

#include "core/framework/plugin_order.h"

/* Keeps a node's total score within 32 bits. */
enum { MOST_TOTAL_WEIGHT = INT32_MAX / MAX_NODE_SCORE };

static enum hint_mode hint_mode_of(const struct scheduler_config *config, symbol plugin)
{
    FOR_EACH (override, config->hint_overrides) {
        if (override->plugin == plugin)
            return override->mode;
    }
    return HINT_MODE_UPSTREAM;
}

static void replace_hints(struct plugin_instance *instance, const struct registration *replacement)
{
    FOR_EACH (registration, instance->registrations) {
        if (registration->resource == replacement->resource)
            registration->actions &= ~replacement->actions;
    }
    vector_push(&instance->registrations, *replacement);
}

static void register_events(struct profile *profile, const struct scheduler_config *config,
                            struct plugin_instance *instance)
{
    const struct plugin *plugin = instance->plugin;
    enum hint_mode mode = hint_mode_of(config, instance->name);
    bool asks_hints = !config->features.queue.registers_without_hints;
    const struct registration *list = plugin->hints;
    unsigned node_actions = 0;

    if (!asks_hints && plugin->events[0].actions)
        list = plugin->events;
    else if (asks_hints && (mode == HINT_MODE_CORRECTED || config->corrects_all_hints) &&
             plugin->corrected_hints[0].actions)
        list = plugin->corrected_hints;
    for (size_t i = 0; i < MOST_REGISTRATIONS && list[i].actions; i++)
        vector_push(&instance->registrations, list[i]);
    FOR_EACH (replacement, config->hint_replacements) {
        if (asks_hints && replacement->plugin == instance->name && mode == HINT_MODE_UPSTREAM)
            replace_hints(instance, &replacement->registration);
    }
    FOR_EACH (registration, instance->registrations) {
        if (!asks_hints || mode == HINT_MODE_OFF)
            *registration = (struct registration){registration->resource, registration->actions};
        if (registration->resource == KIND_NODE)
            node_actions |= registration->actions;
        profile->registered_actions[registration->resource] |= registration->actions;
    }
    /* Upstream's guard against a node whose Add preCheck dropped while it was tainted not-ready. */
    if (config->features.queue.registers_taints_with_nodes && (node_actions & ACTION_ADD) &&
        !(node_actions & ACTION_NODE_TAINT)) {
        vector_push(&instance->registrations, (struct registration){KIND_NODE, ACTION_NODE_TAINT});
        profile->registered_actions[KIND_NODE] |= ACTION_NODE_TAINT;
    }
}

/* NULL if the profile is full. */
static struct plugin_instance *instance_of(struct profile *profile,
                                           const struct scheduler_config *config,
                                           const struct plugin *plugin)
{
    plugin_mask known = profile_bit_of(profile, plugin);

    if (known)
        return &profile->instances[__builtin_ctzll(known)];
    if (profile->instance_count == MOST_PLUGINS)
        return NULL;

    struct plugin_instance *instance = &profile->instances[profile->instance_count];

    instance->index = (unsigned)profile->instance_count++;
    instance->plugin = plugin;
    instance->name = symbol_intern(profile->handle.catalog, plugin->name);
    instance->self = plugin->create ? plugin->create(&profile->handle) : plugin->shared_instance;
    if (!instance->self)
        instance->self = &profile->handle;
    if (plugin->node_local)
        profile->node_local |= plugin_bit(instance);
    if (plugin->conclude)
        profile->concluders |= plugin_bit(instance);
    register_events(profile, config, instance);
    return instance;
}

static bool fill_point(struct profile *profile, const struct scheduler_config *config,
                       const struct profile_config *own, enum extension_point point,
                       struct error *error)
{
    struct instance_list *list = &profile->points[point];
    struct plugin_choices order = {0};
    bool ok = plugin_order_at(&profile->handle, own, point, &order, error);

    for (size_t i = 0; ok && i < order.count; i++) {
        struct plugin_instance *instance = instance_of(profile, config, order.items[i].plugin);

        if (!instance) {
            ok =
                error_at(error, own->origin, "a profile can have at most %d plugins", MOST_PLUGINS);
            break;
        }
        if (point == POINT_SCORE)
            instance->weight = order.items[i].weight;
        list->items[list->count++] = instance;
    }
    vector_free(&order);
    return ok;
}

/* A filter reads what its pre_filter left, so that runs even where it is disabled. */
static void pair_filters(struct profile *profile)
{
    struct instance_list *pre_filters = &profile->points[POINT_PRE_FILTER];
    plugin_mask prepared = 0;

    FOR_EACH (instance, *pre_filters)
        prepared |= plugin_bit(*instance);
    FOR_EACH (instance, profile->points[POINT_FILTER]) {
        profile->filters |= plugin_bit(*instance);
        if (!(prepared & plugin_bit(*instance)))
            pre_filters->items[pre_filters->count++] = *instance;
    }
}

static bool check_profile(const struct profile *profile, struct origin origin, struct error *error)
{
    int64_t total_weight = 0;

    FOR_EACH (instance, profile->points[POINT_SCORE])
        total_weight += (*instance)->weight;
    if (total_weight > MOST_TOTAL_WEIGHT)
        return error_at(error, origin, "the score weights add up to more than %d",
                        MOST_TOTAL_WEIGHT);
    if (profile->points[POINT_QUEUE_SORT].count != 1)
        return error_at(error, origin,
                        "a profile needs exactly one queueSort plugin, such as PrioritySort");
    if (!profile->points[POINT_BIND].count)
        return error_at(error, origin, "a profile needs a bind plugin, such as DefaultBinder");
    return true;
}

struct profile *profile_create(const struct scheduler_config *config,
                               const struct profile_config *own, const struct handle *handle,
                               struct error *error)
{
    struct profile *profile = NEW(struct profile);
    bool ok = true;

    profile->name = own->scheduler_name;
    profile->percentage_of_nodes =
        own->percentage_of_nodes < 0 ? config->percentage_of_nodes : own->percentage_of_nodes;
    profile->rejector_names = NEW(struct map);
    profile->handle = *handle;
    profile->handle.args = &own->args;
    for (enum extension_point point = POINT_MULTI + 1; ok && point < POINT_COUNT; point++)
        ok = fill_point(profile, config, own, point, error);
    if (!ok || !check_profile(profile, own->origin, error)) {
        profile_destroy(profile);
        return NULL;
    }
    pair_filters(profile);
    return profile;
}

void profile_destroy(struct profile *profile)
{
    for (size_t i = 0; i < profile->instance_count; i++) {
        struct plugin_instance *instance = &profile->instances[i];

        if (instance->plugin->destroy)
            instance->plugin->destroy(instance->self);
        vector_free(&instance->registrations);
    }
    map_free_with(profile->rejector_names, free);
    free(profile->rejector_names);
    free(profile);
}

struct profile *profile_named(const struct profile_list *profiles, symbol name)
{
    FOR_EACH (profile, *profiles) {
        if ((*profile)->name == name)
            return *profile;
    }
    return NULL;
}

plugin_mask profile_bit_of(const struct profile *profile, const struct plugin *plugin)
{
    for (size_t i = 0; i < profile->instance_count; i++) {
        if (profile->instances[i].plugin == plugin)
            return plugin_bit(&profile->instances[i]);
    }
    return 0;
}

plugin_mask profile_translate(const struct profile *profile, const struct profile *other,
                              plugin_mask plugins)
{
    plugin_mask own = 0;

    if (profile == other)
        return plugins;
    for (; plugins; plugins &= plugins - 1)
        own |= profile_bit_of(profile, profile_first_of(other, plugins)->plugin);
    return own;
}

void profile_name_plugins(const struct profile *profile, plugin_mask plugins, const char *separator,
                          struct text *text)
{
    while (plugins) {
        const struct plugin_instance *least = profile_first_of(profile, plugins);

        for (plugin_mask rest = plugins; rest; rest &= rest - 1) {
            const struct plugin_instance *other = profile_first_of(profile, rest);

            if (strcmp(other->plugin->name, least->plugin->name) < 0)
                least = other;
        }
        plugins &= ~plugin_bit(least);
        text_append(text, least->plugin->name);
        text_append(text, plugins ? separator : "");
    }
}

symbol profile_rejector_names(const struct profile *profile, plugin_mask plugins)
{
    symbol *names = map_get(profile->rejector_names, plugins);

    if (!names) {
        struct text text = {0};

        profile_name_plugins(profile, plugins, ",", &text);
        names = NEW(symbol);
        *names = symbol_intern(profile->handle.catalog, text_string(&text));
        map_put(profile->rejector_names, plugins, names);
        text_free(&text);
    }
    return *names;
}
