#include "sim/formats/stream.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "core/base/vector.h"
#include "sim/formats/unpack.h"

enum { CHUNK_BYTES = STREAM_HEAD_BYTES, MOST_UTF8_PER_BYTE = 3 };

struct stream {
    struct unpacker *unpacker;
    struct origin origin;
    const char *encoding; /* NULL if the member needs no conversion */
    iconv_t converter;
    char raw[CHUNK_BYTES]; /* read and not yet converted */
    size_t raw_count;
    VECTOR(char) text; /* converted; unread from `position` on */
    size_t position;
    char line_end;
    char head[STREAM_HEAD_BYTES + 1];
};

static struct stream *open_file(FILE *file, const char *name, struct arena *names,
                                struct error *error)
{
    if (!file) {
        error_at(error, (struct origin){name}, "cannot be opened: %s", strerror(errno));
        return NULL;
    }

    struct unpacker *unpacker = unpacker_open(file, name, names, error);

    if (!unpacker)
        return NULL;

    struct stream *stream = NEW(struct stream);

    stream->unpacker = unpacker;
    return stream;
}

struct stream *stream_open(const char *path, struct arena *names, struct error *error)
{
    if (strcmp(path, "-") == 0)
        return open_file(stdin, "standard input", names, error);
    return open_file(fopen(path, "rbe"), path, names, error);
}

struct stream *stream_open_memory(const char *name, const void *bytes, size_t size,
                                  struct arena *names, struct error *error)
{
    return open_file(fmemopen((void *)bytes, size, "rb"), name, names, error);
}

static void close_converter(struct stream *stream)
{
    if (stream->encoding)
        iconv_close(stream->converter);
    stream->encoding = NULL;
}

void stream_close(struct stream *stream)
{
    if (!stream)
        return;
    close_converter(stream);
    unpacker_close(stream->unpacker);
    vector_free(&stream->text);
    free(stream);
}

/* Whether each byte that opens a UTF-8 sequence is followed by the rest, as far as can be seen. */
static bool looks_like_utf8(const unsigned char *bytes, size_t size)
{
    int owed = 0;

    for (size_t i = 0; i < size; i++) {
        bool continues = (bytes[i] & 0xc0) == 0x80;

        if (continues != (owed > 0))
            return false;
        owed = continues ? owed - 1 : (bytes[i] >= 0xc0) + (bytes[i] >= 0xe0) + (bytes[i] >= 0xf0);
    }
    return true;
}

static const char *detect_encoding(const char *bytes, size_t size)
{
    if (size >= 4) {
        if (memcmp(bytes, "\xff\xfe", 2) == 0 || (bytes[0] && !bytes[1] && bytes[2] && !bytes[3]))
            return "UTF-16LE";
        if (memcmp(bytes, "\xfe\xff", 2) == 0 || (!bytes[0] && bytes[1] && !bytes[2] && bytes[3]))
            return "UTF-16BE";
    }
    if (memchr(bytes, '\0', size) || looks_like_utf8((const unsigned char *)bytes, size))
        return NULL;
    return "WINDOWS-1252";
}

/* Moves `raw` to the end of `text`, but for a character that is not whole yet. */
static bool convert(struct stream *stream, struct error *error)
{
    size_t room = stream->raw_count * MOST_UTF8_PER_BYTE;

    vector_reserve(&stream->text, stream->text.count + room + 1);

    char *in = stream->raw;
    char *out = stream->text.items + stream->text.count;

    if (!stream->encoding) {
        out = mempcpy(out, in, stream->raw_count);
        stream->raw_count = 0;
    } else if (iconv(stream->converter, &in, &stream->raw_count, &out, &room) == (size_t)-1 &&
               errno != EINVAL) {
        return error_at(error, (struct origin){stream->origin.file},
                        "is neither UTF-8 nor valid %s; save it as UTF-8", stream->encoding);
    }
    memmove(stream->raw, in, stream->raw_count);
    stream->text.count = (size_t)(out - stream->text.items);
    return true;
}

/* Drops the text that was read and appends more. Returns false if there is no more. */
static bool refill(struct stream *stream, struct error *error)
{
    stream->text.count -= stream->position;
    memmove(stream->text.items, stream->text.items + stream->position, stream->text.count);
    stream->position = 0;

    size_t count = unpacker_read(stream->unpacker, stream->raw + stream->raw_count,
                                 CHUNK_BYTES - stream->raw_count, error);

    stream->raw_count += count;
    return count && convert(stream, error);
}

static bool open_converter(struct stream *stream, struct error *error)
{
    const char *encoding = detect_encoding(stream->raw, stream->raw_count);

    if (!encoding)
        return true;
    stream->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)stream->converter == -1)
        return error_at(error, stream->origin, "is in %s, which this system cannot read", encoding);
    stream->encoding = encoding;
    return true;
}

static void keep_head(struct stream *stream)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t mark_size = strlen(byte_order_mark);
    const char *text = stream->text.items;

    if (stream->text.count >= mark_size && memcmp(text, byte_order_mark, mark_size) == 0)
        stream->position = mark_size;

    size_t size = MIN(stream->text.count - stream->position, (size_t)STREAM_HEAD_BYTES);

    memcpy(stream->head, text + stream->position, size);
    stream->head[size] = '\0';
    stream->line_end = strchr(stream->head, '\r') && !strchr(stream->head, '\n') ? '\r' : '\n';
}

bool stream_next_member(struct stream *stream, struct error *error)
{
    const char *name = unpacker_next(stream->unpacker, error);

    if (!name)
        return false;
    close_converter(stream);
    stream->origin = (struct origin){name};
    stream->text.count = stream->position = 0;
    stream->raw_count = unpacker_read(stream->unpacker, stream->raw, CHUNK_BYTES, error);
    if (error_is_set(error) || !open_converter(stream, error) || !convert(stream, error))
        return false;
    keep_head(stream);
    return true;
}

bool stream_is_archive(const struct stream *stream)
{
    return unpacker_is_archive(stream->unpacker);
}

struct origin stream_origin(const struct stream *stream)
{
    return stream->origin;
}

const char *stream_head(const struct stream *stream)
{
    return stream->head;
}

size_t stream_read(struct stream *stream, void *bytes, size_t size, struct error *error)
{
    while (stream->position == stream->text.count) {
        if (!refill(stream, error))
            return 0;
    }
    size = MIN(size, stream->text.count - stream->position);
    memcpy(bytes, stream->text.items + stream->position, size);
    stream->position += size;
    return size;
}

bool stream_read_rest(struct stream *stream, size_t most, struct text *text, struct error *error)
{
    char chunk[BUFSIZ];

    for (size_t size; (size = stream_read(stream, chunk, sizeof chunk, error));) {
        if (text->count + size > most)
            return error_at(error, stream_origin(stream), "is larger than %zu bytes", most);
        text_append_bytes(text, chunk, size);
    }
    return !error_is_set(error);
}

/* Brings the whole of the next line into `text`, and returns its length. */
static size_t buffer_line(struct stream *stream, struct error *error)
{
    size_t length = 0;

    do {
        const char *line = stream->text.items + stream->position;
        size_t unread = stream->text.count - stream->position;
        const char *end = memchr(line + length, stream->line_end, unread - length);

        if (end)
            return (size_t)(end - line);
        length = unread;
    } while (length <= LONGEST_LINE_BYTES && refill(stream, error));
    return length;
}

char *stream_read_line(struct stream *stream, size_t *length, struct error *error)
{
    size_t size = buffer_line(stream, error);
    char *line = stream->text.items + stream->position;

    if (error_is_set(error) || stream->position == stream->text.count)
        return NULL;
    stream->origin.line++;
    if (size > LONGEST_LINE_BYTES) {
        error_at(error, stream->origin, "the line is longer than %d bytes", LONGEST_LINE_BYTES);
        return NULL;
    }
    if (memchr(line, '\0', size)) {
        error_at(error, stream->origin, "the line holds a NUL byte, so this is not text");
        return NULL;
    }
    stream->position = MIN(stream->position + size + 1, stream->text.count);
    while (size && line[size - 1] == '\r')
        size--;
    line[size] = '\0';
    *length = size;
    return line;
}

const char *stream_finish(struct stream *stream, struct error *error)
{
    return unpacker_finish(stream->unpacker, error);
}
