#include "sim/hunt/tally.h"

#include <string.h>

#include "core/base/hash.h"
#include "sim/extensions/libraries.h"

static bool has_names(const void *count, const void *names)
{
    const struct hint_count *a = count;
    const struct hint_count *b = names;

    return strcmp(a->plugin, b->plugin) == 0 && strcmp(a->event, b->event) == 0;
}

struct hint_count *hint_tally_at(struct hint_tally *tally, const char *plugin, const char *event)
{
    uint64_t hash = hash_word(hash_string(plugin)) ^ hash_string(event);
    struct hint_count *count =
        map_find(&tally->counts, hash, has_names, &(struct hint_count){plugin, event});

    if (!count) {
        count = arena_alloc(&tally->arena, sizeof *count);
        count->plugin = arena_copy_string(&tally->arena, plugin, strlen(plugin));
        count->event = arena_copy_string(&tally->arena, event, strlen(event));
        map_insert(&tally->counts, hash, count);
    }
    return count;
}

void hint_tally_add(struct hint_tally *tally, const struct hint_tally *more)
{
    const struct hint_count *added;

    MAP_FOR_EACH (added, &more->counts) {
        struct hint_count *count = hint_tally_at(tally, added->plugin, added->event);

        count->heard |= added->heard;
        count->woken += added->woken;
        count->in_vain += added->in_vain;
    }
}

void hint_tally_free(struct hint_tally *tally)
{
    map_free(&tally->counts);
    arena_free(&tally->arena);
}

bool has_loaded_hints(const char *plugin)
{
    return library_plugin_named(plugin) || libraries_replace_hint_of(plugin);
}

static bool is_of_interest(const char *plugin)
{
    return !library_at(0) || has_loaded_hints(plugin);
}

static int by_waste_and_name(const void *left, const void *right)
{
    const struct hint_count *a = left;
    const struct hint_count *b = right;
    int order =
        a->in_vain != b->in_vain ? COMPARE(b->in_vain, a->in_vain) : strcmp(a->plugin, b->plugin);

    return order ? order : strcmp(a->event, b->event);
}

void hint_tally_rank_in_vain(const struct hint_tally *tally, struct hint_count_list *ranking)
{
    const struct hint_count *count;

    MAP_FOR_EACH (count, &tally->counts) {
        if (count->in_vain && is_of_interest(count->plugin))
            vector_push(ranking, *count);
    }
    vector_sort(ranking, by_waste_and_name);
}

static bool has_heard_any(const struct hint_tally *tally, const char *plugin)
{
    const struct hint_count *count;

    MAP_FOR_EACH (count, &tally->counts) {
        if (count->heard && strcmp(count->plugin, plugin) == 0)
            return true;
    }
    return false;
}

void hint_tally_list_unreached(struct hint_tally *tally, const struct hint_tally *registered,
                               struct hint_count_list *unreached)
{
    struct map listed = {0};
    const struct hint_count *wanted;

    MAP_FOR_EACH (wanted, &registered->counts) {
        bool held_pods = has_heard_any(tally, wanted->plugin);
        struct hint_count *count =
            hint_tally_at(tally, wanted->plugin, held_pods ? wanted->event : "");

        if (!count->heard && (*count->event || !held_pods) && is_of_interest(count->plugin) &&
            !map_put(&listed, (uintptr_t)count, count))
            vector_push(unreached, *count);
    }
    map_free(&listed);
    vector_sort(unreached, by_waste_and_name);
}
