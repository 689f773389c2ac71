/* The lower half of a stream: the raw bytes of each member of a file, through libarchive. */
#ifndef SCHEDSIM_SIM_FORMATS_UNPACK_H
#define SCHEDSIM_SIM_FORMATS_UNPACK_H

#include <stdio.h>

#include "core/base/arena.h"
#include "core/base/error.h"

/* Past the first FREE_UNPACKED_BYTES, a file may grow only MOST_EXPANSION times. */
enum { FREE_UNPACKED_BYTES = 256 * 1024 * 1024, MOST_EXPANSION = 500 };

/* Takes over `file`. */
struct unpacker *unpacker_open(FILE *file, const char *name, struct arena *names,
                               struct error *error);
void unpacker_close(struct unpacker *unpacker);

/* The name of the next member; NULL at the end and on failure. */
const char *unpacker_next(struct unpacker *unpacker, struct error *error);
bool unpacker_is_archive(const struct unpacker *unpacker);
/* Fills `bytes`, unless the member ends or is damaged first. Returns how many it holds. */
size_t unpacker_read(struct unpacker *unpacker, char *bytes, size_t size, struct error *error);
/* As `stream_finish`. */
const char *unpacker_finish(struct unpacker *unpacker, struct error *error);

#endif
