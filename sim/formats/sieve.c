#include "sim/formats/sieve.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define SPACES "        "
#define FIELD_SET "\"fieldsV1\":"
#define LOG_START "==== START logs for "
#define LOG_END "==== END logs for "

enum { BLOCK_BYTES = 256 * 1024, LONG_LINE_BYTES = 200 };

struct sieve {
    struct stream *stream;
    bool is_json;
    bool is_list;
    const char *unwanted_line; /* after its indentation */
    struct error error;

    int64_t line;
    enum { IN_TEXT, IN_LOG, IN_UNWANTED_MEMBER } state;
    size_t unwanted_indent;
    bool is_within_line; /* one that is longer than a block */
    bool has_ended;
    size_t input_count;
    size_t output_start;
    size_t output_count;
    char input[BLOCK_BYTES + sizeof SPACES]; /* ends with a NUL, and may be read past it */
    char output[BLOCK_BYTES];

    bool has_thread;
    pthread_t thread;
    int sockets[2]; /* the reader's end and the thread's */
};

static bool begins_with(const char *line, size_t length, const char *prefix)
{
    return length >= strlen(prefix) && memcmp(line, prefix, strlen(prefix)) == 0;
}

static size_t indent_of(const char *line)
{
    size_t indent = 0;

    while (memcmp(line + indent, SPACES, strlen(SPACES)) == 0)
        indent += strlen(SPACES);
    while (line[indent] == ' ')
        indent++;
    return indent;
}

static bool opens_unwanted_member(const struct sieve *sieve, const char *text, size_t length)
{
    length -= length && text[length - 1] == '\r';
    return sieve->is_list && *text == *sieve->unwanted_line &&
           length == strlen(sieve->unwanted_line) &&
           begins_with(text, length, sieve->unwanted_line);
}

/* How many bytes to drop from the start of a line, which is given without its end. */
static size_t judge_line(struct sieve *sieve, const char *line, size_t length)
{
    if (sieve->state == IN_LOG) {
        sieve->state = memmem(line, length, LOG_END, strlen(LOG_END)) ? IN_TEXT : IN_LOG;
        return length;
    }
    if (sieve->is_within_line)
        return sieve->state == IN_TEXT ? 0 : length;

    size_t indent = indent_of(line);

    if (sieve->state == IN_UNWANTED_MEMBER &&
        (indent > sieve->unwanted_indent || indent == length ||
         (indent == sieve->unwanted_indent && line[indent] == '-')))
        return length;
    sieve->state = IN_TEXT;
    if (*line == *LOG_START && begins_with(line, length, LOG_START)) {
        sieve->state = IN_LOG;
        return length;
    }
    if (indent && opens_unwanted_member(sieve, line + indent, length - indent)) {
        sieve->state = IN_UNWANTED_MEMBER;
        sieve->unwanted_indent = indent;
    }
    return sieve->is_json && sieve->is_list ? indent : 0;
}

/* The bracket that closes the JSON map whose members start at `next`; or NULL. */
static const char *find_end_of_map(const char *next, const char *end)
{
    for (size_t depth = 1; next < end; next++) {
        if (*next == '"') {
            for (next++; next < end && *next != '"'; next++)
                next += *next == '\\';
        } else if (*next == '{') {
            depth++;
        } else if (*next == '}' && !--depth) {
            return next;
        }
    }
    return NULL;
}

/* Where JSON is not indented, this is the part of managedFields that is safe and worth dropping. */
static char *copy_with_empty_field_sets(char *out, const char *text, const char *end)
{
    for (const char *key;
         (key = memmem(text, (size_t)(end - text), FIELD_SET, strlen(FIELD_SET)));) {
        const char *value = key + strlen(FIELD_SET);

        value += value < end && *value == ' ';

        const char *closing = value < end && *value == '{' ? find_end_of_map(++value, end) : value;

        if (!closing)
            break;
        out = mempcpy(out, text, (size_t)(value - text));
        text = closing;
    }
    return mempcpy(out, text, (size_t)(end - text));
}

static void read_block(struct sieve *sieve)
{
    while (!sieve->has_ended && sieve->input_count < BLOCK_BYTES) {
        size_t size = stream_read(sieve->stream, sieve->input + sieve->input_count,
                                  BLOCK_BYTES - sieve->input_count, &sieve->error);

        sieve->input_count += size;
        sieve->has_ended = size == 0;
    }
    sieve->input[sieve->input_count] = '\0';
}

/* Fills the output anew. False if there is no more input. */
static bool sift_block(struct sieve *sieve)
{
    read_block(sieve);

    const char *line = sieve->input;
    const char *end = line + sieve->input_count;
    char *out = sieve->output;

    while (line < end) {
        const char *line_end = memchr(line, '\n', (size_t)(end - line));

        if (!line_end && line != sieve->input)
            break;

        size_t length = (size_t)((line_end ? line_end : end) - line);
        size_t dropped = judge_line(sieve, line, length);

        if (length - dropped > LONG_LINE_BYTES && sieve->is_json && sieve->is_list)
            out = copy_with_empty_field_sets(out, line + dropped, line + length);
        else if (dropped < length)
            out = mempcpy(out, line + dropped, length - dropped);
        if (line_end)
            *out++ = '\n';
        sieve->is_within_line = !line_end;
        sieve->line += line_end != NULL;
        line += length + (line_end != NULL);
    }
    if (!sieve->input_count && sieve->state == IN_LOG)
        error_at(&sieve->error, (struct origin){stream_origin(sieve->stream).file, sieve->line},
                 "the dump is cut short: it ends within a container's log");
    sieve->output_start = 0;
    sieve->output_count = (size_t)(out - sieve->output);
    sieve->input_count = (size_t)(end - line);
    memmove(sieve->input, line, sieve->input_count);
    return line != sieve->input;
}

static void *sift_ahead(void *context)
{
    struct sieve *sieve = context;
    ssize_t sent = 0;

    while (sent >= 0 && (sieve->output_start < sieve->output_count || sift_block(sieve))) {
        sent = send(sieve->sockets[1], sieve->output + sieve->output_start,
                    sieve->output_count - sieve->output_start, MSG_NOSIGNAL);
        sent = sent < 0 && errno == EINTR ? 0 : sent;
        sieve->output_start += (size_t)MAX(sent, 0);
    }
    close(sieve->sockets[1]);
    return NULL;
}

/* Without a thread, `sieve_read` does the same work. */
static void start_thread(struct sieve *sieve)
{
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sieve->sockets) != 0)
        return;
    sieve->has_thread = pthread_create(&sieve->thread, NULL, sift_ahead, sieve) == 0;
    for (int i = 0; i < 2 && !sieve->has_thread; i++)
        close(sieve->sockets[i]);
}

static void stop_thread(struct sieve *sieve)
{
    if (!sieve->has_thread)
        return;
    close(sieve->sockets[0]);
    pthread_join(sieve->thread, NULL);
    sieve->has_thread = false;
}

struct sieve *sieve_open(struct stream *stream, bool is_json, bool is_list)
{
    struct sieve *sieve = NEW(struct sieve);

    sieve->stream = stream;
    sieve->is_json = is_json;
    sieve->is_list = is_list;
    sieve->unwanted_line = is_json ? "\"managedFields\": [" : "managedFields:";
    if (is_list && strlen(stream_head(stream)) > STREAM_HEAD_BYTES / 2)
        start_thread(sieve);
    return sieve;
}

ssize_t sieve_read(void *context, char *buffer, size_t size, struct error *error)
{
    struct sieve *sieve = context;

    if (sieve->has_thread) {
        ssize_t received = TEMP_FAILURE_RETRY(recv(sieve->sockets[0], buffer, size, MSG_WAITALL));

        if (received > 0)
            return received;
        stop_thread(sieve);
    }
    while (sieve->output_start == sieve->output_count && sift_block(sieve))
        continue;
    if (error_is_set(&sieve->error)) {
        *error = sieve->error;
        return -1;
    }
    size = MIN(size, sieve->output_count - sieve->output_start);
    memcpy(buffer, sieve->output + sieve->output_start, size);
    sieve->output_start += size;
    return (ssize_t)size;
}

void sieve_close(struct sieve *sieve)
{
    stop_thread(sieve);
    free(sieve);
}
