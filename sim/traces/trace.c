#include "sim/traces/trace.h"

#include "sim/traces/replay/replay.h"

bool trace_prepare(struct scenario *scenario, const struct trace *base, struct error *error)
{
    const struct value *section = value_get(scenario->root, "trace");
    struct read_options read;
    struct replay_options options;

    if (!section)
        return true;
    if (!trace_read_options(section, &read, &options, error))
        return false;
    read.scenario = scenario;

    struct trace *trace = NEW(struct trace);

    *trace = (struct trace){.options = options, .until_ns = scenario->until_ns};
    scenario->trace = trace;
    if (base && trace_sections_read_alike(base->contents->options.section, section)) {
        trace->contents = base->contents;
    } else {
        trace->contents = trace->own_contents = contents_create(&read);
        if (!contents_read_files(trace->own_contents, error))
            return false;
    }
    FOR_EACH (input, trace->contents->inputs)
        scenario_add_input(scenario, input->path, input->digest);
    FOR_EACH (part, trace->contents->parts) {
        const struct value *settings =
            part->format->settings ? part->format->settings(part->state) : NULL;

        if (settings)
            scenario->root = value_merge(&scenario->arena, settings, scenario->root);
    }
    return replay_plan(trace, error);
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
