#include "sim/formats/document.h"

#include <stdio.h>

#include "tests/support/scratch.h"

static struct arena arena;

/* The documents as JSON, or the error. */
static const char *parsed_bytes(const char *file, const char *bytes, size_t size)
{
    struct error error = {0};
    struct text result = {0};
    const struct value *documents = document_parse(&arena, file, bytes, size, &error);

    if (documents)
        value_write_json(documents, &result);
    else
        text_append(&result, error.message);

    const char *copy = arena_copy_string(&arena, result.items, result.count);

    text_free(&result);
    return copy;
}

static const char *parsed(const char *text)
{
    return parsed_bytes("f", text, strlen(text));
}

static const struct {
    const char *text;
    const char *json;
} readable[] = {
    {"[same-head-1-same-tail, same-head-2-same-tail, abababab, ababababab]",
     "[[\"same-head-1-same-tail\",\"same-head-2-same-tail\",\"abababab\",\"ababababab\"]]"},
    {"", "[]"},
    {"'<<': 1", "[{\"<<\":1}]"},
    {"# nothing\n---\n---\na: 1\n---\nb: 2\n...\n", "[{\"a\":1},{\"b\":2}]"},
    {"\xEF\xBB\xBF"
     "a: 1\r\nb: |\r\n  x\r\n",
     "[{\"a\":1,\"b\":\"x\\n\"}]"},
    {"[yes, Off, n, 'yes', ~, null, '', !!str 1]",
     "[[true,false,false,\"yes\",null,null,\"\",\"1\"]]"},
    {"[010, 0x10, 0o10, 0b10, 1_000, +1, .5, 1e3, 09]", "[[8,16,8,2,1000,1,0.5,1000,9]]"},
    {"[1:30, 100m, 1.2.3, .inf, -]", "[[\"1:30\",\"100m\",\"1.2.3\",\".inf\",\"-\"]]"},
    {"{y: 1, 2: 3, null: 4}", "[{\"y\":1,\"2\":3,\"null\":4}]"},
    {"a: &x [1]\nb: *x\nc: &x k\n*x : 2", "[{\"a\":[1],\"b\":[1],\"c\":\"k\",\"k\":2}]"},
    {"- &a {p: 1, q: 1}\n- &b {q: 2, r: 2}\n- {p: 3, <<: [*a, *b]}",
     "[[{\"p\":1,\"q\":1},{\"q\":2,\"r\":2},{\"p\":3,\"q\":1,\"r\":2}]]"},
    {"{\"a\":1}{\"a\":2}\n\n[3] 4", "[{\"a\":1},{\"a\":2},[3],4]"},
    {"{\n\t\"a\": \"\\ud83d\\ude00\\/\"\n}", "[{\"a\":\"\xF0\x9F\x98\x80/\"}]"},
    {"{\"a\": 1, b: [2,]}", "[{\"a\":1,\"b\":[2]}]"},
    {"{\"a\": 1}\n---\n{\"a\": 2}", "[{\"a\":1},{\"a\":2}]"},
};

START_TEST(reads_what_kubectl_reads)
{
    ck_assert_str_eq(parsed(readable[_i].text), readable[_i].json);
}

static const struct {
    const char *text;
    const char *message;
} refused[] = {
    {"a: 1\nb: 2\na: 3", "f:3: the key \"a\" is written twice (first on line 1)"},
    {"kind: Pod\nkind: Node", "is a --- missing?"},
    {"{\"a\": 1,\n\"a\": 2}", "f:2: the key \"a\" is written twice"},
    {"a:\n\tb: 1", "f:2: bad YAML: found character that cannot start any token (indent with"},
    {"a: 1\nb: \xFF", "f:2: bad YAML: invalid leading UTF-8 octet"},
    {"```yaml\na: 1\n```", "remove the ``` lines"},
    {"a:\u00A0x\nb: 1", "replace the no-break space"},
    {"{\n// why\n\"a\": 1}", "JSON has no comments"},
    {"a: &x [*x]", "f:1: the alias *x has no finished anchor"},
    {"a: {<<: 3}", "f:1: << needs a map"},
    {"a: {{ .Values.x }}", "unfilled {{ template }}"},
    {"{\"a\": 1,\n\"b\": [1,\n", "f:3: bad JSON: the input ends in the middle of a value"},
    {"{\"a\": 1\n\"b\": 2}", "f:2: bad JSON: after key and value"},
};

START_TEST(names_the_line_and_the_cause)
{
    assert_contains(parsed(refused[_i].text), refused[_i].message);
}

START_TEST(a_file_named_as_json_must_be_json)
{
    const char *text = "{\"a\": 1,\n}";

    assert_contains(parsed_bytes("f.json", text, strlen(text)), "remove the comma");
}

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    const char *bytes;
    size_t size;
} encoded[] = {
    {BYTES("\xEF\xBB\xBF"
           "a: \xC3\xA9")},
    {BYTES("\xFF\xFE"
           "a\0:\0 \0\xE9\0")},
    {BYTES("\xFE\xFF\0a\0:\0 \0\xE9")},
    {BYTES("a\0:\0 \0\xE9\0")},
    {BYTES("\0a\0:\0 \0\xE9")},
    {BYTES("\xFF\xFE\0\0a\0\0\0:\0\0\0 \0\0\0\xE9\0\0\0")},
    {BYTES("a: \xE9\r\n")},
    {BYTES("a: \xE9")},
    {BYTES(
        "# "
        "\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\xC3\xA9\n"
        "a: \xE9\n")},
};

static const struct value *loaded(const char *bytes, size_t size, struct error *error)
{
    FILE *file = fopen("f", "wb");

    ck_assert(file && fwrite(bytes, size, 1, file) == 1 && fclose(file) == 0);
    return document_only(document_load(&arena, "f", (struct origin){0}, NULL, error), error);
}

START_TEST(reads_each_encoding_with_or_without_a_mark)
{
    const struct value *root = loaded(encoded[_i].bytes, encoded[_i].size, &(struct error){0});

    ck_assert_str_eq(value_text(value_get(root, "a"), ""), "\xC3\xA9");
}
END_TEST

START_TEST(half_a_character_is_refused)
{
    struct error error = {0};

    loaded(encoded[1].bytes, encoded[1].size - 1, &error);
    assert_contains(error.message, "begins as UTF-16");
}
END_TEST

START_TEST(a_nul_in_a_string_is_replaced)
{
    ck_assert_str_eq(parsed("[\"x\\u0000y\"]"), "[[\"x\uFFFDy\"]]");
}
END_TEST

START_TEST(a_member_has_the_line_of_its_key)
{
    static const char *const texts[] = {"a: 1\n\nb:\n  c:\n  - 1\n  - 2\n",
                                        "{\"a\": 1,\n\n\"b\":\n{\"c\": [\n1,\n2]}}"};
    const struct value *root =
        document_parse(&arena, "f", texts[_i], strlen(texts[_i]), &(struct error){0})->items;

    ck_assert_int_eq(value_get(root, "b")->line, 3);
    ck_assert_int_eq(value_at(root, "b.c")->line, 4);
    ck_assert_int_eq(value_at(root, "b.c")->items[1].line, 6);
}

START_TEST(limits_nesting_and_aliases)
{
    struct text text = {0};

    for (int i = 0; i < DEEPEST_NESTING; i++)
        text_append(&text, "[");
    assert_contains(parsed(text.items), "nested more than 99 levels");
    text_append(&text, "]");
    assert_contains(parsed_bytes("f.json", text.items, text.count), "nested more than 99 levels");

    text_clear(&text);
    text_append(&text, "- &a0 x\n");
    for (int i = 1; i < 40; i++)
        text_printf(&text, "- &a%d [*a%d, *a%d]\n", i, i - 1, i - 1);
    assert_contains(parsed(text.items), "expand to more than 256 MiB");

    text_clear(&text);
    text_append(&text, "- &a0 x\n");
    for (int i = 1; i <= DEEPEST_NESTING; i++)
        text_printf(&text, "- &a%d [*a%d]\n", i, i - 1);
    assert_contains(parsed(text.items), "nested too deeply once it is expanded");
    text_free(&text);
}

START_TEST(finds_a_repeated_key_in_a_large_map)
{
    struct text text = {0};

    for (int i = 0; i < 100; i++)
        text_printf(&text, "k%d: 1\n", i);
    text_append(&text, "k3: 2\n");
    assert_contains(parsed(text.items), "f:101: the key \"k3\" is written twice (first on line 4)");
    text_free(&text);
}

struct feed {
    const char *rest;
    size_t piece;
};

static ssize_t read_piece(void *context, char *buffer, size_t size, struct error *error)
{
    struct feed *feed = context;
    size_t length = strnlen(feed->rest, MIN(size, feed->piece));

    (void)error;
    memcpy(buffer, feed->rest, length);
    feed->rest += length;
    return (ssize_t)length;
}

START_TEST(a_stream_is_the_same_in_pieces_of_any_size)
{
    struct feed feed = {
        "{\"a\": 12}\n{\n\"b\": \"two\"}[true] 345\n{\"c\": oops}\n{\"d\": 1}\n{\"e\":",
        (size_t)_i};
    struct json_stream *stream = json_stream_open("f", read_piece, &feed);
    struct text seen = {0};

    while (!json_stream_was_cut_short(stream)) {
        struct error error = {0};
        const struct value *value = json_stream_next(stream, &error);

        ck_assert(value || error_is_set(&error));
        if (value) {
            text_printf(&seen, " %d:", (int)value->line);
            value_write_json(value, &seen);
        } else {
            text_printf(&seen, " %.3s", error.message);
            json_stream_skip_line(stream);
        }
    }
    ck_assert_str_eq(seen.items,
                     " 1:{\"a\":12} 2:{\"b\":\"two\"} 3:[true] 3:345 f:4 5:{\"d\":1} f:6");
    ck_assert_ptr_null(json_stream_next(stream, &(struct error){0}));
    json_stream_close(stream);
    text_free(&seen);
}

START_TEST(a_file_has_the_digest_that_xxh128sum_prints)
{
    struct digest digest;
    struct error error = {0};

    write_file("empty.yaml", "");
    ck_assert_ptr_nonnull(document_load(&arena, "empty.yaml", (struct origin){0}, &digest, &error));
    ck_assert_str_eq(digest.text, "99aa06d3014798d86001c324468d497f");
    ck_assert_ptr_null(document_load(&arena, "gone.yaml", (struct origin){"s", 2}, NULL, &error));
    ck_assert_str_eq(error.message, "s:2: cannot read gone.yaml: No such file or directory");
}

START_TEST(a_compressed_file_is_read_in_place)
{
    static const char gzip[] = "\x1F\x8B\x08\x00\x00\x00\x00\x00\x02\x03\x4B\xB4\x52\x48\x02\x00"
                               "\xEA\x0B\x1A\xBD\x04\x00\x00\x00";

    ck_assert_str_eq(value_text(value_get(loaded(BYTES(gzip), &(struct error){0}), "a"), ""), "b");
}

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, reads_what_kubectl_reads, 0, COUNT_OF(readable));
    tcase_add_loop_test(tests, names_the_line_and_the_cause, 0, COUNT_OF(refused));
    tcase_add_loop_test(tests, reads_each_encoding_with_or_without_a_mark, 0, COUNT_OF(encoded));
    tcase_add_test(tests, half_a_character_is_refused);
    tcase_add_test(tests, a_nul_in_a_string_is_replaced);
    tcase_add_loop_test(tests, a_member_has_the_line_of_its_key, 0, 2);
    tcase_add_test(tests, a_file_named_as_json_must_be_json);
    tcase_add_test(tests, limits_nesting_and_aliases);
    tcase_add_test(tests, a_compressed_file_is_read_in_place);
    tcase_add_test(tests, finds_a_repeated_key_in_a_large_map);
    tcase_add_loop_test(tests, a_stream_is_the_same_in_pieces_of_any_size, 1, 20);
    tcase_add_test(tests, a_file_has_the_digest_that_xxh128sum_prints);
}
