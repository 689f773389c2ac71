/* Turns a trace's rows of machines into a history in which every row is a real change. */
#include <string.h>

#include "core/api/catalog.h"
#include "sim/traces/reading/contents.h"

struct history {
    const struct machine *sized; /* the row whose size an unknown one takes */
    size_t number;               /* counted from 1; 0 until it is first added */
    bool present;
};

struct histories {
    struct catalog names;
    VECTOR(struct history) by_name;
};

static struct history *history_of(struct histories *histories, const struct machine *machine)
{
    symbol name = symbol_intern(&histories->names, machine->texts[MACHINE_NAME]);

    vector_extend(&histories->by_name, (size_t)name + 1);
    return &histories->by_name.items[name];
}

static int compare_rows(const void *left, const void *right)
{
    const struct machine_row *a = left;
    const struct machine_row *b = right;

    return a->machine.at_ns != b->machine.at_ns ? COMPARE(a->machine.at_ns, b->machine.at_ns)
                                                : COMPARE(a->sequence, b->sequence);
}

static void fill_in_sizes(struct trace_contents *contents, struct histories *histories)
{
    FOR_EACH (row, contents->machine_rows) {
        struct history *history = history_of(histories, &row->machine);

        if (!history->sized && !row->machine.size_unknown)
            history->sized = &row->machine;
    }
    FOR_EACH (row, contents->machine_rows) {
        struct machine *machine = &row->machine;
        struct history *history = history_of(histories, machine);

        if (!machine->size_unknown) {
            history->sized = machine;
        } else if (history->sized && machine->change != MACHINE_REMOVE) {
            memcpy(machine->amounts, history->sized->amounts, sizeof machine->amounts);
            machine->size_unknown = false;
            machine->from.repair = "machine without a size: taken from its other rows";
        }
    }
}

/* Applies a row to its machine's history. Returns why it changes nothing, or NULL. */
static const char *apply(struct history *history, struct machine *machine)
{
    if (machine->change == MACHINE_ADD && history->present)
        return "machine listed again";
    if (machine->change != MACHINE_ADD && !history->present)
        return "change to a machine that is not there";
    if (machine->change != MACHINE_REMOVE && machine->size_unknown)
        return "machine without a size";
    history->present = machine->change != MACHINE_REMOVE;
    return NULL;
}

void contents_settle_machines(struct trace_contents *contents)
{
    struct histories histories = {0};
    size_t kept = 0;

    catalog_init(&histories.names);
    vector_sort(&contents->machine_rows, compare_rows);
    fill_in_sizes(contents, &histories);
    FOR_EACH (row, contents->machine_rows) {
        struct history *history = history_of(&histories, &row->machine);
        const char *cause = apply(history, &row->machine);
        struct provenance from = row->machine.from;

        if (cause) {
            notes_add(&contents->notes, NOTE_ROWS_DROPPED, from.origin, from.rows, "%s", cause);
            continue;
        }
        if (!history->number)
            history->number = ++contents->machine_count;
        row->number = history->number - 1;
        row->machine.at_ns = MAX(row->machine.at_ns - contents->start_ns, 0);
        contents->machine_rows.items[kept++] = *row;
    }
    contents->machine_rows.count = kept;
    vector_free(&histories.by_name);
    catalog_free(&histories.names);
}
