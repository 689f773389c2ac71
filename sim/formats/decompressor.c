#include "sim/formats/decompressor.h"

#include <archive.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "core/base/memory.h"

enum { BLOCK_BYTES = 64 * 1024, GZIP_MARK = 0x1F, GZIP_WRAPPER = 16 };

struct decompressor {
    block_reader_fn *read;
    void *context;
    const void *first_block; /* which tells the method, and is yet to be handed on */
    ssize_t first_size;
    bool has_started;
    struct archive *archive; /* NULL for gzip, whose checksum libarchive does not verify */
    z_stream gzip;
    bool is_between_members;
    unsigned char *block;
};

struct decompressor *decompressor_open(block_reader_fn *read, void *context)
{
    struct decompressor *decompressor = NEW(struct decompressor);

    decompressor->read = read;
    decompressor->context = context;
    return decompressor;
}

static ssize_t read_packed(struct decompressor *decompressor, const void **block,
                           const char **cause)
{
    if (!decompressor->first_block)
        return decompressor->read(decompressor->context, block, cause);
    *block = decompressor->first_block;
    decompressor->first_block = NULL;
    return decompressor->first_size;
}

static ssize_t read_gzip(struct decompressor *decompressor, const void **block, const char **cause)
{
    z_stream *gzip = &decompressor->gzip;

    *block = gzip->next_out = decompressor->block;
    gzip->avail_out = BLOCK_BYTES;
    while (gzip->avail_out == BLOCK_BYTES) {
        if (!gzip->avail_in) {
            const void *packed = NULL;
            ssize_t size = read_packed(decompressor, &packed, cause);

            if (size == 0)
                *cause = "it is cut short";
            if (size <= 0)
                return size == 0 && decompressor->is_between_members ? 0 : -1;
            gzip->next_in = packed;
            gzip->avail_in = (uInt)size;
        }
        /* As gzip does, pass over the padding that may follow. */
        if (decompressor->is_between_members && *gzip->next_in != GZIP_MARK) {
            gzip->avail_in = 0;
            continue;
        }

        int status = inflate(gzip, Z_NO_FLUSH);

        decompressor->is_between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END) {
            inflateReset(gzip);
        } else if (status != Z_OK) {
            *cause = "it is damaged";
            return -1;
        }
    }
    return BLOCK_BYTES - gzip->avail_out;
}

static la_ssize_t feed_archive(struct archive *archive, void *decompressor, const void **block)
{
    const char *cause = NULL;
    ssize_t size = read_packed(decompressor, block, &cause);

    if (size < 0)
        archive_set_error(archive, EIO, "%s", cause);
    return size;
}

/* The filters are named one by one, since some of libarchive's others start programs. */
static int open_archive(struct decompressor *decompressor)
{
    struct archive *archive = decompressor->archive = archive_read_new();
    struct archive_entry *entry;

    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_empty(archive);
    archive_read_support_format_raw(archive);

    int status = archive_read_open(archive, decompressor, NULL, feed_archive, NULL);

    return status == ARCHIVE_OK ? archive_read_next_header(archive, &entry) : status;
}

static ssize_t read_archive(struct decompressor *decompressor, const void **block,
                            const char **cause)
{
    int status = decompressor->archive ? ARCHIVE_OK : open_archive(decompressor);
    size_t size = 0;
    la_int64_t offset = 0;

    if (status == ARCHIVE_OK && archive_format(decompressor->archive) != ARCHIVE_FORMAT_EMPTY)
        status = archive_read_data_block(decompressor->archive, block, &size, &offset);
    if (status >= ARCHIVE_OK)
        return (ssize_t)size;
    *cause = archive_error_string(decompressor->archive);
    *cause = *cause ? *cause : "it is damaged or cut short";
    return -1;
}

ssize_t decompressor_read(void *context, const void **block, const char **cause)
{
    struct decompressor *decompressor = context;

    if (!decompressor->has_started) {
        ssize_t size = decompressor->read(decompressor->context, block, cause);

        if (size <= 0)
            return size;
        decompressor->has_started = true;
        decompressor->first_block = *block;
        decompressor->first_size = size;
        if (size >= 2 && memcmp(*block, "\x1F\x8B", 2) == 0 &&
            inflateInit2(&decompressor->gzip, GZIP_WRAPPER + MAX_WBITS) == Z_OK)
            decompressor->block = memory_alloc(BLOCK_BYTES);
    }
    return (decompressor->block ? read_gzip : read_archive)(decompressor, block, cause);
}

void decompressor_close(struct decompressor *decompressor)
{
    if (!decompressor)
        return;
    if (decompressor->block)
        inflateEnd(&decompressor->gzip);
    archive_read_free(decompressor->archive);
    free(decompressor->block);
    free(decompressor);
}
