#include "sim/hunt/export.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/base/clock.h"
#include "sim/cluster/api/api_server.h"
#include "sim/extensions/libraries.h"
#include "sim/hunt/real_manifest.h"
#include "sim/run/simulation.h"
#include "sim/scenario/files.h"

/* For the scheduler to see the objects of time 0 before the first pod, and to act on the last
 * event. */
#define LEAD_NS (2 * SECOND_NS)
#define TAIL_NS (5 * SECOND_NS)

struct exporter {
    const struct scenario *scenario;
    struct exported *exported;
    struct arena *arena;
    struct string_list made; /* the namespaces and priority classes seen to */
    int64_t now_ns;
};

static PRINTF_LIKE(2) const char *formatted(struct arena *arena, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;

    va_start(arguments, format);

    int length = vasprintf(&text, format, arguments);

    va_end(arguments);

    const char *copy = arena_copy_string(arena, text, (size_t)MAX(length, 0));

    free(length < 0 ? NULL : text);
    return copy;
}

static void add_command(struct exporter *exporter, const char *const *words)
{
    size_t count = 0;

    while (words[count++])
        continue;
    vector_push(&exporter->exported->commands,
                arena_copy(exporter->arena, words, count * sizeof *words));
}

static const char *add_file(struct exporter *exporter, const char *what,
                            const struct value *content)
{
    const char *name =
        formatted(exporter->arena, "%03zu-%s.yaml", exporter->exported->files.count + 1, what);

    vector_push(&exporter->exported->files, (struct exported_file){name, content});
    return name;
}

static void wait_for(struct exporter *exporter, int64_t span_ns)
{
    if (span_ns > 0)
        add_command(exporter, NAMES("sleep", formatted(exporter->arena, "%.9g",
                                                       (double)span_ns / SECOND_NS)));
}

static bool is_first_of(struct exporter *exporter, const char *kind, const char *name)
{
    const char *both = formatted(exporter->arena, "%s/%s", kind, name);

    FOR_EACH (made, exporter->made) {
        if (strcmp(*made, both) == 0)
            return false;
    }
    vector_push(&exporter->made, both);
    return true;
}

/* An object, in kubectl's words. */
struct target {
    const char *kind;
    const char *name;
    const char *namespace;
    const char *namespace_flag;
};

static struct target target_of(const struct exporter *exporter, const char *kind,
                               const struct value *metadata)
{
    const char *namespace = value_text(value_get(metadata, "namespace"), "");

    namespace = *namespace ? namespace : "default";
    return (struct target){kind, value_text(value_get(metadata, "name"), ""), namespace,
                           formatted(exporter->arena, "--namespace=%s", namespace)};
}

/* `subresource` may be empty. A name that starts with a dash stays a name behind the `--`. */
static void add_patch(struct exporter *exporter, struct target target, const char *subresource,
                      const struct value *patch)
{
    if (!patch || !patch->count)
        return;

    const char *file =
        formatted(exporter->arena, "--patch-file=%s", add_file(exporter, "patch", patch));

    if (*subresource)
        add_command(exporter, NAMES("kubectl", "patch", target.namespace_flag, "--type=merge", file,
                                    formatted(exporter->arena, "--subresource=%s", subresource),
                                    "--", target.kind, target.name));
    else
        add_command(exporter, NAMES("kubectl", "patch", target.namespace_flag, "--type=merge", file,
                                    "--", target.kind, target.name));
}

static const struct value *only_member(struct arena *arena, const struct value *map,
                                       const char *key)
{
    return value_with(arena, NULL, key, value_get(map, key));
}

static const struct value *made_real(struct exporter *exporter, const struct value *manifest)
{
    const struct value *class = NULL;

    manifest = real_manifest(exporter->arena, manifest, &class);
    if (class &&
        is_first_of(exporter, "PriorityClass", value_text(value_at(class, "metadata.name"), ""))) {
        add_command(exporter, NAMES("kubectl", "apply", "-f", add_file(exporter, "class", class)));
        /* Admission looks it up in a cache. */
        wait_for(exporter, SECOND_NS / 2);
    }
    return manifest;
}

static void export_manifest(struct exporter *exporter, const struct step *step)
{
    static const struct value none = {.type = VALUE_NULL};
    struct arena *arena = exporter->arena;
    const struct value *manifest = made_real(exporter, step->value);
    struct target target = target_of(exporter, value_text(value_get(manifest, "kind"), ""),
                                     value_get(manifest, "metadata"));
    const struct value *taints = value_at(manifest, "spec.taints");
    bool may_exist = step->type == OPERATION_APPLY || step->kind == KIND_NAMESPACE;

    if (step->kind != KIND_LIMIT && known_kind_is_namespaced(step->kind) &&
        is_first_of(exporter, "Namespace", target.namespace))
        add_command(exporter, NAMES("use_namespace", target.namespace));
    add_command(exporter,
                NAMES("kubectl", may_exist ? "apply" : "create", target.namespace_flag, "-f",
                      add_file(exporter,
                               step->kind < KIND_FIRST_CUSTOM ? kind_descriptor(step->kind)->plural
                                                              : "object",
                               manifest)));
    /* Admission taints a new node as not ready. The status of other objects is dropped. */
    if (step->kind == KIND_NODE)
        add_patch(exporter, target, "",
                  value_with_path(arena, NULL, NAMES("spec", "taints"), taints ? taints : &none));
    else if (step->type == OPERATION_LOAD)
        add_patch(exporter, target, "status", only_member(arena, manifest, "status"));
}

static void export_patch(struct exporter *exporter, struct target target, const struct step *step)
{
    struct arena *arena = exporter->arena;
    const struct value *patch = made_real(exporter, value_get(step->value, "with"));
    const struct value *rest = value_with(arena, patch, "status", NULL);
    const struct value *containers =
        step->kind == KIND_POD ? value_at(patch, "spec.containers") : NULL;

    if (containers) {
        const struct value *spec = value_with(arena, value_get(rest, "spec"), "containers", NULL);

        rest = value_with(arena, rest, "spec", spec->count ? spec : NULL);
        add_patch(exporter, target, "resize",
                  value_with_path(arena, NULL, NAMES("spec", "containers"), containers));
    }
    add_patch(exporter, target, "", rest);
    add_patch(exporter, target, "status", only_member(arena, patch, "status"));
}

static void export_deletion(struct exporter *exporter, struct target target, int64_t grace_ns)
{
    const char *grace = formatted(exporter->arena, "--grace-period=%" PRId64,
                                  grace_ns < 0 ? -1 : (grace_ns + SECOND_NS - 1) / SECOND_NS);

    add_command(exporter,
                NAMES("kubectl", "delete", target.namespace_flag, "--ignore-not-found", grace,
                      grace_ns ? "--wait=false" : "--force", "--", target.kind, target.name));
}

static bool export_step(struct exporter *exporter, const struct step *step, struct error *error)
{
    wait_for(exporter, step->at_ns - exporter->now_ns);
    exporter->now_ns = step->at_ns;
    if (!step->target) {
        export_manifest(exporter, step);
        return true;
    }

    struct target target = target_of(exporter, known_kind_name(step->kind), step->target);

    if (step->type == OPERATION_PATCH)
        export_patch(exporter, target, step);
    else if (step->type == OPERATION_DELETE)
        export_deletion(exporter, target, step->grace_ns);
    else
        return error_at(error, value_origin(step->value),
                        "only create, apply, patch and delete can be exported");
    return true;
}

/* The objects of time 0 go in the order in which they need each other. */
enum { STAGE_CLASSES, STAGE_OTHERS, STAGE_WAITING_PODS, STAGE_EVENTS, STAGE_COUNT };

static int stage_of(const struct step *step)
{
    if (step->type != OPERATION_LOAD)
        return STAGE_EVENTS;
    if (step->kind == KIND_POD && !value_at(step->value, "spec.nodeName"))
        return STAGE_WAITING_PODS;
    return step->kind == KIND_NAMESPACE || (step->kind != KIND_LIMIT &&
                                            kind_descriptor(step->kind)->load_stage == LOAD_CLASSES)
               ? STAGE_CLASSES
               : STAGE_OTHERS;
}

static bool export_steps(struct exporter *exporter, struct error *error)
{
    const struct scenario *scenario = exporter->scenario;

    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        wait_for(exporter, stage == STAGE_WAITING_PODS ? LEAD_NS : 0);
        FOR_EACH (step, scenario->files->steps) {
            if (stage_of(step) == stage && step->at_ns <= scenario->until_ns &&
                !export_step(exporter, step, error))
                return false;
        }
    }
    wait_for(exporter, TAIL_NS);
    return true;
}

static void export_config(struct exporter *exporter)
{
    struct arena *arena = exporter->arena;
    const struct value *config = value_at(exporter->scenario->root, "scheduler.config");

    if (!config)
        return;

    const struct value *head = value_with(
        arena, NULL, "apiVersion", value_of_text(arena, "kubescheduler.config.k8s.io/v1", config));

    head =
        value_with(arena, head, "kind", value_of_text(arena, "KubeSchedulerConfiguration", config));
    vector_push(&exporter->exported->files,
                (struct exported_file){EXPORTED_CONFIG, value_merge(arena, head, config)});
    exporter->exported->has_config = true;
}

static bool check_exportable(const struct scenario *scenario, struct notes *notes,
                             struct error *error)
{
    const char *const *own_keys =
        NAMES("apiVersion", "kind", "name", "description", "seed", "until", "scheduler", "model",
              "objects", "events", "results");

    FOR_EACH (section, *scenario->root) {
        if (!names_include(own_keys, section->key))
            return error_at(error, value_origin(section),
                            "`%s` cannot be exported: only written objects and events can",
                            section->key);
    }
    if (scenario->files->steps.count > MOST_EXPORTED_STEPS)
        return error_at(error, (struct origin){scenario->path},
                        "at most %d objects and events can be exported, not %zu",
                        MOST_EXPORTED_STEPS, scenario->files->steps.count);
    for (const char *const *path = NAMES("model.costs", "scheduler.hints", "scheduler.queue",
                                         "scheduler.preemption", "scheduler.gangs");
         *path; path++) {
        if (value_at(scenario->root, *path))
            notes_add(notes, NOTE_WARNING, value_origin(value_at(scenario->root, *path)), 1,
                      "a real scheduler has no %s, so the outcome may differ", *path);
    }
    return true;
}

struct expectation {
    struct exporter *exporter;
    struct map stranded; /* the UIDs of pods whose wake-up was missed */
};

static void note_stranded(void *context, const struct record *record)
{
    struct expectation *expectation = context;

    if (record->type == RECORD_MISSED_WAKEUP && record->missed_wakeup.woken_ns == NEVER)
        map_put(&expectation->stranded, record->missed_wakeup.pod->meta.uid, expectation);
}

static void list_pods(const struct expectation *expectation, const struct simulation *simulation,
                      const struct catalog *catalog)
{
    struct exporter *exporter = expectation->exporter;

    LIST_FOR_EACH (link, api_store(simulation_api(simulation))->of_kind[KIND_POD]) {
        const struct pod *pod = store_object_at(link);
        const char *state = map_get(&expectation->stranded, pod->meta.uid)
                                ? "pending, although it fits: a missed wake-up"
                                : "pending";

        vector_push(&exporter->exported->expected,
                    formatted(exporter->arena, "%s/%s is %s%s",
                              symbol_text(catalog, pod->meta.namespace), pod->meta.name,
                              pod->node ? "on " : state, symbol_text(catalog, pod->node)));
    }
}

static bool predict(struct exporter *exporter, struct notes *notes, struct error *error)
{
    struct expectation expectation = {exporter};
    struct scenario shortened = *exporter->scenario;
    struct catalog catalog;

    shortened.until_ns = exporter->now_ns + TAIL_NS;
    catalog_init(&catalog);

    struct recorder recorder = {note_stranded, &expectation};
    struct simulation *simulation = simulation_create(
        &(struct run_request){&shortened, shortened.requeue, shortened.seed, .audit = true,
                              .catalog = &catalog, .notes = notes, .recorder = &recorder},
        error);
    bool played = simulation && simulation_run(simulation, error);

    if (played)
        list_pods(&expectation, simulation, &catalog);
    simulation_destroy(simulation);
    catalog_free(&catalog);
    map_free(&expectation.stranded);
    return played;
}

bool export_scenario(const struct scenario *scenario, struct exported *exported,
                     struct notes *notes, struct error *error)
{
    struct exporter exporter = {scenario, exported, &exported->arena};
    bool done = check_exportable(scenario, notes, error) && export_steps(&exporter, error) &&
                predict(&exporter, notes, error);

    export_config(&exporter);
    vector_free(&exporter.made);
    return done;
}

void export_free(struct exported *exported)
{
    vector_free(&exported->files);
    vector_free(&exported->commands);
    vector_free(&exported->expected);
    arena_free(&exported->arena);
}
