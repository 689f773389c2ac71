/* The `events` section. */
#include "sim/manifests/manifest.h"
#include "sim/scenario/files.h"

#define VERB_NAMES "create", "apply", "patch", "delete", "evict", "drain", "failNode", "recoverNode"

static const struct verb {
    const char *name;
    enum operation_type type;
    enum kind only_kind;     /* KIND_LIMIT for any */
    const char *const *keys; /* NULL where the receiver checks them */
} verbs[] = {
    {"create", OPERATION_CREATE, KIND_LIMIT, NAMES("at", "create")},
    {"apply", OPERATION_APPLY, KIND_LIMIT, NAMES("at", "apply")},
    {"patch", OPERATION_PATCH, KIND_LIMIT, NAMES("at", "patch", "with")},
    {"delete", OPERATION_DELETE, KIND_LIMIT, NAMES("at", "delete", "gracePeriod")},
    {"evict", OPERATION_EVICT, KIND_POD, NAMES("at", "evict", "gracePeriod")},
    {"drain", OPERATION_DRAIN, KIND_NODE, NULL},
    {"failNode", OPERATION_FAIL_NODE, KIND_NODE, NAMES("at", "failNode")},
    {"recoverNode", OPERATION_RECOVER_NODE, KIND_NODE, NAMES("at", "recoverNode")},
};

static const struct verb *find_verb(const struct value *event, struct error *error)
{
    const struct verb *found = NULL;

    for (const struct verb *verb = verbs; verb < verbs + COUNT_OF(verbs); verb++) {
        if (!value_member(event, verb->name))
            continue;
        if (found) {
            error_at(error, value_origin(event), "an event does one thing, not both %s and %s",
                     found->name, verb->name);
            return NULL;
        }
        found = verb;
    }
    if (!found && value_check_keys(event, NAMES("at", VERB_NAMES, "with", "gracePeriod"), error))
        error_at(error, value_origin(event),
                 "an event needs one of create, apply, patch, delete, evict, drain, "
                 "failNode and recoverNode");
    return found;
}

static bool check_node_target(const struct verb *verb, const struct value *target,
                              struct error *error)
{
    const struct value *selector = value_get(target, "selector");

    if (!value_check_keys(target, NAMES("kind", "name", "namespace", "apiVersion", "selector"),
                          error))
        return false;
    if (!selector == !value_get(target, "name"))
        return error_at(error, value_origin(target),
                        "%s needs either `name` or `selector`; `selector: {}` is every node",
                        verb->name);
    /* A mistyped selector would otherwise be empty, and take the whole cluster. */
    return !selector || value_check_keys(selector, NAMES("matchLabels", "matchExpressions"), error);
}

static bool check_named_target(const struct value *target, struct error *error)
{
    return value_check_keys(target, NAMES("kind", "name", "namespace", "apiVersion"), error) &&
           value_require(target, "name", error);
}

static bool read_target(const struct verb *verb, struct step *step, struct error *error)
{
    const struct value *target = step->target;
    const struct value *kind = value_get(target, "kind");
    const char *text = NULL;

    if (target->type != VALUE_MAP)
        return value_refuse(target, error, "a map such as {kind: %s, name: NAME}",
                            kind_name(verb->only_kind == KIND_NODE ? KIND_NODE : KIND_POD));
    if (verb->only_kind == KIND_NODE ? !check_node_target(verb, target, error)
                                     : !check_named_target(target, error))
        return false;
    step->kind = verb->only_kind;
    if ((verb->only_kind == KIND_LIMIT && !value_require(target, "kind", error)) ||
        !manifest_read_kind(kind, &step->kind, error))
        return false;
    if (verb->only_kind != KIND_LIMIT && step->kind != verb->only_kind)
        return value_refuse(kind, error, "%s for %s", kind_name(verb->only_kind), verb->name);
    return value_read_string(value_get(target, "name"), &text, error) &&
           value_read_string(value_get(target, "namespace"), &text, error);
}

static bool add_event(struct scenario *scenario, const struct value *event, struct error *error)
{
    const struct verb *verb = find_verb(event, error);
    struct step step = {.order = scenario->files->steps.count, .value = event, .grace_ns = -1};

    if (!verb || (verb->keys && !value_check_keys(event, verb->keys, error)) ||
        !value_read_duration(value_require(event, "at", error), &step.at_ns, error) ||
        !value_require(event, verb->name, error) || error_is_set(error))
        return false;
    step.type = verb->type;
    if (verb->type == OPERATION_CREATE || verb->type == OPERATION_APPLY)
        return scenario_add_manifests(scenario, value_get(event, verb->name), step, error);
    step.target = value_get(event, verb->name);
    if (verb->type == OPERATION_PATCH &&
        (!value_require(event, "with", error) ||
         !value_expect(value_get(event, "with"), VALUE_MAP, error)))
        return false;
    if (!read_target(verb, &step, error) ||
        (verb->keys &&
         !value_read_duration(value_get(event, "gracePeriod"), &step.grace_ns, error)))
        return false;
    vector_push(&scenario->files->steps, step);
    return true;
}

bool scenario_add_events(struct scenario *scenario, const struct value *events, struct error *error)
{
    if (!value_expect(events, VALUE_LIST, error))
        return false;
    FOR_EACH (event, value_items(events)) {
        if (!add_event(scenario, event, error))
            return false;
    }
    return true;
}
