/*
 * Plain bytes from bytes that may be compressed with gzip, bzip2, xz or zstd. Checksums are
 * verified once the end is read.
 */
#ifndef SCHEDSIM_SIM_FORMATS_DECOMPRESSOR_H
#define SCHEDSIM_SIM_FORMATS_DECOMPRESSOR_H

#include <sys/types.h>

/* Points to the next block, which lasts until the next call. 0 at the end; -1 with a `*cause`. */
typedef ssize_t block_reader_fn(void *context, const void **block, const char **cause);

struct decompressor *decompressor_open(block_reader_fn *read, void *context);
/* Its context is the decompressor. */
block_reader_fn decompressor_read;
/* Accepts NULL. */
void decompressor_close(struct decompressor *decompressor);

#endif
