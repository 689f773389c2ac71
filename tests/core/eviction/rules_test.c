#include "core/eviction/rules.h"

#include "tests/support/test.h"

enum { POD_UID = 7, OTHER_UID = 8 };

#define HEALTHY .current_healthy = 3, .desired_healthy = 2
#define TEN_SECONDS_NS (10 * SECOND_NS)

static const struct eviction_case {
    const char *situation;
    enum pod_phase phase;
    bool ready;
    uint64_t uid;
    size_t budgets;
    struct budget budget;
    struct eviction_verdict verdict;
} cases[] = {
    {"a pending pod", POD_PENDING, false, 0, 2, {HEALTHY}, {HTTP_CREATED}},
    {"no budget", POD_RUNNING, true, POD_UID, 0, {HEALTHY}, {HTTP_CREATED}},
    {"two budgets", POD_RUNNING, true, 0, 2, {.disruptions_allowed = 1}, {HTTP_SERVER_ERROR}},
    {"room in the budget",
     POD_RUNNING,
     true,
     0,
     1,
     {.disruptions_allowed = 1},
     {HTTP_CREATED, true}},
    {"a spent budget", POD_RUNNING, true, 0, 1, {HEALTHY}, {HTTP_TOO_MANY_REQUESTS}},
    {"an overspent budget", POD_RUNNING, true, 0, 1, {.disruptions_allowed = -1}, {HTTP_FORBIDDEN}},
    {"too many disrupted pods",
     POD_RUNNING,
     true,
     0,
     1,
     {.disruptions_allowed = 1, .disrupted_pods.count = MOST_DISRUPTED_PODS + 1},
     {HTTP_FORBIDDEN}},
    {"a stale status",
     POD_RUNNING,
     true,
     0,
     1,
     {.meta.generation = 1, .disruptions_allowed = 1},
     {HTTP_TOO_MANY_REQUESTS, .retry_after_ns = TEN_SECONDS_NS}},
    {"unready, budget met", POD_RUNNING, false, 0, 1, {HEALTHY}, {HTTP_CREATED}},
    {"unready, budget not met",
     POD_RUNNING,
     false,
     0,
     1,
     {.desired_healthy = 1},
     {HTTP_TOO_MANY_REQUESTS}},
    {"unready, AlwaysAllow",
     POD_RUNNING,
     false,
     0,
     1,
     {.always_evicts_unhealthy = true, .desired_healthy = 1},
     {HTTP_CREATED}},
    {"another UID", POD_RUNNING, true, OTHER_UID, 0, {HEALTHY}, {HTTP_CONFLICT}},
    {"another UID spends the budget",
     POD_RUNNING,
     true,
     OTHER_UID,
     1,
     {.disruptions_allowed = 1},
     {HTTP_CONFLICT, true}},
    {"another UID, unready",
     POD_RUNNING,
     false,
     OTHER_UID,
     1,
     {HEALTHY},
     {HTTP_TOO_MANY_REQUESTS, .retry_after_ns = TEN_SECONDS_NS}},
    {"another UID, pending",
     POD_PENDING,
     false,
     OTHER_UID,
     0,
     {HEALTHY},
     {HTTP_CONFLICT, .held_ns = 9500 * MILLISECOND_NS}},
};

START_TEST(judges_an_eviction)
{
    const struct eviction_case *test = &cases[_i];
    struct pod pod = {
        .meta.uid = POD_UID, .phase = test->phase, .ready = test->ready, .deletion_ns = NEVER};
    struct eviction_verdict verdict = eviction_judge(&pod, test->uid, &test->budget, test->budgets);

    ck_assert_msg(verdict.status == test->verdict.status, "%s: %d", test->situation,
                  verdict.status);
    ck_assert_int_eq(verdict.charges_budget, test->verdict.charges_budget);
    ck_assert_int_eq(verdict.retry_after_ns, test->verdict.retry_after_ns);
    ck_assert_int_eq(verdict.held_ns, test->verdict.held_ns);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, judges_an_eviction, 0, COUNT_OF(cases));
}
