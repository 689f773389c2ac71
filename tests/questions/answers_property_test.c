/*
 * On random clusters, each answer equals what a plain run of the same events shows.
 * SCHEDSIM_QUESTION_SEEDS sets how many there are.
 */
#include <inttypes.h>

#include "core/base/random.h"
#include "sim/cluster/api/api_server.h"
#include "sim/formats/document.h"
#include "tests/support/answers.h"

enum {
    DEFAULT_SEEDS = 12,
    APPS = 5,
    ZONES = 3,
    MOST_NODES = 7,
    MOST_REPLICAS_WANTED = 5,
    SPARE_COPIES = 5,
    DECIMAL = 10
};

#define PICK(random, options) (options)[random_below(random, COUNT_OF(options))]

static void write_pod_spec(struct random *random, int app, bool may_preempt, struct text *out)
{
    static const char *const cpus[] = {"300m", "700m", "1", "1500m", "2500m"};

    text_printf(out, CONTAINERS("%s"), PICK(random, cpus));
    switch (random_below(random, 8)) {
    case 0:
        text_printf(out, ", " POD_TERM("podAntiAffinity", "app%d", HOST_KEY), app);
        break;
    case 1:
        text_printf(out, ", " SPREAD("app%d", ZONE_KEY), app);
        break;
    case 2:
        text_append(out, ", nodeSelector: {" ZONE_KEY ": z0}");
        break;
    case 3:
        text_append(out, ", tolerations: [{key: team, operator: Exists}]");
        break;
    case 4:
        text_append(out, may_preempt ? ", priorityClassName: high" : "");
        break;
    default:
        break;
    }
}

struct random_cluster {
    struct random random;
    int nodes;
    int replicas[APPS];
};

static struct random_cluster write_random_cluster(uint64_t seed)
{
    static const char *const sizes[] = {"2", "4", "6"};
    static const char *const kinds[] = {"Deployment", "Deployment", "StatefulSet"};
    struct random_cluster cluster = {random_stream(seed, "questions")};
    struct random *random = &cluster.random;
    struct text objects = {0};
    struct text spec = {0};

    cluster.nodes = 2 + (int)random_below(random, MOST_NODES - 1);
    text_append(&objects, HIGH_CLASS);
    for (int i = 0; i < cluster.nodes; i++) {
        bool tainted = !random_below(random, MOST_NODES);

        text_printf(&objects, ZONAL_NODE("n%d", "z%d", "%s", "%s"), i, i, i % ZONES,
                    tainted ? "taints: [{key: team, effect: NoSchedule}]" : "",
                    PICK(random, sizes));
    }
    for (int app = 0; app < APPS; app++) {
        cluster.replicas[app] = 1 + (int)random_below(random, MOST_REPLICAS_WANTED);
        text_clear(&spec);
        write_pod_spec(random, app, true, &spec);
        text_printf(
            &objects,
            "- {apiVersion: apps/v1, kind: %s, metadata: {name: app%d}, spec: {replicas: %d, "
            "selector: {matchLabels: {app: app%d}}, template: {metadata: {labels: "
            "{app: app%d}}, spec: {%s}}}}\n",
            PICK(random, kinds), app, cluster.replicas[app], app, app, text_string(&spec));
    }
    write_cluster(text_string(&objects));
    text_free(&objects);
    text_free(&spec);
    return cluster;
}

static struct story *play_lines(struct arena *arena, struct text *events)
{
    const struct value *list =
        document_parse_value(arena, "events", text_string(events), &(struct error){0});

    text_free(events);
    return play_cluster_with(list);
}

START_TEST(each_fix_places_the_pods_that_it_claims)
{
    struct arena arena = {0};
    int64_t diagnosed = 0;

    write_random_cluster((uint64_t)_i);

    const struct value *groups = value_get(ANSWER(&arena, "diagnose", CLUSTER), "pending");
    struct story *plain = story_play_with((struct story_options){.path = CLUSTER});

    FOR_EACH (group, *groups) {
        diagnosed += value_get(group, "pods")->count;
        FOR_EACH (fix, *value_get(group, "fixes")) {
            struct story *fixed = play_cluster_with(value_get(fix, "events"));

            ck_assert_int_gt(number_at(fix, "places"), 0);
            ck_assert_int_eq(story_count_pending(plain) - story_count_pending(fixed),
                             number_at(fix, "places"));
            story_free(fixed);
        }
    }
    ck_assert_int_eq(diagnosed, story_count_pending(plain));
    story_free(plain);
    arena_free(&arena);
}
END_TEST

START_TEST(as_many_copies_fit_as_a_run_binds)
{
    struct random_cluster cluster = write_random_cluster((uint64_t)_i);
    const char *manifest = "{apiVersion: v1, kind: Pod, metadata: {labels: {app: app9}, name: copy";
    struct arena arena = {0};
    struct text spec = {0};
    struct text text = {0};
    int64_t bound = 0;

    write_pod_spec(&cluster.random, 9, false, &spec);
    text_printf(&text, "%s}, spec: {%s}}", manifest, text_string(&spec));
    write_file("pod.yaml", text_string(&text));

    const struct value *answer = ANSWER(&arena, "capacity", CLUSTER, "--of", "pod.yaml");

    text_clear(&text);
    for (int64_t i = 0; i < number_at(answer, "fits") + SPARE_COPIES; i++)
        text_printf(&text, "- {at: 1h, create: %s%" PRId64 "}, spec: {%s}}}\n", manifest, i,
                    text_string(&spec));

    struct story *story = play_lines(&arena, &text);

    for (size_t i = 0; i < story_count_pods(story, "copy"); i++)
        bound += story_nth_pod(story, "copy", i)->bound_ns != NEVER;
    ck_assert_int_eq(bound, number_at(answer, "fits"));
    story_free(story);
    text_free(&spec);
    arena_free(&arena);
}
END_TEST

static int ready_at(const struct story *story, int app, int64_t at_ns)
{
    int ready = 0;

    FOR_EACH (pod, story->pods) {
        ready += (*pod)->name[strlen("app")] == '0' + app && (*pod)->ready_ns <= at_ns &&
                 MIN((*pod)->terminating_ns, (*pod)->gone_ns) > at_ns;
    }
    return ready;
}

static bool goes_down(const struct story *story, int app, int64_t from_ns)
{
    FOR_EACH (pod, story->pods) {
        int64_t at_ns = MIN((*pod)->terminating_ns, (*pod)->gone_ns);

        if (at_ns >= from_ns && at_ns != NEVER && !ready_at(story, app, at_ns))
            return true;
    }
    return false;
}

static void list_findings_of_run(const struct random_cluster *cluster, const struct story *story,
                                 int zone, int64_t at_ns, struct text *findings)
{
    for (int app = 0; app < APPS; app++) {
        int before = ready_at(story, app, at_ns - 1);

        if (before && cluster->replicas[app] > 1 && goes_down(story, app, at_ns))
            text_printf(findings, "z%d app%d down;", zone, app);
        if (ready_at(story, app, NEVER - 1) < before)
            text_printf(findings, "z%d app%d short;", zone, app);
    }
}

/* Bit N of `nodes` stands for node nN. */
static struct story *play_loss(struct arena *arena, const struct random_cluster *cluster,
                               const struct story *plain, unsigned nodes, int64_t at_ns)
{
    struct text events = {0};
    int64_t at_s = at_ns / SECOND_NS;

    for (int node = 0; node < cluster->nodes; node++) {
        if (nodes >> node & 1)
            text_printf(&events, "- {at: %" PRId64 ", delete: {kind: Node, name: n%d}}\n", at_s,
                        node);
    }
    for (int node = 0; node < cluster->nodes; node++) {
        if (!(nodes >> node & 1))
            continue;

        const char name[] = {'n', (char)('0' + node), '\0'};
        struct list pods =
            api_pods_on_node(simulation_api(plain->simulation), symbol_find(&plain->catalog, name));

        LIST_FOR_EACH (link, pods)
            text_printf(&events,
                        "- {at: %" PRId64 ", delete: {kind: Pod, name: %s}, gracePeriod: 0}\n",
                        at_s, pod_on_node_at(link)->meta.name);
    }
    return play_lines(arena, &events);
}

START_TEST(a_loss_finds_what_a_run_of_it_shows)
{
    struct random_cluster cluster = write_random_cluster((uint64_t)_i);
    struct story *plain = story_play_with((struct story_options){.path = CLUSTER});
    struct arena arena = {0};
    struct text expected = {0};
    struct text found = {0};
    const struct value *answer = ANSWER(&arena, "check", CLUSTER, "--lose", "zone");
    int64_t at_ns = number_at(answer, "settled_ns");

    for (int zone = 0; zone < MIN(ZONES, cluster.nodes); zone++) {
        unsigned nodes = 0;

        for (int node = zone; node < cluster.nodes; node += ZONES)
            nodes |= 1U << node;

        struct story *story = play_loss(&arena, &cluster, plain, nodes, at_ns);

        list_findings_of_run(&cluster, story, zone, at_ns, &expected);
        story_free(story);
    }
    FOR_EACH (finding, *value_get(answer, "findings"))
        text_printf(&found, "%s %s %s;", text_at(finding, "subject"),
                    strrchr(text_at(finding, "workload"), '/') + 1, text_at(finding, "problem"));
    ck_assert_str_eq(text_string(&found), text_string(&expected));
    story_free(plain);
    text_free(&expected);
    text_free(&found);
    arena_free(&arena);
}
END_TEST

START_TEST(a_run_without_the_spare_nodes_leaves_no_workload_short)
{
    struct random_cluster cluster = write_random_cluster((uint64_t)_i);
    struct story *plain = story_play_with((struct story_options){.path = CLUSTER});
    struct arena arena = {0};
    const struct value *answer = ANSWER(&arena, "capacity", CLUSTER, "--spare");
    int64_t at_ns = number_at(answer, "settled_ns");
    unsigned nodes = 0;

    FOR_EACH (node, *value_get(answer, "removable"))
        nodes |= 1U << (node->text[1] - '0');

    struct story *story = play_loss(&arena, &cluster, plain, nodes, at_ns);

    for (int app = 0; app < APPS; app++)
        ck_assert_int_ge(ready_at(story, app, NEVER - 1), ready_at(story, app, at_ns - 1));
    FOR_EACH (kept, *value_get(answer, "kept"))
        ck_assert_ptr_null(strstr(kept->text, "with others that were tried"));
    story_free(story);
    story_free(plain);
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    const char *wanted = getenv("SCHEDSIM_QUESTION_SEEDS");
    int seeds = wanted ? (int)strtol(wanted, NULL, DECIMAL) : DEFAULT_SEEDS;

    use_scratch_directory(tests);
    tcase_add_loop_test(tests, each_fix_places_the_pods_that_it_claims, 0, seeds);
    tcase_add_loop_test(tests, as_many_copies_fit_as_a_run_binds, 0, seeds);
    tcase_add_loop_test(tests, a_loss_finds_what_a_run_of_it_shows, 0, seeds);
    tcase_add_loop_test(tests, a_run_without_the_spare_nodes_leaves_no_workload_short, 0, seeds);
}
