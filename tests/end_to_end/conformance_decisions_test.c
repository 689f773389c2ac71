/* `schedsim explain` against decisions of the real kube-scheduler, as `kubelab check-decisions`. */
#include <string.h>

#include "sim/formats/document.h"
#include "tests/support/conformance.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

static struct conformance_cases cases;

struct comparison {
    const struct value *expected;
    const struct value *actual;
    struct text differences;
};

struct name_set {
    VECTOR_OF(const char *);
};

static void compare_member(struct comparison *comparison, const char *path)
{
    conformance_compare(&comparison->differences, path,
                        value_text(value_at(comparison->expected, path), "null"),
                        value_text(value_at(comparison->actual, path), "null"));
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static struct name_set names_in(const struct value *list)
{
    struct name_set names = {0};

    for (size_t i = 0; list && i < list->count; i++)
        vector_push(&names, value_text(&list->items[i], ""));
    return names;
}

/* Frees the set. */
static struct text sorted_and_joined(struct name_set names)
{
    struct text joined = {0};

    vector_sort(&names, compare_strings);
    FOR_EACH (name, names)
        text_printf(&joined, "%s%s", joined.count ? ", " : "", *name);
    vector_free(&names);
    return joined;
}

static void compare_sets(struct comparison *comparison, const char *subject,
                         struct name_set expected, struct name_set actual)
{
    struct text wanted = sorted_and_joined(expected);
    struct text given = sorted_and_joined(actual);

    conformance_compare(&comparison->differences, subject, text_string(&wanted),
                        text_string(&given));
    text_free(&wanted);
    text_free(&given);
}

/* A plugin that one side leaves out scores 0 there. */
static void compare_scores(struct comparison *comparison, const struct value *node)
{
    const struct value *wanted = value_get(value_get(comparison->expected, "scores"), node->key);
    const struct value *given = value_get(node, "scores");
    const struct value *sides[] = {wanted, given};
    struct text subject = {0};

    if (!wanted)
        return;
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        for (size_t i = 0; sides[side] && i < sides[side]->count; i++) {
            const char *plugin = sides[side]->items[i].key;

            if (sides[side] == given && value_get(wanted, plugin))
                continue;
            text_clear(&subject);
            text_printf(&subject, "%s %s", node->key, plugin);
            conformance_compare(&comparison->differences, text_string(&subject),
                                value_text(value_get(wanted, plugin), "0"),
                                value_text(value_get(given, plugin), "0"));
        }
    }
    text_free(&subject);
    conformance_compare(
        &comparison->differences, node->key,
        value_text(value_get(value_get(comparison->expected, "totals"), node->key), "null"),
        value_text(value_get(node, "total"), "null"));
}

static void compare_nodes(struct comparison *comparison)
{
    const struct value *nodes = value_get(comparison->actual, "nodes");
    struct name_set feasible = {0};

    ck_assert_ptr_nonnull(nodes);
    FOR_EACH (node, *nodes) {
        if (strcmp(value_text(value_get(node, "feasible"), ""), "true") == 0) {
            vector_push(&feasible, node->key);
            compare_scores(comparison, node);
        }
    }
    compare_sets(comparison, "feasible", names_in(value_get(comparison->expected, "feasible")),
                 feasible);
}

static void compare_choice(struct comparison *comparison)
{
    const struct value *best = value_get(comparison->expected, "best");
    const char *chosen = value_text(value_get(comparison->actual, "node"), "null");

    if (!best)
        return;
    FOR_EACH (node, *best) {
        if (strcmp(value_text(node, ""), chosen) == 0)
            return;
    }
    text_printf(&comparison->differences, "\n  node: %s does not have the top total", chosen);
}

static void compare_messages(struct comparison *comparison)
{
    const char *filter_part = value_text(value_get(comparison->expected, "filterMessage"), NULL);
    char *message = memory_copy_string(value_text(value_get(comparison->actual, "message"), ""));
    char *preemption_part = strstr(message, " preemption: ");

    if (value_get(comparison->expected, "message"))
        compare_member(comparison, "message");
    if (preemption_part)
        *preemption_part = '\0';
    if (filter_part)
        conformance_compare(&comparison->differences, "filterMessage", filter_part, message);
    free(message);
}

/* A null `preemption` is a finding, and an absent one is none. */
static void compare_preemption(struct comparison *comparison)
{
    FOR_EACH (member, *comparison->expected) {
        if (strcmp(member->key, "preemption") != 0)
            continue;
        compare_member(comparison, "preemption.node");
        compare_sets(comparison, "victims", names_in(value_get(member, "victims")),
                     names_in(value_at(comparison->actual, "preemption.victims")));
    }
}

/* They are known for the node that the real scheduler chose. */
static void compare_devices(struct comparison *comparison)
{
    const char *chosen = value_text(value_get(comparison->actual, "node"), "");
    const struct value *wanted = value_get(value_get(comparison->expected, "devices"), chosen);
    struct value given = value_items(value_get(comparison->actual, "devices"));
    size_t found = 0;

    if (!wanted)
        return;
    FOR_EACH (pair, *wanted) {
        FOR_EACH (item, given) {
            const char *request =
                value_get(item, "claim") ? value_text(value_get(item, "request"), "") : "extended";

            found += strcmp(request, pair->items[0].text) == 0 &&
                     strcmp(value_text(value_get(item, "device"), ""), pair->items[1].text) == 0;
        }
    }
    if (found != wanted->count || found != given.count)
        text_printf(&comparison->differences,
                    "\n  devices: %zu of the %u given are among the %u recorded", found,
                    given.count, wanted->count);
}

START_TEST(decides_as_kube_scheduler_did)
{
    const struct conformance_case *recorded = &cases.items[_i];
    const char *pod = value_text(value_get(recorded->expected, "pod"), "");
    struct program_result result =
        program_run(NAMES("explain", recorded->scenario, "--pod", pod, "--json"));
    struct comparison comparison = {.expected = recorded->expected};
    struct arena arena = {0};
    struct error error = {0};

    ck_assert_msg(result.status == 0, "%s: exit status %d: %.300s", recorded->scenario,
                  result.status, text_string(&result.err));
    comparison.actual = document_only(
        document_parse(&arena, "output", text_string(&result.out), result.out.count, &error),
        &error);
    ck_assert_msg(comparison.actual, "%s: %s", recorded->scenario, error.message);
    compare_member(&comparison, "pod");
    compare_member(&comparison, "result");
    if (value_get(recorded->expected, "feasible"))
        compare_nodes(&comparison);
    compare_devices(&comparison);
    compare_choice(&comparison);
    compare_messages(&comparison);
    compare_preemption(&comparison);
    conformance_assert_none(recorded->scenario, &comparison.differences);
    arena_free(&arena);
    program_result_free(&result);
}
END_TEST

void add_tests(TCase *tests)
{
    conformance_load(NAMES("placement", "preemption", "volumes", "late-binding", "nominations",
                           "selectors", "requests", "sampling", "devices", "releases"),
                     &cases);
    tcase_add_loop_test(tests, decides_as_kube_scheduler_did, 0, (int)cases.count);
}
