#include "sim/cli/playing/batch.h"

#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "sim/cli/huge_pages.h"
#include "sim/cli/output.h"
#include "sim/cli/playing/progress.h"

/* A commit can take longer than a small run, so runs that end soon after one share the next. */
#define COMMIT_PAUSE_NS (500 * MILLISECOND_NS)
enum { RUNS_WORTH_A_COMMIT = 64 };
/* How many more may be under way, or finished and waiting for an earlier one, for each thread. */
enum { LEAD_PER_THREAD = 4 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

/* The one mutable static: a signal handler can reach nothing else. */
static atomic_bool interrupted;

struct slot {
    struct batch *batch;
    int64_t now_ns;
    bool over;
    struct played_run *played; /* until it is stored; NULL if it failed */
};

struct batch {
    const struct plan *plan;
    struct database *database; /* these two are for the thread that is `storing` */
    struct invocation *invocation;
    size_t lead;

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t advanced;
    struct slot *slots;
    size_t next_to_play;
    size_t next_to_store;
    size_t stored;
    bool storing;
    int64_t next_commit_ns; /* real time */
    struct progress progress;
    struct error error;
};

int64_t available_cores(void)
{
    cpu_set_t cores;

    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return MIN(CPU_COUNT(&cores), MOST_THREADS);
    return MIN(MAX(sysconf(_SC_NPROCESSORS_ONLN), 1), MOST_THREADS);
}

struct database *batch_open_database(const struct arguments *arguments, const struct plan *plan,
                                     struct error *error)
{
    const char *path = arguments_value(arguments, "--db", DEFAULT_DATABASE);
    const struct scenario *checked = NULL;

    FOR_EACH (run, *plan) {
        if (run->scenario == checked)
            continue;
        checked = run->scenario;
        FOR_EACH (input, checked->inputs) {
            if (!check_not_input(path, input->path, error))
                return NULL;
        }
    }
    return database_open(path, DATABASE_WRITE, error);
}

static bool is_stopping(const struct batch *batch)
{
    return interrupted || error_is_set(&batch->error);
}

static void show_progress(struct batch *batch)
{
    struct progress_report report = {batch->plan->count, batch->next_to_store, 0, NEVER};
    double partly_done = 0;

    if (!progress_is_due(&batch->progress))
        return;
    for (size_t i = batch->next_to_store; i < batch->next_to_play; i++) {
        const struct slot *slot = &batch->slots[i];
        int64_t until_ns = batch->plan->items[i].scenario->until_ns;

        report.runs_done += slot->over;
        if (!slot->over && report.simulated_ns == NEVER)
            report.simulated_ns = slot->now_ns;
        if (!slot->over && until_ns != NEVER && until_ns > 0)
            partly_done += (double)slot->now_ns / (double)until_ns;
    }
    report.share_done = ((double)report.runs_done + partly_done) / (double)report.runs;
    progress_show(&batch->progress, &report);
}

static bool keep_going(void *context, int64_t now_ns)
{
    struct slot *slot = context;
    struct batch *batch = slot->batch;

    pthread_mutex_lock(&batch->lock);
    slot->now_ns = now_ns;
    show_progress(batch);

    bool goes_on = !is_stopping(batch);

    pthread_mutex_unlock(&batch->lock);
    return goes_on;
}

static void keep_first_error(struct batch *batch, const struct error *error)
{
    if (!error_is_set(&batch->error))
        batch->error = *error;
}

/* The end of the slots that are due to be stored. */
static size_t end_of_due_slots(const struct batch *batch)
{
    size_t end = batch->next_to_store;

    while (end < batch->next_to_play && batch->slots[end].over)
        end++;

    bool is_due = is_stopping(batch) || end == batch->plan->count ||
                  end - batch->next_to_store >= RUNS_WORTH_A_COMMIT ||
                  wall_clock_ns() >= batch->next_commit_ns;

    return is_due ? end : batch->next_to_store;
}

/* Frees their runs, and returns how many it stored. */
static size_t store_slots(struct batch *batch, size_t first, size_t end, struct error *error)
{
    VECTOR(struct finished_run) runs = {0};

    for (size_t i = first; i < end; i++) {
        if (batch->slots[i].played)
            vector_push(&runs, batch->slots[i].played->stored);
    }

    bool done =
        runs.count && store_runs(batch->database, batch->invocation, runs.items, runs.count, error);
    size_t stored = done ? runs.count : 0;

    for (size_t i = first; i < end; i++)
        played_run_free(batch->slots[i].played);
    vector_free(&runs);
    return stored;
}

/* This and the next are called with the lock held, and let go of it while they work. */
static void store_finished(struct batch *batch)
{
    size_t end;

    while (!batch->storing && (end = end_of_due_slots(batch)) > batch->next_to_store) {
        struct error error = {0};

        batch->storing = true;
        pthread_mutex_unlock(&batch->lock);

        size_t stored = store_slots(batch, batch->next_to_store, end, &error);

        pthread_mutex_lock(&batch->lock);
        batch->storing = false;
        keep_first_error(batch, &error);
        batch->stored += stored;
        batch->next_to_store = end;
        batch->next_commit_ns = wall_clock_ns() + COMMIT_PAUSE_NS;
        pthread_cond_broadcast(&batch->advanced);
    }
}

static void play_next(struct batch *batch)
{
    size_t index = batch->next_to_play++;
    const struct planned_run *plan = &batch->plan->items[index];
    struct slot *slot = &batch->slots[index];
    struct error cause = {0};
    struct error error = {0};

    slot->batch = batch;
    pthread_mutex_unlock(&batch->lock);

    struct played_run *run =
        play_run(plan, batch->database->path, (struct watcher){keep_going, slot}, &cause);

    if (!run && batch->plan->count > 1) {
        error_failed(&error, "%s (%s, seed %" PRIu64 ")", cause.message, plan->variant, plan->seed);
        error.status = cause.status;
    }
    pthread_mutex_lock(&batch->lock);
    keep_first_error(batch, error_is_set(&error) ? &error : &cause);
    slot->played = run;
    slot->over = true;
}

static void *work(void *context)
{
    struct batch *batch = context;

    pthread_mutex_lock(&batch->lock);
    while (!is_stopping(batch) && batch->next_to_play < batch->plan->count) {
        if (batch->next_to_play - batch->next_to_store >= batch->lead) {
            pthread_cond_wait(&batch->advanced, &batch->lock);
            continue;
        }
        play_next(batch);
        store_finished(batch);
        show_progress(batch);
    }
    store_finished(batch);
    pthread_mutex_unlock(&batch->lock);
    return NULL;
}

static void *work_on_new_thread(void *batch)
{
    huge_pages_request();
    return work(batch);
}

/* This thread is one of them. If the system refuses some, the others do their work. */
static void work_on_threads(struct batch *batch, size_t threads)
{
    VECTOR(pthread_t) others = {0};
    pthread_t thread;

    while (others.count + 1 < threads &&
           pthread_create(&thread, NULL, work_on_new_thread, batch) == 0)
        vector_push(&others, thread);
    work(batch);
    FOR_EACH (other, others)
        pthread_join(*other, NULL);
    vector_free(&others);
}

static void note_signal(int number)
{
    (void)number;
    interrupted = true;
}

/* A second signal kills at once, which the database's journal makes good. */
static void catch_stop_signals(struct sigaction *previous)
{
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND | SA_RESTART};

    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &previous[i]);
        if (previous[i].sa_handler != SIG_IGN)
            sigaction(stop_signals[i], &action, NULL);
    }
}

bool batch_play(const struct arguments *arguments, const struct plan *plan, int64_t threads,
                struct database *database, struct invocation *invocation, struct error *error)
{
    struct sigaction previous[COUNT_OF(stop_signals)];
    char *directory = getcwd(NULL, 0);
    struct batch batch = {
        .plan = plan,
        .database = database,
        .invocation = invocation,
        .lead = RUNS_WORTH_A_COMMIT + (size_t)threads * LEAD_PER_THREAD,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .advanced = PTHREAD_COND_INITIALIZER,
        .slots = memory_zeroed(plan->count + 1, sizeof(struct slot)),
        .progress = progress_start(),
    };

    invocation->command = text_string(&arguments->command_line);
    invocation->directory = directory ? directory : "";
    database->cancelled = &interrupted;
    catch_stop_signals(previous);
    work_on_threads(&batch, MIN((size_t)threads, plan->count));
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaction(stop_signals[i], &previous[i], NULL);
    progress_clear(&batch.progress);
    invocation->directory = NULL;
    free(directory);
    free(batch.slots);
    if (batch.stored == plan->count)
        return true;
    if (interrupted)
        return error_failed(error, "interrupted: %zu of %zu runs are stored in %s", batch.stored,
                            plan->count, database->path);
    *error = batch.error;
    return false;
}
