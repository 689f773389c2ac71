/* Putting `objects` and `events` in order, and playing them as a source. */

#include "core/base/clock.h"
#include "sim/extensions/libraries.h"
#include "sim/manifests/field.h"
#include "sim/manifests/memo.h"
#include "sim/scenario/files.h"
#include "sim/values/scalar.h"

struct step_source {
    struct source source;
    struct decoder *decoder;
    const struct step *next;
    const struct step *end;
    struct manifest_memo memo;
};

/* Pods are loaded last, so that admission finds their classes. */
static int rank_of(const struct step *step)
{
    enum { LOADED_FIRST, LOADED_LAST, EVENT };

    if (step->type != OPERATION_LOAD)
        return EVENT;
    return step->kind == KIND_POD ? LOADED_LAST : LOADED_FIRST;
}

static int compare_steps(const void *left, const void *right)
{
    const struct step *a = left;
    const struct step *b = right;

    if (rank_of(a) != rank_of(b))
        return COMPARE(rank_of(a), rank_of(b));
    return a->at_ns != b->at_ns ? COMPARE(a->at_ns, b->at_ns) : COMPARE(a->order, b->order);
}

static bool is_sorted(const struct step_list *steps)
{
    for (size_t i = 1; i < steps->count; i++) {
        if (compare_steps(&steps->items[i - 1], &steps->items[i]) > 0)
            return false;
    }
    return true;
}

/* -1 if there is none. A bad time is reported when its manifest is decoded. */
static int64_t time_of(const struct value *value)
{
    int64_t unix_ns = -1;

    if (value)
        timestamp_parse(value_text(value, ""), &unix_ns);
    return unix_ns;
}

/* The last time at which the object is known to have been created, started or deleted. */
static int64_t last_time_of(const struct value *manifest)
{
    const struct value *metadata = value_get(manifest, "metadata");
    const struct value *grace = value_get(metadata, "deletionGracePeriodSeconds");
    int64_t created_ns = time_of(value_get(metadata, "creationTimestamp"));
    int64_t started_ns = time_of(value_get(value_get(manifest, "status"), "startTime"));
    int64_t deleted_ns = -1;
    int64_t grace_ns = 0;

    if (grace && field_read_seconds(field_of(grace), 0, &grace_ns, &(struct error){0}))
        deleted_ns = time_of(value_get(metadata, "deletionTimestamp")) - grace_ns;
    return MAX(MAX(created_ns, started_ns), deleted_ns);
}

bool scenario_read_steps(struct scenario *scenario, struct error *error)
{
    struct scenario_files *files = scenario->files;
    int64_t last_ns = -1;

    if (!scenario_add_manifests(scenario, value_get(scenario->root, "objects"),
                                (struct step){.type = OPERATION_LOAD}, error) ||
        !scenario_add_events(scenario, value_get(scenario->root, "events"), error) ||
        !scenario_expand_workloads(scenario, error))
        return false;
    if (!is_sorted(&files->steps))
        vector_sort(&files->steps, compare_steps);
    FOR_EACH (step, files->steps) {
        int64_t time_ns = step->type == OPERATION_LOAD ? last_time_of(step->value) : -1;

        files->load_count += step->type == OPERATION_LOAD;
        last_ns = MAX(last_ns, time_ns);
    }
    files->epoch_ns = last_ns < 0 ? NEVER : last_ns;
    return true;
}

static bool aim(struct decoder *decoder, const struct step *step, struct operation *operation,
                struct error *error)
{
    const struct value *selector = value_get(step->target, "selector");
    const char *namespace = value_text(value_get(step->target, "namespace"), "");

    operation->kind = step->kind;
    if (known_kind_is_namespaced(step->kind))
        operation->namespace =
            *namespace ? symbol_intern(decoder->catalog, namespace) : SYMBOL_DEFAULT;
    operation->name = value_text(value_get(step->target, "name"), NULL);
    operation->body = step->type == OPERATION_DRAIN ? step->value : value_get(step->value, "with");
    operation->grace_ns = step->grace_ns;
    return !selector || manifest_read_selector(decoder, selector, &operation->selector, error);
}

static enum pull pull_step(struct source *source, struct operation *operation, struct error *error)
{
    struct step_source *steps = CONTAINER_OF(source, struct step_source, source);

    while (steps->next != steps->end) {
        const struct step *step = steps->next++;

        *operation = (struct operation){.at_ns = step->at_ns,
                                        .type = step->type,
                                        .origin = value_origin(step->value),
                                        .grace_ns = -1};
        if (step->target)
            return aim(steps->decoder, step, operation, error) ? PULL_OPERATION : PULL_ERROR;
        if (!manifest_memo_decode(&steps->memo, steps->decoder, step->value, &operation->object,
                                  error))
            return PULL_ERROR;
        if (operation->object)
            return PULL_OPERATION;
    }
    return PULL_END;
}

static void destroy_steps(struct source *source)
{
    struct step_source *steps = CONTAINER_OF(source, struct step_source, source);

    manifest_memo_free(&steps->memo);
    free(steps);
}

struct source *step_source_open(struct decoder *decoder, const struct step *steps, size_t count)
{
    struct step_source *source = NEW(struct step_source);

    *source =
        (struct step_source){{pull_step, destroy_steps, NEVER}, decoder, steps, steps + count};
    return &source->source;
}
