/*
 * The text in a file, in one pass and bounded memory, however it was packed or saved.
 *
 * A file has members: one if it is plain or compressed (gzip, bzip2, xz, zstd), and one for each
 * file inside if it is a tar or zip archive. UTF-16, UTF-32 and Windows-1252 come out as UTF-8,
 * without a byte order mark. Binary data comes out as it is.
 *
 * A function that returns nothing at the end does the same on failure: ask `error_is_set`.
 */
#ifndef SCHEDSIM_SIM_FORMATS_STREAM_H
#define SCHEDSIM_SIM_FORMATS_STREAM_H

#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/text.h"

enum {
    STREAM_HEAD_BYTES = 64 * 1024,
    LONGEST_LINE_BYTES = 16 * 1024 * 1024,
};

/* The path "-" is standard input. The names of members are kept in `names`, for origins. */
struct stream *stream_open(const char *path, struct arena *names, struct error *error);
/* The same for a file that something names: `named_at`, if it has a file, is blamed for its lack.
 */
struct stream *stream_open_named(const char *path, struct origin named_at, struct arena *names,
                                 struct error *error);
/* The same over bytes that outlive the stream. */
struct stream *stream_open_memory(const char *name, const void *bytes, size_t size,
                                  struct arena *names, struct error *error);
void stream_close(struct stream *stream);

/* Moves to the first member, and then to each next one. An empty file has none. */
bool stream_next_member(struct stream *stream, struct error *error);
bool stream_is_archive(const struct stream *stream);
/* The member (`path`, or `path/member` in an archive), and the line last read from it. */
struct origin stream_origin(const struct stream *stream);

/* The member's first STREAM_HEAD_BYTES or fewer, with a NUL after them. Reading leaves it be. */
const char *stream_head(const struct stream *stream);

/* Up to `size` bytes of the member; 0 at its end. */
size_t stream_read(struct stream *stream, void *bytes, size_t size, struct error *error);
/* Appends all that is left of the member, which may be `most` bytes long. */
bool stream_read_rest(struct stream *stream, size_t most, struct text *text, struct error *error);
/* The next line without its LF, CRLF or CR, to use and edit until the next read; or NULL. */
char *stream_read_line(struct stream *stream, size_t *length, struct error *error);

/* Reads the rest of the file. Returns the digest of its bytes, kept in `names`; or NULL. */
const char *stream_finish(struct stream *stream, struct error *error);

#endif
