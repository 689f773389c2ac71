/* A dump is read with much left out or passed over, and must give what reading all of it does. */
#include "core/base/random.h"
#include "sim/manifests/dumps/dump.h"
#include "sim/manifests/dumps/unread_parts.h"
#include "tests/support/scratch.h"

enum { SEEDS = 8, PODS = 900, PARTS = 8, MOST_SIBLINGS = 30, DEEPEST_PART = 4 };

static struct arena arena;

static void tear_down(void)
{
    arena_free(&arena);
}

/* Alike draws of `shared` give alike text, but for the few scalars that `own` changes. */
static void append_part(struct text *text, struct random *shared, struct random *own,
                        const char *line_end, int depth)
{
    static const char *const scalars[] = {
        "1", "10", "null", "true", "\"\"", "\"[{\"", "\"}]\\\"\"", "\"\\\\\"", "\"\\u00e9\"", "{}",
    };
    uint64_t form = depth < DEEPEST_PART ? random_below(shared, 3) : 0;
    uint64_t count = random_below(shared, 4);
    uint64_t scalar = random_next(shared) + (random_below(own, 30) == 0);

    if (!form) {
        text_append(text, scalars[scalar % COUNT_OF(scalars)]);
        return;
    }
    text_append(text, form == 1 ? "[" : "{");
    for (uint64_t i = 0; i < count; i++) {
        text_printf(text, "%s%s", i ? "," : "", line_end);
        if (form == 2)
            text_printf(text, "\"k%d\": ", (int)i);
        append_part(text, shared, own, line_end, depth + 1);
    }
    text_printf(text, "%s%s", line_end, form == 1 ? "]" : "}");
}

static void append_json_dump(struct text *text, int seed)
{
    static const char *const line_ends[] = {"", " ", "\n    ", "\r\n"};
    const char *line_end = line_ends[seed % COUNT_OF(line_ends)];
    struct random own = random_stream((uint64_t)seed, "own");
    struct random family = own;

    text_append(text, "{\"apiVersion\": \"v1\", \"items\": [");
    for (int i = 0; i < PODS; i++) {
        if (random_below(&own, MOST_SIBLINGS) == 0)
            family.state = random_next(&own);

        struct random shared = family;

        text_printf(text,
                    "%s{\"kind\": \"Pod\", \"metadata\": {\"uid\": \"%d\", \"managedFields\": "
                    "[{\"fieldsV1\": {\"k:{\\\"name\\\":\\\"}\\\\\": ",
                    i ? seed % 3 ? ",\n" : "," : "", i);
        append_part(text, &shared, &own, line_end, 0);
        text_append(text, "}}]}");
        for (int part = 0; part < PARTS; part++) {
            text_printf(text, ", \"part%d\": ", part);
            append_part(text, &shared, &own, line_end, 0);
        }
        text_append(text, "}");
    }
    text_append(text, "], \"kind\": \"List\"}\n");
}

/* With scalars that look like blocks, and with what kubectl would not write. */
static void append_block(struct text *text, struct random *shared, struct random *own, int column,
                         const char *line_end)
{
    static const char *const scalars[] = {
        "",
        " 1",
        " 10",
        " {}",
        " \"a\" # b:",
        " plain\n@ more",
        " |\n@ a:\n@   b: some text that is long enough\n\n@ c: d",
        " '\n@ a:\n@   b: some text that is long enough\n@ c: d'",
        "\n@ |+\n@ a:\n@   b: some text that is long enough\n@ c:\n",
        "\n@ a scalar on a line of its own, and long enough",
        " 1\n# a comment",
        " [a,\n@ b]",
    };
    uint64_t form = column < 4 * DEEPEST_PART ? random_below(shared, 3) : 0;
    uint64_t count = 1 + random_below(shared, 3);
    uint64_t scalar = random_next(shared) + (random_below(own, 30) == 0);
    int inner = column + (form == 1 ? 2 * (int)random_below(shared, 2) : 4);

    for (const char *next = scalars[scalar % COUNT_OF(scalars)]; !form && *next; next++) {
        if (*next == '@')
            text_printf(text, "%*s", column, "");
        else
            text_append(text, *next == '\n' ? line_end : (char[]){*next, '\0'});
    }
    for (uint64_t i = 0; form && i < count + (random_below(own, 60) == 0); i++) {
        text_printf(text, "%s%*s%sk%d:", line_end, inner, "", form == 1 ? "- " : "", (int)i);
        append_block(text, shared, own, inner + (form == 1 ? 2 : 0), line_end);
    }
}

static void append_yaml_dump(struct text *text, int seed)
{
    const char *line_end = seed % 3 ? "\n" : "\r\n";
    struct random own = random_stream((uint64_t)seed, "own");
    struct random family = own;

    text_append(text, "apiVersion: v1\nitems:");
    for (int i = 0; i < PODS; i++) {
        if (random_below(&own, MOST_SIBLINGS) == 0)
            family.state = random_next(&own);

        struct random shared = family;

        text_printf(text, "\n- kind: Pod\n  metadata:\n    uid: u%d", i);
        for (int part = 0; part < PARTS; part++) {
            text_printf(text, "%s  part%d:", line_end, part);
            append_block(text, &shared, &own, 2, line_end);
        }
    }
    text_append(text, "\nkind: List\n");
}

static void append_dump(struct text *text, int seed)
{
    (seed % 2 ? append_yaml_dump : append_json_dump)(text, seed / 2);
}

static const struct value *read_as_dump(const char *text, struct error *error)
{
    write_file("dump", text);
    return dump_load(&arena, "dump", (struct origin){0}, true, NULL, error);
}

static const struct value *read_whole(const char *text, struct error *error)
{
    return document_only(document_parse(&arena, "dump", text, strlen(text), error), error);
}

START_TEST(every_object_has_its_values_and_its_line)
{
    struct text text = {0};
    struct error error = {0};
    int alike = 0;

    append_dump(&text, _i);

    const struct value *kept = read_as_dump(text.items, &error);
    const struct value *whole = value_get(read_whole(text.items, &error), "items");

    ck_assert_str_eq(error.message, "");
    ck_assert_uint_eq(kept->count, PODS);
    for (size_t i = 0; i < PODS; i++) {
        const struct value *lean = manifest_without_unread_parts(&arena, &whole->items[i]);

        alike += value_equal(&kept->items[i], lean) && kept->items[i].line == lean->line &&
                 value_member(&kept->items[i], "part7")->line == value_member(lean, "part7")->line;
    }
    ck_assert_int_eq(alike, PODS);
    text_free(&text);
}

START_TEST(a_fault_among_repeats_has_its_line_and_cause)
{
    struct text text = {0};
    struct error found = {0};
    struct error expected = {0};

    append_dump(&text, _i);
    *strpbrk(strstr(text.items + text.count / 2, "part3"), ":") = _i % 4 ? ']' : '{';
    ck_assert_ptr_null(read_as_dump(text.items, &found));
    ck_assert_ptr_null(read_whole(text.items, &expected));
    assert_contains(expected.message, found.message);
    text_free(&text);
}

#define POD_WITH(identity, mounts, volumes)                                                       \
    "{\"kind\":\"Pod\",\"metadata\":{" identity "},\"spec\":{\"containers\":[{\"volumeMounts\":[" \
    "{\"name\":\"data\"}" mounts "]}],\"volumes\":[" volumes "{\"name\":\"data\"}]}}"
#define POD_WITH_TOKEN(identity)                            \
    POD_WITH(identity, ",{\"name\":\"kube-api-access-x\"}", \
             "{\"name\":\"kube-api-access-x\",\"projected\":{}},")

START_TEST(only_a_dumped_pod_loses_its_token)
{
    struct text json = {0};

    value_write_json(
        read_as_dump(POD_WITH_TOKEN("\"uid\":\"1\"") POD_WITH_TOKEN(""), &(struct error){0}),
        &json);
    ck_assert_str_eq(json.items, "[" POD_WITH("\"uid\":\"1\"", "", "") "," POD_WITH_TOKEN("") "]");
    text_free(&json);
}

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_loop_test(tests, every_object_has_its_values_and_its_line, 0, SEEDS);
    tcase_add_loop_test(tests, a_fault_among_repeats_has_its_line_and_cause, 0, SEEDS / 2);
    tcase_add_test(tests, only_a_dumped_pod_loses_its_token);
}
