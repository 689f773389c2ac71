#include "sim/extensions/adapter.h"

#include "core/loop/scheduler.h"
#include "sim/extensions/libraries.h"
#include "sim/extensions/loaded_plugin.h"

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

static enum hint hint(const void *context, const struct pod *waiting,
                      const struct cluster_event *event)
{
    const struct adapted_event *adapted = context;
    struct call outer = call_begin(adapted->run, waiting, CALL_READS);
    enum schedsim_hint answer =
        adapted->event->hint(adapted->run, as_public(waiting), as_public(event->old_object),
                             as_public(event->new_object));

    call_end(adapted->run, outer);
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

static schedsim *adapt(const struct schedsim_plugin *loaded, const struct read_observer *reads)
{
    schedsim *run = NEW(schedsim);

    run->loaded = loaded;
    run->state = loaded->create ? loaded->create() : NULL;
    run->reads = reads;
    extension_points_adapt(run);
    return run;
}

void adapters_create(struct adapters *adapters, struct catalog *catalog,
                     struct scheduler_config *config, const struct read_observer *reads)
{
    const struct library *library;
    const char *name;

    for (size_t i = 0; (library = library_at(i)); i++) {
        schedsim *run = adapt(library->plugin, reads);

        adapt_events(run, catalog, config);
        vector_push(adapters, run);
        vector_push(&config->loaded_plugins, &run->plugin);
    }
    for (enum kind kind = KIND_FIRST_CUSTOM; (name = known_kind_name(kind)); kind++)
        vector_push(&config->custom_kinds, name);
}

static bool configure(schedsim *run, const struct profile_config *profile, struct error *error)
{
    struct call outer = call_begin(run, NULL, CALL_READS);
    const struct value *args = args_in(run, profile);

    run->call.profile = profile;
    text_clear(&run->reason);
    if (run->loaded->configure(run) != SCHEDSIM_PASS)
        error_at(error, args ? value_origin(args) : profile->origin, "%s: %s", run->loaded->name,
                 run->reason.count ? text_string(&run->reason) : "its args are refused");
    call_end(run, outer);
    return !error_is_set(error);
}

bool adapters_attach(const struct adapters *adapters, struct scheduler *scheduler,
                     struct error *error)
{
    FOR_EACH (run, *adapters) {
        (*run)->handle = scheduler_handle(scheduler);
        FOR_EACH (profile, (*run)->handle.config->profiles) {
            if ((*run)->loaded->configure && !configure(*run, profile, error))
                return false;
        }
    }
    return true;
}

static void free_run(schedsim *run)
{
    if (run->loaded->destroy)
        run->loaded->destroy(run->state);
    extension_points_free(run);
    for (size_t kind = 0; kind < KIND_LIMIT; kind++)
        vector_free(&run->listed[kind]);
    vector_free(&run->waiting);
    text_free(&run->reason);
    arena_free(&run->scratch);
    free(run);
}

void adapters_free(struct adapters *adapters)
{
    FOR_EACH (run, *adapters)
        free_run(*run);
    vector_free(adapters);
}
