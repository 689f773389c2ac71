#include "sim/traces/perf/opcode_reader.h"

#include <inttypes.h>
#include <string.h>

const char *opcode_numbered(struct opcode_reader *reader, const char *prefix, int64_t number)
{
    struct text text = {0};

    text_printf(&text, "%s-%" PRId64, prefix, number);

    const char *name = arena_copy_string(reader->reading->arena, text.items, text.count);

    text_free(&text);
    return name;
}

/* What `$name` or `$name|default` stands for; NULL with an error. */
static const struct value *resolve(struct opcode_reader *reader, const struct value *reference)
{
    struct arena *arena = reader->reading->arena;
    const char *text = value_text(reference, "");

    if (*text != '$') {
        value_refuse(reference, reader->error, "the name of a param, such as $count");
        return NULL;
    }

    size_t length = strcspn(++text, "|");
    const char *name = arena_copy_string(arena, text, length);
    const struct value *value = value_get(value_get(reader->benchmark->workload, "params"), name);

    if (!value && text[length])
        return document_parse_value(arena, reference->file, text + length + 1, reader->error);
    if (!value)
        error_at(reader->error, value_origin(reference), "the workload %s has no param %s",
                 value_text(value_get(reader->benchmark->workload, "name"), ""), name);
    return value;
}

const struct value *opcode_setting(struct opcode_reader *reader, const char *key,
                                   const char *param_key)
{
    const struct value *reference = value_get(reader->op, param_key);

    if (reference)
        return resolve(reader, reference);
    return key ? value_get(reader->op, key) : NULL;
}

bool opcode_read_count(struct opcode_reader *reader, int64_t *count)
{
    int64_t multiplier = 1;

    if (!value_read_integer(opcode_setting(reader, "count", "countParam"), 0, MOST_PERF_OBJECTS,
                            count, reader->error) ||
        !value_read_integer(opcode_setting(reader, NULL, "countMultiplierParam"), 0,
                            MOST_PERF_OBJECTS / MAX(*count, 1), &multiplier, reader->error))
        return false;
    *count *= multiplier;
    return !error_is_set(reader->error);
}

static bool read_params(struct opcode_reader *reader, struct perf_step *step)
{
    const struct value *written = value_get(reader->op, "templateParams");
    struct value items = value_items(written);
    struct value *resolved = arena_alloc(reader->reading->arena, items.count * sizeof *resolved);
    struct value params = {.items = resolved, .count = items.count, .type = VALUE_MAP};

    if (!value_expect(written, VALUE_MAP, reader->error))
        return false;
    FOR_EACH (param, items) {
        const struct value *value = *value_text(param, "") == '$' ? resolve(reader, param) : param;

        if (!value)
            return false;
        *resolved = *value;
        resolved++->key = param->key;
    }
    step->params = arena_copy(reader->reading->arena, &params, sizeof params);
    return true;
}

bool opcode_read_flag(struct opcode_reader *reader, const char *key, bool *flag)
{
    return value_read_bool(value_get(reader->op, key), flag, reader->error);
}

bool opcode_read_rate(struct opcode_reader *reader, const char *key, struct perf_step *step)
{
    int64_t rate = 0;
    bool valid = value_read_integer(value_get(reader->op, key), 0, SECOND_NS, &rate, reader->error);

    step->interval_ns = rate ? SECOND_NS / rate : PERF_CALL_NS;
    return valid;
}

struct perf_step opcode_draft(struct opcode_reader *reader, enum perf_action action)
{
    struct perf_step step = {.action = action,
                             .origin = value_origin(reader->op),
                             .interval_ns = PERF_CALL_NS,
                             .namespaces = value_get(reader->op, "namespaces"),
                             .labels = value_get(reader->op, "labelSelector")};

    value_read_string(value_get(reader->op, "namespace"), &step.namespace, reader->error);
    value_expect(step.namespaces, VALUE_LIST, reader->error);
    value_expect(step.labels, VALUE_MAP, reader->error);
    opcode_read_flag(reader, "skipWaitToCompletion", &step.is_in_background);
    value_read_duration(opcode_setting(reader, "duration", "durationParam"), &step.duration_ns,
                        reader->error);
    read_params(reader, &step);
    return step;
}

bool opcode_add(struct opcode_reader *reader, const struct perf_step *step)
{
    if (reader->benchmark->steps.count == MOST_PERF_STEPS)
        return error_at(reader->error, step->origin, "more than %d steps", MOST_PERF_STEPS);
    vector_push(&reader->benchmark->steps, *step);
    return !error_is_set(reader->error);
}

bool opcode_use_template(struct opcode_reader *reader, struct perf_step *step,
                         const struct value *path, const char *kind, const char *fallback)
{
    step->templates = arena_alloc(reader->reading->arena, sizeof *step->templates);
    step->template_count = 1;
    if (!path && fallback)
        *step->templates = perf_builtin_template(reader->reading, fallback);
    return path ? perf_load_template(reader->reading, path, kind, step->templates)
                : !error_is_set(reader->error);
}
