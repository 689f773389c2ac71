#include "sim/extensions/adapter.h"

#include "core/loop/scheduler.h"
#include "sim/extensions/libraries.h"

#define SAME_ACTION(ours, theirs) \
    _Static_assert((int)(ours) == (int)(theirs), "the public actions are passed on as they are")

SAME_ACTION(ACTION_ADD, SCHEDSIM_ADD);
SAME_ACTION(ACTION_DELETE, SCHEDSIM_DELETE);
SAME_ACTION(ACTION_NODE_ALLOCATABLE, SCHEDSIM_UPDATE_NODE_ALLOCATABLE);
SAME_ACTION(ACTION_NODE_LABEL, SCHEDSIM_UPDATE_NODE_LABEL);
SAME_ACTION(ACTION_NODE_TAINT, SCHEDSIM_UPDATE_NODE_TAINT);
SAME_ACTION(ACTION_NODE_CONDITION, SCHEDSIM_UPDATE_NODE_CONDITION);
SAME_ACTION(ACTION_NODE_ANNOTATION, SCHEDSIM_UPDATE_NODE_ANNOTATION);
SAME_ACTION(ACTION_POD_LABEL, SCHEDSIM_UPDATE_POD_LABEL);
SAME_ACTION(ACTION_POD_SCALE_DOWN, SCHEDSIM_UPDATE_POD_SCALE_DOWN);
SAME_ACTION(ACTION_POD_TOLERATION, SCHEDSIM_UPDATE_POD_TOLERATION);
SAME_ACTION(ACTION_POD_GATES_ELIMINATED, SCHEDSIM_UPDATE_POD_GATES_ELIMINATED);
SAME_ACTION(ACTION_UPDATE, SCHEDSIM_UPDATE);

static const schedsim_object *node_in(const schedsim *run, node_slot slot)
{
    return as_public(run->handle.cache->nodes.items[slot].node);
}

static bool pre_enqueue(void *self, const struct pod *pod)
{
    schedsim *run = self;

    return run->loaded->pre_enqueue(run, as_public(pod));
}

static verdict judge(void *self, const struct pod *pod, node_slot slot)
{
    schedsim *run = self;
    enum schedsim_verdict found = run->loaded->filter(run, as_public(pod), node_in(run, slot));

    if (found == SCHEDSIM_PASS)
        return 0;
    return found == SCHEDSIM_UNRESOLVABLE ? REASON(0) | VERDICT_UNRESOLVABLE : REASON(0);
}

static void filter(void *self, const struct pod *pod, struct filter_batch *batch)
{
    filter_each(batch, judge, self, pod);
}

static enum status post_filter(void *self, struct attempt *attempt)
{
    schedsim *run = self;

    /* A gang's trial may be a probe, and is undone in any case. */
    if (run->handle.trials->open)
        return STATUS_SKIP;
    run->failed_attempt = attempt;
    run->may_activate = true;
    run->loaded->post_filter(run, as_public(attempt->pod));
    run->failed_attempt = NULL;
    run->may_activate = false;
    return attempt->plan.count ? STATUS_SUCCESS : STATUS_SKIP;
}

static enum scoring score(void *self, const struct pod *pod, const node_slot *slots, size_t count,
                          int32_t *scores)
{
    schedsim *run = self;

    for (size_t i = 0; i < count; i++) {
        int given = run->loaded->score(run, as_public(pod), node_in(run, slots[i]));

        scores[i] = MIN(MAX(given, 0), MAX_NODE_SCORE);
    }
    return SCORES_WRITTEN;
}

static void post_bind(void *self, const struct pod *pod)
{
    schedsim *run = self;

    run->may_activate = true;
    run->loaded->post_bind(run, as_public(pod));
    run->may_activate = false;
}

static enum hint hint(const void *context, const struct pod *waiting,
                      const struct cluster_event *event)
{
    const struct adapted_event *adapted = context;
    enum schedsim_hint answer =
        adapted->event->hint(adapted->run, as_public(waiting), as_public(event->old_object),
                             as_public(event->new_object));

    return answer == SCHEDSIM_SKIP ? HINT_SKIP : HINT_QUEUE;
}

static void adapt_events(schedsim *run, struct catalog *catalog, struct scheduler_config *config)
{
    struct adapted_event *adapted = run->events;
    struct registration *own = run->plugin.hints;

    for (const struct schedsim_event *event = run->loaded->events; event && event->kind;
         event++, adapted++) {
        struct registration registration = {
            .actions = event->actions, .pod_hint = event->hint ? hint : NULL, .context = adapted};

        *adapted = (struct adapted_event){run, event};
        known_kind_from_name(event->kind, &registration.resource);
        if (event->replaces)
            vector_push(
                &config->hint_replacements,
                (struct hint_replacement){symbol_intern(catalog, event->replaces), registration});
        else
            *own++ = registration;
    }
}

static schedsim *adapt(const struct schedsim_plugin *loaded)
{
    schedsim *run = NEW(schedsim);

    run->loaded = loaded;
    run->state = loaded->create ? loaded->create() : NULL;
    run->reasons[0] = loaded->reason ? loaded->reason : loaded->name;
    run->plugin = (struct plugin){
        .name = loaded->name,
        .shared_instance = run,
        .pre_enqueue = loaded->pre_enqueue ? pre_enqueue : NULL,
        .filter = loaded->filter ? filter : NULL,
        .reasons = run->reasons,
        .post_filter = loaded->post_filter ? post_filter : NULL,
        .score = loaded->score ? score : NULL,
        .default_weight = loaded->weight,
        .post_bind = loaded->post_bind ? post_bind : NULL,
    };
    return run;
}

void adapters_create(struct adapters *adapters, struct catalog *catalog,
                     struct scheduler_config *config)
{
    const struct library *library;
    const char *name;

    for (size_t i = 0; (library = library_at(i)); i++) {
        schedsim *run = adapt(library->plugin);

        adapt_events(run, catalog, config);
        vector_push(adapters, run);
        vector_push(&config->loaded_plugins, &run->plugin);
    }
    for (enum kind kind = KIND_FIRST_CUSTOM; (name = known_kind_name(kind)); kind++)
        vector_push(&config->custom_kinds, name);
}

void adapters_attach(const struct adapters *adapters, struct scheduler *scheduler)
{
    if (!scheduler)
        return;
    FOR_EACH (run, *adapters)
        (*run)->handle = scheduler_handle(scheduler);
}

void adapters_free(struct adapters *adapters)
{
    FOR_EACH (run, *adapters) {
        if ((*run)->loaded->destroy)
            (*run)->loaded->destroy((*run)->state);
        vector_free(&(*run)->waiting);
        free(*run);
    }
    vector_free(adapters);
}
