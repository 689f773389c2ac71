#include "sim/traces/trace.h"

#include "sim/traces/replay/replay.h"

struct trace *trace_prepare(const struct value *section, const char *scenario_path,
                            int64_t until_ns, const struct trace *base, struct error *error)
{
    struct read_options read;
    struct replay_options options;

    if (!trace_read_options(section, &read, &options, error))
        return NULL;
    read.scenario_path = scenario_path;

    struct trace *trace = NEW(struct trace);

    *trace = (struct trace){.options = options, .until_ns = until_ns};
    if (base && trace_sections_read_alike(base->contents->options.section, section))
        trace->contents = base->contents;
    else
        trace->contents = trace->own_contents = contents_create(&read);
    if ((!trace->own_contents || contents_read_files(trace->own_contents, error)) &&
        replay_plan(trace, error))
        return trace;
    trace_free(trace);
    return NULL;
}

const struct input_file *trace_input_at(const struct trace *trace, size_t index)
{
    return index < trace->contents->inputs.count ? &trace->contents->inputs.items[index] : NULL;
}

const struct value *trace_add_settings(const struct trace *trace, struct arena *arena,
                                       const struct value *root)
{
    FOR_EACH (part, trace->contents->parts) {
        const struct value *settings =
            part->format->settings ? part->format->settings(part->state) : NULL;

        if (settings)
            root = value_merge(arena, settings, root);
    }
    return root;
}

void trace_free(struct trace *trace)
{
    if (!trace)
        return;
    contents_destroy(trace->own_contents);
    vector_free(&trace->first_nodes);
    vector_free(&trace->node_changes);
    map_free(&trace->first_nodes_by_name);
    notes_free(&trace->notes);
    arena_free(&trace->arena);
    free(trace);
}

void trace_copy_notes(const struct trace *trace, struct notes *notes)
{
    const struct notes *sets[] = {&trace->notes, &trace->contents->notes};

    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        FOR_EACH (note, *sets[i])
            notes_add(notes, (*note)->category, (struct origin){(*note)->first_at}, (*note)->count,
                      "%s", (*note)->text);
    }
}

bool trace_open_sources(const struct trace *trace, struct decoder *decoder,
                        struct source_list *sources, struct error *error)
{
    if (!trace)
        return true;
    trace_copy_notes(trace, decoder->notes);
    FOR_EACH (part, trace->contents->parts) {
        if (!part->format->open)
            continue;

        struct source *source = part->format->open(part->state, &trace->options, decoder, error);

        if (!source)
            return false;
        if (trace->options.until_idle)
            source->end_ns = NEVER;
        vector_push(sources, source);
    }
    if (trace->contents->task_count || trace->contents->machine_count)
        replay_open_sources(trace, decoder, sources);
    return true;
}
