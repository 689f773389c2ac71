#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "sim/formats/stream.h"
#include "sim/formats/unpack.h"
#include "tests/support/scratch.h"

enum { PACKED_BYTES = 1024 * 1024, MANY_LINES = 30000 };

struct packing {
    int format;
    int filter;
};

/* The bytes of a file whose one member, "m", is `bytes` so many times over. */
static struct text pack(struct packing packing, const char *bytes, size_t size, size_t times)
{
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    struct text packed = {0};

    vector_reserve(&packed, PACKED_BYTES);
    archive_write_set_format(archive, packing.format);
    archive_write_add_filter(archive, packing.filter);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open_memory(archive, packed.items, PACKED_BYTES, &packed.count);
    archive_entry_set_pathname(entry, "m");
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, (la_int64_t)(size * times));
    ck_assert_int_eq(archive_write_header(archive, entry), ARCHIVE_OK);
    while (times--)
        archive_write_data(archive, bytes, size);
    ck_assert_int_eq(archive_write_free(archive), ARCHIVE_OK);
    archive_entry_free(entry);
    return packed;
}

struct reading {
    char last_line[ERROR_MESSAGE_BYTES]; /* as `file:line: text` */
    struct error error;
};

/* Reads every line of `file`, and frees it. */
static struct reading read_lines(struct text file)
{
    struct reading reading = {0};
    struct arena names = {0};
    struct stream *stream = stream_open_memory("f", file.items, file.count, &names, &reading.error);
    size_t length;

    while (stream && !error_is_set(&reading.error) && stream_next_member(stream, &reading.error)) {
        for (const char *line; (line = stream_read_line(stream, &length, &reading.error));)
            snprintf(reading.last_line, sizeof reading.last_line, "%s:%d: %.20s",
                     stream_origin(stream).file, (int)stream_origin(stream).line, line);
    }
    stream_close(stream);
    arena_free(&names);
    text_free(&file);
    return reading;
}

static const struct packing gzip = {ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP};

static const struct {
    struct packing packing;
    const char *last_line;
} packings[] = {
    {{ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_NONE}, "f:30000: a,b"},
    {{ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP}, "f:30000: a,b"},
    {{ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_BZIP2}, "f:30000: a,b"},
    {{ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_XZ}, "f:30000: a,b"},
    {{ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_ZSTD}, "f:30000: a,b"},
    {{ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_GZIP}, "f/m:30000: a,b"},
    {{ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE}, "f/m:30000: a,b"},
};

START_TEST(packed_lines_are_read_in_place)
{
    const char *line = "a,b\r\n";
    struct reading reading = read_lines(pack(packings[_i].packing, line, strlen(line), MANY_LINES));

    ck_assert_str_eq(reading.error.message, "");
    ck_assert_str_eq(reading.last_line, packings[_i].last_line);
}
END_TEST

START_TEST(a_compressed_member_of_an_archive_is_unpacked_too)
{
    struct text inner = pack(gzip, "a\n", 2, 3);
    struct text outer =
        pack((struct packing){ARCHIVE_FORMAT_TAR_USTAR}, inner.items, inner.count, 1);

    text_free(&inner);
    ck_assert_str_eq(read_lines(outer).last_line, "f/m:3: a");
}
END_TEST

START_TEST(utf16_is_converted_across_the_ends_of_blocks)
{
    static const char line[] = {'\x3d', '\xd8', '\x80', '\xde', '\n', 0};
    struct text file = {0};

    text_append(&file, "\xff\xfe");
    for (int i = 0; i < MANY_LINES; i++)
        text_append_bytes(&file, line, sizeof line);
    ck_assert_str_eq(read_lines(file).last_line, "f:30000: \xf0\x9f\x9a\x80");
}
END_TEST

START_TEST(a_download_that_was_cut_short_is_refused)
{
    struct text file = pack(gzip, "a,b\n", 4, MANY_LINES);

    file.count /= 2;
    assert_contains(read_lines(file).error.message, "f: cannot be read");
}
END_TEST

/* The checksum stands in the last bytes, after the last member of an archive. */
START_TEST(a_wrong_checksum_is_refused)
{
    enum { TRAILER_BYTES = 8 };
    struct packing packing = {_i ? ARCHIVE_FORMAT_TAR_USTAR : ARCHIVE_FORMAT_RAW, gzip.filter};
    struct text file = pack(packing, "a,b\n", 4, MANY_LINES);

    file.items[file.count - TRAILER_BYTES] ^= 1;
    assert_contains(read_lines(file).error.message, "f: cannot be read: it is damaged");
}
END_TEST

START_TEST(a_tar_file_that_stops_after_a_member_is_refused)
{
    enum { HEADER_AND_DATA_BYTES = 1024 };
    struct text file = pack((struct packing){ARCHIVE_FORMAT_TAR_USTAR}, "a\n", 2, 1);

    file.count = HEADER_AND_DATA_BYTES;
    assert_contains(read_lines(file).error.message, "cut short");
}
END_TEST

START_TEST(a_line_has_a_limit)
{
    char block[STREAM_HEAD_BYTES];

    memset(block, 'x', sizeof block);
    assert_contains(
        read_lines(pack(gzip, block, sizeof block, LONGEST_LINE_BYTES / sizeof block + 1))
            .error.message,
        "f:1: the line is longer than");
}
END_TEST

START_TEST(unpacking_has_a_limit)
{
    char block[STREAM_HEAD_BYTES];

    memset(block, 'x', sizeof block);
    block[0] = '\n';
    assert_contains(
        read_lines(pack((struct packing){ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_ZSTD}, block,
                        sizeof block, 2 * (size_t)FREE_UNPACKED_BYTES / sizeof block))
            .error.message,
        "f: grows more than 500 times");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, packed_lines_are_read_in_place, 0, COUNT_OF(packings));
    tcase_add_test(tests, a_compressed_member_of_an_archive_is_unpacked_too);
    tcase_add_test(tests, utf16_is_converted_across_the_ends_of_blocks);
    tcase_add_test(tests, a_download_that_was_cut_short_is_refused);
    tcase_add_loop_test(tests, a_wrong_checksum_is_refused, 0, 2);
    tcase_add_test(tests, a_tar_file_that_stops_after_a_member_is_refused);
    tcase_add_test(tests, a_line_has_a_limit);
    tcase_add_test(tests, unpacking_has_a_limit);
}
