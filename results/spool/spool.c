#include "results/spool/spool.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "core/base/arena.h"
#include "core/base/heap.h"

enum { ALIGNMENT = 8, READ_AHEAD_BYTES = 32 * 1024, WRITE_BYTES = 128 * 1024 };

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
    struct spool_key first_key;
};

struct spool {
    size_t memory_bytes;
    size_t held_bytes;
    struct arena records;
    VECTOR(struct entry) held; /* empty once sealed, if there are runs */
    bool out_of_order;         /* of those held */
    struct spool_file *file;
    struct spool_file own_file;
    VECTOR(struct run) runs;
};

struct run_reader {
    struct heap_link link;
    struct run unread;
    VECTOR(char) buffer; /* only while the merge is between the run's first and last record */
    size_t position;     /* of the reader's least record */
};

struct spool_cursor {
    const struct spool *spool;
    size_t next_held;
    struct run_reader *readers;
    struct run_reader *last_used;
    struct heap by_key;
};

static size_t stored_size(uint64_t size)
{
    return sizeof(struct header) + (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static FILE *create_file_beside(const char *beside, struct text *path, struct error *error)
{
    const char *folder = getenv("TMPDIR");

    if (beside)
        text_printf(path, "%s-XXXXXX", beside);
    else
        text_printf(path, "%s/schedsim-XXXXXX", folder && *folder ? folder : P_tmpdir);

    int descriptor = mkstemp(path->items);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+b");

    if (!file)
        error_failed(error, "cannot create the temporary file %s: %s", path->items,
                     strerror(errno));
    return file;
}

static bool flush_file_beside(const char *beside, FILE *file, struct error *error)
{
    if (fflush(file) == 0 && !ferror(file))
        return true;
    if (beside)
        return error_failed(error, "cannot write a temporary file beside %s: %s", beside,
                            strerror(errno));
    return error_failed(error, "cannot write a temporary file: %s; TMPDIR says where they go",
                        strerror(errno));
}

FILE *create_temporary_file(struct text *path, struct error *error)
{
    return create_file_beside(NULL, path, error);
}

bool flush_temporary_file(FILE *file, struct error *error)
{
    return flush_file_beside(NULL, file, error);
}

static bool open_unnamed(struct spool_file *file, struct error *error)
{
    struct text path = {0};

    file->stream = create_file_beside(file->beside, &path, error);
    if (file->stream) {
        unlink(path.items);
        setvbuf(file->stream, file->buffer = memory_alloc(WRITE_BYTES), _IOFBF, WRITE_BYTES);
    }
    text_free(&path);
    return file->stream != NULL;
}

void spool_file_close(struct spool_file *file)
{
    if (file->stream)
        fclose(file->stream);
    free(file->buffer);
}

struct spool *spool_create_in(struct spool_file *file, size_t memory_bytes)
{
    struct spool *spool = NEW(struct spool);

    spool->file = file ? file : &spool->own_file;
    spool->memory_bytes = memory_bytes;
    return spool;
}

struct spool *spool_create(size_t memory_bytes)
{
    return spool_create_in(NULL, memory_bytes);
}

void spool_destroy(struct spool *spool)
{
    if (!spool)
        return;
    spool_file_close(&spool->own_file);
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

static void sort_held(struct spool *spool)
{
    if (spool->out_of_order)
        vector_sort(&spool->held, compare_entries);
    spool->out_of_order = false;
}

static bool write_run(struct spool *spool, struct error *error)
{
    struct spool_file *file = spool->file;

    if (!file->stream && !open_unnamed(file, error))
        return false;

    off_t start = ftello(file->stream);

    sort_held(spool);
    FOR_EACH (entry, spool->held)
        fwrite_unlocked(entry->record, stored_size(entry->record->size), 1, file->stream);
    if (!flush_file_beside(file->beside, file->stream, error))
        return false;
    vector_push(&spool->runs,
                (struct run){start, ftello(file->stream), spool->held.items[0].record->key});
    arena_reset(&spool->records);
    spool->held.count = 0;
    spool->held_bytes = 0;
    return true;
}

bool spool_add(struct spool *spool, struct spool_key key, const void *bytes, size_t size,
               struct error *error)
{
    struct header *record = arena_alloc(&spool->records, stored_size(size));
    struct entry entry = {record, spool->held.count};

    *record = (struct header){key, size};
    memcpy(record + 1, bytes, size);
    if (entry.sequence && compare_entries(&spool->held.items[entry.sequence - 1], &entry) > 0)
        spool->out_of_order = true;
    vector_push(&spool->held, entry);
    spool->held_bytes += stored_size(size) + sizeof(struct entry);
    return spool->held_bytes < spool->memory_bytes || write_run(spool, error);
}

bool spool_seal(struct spool *spool, struct error *error)
{
    sort_held(spool);
    if (!spool->runs.count)
        return true;
    if (spool->held.count && !write_run(spool, error))
        return false;
    arena_free(&spool->records);
    vector_free(&spool->held);
    return true;
}

/* Ties go to the earlier run, which keeps the sort stable. */
static void line_up(struct spool_cursor *cursor, struct run_reader *reader, struct spool_key next)
{
    struct heap_key key = {.words[SPOOL_KEY_WORDS] = reader - cursor->readers};

    memcpy(key.words, next.words, sizeof next);
    heap_push(&cursor->by_key, &reader->link, key);
}

struct spool_cursor *spool_open(const struct spool *spool)
{
    struct spool_cursor *cursor = NEW(struct spool_cursor);

    cursor->spool = spool;
    cursor->readers = memory_zeroed(spool->runs.count + 1, sizeof *cursor->readers);
    for (size_t i = 0; i < spool->runs.count; i++) {
        cursor->readers[i].unread = spool->runs.items[i];
        line_up(cursor, &cursor->readers[i], spool->runs.items[i].first_key);
    }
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
    if (pread(fileno(spool->file->stream), reader->buffer.items + held, more,
              reader->unread.start) != (ssize_t)more)
        return error_failed(error, "cannot read a temporary file: %s", strerror(errno));
    reader->unread.start += (off_t)more;
    reader->buffer.count = held + more;
    reader->position = 0;
    return true;
}

static bool buffer_least_record(const struct spool *spool, struct run_reader *reader,
                                struct error *error)
{
    return buffer_bytes(spool, reader, sizeof(struct header), error) &&
           buffer_bytes(spool, reader, stored_size(least_record(reader)->size), error);
}

static const struct header *next_from_file(struct spool_cursor *cursor, struct error *error)
{
    struct run_reader *reader = cursor->last_used;

    if (reader) {
        reader->position += stored_size(least_record(reader)->size);
        if (buffer_least_record(cursor->spool, reader, error))
            line_up(cursor, reader, least_record(reader)->key);
        else
            vector_free(&reader->buffer);
    }

    struct heap_link *link = error_is_set(error) ? NULL : heap_pop(&cursor->by_key);

    reader = link ? CONTAINER_OF(link, struct run_reader, link) : NULL;
    cursor->last_used = reader && buffer_least_record(cursor->spool, reader, error) ? reader : NULL;
    return cursor->last_used ? least_record(reader) : NULL;
}

const void *spool_next(struct spool_cursor *cursor, size_t *size, struct error *error)
{
    const struct spool *spool = cursor->spool;
    const struct header *record = NULL;

    if (spool->runs.count)
        record = next_from_file(cursor, error);
    else if (cursor->next_held < spool->held.count)
        record = spool->held.items[cursor->next_held++].record;
    if (record && size)
        *size = record->size;
    return record ? record + 1 : NULL;
}
