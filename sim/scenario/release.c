#include "sim/scenario/release.h"

#include <string.h>

#include "core/release/gates.h"

#define HINTS_GATE "SchedulerQueueingHints"

/* A scenario that names no release may set these, although the default release lacks them. */
#define GANG_GATES NAMES("GenericWorkload", "GangScheduling", "WorkloadAwarePreemption")

struct gate_reader {
    const struct value *gates;
    bool is_named;
    enum release release; /* that the gates are checked against */
    struct features *features;
    struct notes *notes;
};

bool read_release_name(const char *name, struct origin origin, enum release *release,
                       struct error *error)
{
    return release_from_name(name, release) ||
           error_at(error, origin, "expected a release from %s to %s, not \"%s\"",
                    release_name(RELEASE_OLDEST), release_name(RELEASE_NEWEST), name);
}

static bool is_overridden(const struct scenario *scenario, const char *prefix)
{
    FOR_EACH (override, scenario->overrides) {
        if (strncmp(*override, prefix, strlen(prefix)) == 0)
            return true;
    }
    return false;
}

bool scenario_read_release(struct scenario *scenario, struct error *error)
{
    const struct value *section = value_get(scenario->root, "scheduler");
    const struct value *release = value_get(section, "release");
    const char *name = NULL;

    if (!value_read_string(release, &name, error) ||
        (name && !read_release_name(name, value_origin(release), &scenario->release, error)))
        return false;

    bool hints = policy_of_release(name ? scenario->release : RELEASE_DEFAULT) == REQUEUE_HINTS;

    if (name && !value_read_bool(value_at(section, "featureGates." HINTS_GATE), &hints, error))
        return false;

    int own = hints ? REQUEUE_HINTS : REQUEUE_EVENTS;
    int written = own;
    bool outranked = name && is_overridden(scenario, "scheduler.release=") &&
                     !is_overridden(scenario, "scheduler.requeue=");

    if (!value_read_choice(value_get(section, "requeue"), requeue_policy_names, &written, error))
        return false;
    scenario->requeue = (enum requeue_policy)(outranked ? own : written);
    return true;
}

static bool refuse_unknown_gate(const struct value *value, struct error *error)
{
    VECTOR(const char *) names = {0};

    for (const struct feature_gate *gate = feature_gates; gate->name; gate++)
        vector_push(&names, gate->name);
    vector_push(&names, NULL);

    const char *nearest = names_nearest(names.items, value->key);

    vector_free(&names);
    return error_at(error, value_origin(value),
                    "\"%s\" is not a feature gate that bears on scheduling%s%s%s", value->key,
                    nearest ? "; did you mean \"" : "", nearest ? nearest : "",
                    nearest ? "\"?" : "");
}

static bool is_on(const struct gate_reader *reader, const char *name)
{
    bool on = gate_is_on_by_default(gate_named(name), reader->release);

    /* A bad value is reported in its own turn. */
    value_read_bool(value_get(reader->gates, name), &on, &(struct error){0});
    return on;
}

/* As kube-scheduler does when it starts. */
static bool check_against_release(const struct gate_reader *reader, const struct feature_gate *gate,
                                  bool on, struct origin origin, struct error *error)
{
    const char *release = release_name(reader->release);
    bool is_gone = reader->release > gate->added_in;

    if (!gate_is_known(gate, reader->release))
        return error_at(error, origin, "Kubernetes %s has no feature gate %s: it was %s in %s%s",
                        release, gate->name, is_gone ? "removed" : "added",
                        release_name(is_gone ? gate->removed_in : gate->added_in),
                        reader->is_named ? "" : "; choose a release with --release");
    if (!on && gate_is_locked(gate, reader->release))
        return error_at(error, origin, "%s cannot be turned off in Kubernetes %s", gate->name,
                        release);
    if (on && gate->needs && !is_on(reader, gate->needs))
        return error_at(error, origin, "%s needs the feature gate %s too", gate->name, gate->needs);
    return true;
}

static bool read_gate(const struct gate_reader *reader, const struct value *value,
                      struct error *error)
{
    const struct feature_gate *gate = gate_named(value->key);
    struct origin origin = value_origin(value);
    bool *feature = gate_feature(gate, reader->features);
    bool selects_policy = strcmp(gate->name, HINTS_GATE) == 0;
    bool is_exempt = !reader->is_named && names_include(GANG_GATES, gate->name);
    bool on = true;

    if (selects_policy && !reader->is_named)
        return error_at(error, origin,
                        "in place of " HINTS_GATE ", set scheduler.requeue to hints or events");
    if (!value_read_bool(value, &on, error) ||
        (!is_exempt && !check_against_release(reader, gate, on, origin, error)))
        return false;

    bool is_changed = on != gate_is_on_by_default(gate, reader->release);

    if (is_exempt && !on && feature != &reader->features->workload_aware_preemption)
        notes_add(reader->notes, NOTE_WARNING, origin, 1,
                  "%s cannot be turned off: PodGroups are always honoured", gate->name);
    else if (feature)
        *feature = on;
    else if (is_changed && selects_policy)
        notes_add(reader->notes, NOTE_NOT_MODELLED, origin, 1,
                  HINTS_GATE " selects the queue of --requeue %s, which is another release's",
                  on ? "hints" : "events");
    else if (is_changed)
        notes_add(reader->notes, NOTE_NOT_MODELLED, origin, 1, "the feature gate %s stays %s",
                  gate->name, on ? "off" : "on");
    return true;
}

bool scenario_read_features(const struct scenario *scenario, enum requeue_policy policy,
                            struct notes *notes, struct features *features, struct error *error)
{
    const struct gate_reader reader = {
        .gates = value_at(scenario->root, "scheduler.featureGates"),
        .is_named = scenario->release,
        .release = scenario->release ? scenario->release : RELEASE_DEFAULT,
        .features = features,
        .notes = notes,
    };

    *features = features_of(scenario->release, policy);
    if (!value_expect(reader.gates, VALUE_MAP, error))
        return false;
    FOR_EACH (gate, value_items(reader.gates)) {
        if (!gate_named(gate->key))
            return refuse_unknown_gate(gate, error);
        if (!read_gate(&reader, gate, error))
            return false;
    }
    if (features->gang_gates_are_merged) {
        features->manifests.gang_policies = features->manifests.pod_groups;
        features->workload_aware_preemption = features->manifests.pod_groups;
    }
    if (features->is_provisional)
        notes_add(notes, NOTE_WARNING, (struct origin){0}, 1,
                  "%s is provisional: it follows the source of an alpha, not of the final release",
                  release_name(reader.release));
    return true;
}
