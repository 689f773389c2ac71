/* JSON, on yajl. A whole text is read as a stream whose only chunk is already there. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#include "sim/formats/json_repeats.h"

enum { CHUNK_BYTES = 1 << 18 };

#define UTF8_BOM "\xEF\xBB\xBF"

struct json_reader {
    struct value_builder *builder;
    yajl_handle parser;       /* NULL between top-level values */
    const char *next;         /* the first byte of the chunk that yajl has not been given */
    const char *end;          /* of the chunk */
    const char *next_newline; /* the first that is not counted yet, or `end` */
    int64_t line;
    size_t value_bytes;
    size_t top_depth; /* the builder's, between top-level values */
    size_t top_count; /* of its stack, before this value */

    /* With `repeats`, yajl is given text up to the next opening bracket, which may begin one. */
    struct json_repeats *repeats;
    const char *piece_end;
    const struct json_repeat *found; /* at that bracket */
};

struct json_stream {
    struct json_reader reader;
    struct value_builder builder;
    text_read_fn *read;
    void *context;
    bool ended;
    bool cut_short;
    bool skips_line;
    char chunk[CHUNK_BYTES + 1]; /* ends with a NUL */
};

static const char *find_newline(const char *from, const char *end)
{
    if (from < end && *from == '\n')
        return from;

    const char *found = memchr(from, '\n', (size_t)(end - from));

    return found ? found : end;
}

static void count_lines_before(struct json_reader *reader, const char *position)
{
    while (reader->next_newline < position) {
        reader->line++;
        reader->next_newline = find_newline(reader->next_newline + 1, reader->end);
    }
}

static void advance(struct json_reader *reader, const char *position)
{
    reader->next = MIN(position, reader->end);
    count_lines_before(reader, reader->next);
}

static void set_chunk(struct json_reader *reader, const char *bytes, size_t size)
{
    reader->next = bytes;
    reader->end = bytes + size;
    reader->next_newline = find_newline(bytes, reader->end);
}

static const char *token_end(struct json_reader *reader)
{
    const char *end = reader->next + yajl_get_bytes_consumed(reader->parser);

    count_lines_before(reader, end);
    return end;
}

/* The builder, set to the line of the current token. A member takes the line of its key. */
static struct value_builder *at_token(struct json_reader *reader)
{
    if (reader->builder->key)
        return reader->builder;
    if (reader->next_newline != reader->end)
        token_end(reader);
    reader->builder->line = reader->line;
    return reader->builder;
}

static int add_scalar(void *reader, enum value_type type, const char *text, size_t length)
{
    struct value_builder *builder = at_token(reader);

    builder_add(builder, type, builder_string(builder, text, length));
    return true;
}

static int on_null(void *reader)
{
    builder_add(at_token(reader), VALUE_NULL, "null");
    return true;
}

static int on_boolean(void *reader, int truth)
{
    builder_add(at_token(reader), VALUE_BOOLEAN, truth ? "true" : "false");
    return true;
}

static int on_number(void *reader, const char *text, size_t length)
{
    return add_scalar(reader, VALUE_NUMBER, text, length);
}

static int on_string(void *reader, const unsigned char *text, size_t length)
{
    return add_scalar(reader, VALUE_STRING, (const char *)text, length);
}

static int on_key(void *reader, const unsigned char *text, size_t length)
{
    struct value_builder *builder = at_token(reader);

    builder->key = builder_string(builder, (const char *)text, length);
    return true;
}

static bool open_container(struct json_reader *reader, enum value_type type)
{
    if (!builder_open(at_token(reader), type))
        return false;
    if (reader->repeats) {
        const char *bracket = token_end(reader) - 1;
        size_t size = bracket + 1 == reader->piece_end ? (size_t)(reader->end - bracket) : 0;

        reader->found =
            json_repeats_open(reader->repeats, reader->builder, bracket, size, reader->line);
    }
    return true;
}

static int on_map(void *reader)
{
    return open_container(reader, VALUE_MAP);
}

static int on_list(void *reader)
{
    return open_container(reader, VALUE_LIST);
}

static int on_close(void *context)
{
    struct json_reader *reader = context;

    if (!builder_close(reader->builder))
        return false;
    if (reader->repeats) {
        const char *end = token_end(reader);

        json_repeats_close(reader->repeats, reader->builder, end, reader->line);
    }
    if (builder_offer_item(reader->builder))
        reader->value_bytes = 0;
    return !error_is_set(reader->builder->error);
}

static void begin_value(struct json_reader *reader)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_map,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_list,
        .yajl_end_array = on_close,
    };

    reader->parser = yajl_alloc(&callbacks, NULL, reader);
    /* This makes yajl stop after one value, and say where. */
    yajl_config(reader->parser, yajl_allow_trailing_garbage, 1);
    reader->value_bytes = 0;
    reader->top_depth = reader->builder->depth;
    reader->top_count = reader->builder->stack.count;
}

static void end_value(struct json_reader *reader)
{
    if (reader->parser)
        yajl_free(reader->parser);
    reader->parser = NULL;
}

static bool fail(struct json_reader *reader, const char *cause)
{
    size_t length = strcspn(cause, "\n");

    length -= length && cause[length - 1] == '.';
    reader->builder->line = reader->line;
    reader->builder->malformed = true;
    error_at(reader->builder->error, builder_origin(reader->builder), "bad JSON: %.*s", (int)length,
             cause);
    end_value(reader);
    return false;
}

static bool fail_as_yajl_says(struct json_reader *reader)
{
    unsigned char *message = yajl_get_error(reader->parser, 0, NULL, 0);
    const char *cause = strstr((const char *)message, ": ");
    char copy[ERROR_MESSAGE_BYTES];

    snprintf(copy, sizeof copy, "%s", cause ? cause + strlen(": ") : (const char *)message);
    yajl_free_error(reader->parser, message);
    return fail(reader, copy);
}

static bool has_whole_value(const struct json_reader *reader)
{
    return reader->builder->depth == reader->top_depth &&
           reader->builder->stack.count > reader->top_count;
}

/* Byte order marks may stand between values, where files were joined. */
static void skip_space(struct json_reader *reader)
{
    const char *next = reader->next;

    while (next < reader->end &&
           (isspace((unsigned char)*next) || (*next && strchr(UTF8_BOM, *next))))
        next++;
    advance(reader, next);
}

/* Moves on to its closing bracket, so that to yajl the container is empty. */
static void pass_over_repeat(struct json_reader *reader, const struct json_repeat *repeat)
{
    struct value *container = builder_container(reader->builder);
    size_t inner_size = repeat->text.count - strlen("[]");

    reader->found = NULL;
    reader->value_bytes += inner_size;
    reader->line += repeat->newlines;
    reader->next += inner_size;
    if (reader->next_newline < reader->next)
        reader->next_newline = find_newline(reader->next, reader->end);
    container->items = repeat->value.items;
    container->count = repeat->value.count;
}

static size_t next_piece(struct json_reader *reader)
{
    size_t size = (size_t)(reader->end - reader->next);

    if (reader->repeats) {
        size_t plain = strcspn(reader->next, "[{");

        size = MIN(size, plain + 1);
    }
    reader->piece_end = reader->next + size;
    return size;
}

/* Parses until a top-level value, a piece or the chunk ends. */
static bool parse_chunk(struct json_reader *reader)
{
    if (!reader->parser) {
        skip_space(reader);
        if (reader->next == reader->end)
            return true;
        begin_value(reader);
    }

    size_t size = next_piece(reader);
    yajl_status status = yajl_parse(reader->parser, (const unsigned char *)reader->next, size);
    bool stopped = status != yajl_status_ok || has_whole_value(reader);
    size_t used = stopped ? yajl_get_bytes_consumed(reader->parser) : size;

    advance(reader, reader->next + used);
    if (status != yajl_status_ok)
        return fail_as_yajl_says(reader);
    reader->value_bytes += used;
    if (reader->found)
        pass_over_repeat(reader, reader->found);
    if (reader->value_bytes > LARGEST_DOCUMENT_BYTES)
        return fail(reader, "one value is larger than 2 GiB");
    if (stopped)
        end_value(reader);
    return true;
}

/* Only a top-level number is still open at the end of good input. */
static bool finish(struct json_reader *reader)
{
    if (reader->parser && yajl_complete_parse(reader->parser) != yajl_status_ok)
        return fail(reader, "the input ends in the middle of a value");
    end_value(reader);
    return true;
}

bool json_parse(struct value_builder *builder, const char *bytes, size_t size)
{
    struct json_reader reader = {.builder = builder, .line = 1};

    set_chunk(&reader, bytes, size);
    while (reader.next < reader.end) {
        if (!parse_chunk(&reader))
            return false;
    }
    return finish(&reader);
}

struct json_stream *json_stream_open(const char *file, text_read_fn *read, void *context)
{
    struct json_stream *stream = NEW(struct json_stream);

    stream->builder.file = file;
    stream->reader = (struct json_reader){.builder = &stream->builder, .line = 1};
    stream->read = read;
    stream->context = context;
    set_chunk(&stream->reader, stream->chunk, 0);
    return stream;
}

void json_stream_take_items(struct json_stream *stream, struct item_taker taker)
{
    stream->builder.taker = taker;
}

void json_stream_share_repeats(struct json_stream *stream, struct value_pool *pool)
{
    if (pool && !stream->reader.repeats)
        stream->reader.repeats = json_repeats_create();
    if (stream->reader.repeats)
        json_repeats_use_pool(stream->reader.repeats, pool);
}

static bool refill(struct json_stream *stream, struct error *error)
{
    ssize_t size = stream->read(stream->context, stream->chunk, CHUNK_BYTES, error);

    stream->ended = size <= 0;
    stream->chunk[MAX(size, 0)] = '\0';
    if (stream->reader.repeats)
        json_repeats_lose_text(stream->reader.repeats);
    set_chunk(&stream->reader, stream->chunk, (size_t)MAX(size, 0));
    if (size == 0)
        stream->cut_short = !finish(&stream->reader);
    return size >= 0 && !stream->cut_short;
}

const struct value *json_stream_next(struct json_stream *stream, struct error *error)
{
    struct json_reader *reader = &stream->reader;

    builder_reset(&stream->builder);
    stream->builder.error = error;
    while (!stream->ended && (reader->parser || !stream->builder.stack.count)) {
        if (reader->next == reader->end) {
            if (!refill(stream, error))
                return NULL;
        } else if (stream->skips_line) {
            stream->skips_line = reader->next_newline == reader->end;
            advance(reader, reader->next_newline);
        } else if (!parse_chunk(reader)) {
            return NULL;
        }
    }
    return stream->builder.stack.count ? stream->builder.stack.items : NULL;
}

bool json_stream_was_cut_short(const struct json_stream *stream)
{
    return stream->cut_short;
}

void json_stream_skip_line(struct json_stream *stream)
{
    stream->skips_line = true;
}

void json_stream_close(struct json_stream *stream)
{
    if (!stream)
        return;
    end_value(&stream->reader);
    json_repeats_destroy(stream->reader.repeats);
    builder_free(&stream->builder);
    free(stream);
}
