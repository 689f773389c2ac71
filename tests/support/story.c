#include "tests/support/story.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *keep(struct story *story, const char *text)
{
    return text ? arena_copy_string(&story->arena, text, strlen(text)) : "";
}

static const char *text_of(const struct story *story, symbol name)
{
    return symbol_text(&story->catalog, name);
}

static struct story_pod *pod_of(const struct story *story, const struct pod *pod)
{
    return map_get(&story->pods_by_uid, pod->meta.uid);
}

static void add_pod(struct story *story, const struct pod *pod, int64_t at_ns)
{
    struct story_pod *added = arena_alloc(&story->arena, sizeof *added);
    struct text name = {0};

    if (pod->meta.namespace != SYMBOL_DEFAULT)
        text_printf(&name, "%s/", text_of(story, pod->meta.namespace));
    text_append(&name, pod->meta.name);
    *added = (struct story_pod){
        .name = keep(story, text_string(&name)),
        .created_ns = at_ns,
        .bound_ns = NEVER,
        .ready_ns = NEVER,
        .terminating_ns = NEVER,
        .gone_ns = NEVER,
    };
    text_free(&name);
    vector_push(&story->pods, added);
    map_put(&story->pods_by_uid, pod->meta.uid, added);
}

static void follow_pod(struct story *story, const struct cluster_event *change, int64_t at_ns)
{
    const struct pod *pod = change->new_pod;

    if (!pod) {
        pod_of(story, change->old_pod)->gone_ns = at_ns;
        return;
    }
    if (!change->old_pod)
        add_pod(story, pod, at_ns);

    struct story_pod *followed = pod_of(story, pod);

    object_release(followed->last);
    followed->last = object_retain(pod);
    followed->node = text_of(story, pod->node);
    if (pod_is_assigned(pod))
        followed->bound_ns = MIN(followed->bound_ns, at_ns);
    if (pod->ready)
        followed->ready_ns = MIN(followed->ready_ns, at_ns);
    if (pod_is_terminating(pod))
        followed->terminating_ns = MIN(followed->terminating_ns, at_ns);
}

static void add_attempt(struct story *story, const struct attempt_record *attempt)
{
    struct story_pod *pod = pod_of(story, attempt->pod);

    pod->attempts++;
    vector_push(&story->attempts,
                (struct story_attempt){pod, attempt->start_ns, attempt->result,
                                       text_of(story, attempt->node), keep(story, attempt->message),
                                       text_of(story, attempt->woken_by.event)});
}

static void add_missed_wakeup(struct story *story, const struct missed_wakeup_record *missed)
{
    vector_push(&story->missed_wakeups,
                (struct story_missed_wakeup){pod_of(story, missed->pod), missed->placeable_ns,
                                             missed->woken_ns, text_of(story, missed->cause.event),
                                             text_of(story, missed->cause.plugin)});
}

static void add_row(struct story *story, const struct row_record *row)
{
    struct cell *cells = arena_copy(&story->arena, row->cells, row->count * sizeof *cells);

    for (size_t i = 0; i < row->count; i++) {
        if (cells[i].type == CELL_TEXT)
            cells[i].text = keep(story, cells[i].text);
    }
    vector_push(&story->rows, (struct row_record){keep(story, row->table), cells, row->count});
}

static void keep_record(void *context, const struct record *record)
{
    struct story *story = context;

    switch (record->type) {
    case RECORD_CHANGE:
        if (record->change.resource == KIND_POD)
            follow_pod(story, &record->change, record->at_ns);
        break;
    case RECORD_ATTEMPT:
        add_attempt(story, &record->attempt);
        break;
    case RECORD_REQUEUE:
        vector_push(&story->requeues, record->requeue);
        break;
    case RECORD_PREEMPTION:
        vector_push(&story->preemptions,
                    (struct story_preemption){record->at_ns - record->preemption.ago_ns,
                                              pod_of(story, record->preemption.preemptor),
                                              pod_of(story, record->preemption.victim),
                                              text_of(story, record->preemption.node)});
        break;
    case RECORD_EVICTION:
        vector_push(&story->evictions,
                    (struct story_eviction){
                        record->at_ns, map_get(&story->pods_by_uid, record->eviction.uid),
                        text_of(story, record->eviction.node), record->eviction.status});
        break;
    case RECORD_MISSED_WAKEUP:
        add_missed_wakeup(story, &record->missed_wakeup);
        break;
    case RECORD_ROW:
        add_row(story, &record->row);
        break;
    case RECORD_TOTAL:
        vector_push(&story->totals,
                    (struct total_record){keep(story, record->total.name), record->total.value});
        break;
    default:
        break;
    }
    if (story->listen)
        story->listen(story->context, record);
}

/* The missing header goes last, so that errors name the lines of the test's own text. */
static const char *write_scenario(struct story *story, const char *yaml)
{
    static const char pattern[] = P_tmpdir "/story-XXXXXX";
    char *path = arena_copy(&story->arena, pattern, sizeof pattern);
    FILE *file = fdopen(mkstemp(path), "w");

    ck_assert_ptr_nonnull(file);
    fputs(yaml, file);
    if (!strstr(yaml, "schedsim/v1"))
        fputs("\napiVersion: schedsim/v1\nkind: Scenario\n", file);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

static void load(struct story *story, const struct story_options *options)
{
    const char *path = options->path ? options->path : write_scenario(story, options->yaml);
    size_t count = 0;

    while (options->overrides && options->overrides[count])
        count++;
    story->scenario = scenario_load(path, options->overrides, count, &story->error);
    if (!options->path)
        unlink(path);
}

struct story *story_play_with(struct story_options options)
{
    struct story *story = NEW(struct story);

    catalog_init(&story->catalog);
    story->recorder = (struct recorder){.emit = keep_record, .context = story};
    story->listen = options.listen;
    story->context = options.context;
    load(story, &options);
    if (story->scenario) {
        struct run_request request = {
            .scenario = story->scenario,
            .requeue = story->scenario->requeue,
            .seed = story->scenario->seed,
            .audit = options.audit,
            .checks_invariants = options.checks_invariants,
            .catalog = &story->catalog,
            .notes = &story->notes,
            .recorder = &story->recorder,
        };

        story->simulation = simulation_create(&request, &story->error);
    }
    if (story->simulation && simulation_run(story->simulation, &story->error))
        story->end_ns = simulation_now_ns(story->simulation);
    ck_assert_msg(options.may_fail || !error_is_set(&story->error), "%s", story->error.message);
    return story;
}

struct story *story_play(const char *yaml)
{
    return story_play_with((struct story_options){.yaml = yaml});
}

void story_free(struct story *story)
{
    FOR_EACH (pod, story->pods)
        object_release((*pod)->last);
    simulation_destroy(story->simulation);
    if (story->scenario)
        scenario_free(story->scenario);
    vector_free(&story->pods);
    vector_free(&story->attempts);
    vector_free(&story->preemptions);
    vector_free(&story->evictions);
    vector_free(&story->missed_wakeups);
    vector_free(&story->requeues);
    vector_free(&story->rows);
    vector_free(&story->totals);
    map_free(&story->pods_by_uid);
    notes_free(&story->notes);
    catalog_free(&story->catalog);
    arena_free(&story->arena);
    free(story);
}

const struct story_pod *story_pod(const struct story *story, const char *name)
{
    FOR_EACH (pod, story->pods) {
        if (strcmp((*pod)->name, name) == 0)
            return *pod;
    }
    ck_abort_msg("no pod is called %s", name);
    return NULL;
}

static bool is_named_like(const struct story_pod *pod, const char *prefix)
{
    return strncmp(pod->name, prefix, strlen(prefix)) == 0;
}

const struct story_pod *story_nth_pod(const struct story *story, const char *prefix, size_t index)
{
    FOR_EACH (pod, story->pods) {
        if (is_named_like(*pod, prefix) && index-- == 0)
            return *pod;
    }
    return NULL;
}

size_t story_count_pods(const struct story *story, const char *prefix)
{
    size_t count = 0;

    FOR_EACH (pod, story->pods)
        count += is_named_like(*pod, prefix);
    return count;
}

const struct cell *story_row(const struct story *story, const char *table, size_t index)
{
    FOR_EACH (row, story->rows) {
        if (strcmp(row->table, table) == 0 && index-- == 0)
            return row->cells;
    }
    return NULL;
}

double story_total(const struct story *story, const char *name)
{
    FOR_EACH (total, story->totals) {
        if (strcmp(total->name, name) == 0)
            return total->value;
    }
    ck_abort_msg("no total is called %s", name);
    return 0;
}

int64_t story_count_notes(const struct story *story, const char *words)
{
    int64_t count = 0;

    FOR_EACH (note, story->notes)
        count += strstr((*note)->text, words) ? (*note)->count : 0;
    return count;
}
