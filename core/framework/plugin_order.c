#include "core/framework/plugin_order.h"

#include <string.h>

static const char *const point_names[POINT_COUNT] = {
    [POINT_MULTI] = "multiPoint",     [POINT_PRE_ENQUEUE] = "preEnqueue",
    [POINT_QUEUE_SORT] = "queueSort", [POINT_PRE_FILTER] = "preFilter",
    [POINT_FILTER] = "filter",        [POINT_POST_FILTER] = "postFilter",
    [POINT_PRE_SCORE] = "preScore",   [POINT_SCORE] = "score",
    [POINT_RESERVE] = "reserve",      [POINT_PERMIT] = "permit",
    [POINT_PRE_BIND] = "preBind",     [POINT_BIND] = "bind",
    [POINT_POST_BIND] = "postBind",
};

struct merge {
    const struct handle *handle;
    const struct profile_config *profile;
    struct error *error;
};

static bool extends(const struct plugin *plugin, enum extension_point point)
{
    const bool implemented[POINT_COUNT] = {
        [POINT_MULTI] = true,
        [POINT_PRE_ENQUEUE] = plugin->pre_enqueue,
        [POINT_QUEUE_SORT] = plugin->sorts_queue,
        [POINT_PRE_FILTER] = plugin->pre_filter || plugin->filter,
        [POINT_FILTER] = plugin->filter,
        [POINT_POST_FILTER] = plugin->post_filter,
        [POINT_PRE_SCORE] = plugin->score,
        [POINT_SCORE] = plugin->score,
        [POINT_RESERVE] = plugin->reserve || plugin->unreserve,
        [POINT_PERMIT] = plugin->permit,
        [POINT_PRE_BIND] = plugin->pre_bind,
        [POINT_BIND] = plugin->bind,
        [POINT_POST_BIND] = plugin->post_bind,
    };

    return implemented[point];
}

static struct plugin_choice *choice_of(const struct plugin_choices *choices,
                                       const struct plugin *plugin)
{
    FOR_EACH (choice, *choices) {
        if (choice->plugin == plugin)
            return choice;
    }
    return NULL;
}

static bool is_disabled(const struct merge *merge, enum extension_point point,
                        const struct plugin *plugin)
{
    FOR_EACH (name, merge->profile->plugins[point].disabled) {
        const char *text = symbol_text(merge->handle->catalog, *name);

        if (strcmp(text, "*") == 0 || strcmp(text, plugin->name) == 0)
            return true;
    }
    return false;
}

static bool read_enabled(const struct merge *merge, enum extension_point point,
                         struct plugin_choices *choices)
{
    FOR_EACH (written, merge->profile->plugins[point].enabled) {
        const char *name = symbol_text(merge->handle->catalog, written->name);
        const struct plugin *plugin = merge->handle->registry->find(merge->handle->config, name);

        if (!plugin)
            return error_at(merge->error, merge->profile->origin,
                            "plugins.%s: there is no plugin \"%s\"", point_names[point], name);
        if (choice_of(choices, plugin))
            return error_at(merge->error, merge->profile->origin, "plugins.%s: %s is enabled twice",
                            point_names[point], name);
        if (extends(plugin, point))
            vector_push(choices, (struct plugin_choice){plugin, MAX(written->weight, 1)});
        else if (!plugin->extends_more_upstream)
            return error_at(merge->error, merge->profile->origin,
                            "plugins.%s: %s has no such extension point", point_names[point], name);
    }
    return true;
}

/* The defaults that are not disabled; one that is written takes its default's place. */
static bool read_multi_point(const struct merge *merge, struct plugin_choices *multi)
{
    struct plugin_choices written = {0};
    bool ok = read_enabled(merge, POINT_MULTI, &written);
    const struct plugin *plugin;

    for (size_t i = 0; (plugin = merge->handle->registry->default_at(merge->handle->config, i));
         i++) {
        const struct plugin_choice *own = choice_of(&written, plugin);

        if (!is_disabled(merge, POINT_MULTI, plugin))
            vector_push(
                multi, own ? *own : (struct plugin_choice){plugin, MAX(plugin->default_weight, 1)});
    }
    FOR_EACH (choice, written) {
        if (!choice_of(multi, choice->plugin))
            vector_push(multi, *choice);
    }
    vector_free(&written);
    return ok;
}

bool plugin_order_at(const struct handle *handle, const struct profile_config *profile,
                     enum extension_point point, struct plugin_choices *order, struct error *error)
{
    struct merge merge = {handle, profile, error};
    struct plugin_choices multi = {0};
    struct plugin_choices written = {0};
    bool ok = read_multi_point(&merge, &multi) && read_enabled(&merge, point, &written);

    /* First what overrides a multiPoint entry, then the other multiPoint entries, then the rest. */
    FOR_EACH (choice, written) {
        if (choice_of(&multi, choice->plugin) && !is_disabled(&merge, point, choice->plugin))
            vector_push(order, *choice);
    }
    FOR_EACH (choice, multi) {
        if (extends(choice->plugin, point) && !is_disabled(&merge, point, choice->plugin) &&
            !choice_of(order, choice->plugin))
            vector_push(order, *choice);
    }
    FOR_EACH (choice, written) {
        if (!choice_of(order, choice->plugin))
            vector_push(order, *choice);
    }
    vector_free(&multi);
    vector_free(&written);
    return ok;
}
