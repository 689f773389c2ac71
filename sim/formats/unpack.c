#include "sim/formats/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/base/text.h"

enum { BLOCK_BYTES = 64 * 1024 };

struct unpacker {
    FILE *file;
    struct origin origin;
    struct arena *names;
    XXH3_state_t *digest;
    int64_t packed_bytes;
    int64_t unpacked_bytes;
    struct archive *outer;
    struct archive *inner; /* of an archive's member, which may be compressed in its turn */
    bool member_is_empty;
    char file_block[BLOCK_BYTES];
    char member_block[BLOCK_BYTES];
};

static la_ssize_t read_file_block(struct archive *archive, void *context, const void **block)
{
    struct unpacker *unpacker = context;
    size_t size = fread(unpacker->file_block, 1, BLOCK_BYTES, unpacker->file);

    if (ferror(unpacker->file)) {
        archive_set_error(archive, errno, "%s", strerror(errno));
        return ARCHIVE_FATAL;
    }
    XXH3_128bits_update(unpacker->digest, unpacker->file_block, size);
    unpacker->packed_bytes += (int64_t)size;
    *block = unpacker->file_block;
    return (la_ssize_t)size;
}

static const char *cause_of_failure(struct archive *archive)
{
    const char *cause = archive_error_string(archive);

    return cause ? cause : "it is damaged or cut short";
}

static la_ssize_t read_member_block(struct archive *archive, void *context, const void **block)
{
    struct unpacker *unpacker = context;
    la_ssize_t size = archive_read_data(unpacker->outer, unpacker->member_block, BLOCK_BYTES);

    if (size < 0)
        archive_set_error(archive, EIO, "%s", cause_of_failure(unpacker->outer));
    *block = unpacker->member_block;
    return size;
}

static bool fail(const struct unpacker *unpacker, struct archive *archive, struct error *error)
{
    return error_at(error, unpacker->origin, "cannot be read: %s", cause_of_failure(archive));
}

/* The filters are named one by one, since some of libarchive's others start programs. */
static struct archive *new_decompressor(void)
{
    struct archive *archive = archive_read_new();

    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_empty(archive);
    archive_read_support_format_raw(archive);
    return archive;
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
    unpacker->outer = new_decompressor();
    archive_read_support_format_tar(unpacker->outer);
    archive_read_support_format_zip_streamable(unpacker->outer);
    if (archive_read_open(unpacker->outer, unpacker, NULL, read_file_block, NULL) == ARCHIVE_OK)
        return unpacker;
    fail(unpacker, unpacker->outer, error);
    unpacker_close(unpacker);
    return NULL;
}

void unpacker_close(struct unpacker *unpacker)
{
    archive_read_free(unpacker->inner);
    archive_read_free(unpacker->outer);
    XXH3_freeState(unpacker->digest);
    if (unpacker->file != stdin)
        fclose(unpacker->file);
    free(unpacker);
}

bool unpacker_is_archive(const struct unpacker *unpacker)
{
    int format = archive_format(unpacker->outer);

    return format != ARCHIVE_FORMAT_RAW && format != ARCHIVE_FORMAT_EMPTY;
}

static const char *open_member(struct unpacker *unpacker, struct archive_entry *entry,
                               struct error *error)
{
    const char *member = archive_entry_pathname(entry);
    struct text path = {0};

    text_printf(&path, "%s/%s", unpacker->origin.file, member ? member : "?");

    const char *name = arena_copy_string(unpacker->names, path.items, path.count);

    text_free(&path);
    unpacker->inner = new_decompressor();

    int status = archive_read_open(unpacker->inner, unpacker, NULL, read_member_block, NULL);

    if (status == ARCHIVE_OK)
        status = archive_read_next_header(unpacker->inner, &entry);
    unpacker->member_is_empty = status == ARCHIVE_EOF;
    return status >= ARCHIVE_WARN || fail(unpacker, unpacker->inner, error) ? name : NULL;
}

static bool check_expansion(const struct unpacker *unpacker, struct error *error)
{
    int64_t bytes = MAX(unpacker->unpacked_bytes, archive_filter_bytes(unpacker->outer, 0));

    return bytes <= FREE_UNPACKED_BYTES + MOST_EXPANSION * unpacker->packed_bytes ||
           error_at(error, unpacker->origin,
                    "grows more than %d times when unpacked; if that is right, unpack it first",
                    MOST_EXPANSION);
}

const char *unpacker_next(struct unpacker *unpacker, struct error *error)
{
    archive_read_free(unpacker->inner);
    unpacker->inner = NULL;
    while (check_expansion(unpacker, error)) {
        struct archive_entry *entry;
        int status = archive_read_next_header(unpacker->outer, &entry);

        if (status == ARCHIVE_EOF ||
            (status < ARCHIVE_WARN && !fail(unpacker, unpacker->outer, error)))
            break;
        if (!unpacker_is_archive(unpacker))
            return unpacker->origin.file;
        if (archive_entry_filetype(entry) == AE_IFREG)
            return open_member(unpacker, entry, error);
    }
    return NULL;
}

size_t unpacker_read(struct unpacker *unpacker, char *bytes, size_t size, struct error *error)
{
    struct archive *archive = unpacker->inner ? unpacker->inner : unpacker->outer;

    if (unpacker->member_is_empty || error_is_set(error))
        return 0;

    la_ssize_t count = archive_read_data(archive, bytes, size);

    if (count < 0) {
        fail(unpacker, archive, error);
        return 0;
    }
    unpacker->unpacked_bytes += count;
    return check_expansion(unpacker, error) ? (size_t)count : 0;
}

const char *unpacker_finish(struct unpacker *unpacker, struct error *error)
{
    const void *block;
    la_ssize_t size;

    /* What was refused may have no end. */
    if (error_is_set(error))
        return NULL;
    while ((size = read_file_block(unpacker->outer, unpacker, &block)) > 0)
        continue;
    if (size < 0) {
        fail(unpacker, unpacker->outer, error);
        return NULL;
    }

    XXH128_hash_t hash = XXH3_128bits_digest(unpacker->digest);
    char digest[2 * sizeof hash + 1];

    snprintf(digest, sizeof digest, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return arena_copy_string(unpacker->names, digest, strlen(digest));
}
