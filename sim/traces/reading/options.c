#include "sim/traces/reading/options.h"

#include <string.h>

#define DEFAULT_SCALE_CPU_MILLI (INT64_C(64) * MILLI)
#define DEFAULT_SCALE_MEMORY_BYTES (256 * GIBIBYTE)
#define MOST_FACTOR 1e9
#define MOST_OVERCOMMIT 100.0
#define MOST_PACK_RATIO 10.0

enum { DEFAULT_PODS_PER_NODE = 110, MOST_PODS_PER_NODE = 100000, PERCENT = 100 };

static const char *const read_keys[] = {"files",       "format", "columns", "decimalMark",
                                        "skipBadRows", "scale",  NULL};
static const char *const replay_keys[] = {
    "from",      "to",          "speedup",    "sample",         "nodes",
    "nodeSize",  "podsPerNode", "overcommit", "keepPlacements", "gangs",
    "untilIdle", "pack",        NULL};

struct name_list {
    VECTOR_OF(const char *);
};

static void append_names(struct name_list *list, const char *const *names)
{
    while (names && *names)
        vector_push(list, *names++);
}

static bool check_keys(const struct value *section, struct error *error)
{
    struct name_list keys = {0};

    append_names(&keys, read_keys);
    append_names(&keys, replay_keys);
    for (const struct trace_format *const *format = trace_formats; *format; format++)
        append_names(&keys, (*format)->keys);
    vector_push(&keys, NULL);

    bool known = value_check_keys(section, keys.items, error);

    vector_free(&keys);
    return known;
}

static void append_column_names(struct name_list *list, const struct trace_table *tables,
                                struct arena *arena)
{
    for (; tables && tables->title; tables++) {
        for (const char *const *column = tables->layout.columns; *column; column++)
            vector_push(list,
                        arena_copy_string(arena, *column, (size_t)table_name_length(*column)));
    }
}

static bool check_columns(const struct value *columns, struct error *error)
{
    struct name_list names = {0};
    struct arena arena = {0};

    for (const struct trace_format *const *format = trace_formats; *format; format++)
        append_column_names(&names, (*format)->tables, &arena);
    vector_push(&names, NULL);

    value_expect(columns, VALUE_MAP, error);
    FOR_EACH (column, value_items(columns)) {
        if (error_is_set(error) || names_include(names.items, column->key))
            continue;

        const char *nearest = names_nearest(names.items, column->key);

        error_at(error, value_origin(column), "no format has a column \"%s\"; %s%s%s", column->key,
                 nearest ? "did you mean \"" : "", nearest ? nearest : "docs/traces.md lists them",
                 nearest ? "\"?" : "");
    }
    vector_free(&names);
    arena_free(&arena);
    return !error_is_set(error);
}

static bool read_format(const struct value *value, const struct trace_format **format,
                        struct error *error)
{
    struct name_list names = {0};
    int chosen = -1;

    for (const struct trace_format *const *each = trace_formats; *each; each++)
        vector_push(&names, (*each)->name);
    vector_push(&names, NULL);

    bool known = value_read_choice(value, names.items, &chosen, error);

    vector_free(&names);
    *format = chosen < 0 ? NULL : trace_formats[chosen];
    return known;
}

static bool read_size(const struct value *map, const char *const *keys, int64_t *amounts,
                      struct error *error)
{
    return !map ||
           (value_check_keys(map, keys, error) &&
            value_read_quantity(value_get(map, "cpu"), true, &amounts[AMOUNT_CPU_MILLI], error) &&
            value_read_quantity(value_get(map, "memory"), false, &amounts[AMOUNT_MEMORY_BYTES],
                                error) &&
            value_read_quantity(value_get(map, "gpu"), true, &amounts[AMOUNT_GPU_MILLI], error) &&
            value_read_quantity(value_get(map, "disk"), false, &amounts[AMOUNT_DISK_BYTES], error));
}

/* A share is written as `0.1` or `10%`. */
static bool read_share(const struct value *value, double most, double *share, struct error *error)
{
    const char *text = value_text(value, "");
    char *end;

    if (!value)
        return true;
    *share = strtod(text, &end);
    if (*end == '%') {
        *share /= PERCENT;
        end++;
    }
    return (end != text && !*end && *share > 0 && *share <= most) ||
           error_at(error, value_origin(value), "%s must be a share above 0 and up to %g%%",
                    value->key, most * PERCENT);
}

static bool read_nodes(const struct value *value, struct replay_options *options,
                       struct error *error)
{
    options->nodes = value;
    if (strchr(value_text(value, ""), '%'))
        return read_share(value, MOST_OVERCOMMIT, &options->node_share, error);
    return value_read_integer(value, 0, MOST_TRACE_NODES, &options->node_count, error);
}

static bool read_window(const struct value *section, struct trace_window *window,
                        struct error *error)
{
    const struct value *to = value_get(section, "to");

    return value_read_duration(value_get(section, "from"), &window->from_ns, error) &&
           value_read_duration(to, &window->to_ns, error) &&
           (window->to_ns > window->from_ns ||
            error_at(error, value_origin(to), "the window is empty: `to` must be after `from`")) &&
           value_read_real(value_get(section, "speedup"), 1 / MOST_FACTOR, MOST_FACTOR,
                           &window->speedup, error);
}

static bool read_replay_options(const struct value *section, struct replay_options *options,
                                struct error *error)
{
    *options = (struct replay_options){
        .window = {.to_ns = NEVER, .speedup = 1},
        .sample = 1,
        .node_count = -1,
        .node_share = 1,
        .pods_per_node = DEFAULT_PODS_PER_NODE,
        .pack = value_get(section, "pack"),
        .keep_placements = true,
        .gangs = true,
    };
    return read_window(section, &options->window, error) &&
           read_share(value_get(section, "sample"), 1, &options->sample, error) &&
           read_share(options->pack, MOST_PACK_RATIO, &options->pack_ratio, error) &&
           read_nodes(value_get(section, "nodes"), options, error) &&
           read_size(value_get(section, "nodeSize"), NAMES("cpu", "memory", "gpu", "disk"),
                     options->node_size, error) &&
           value_read_integer(value_get(section, "podsPerNode"), 1, MOST_PODS_PER_NODE,
                              &options->pods_per_node, error) &&
           value_read_real(value_get(section, "overcommit"), 1 / MOST_OVERCOMMIT, MOST_OVERCOMMIT,
                           &options->overcommit, error) &&
           value_read_bool(value_get(section, "keepPlacements"), &options->keep_placements,
                           error) &&
           value_read_bool(value_get(section, "gangs"), &options->gangs, error) &&
           value_read_bool(value_get(section, "untilIdle"), &options->until_idle, error);
}

bool trace_read_options(const struct value *section, struct read_options *read,
                        struct replay_options *replay, struct error *error)
{
    int mark = -1;

    *read = (struct read_options){
        .section = section,
        .columns = value_get(section, "columns"),
        .scale = {DEFAULT_SCALE_CPU_MILLI, DEFAULT_SCALE_MEMORY_BYTES},
    };
    if (!check_keys(section, error) || !value_require(section, "files", error) ||
        !value_read_choice(value_get(section, "decimalMark"), NAMES("point", "comma"), &mark,
                           error))
        return false;
    if (mark >= 0)
        read->decimal_mark = ".,"[mark];
    return read_format(value_get(section, "format"), &read->format, error) &&
           check_columns(read->columns, error) &&
           value_read_bool(value_get(section, "skipBadRows"), &read->skip_bad_rows, error) &&
           read_size(value_get(section, "scale"), NAMES("cpu", "memory"), read->scale, error) &&
           read_replay_options(section, replay, error);
}

static void write_read_keys(const struct value *section, struct text *text)
{
    FOR_EACH (member, *section) {
        if (!names_include(replay_keys, member->key)) {
            text_printf(text, "%s %s ", member->file ? member->file : "", member->key);
            value_write_json(member, text);
        }
    }
}

bool trace_sections_read_alike(const struct value *a, const struct value *b)
{
    struct text first = {0};
    struct text second = {0};

    write_read_keys(a, &first);
    write_read_keys(b, &second);

    bool alike = strcmp(text_string(&first), text_string(&second)) == 0;

    text_free(&first);
    text_free(&second);
    return alike;
}
