#include "sim/formats/stream.h"

#include <errno.h>
#include <string.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/ustring.h>

#include "core/base/vector.h"
#include "sim/formats/unpack.h"

enum { CHUNK_BYTES = STREAM_HEAD_BYTES, MOST_UTF8_PER_BYTE = 3, PIVOT_UNITS = 1024 };

struct stream {
    struct unpacker *unpacker;
    struct origin origin;
    UConverter *from; /* NULL if the member needs no conversion */
    UConverter *to;
    UChar pivot[PIVOT_UNITS];
    UChar *pivot_start;
    UChar *pivot_end;
    char raw[CHUNK_BYTES]; /* read and not yet converted */
    VECTOR(char) text;     /* converted; unread from `position` on */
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

struct stream *stream_open_named(const char *path, struct origin named_at, struct arena *names,
                                 struct error *error)
{
    FILE *file = fopen(path, "rbe");

    if (file)
        return open_file(file, path, names, error);
    if (named_at.file)
        error_at(error, named_at, "cannot read %s: %s", path, strerror(errno));
    else
        error_at(error, (struct origin){path}, "cannot read: %s", strerror(errno));
    return NULL;
}

struct stream *stream_open_memory(const char *name, const void *bytes, size_t size,
                                  struct arena *names, struct error *error)
{
    return open_file(fmemopen((void *)bytes, size, "rb"), name, names, error);
}

static void close_converter(struct stream *stream)
{
    ucnv_close(stream->from);
    ucnv_close(stream->to);
    stream->from = stream->to = NULL;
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

/* Appends `size` bytes of `raw` to `text`. None means that the member has ended. */
static bool convert(struct stream *stream, size_t size, struct error *error)
{
    vector_reserve(&stream->text, stream->text.count + (size + 2) * MOST_UTF8_PER_BYTE);

    const char *in = stream->raw;
    char *out = stream->text.items + stream->text.count;
    UErrorCode status = U_ZERO_ERROR;

    if (stream->from)
        ucnv_convertEx(stream->to, stream->from, &out, stream->text.items + stream->text.capacity,
                       &in, in + size, stream->pivot, &stream->pivot_start, &stream->pivot_end,
                       stream->pivot + PIVOT_UNITS, false, (UBool)(size == 0), &status);
    else
        out = mempcpy(out, in, size);
    stream->text.count = (size_t)(out - stream->text.items);
    return U_SUCCESS(status) || error_at(error, (struct origin){stream->origin.file},
                                         "begins as %s text, but is not; save it as UTF-8",
                                         ucnv_getName(stream->from, &(UErrorCode){U_ZERO_ERROR}));
}

/* Drops the text that was read and appends more. Returns false if there is no more. */
static bool refill(struct stream *stream, struct error *error)
{
    stream->text.count -= stream->position;
    memmove(stream->text.items, stream->text.items + stream->position, stream->text.count);
    stream->position = 0;

    size_t size = unpacker_read(stream->unpacker, stream->raw, CHUNK_BYTES, error);

    return convert(stream, size, error) && size;
}

/* A whole chunk may stop within a character. */
static bool is_utf8(const char *bytes, size_t size)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = (int32_t)size;

    if (size == CHUNK_BYTES)
        U8_TRUNCATE_IF_INCOMPLETE(bytes, 0, length);
    u_strFromUTF8(NULL, 0, NULL, bytes, length, &status);
    return status != U_INVALID_CHAR_FOUND;
}

/* ICU's name for the encoding; NULL for UTF-8, and for binary data. */
static const char *detect_encoding(const char *bytes, size_t size)
{
    /* The first wins in which ICU has this much confidence. */
    static const struct {
        const char *name;
        int32_t confidence;
    } encodings[] = {{"UTF-32LE", 80}, {"UTF-32BE", 80}, {"UTF-16LE", 30}, {"UTF-16BE", 30}};

    /* Any text that is read here has some ASCII, so in those it has NULs. */
    if (!memchr(bytes, '\0', size))
        return is_utf8(bytes, size) ? NULL : "windows-1252";

    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    int32_t count = 0;
    size_t best = COUNT_OF(encodings);

    ucsdet_setText(detector, bytes, (int32_t)size, &status);
    for (const UCharsetMatch **match = ucsdet_detectAll(detector, &count, &status); count > 0;
         count--, match++) {
        for (size_t i = 0; i < best; i++) {
            if (strcmp(ucsdet_getName(*match, &status), encodings[i].name) == 0 &&
                ucsdet_getConfidence(*match, &status) >= encodings[i].confidence)
                best = i;
        }
    }
    ucsdet_close(detector);
    return best < COUNT_OF(encodings) ? encodings[best].name : NULL;
}

static bool open_converter(struct stream *stream, size_t size, struct error *error)
{
    const char *encoding = detect_encoding(stream->raw, size);
    UErrorCode status = U_ZERO_ERROR;

    if (!encoding)
        return true;
    stream->from = ucnv_open(encoding, &status);
    stream->to = ucnv_open("UTF-8", &status);
    stream->pivot_start = stream->pivot_end = stream->pivot;
    ucnv_setToUCallBack(stream->from, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    return U_SUCCESS(status) ||
           error_at(error, stream->origin, "is in %s, which this system cannot read", encoding);
}

static void keep_head(struct stream *stream)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t mark_size = strlen(byte_order_mark);
    const char *text = stream->text.items;

    while (stream->text.count >= stream->position + mark_size &&
           memcmp(text + stream->position, byte_order_mark, mark_size) == 0)
        stream->position += mark_size;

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

    size_t size = unpacker_read(stream->unpacker, stream->raw, CHUNK_BYTES, error);

    if (error_is_set(error) || !open_converter(stream, size, error) ||
        !convert(stream, size, error))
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
    if (stream->position == stream->text.count && !stream->from)
        return unpacker_read(stream->unpacker, bytes, size, error);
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
