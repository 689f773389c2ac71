#include "sim/traces/recording.h"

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

struct recording *recording_create(const struct read_options *options)
{
    struct recording *recording = NEW(struct recording);

    recording->options = *options;
    recording->tasks = spool_create(SPOOL_MEMORY_BYTES);
    recording->tasks_by_name = spool_create(SPOOL_MEMORY_BYTES);
    recording->first_arrival_ns = NEVER;
    return recording;
}

void recording_destroy(struct recording *recording)
{
    if (!recording)
        return;
    FOR_EACH (part, recording->parts) {
        if (part->format->destroy)
            part->format->destroy(part->state);
        free(part->state);
    }
    vector_free(&recording->parts);
    vector_free(&recording->inputs);
    vector_free(&recording->machine_rows);
    spool_destroy(recording->tasks);
    spool_destroy(recording->tasks_by_name);
    map_free(&recording->tables_read);
    text_free(&recording->packed_task);
    notes_free(&recording->notes);
    arena_free(&recording->arena);
    free(recording);
}

struct reading recording_reading(struct recording *recording, void *state, struct error *error)
{
    return (struct reading){
        .state = state,
        .section = recording->options.section,
        .notes = &recording->notes,
        .arena = &recording->arena,
        .recording = recording,
        .error = error,
    };
}

bool recording_has_operations(const struct recording *recording)
{
    FOR_EACH (part, recording->parts) {
        if (part->format->open)
            return true;
    }
    return false;
}

void begin_row(struct reading *reading, struct origin origin)
{
    reading->recording->row_origin = origin;
    reading->recording->row_count++;
}

bool end_row(struct reading *reading)
{
    struct error *error = reading->error;

    if (error->status == EXIT_BAD_INPUT && reading->recording->options.skip_bad_rows) {
        *error = (struct error){0};
        drop_row(reading, "malformed");
    }
    return !error_is_set(error);
}

static struct provenance completed(const struct recording *recording, struct provenance from)
{
    return (struct provenance){from.origin.file ? from.origin : recording->row_origin,
                               MAX(from.rows, 1), from.repair};
}

void drop_rows(struct reading *reading, struct provenance from, const char *cause)
{
    from = completed(reading->recording, from);
    if (!error_is_set(reading->error))
        notes_add(reading->notes, NOTE_ROWS_DROPPED, from.origin, from.rows, "%s", cause);
}

void drop_row(struct reading *reading, const char *cause)
{
    drop_rows(reading, (struct provenance){0}, cause);
}

void extend_recording(struct reading *reading, int64_t at_ns)
{
    reading->recording->end_ns = MAX(reading->recording->end_ns, at_ns);
}

struct replay_defaults *replay_defaults(struct reading *reading)
{
    return &reading->recording->defaults;
}

const int64_t *fraction_scale(struct reading *reading)
{
    const int64_t *scale = reading->recording->options.scale;

    if (!reading->recording->noted_scale)
        notes_add(reading->notes, NOTE_INFO, (struct origin){0}, 1,
                  "fractions of a machine are taken of %g CPUs and %g GiB (trace.scale)",
                  (double)scale[AMOUNT_CPU_MILLI] / MILLI,
                  (double)scale[AMOUNT_MEMORY_BYTES] / GIBIBYTE);
    reading->recording->noted_scale = true;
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

static bool spool_task(struct recording *recording, struct spool *spool, int64_t order,
                       int64_t sequence, const struct task *task, struct error *error)
{
    struct text *packed = &recording->packed_task;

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

bool next_task(const struct recording *recording, struct spool_cursor *cursor, struct task *task,
               struct error *error)
{
    const struct packed_task *packed = spool_next(cursor, NULL, error);

    if (!packed)
        return false;
    unpack_task(packed, task);
    task->arrival_ns -= recording->start_ns;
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
    struct recording *recording = reading->recording;
    struct task whole = *task;
    int64_t wait_ns = task->real_wait_ns == NEVER ? 0 : task->real_wait_ns;
    int64_t run_ns = task->duration_ns == NEVER ? 0 : task->duration_ns;

    whole.from = completed(recording, task->from);
    if (!check_texts(task->texts, TASK_TEXT_COUNT, whole.from.origin, reading->error))
        return;
    if (wait_ns > LONGEST_NS || run_ns > LONGEST_NS) {
        error_at(reading->error, whole.from.origin, "the task lasts more than 50 years");
        return;
    }
    recording->first_arrival_ns = MIN(recording->first_arrival_ns, task->arrival_ns);
    recording->last_arrival_ns = MAX(recording->last_arrival_ns, task->arrival_ns);
    extend_recording(reading, task->arrival_ns + wait_ns + run_ns);
    if (recording->defaults.names_are_unique)
        spool_task(recording, recording->tasks, 0, recording->task_count++, &whole, reading->error);
    else
        spool_task(recording, recording->tasks_by_name, name_hash(task), recording->task_count++,
                   &whole, reading->error);
}

void add_machine(struct reading *reading, const struct machine *machine)
{
    struct recording *recording = reading->recording;
    struct machine_row row = {*machine, recording->machine_rows.count};

    row.machine.from = completed(recording, machine->from);
    if (!check_texts(machine->texts, MACHINE_TEXT_COUNT, row.machine.from.origin, reading->error))
        return;
    if (row.sequence == MOST_MACHINE_ROWS) {
        error_at(reading->error, row.machine.from.origin, "more than %d rows of machines",
                 MOST_MACHINE_ROWS);
        return;
    }
    for (size_t i = 0; i < MACHINE_TEXT_COUNT; i++) {
        const char *text = machine->texts[i] ? machine->texts[i] : "";

        row.machine.texts[i] = arena_copy_string(&recording->arena, text, strlen(text));
    }
    vector_push(&recording->machine_rows, row);
}

/* The API server would refuse a pod whose name is taken, so each later one gets a suffix. */
static bool make_names_unique(struct recording *recording, struct error *error)
{
    struct spool_cursor *cursor = spool_open(recording->tasks_by_name);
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
        spool_task(recording, recording->tasks, 0, packed->sequence, &task, error);
    }
    text_free(&name);
    spool_close(cursor);
    spool_destroy(recording->tasks_by_name);
    recording->tasks_by_name = NULL;
    return !error_is_set(error);
}

static bool settle_clock(struct recording *recording, struct error *error)
{
    if (recording->task_count && recording->first_arrival_ns > EARLIEST_UNIX_NS)
        recording->start_ns = recording->first_arrival_ns;
    recording->end_ns -= recording->start_ns;
    recording->last_arrival_ns -= recording->start_ns;
    return recording->end_ns <= LONGEST_NS ||
           error_at(error, (struct origin){recording->row_origin.file},
                    "the trace spans more than 50 years; do its times mix units or origins?");
}

bool recording_seal(struct recording *recording, struct error *error)
{
    FOR_EACH (part, recording->parts) {
        struct reading reading = recording_reading(recording, part->state, error);

        if (part->format->finish && !part->format->finish(&reading))
            return false;
    }
    if (error_is_set(error) || !settle_clock(recording, error))
        return false;
    recording_settle_machines(recording);
    return spool_seal(recording->tasks_by_name, error) && make_names_unique(recording, error) &&
           spool_seal(recording->tasks, error);
}
