#include "sim/formats/document.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sim/formats/stream.h"
#include "sim/formats/syntax_advice.h"
#include "sim/formats/value_builder.h"

enum { SMALLEST_READ_BYTES = 1 << 16 };

struct bytes {
    const char *start;
    size_t size;
};

static bool starts_with(struct bytes text, const char *prefix, size_t size)
{
    return text.size >= size && memcmp(text.start, prefix, size) == 0;
}

/* The name that iconv has for the text's encoding; NULL for UTF-8. */
static const char *wide_encoding(struct bytes text)
{
    if (starts_with(text, "\xFF\xFE\0\0", 4) || starts_with(text, "\0\0\xFE\xFF", 4))
        return "UTF-32";
    if (starts_with(text, "\xFF\xFE", 2) || starts_with(text, "\xFE\xFF", 2))
        return "UTF-16";
    if (text.size >= 2 && !text.start[0] != !text.start[1])
        return text.start[0] ? "UTF-16LE" : "UTF-16BE";
    return NULL;
}

static bool convert_to_utf8(struct bytes text, const char *encoding, struct text *utf8)
{
    iconv_t converter = iconv_open("UTF-8", encoding);

    if ((intptr_t)converter == -1)
        return false;
    vector_reserve(utf8, 2 * text.size);

    char *in = (char *)text.start;
    char *out = utf8->items;
    size_t room = utf8->capacity;
    bool ok = iconv(converter, &in, &text.size, &out, &room) != (size_t)-1;

    utf8->count = (size_t)(out - utf8->items);
    iconv_close(converter);
    return ok;
}

static struct bytes without_mark(struct bytes text)
{
    static const char mark[] = "\xEF\xBB\xBF";

    while (starts_with(text, mark, strlen(mark)))
        text = (struct bytes){text.start + strlen(mark), text.size - strlen(mark)};
    return text;
}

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
    struct bytes text = {bytes, size};
    const char *encoding = wide_encoding(text);
    struct text utf8 = {0};
    const struct value *documents = NULL;

    file = arena_copy_string(arena, file, strlen(file));
    if (!encoding)
        return parse_utf8(arena, file, without_mark(text), error);
    if (convert_to_utf8(text, encoding, &utf8))
        documents =
            parse_utf8(arena, file, without_mark((struct bytes){utf8.items, utf8.count}), error);
    else
        error_at(error, (struct origin){file, 1}, "the file begins as %s text, but is not",
                 encoding);
    text_free(&utf8);
    return documents;
}

/* Returns 0 or an errno. */
static int read_all(int descriptor, struct text *content)
{
    struct stat status;

    if (fstat(descriptor, &status) != 0)
        return errno;
    for (size_t expected = (size_t)status.st_size; expected <= LARGEST_DOCUMENT_BYTES;
         expected = MAX(expected, content->count)) {
        vector_reserve(content, MAX(expected + 1, SMALLEST_READ_BYTES));

        ssize_t size =
            read(descriptor, content->items + content->count, content->capacity - content->count);

        if (size == 0)
            return 0;
        if (size < 0 && errno != EINTR)
            return errno;
        content->count += (size_t)MAX(size, 0);
    }
    return EFBIG;
}

static bool read_file(const char *path, struct origin named_at, struct text *content,
                      struct error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int failure = descriptor < 0 ? errno : read_all(descriptor, content);
    const char *cause = failure == EFBIG ? "it is larger than 2 GiB" : strerror(failure);

    if (descriptor >= 0)
        close(descriptor);
    if (failure && named_at.file)
        return error_at(error, named_at, "cannot read %s: %s", path, cause);
    return !failure || error_at(error, (struct origin){path}, "cannot read: %s", cause);
}

/* gzip, zstd, xz or bzip2. */
static bool is_compressed(struct bytes content)
{
    static const char *const marks[] = {"\x1F\x8B", "\x28\xB5\x2F\xFD", "\xFD\x37\x7A\x58\x5A",
                                        "BZh"};

    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (starts_with(content, marks[i], strlen(marks[i])))
            return true;
    }
    return false;
}

static bool read_only_member(struct stream *stream, const char *path, struct text *plain,
                             struct error *error)
{
    if (!stream_next_member(stream, error))
        return !error_is_set(error);
    if (stream_is_archive(stream))
        return error_at(error, (struct origin){path}, "this is an archive: unpack it first");
    for (size_t size = 1; size; plain->count += size) {
        if (plain->count > LARGEST_DOCUMENT_BYTES)
            return error_at(error, (struct origin){path}, "unpacked, it is larger than 2 GiB");
        vector_reserve(plain, plain->count + SMALLEST_READ_BYTES);
        size = stream_read(stream, plain->items + plain->count, SMALLEST_READ_BYTES, error);
    }
    return !error_is_set(error);
}

static const struct value *parse_compressed(struct arena *arena, const char *path,
                                            struct bytes packed, struct error *error)
{
    struct stream *stream = stream_open_memory(path, packed.start, packed.size, arena, error);
    struct text plain = {0};
    const struct value *documents = NULL;

    if (!stream)
        return NULL;
    if (read_only_member(stream, path, &plain, error))
        documents = document_parse(arena, path, plain.items ? plain.items : "", plain.count, error);
    stream_close(stream);
    text_free(&plain);
    return documents;
}

static struct digest digest_of(const struct text *content)
{
    XXH128_hash_t hash = XXH3_128bits(content->items, content->count);
    struct digest digest;

    snprintf(digest.text, sizeof digest.text, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return digest;
}

bool digest_file(const char *path, struct digest *digest, struct error *error)
{
    struct text content = {0};
    bool is_read = read_file(path, (struct origin){0}, &content, error);

    if (is_read)
        *digest = digest_of(&content);
    text_free(&content);
    return is_read;
}

const struct value *document_load(struct arena *arena, const char *path, struct origin named_at,
                                  struct digest *digest, struct error *error)
{
    struct text content = {0};
    const struct value *documents = NULL;

    if (read_file(path, named_at, &content, error)) {
        struct bytes bytes = {content.items, content.count};

        documents = is_compressed(bytes)
                        ? parse_compressed(arena, path, bytes, error)
                        : document_parse(arena, path, bytes.start, bytes.size, error);
    }
    if (documents && digest)
        *digest = digest_of(&content);
    text_free(&content);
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
    struct bytes text = {head, strlen(head)};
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
