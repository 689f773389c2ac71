#include "sim/traces/spool.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "core/base/arena.h"
#include "core/base/heap.h"

enum { ALIGNMENT = 8, READ_AHEAD_BYTES = 32 * 1024 };

/* A record's bytes follow it, in memory as in the file. */
struct header {
    struct spool_key key;
    uint64_t size;
};

struct entry {
    const struct header *record;
    size_t sequence;
};

/* A sorted stretch of the file. */
struct run {
    off_t start;
    off_t end;
};

struct spool {
    size_t memory_bytes;
    size_t held_bytes;
    struct arena records;
    VECTOR(struct entry) held; /* empty once sealed, if there is a file */
    FILE *file;
    VECTOR(struct run) runs;
};

struct run_reader {
    struct heap_link link;
    struct run unread;
    VECTOR(char) buffer;
    size_t position; /* of the reader's least record */
};

struct spool_cursor {
    const struct spool *spool;
    size_t next_held;
    bool started;
    struct run_reader *readers;
    struct run_reader *last_used;
    struct heap by_key;
};

static size_t stored_size(uint64_t size)
{
    return sizeof(struct header) + (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

FILE *create_temporary_file(struct text *path, struct error *error)
{
    const char *folder = getenv("TMPDIR");

    text_printf(path, "%s/schedsim-XXXXXX", folder && *folder ? folder : P_tmpdir);

    int descriptor = mkstemp(path->items);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+b");

    if (!file)
        error_failed(error, "cannot create %s: %s", path->items, strerror(errno));
    return file;
}

bool flush_temporary_file(FILE *file, struct error *error)
{
    return (fflush(file) == 0 && !ferror(file)) ||
           error_failed(error, "cannot write a temporary file: %s; TMPDIR says where they go",
                        strerror(errno));
}

/* Without a name, the file goes however the process ends. */
static FILE *create_unnamed_file(struct error *error)
{
    struct text path = {0};
    FILE *file = create_temporary_file(&path, error);

    if (file)
        unlink(path.items);
    text_free(&path);
    return file;
}

struct spool *spool_create(size_t memory_bytes)
{
    struct spool *spool = NEW(struct spool);

    spool->memory_bytes = memory_bytes;
    return spool;
}

void spool_destroy(struct spool *spool)
{
    if (!spool)
        return;
    if (spool->file)
        fclose(spool->file);
    arena_free(&spool->records);
    vector_free(&spool->held);
    vector_free(&spool->runs);
    free(spool);
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;

    for (size_t i = 0; i < SPOOL_KEY_WORDS; i++) {
        if (a->record->key.words[i] != b->record->key.words[i])
            return COMPARE(a->record->key.words[i], b->record->key.words[i]);
    }
    return COMPARE(a->sequence, b->sequence);
}

static bool write_run(struct spool *spool, struct error *error)
{
    if (!spool->file && !(spool->file = create_unnamed_file(error)))
        return false;

    off_t start = ftello(spool->file);

    vector_sort(&spool->held, compare_entries);
    FOR_EACH (entry, spool->held)
        fwrite_unlocked(entry->record, stored_size(entry->record->size), 1, spool->file);
    if (!flush_temporary_file(spool->file, error))
        return false;
    vector_push(&spool->runs, (struct run){start, ftello(spool->file)});
    arena_free(&spool->records);
    vector_free(&spool->held);
    spool->held_bytes = 0;
    return true;
}

bool spool_add(struct spool *spool, struct spool_key key, const void *bytes, size_t size,
               struct error *error)
{
    struct header *record = arena_alloc(&spool->records, stored_size(size));

    *record = (struct header){key, size};
    memcpy(record + 1, bytes, size);
    vector_push(&spool->held, (struct entry){record, spool->held.count});
    spool->held_bytes += stored_size(size) + sizeof(struct entry);
    return spool->held_bytes < spool->memory_bytes || write_run(spool, error);
}

bool spool_seal(struct spool *spool, struct error *error)
{
    if (spool->file)
        return write_run(spool, error);
    vector_sort(&spool->held, compare_entries);
    return true;
}

struct spool_cursor *spool_open(const struct spool *spool)
{
    struct spool_cursor *cursor = NEW(struct spool_cursor);

    cursor->spool = spool;
    cursor->readers = memory_zeroed(spool->runs.count + 1, sizeof *cursor->readers);
    for (size_t i = 0; i < spool->runs.count; i++)
        cursor->readers[i].unread = spool->runs.items[i];
    return cursor;
}

void spool_close(struct spool_cursor *cursor)
{
    if (!cursor)
        return;
    for (size_t i = 0; i < cursor->spool->runs.count; i++)
        vector_free(&cursor->readers[i].buffer);
    free(cursor->readers);
    vector_free(&cursor->by_key);
    free(cursor);
}

static const struct header *least_record(const struct run_reader *reader)
{
    return (const struct header *)(reader->buffer.items + reader->position);
}

/* Makes the buffer hold `wanted` bytes from `position` on. False if the run has ended. */
static bool buffer_bytes(const struct spool *spool, struct run_reader *reader, size_t wanted,
                         struct error *error)
{
    size_t held = reader->buffer.count - reader->position;
    size_t left = (size_t)(reader->unread.end - reader->unread.start);

    if (held >= wanted || !left)
        return held >= wanted;

    size_t more = MIN(left, MAX(wanted, (size_t)READ_AHEAD_BYTES) - held);

    vector_reserve(&reader->buffer, held + more);
    memmove(reader->buffer.items, reader->buffer.items + reader->position, held);
    if (pread(fileno(spool->file), reader->buffer.items + held, more, reader->unread.start) !=
        (ssize_t)more)
        return error_failed(error, "cannot read a temporary file: %s", strerror(errno));
    reader->unread.start += (off_t)more;
    reader->buffer.count = held + more;
    reader->position = 0;
    return true;
}

static void offer_least_record(struct spool_cursor *cursor, struct run_reader *reader,
                               struct error *error)
{
    if (!buffer_bytes(cursor->spool, reader, sizeof(struct header), error) ||
        !buffer_bytes(cursor->spool, reader, stored_size(least_record(reader)->size), error))
        return;

    /* Ties go to the earlier run, which keeps the sort stable. */
    struct heap_key key = {.words[SPOOL_KEY_WORDS] = reader - cursor->readers};

    memcpy(key.words, least_record(reader)->key.words, sizeof(struct spool_key));
    heap_push(&cursor->by_key, &reader->link, key);
}

static const struct header *next_from_file(struct spool_cursor *cursor, struct error *error)
{
    for (size_t i = 0; !cursor->started && i < cursor->spool->runs.count; i++)
        offer_least_record(cursor, &cursor->readers[i], error);
    cursor->started = true;
    if (cursor->last_used) {
        cursor->last_used->position += stored_size(least_record(cursor->last_used)->size);
        offer_least_record(cursor, cursor->last_used, error);
    }

    struct heap_link *link = error_is_set(error) ? NULL : heap_pop(&cursor->by_key);

    cursor->last_used = link ? CONTAINER_OF(link, struct run_reader, link) : NULL;
    return link ? least_record(cursor->last_used) : NULL;
}

const void *spool_next(struct spool_cursor *cursor, size_t *size, struct error *error)
{
    const struct spool *spool = cursor->spool;
    const struct header *record = NULL;

    if (spool->file)
        record = next_from_file(cursor, error);
    else if (cursor->next_held < spool->held.count)
        record = spool->held.items[cursor->next_held++].record;
    if (record && size)
        *size = record->size;
    return record ? record + 1 : NULL;
}
