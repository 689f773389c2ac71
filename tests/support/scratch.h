/* For end-to-end tests: a directory of the test's own, files, commands and SQL. */
#ifndef SCHEDSIM_TESTS_SUPPORT_SCRATCH_H
#define SCHEDSIM_TESTS_SUPPORT_SCRATCH_H

#include "sim/values/value.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

/* Makes each test of the case start in a new, empty directory, which is removed after it. */
void use_scratch_directory(TCase *tests);

/* Texts that the functions below return last until the test ends. */
void write_file(const char *path, const char *content);
const char *read_file(const char *path);
void copy_file(const char *from, const char *to);
/* Of its bytes. */
uint64_t hash_file(const char *path);

struct outcome {
    int status; /* the exit status, or 128 plus the signal that killed it */
    const char *out;
    const char *err;
};

/* SCHEDSIM("run", "a.yaml") runs the program to its end. */
#define SCHEDSIM(...) outcome_of(program_start(NAMES(__VA_ARGS__)))
/* The same, but fails the test unless it exits with 0. Gives its standard output. */
#define SCHEDSIM_OK(...) output_of_success(SCHEDSIM(__VA_ARGS__))

struct outcome outcome_of(struct program program);
const char *output_of_success(struct outcome outcome);

/* The rows as the sqlite3 shell lists them, `a|b`, with a newline between rows and none after. */
const char *sql_text(const char *database, const char *sql);
/* The first column of the first row, which must not be NULL. */
double sql_number(const char *database, const char *sql);

#define assert_rows(database, sql, expected) ck_assert_str_eq(sql_text(database, sql), expected)
/* Fails unless the two hold the same results under the same numbers, real times aside. */
void assert_same_results(const char *database, const char *other);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

#endif
