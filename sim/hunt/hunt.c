#include "sim/hunt/hunt.h"

#include <pthread.h>
#include <stdatomic.h>

#include "sim/hunt/learning.h"

enum {
    /* A batch has its own random stream and learner, so any thread may play it. */
    CASES_PER_BATCH = 1000,
    /* Shrinking can get stuck, so several cases of a cause are shrunk, and the smallest is told. */
    SHRUNK_PER_CAUSE = 4,
    /* Many turn out to have another cause as they shrink, and would crowd out the true ones. */
    SPECIMENS_PER_CAUSE = 24,
};

struct search {
    const struct hunt_request *request;
    pthread_mutex_t lock; /* guards the two below */
    struct hunt *hunt;
    int64_t first_refused;
    VECTOR(size_t) cause_ends; /* in the findings, once they are sorted by cause */
};

struct shared_work {
    void (*work)(struct search *search, int64_t index);
    struct search *search;
    int64_t count;
    atomic_int_fast64_t next;
};

static void *take_work(void *context)
{
    struct shared_work *shared = context;

    for (int64_t index; (index = shared->next++) < shared->count;)
        shared->work(shared->search, index);
    return NULL;
}

static void work_in_parallel(struct shared_work *shared)
{
    VECTOR(pthread_t) others = {0};
    pthread_t thread;

    while ((int64_t)others.count + 1 < MIN(shared->search->request->threads, shared->count) &&
           pthread_create(&thread, NULL, take_work, shared) == 0)
        vector_push(&others, thread);
    take_work(shared);
    FOR_EACH (other, others)
        pthread_join(*other, NULL);
    vector_free(&others);
}

/* Keeps the first few cases of each cause, in whatever order they come. True if this is one. */
static bool offer_specimen(struct search *search, const struct hunt_case *drawn, int64_t number,
                           const struct symptom *symptom)
{
    struct specimen *latest = NULL;
    size_t alike = 0;

    FOR_EACH (kept, search->hunt->findings) {
        if (compare_causes(&(*kept)->symptom, symptom) != 0)
            continue;
        alike++;
        if (!latest || (*kept)->number > latest->number)
            latest = *kept;
    }
    if (alike < SPECIMENS_PER_CAUSE) {
        latest = NEW(struct specimen);
        vector_push(&search->hunt->findings, latest);
    } else if (latest->number < number) {
        return false;
    }
    latest->shown_by = *drawn;
    latest->number = number;
    specimen_judge(latest, search->request->settings);
    return true;
}

static void note_refusal(struct search *search, int64_t number, const struct error *error)
{
    if (!search->hunt->refused_cases++ || number < search->first_refused) {
        search->first_refused = number;
        search->hunt->first_refusal = *error;
    }
}

static void play_batch(struct search *search, int64_t batch)
{
    const struct hunt_request *request = search->request;
    struct random random = random_stream(hash_word(request->seed) + (uint64_t)batch, "hunt");
    struct arena learned_values = {0};
    struct arena arena = {0};
    struct learner learner = {&search->hunt->constants, random, &learned_values};
    struct hint_tally tally = {0};
    struct play play = {.arena = &arena,
                        .tally = &tally,
                        .reads = &(struct read_observer){learner_note_read, &learner}};
    struct play_result result = {0};
    struct hunt_case drawn;
    bool has_specimens = false;

    for (int64_t number = batch * CASES_PER_BATCH;
         number < MIN((batch + 1) * CASES_PER_BATCH, request->cases); number++) {
        struct error error = {0};

        learner_draw(&learner, &search->hunt->themes, &drawn);
        arena_reset(&arena);
        play.scenario = case_scenario(&drawn, request->settings, &arena);
        judge_scenario(&play, &result, &error);
        if (result.rarest_help)
            learner_note_help(&learner, &drawn, result.rarest_help);
        if (!error_is_set(&error) && !result.symptom.problem)
            continue;
        pthread_mutex_lock(&search->lock);
        if (error_is_set(&error))
            note_refusal(search, number, &error);
        else
            has_specimens |= offer_specimen(search, &drawn, number, &result.symptom);
        pthread_mutex_unlock(&search->lock);
    }
    pthread_mutex_lock(&search->lock);
    hint_tally_add(&search->hunt->tally, &tally);
    if (has_specimens)
        vector_push(&search->hunt->learned_values, learned_values);
    else
        arena_free(&learned_values);
    pthread_mutex_unlock(&search->lock);
    hint_tally_free(&tally);
    learner_free(&learner);
    arena_free(&arena);
}

static void shrink_cause(struct search *search, int64_t cause)
{
    const size_t *ends = search->cause_ends.items;
    int shrunk = 0;

    assert(ends);
    for (size_t i = cause ? ends[cause - 1] : 0; i < ends[cause]; i++) {
        struct specimen *specimen = search->hunt->findings.items[i];

        if (shrunk < SHRUNK_PER_CAUSE)
            shrunk += specimen_shrink(specimen, search->request->settings);
        else
            specimen->symptom.problem = PROBLEM_NONE;
    }
}

static size_t size_of(const struct value *value)
{
    size_t size = 1;

    FOR_EACH (item, value_items(value))
        size += size_of(item);
    return size;
}

static int by_cause_and_size(const void *left, const void *right)
{
    const struct specimen *a = *(struct specimen *const *)left;
    const struct specimen *b = *(struct specimen *const *)right;
    int order = compare_causes(&a->symptom, &b->symptom);

    /* An event of the scenario is easier to follow than one that preemption brings about. */
    if (!order)
        order = COMPARE(a->symptom.after_preemption, b->symptom.after_preemption);
    if (!order)
        order = COMPARE(size_of(a->scenario), size_of(b->scenario));
    return order ? order : COMPARE(a->number, b->number);
}

static void shrink_findings(struct search *search)
{
    struct specimen_list *findings = &search->hunt->findings;

    vector_sort(findings, by_cause_and_size);
    for (size_t end = 1; end <= findings->count; end++) {
        if (end == findings->count ||
            compare_causes(&findings->items[end - 1]->symptom, &findings->items[end]->symptom) != 0)
            vector_push(&search->cause_ends, end);
    }
    work_in_parallel(
        &(struct shared_work){shrink_cause, search, (int64_t)search->cause_ends.count});
    vector_free(&search->cause_ends);
}

static void keep_smallest_of_each_cause(struct specimen_list *findings)
{
    size_t kept = 0;

    vector_sort(findings, by_cause_and_size);
    FOR_EACH (specimen, *findings) {
        /* It was not needed, or its plugin keeps state in a global and has not erred again. */
        if (!(*specimen)->symptom.problem ||
            (kept &&
             compare_causes(&findings->items[kept - 1]->symptom, &(*specimen)->symptom) == 0))
            specimen_free(*specimen);
        else
            findings->items[kept++] = *specimen;
    }
    findings->count = kept;
}

bool hunt_run(const struct hunt_request *request, struct hunt *hunt, struct error *error)
{
    struct search search = {request, .lock = PTHREAD_MUTEX_INITIALIZER, .hunt = hunt};
    struct hint_tally registered = {0};

    if (value_check_keys(request->settings, NAMES("scheduler", "model"), error) &&
        themes_load(&hunt->themes, error) &&
        list_registrations(request->settings, &registered, error)) {
        constants_read(&hunt->constants);
        work_in_parallel(
            &(struct shared_work){play_batch, &search, (request->cases - 1) / CASES_PER_BATCH + 1});
        shrink_findings(&search);
        keep_smallest_of_each_cause(&hunt->findings);
        hint_tally_rank_in_vain(&hunt->tally, &hunt->in_vain);
        hint_tally_list_unreached(&hunt->tally, &registered, &hunt->unreached);
    }
    hint_tally_free(&registered);
    return !error_is_set(error);
}

void hunt_free(struct hunt *hunt)
{
    FOR_EACH (finding, hunt->findings)
        specimen_free(*finding);
    vector_free(&hunt->findings);
    vector_free(&hunt->in_vain);
    vector_free(&hunt->unreached);
    FOR_EACH (arena, hunt->learned_values)
        arena_free(arena);
    vector_free(&hunt->learned_values);
    hint_tally_free(&hunt->tally);
    constants_free(&hunt->constants);
    themes_free(&hunt->themes);
}
