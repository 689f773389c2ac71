/* YAML, on libyaml's events. An alias shares its anchor's value, so it takes no memory. */
#include <string.h>
#include <yaml.h>

#include "core/base/exhaustion.h"
#include "core/base/hash.h"
#include "sim/formats/value_builder.h"
#include "sim/formats/yaml_repeats.h"
#include "sim/values/scalar.h"
#include "sim/values/value_index.h"

#define MERGE_KEY "<<"

/* How large a value would be with its aliases written out. */
struct extent {
    size_t bytes;
    size_t depth;
};

struct anchor {
    const char *name;
    struct value value;
    struct extent extent;
};

struct open_container {
    const char *anchor;
    struct extent extent;
    bool merges;
};

struct yaml_reader {
    struct value_builder *builder;
    bool counts_lines;
    struct map anchors;
    struct arena anchor_arena;
    size_t alias_bytes;
    struct value_pool *pool; /* for the anchors of yaml_repeats.h, or NULL */
    size_t value_bytes;      /* read since the last document or item */
    struct open_container open[DEEPEST_NESTING + 1]; /* by the builder's depth */
};

static bool fail(const struct yaml_reader *reader, const char *cause)
{
    return error_at(reader->builder->error, builder_origin(reader->builder), "%s", cause);
}

static bool is_named(const void *anchor, const void *name)
{
    return strcmp(((const struct anchor *)anchor)->name, name) == 0;
}

static struct anchor *find_anchor(const struct yaml_reader *reader, const char *name)
{
    return map_find(&reader->anchors, hash_string(name), is_named, name);
}

static const char *copy_anchor_name(struct yaml_reader *reader, const yaml_char_t *name)
{
    const char *text = (const char *)name;

    return text ? arena_copy_string(&reader->anchor_arena, text, strlen(text)) : NULL;
}

static struct value *last_value(const struct yaml_reader *reader)
{
    return &reader->builder->stack.items[reader->builder->stack.count - 1];
}

static bool expects_key(const struct yaml_reader *reader)
{
    return builder_container(reader->builder)->type == VALUE_MAP && !reader->builder->key;
}

static bool names_a_repeat(const struct yaml_reader *reader, const char *name)
{
    return reader->pool && strncmp(name, REPEAT_ANCHOR_PREFIX, strlen(REPEAT_ANCHOR_PREFIX)) == 0;
}

/* Accounts for the value just added, and turns it into the next key if it stands for one. */
static bool complete(struct yaml_reader *reader, const char *anchor_name, struct extent extent)
{
    struct value_builder *builder = reader->builder;
    struct open_container *parent = &reader->open[builder->depth];
    struct value *value = last_value(reader);

    if (anchor_name) {
        struct anchor *anchor = find_anchor(reader, anchor_name);

        if (!anchor) {
            anchor = arena_alloc(&reader->anchor_arena, sizeof *anchor);
            map_insert(&reader->anchors, hash_string(anchor_name), anchor);
        }
        if (names_a_repeat(reader, anchor_name))
            value_pool_share(reader->pool, value);
        else
            builder->keeps_memory = true;
        *anchor = (struct anchor){anchor_name, *value, extent};
    }
    parent->extent.bytes += extent.bytes;
    parent->extent.depth = MAX(parent->extent.depth, extent.depth + 1);
    if (builder_container(builder)->type != VALUE_MAP || value->key)
        return true;
    if (!value_is_scalar(value))
        return fail(reader, "a key must be a plain string (is this an unfilled {{ template }}?)");
    builder->key = value->text;
    builder->stack.count--;
    return true;
}

static enum value_type scalar_event_type(const yaml_event_t *event, const char *text)
{
    const char *tag = (const char *)event->data.scalar.tag;

    if (!tag)
        return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? scalar_type(text)
                                                                   : VALUE_STRING;
    if (names_include(NAMES(YAML_INT_TAG, YAML_FLOAT_TAG, YAML_BOOL_TAG, YAML_NULL_TAG), tag))
        return scalar_type(text);
    return VALUE_STRING;
}

static bool on_scalar(struct yaml_reader *reader, const yaml_event_t *event)
{
    size_t length = event->data.scalar.length;
    const char *text =
        builder_string(reader->builder, (const char *)event->data.scalar.value, length);

    if (expects_key(reader) && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
        reader->open[reader->builder->depth].merges |= strcmp(text, MERGE_KEY) == 0;
    builder_add(reader->builder,
                expects_key(reader) ? VALUE_STRING : scalar_event_type(event, text), text);
    return complete(reader, copy_anchor_name(reader, event->data.scalar.anchor),
                    (struct extent){sizeof(struct value) + length, 0});
}

static bool on_alias(struct yaml_reader *reader, const char *name)
{
    struct value_builder *builder = reader->builder;
    const struct anchor *anchor = find_anchor(reader, name);

    if (!anchor)
        return error_at(builder->error, builder_origin(builder),
                        "the alias *%s has no finished anchor before it", name);
    if (!names_a_repeat(reader, name))
        reader->alias_bytes += anchor->extent.bytes;
    if (reader->alias_bytes > LARGEST_ALIAS_EXPANSION_BYTES)
        return fail(reader, "the aliases in this file expand to more than 256 MiB");
    if (builder->depth + anchor->extent.depth > DEEPEST_NESTING)
        return fail(reader, "this alias is nested too deeply once it is expanded");
    builder_add(builder, anchor->value.type, anchor->value.text);
    last_value(reader)->count = anchor->value.count;
    return complete(reader, NULL, anchor->extent);
}

static bool on_open(struct yaml_reader *reader, enum value_type type, const yaml_char_t *anchor)
{
    if (!builder_open(reader->builder, type))
        return false;
    reader->open[reader->builder->depth] =
        (struct open_container){copy_anchor_name(reader, anchor), {sizeof(struct value), 1}};
    return true;
}

/* The maps that the value of a merge key names. */
static struct value merged_maps(const struct value *merge)
{
    return merge->type == VALUE_LIST ? *merge : (struct value){.items = merge, .count = 1};
}

/* Replaces the merge key of `map`. Its own members win, and then the earlier of those merged. */
static bool expand_merge(struct value_builder *builder, struct value *map)
{
    const struct value *merge = value_member(map, MERGE_KEY);
    struct value sources = merged_maps(merge);
    size_t most = map->count;
    uint32_t count = 0;

    FOR_EACH (source, sources) {
        if (source->type != VALUE_MAP)
            return error_at(builder->error, value_origin(merge),
                            MERGE_KEY " needs a map, or a list of maps");
        most += source->count;
    }

    struct value *members = arena_alloc(builder->arena, most * sizeof *members);
    struct value_index index = {0};

    FOR_EACH (member, *map) {
        if (member != merge)
            members[count++] = *member;
    }
    FOR_EACH (source, sources) {
        FOR_EACH (member, *source) {
            if (!value_index_find(&index, members, count, member->key))
                members[count++] = *member;
        }
    }
    value_index_free(&index);
    map->items = members;
    map->count = count;
    return true;
}

static bool on_close(struct yaml_reader *reader)
{
    struct open_container closed = reader->open[reader->builder->depth];

    if (!builder_close(reader->builder) ||
        (closed.merges && !expand_merge(reader->builder, last_value(reader))) ||
        !complete(reader, closed.anchor, closed.extent))
        return false;
    if (builder_offer_item(reader->builder))
        reader->value_bytes = 0;
    return !error_is_set(reader->builder->error);
}

static bool on_event(struct yaml_reader *reader, const yaml_event_t *event)
{
    /* A member takes the line of its key. */
    if (reader->counts_lines && !reader->builder->key)
        reader->builder->line = (int64_t)event->start_mark.line + 1;

    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return on_scalar(reader, event);
    case YAML_ALIAS_EVENT:
        return on_alias(reader, (const char *)event->data.alias.anchor);
    case YAML_SEQUENCE_START_EVENT:
        return on_open(reader, VALUE_LIST, event->data.sequence_start.anchor);
    case YAML_MAPPING_START_EVENT:
        return on_open(reader, VALUE_MAP, event->data.mapping_start.anchor);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return on_close(reader);
    default:
        return true;
    }
}

/* An error in the encoding is found ahead of the scanner, at the end of the decoded text. */
static int64_t line_of_problem(const yaml_parser_t *parser)
{
    if (parser->error != YAML_READER_ERROR)
        return 1 + (int64_t)parser->problem_mark.line;

    int64_t line = 1 + (int64_t)parser->mark.line;

    for (const yaml_char_t *next = parser->buffer.pointer; next < parser->buffer.last; next++)
        line += *next == '\n';
    return line;
}

static bool report_problem(const struct yaml_reader *reader, const yaml_parser_t *parser,
                           int64_t line)
{
    struct text cause = {0};

    reader->builder->line = reader->counts_lines ? line : 0;
    reader->builder->malformed = true;
    text_printf(&cause, "bad YAML: %s", parser->problem ? parser->problem : "out of memory");
    if (parser->error == YAML_READER_ERROR)
        text_append(&cause, " (the file must be text, in UTF-8 or UTF-16)");
    else if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t')
        text_append(&cause, " (indent with spaces, not tabs)");
    else if (parser->context && reader->counts_lines &&
             parser->context_mark.line != parser->problem_mark.line)
        text_printf(&cause, " (%s, from line %zu)", parser->context, parser->context_mark.line + 1);
    fail(reader, text_string(&cause));
    text_free(&cause);
    return false;
}

/* Returns whether there was another document, and a sound one. */
static bool parse_document(struct yaml_reader *reader, yaml_parser_t *parser)
{
    for (;;) {
        yaml_event_t event;

        if (!yaml_parser_parse(parser, &event))
            return report_problem(reader, parser, line_of_problem(parser));

        bool ok = on_event(reader, &event);
        yaml_event_type_t type = event.type;

        yaml_event_delete(&event);
        if (!ok || type == YAML_STREAM_END_EVENT || type == YAML_NO_EVENT)
            return false;
        if (type == YAML_DOCUMENT_END_EVENT)
            return true;
    }
}

static void end_reading(struct yaml_reader *reader, yaml_parser_t *parser)
{
    yaml_parser_delete(parser);
    map_free(&reader->anchors);
    arena_free(&reader->anchor_arena);
}

bool yaml_parse(struct value_builder *builder, const char *bytes, size_t size, bool counts_lines)
{
    struct yaml_reader reader = {.builder = builder, .counts_lines = counts_lines};
    yaml_parser_t parser;

    if (!yaml_parser_initialize(&parser))
        return error_failed(builder->error, "out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, size);
    while (parse_document(&reader, &parser))
        continue;
    end_reading(&reader, &parser);
    return !error_is_set(builder->error);
}

struct yaml_stream {
    struct yaml_reader reader;
    struct value_builder builder;
    yaml_parser_t parser;
    struct yaml_repeats *repeats;
};

static int read_for_parser(void *context, unsigned char *buffer, size_t size, size_t *size_read)
{
    struct yaml_stream *stream = context;
    ssize_t count = yaml_repeats_read(stream->repeats, (char *)buffer, size, stream->builder.error);

    *size_read = (size_t)MAX(count, 0);
    stream->reader.value_bytes += *size_read;
    return count >= 0 && (stream->reader.value_bytes <= LARGEST_DOCUMENT_BYTES ||
                          fail(&stream->reader, "one document is larger than 2 GiB"));
}

struct yaml_stream *yaml_stream_open(const char *file, text_read_fn *read, void *context,
                                     struct item_taker taker)
{
    struct yaml_stream *stream = NEW(struct yaml_stream);

    stream->reader = (struct yaml_reader){.builder = &stream->builder, .counts_lines = true};
    stream->repeats = yaml_repeats_open(read, context);
    stream->builder.file = file;
    builder_open(&stream->builder, VALUE_LIST);
    stream->builder.top_depth = 1;
    stream->builder.taker = taker;
    if (!yaml_parser_initialize(&stream->parser))
        memory_exhausted();
    yaml_parser_set_input(&stream->parser, read_for_parser, stream);
    return stream;
}

void yaml_stream_share_repeats(struct yaml_stream *stream, struct value_pool *pool)
{
    /* Text with anchors for the last pool may still be on its way. */
    if (pool)
        stream->reader.pool = pool;
    yaml_repeats_switch(stream->repeats, pool != NULL);
}

const struct value *yaml_stream_next(struct yaml_stream *stream, struct error *error)
{
    builder_reset(&stream->builder);
    stream->builder.error = error;
    stream->reader.value_bytes = 0;
    return parse_document(&stream->reader, &stream->parser) ? last_value(&stream->reader) : NULL;
}

void yaml_stream_close(struct yaml_stream *stream)
{
    end_reading(&stream->reader, &stream->parser);
    yaml_repeats_close(stream->repeats);
    builder_free(&stream->builder);
    free(stream);
}
