/*
 * Plays random scenarios with every feature mixed, and checks the invariants after every step.
 * SCHEDSIM_TEST_SEEDS plays more of them; a failure prints the scenario.
 */
#include <stdio.h>
#include <string.h>

#include "core/base/hash.h"
#include "tests/support/random_scenario.h"
#include "tests/support/story.h"

enum { DEFAULT_SEEDS = 100 };

struct node_account {
    int64_t cpu_milli;
    int64_t pods;
    int64_t cpu_limit;
    int64_t pod_limit;
};

/* Follows the records, as a results store would. */
struct observer {
    VECTOR(struct node_account) nodes; /* by symbol */
    int64_t last_ns;
    bool ideal;
    uint64_t digest; /* of every decision, in order */
    const char *fault;
};

static struct node_account *account_of(struct observer *observer, symbol node)
{
    vector_extend(&observer->nodes, (size_t)node + 1);
    return &observer->nodes.items[node];
}

static void count_pod(struct observer *observer, const struct pod *pod, int delta)
{
    if (!pod || !pod_is_assigned(pod) || pod_is_terminal(pod))
        return;

    struct node_account *node = account_of(observer, pod->node);

    node->cpu_milli += delta * pod->shape->requests.cpu_milli;
    node->pods += delta;
    if (node->cpu_milli > node->cpu_limit || node->pods > node->pod_limit)
        observer->fault = "a node is overcommitted";
}

static void follow_change(struct observer *observer, const struct cluster_event *change)
{
    if (change->resource == KIND_POD) {
        count_pod(observer, change->old_pod, -1);
        count_pod(observer, change->new_pod, 1);
    } else if (change->new_node) {
        struct node_account *node = account_of(observer, change->new_node->name);

        node->cpu_limit = change->new_node->allocatable.cpu_milli;
        node->pod_limit = change->new_node->pod_limit;
    }
}

static void digest(struct observer *observer, uint64_t word)
{
    observer->digest = hash_word(observer->digest ^ word);
}

/* A gang is left out: its members can also be turned away for what befalls their siblings. */
static bool is_wasted_retry(const struct attempt_record *attempt)
{
    return attempt->woken_by.plugin && attempt->result == RESULT_UNSCHEDULABLE &&
           attempt->rejectors && !attempt->node && !attempt->pod->shape->group &&
           strstr(attempt->message, "preemption:") && attempt->pod->failure;
}

static void listen(void *context, const struct record *record)
{
    struct observer *observer = context;

    if (record->at_ns < observer->last_ns)
        observer->fault = "time ran backwards";
    observer->last_ns = record->at_ns;
    if (record->type == RECORD_CHANGE)
        follow_change(observer, &record->change);
    if (record->type == RECORD_PREEMPTION &&
        record->preemption.victim->shape->priority >=
            record->preemption.preemptor->shape->priority &&
        !record->preemption.victim->shape->group && !record->preemption.preemptor->shape->group)
        observer->fault = "a victim is not of lower priority";
    if (record->type == RECORD_MOVE) {
        const struct move_record *move = &record->move;
        /* One record may stand for a whole gang that its gate sends back. */
        bool may_stand_for_many =
            move->pod->shape->group && (move->place == PLACE_GATED || move->place == PLACE_VICTIMS);
        uint64_t uid = may_stand_for_many ? 0 : move->pod->meta.uid;

        /* A sum, since one event reaches the pool's pods in no set order. */
        observer->digest +=
            (uint64_t)(1 + move->alike) *
            hash_word(hash_word((uint64_t)record->at_ns) ^ (uid * PLACE_COUNT + move->place));
    } else if (record->type == RECORD_ATTEMPT) {
        digest(observer, record->attempt.message_hash);
        if (observer->ideal && is_wasted_retry(&record->attempt))
            observer->fault = "the ideal policy wastes a retry";
    }
}

/* Returns the digest of the run. */
static uint64_t play(const char *yaml, bool audit)
{
    struct observer observer = {.ideal = strstr(yaml, "requeue: ideal")};
    struct story *story = story_play_with(
        (struct story_options){yaml, .audit = audit, .checks_invariants = true, .may_fail = true,
                               .listen = listen, .context = &observer});
    const char *fault = error_is_set(&story->error) ? story->error.message : observer.fault;

    if (fault)
        fputs(yaml, stderr);
    ck_assert_msg(!fault, "%s", fault);
    ck_assert_uint_gt(story->attempts.count, 0);
    FOR_EACH (pod, story->pods)
        digest(&observer, hash_string((*pod)->node));
    story_free(story);
    vector_free(&observer.nodes);
    return observer.digest;
}

START_TEST(invariants_hold_and_the_audit_changes_nothing)
{
    struct text yaml = {0};

    random_scenario_write((uint64_t)_i, &yaml);

    bool same = play(text_string(&yaml), false) == play(text_string(&yaml), true);

    if (!same)
        fputs(text_string(&yaml), stderr);
    ck_assert_msg(same, "a second run, with the audit on, went otherwise");
    text_free(&yaml);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, invariants_hold_and_the_audit_changes_nothing, 0,
                        random_scenario_count(DEFAULT_SEEDS));
}
