/*
 * Records put in order in bounded memory: an external merge sort. Add them all, seal the spool,
 * then read it through any number of cursors, from any threads. Equal keys keep their order.
 * What does not fit in memory goes to an unnamed file, which goes however the process ends.
 */
#ifndef SCHEDSIM_RESULTS_SPOOL_SPOOL_H
#define SCHEDSIM_RESULTS_SPOOL_SPOOL_H

#include <stdio.h>

#include "core/base/error.h"
#include "core/base/text.h"

enum { SPOOL_MEMORY_BYTES = 32 * 1024 * 1024, SPOOL_KEY_WORDS = 3 };

/* Compared word by word. */
struct spool_key {
    int64_t words[SPOOL_KEY_WORDS];
};

/* A file that is made when first needed. Spools that one thread fills may share it. */
struct spool_file {
    const char *beside; /* a path in its folder; NULL for $TMPDIR */
    FILE *stream;
    char *buffer;
};

void spool_file_close(struct spool_file *file);

/* With a file of its own in $TMPDIR. */
struct spool *spool_create(size_t memory_bytes);
/* `file` must outlast the spool. */
struct spool *spool_create_in(struct spool_file *file, size_t memory_bytes);
/* Accepts NULL. */
void spool_destroy(struct spool *spool);
bool spool_add(struct spool *spool, struct spool_key key, const void *bytes, size_t size,
               struct error *error);
bool spool_seal(struct spool *spool, struct error *error);

struct spool_cursor *spool_open(const struct spool *spool);
/*
 * The next record, aligned to 8 bytes and valid until the next call; NULL at the end and on
 * failure. `size` may be NULL.
 */
const void *spool_next(struct spool_cursor *cursor, size_t *size, struct error *error);
/* Accepts NULL. */
void spool_close(struct spool_cursor *cursor);

/* An empty file in $TMPDIR, for the caller to close and unlink; or NULL. */
FILE *create_temporary_file(struct text *path, struct error *error);
/* Fails if any write to it has. */
bool flush_temporary_file(FILE *file, struct error *error);

#endif
