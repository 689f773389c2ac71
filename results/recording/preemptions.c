#include "results/recording/preemptions.h"

#include <assert.h>
#include <math.h>

#include "core/base/hash.h"
#include "core/base/text.h"

enum { MOST_OWNERS = 1000, MOST_LOOPS = 1000, LEAST_ROUNDS_OF_A_LOOP = 3, GIB_BYTES = 1 << 30 };

struct loss {
    int64_t victims;
    int64_t budgets_broken;
    double cpu_seconds;
    double memory_gib_seconds;
    double gpu_seconds;
};

struct victim {
    uint64_t uid;
    int64_t at_ns;
    int64_t ran_ns;
    symbol node;
    bool for_quota;
    struct loss loss;
};

/* A pod that has preempted, and still waits. A round is the victims of one attempt. */
struct preemptor {
    VECTOR(struct victim) victims;
    int64_t rounds;
    int64_t round_attempts;
    size_t round_start; /* in `victims` */
    const struct pod *last_victim;
};

struct owner_key {
    int32_t priority;
    symbol namespace; /* SYMBOL_ABSENT for the owners past the limit */
    struct owner owner;
};

struct owner_loss {
    struct owner_key key;
    struct loss loss;
};

struct preemptions {
    struct sink *sink;
    struct metrics *metrics;
    struct staged_table *table; /* NULL at the lowest level */
    struct map preemptors;
    VECTOR(struct owner_loss *) owners;
    struct map owners_by_key;
    struct loss loss;
    int64_t in_vain;
    int64_t loops;
    int64_t preemptor_count;
    int64_t bound_preemptors;
    double preemptor_wait_ns;
};

struct preemptions *preemptions_create(struct sink *sink, struct metrics *metrics)
{
    struct preemptions *preemptions = NEW(struct preemptions);

    preemptions->sink = sink;
    preemptions->metrics = metrics;
    preemptions->table = sink_table(sink, "preemption_rows", LEVEL_PODS);
    return preemptions;
}

static void add_loss(struct loss *sum, const struct loss *loss)
{
    sum->victims += loss->victims;
    sum->budgets_broken += loss->budgets_broken;
    sum->cpu_seconds += loss->cpu_seconds;
    sum->memory_gib_seconds += loss->memory_gib_seconds;
    sum->gpu_seconds += loss->gpu_seconds;
}

static struct loss *loss_of_owner(struct preemptions *preemptions, struct owner_key key)
{
    uint64_t hash = hash_bytes(&key, sizeof key);
    struct owner_loss *owner = map_get(&preemptions->owners_by_key, hash);

    if (owner)
        return &owner->loss;
    if (preemptions->owners.count >= MOST_OWNERS && key.namespace != SYMBOL_ABSENT)
        return loss_of_owner(preemptions, (struct owner_key){key.priority, SYMBOL_ABSENT});
    owner = NEW(struct owner_loss);
    owner->key = key;
    map_put(&preemptions->owners_by_key, hash, owner);
    vector_push(&preemptions->owners, owner);
    return &owner->loss;
}

static struct victim victim_of(int64_t at_ns, const struct preemption_record *record)
{
    const struct pod *pod = record->victim;
    const struct resources *requests = &pod->shape->requests;
    int64_t ran_ns = pod->start_ns < at_ns ? at_ns - pod->start_ns : 0;
    double seconds = seconds_of(ran_ns);
    struct loss loss = {
        .victims = 1,
        .budgets_broken = record->breaks_budget,
        .cpu_seconds = seconds * (double)requests->cpu_milli / 1000,
        .memory_gib_seconds = seconds * (double)requests->memory_bytes / GIB_BYTES,
        .gpu_seconds = seconds * gpus_of(pod->shape),
    };

    return (struct victim){pod->meta.uid, at_ns, ran_ns, record->node, record->for_quota, loss};
}

static void end_round(struct preemptions *preemptions, struct preemptor *preemptor)
{
    metrics_add(preemptions->metrics, METRIC_PREEMPTION_VICTIMS, NULL, NULL,
                (double)(preemptor->victims.count - preemptor->round_start));
    preemptor->round_start = preemptor->victims.count;
    preemptor->rounds++;
}

void preemptions_add(struct preemptions *preemptions, int64_t at_ns,
                     const struct preemption_record *record, int64_t attempts)
{
    const struct pod_shape *shape = record->victim->shape;
    struct preemptor *preemptor = map_get(&preemptions->preemptors, record->preemptor->meta.uid);
    struct victim victim = victim_of(at_ns - record->ago_ns, record);

    if (!preemptor) {
        preemptor = NEW(struct preemptor);
        map_put(&preemptions->preemptors, record->preemptor->meta.uid, preemptor);
    } else if (attempts != preemptor->round_attempts) {
        end_round(preemptions, preemptor);
    }
    preemptor->round_attempts = attempts;
    vector_push(&preemptor->victims, victim);
    object_release(preemptor->last_victim);
    preemptor->last_victim = object_retain(record->victim);
    if (sink_measures(preemptions->sink, victim.at_ns)) {
        struct owner_key key = {shape->priority, shape->namespace, shape->owner};

        add_loss(&preemptions->loss, &victim.loss);
        add_loss(loss_of_owner(preemptions, key), &victim.loss);
    }
}

static void add_loop_row(struct sink *sink, const struct preemptor *preemptor,
                         const struct pod *pod)
{
    const struct pod *pods[] = {pod, preemptor->last_victim};
    struct text names[COUNT_OF(pods)] = {0};

    for (size_t i = 0; i < COUNT_OF(pods); i++)
        text_printf(&names[i], "%s/%s", symbol_text(sink->catalog, pods[i]->meta.namespace),
                    pods[i]->meta.name);
    staging_add(
        staging_table(sink->staging, "preemption_loops"),
        CELLS(COLUMN("preemptor_uid", INTEGER_CELL(pod->meta.uid)),
              COLUMN("preemptor", TEXT_CELL(names[0].items)),
              COLUMN("last_victim", TEXT_CELL(names[1].items)),
              COLUMN("rounds", INTEGER_CELL(preemptor->rounds)),
              COLUMN("victims", INTEGER_CELL(preemptor->victims.count)),
              COLUMN("first_ns", INTEGER_CELL(preemptor->victims.items[0].at_ns)),
              COLUMN("last_ns",
                     INTEGER_CELL(preemptor->victims.items[preemptor->victims.count - 1].at_ns)),
              COLUMN("bound", INTEGER_CELL(pod_is_assigned(pod)))));
    for (size_t i = 0; i < COUNT_OF(pods); i++)
        text_free(&names[i]);
}

static void settle_victim(struct preemptions *preemptions, int64_t at_ns, const struct pod *pod,
                          const struct victim *victim)
{
    const struct loss *loss = &victim->loss;
    /* One member of a gang may preempt on the nodes of all the others. */
    bool in_vain = !pod_is_assigned(pod) || (pod->node != victim->node && !victim->for_quota &&
                                             pod->shape->group == SYMBOL_EMPTY);

    preemptions->in_vain += in_vain && sink_measures(preemptions->sink, victim->at_ns);
    if (preemptions->table)
        staging_add(
            preemptions->table,
            CELLS(COLUMN("at_ns", INTEGER_CELL(victim->at_ns)),
                  COLUMN("preemptor_uid", INTEGER_CELL(pod->meta.uid)),
                  COLUMN("victim_uid", INTEGER_CELL(victim->uid)),
                  COLUMN("node", optional_name_cell(preemptions->sink, victim->node)),
                  COLUMN("breaks_budget", INTEGER_CELL(loss->budgets_broken)),
                  COLUMN("lost_ns", INTEGER_CELL(victim->ran_ns)),
                  COLUMN("lost_cpu_seconds", REAL_CELL(loss->cpu_seconds)),
                  COLUMN("lost_memory_gib_seconds", REAL_CELL(loss->memory_gib_seconds)),
                  COLUMN("lost_gpu_seconds", REAL_CELL(loss->gpu_seconds)),
                  COLUMN("preemptor_wait_ns",
                         pod_is_assigned(pod) ? INTEGER_CELL(at_ns - victim->at_ns) : NULL_CELL),
                  COLUMN("in_vain", INTEGER_CELL(in_vain))));
}

void preemptions_settle(struct preemptions *preemptions, int64_t at_ns, const struct pod *pod)
{
    struct preemptor *preemptor = map_remove(&preemptions->preemptors, pod->meta.uid);

    if (!preemptor)
        return;

    int64_t first_ns = preemptor->victims.items[0].at_ns;

    end_round(preemptions, preemptor);
    FOR_EACH (victim, preemptor->victims)
        settle_victim(preemptions, at_ns, pod, victim);
    if (preemptor->rounds >= LEAST_ROUNDS_OF_A_LOOP && ++preemptions->loops <= MOST_LOOPS)
        add_loop_row(preemptions->sink, preemptor, pod);
    if (sink_measures(preemptions->sink, first_ns)) {
        preemptions->preemptor_count++;
        preemptions->bound_preemptors += pod_is_assigned(pod);
        preemptions->preemptor_wait_ns += pod_is_assigned(pod) ? (double)(at_ns - first_ns) : 0;
    }
    object_release(preemptor->last_victim);
    vector_free(&preemptor->victims);
    free(preemptor);
}

static void add_owner_row(struct sink *sink, const struct owner_loss *owner)
{
    const struct owner_key *key = &owner->key;
    const struct loss *loss = &owner->loss;
    bool others = key->namespace == SYMBOL_ABSENT;

    staging_add(staging_table(sink->staging, "victims"),
                CELLS(COLUMN("priority", INTEGER_CELL(key->priority)),
                      COLUMN("namespace", others ? TEXT_CELL("") : name_cell(sink, key->namespace)),
                      COLUMN("owner_kind", optional_name_cell(sink, key->owner.kind)),
                      COLUMN("owner_name", others ? TEXT_CELL("(others)")
                                                  : optional_name_cell(sink, key->owner.name)),
                      COLUMN("victims", INTEGER_CELL(loss->victims)),
                      COLUMN("budgets_broken", INTEGER_CELL(loss->budgets_broken)),
                      COLUMN("lost_cpu_seconds", REAL_CELL(loss->cpu_seconds)),
                      COLUMN("lost_memory_gib_seconds", REAL_CELL(loss->memory_gib_seconds)),
                      COLUMN("lost_gpu_seconds", REAL_CELL(loss->gpu_seconds))));
}

void preemptions_finish(struct preemptions *preemptions)
{
    struct sink *sink = preemptions->sink;

    assert(preemptions->preemptors.count == 0);
    FOR_EACH (owner, preemptions->owners)
        add_owner_row(sink, *owner);
    sink_total(sink, "preemptors", (double)preemptions->preemptor_count);
    sink_total(sink, "victims", (double)preemptions->loss.victims);
    sink_total(sink, "victims_in_vain", (double)preemptions->in_vain);
    sink_total(sink, "budgets_broken", (double)preemptions->loss.budgets_broken);
    sink_total(sink, "lost_cpu_seconds", preemptions->loss.cpu_seconds);
    sink_total(sink, "lost_memory_gib_seconds", preemptions->loss.memory_gib_seconds);
    sink_total(sink, "lost_gpu_seconds", preemptions->loss.gpu_seconds);
    sink_total(sink, "preemption_loops", (double)preemptions->loops);
    if (preemptions->bound_preemptors)
        sink_total(sink, "preemptor_wait_mean_ns",
                   round(preemptions->preemptor_wait_ns / (double)preemptions->bound_preemptors));
    map_free(&preemptions->preemptors);
    map_free_with(&preemptions->owners_by_key, free);
    vector_free(&preemptions->owners);
    free(preemptions);
}
