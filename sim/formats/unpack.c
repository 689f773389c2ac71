#include "sim/formats/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/base/text.h"
#include "sim/formats/decompressor.h"

enum { BLOCK_BYTES = 64 * 1024, TAR_BLOCK_BYTES = 512 };

/* Bytes pass from the file through `outer` and `archive`, and in an archive on through `inner`. */
struct unpacker {
    FILE *file;
    struct origin origin;
    struct arena *names;
    XXH3_state_t *digest;
    int64_t packed_bytes;
    int64_t outer_bytes;
    int64_t member_bytes;
    struct decompressor *outer;
    struct archive *archive; /* of the format "raw" for a file that is none */
    struct decompressor *inner;
    const char *unread; /* of the member's last block */
    size_t unread_size;
    char file_block[BLOCK_BYTES];
    char member_block[BLOCK_BYTES];
};

static ssize_t read_file_block(void *context, const void **block, const char **cause)
{
    struct unpacker *unpacker = context;
    size_t size = fread(unpacker->file_block, 1, BLOCK_BYTES, unpacker->file);

    if (ferror(unpacker->file)) {
        *cause = strerror(errno);
        return -1;
    }
    XXH3_128bits_update(unpacker->digest, unpacker->file_block, size);
    unpacker->packed_bytes += (int64_t)size;
    *block = unpacker->file_block;
    return (ssize_t)size;
}

static la_ssize_t feed_archive(struct archive *archive, void *context, const void **block)
{
    struct unpacker *unpacker = context;
    const char *cause = NULL;
    ssize_t size = decompressor_read(unpacker->outer, block, &cause);

    if (size < 0)
        archive_set_error(archive, EIO, "%s", cause);
    unpacker->outer_bytes += size;
    return size;
}

static const char *cause_of_failure(struct archive *archive)
{
    const char *cause = archive_error_string(archive);

    return cause ? cause : "it is damaged or cut short";
}

static ssize_t read_member_block(void *context, const void **block, const char **cause)
{
    struct unpacker *unpacker = context;
    la_ssize_t size = archive_read_data(unpacker->archive, unpacker->member_block, BLOCK_BYTES);

    if (size < 0)
        *cause = cause_of_failure(unpacker->archive);
    *block = unpacker->member_block;
    return MAX(size, -1);
}

static bool fail(const struct unpacker *unpacker, const char *cause, struct error *error)
{
    return error_at(error, unpacker->origin, "cannot be read: %s", cause);
}

struct unpacker *unpacker_open(FILE *file, const char *name, struct arena *names,
                               struct error *error)
{
    struct unpacker *unpacker = NEW(struct unpacker);

    unpacker->file = file;
    unpacker->origin.file = arena_copy_string(names, name, strlen(name));
    unpacker->names = names;
    unpacker->digest = XXH3_createState();
    XXH3_128bits_reset(unpacker->digest);
    unpacker->outer = decompressor_open(read_file_block, unpacker);
    unpacker->archive = archive_read_new();
    archive_read_support_format_empty(unpacker->archive);
    archive_read_support_format_raw(unpacker->archive);
    archive_read_support_format_tar(unpacker->archive);
    archive_read_support_format_zip_streamable(unpacker->archive);
    if (archive_read_open(unpacker->archive, unpacker, NULL, feed_archive, NULL) == ARCHIVE_OK)
        return unpacker;
    fail(unpacker, cause_of_failure(unpacker->archive), error);
    unpacker_close(unpacker);
    return NULL;
}

void unpacker_close(struct unpacker *unpacker)
{
    decompressor_close(unpacker->inner);
    archive_read_free(unpacker->archive);
    decompressor_close(unpacker->outer);
    XXH3_freeState(unpacker->digest);
    if (unpacker->file != stdin)
        fclose(unpacker->file);
    free(unpacker);
}

bool unpacker_is_archive(const struct unpacker *unpacker)
{
    int format = archive_format(unpacker->archive);

    return format != ARCHIVE_FORMAT_RAW && format != ARCHIVE_FORMAT_EMPTY;
}

static const char *open_member(struct unpacker *unpacker, struct archive_entry *entry)
{
    const char *member = archive_entry_pathname(entry);
    struct text path = {0};

    text_printf(&path, "%s/%s", unpacker->origin.file, member ? member : "?");

    const char *name = arena_copy_string(unpacker->names, path.items, path.count);

    text_free(&path);
    unpacker->inner = decompressor_open(read_member_block, unpacker);
    return name;
}

static bool check_expansion(const struct unpacker *unpacker, struct error *error)
{
    int64_t bytes = MAX(unpacker->member_bytes, unpacker->outer_bytes);

    return bytes <= FREE_UNPACKED_BYTES + MOST_EXPANSION * unpacker->packed_bytes ||
           error_at(error, unpacker->origin,
                    "grows more than %d times when unpacked; if that is right, unpack it first",
                    MOST_EXPANSION);
}

/* Reads on to the checksums. libarchive takes a tar file that stops after any member for whole. */
static void check_end(struct unpacker *unpacker, struct error *error)
{
    struct archive *archive = unpacker->archive;
    const void *block;
    la_ssize_t size = 0;

    if ((archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
        unpacker->outer_bytes < archive_read_header_position(archive) + TAR_BLOCK_BYTES)
        fail(unpacker, "it is cut short", error);
    while (check_expansion(unpacker, error) && (size = feed_archive(archive, unpacker, &block)) > 0)
        continue;
    if (size < 0)
        fail(unpacker, cause_of_failure(archive), error);
}

const char *unpacker_next(struct unpacker *unpacker, struct error *error)
{
    decompressor_close(unpacker->inner);
    unpacker->inner = NULL;
    unpacker->unread_size = 0;
    while (check_expansion(unpacker, error)) {
        struct archive_entry *entry;
        int status = archive_read_next_header(unpacker->archive, &entry);

        /* Zeros pass for an empty archive, and may have no end. */
        if (status == ARCHIVE_EOF && archive_file_count(unpacker->archive))
            check_end(unpacker, error);
        if (status == ARCHIVE_EOF ||
            (status < ARCHIVE_WARN && !fail(unpacker, cause_of_failure(unpacker->archive), error)))
            break;
        if (!unpacker_is_archive(unpacker))
            return unpacker->origin.file;
        if (archive_entry_filetype(entry) == AE_IFREG)
            return open_member(unpacker, entry);
    }
    return NULL;
}

/* False at the member's end, and on failure. */
static bool read_block(struct unpacker *unpacker, struct error *error)
{
    const void *block = NULL;
    const char *cause = NULL;
    ssize_t size = unpacker->inner ? decompressor_read(unpacker->inner, &block, &cause)
                                   : read_member_block(unpacker, &block, &cause);

    if (size < 0)
        return fail(unpacker, cause, error);
    unpacker->unread = block;
    unpacker->unread_size = (size_t)size;
    unpacker->member_bytes += size;
    return size && check_expansion(unpacker, error);
}

size_t unpacker_read(struct unpacker *unpacker, char *bytes, size_t size, struct error *error)
{
    size_t count = 0;

    while (count < size && !error_is_set(error) &&
           (unpacker->unread_size || read_block(unpacker, error))) {
        size_t part = MIN(size - count, unpacker->unread_size);

        memcpy(bytes + count, unpacker->unread, part);
        unpacker->unread += part;
        unpacker->unread_size -= part;
        count += part;
    }
    return error_is_set(error) ? 0 : count;
}

const char *unpacker_finish(struct unpacker *unpacker, struct error *error)
{
    const void *block;
    const char *cause = NULL;
    ssize_t size;

    /* What was refused may have no end. */
    if (error_is_set(error))
        return NULL;
    while ((size = read_file_block(unpacker, &block, &cause)) > 0)
        continue;
    if (size < 0) {
        fail(unpacker, cause, error);
        return NULL;
    }

    XXH128_hash_t hash = XXH3_128bits_digest(unpacker->digest);
    char digest[2 * sizeof hash + 1];

    snprintf(digest, sizeof digest, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return arena_copy_string(unpacker->names, digest, strlen(digest));
}
