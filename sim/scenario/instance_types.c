#include "sim/scenario/instance_types.h"

#include "sim/formats/document.h"
#include "sim/formats/table.h"
#include "sim/values/building.h"

#define KEY "instanceTypes"
#define LARGEST_CATALOGUE_BYTES (256 * MEBIBYTE)

enum { NAME, CPU, MEMORY, PRICE, GPU, PODS, ZONE, CAPACITY_TYPE, ARCH, COLUMN_COUNT };

static const struct table_layout layout = {
    {"name|instanceType|type", "cpu|vcpu|vcpus|cpus", "memory", "price", "gpu|gpus", "pods",
     "zone|availabilityZone", "capacityType", "arch|architecture"},
    PRICE + 1,
};

/* Numbers as the table writes them, and `16 GiB` as a quantity. */
static void tidy_cell(struct table_reader *table, int column, struct text *text)
{
    const char *cell = table_text(table, column);

    if (column == PRICE || (column >= CPU && column <= PODS && table_is_numeric(table, column))) {
        text_printf(text, "%.17Lg", table_number(table, column));
        return;
    }
    for (; *cell; cell++) {
        if (column != MEMORY || (*cell != ' ' && strcmp(cell, "B") != 0))
            text_append_bytes(text, cell, 1);
    }
}

static const struct value *read_row(struct arena *arena, struct table_reader *table)
{
    struct value place = {.file = table->origin.file, .line = (uint32_t)table->origin.line};
    const struct value *row = NULL;
    struct text text = {0};

    place.type = VALUE_MAP;
    row = arena_copy(arena, &place, sizeof place);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        const char *names = layout.columns[column];

        if (!table_has(table, column))
            continue;
        text_clear(&text);
        tidy_cell(table, column, &text);
        row = value_with(
            arena, row, arena_copy_string(arena, names, (size_t)table_name_length(names)),
            value_of_text(arena, arena_copy_string(arena, text_string(&text), text.count), row));
    }
    text_free(&text);
    return row;
}

static const struct value *read_table(struct arena *arena, struct stream *stream,
                                      struct error *error)
{
    struct table_reader table = {
        stream, &layout, table_find_header(stream_head(stream), &layout, NULL), .error = error};
    struct item_list rows = {0};

    /* A price of 0.096 or 1.624 has no thousands in it. */
    table.decimal_mark = table.header.delimiter == ',' ? '.' : 0;
    if (table.header.missing)
        error_at(error, (struct origin){stream_origin(stream).file, table.header.title_lines + 1},
                 "a table of instance types needs the columns name, cpu, memory and price");
    else if (table_start(&table)) {
        while (!error_is_set(error) && table_next(&table) && table_check_row(&table))
            vector_push(&rows, *read_row(arena, &table));
    }
    table_free(&table);
    return value_list(arena, &rows);
}

static const struct value *read_document(struct arena *arena, struct stream *stream,
                                         struct error *error)
{
    struct text text = {0};
    const struct value *documents = stream_read_rest(stream, LARGEST_CATALOGUE_BYTES, &text, error)
                                        ? document_parse(arena, stream_origin(stream).file,
                                                         text_string(&text), text.count, error)
                                        : NULL;

    text_free(&text);
    return document_only(documents, error);
}

static const struct value *read_file(struct scenario *scenario, const char *path,
                                     struct origin named_at, struct error *error)
{
    struct stream *stream = stream_open_named(path, named_at, &scenario->arena, error);
    const struct value *list = NULL;
    struct digest digest;

    if (stream && stream_next_member(stream, error)) {
        bool is_document = document_head_is_json(path, stream_head(stream)) ||
                           path_has_extension(path, YAML_EXTENSIONS);

        list = (is_document ? read_document : read_table)(&scenario->arena, stream, error);
    }
    if (!error_is_set(error) && !value_items(list).count)
        error_at(error, named_at, "%s lists no instance types", path);
    if (!error_is_set(error) && document_finish(stream, &digest, error))
        scenario_add_input(scenario, path, digest.text);
    stream_close(stream);
    return list;
}

bool scenario_inline_instance_types(struct scenario *scenario, struct error *error)
{
    const struct value *path = value_get(scenario->root, KEY);
    struct text resolved = {0};

    if (!value_is_scalar(path))
        return true;
    path_beside(scenario->path, path->text, &resolved);

    const struct value *list = read_file(
        scenario, arena_copy_string(&scenario->arena, text_string(&resolved), resolved.count),
        value_origin(path), error);

    text_free(&resolved);
    scenario->root = value_with(&scenario->arena, scenario->root, KEY, list);
    return !error_is_set(error);
}
