#include "tests/support/kueue_story.h"

#include "sim/formats/document.h"

#define KUEUE_OBJECT "- {apiVersion: kueue.x-k8s.io/v1beta2, "

// clang-format off
#define COMMON_OBJECTS                                                                            \
    "- {kind: Node, metadata: {name: spot, labels: {pool: spot}},\n"                              \
    "   status: {allocatable: {cpu: 999, memory: 9Ti, pods: 999}}}\n"                             \
    "- {kind: Node, metadata: {name: reserved, labels: {pool: reserved}},\n"                      \
    "   status: {allocatable: {cpu: 999, memory: 9Ti, pods: 999}}}\n"                             \
    KUEUE_OBJECT "kind: ResourceFlavor, metadata: {name: default}}\n"                             \
    KUEUE_OBJECT "kind: ResourceFlavor, metadata: {name: spot},\n"                                \
    "   spec: {nodeLabels: {pool: spot}}}\n"                                                      \
    KUEUE_OBJECT "kind: ResourceFlavor, metadata: {name: reserved},\n"                            \
    "   spec: {nodeLabels: {pool: reserved}}}\n"                                                  \
    KUEUE_OBJECT "kind: ResourceFlavor, metadata: {name: tainted},\n"                             \
    "   spec: {nodeTaints: [{key: special, effect: NoSchedule}]}}\n"
// clang-format on

static const char *text_at(const struct value *map, const char *key, const char *fallback)
{
    return value_text(value_get(map, key), fallback);
}

/* Appends `own`, a map in flow style, with the `spec` of `short_form` merged over it. */
static void write_spec(struct text *own, const struct value *short_form, struct text *yaml)
{
    struct arena arena = {0};
    struct error error = {0};
    const struct value *spec = document_parse_value(&arena, "situation", own->items, &error);
    const struct value *more = value_get(short_form, "spec");

    ck_assert_msg(spec, "%s", error.message);
    value_write_json(more ? value_merge(&arena, spec, more) : spec, yaml);
    arena_free(&arena);
    text_free(own);
}

static void write_flavor(const char *name, const char *cpu, const struct value *quota,
                         struct text *spec)
{
    text_printf(spec,
                "{name: %s, resources: [{name: cpu, nominalQuota: %s, borrowingLimit: %s, "
                "lendingLimit: %s}]},",
                name, cpu, text_at(quota, "borrow", "null"), text_at(quota, "lend", "null"));
}

static void write_quota(const struct value *quota, bool is_queue, struct text *yaml)
{
    const char *threshold = text_at(quota, "threshold", NULL);
    struct text spec = {0};

    text_printf(&spec, "{%s: %s, fairSharing: {weight: %s}, ",
                is_queue ? "cohortName" : "parentName", text_at(quota, "cohort", "null"),
                text_at(quota, "weight", "1"));
    if (is_queue)
        text_printf(&spec,
                    "namespaceSelector: {}, preemption: {withinClusterQueue: %s, "
                    "reclaimWithinCohort: %s, borrowWithinCohort: {policy: %s, "
                    "maxPriorityThreshold: %s}}, ",
                    text_at(quota, "within", "Never"), text_at(quota, "reclaim", "Never"),
                    threshold ? "LowerPriority" : "Never", threshold ? threshold : "null");
    text_append(&spec, "resourceGroups: [{coveredResources: [cpu], flavors: [");
    FOR_EACH (flavor, value_items(value_get(quota, "flavors")))
        write_flavor(flavor->key, flavor->text, quota, &spec);
    if (!value_get(quota, "flavors"))
        write_flavor("default", text_at(quota, "cpu", "0"), quota, &spec);
    text_append(&spec, "]}]}");
    text_printf(yaml, KUEUE_OBJECT "kind: %s, metadata: {name: %s}, spec: ",
                is_queue ? "ClusterQueue" : "Cohort", quota->key);
    write_spec(&spec, quota, yaml);
    text_append(yaml, "}\n");
    if (is_queue)
        text_printf(yaml,
                    KUEUE_OBJECT
                    "kind: LocalQueue, metadata: {name: %s}, spec: {clusterQueue: %s}}\n",
                    quota->key, quota->key);
}

static void write_job(const struct value *job, const char *suffix, bool runs, struct text *yaml)
{
    const char *pods = text_at(job, "pods", "1");
    struct text spec = {0};

    text_printf(
        &spec,
        "{priority: %s, containers: [{name: c, resources: {requests: {cpu: %s, memory: %s}}}]}",
        text_at(job, "priority", "0"), text_at(job, "cpu", "1"), text_at(job, "memory", "0"));
    if (!runs)
        text_printf(yaml, "- at: %s\n  create: ", text_at(job, "at", "1s"));
    text_printf(yaml,
                "%s{kind: Job, metadata: {name: %s%s, labels: {kueue.x-k8s.io/queue-name: %s}}, "
                "status: {startTime: %s}, spec: {parallelism: %s, completions: %s, template: "
                "{metadata: {annotations: {schedsim/duration: %s}}, spec: ",
                runs ? "- " : "", job->key, suffix, text_at(job, "queue", ""),
                runs ? "'2026-01-01T00:00:00Z'" : "null", pods, text_at(job, "completions", pods),
                text_at(job, "lasts", "1h"));
    write_spec(&spec, job, yaml);
    text_append(yaml, "}}}\n");
}

static void write_jobs(const struct value *jobs, bool run, struct text *yaml)
{
    FOR_EACH (job, value_items(jobs)) {
        char suffix[] = "1";
        const char *copies = text_at(job, "copies", NULL);

        if (!copies)
            write_job(job, "", run, yaml);
        for (; copies && *suffix <= *copies; suffix[0]++)
            write_job(job, suffix, run, yaml);
    }
}

struct story *kueue_story_play(const struct value *situation)
{
    struct text yaml = {0};

    text_append(&yaml, "until: 5m\nkueue: ");
    value_write_json(value_get(situation, "kueue"), &yaml);
    text_append(&yaml, "\nmodel: ");
    value_write_json(value_get(situation, "model"), &yaml);
    text_append(&yaml, "\nobjects:\n" COMMON_OBJECTS);
    FOR_EACH (cohort, value_items(value_get(situation, "cohorts")))
        write_quota(cohort, false, &yaml);
    FOR_EACH (queue, value_items(value_get(situation, "queues")))
        write_quota(queue, true, &yaml);
    write_jobs(value_get(situation, "running"), true, &yaml);
    text_append(&yaml, "events:\n");
    write_jobs(value_get(situation, "arriving"), false, &yaml);

    struct story *story = story_play(yaml.items);

    text_free(&yaml);
    return story;
}

static struct cell cell_named(const struct row_record *row, const char *column)
{
    for (size_t i = 0; i < row->count; i++) {
        if (strcmp(row->cells[i].column, column) == 0)
            return row->cells[i];
    }
    ck_abort_msg("no column %s", column);
}

static int64_t time_named(const struct row_record *row, const char *column)
{
    return cell_named(row, column).type == CELL_NULL ? NEVER : cell_named(row, column).integer;
}

struct story_admissions story_admissions(const struct story *story)
{
    struct story_admissions admissions = {0};

    FOR_EACH (row, story->rows) {
        if (strcmp(row->table, "admissions") != 0)
            continue;

        struct cell preemptor = cell_named(row, "preempted_by");

        vector_push(&admissions,
                    (struct story_admission){
                        cell_named(row, "name").text, cell_named(row, "queue").text,
                        cell_named(row, "flavors").text, cell_named(row, "outcome").text,
                        preemptor.type == CELL_NULL ? "" : strchr(preemptor.text, '/') + 1,
                        time_named(row, "admitted_ns"), time_named(row, "evicted_ns"),
                        time_named(row, "released_ns")});
    }
    return admissions;
}
