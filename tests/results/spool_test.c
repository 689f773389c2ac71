#include <string.h>

#include "core/base/random.h"
#include "results/spool/spool.h"
#include "tests/support/test.h"

enum { RECORDS = 3000, KEYS = 50, LARGE_BYTES = 100000, MOST_FILLER_BYTES = 100 };

struct sample {
    int64_t key;
    int64_t sequence;
    char filler[LARGE_BYTES];
};

/* From a run for each record to no file at all. */
static const size_t memory_limits[] = {1, 20000, SPOOL_MEMORY_BYTES};

static size_t size_of(int64_t sequence)
{
    return offsetof(struct sample, filler) +
           (sequence == RECORDS / 2 ? LARGE_BYTES : (size_t)sequence % MOST_FILLER_BYTES + 1);
}

static struct spool *filled_spool(size_t memory_bytes)
{
    struct random random = random_stream(1, "spool");
    struct spool *spool = spool_create(memory_bytes);
    struct sample *sample = NEW(struct sample);
    struct error error = {0};

    for (; sample->sequence < RECORDS; sample->sequence++) {
        size_t size = size_of(sample->sequence);

        sample->key = (int64_t)random_below(&random, KEYS) - KEYS / 2;
        ((char *)sample)[size - 1] = (char)sample->sequence;
        ck_assert(spool_add(spool, (struct spool_key){{0, sample->key}}, sample, size, &error));
    }
    ck_assert(spool_seal(spool, &error));
    free(sample);
    return spool;
}

START_TEST(each_cursor_gets_every_record_in_stable_order)
{
    struct spool *spool = filled_spool(memory_limits[_i]);
    struct spool_cursor *cursors[] = {spool_open(spool), spool_open(spool)};
    struct error error = {0};
    int64_t last_key = INT64_MIN;
    int64_t last_sequence = 0;

    for (int i = 0; i < RECORDS; i++) {
        size_t size;
        const struct sample *sample = spool_next(cursors[0], &size, &error);

        ck_assert_mem_eq(sample, spool_next(cursors[1], NULL, &error), size);
        ck_assert_uint_eq(size, size_of(sample->sequence));
        ck_assert_int_eq(((const char *)sample)[size - 1], (char)sample->sequence);
        ck_assert(sample->key > last_key ||
                  (sample->key == last_key && sample->sequence > last_sequence));
        last_key = sample->key;
        last_sequence = sample->sequence;
    }
    ck_assert_ptr_null(spool_next(cursors[0], NULL, &error));
    ck_assert(!error_is_set(&error));
    spool_close(cursors[0]);
    spool_close(cursors[1]);
    spool_destroy(spool);
}
END_TEST

START_TEST(spools_that_share_a_file_keep_their_own_records)
{
    struct spool_file file = {0};
    struct spool *spools[] = {spool_create_in(&file, 1000), spool_create_in(&file, 3000)};
    struct error error = {0};

    for (int64_t key = RECORDS - 1; key >= 0; key--)
        ck_assert(spool_add(spools[key % 2], (struct spool_key){{key}}, &key, sizeof key, &error));
    for (int64_t parity = 0; parity < 2; parity++) {
        ck_assert(spool_seal(spools[parity], &error));

        struct spool_cursor *cursor = spool_open(spools[parity]);

        for (int64_t key = parity; key < RECORDS; key += 2)
            ck_assert_int_eq(*(const int64_t *)spool_next(cursor, NULL, &error), key);
        ck_assert_ptr_null(spool_next(cursor, NULL, &error));
        spool_close(cursor);
        spool_destroy(spools[parity]);
    }
    spool_file_close(&file);
}
END_TEST

START_TEST(a_missing_temporary_folder_is_named)
{
    struct spool *spool = spool_create(1);
    struct error error = {0};

    setenv("TMPDIR", "/no/such/folder", true);
    ck_assert(!spool_add(spool, (struct spool_key){0}, "x", 1, &error));
    unsetenv("TMPDIR");
    ck_assert_ptr_nonnull(strstr(error.message, "/no/such/folder"));
    spool_destroy(spool);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_cursor_gets_every_record_in_stable_order, 0,
                        COUNT_OF(memory_limits));
    tcase_add_test(tests, spools_that_share_a_file_keep_their_own_records);
    tcase_add_test(tests, a_missing_temporary_folder_is_named);
}
