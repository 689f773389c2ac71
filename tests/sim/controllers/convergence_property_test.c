/*
 * After any sequence of upsets, every workload ends with all of its pods, of its latest template.
 */
#include "core/api/workload.h"
#include "core/base/random.h"
#include "sim/cluster/api/api_server.h"
#include "tests/support/story.h"

enum { SEEDS = 60, NODES = 5, UPSETS = 40, MOST_PODS = 7, IMAGES = 3, LONGEST_PAUSE_MS = 40000 };

static const struct {
    const char *name;
    enum kind kind;
    const char *spec;
} workloads[] = {
    {"rolling", KIND_DEPLOYMENT, "minReadySeconds: 3"},
    {"recreated", KIND_DEPLOYMENT, "strategy: {type: Recreate}"},
    {"ordered", KIND_STATEFUL_SET, "minReadySeconds: 2"},
    {"parallel", KIND_STATEFUL_SET, "podManagementPolicy: Parallel"},
    {"agent", KIND_DAEMON_SET, "minReadySeconds: 1"},
};

struct script {
    struct text yaml;
    struct random random;
    int at_ms;
};

static int draw(struct script *script, size_t bound)
{
    return (int)random_below(&script->random, bound);
}

static void write_workload(struct script *script, size_t i)
{
    const char *name = workloads[i].name;

    text_printf(&script->yaml,
                "{kind: %s, metadata: {name: %s}, spec: {%s, selector: {matchLabels: {app: %s}}, "
                "template: {metadata: {labels: {app: %s}}, spec: {containers: [{name: c}]}}}}",
                kind_name(workloads[i].kind), name, workloads[i].spec, name, name);
}

static void begin_event(struct script *script)
{
    script->at_ms += draw(script, 2) ? draw(script, LONGEST_PAUSE_MS) : draw(script, 2);
    text_printf(&script->yaml, "- {at: %dms, ", script->at_ms);
}

static void upset_workload(struct script *script)
{
    size_t i = (size_t)draw(script, COUNT_OF(workloads));
    int upset = draw(script, MOST_PODS);

    begin_event(script);
    text_printf(&script->yaml, "%s: {kind: %s, name: %s}", upset ? "patch" : "delete",
                kind_name(workloads[i].kind), workloads[i].name);
    if (!upset) {
        text_append(&script->yaml, "}\n");
        script->at_ms += LONGEST_PAUSE_MS / 2;
        begin_event(script);
        text_append(&script->yaml, "create: ");
        write_workload(script, i);
    } else if (upset % 2 && workloads[i].kind != KIND_DAEMON_SET) {
        text_printf(&script->yaml, ", with: {spec: {replicas: %d}}", draw(script, MOST_PODS));
    } else {
        text_printf(&script->yaml,
                    ", with: {spec: {template: {spec: {containers: [{name: c, image: v%d}]}}}}",
                    draw(script, IMAGES));
    }
    text_append(&script->yaml, "}\n");
}

static void upset_node(struct script *script)
{
    static const char *const upsets[][2] = {
        {"failNode: {name: n%d}", "recoverNode: {name: n%d}"},
        {"delete: {kind: Node, name: n%d}",
         "create: {kind: Node, metadata: {name: n%d}, status: {allocatable: {pods: 99}}}"},
        {"patch: {kind: Node, name: n%d}, with: {spec: {taints: [{key: x, effect: NoExecute}]}}",
         "patch: {kind: Node, name: n%d}, with: {spec: {taints: []}}"},
    };
    int upset = draw(script, COUNT_OF(upsets));
    int node = draw(script, NODES);

    for (int step = 0; step < 2; step++) {
        script->at_ms += step * draw(script, 2) * draw(script, (size_t)UPSETS * LONGEST_PAUSE_MS);
        begin_event(script);
        text_printf(&script->yaml, upsets[upset][step], node);
        text_append(&script->yaml, "}\n");
    }
}

static void write_scenario(struct script *script)
{
    text_append(&script->yaml, "objects:\n");
    for (int node = 0; node < NODES; node++)
        text_printf(&script->yaml, "- " NODE_MANIFEST("n%d", "4") "\n", node, node);
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
        text_append(&script->yaml, "- ");
        write_workload(script, i);
        text_append(&script->yaml, "\n");
    }
    text_append(&script->yaml, "- {kind: PodDisruptionBudget, metadata: {name: all}, spec: "
                               "{minAvailable: 1, selector: {}}}\nevents:\n");
    for (int i = 0; i < UPSETS; i++)
        (draw(script, IMAGES) ? upset_workload : upset_node)(script);
}

static int check_workload(const struct story *story, size_t i)
{
    const struct workload *workload = api_get(simulation_api(story->simulation), workloads[i].kind,
                                              SYMBOL_DEFAULT, workloads[i].name);
    int pods = 0;

    FOR_EACH (pod, story->pods) {
        const struct pod *last = (*pod)->last;

        if ((*pod)->gone_ns != NEVER || !selector_matches(workload->selector, last->shape->labels))
            continue;
        ck_assert_msg(last->ready && !pod_is_terminating(last), "%s is not up", last->meta.name);
        ck_assert_msg(SLICES_EQUAL(last->shape->images, workload->template->images),
                      "%s is out of date", last->meta.name);
        pods++;
    }
    ck_assert_msg(pods == (workloads[i].kind == KIND_DAEMON_SET ? NODES : workload->replicas),
                  "%s has %d pods", workloads[i].name, pods);
    return pods;
}

START_TEST(workloads_converge)
{
    struct script script = {.random = random_stream((uint64_t)_i, "upsets")};
    int pods = 0;

    write_scenario(&script);

    struct story *story = story_play(script.yaml.items);
    const struct budget *budget =
        api_get(simulation_api(story->simulation), KIND_BUDGET, SYMBOL_DEFAULT, "all");

    for (size_t i = 0; i < COUNT_OF(workloads); i++)
        pods += check_workload(story, i);
    ck_assert_int_eq(budget->expected_pods, pods);
    ck_assert_int_eq(budget->current_healthy, pods);
    story_free(story);
    text_free(&script.yaml);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, workloads_converge, 0, SEEDS);
}
