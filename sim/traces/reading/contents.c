#include "sim/traces/reading/contents.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/hash.h"

/* A trace that starts later than this has Unix times. */
#define EARLIEST_UNIX_NS (3650 * DAY_NS)

/* In a spool, a task's texts follow it one after another, in the place of the pointers. */
struct packed_task {
    int64_t sequence;
    char task[offsetof(struct task, texts)];
};

struct trace_contents *contents_create(const struct read_options *options)
{
    struct trace_contents *contents = NEW(struct trace_contents);

    contents->options = *options;
    contents->tasks = spool_create(SPOOL_MEMORY_BYTES);
    contents->tasks_by_name = spool_create(SPOOL_MEMORY_BYTES);
    contents->first_arrival_ns = NEVER;
    return contents;
}

void contents_destroy(struct trace_contents *contents)
{
    if (!contents)
        return;
    FOR_EACH (part, contents->parts) {
        if (part->format->destroy)
            part->format->destroy(part->state);
        free(part->state);
    }
    vector_free(&contents->parts);
    vector_free(&contents->inputs);
    vector_free(&contents->machine_rows);
    spool_destroy(contents->tasks);
    spool_destroy(contents->tasks_by_name);
    map_free(&contents->tables_read);
    map_free(&contents->renames_used);
    text_free(&contents->packed_task);
    notes_free(&contents->notes);
    arena_free(&contents->arena);
    free(contents);
}

struct reading contents_reading(struct trace_contents *contents, void *state, struct error *error)
{
    return (struct reading){
        .state = state,
        .section = contents->options.section,
        .notes = &contents->notes,
        .arena = &contents->arena,
        .contents = contents,
        .error = error,
    };
}

bool contents_has_operations(const struct trace_contents *contents)
{
    FOR_EACH (part, contents->parts) {
        if (part->format->open)
            return true;
    }
    return false;
}

void begin_row(struct reading *reading, struct origin origin)
{
    reading->contents->row_origin = origin;
    reading->contents->row_count++;
}

bool end_row(struct reading *reading)
{
    struct error *error = reading->error;

    if (error->status == EXIT_BAD_INPUT && reading->contents->options.skip_bad_rows) {
        *error = (struct error){0};
        drop_row(reading, "malformed");
    }
    return !error_is_set(error);
}

static struct provenance completed(const struct trace_contents *contents, struct provenance from)
{
    return (struct provenance){from.origin.file ? from.origin : contents->row_origin,
                               MAX(from.rows, 1), from.repair};
}

void drop_rows(struct reading *reading, struct provenance from, const char *cause)
{
    from = completed(reading->contents, from);
    if (!error_is_set(reading->error))
        notes_add(reading->notes, NOTE_ROWS_DROPPED, from.origin, from.rows, "%s", cause);
}

void drop_row(struct reading *reading, const char *cause)
{
    drop_rows(reading, (struct provenance){0}, cause);
}

void extend_trace(struct reading *reading, int64_t at_ns)
{
    reading->contents->end_ns = MAX(reading->contents->end_ns, at_ns);
}

struct replay_defaults *replay_defaults(struct reading *reading)
{
    return &reading->contents->defaults;
}

const int64_t *fraction_scale(struct reading *reading)
{
    const int64_t *scale = reading->contents->options.scale;

    if (!reading->contents->noted_scale)
        notes_add(reading->notes, NOTE_INFO, (struct origin){0}, 1,
                  "fractions of a machine are taken of %g CPUs and %g GiB (trace.scale)",
                  (double)scale[AMOUNT_CPU_MILLI] / MILLI,
                  (double)scale[AMOUNT_MEMORY_BYTES] / GIBIBYTE);
    reading->contents->noted_scale = true;
    return scale;
}

/* The first text is the name. */
static bool check_texts(const char *const *texts, size_t count, struct origin origin,
                        struct error *error)
{
    if (error_is_set(error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (texts[i] && strlen(texts[i]) > LONGEST_TRACE_TEXT_BYTES)
            return error_at(error, origin, "a name or label is longer than %d bytes",
                            LONGEST_TRACE_TEXT_BYTES);
    }
    return (texts[0] && *texts[0]) || error_at(error, origin, "the name is empty");
}

static bool spool_task(struct trace_contents *contents, struct spool *spool, int64_t order,
                       int64_t sequence, const struct task *task, struct error *error)
{
    struct text *packed = &contents->packed_task;

    text_clear(packed);
    text_append_bytes(packed, (const char *)&sequence, sizeof sequence);
    text_append_bytes(packed, (const char *)task, offsetof(struct task, texts));
    for (size_t i = 0; i < TASK_TEXT_COUNT; i++) {
        const char *text = task->texts[i] ? task->texts[i] : "";

        text_append_bytes(packed, text, strlen(text) + 1);
    }
    return spool_add(spool, (struct spool_key){{order, task->arrival_ns, sequence}}, packed->items,
                     packed->count, error);
}

static void unpack_task(const struct packed_task *packed, struct task *task)
{
    const char *text = (const char *)(packed + 1);

    memcpy(task, packed->task, sizeof packed->task);
    for (size_t i = 0; i < TASK_TEXT_COUNT; i++, text += strlen(text) + 1)
        task->texts[i] = text;
}

bool next_task(const struct trace_contents *contents, struct spool_cursor *cursor,
               struct task *task, struct error *error)
{
    const struct packed_task *packed = spool_next(cursor, NULL, error);

    if (!packed)
        return false;
    unpack_task(packed, task);
    task->arrival_ns -= contents->start_ns;
    return true;
}

static int64_t name_hash(const struct task *task)
{
    const char *namespace = task->texts[TASK_NAMESPACE];

    return (int64_t)(hash_string(task->texts[TASK_NAME]) ^
                     hash_word(hash_string(namespace && *namespace ? namespace : "default")));
}

void add_task(struct reading *reading, const struct task *task)
{
    struct trace_contents *contents = reading->contents;
    struct task whole = *task;
    int64_t wait_ns = task->real_wait_ns == NEVER ? 0 : task->real_wait_ns;
    int64_t run_ns = task->duration_ns == NEVER ? 0 : task->duration_ns;

    whole.from = completed(contents, task->from);
    if (!check_texts(task->texts, TASK_TEXT_COUNT, whole.from.origin, reading->error))
        return;
    if (!task->replicas) {
        drop_rows(reading, whole.from, "task with no instances");
        return;
    }
    if (wait_ns > LONGEST_NS || run_ns > LONGEST_NS) {
        error_at(reading->error, whole.from.origin, "the task lasts more than 50 years");
        return;
    }
    contents->first_arrival_ns = MIN(contents->first_arrival_ns, task->arrival_ns);
    contents->last_arrival_ns = MAX(contents->last_arrival_ns, task->arrival_ns);

    int64_t latest_ns =
        contents->defaults.requests_end_ns ? contents->defaults.requests_end_ns : NEVER;

    extend_trace(reading,
                 MAX(task->arrival_ns, MIN(task->arrival_ns + wait_ns + run_ns, latest_ns)));
    if (contents->defaults.names_are_unique)
        spool_task(contents, contents->tasks, 0, contents->task_count++, &whole, reading->error);
    else
        spool_task(contents, contents->tasks_by_name, name_hash(task), contents->task_count++,
                   &whole, reading->error);
}

static const char *keep_text(struct trace_contents *contents, const char *text)
{
    return text && *text ? arena_copy_string(&contents->arena, text, strlen(text)) : "";
}

void add_machines(struct reading *reading, const struct machine *machine, int64_t count)
{
    struct trace_contents *contents = reading->contents;
    struct machine_row row = {*machine};
    char name[TRACE_NAME_BYTES];

    row.machine.from = completed(contents, machine->from);
    if (!check_texts(machine->texts, MACHINE_TEXT_COUNT, row.machine.from.origin, reading->error))
        return;
    if ((int64_t)contents->machine_rows.count + count > MOST_MACHINE_ROWS) {
        error_at(reading->error, row.machine.from.origin, "more than %d rows of machines",
                 MOST_MACHINE_ROWS);
        return;
    }
    for (size_t i = 0; i < MACHINE_TEXT_COUNT; i++)
        row.machine.texts[i] = keep_text(contents, machine->texts[i]);
    for (int64_t i = 0; i < count; i++) {
        if (count > 1) {
            snprintf(name, sizeof name, "%s-%" PRId64, machine->texts[MACHINE_NAME], i);
            row.machine.texts[MACHINE_NAME] = keep_text(contents, name);
        }
        row.sequence = contents->machine_rows.count;
        vector_push(&contents->machine_rows, row);
        row.machine.from.rows = 0; /* the first machine accounts for the row */
    }
}

void add_machine(struct reading *reading, const struct machine *machine)
{
    add_machines(reading, machine, 1);
}

/* The API server would refuse a pod whose name is taken, so each later one gets a suffix. */
static bool make_names_unique(struct trace_contents *contents, struct error *error)
{
    struct spool_cursor *cursor = spool_open(contents->tasks_by_name);
    const struct packed_task *packed;
    struct text name = {0};
    int64_t last_hash = 0;
    int64_t uses = 0;

    while (!error_is_set(error) && (packed = spool_next(cursor, NULL, error))) {
        struct task task;

        unpack_task(packed, &task);
        uses = name_hash(&task) == last_hash ? uses + 1 : 1;
        last_hash = name_hash(&task);
        if (uses > 1) {
            text_clear(&name);
            text_printf(&name, "%s.copy%" PRId64, task.texts[TASK_NAME], uses);
            task.texts[TASK_NAME] = name.items;
            task.from.repair = "name used before: given a suffix";
        }
        spool_task(contents, contents->tasks, 0, packed->sequence, &task, error);
    }
    text_free(&name);
    spool_close(cursor);
    spool_destroy(contents->tasks_by_name);
    contents->tasks_by_name = NULL;
    return !error_is_set(error);
}

static bool settle_clock(struct trace_contents *contents, struct error *error)
{
    if (contents->task_count && contents->first_arrival_ns > EARLIEST_UNIX_NS)
        contents->start_ns = contents->first_arrival_ns;
    contents->end_ns -= contents->start_ns;
    contents->last_arrival_ns -= contents->start_ns;
    return contents->end_ns <= LONGEST_NS ||
           error_at(error, (struct origin){contents->row_origin.file},
                    "the trace spans more than 50 years; do its times mix units or origins?");
}

bool contents_seal(struct trace_contents *contents, struct error *error)
{
    FOR_EACH (part, contents->parts) {
        struct reading reading = contents_reading(contents, part->state, error);

        if (part->format->finish && !part->format->finish(&reading))
            return false;
    }
    if (error_is_set(error) || !settle_clock(contents, error))
        return false;
    contents_settle_machines(contents);
    return spool_seal(contents->tasks_by_name, error) && make_names_unique(contents, error) &&
           spool_seal(contents->tasks, error);
}
