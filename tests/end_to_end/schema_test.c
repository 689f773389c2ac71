/* Keeps sim/scenario/schedsim.schema.json true to the readers. */
#include <glob.h>
#include <string.h>

#include "results/text/json_writer.h"
#include "tests/support/json_schema.h"
#include "tests/support/scratch.h"

#define EVERY_SECTION SOURCE_DIR "/tests/fixtures/every-section.yaml"
#define EXPERIMENT SOURCE_DIR "/scenarios/experiments/backoff.yaml"
/* So unlike any real word that a reader lists what it takes, and suggests nothing. */
#define NONSENSE "qqqqqqqqqqqq"

static struct arena arena;
static struct validator validator;

static void load_schema(void)
{
    validator = (struct validator){load_document(&arena, SCHEMA_PATH)};
}

static void free_documents(void)
{
    arena_free(&arena);
}

static void assert_valid(const struct value *document)
{
    struct error error = {0};

    ck_assert_msg(validator_accepts(&validator, document, &error), "%s", error.message);
}

static const char *const example_patterns[] = {
    SOURCE_DIR "/scenarios/*.yaml",           SOURCE_DIR "/scenarios/experiments/*.yaml",
    SOURCE_DIR "/scenarios/plugins/*.yaml",   SOURCE_DIR "/sim/cli/templates/scenario.yaml",
    SOURCE_DIR "/tests/conformance/*/*.yaml",
};

START_TEST(every_example_is_valid)
{
    glob_t found;

    ck_assert_int_eq(glob(example_patterns[_i], 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_valid(load_document(&arena, found.gl_pathv[i]));
    globfree(&found);
}
END_TEST

static const char *const mistakes[] = {
    "{sed: 1}",
    "{seed: -1}",
    "{seed: 1.5}",
    "{until: soon}",
    "{kind: Pod}",
    "{scheduler: {requeue: never}}",
    "{scheduler: {queue: {flush: true}}}",
    "{scheduler: {config: {percentageOfNodesToScore: 101}}}",
    "{events: [{at: 1s}]}",
    "{events: [{evict: {name: p}}]}",
    "{events: [{at: 1s, evict: {name: p}, with: {}}]}",
    "{generate: {pods: {p: {count: 1, requests: {cpu: {type: uniform, mean: 1}}}}}}",
    "{kind: Experiment, seeds: 2}",
};

START_TEST(both_refuse_a_mistake)
{
    write_file("mistake.yaml", mistakes[_i]);
    ck_assert(
        !validator_accepts(&validator, load_document(&arena, "mistake.yaml"), &(struct error){0}));
    ck_assert_int_eq(SCHEDSIM("run", "mistake.yaml").status, EXIT_BAD_INPUT);
}
END_TEST

/* Writes `value` as JSON, but gives `target` an unknown key or, if it is a scalar, word. */
static void write_spoilt(const struct value *value, const struct value *target, struct text *out)
{
    bool is_map = value->type == VALUE_MAP;

    if (!is_map && value->type != VALUE_LIST) {
        if (value == target)
            text_append_json(out, NONSENSE);
        else
            value_write_json(value, out);
        return;
    }
    text_append(out, is_map ? "{" : "[");
    if (value == target)
        text_append(out, value->count ? "\"" NONSENSE "\": 1, " : "\"" NONSENSE "\": 1");
    FOR_EACH (item, *value) {
        text_append(out, item == value->items ? "" : ", ");
        if (is_map)
            text_printf(out, "\"%s\": ", item->key);
        write_spoilt(item, target, out);
    }
    text_append(out, is_map ? "}" : "]");
}

/* The keys of a closed map, or the words of a choice; NULL for any other part of the schema. */
static const struct value *words_of(const struct value *schema)
{
    const struct value *others = value_get(schema, "additionalProperties");

    return value_is_scalar(others) ? value_get(schema, "properties") : value_get(schema, "enum");
}

/* `refusal` ends with `the keys are a, b` or `one of a, b, not ...`. */
static void assert_same_words(const struct value *words, const char *refusal)
{
    const char *lead = words->type == VALUE_MAP ? "the keys are " : "one of ";
    const char *start = strstr(refusal, lead);
    struct text listed = {0};
    size_t expected_length = strlen(",");

    ck_assert_msg(start, "line %d of the schema: no list in: %s", (int)words->line, refusal);
    start += strlen(lead);

    const char *end = strstr(start, ", not ") ? strstr(start, ", not ") : strchr(start, '\n');

    text_printf(&listed, ", %.*s,", (int)(end - start), start);
    FOR_EACH (word, *words) {
        struct text wanted = {0};

        /* YAML 1.1 reads a bare `off` as false. */
        if (word->type == VALUE_BOOLEAN)
            continue;
        text_printf(&wanted, " %s,", word->key ? word->key : word->text);
        ck_assert_msg(strstr(listed.items, wanted.items), "line %d of the schema has%s unlike %s",
                      (int)word->line, wanted.items, refusal);
        expected_length += wanted.count;
        text_free(&wanted);
    }
    ck_assert_msg(listed.count == expected_length, "line %d of the schema lacks a word of: %s",
                  (int)words->line, refusal);
    text_free(&listed);
}

struct trial {
    const struct value *document;
    VECTOR(const struct value *) compared; /* parts of the schema */
};

static bool was_compared(const struct trial *trial, const struct value *schema)
{
    FOR_EACH (compared, trial->compared) {
        if (*compared == schema)
            return true;
    }
    return false;
}

static void compare_with_reader(void *context, const struct value *schema,
                                const struct value *value)
{
    struct trial *trial = context;
    struct text spoilt = {0};

    if (!words_of(schema) || was_compared(trial, schema))
        return;
    write_spoilt(trial->document, value, &spoilt);
    write_file("spoilt.json", spoilt.items);
    text_free(&spoilt);
    assert_same_words(words_of(schema), SCHEDSIM("validate", "spoilt.json").err);
    vector_push(&trial->compared, schema);
}

static void assert_all_compared(const struct trial *trial, const struct value *schema)
{
    if (words_of(schema))
        ck_assert_msg(was_compared(trial, schema), "%s has nothing for line %d of the schema",
                      EVERY_SECTION, (int)schema->line);
    FOR_EACH (part, value_items(schema))
        assert_all_compared(trial, part);
}

START_TEST(keys_and_choices_are_those_of_the_readers)
{
    struct trial trial = {0};

    write_file("pods.csv", "arrival,cpu\n0,1\n");
    copy_file(EVERY_SECTION, "scenario.yaml");
    SCHEDSIM_OK("validate", "scenario.yaml");
    validator.visit = compare_with_reader;
    validator.context = &trial;
    trial.document = load_document(&arena, EVERY_SECTION);
    assert_valid(trial.document);
    trial.document = load_document(&arena, EXPERIMENT);
    assert_valid(trial.document);
    assert_all_compared(&trial, validator.root);
    vector_free(&trial.compared);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_checked_fixture(tests, load_schema, free_documents);
    tcase_add_loop_test(tests, every_example_is_valid, 0, COUNT_OF(example_patterns));
    tcase_add_loop_test(tests, both_refuse_a_mistake, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, keys_and_choices_are_those_of_the_readers);
}
