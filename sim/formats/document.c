#include "sim/formats/document.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "sim/formats/stream.h"
#include "sim/formats/syntax_advice.h"
#include "sim/formats/value_builder.h"

struct bytes {
    const char *start;
    size_t size;
};

/*
 * JSON begins with brackets and then a quote or a closing bracket; YAML's flow style seldom does.
 */
static bool looks_like_json(struct bytes text)
{
    bool opened = false;

    for (size_t i = 0; i < text.size; i++) {
        char next = text.start[i];

        if (next == '{' || next == '[')
            opened = true;
        else if (!isspace((unsigned char)next))
            return opened && (next == '"' || next == '}' || next == ']');
    }
    return false;
}

bool path_has_extension(const char *path, const char *const *extensions)
{
    const char *extension = strrchr(path, '.');

    for (; extension && *extensions; extensions++) {
        if (strcasecmp(extension, *extensions) == 0)
            return true;
    }
    return false;
}

enum syntax { SYNTAX_JSON, SYNTAX_YAML, SYNTAX_YAML_WITHOUT_LINES };

static const struct value *parse_as(enum syntax syntax, struct arena *arena, const char *file,
                                    struct bytes text, struct error *error)
{
    struct value_builder builder = {.arena = arena, .file = file, .error = error};
    struct value *documents = NULL;

    builder_open(&builder, VALUE_LIST);
    if (syntax == SYNTAX_JSON
            ? json_parse(&builder, text.start, text.size)
            : yaml_parse(&builder, text.start, text.size, syntax == SYNTAX_YAML)) {
        size_t kept = 0;

        FOR_EACH (value, builder.stack) {
            if (value->type != VALUE_NULL)
                builder.stack.items[kept++] = *value;
        }
        builder.stack.count = kept;
        builder_close(&builder);
        documents = arena_copy(arena, builder.stack.items, sizeof *documents);
    }
    if (builder.malformed)
        syntax_advise(text.start, text.size, builder.line, error);
    builder_free(&builder);
    return documents;
}

static const struct value *parse_utf8(struct arena *arena, const char *file, struct bytes text,
                                      struct error *error)
{
    if (!looks_like_json(text))
        return parse_as(SYNTAX_YAML, arena, file, text, error);

    struct error as_json = {0};
    const struct value *documents = parse_as(SYNTAX_JSON, arena, file, text, &as_json);

    /* It may be YAML's flow style after all. If that fails too, the name says which was meant. */
    if (!documents && !path_has_extension(file, JSON_EXTENSIONS))
        documents =
            parse_as(SYNTAX_YAML, arena, file, text,
                     path_has_extension(file, YAML_EXTENSIONS) ? error : &(struct error){0});
    if (!documents)
        error_at(error, (struct origin){0}, "%s", as_json.message);
    return documents;
}

const struct value *document_parse(struct arena *arena, const char *file, const char *bytes,
                                   size_t size, struct error *error)
{
    return parse_utf8(arena, arena_copy_string(arena, file, strlen(file)),
                      (struct bytes){bytes, size}, error);
}

const struct value *document_parse_within(struct arena *arena, const struct value *place,
                                          const char *bytes, size_t size, struct error *error)
{
    return parse_utf8(arena, place->file, (struct bytes){bytes, size}, error);
}

bool document_finish(struct stream *stream, struct digest *digest, struct error *error)
{
    const char *text = stream_finish(stream, error);

    if (text && digest)
        snprintf(digest->text, sizeof digest->text, "%s", text);
    return text != NULL;
}

bool digest_file(const char *path, struct digest *digest, struct error *error)
{
    struct arena names = {0};
    struct stream *stream = stream_open_named(path, (struct origin){0}, &names, error);
    bool is_read = stream && document_finish(stream, digest, error);

    stream_close(stream);
    arena_free(&names);
    return is_read;
}

static bool read_only_member(struct stream *stream, const char *path, struct text *text,
                             struct error *error)
{
    struct stat status;

    if (stat(path, &status) == 0 && (size_t)status.st_size > LARGEST_DOCUMENT_BYTES)
        return error_at(error, (struct origin){path}, "cannot read: it is larger than 2 GiB");
    if (!stream_next_member(stream, error))
        return !error_is_set(error);
    if (stream_is_archive(stream))
        return error_at(error, (struct origin){path}, "this is an archive: unpack it first");
    return stream_read_rest(stream, LARGEST_DOCUMENT_BYTES, text, error);
}

const struct value *document_load(struct arena *arena, const char *path, struct origin named_at,
                                  struct digest *digest, struct error *error)
{
    struct stream *stream = stream_open_named(path, named_at, arena, error);
    struct text text = {0};
    const struct value *documents = NULL;

    if (stream && read_only_member(stream, path, &text, error) &&
        document_finish(stream, digest, error))
        documents = document_parse(arena, path, text_string(&text), text.count, error);
    stream_close(stream);
    text_free(&text);
    return documents;
}

const struct value *document_only(const struct value *documents, struct error *error)
{
    if (!documents || documents->count == 1)
        return documents ? documents->items : NULL;
    if (documents->count)
        error_at(error, value_origin(&documents->items[1]),
                 "a second document begins here, and only one is expected");
    else
        error_at(error, (struct origin){documents->file, 1}, "the file is empty");
    return NULL;
}

const struct value *document_parse_head(struct arena *arena, const char *head)
{
    struct error ignored = {0};
    struct value_builder builder = {.arena = arena, .file = "", .error = &ignored};
    /* libyaml looks ahead, and would stop at the control characters of a container's log. */
    const char *log = strstr(head, "\n==== ");
    struct bytes text = {head, log ? (size_t)(log - head) : strlen(head)};
    const struct value *first = NULL;

    builder_open(&builder, VALUE_LIST);
    if (looks_like_json(text))
        json_parse(&builder, text.start, text.size);
    else
        yaml_parse(&builder, text.start, text.size, false);
    while (builder.depth)
        builder_close(&builder);
    FOR_EACH (document, builder.stack.items[0]) {
        if (!first && document->type != VALUE_NULL)
            first = document;
    }
    builder_free(&builder);
    return first;
}

bool document_head_is_json(const char *file, const char *head)
{
    struct bytes text = {head, strlen(head)};

    if (!looks_like_json(text) || path_has_extension(file, JSON_EXTENSIONS))
        return looks_like_json(text);
    if (path_has_extension(file, YAML_EXTENSIONS) && strstr(head, "\n---"))
        return false;

    struct arena arena = {0};
    bool is_flow_style = !parse_as(SYNTAX_JSON, &arena, file, text, &(struct error){0}) &&
                         parse_as(SYNTAX_YAML, &arena, file, text, &(struct error){0});

    arena_free(&arena);
    return !is_flow_style;
}

const struct value *document_parse_value(struct arena *arena, const char *place, const char *text,
                                         struct error *error)
{
    const char *file = arena_copy_string(arena, place, strlen(place));
    const struct value *documents =
        parse_as(SYNTAX_YAML_WITHOUT_LINES, arena, file, (struct bytes){text, strlen(text)}, error);
    struct value null = {.file = file, .text = "null", .type = VALUE_NULL};

    if (documents && !documents->count)
        return arena_copy(arena, &null, sizeof null);
    return document_only(documents, error);
}
