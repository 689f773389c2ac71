#include "sim/hunt/playing.h"

#include "core/loop/inspection.h"
#include "sim/extensions/libraries.h"
#include "sim/run/simulation.h"

/* A case has a few pods and events, so one that comes to rest stays far below each of these. */
enum { MOST_STEPS = 3000, ENDLESS_FAILURES = 25, ENDLESS_PREEMPTIONS = 25, LATE_PREEMPTIONS = 4 };

/* By then the last event, and any chain of victims' grace periods that it began, is over. */
#define AT_REST_NS (3 * MINUTE_NS)

struct followed_pod {
    uint64_t uid;
    const char *namespace;
    const char *name;
    int64_t attempts;
    int64_t failures;
    symbol rejectors;       /* of its last failure that nominated it */
    int64_t pre_checked_ns; /* since its last attempt, or NEVER */
    int64_t assumed_ns;     /* or NEVER */
    bool has_open_miss;
    struct missed_wakeup_record miss; /* without its pod */
};

struct observer {
    const struct play *play;
    struct play_result *result;
    struct catalog catalog;
    struct notes notes;
    struct recorder recorder;
    struct scenario *scenario;
    struct simulation *simulation;
    VECTOR(struct followed_pod) pods;
    int64_t preemptions;
    int64_t late_preemptions;
    int64_t pods_in_flight;
};

static const char *keep(const struct observer *observer, const char *text)
{
    return arena_copy_string(observer->play->arena, text, strlen(text));
}

static const char *text_of(const struct observer *observer, symbol name)
{
    return symbol_text(&observer->catalog, name);
}

/* By name, as an explanation counts attempts. */
static struct followed_pod *follow(struct observer *observer, const struct pod *pod)
{
    FOR_EACH (followed, observer->pods) {
        if (strcmp(followed->name, pod->meta.name) == 0)
            return followed;
    }
    vector_push(
        &observer->pods,
        (struct followed_pod){.namespace = keep(observer, text_of(observer, pod->meta.namespace)),
                              .name = keep(observer, pod->meta.name),
                              .pre_checked_ns = NEVER,
                              .assumed_ns = NEVER});
    return &observer->pods.items[observer->pods.count - 1];
}

static void report(struct observer *observer, enum problem problem, const struct followed_pod *pod,
                   struct cause cause)
{
    observer->result->symptom = (struct symptom){
        .problem = problem,
        .namespace = pod->namespace,
        .name = pod->name,
        .plugin = keep(observer, text_of(observer, cause.plugin)),
        .event = keep(observer, text_of(observer, cause.event)),
        .reason = "",
        .attempts = pod->attempts,
        .node = "",
        .dropped_by = "",
        .after_preemption = observer->preemptions,
    };
}

static struct hint_count *count_of(const struct observer *observer, struct cause cause)
{
    return hint_tally_at(observer->play->tally, text_of(observer, cause.plugin),
                         text_of(observer, cause.event));
}

static void count_wake_up(struct observer *observer, const struct attempt_record *attempt)
{
    struct hint_count *count = count_of(observer, attempt->woken_by);
    int64_t *rarest = &observer->result->rarest_help;

    count->woken++;
    count->in_vain += !attempt->node;
    if (attempt->node && has_loaded_hints(count->plugin) &&
        (!*rarest || count->woken - count->in_vain < *rarest))
        *rarest = count->woken - count->in_vain;
}

/*
 * Upstream means to keep trying in a cluster without nodes, and a loaded plugin is right to answer
 * Error for the nonsense that it may be fed.
 */
static bool is_needless_failure(const struct attempt_record *attempt)
{
    return attempt->result == RESULT_ERROR
               ? !library_at(0)
               : attempt->result == RESULT_UNSCHEDULABLE && attempt->rejectors;
}

static void on_pop(struct observer *observer, struct followed_pod *pod)
{
    observer->pods_in_flight++;
    pod->attempts++;
    pod->pre_checked_ns = NEVER;
}

static void on_attempt(struct observer *observer, const struct attempt_record *attempt)
{
    struct followed_pod *pod = follow(observer, attempt->pod);

    if (attempt->result == RESULT_UNSCHEDULABLE && attempt->node)
        pod->rejectors = attempt->rejectors;
    else if (attempt->node)
        pod->assumed_ns = attempt->start_ns + attempt->algorithm_ns;
    if (observer->play->tally && attempt->woken_by.plugin)
        count_wake_up(observer, attempt);
    /* A victim that is deleted while it is being bound keeps its room only until that fails. */
    if (--observer->pods_in_flight && attempt->node)
        return;
    /* Failures between preemptions are part of that loop. */
    if (!is_needless_failure(attempt) || ++pod->failures < ENDLESS_FAILURES ||
        observer->preemptions >= LATE_PREEMPTIONS || observer->result->symptom.problem)
        return;

    symbol plugin = attempt->woken_by.plugin ? attempt->woken_by.plugin : attempt->rejectors;

    if (attempt->pod->shape->group)
        plugin = symbol_intern(&observer->catalog, "GangScheduling");
    report(observer, PROBLEM_ENDLESS_RETRIES, pod, (struct cause){.plugin = plugin});
    observer->result->symptom.reason =
        attempt->result == RESULT_ERROR ? keep(observer, attempt->message) : "";
}

static void on_preemption(struct observer *observer, const struct record *record)
{
    const struct followed_pod *preemptor = follow(observer, record->preemption.preemptor);

    observer->late_preemptions += record->at_ns > AT_REST_NS;
    if (++observer->preemptions < ENDLESS_PREEMPTIONS &&
        observer->late_preemptions < LATE_PREEMPTIONS)
        return;
    report(observer, PROBLEM_PREEMPTION_LOOP, preemptor,
           (struct cause){.plugin = symbol_intern(&observer->catalog, "DefaultPreemption")});
    observer->result->symptom.reason = keep(observer, text_of(observer, preemptor->rejectors));
}

/* No event tells that a pod is assumed, so the audit blames an earlier one for what that allows. */
static bool may_blame_wrong_event(const struct observer *observer,
                                  const struct missed_wakeup_record *miss)
{
    const char *event = text_of(observer, miss->cause.event);

    if (strncmp(event, "AssignedPod", strlen("AssignedPod")) == 0)
        return false;
    FOR_EACH (pod, observer->pods) {
        if (pod->assumed_ns <= miss->placeable_ns &&
            miss->placeable_ns - pod->assumed_ns < SECOND_NS)
            return true;
    }
    return names_include(NAMES("PodAdd", "UnschedulablePodAdd"), event);
}

static void on_miss(struct observer *observer, const struct missed_wakeup_record *miss)
{
    struct followed_pod *pod = follow(observer, miss->pod);

    if (observer->play->watched && strcmp(observer->play->watched, pod->name) == 0)
        observer->result->longest_miss_ns =
            MAX(observer->result->longest_miss_ns, miss->woken_ns - miss->placeable_ns);
    pod->uid = miss->pod->meta.uid;
    pod->has_open_miss = miss->woken_ns == NEVER && !may_blame_wrong_event(observer, miss);
    pod->miss = *miss;
}

static void observe(void *context, const struct record *record)
{
    struct observer *observer = context;

    if (record->type == RECORD_MOVE && record->move.place == PLACE_ATTEMPT)
        on_pop(observer, follow(observer, record->move.pod));
    else if (record->type == RECORD_SKIP && strcmp(record->skip.dropped_by, "preCheck") == 0)
        follow(observer, record->skip.pod)->pre_checked_ns = record->at_ns;
    else if (record->type == RECORD_ATTEMPT)
        on_attempt(observer, &record->attempt);
    else if (record->type == RECORD_MISSED_WAKEUP)
        on_miss(observer, &record->missed_wakeup);
    else if (record->type == RECORD_REQUEUE && observer->play->tally)
        count_of(observer, record->requeue.cause)->heard = true;
    else if (record->type == RECORD_PREEMPTION)
        on_preemption(observer, record);
}

/* A miss counts only if the pod is still stranded: one that lasted an instant has harmed nobody. */
static void find_stranded_pod(struct observer *observer)
{
    struct symptom *symptom = &observer->result->symptom;
    struct stranding stranding;

    FOR_EACH (pod, observer->pods) {
        if (!pod->has_open_miss ||
            !scheduler_strands(simulation_scheduler(observer->simulation), pod->uid, &stranding))
            continue;
        report(observer, PROBLEM_MISSED_WAKEUP, pod,
               (struct cause){pod->miss.cause.event,
                              stranding.gate ? stranding.gate : pod->miss.cause.plugin});
        symptom->node = keep(observer, text_of(observer, stranding.node));
        symptom->dropped_by = pod->miss.dropped_by;
        symptom->placeable_ns = pod->miss.placeable_ns;
        symptom->pre_checked_ns = pod->pre_checked_ns;
        symptom->was_gated = stranding.gate;
        return;
    }
}

static bool set_up(struct observer *observer, struct error *error)
{
    const struct play *play = observer->play;
    static const struct value off = {.text = "false", .type = VALUE_BOOLEAN};

    catalog_init(&observer->catalog);
    observer->recorder = (struct recorder){observe, observer, .wants_skips = true};
    /* The flush would hide what is looked for. */
    observer->scenario = scenario_derive(
        &(struct scenario){.own_root = value_with_path(play->arena, play->scenario,
                                                       NAMES("scheduler", "queue", "flush"), &off)},
        NULL, 0, error);
    if (!observer->scenario)
        return false;
    observer->simulation =
        simulation_create(&(struct run_request){.scenario = observer->scenario,
                                                .requeue = observer->scenario->requeue,
                                                .seed = observer->scenario->seed,
                                                .audit = true,
                                                .most_steps = MOST_STEPS,
                                                .catalog = &observer->catalog,
                                                .notes = &observer->notes,
                                                .recorder = &observer->recorder,
                                                .explanation = play->explanation,
                                                .reads = play->reads},
                          error);
    return observer->simulation != NULL;
}

static void tear_down(struct observer *observer)
{
    simulation_destroy(observer->simulation);
    scenario_free(observer->scenario);
    notes_free(&observer->notes);
    catalog_free(&observer->catalog);
    vector_free(&observer->pods);
}

bool play_scenario(const struct play *play, struct play_result *result, struct error *error)
{
    struct observer observer = {play, result};
    bool played = set_up(&observer, error);

    *result = (struct play_result){0};
    if (played && play->bypassed)
        result->bypassed_any =
            scheduler_bypass_loaded_hints(simulation_scheduler(observer.simulation),
                                          symbol_intern(&observer.catalog, play->bypassed));
    played = played && simulation_run(observer.simulation, error);
    if (played && !result->symptom.problem &&
        simulation_now_ns(observer.simulation) == observer.scenario->until_ns)
        find_stranded_pod(&observer);
    tear_down(&observer);
    return played;
}

bool list_registrations(const struct value *scenario, struct hint_tally *tally, struct error *error)
{
    struct observer observer = {&(struct play){scenario, &tally->arena, tally}};
    struct cause_list registered = {0};
    bool valid = set_up(&observer, error);

    if (valid)
        scheduler_list_registrations(simulation_scheduler(observer.simulation), &registered);
    FOR_EACH (cause, registered)
        count_of(&observer, *cause);
    vector_free(&registered);
    tear_down(&observer);
    return valid;
}
