#include "tests/support/transcript.h"

#include <inttypes.h>

#include "sim/scenario/scenario.h"
#include "sim/traces/replay/objects.h"

struct scribe {
    struct catalog catalog;
    struct text text;
};

static double seconds(int64_t time_ns)
{
    return (double)time_ns / SECOND_NS;
}

static void write_symbol(struct scribe *scribe, const char *key, symbol value)
{
    if (value != SYMBOL_EMPTY)
        text_printf(&scribe->text, " %s=%s", key, symbol_text(&scribe->catalog, value));
}

static void write_amount(struct scribe *scribe, const char *key, double amount, const char *unit)
{
    if (amount)
        text_printf(&scribe->text, " %s=%.10g%s", key, amount, unit);
}

static void write_time(struct scribe *scribe, const char *key, int64_t time_ns)
{
    if (time_ns != NEVER)
        text_printf(&scribe->text, " %s=%.10g", key, seconds(time_ns));
}

static void write_resources(struct scribe *scribe, const struct resources *resources)
{
    write_amount(scribe, "cpu", (double)resources->cpu_milli / MILLI, "");
    write_amount(scribe, "memory", (double)resources->memory_bytes / MEBIBYTE, "Mi");
    FOR_EACH (scalar, resources->scalars)
        write_amount(scribe, symbol_text(&scribe->catalog, scalar->name), (double)scalar->amount,
                     "");
}

static void write_labels(struct scribe *scribe, struct labels labels)
{
    FOR_EACH (label, labels) {
        if (label->key != SYMBOL_HOSTNAME)
            write_symbol(scribe, symbol_text(&scribe->catalog, label->key), label->value);
    }
}

static void write_constraints(struct scribe *scribe, const struct pod_shape *shape)
{
    FOR_EACH (label, shape->node_selector)
        write_symbol(scribe, "selects", label->value);
    FOR_EACH (term, shape->node_affinity.required) {
        FOR_EACH (model, term->labels.items[0].values)
            write_symbol(scribe, "model", *model);
    }
    text_append(&scribe->text, shape->anti_affinity.required.count ? " apart" : "");
    write_symbol(scribe, "group", shape->group);
}

static void write_pod(struct scribe *scribe, const struct pod *pod)
{
    const struct pod_shape *shape = pod->shape;

    write_symbol(scribe, "in",
                 shape->namespace == SYMBOL_DEFAULT ? SYMBOL_EMPTY : shape->namespace);
    write_resources(scribe, &shape->requests);
    write_amount(scribe, "share", (double)shape->gpu_share_milli / MILLI, "");
    write_symbol(scribe, "class", shape->priority_class);
    if (shape->priority_class != SYMBOL_EMPTY && shape->flags & SHAPE_PRIORITY_WRITTEN)
        text_printf(&scribe->text, ":%d", shape->priority);
    write_labels(scribe, shape->labels);
    write_constraints(scribe, shape);
    write_time(scribe, "runs", pod->duration_ns);
    write_time(scribe, "waited", pod->real_wait_ns);
    write_symbol(scribe, "on", pod->node);
    write_symbol(scribe, "ran-on", pod->real_node);
}

static void write_operation(struct scribe *scribe, const struct operation *operation)
{
    static const char *const verbs[] = {[OPERATION_LOAD] = "load",
                                        [OPERATION_CREATE] = "create",
                                        [OPERATION_UPDATE] = "update",
                                        [OPERATION_APPLY] = "apply",
                                        [OPERATION_DELETE] = "delete"};
    const struct object *object = operation->object;
    enum kind kind = object ? object->kind : operation->kind;

    text_printf(&scribe->text, "%.10g %s %s %s", seconds(operation->at_ns), verbs[operation->type],
                kind == KIND_NODE  ? "node"
                : kind == KIND_POD ? "pod"
                                   : "group",
                object ? object->name : operation->name);
    if (object && kind == KIND_NODE) {
        write_resources(scribe, &as_node(object)->allocatable);
        write_labels(scribe, as_node(object)->labels);
    } else if (object && kind == KIND_POD) {
        write_pod(scribe, as_pod(object));
    } else if (object) {
        write_amount(scribe, "of", as_pod_group(object)->min_count, "");
    }
    text_append(&scribe->text, "\n");
    object_release(object);
}

static void write_operations(const struct scenario *scenario, struct notes *notes,
                             struct transcript *transcript)
{
    struct scribe scribe = {0};
    struct decoder decoder = {&scribe.catalog, notes, .epoch_ns = NEVER};
    struct source_list sources = {0};
    struct operation operation;
    int64_t end_ns = NEVER;

    catalog_init(&scribe.catalog);
    ck_assert(scenario_open_sources(scenario, 1, &decoder, &sources, &transcript->error));
    FOR_EACH (source, sources) {
        while ((*source)->pull(*source, &operation, &transcript->error) == PULL_OPERATION)
            write_operation(&scribe, &operation);
        end_ns = (*source)->end_ns;
        (*source)->destroy(*source);
    }
    if (end_ns != NEVER)
        text_printf(&scribe.text, "%.10g end\n", seconds(end_ns));
    snprintf(transcript->operations, TRANSCRIPT_BYTES, "%s", text_string(&scribe.text));
    vector_free(&sources);
    arena_free(&decoder.arena);
    text_free(&scribe.text);
    catalog_free(&scribe.catalog);
}

/* Returns the number of rows that the notes account for. */
static int64_t write_notes(const struct notes *notes, struct transcript *transcript)
{
    struct text text = {0};
    int64_t rows = 0;

    FOR_EACH (note, *notes) {
        text_printf(&text, "%s: %s (%" PRId64 ")\n", note_category_name((*note)->category),
                    (*note)->text, (*note)->count);
        rows += (*note)->category >= NOTE_ROWS_USED ? (*note)->count : 0;
    }
    snprintf(transcript->notes, TRANSCRIPT_BYTES, "%s", text_string(&text));
    text_free(&text);
    return rows;
}

struct transcript transcribe(const char *section)
{
    struct transcript transcript = {0};
    struct text setting = {0};
    struct notes notes = {0};

    text_printf(&setting, "trace={%s}", section);

    struct scenario *scenario = scenario_load(NULL, NAMES(setting.items), 1, &transcript.error);

    if (scenario) {
        write_operations(scenario, &notes, &transcript);
        ck_assert_int_eq(write_notes(&notes, &transcript), scenario->trace->contents->row_count);
    }
    scenario_free(scenario);
    notes_free(&notes);
    text_free(&setting);
    return transcript;
}

void check_trace_case(const struct trace_case *trace_case)
{
    struct text section = {0};

    text_append(&section, "files: [");
    for (int i = 0; i < MOST_TRANSCRIPT_FILES && trace_case->files[i]; i++) {
        const char name[] = {(char)('a' + i), '\0'};

        write_file(name, trace_case->files[i]);
        text_printf(&section, "%s, ", name);
    }
    text_printf(&section, "], %s", trace_case->options ? trace_case->options : "");

    struct transcript transcript = transcribe(section.items);

    text_free(&section);
    ck_assert_msg(error_is_set(&transcript.error) == (trace_case->error != NULL), "%s: error [%s]",
                  trace_case->situation, transcript.error.message);
    if (trace_case->error) {
        ck_assert_int_eq(transcript.error.status, EXIT_BAD_INPUT);
        assert_contains(transcript.error.message, trace_case->error);
    }
    if (trace_case->operations)
        ck_assert_msg(strcmp(transcript.operations, trace_case->operations) == 0, "%s gave\n%s",
                      trace_case->situation, transcript.operations);
    if (trace_case->note)
        assert_contains(transcript.notes, trace_case->note);
}
