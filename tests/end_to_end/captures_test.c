/* The forms in which people have a cluster. Each holds a node, a placed pod and a pending one. */
#include <sys/stat.h>

#include "tests/support/scratch.h"

#define DB "schedsim.db"
#define PLACEMENTS "SELECT name, node FROM pods ORDER BY name"
#define NODE_BODY                                                                                \
    "\"metadata\": {\"name\": \"n1\", \"uid\": \"1\"}, \"status\": {\"allocatable\": {\"cpu\": " \
    "\"4\", \"pods\": \"9\"}}"
#define POD_BODY(name, spec)                                                          \
    "\"metadata\": {\"name\": \"" name "\", \"uid\": \"" name "\"}, \"spec\": {" spec \
    "\"containers\": "                                                                \
    "[{\"name\": \"c\"}]}"
#define API_BODY POD_BODY("api", "\"nodeName\": \"n1\", ")
#define WEB_BODY POD_BODY("web", "")
#define OBJECT(kind, body) "{\"apiVersion\": \"v1\", \"kind\": \"" kind "\", " body "}\n"
#define JSON_LIST(kind, body) OBJECT(kind "List", "\"items\": [{" body "}]")
#define YAML_LIST(kind, body) \
    "apiVersion: v1\nitems:\n- {" body "}\nkind: " kind "List\nmetadata: {}\n"
#define LOG                                                     \
    "==== START logs for container c of pod default/api ====\n" \
    "{\"kind\": \"Pod\", \"metadata\": { \xFF\x81\n---\n"       \
    "no line end==== END logs for container c of pod default/api ====\n"

enum { MOST_FILES = 6 };

static const struct {
    const char *path;
    const char *content;
} captures[][MOST_FILES] = {
    {{"in",
      JSON_LIST("Node", NODE_BODY) JSON_LIST("Pod", API_BODY) LOG JSON_LIST("Pod", WEB_BODY)}},
    {{"in", YAML_LIST("Node", NODE_BODY) "---\n" YAML_LIST("Pod", API_BODY) LOG
      "---\n" YAML_LIST("Pod", WEB_BODY)}},
    /* cluster-info dump --output-directory */
    {{"in/nodes.json", JSON_LIST("Node", NODE_BODY)},
     {"in/default/pods.json", JSON_LIST("Pod", API_BODY "}, {" WEB_BODY)},
     {"in/default/events.json", JSON_LIST("Event", "\"metadata\": {\"name\": \"e\"}")},
     {"in/default/api/logs.txt", LOG}},
    /* A support bundle of the older sort, without kinds. */
    {{"in/cluster-resources/nodes.json", "[{" NODE_BODY "}]"},
     {"in/cluster-resources/pods/default.json", "[{" API_BODY "}, {" WEB_BODY "}]"},
     {"in/cluster-resources/pods-errors.json", "{\"vault\": \"pods is forbidden\"}"},
     {"in/cluster-resources/pods/logs/default/api/c.log", "name,arrival,duration,cpu\nx,0,1,1\n"},
     {"in/cluster-resources/custom-resources/caches/default.yaml",
      "- {apiVersion: a.io/v1, kind: Cache, metadata: {name: ***HIDDEN***}}"}},
    /* must-gather */
    {{"in/cluster-scoped-resources/core/nodes/n1.yaml", "---\n" OBJECT("Node", NODE_BODY)},
     {"in/namespaces/default/core/pods.yaml", "---\n" YAML_LIST("Pod", API_BODY "}\n- {" WEB_BODY)},
     {"in/namespaces/default/pods/api/api.yaml", "---\n" OBJECT("Pod", API_BODY)},
     {"in/event-filter.html", "<html>\n<p>a: b: " OBJECT("Pod", WEB_BODY)}},
    /* Velero */
    {{"in/metadata/version", "1.1.0"},
     {"in/resources/nodes/cluster/n1.json", OBJECT("Node", NODE_BODY)},
     {"in/resources/pods/namespaces/default/api.json", OBJECT("Pod", API_BODY)},
     {"in/resources/pods/namespaces/default/web.json", OBJECT("Pod", WEB_BODY)},
     {"in/resources/pods/v1-preferredversion/namespaces/default/web.json",
      OBJECT("Pod", WEB_BODY)}},
    /* helm template */
    {{"in", "---\n# Source: a/empty.yaml\n---\n" OBJECT("Node", NODE_BODY) "---\n" OBJECT(
                "Pod", API_BODY) "---\n"
                                 "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n"
                                 "  labels: {app: web, app: web}\nspec: {containers: [{name: c}]}\n"
                                 "---\nkind: Pod\n"
                                 "metadata: {name: check, annotations: {helm.sh/hook: test}}\n"}},
    /* The same for a chart from a registry. */
    {{"in",
      "Pulled: example.com/charts/a:1.0.0\nDigest: sha256:0\n---\n" OBJECT(
          "Node",
          NODE_BODY) "---\n" OBJECT("Pod",
                                    API_BODY) "---\n" OBJECT("Pod",
                                                             WEB_BODY) "---\nkind: Pod\nmetadata: "
                                                                       "{name: clean, annotations: "
                                                                       "{helm.sh/hook: "
                                                                       "'pre-delete,post-rollback'}"
                                                                       "}\n"}},
    /* A controller's log that quotes an object. */
    {{"in/all.json", JSON_LIST("Node", NODE_BODY) JSON_LIST("Pod", API_BODY "}, {" WEB_BODY)},
     {"in/operator.log", "{\"msg\": \"saw\", \"object\": {\"kind\": \"Pod\", \"metadata\": "
                         "{\"resourceVersion\": \"1\"}}}\npanic: {\n"}},
};

static void write_with_folders(const char *path, const char *content)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char *folder = strndup(path, (size_t)(slash - path));

        mkdir(folder, S_IRWXU);
        free(folder);
    }
    write_file(path, content);
}

START_TEST(a_capture_is_read_as_an_operand_packed_and_in_a_scenario)
{
    for (size_t i = 0; i < MOST_FILES && captures[_i][i].path; i++)
        write_with_folders(captures[_i][i].path, captures[_i][i].content);
    write_file("scenario.yaml", "objects: [in]");
    output_of_success(outcome_of(shell_start("tar czf in.tar.gz in")));
    for (const char *const *path = NAMES("in", "in.tar.gz", "scenario.yaml"); *path; path++) {
        const char *summary = SCHEDSIM_OK("run", *path);

        ck_assert_msg(!strstr(summary, "warning"), "%s", summary);
        assert_rows(DB, PLACEMENTS, "api|n1\nweb|n1");
        remove(DB);
    }
    assert_contains(SCHEDSIM_OK("explain", "in", "--pod", "web"), "scheduled on n1");
}
END_TEST

static const char *const cut_short[] = {
    "apiVersion: v1\nitems:\n- " OBJECT("Node", NODE_BODY),
    "apiVersion: v1\nitems:\n- " OBJECT("Node", NODE_BODY) "kind: Li",
    JSON_LIST("Node", NODE_BODY) "{\"kind\": \"PodList\", \"items\": [{" API_BODY "},",
    JSON_LIST("Node", NODE_BODY) "==== START logs for container c of pod default/api ====\n",
};

START_TEST(a_capture_that_was_cut_short_is_refused)
{
    write_with_folders("folder/in.yaml", cut_short[_i]);
    write_file("scenario.yaml", "objects: [folder/in.yaml]");
    for (const char *const *path = NAMES("folder/in.yaml", "folder", "scenario.yaml"); *path;
         path++) {
        struct outcome outcome = SCHEDSIM("run", *path);

        ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
        assert_contains(outcome.err, "folder/in.yaml:");
    }
}
END_TEST

/* Large enough for several blocks of the sieve, and for its thread. */
START_TEST(a_fault_after_skipped_text_has_its_line)
{
    enum { PODS = 3000 };
    static const char *const parts[][3] = {
        {"{\n  \"items\": [\n",
         "    {\"kind\": \"Pod\", \"metadata\": {\n      \"managedFields\": [\n        {\n"
         "        }\n      ],\n      \"generateName\": \"a\"}},\n",
         "    {\"kind\": \"Pod\", \"metadata\": {\"name\": \"a/b\"}}]}\n"},
        {"apiVersion: v1\nitems:\n",
         "- kind: Pod\n  metadata:\n    managedFields:\n    - fieldsV1:\n        f:spec: {}\n"
         "    generateName: a-prefix-of-some-length\n",
         "- {kind: Pod, metadata: {name: a/b}}\nkind: List\n"},
    };
    struct text text = {0};

    text_append(&text, parts[_i][0]);
    for (int i = 0; i < PODS; i++)
        text_append(&text, parts[_i][1]);
    text_append(&text, parts[_i][2]);
    write_file("in", text.items);
    assert_contains(SCHEDSIM("validate", "in").err, "in:18003: name must be");
    text_free(&text);
}
END_TEST

START_TEST(a_pipe_may_bring_a_capture_or_a_scenario)
{
    write_file("dump", captures[0][0].content);
    output_of_success(outcome_of(shell_start(SCHEDSIM_PROGRAM " run <(cat dump)")));
    output_of_success(
        outcome_of(shell_start(SCHEDSIM_PROGRAM " run <(echo \"objects: ['$PWD/dump']\")")));
    assert_rows(DB, "SELECT run_id, count(node) FROM pods GROUP BY 1", "1|2\n2|2");
}
END_TEST

START_TEST(a_file_that_starts_with_a_long_config_map_is_not_passed_over)
{
    enum { PAGE_BYTES = 200000 };
    struct text text = {0};

    text_printf(
        &text,
        "apiVersion: v1\ndata:\n  page: a%0*d\nkind: ConfigMap\nmetadata: {name: a}\n---\n%s",
        PAGE_BYTES, 0, OBJECT("Pod", WEB_BODY));
    write_with_folders("in/chart.yaml", text.items);
    write_file("in/nodes.json", JSON_LIST("Node", NODE_BODY));
    SCHEDSIM_OK("run", "in");
    assert_rows(DB, PLACEMENTS, "web|n1");
    text_free(&text);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, a_capture_is_read_as_an_operand_packed_and_in_a_scenario, 0,
                        COUNT_OF(captures));
    tcase_add_loop_test(tests, a_capture_that_was_cut_short_is_refused, 0, COUNT_OF(cut_short));
    tcase_add_loop_test(tests, a_fault_after_skipped_text_has_its_line, 0, 2);
    tcase_add_test(tests, a_pipe_may_bring_a_capture_or_a_scenario);
    tcase_add_test(tests, a_file_that_starts_with_a_long_config_map_is_not_passed_over);
}
