/* Random trees of quota under random Jobs, judged from the table `admissions` by a model of its
 * own. */
#include <inttypes.h>

#include "core/base/random.h"
#include "sim/formats/document.h"
#include "tests/support/kueue_story.h"

enum { COHORTS = 3, NODES = 8, FLAVORS = 2, JOBS = 30, NO_LIMIT = 1000, SEEDS = 60 };

static const char *const flavor_names[FLAVORS] = {"spot", "reserved"};

/* Node 0 is the root, and the cohorts come before the queues. */
struct world_model {
    int parent[NODES];
    int nominal[NODES][FLAVORS];
    int borrow[NODES];
    int lend[NODES];
    int cpu[JOBS];
    int queue[JOBS];
    bool is_fair;
};

struct usage {
    int cpu[NODES][FLAVORS];
};

struct lent {
    int quota;
    int usage;
    bool is_within_limits;
};

static int below(struct random *random, int limit)
{
    return (int)random_below(random, (uint64_t)limit);
}

static void draw_node(struct random *random, int node, struct world_model *model, struct text *yaml)
{
    static const char *const within[] = {"Never", "LowerPriority", "LowerOrNewerEqualPriority"};
    static const char *const reclaim[] = {"Never", "LowerPriority", "Any", "Any, threshold: 1"};
    int *nominal = model->nominal[node];

    for (int flavor = 0; flavor < FLAVORS; flavor++)
        nominal[flavor] = below(random, node < COHORTS ? 2 : 6);
    model->parent[node] = below(random, MIN(MAX(node, 1), COHORTS));
    model->borrow[node] = node && below(random, 3) == 0 ? below(random, 4) : NO_LIMIT;
    model->lend[node] =
        node && below(random, 3) == 0 ? below(random, MIN(nominal[0], nominal[1]) + 1) : NO_LIMIT;
    text_printf(yaml, "  n%d: {flavors: {spot: %d, reserved: %d}, weight: %d", node, nominal[0],
                nominal[1], below(random, 3));
    if (node)
        text_printf(yaml, ", cohort: n%d", model->parent[node]);
    if (model->borrow[node] != NO_LIMIT)
        text_printf(yaml, ", borrow: %d", model->borrow[node]);
    if (model->lend[node] != NO_LIMIT)
        text_printf(yaml, ", lend: %d", model->lend[node]);
    if (node >= COHORTS) {
        text_printf(yaml, ", within: %s", within[below(random, COUNT_OF(within))]);
        text_printf(yaml, ", reclaim: %s", reclaim[below(random, COUNT_OF(reclaim))]);
        text_append(yaml, below(random, 4) ? "" : ", spec: {queueingStrategy: StrictFIFO}");
    }
    text_append(yaml, "}\n");
}

static void draw(uint64_t seed, struct world_model *model, struct text *yaml)
{
    struct random random = random_stream(seed, "kueue");

    model->is_fair = seed % 2;
    text_printf(yaml, "kueue: {fairSharing: %s}\ncohorts:\n", model->is_fair ? "true" : "false");
    for (int node = 0; node < NODES; node++) {
        text_append(yaml, node == COHORTS ? "queues:\n" : "");
        draw_node(&random, node, model, yaml);
    }
    text_append(yaml, "arriving:\n");
    for (int job = 0; job < JOBS; job++) {
        model->cpu[job] = 1 + below(&random, 4);
        model->queue[job] = COHORTS + below(&random, NODES - COHORTS);
        text_printf(yaml, "  j%d: {queue: n%d, cpu: %d, at: %d, ", job, model->queue[job],
                    model->cpu[job], 1 + job / 2 * 4);
        text_printf(yaml, "priority: %d, ", below(&random, 4));
        text_printf(yaml, "lasts: %d}\n", 10 + below(&random, 90));
    }
}

/* What a node puts into its parent's pool, and takes from it. */
static struct lent lent_by(const struct world_model *model, const struct usage *usage, int node,
                           int flavor)
{
    struct lent all = {model->nominal[node][flavor], usage->cpu[node][flavor], true};

    for (int child = node + 1; child < NODES; child++) {
        struct lent part = model->parent[child] == node ? lent_by(model, usage, child, flavor)
                                                        : (struct lent){0, 0, true};

        all = (struct lent){all.quota + part.quota, all.usage + part.usage,
                            all.is_within_limits && part.is_within_limits};
    }

    int kept = MAX(0, all.quota - model->lend[node]);

    return (struct lent){all.quota - kept, MAX(0, all.usage - kept),
                         all.is_within_limits &&
                             all.usage <= all.quota + (node ? model->borrow[node] : 0)};
}

static int job_number(const char *name)
{
    return (int)strtol(name + 1, NULL, 10);
}

static int flavor_of(const struct story_admission *admission)
{
    return strcmp(admission->flavors, flavor_names[1]) == 0;
}

/* With `spared`, as if the others that its preemptor evicted along with it were gone. */
static struct usage usage_at(const struct world_model *model, struct story_admissions admissions,
                             int64_t at_ns, const struct story_admission *spared)
{
    struct usage usage = {0};

    FOR_EACH (admission, admissions) {
        int job = job_number(admission->name);
        bool is_gone = spared && admission != spared && admission->evicted_ns == at_ns &&
                       strcmp(admission->preempted_by, spared->preempted_by) == 0;

        if (admission->admitted_ns <= at_ns && at_ns < admission->released_ns && !is_gone)
            usage.cpu[model->queue[job]][flavor_of(admission)] += model->cpu[job];
    }
    return usage;
}

/* Classical preemption may take victims so as not to borrow. */
static bool could_be_spared(const struct world_model *model, struct story_admissions admissions,
                            const struct story_admission *victim)
{
    struct usage usage = usage_at(model, admissions, victim->evicted_ns, victim);
    int preemptor = job_number(victim->preempted_by);
    int queue = model->queue[preemptor];
    int flavor = flavor_of(victim);

    usage.cpu[queue][flavor] += model->cpu[preemptor];
    return lent_by(model, &usage, 0, flavor).is_within_limits &&
           (model->is_fair || usage.cpu[queue][flavor] <= model->nominal[queue][flavor]);
}

static int check_seed(uint64_t seed)
{
    struct world_model model = {0};
    struct arena arena = {0};
    struct text yaml = {0};
    int victims = 0;

    draw(seed, &model, &yaml);

    struct story *story =
        kueue_story_play(document_parse_value(&arena, "random", yaml.items, &(struct error){0}));
    struct story_admissions admissions = story_admissions(story);

    FOR_EACH (admission, admissions) {
        struct usage usage = usage_at(&model, admissions, admission->admitted_ns, NULL);

        if (!lent_by(&model, &usage, 0, flavor_of(admission)).is_within_limits)
            ck_abort_msg("%s passed a limit in\n%s", admission->name, yaml.items);
        if (*admission->preempted_by && could_be_spared(&model, admissions, admission))
            ck_abort_msg("%s could have been spared in\n%s", admission->name, yaml.items);
        victims += *admission->preempted_by != '\0';
    }
    vector_free(&admissions);
    story_free(story);
    text_free(&yaml);
    arena_free(&arena);
    return victims;
}

START_TEST(no_limit_is_passed_and_no_victim_could_have_been_spared)
{
    int victims = 0;

    for (uint64_t seed = 0; seed < SEEDS; seed++)
        victims += check_seed(seed);
    ck_assert_int_gt(victims, SEEDS);
}
END_TEST

static void write_admissions(uint64_t seed, const char *shortcuts, struct text *text)
{
    struct arena arena = {0};
    struct text yaml = {0};

    draw(seed, &(struct world_model){0}, &yaml);
    text_printf(&yaml, "model: {shortcuts: %s}\n", shortcuts);

    struct story *story =
        kueue_story_play(document_parse_value(&arena, "random", yaml.items, &(struct error){0}));
    struct story_admissions admissions = story_admissions(story);

    FOR_EACH (admission, admissions)
        text_printf(text, "%s %s %" PRId64 " %s\n", admission->name, admission->flavors,
                    admission->admitted_ns, admission->preempted_by);
    vector_free(&admissions);
    story_free(story);
    text_free(&yaml);
    arena_free(&arena);
}

/* Odd seeds share fairly. */
START_TEST(the_shortcut_of_fair_sharing_changes_no_admission)
{
    struct text quick = {0};
    struct text plain = {0};

    for (uint64_t seed = 1; seed < SEEDS / 2; seed += 2) {
        write_admissions(seed, "true", &quick);
        write_admissions(seed, "false", &plain);
    }
    ck_assert(strcmp(quick.items, plain.items) == 0);
    text_free(&quick);
    text_free(&plain);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_limit_is_passed_and_no_victim_could_have_been_spared);
    tcase_add_test(tests, the_shortcut_of_fair_sharing_changes_no_admission);
}
