#include "sim/questions/diagnose/spec_edit.h"

#include "core/api/describe.h"
#include "sim/manifests/pods/amounts.h"

#define REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"
#define PREFERRED "preferredDuringSchedulingIgnoredDuringExecution"

enum { HIGHEST_WEIGHT = 100 };

static const char *const container_lists[] = {"containers", "initContainers"};

void spec_edit_describe(const struct catalog *catalog, const struct spec_edit *edit,
                        struct text *text)
{
    /* Each is followed by the subject, if there is one. */
    static const char *const orders[] = {
        [EDIT_REQUEST] = "ask for ",
        [EDIT_TOLERATE] = "tolerate ",
        [EDIT_DROP_NODE_SELECTOR] = "drop the nodeSelector on ",
        [EDIT_PREFER_NODE_AFFINITY] = "make the node affinity preferred",
        [EDIT_PREFER_POD_AFFINITY] = "make the pod affinity preferred",
        [EDIT_PREFER_ANTI_AFFINITY] = "make the pod anti-affinity preferred",
        [EDIT_PREFER_SPREAD] = "use ScheduleAnyway for the spread over ",
        [EDIT_DROP_HOST_PORTS] = "drop the hostPort",
        [EDIT_DROP_GATES] = "remove the scheduling gates",
        [EDIT_SCHEDULER] = "use the scheduler ",
        [EDIT_PRIORITY_CLASS] = "use the priority class ",
    };

    text_append(text, orders[edit->type]);
    if (edit->type == EDIT_REQUEST)
        describe_amount(text, catalog, edit->subject, edit->to);
    else if (edit->type == EDIT_TOLERATE)
        describe_taint(text, catalog, &edit->taint);
    else
        text_append(text, symbol_text(catalog, edit->subject));
}

/* A spec as edited so far, with the patch that led there. */
struct editor {
    const struct catalog *catalog;
    struct arena *arena;
    const struct value *spec;
    const struct value *patch;
};

static void set(struct editor *editor, const char *const *path, const struct value *value)
{
    struct arena *arena = editor->arena;

    editor->patch = value_with_path(arena, editor->patch, path, value);
    editor->spec = value_merge(arena, editor->spec, value_with_path(arena, NULL, path, value));
}

static const struct value *without(struct arena *arena, const struct value *map, const char *key)
{
    return value_with(arena, map, key, NULL);
}

const struct value *spec_trimmed(struct arena *arena, const struct value *spec)
{
    static const char *const kept[] = {"name",  "image",         "resources",
                                       "ports", "restartPolicy", NULL};

    for (size_t i = 0; i < COUNT_OF(container_lists); i++) {
        struct item_list containers = {0};

        FOR_EACH (container, value_items(value_get(spec, container_lists[i]))) {
            const struct value *trimmed = container;

            FOR_EACH (member, value_items(container)) {
                if (!names_include(kept, member->key))
                    trimmed = without(arena, trimmed, member->key);
            }
            vector_push(&containers, *trimmed);
        }
        if (containers.count)
            spec = value_with(arena, spec, container_lists[i], value_list(arena, &containers));
    }
    return spec;
}

/* Of a container, or of the pod as a whole; negative if it states none. */
static int64_t request_of(const struct editor *editor, const struct value *holder, symbol resource)
{
    const char *name = symbol_text(editor->catalog, resource);
    const struct value *written = value_get(value_at(holder, "resources.requests"), name);
    int64_t amount = -1;

    if (!written)
        written = value_get(value_at(holder, "resources.limits"), name);
    value_read_quantity(written, resource == SYMBOL_CPU, &amount, &(struct error){0});
    return amount;
}

static const struct value *with_request(const struct editor *editor, const struct value *holder,
                                        symbol resource, int64_t amount)
{
    const char *name = symbol_text(editor->catalog, resource);
    bool may_be_overcommitted =
        resource == SYMBOL_CPU || resource == SYMBOL_MEMORY || resource == SYMBOL_EPHEMERAL_STORAGE;
    struct text text = {0};

    describe_quantity(&text, editor->catalog, resource, amount);

    const struct value *quantity = value_string(editor->arena, text_string(&text));

    text_free(&text);
    holder = value_with_path(editor->arena, holder, NAMES("resources", "requests", name), quantity);
    return may_be_overcommitted ? holder
                                : value_with_path(editor->arena, holder,
                                                  NAMES("resources", "limits", name), quantity);
}

/* What the containers of a spec write of one resource. */
struct written_requests {
    int64_t sum; /* of those that run throughout, like the next three */
    int64_t count;
    int64_t largest;
    const struct value *of_largest;
    int64_t sidecars;
    int64_t init_peak; /* of the others */
};

static struct written_requests written_requests_of(const struct editor *editor, symbol resource)
{
    struct written_requests written = {0};

    for (size_t i = 0; i < COUNT_OF(container_lists); i++) {
        FOR_EACH (container, value_items(value_get(editor->spec, container_lists[i]))) {
            int64_t own = MAX(request_of(editor, container, resource), 0);

            if (!container_runs_throughout(container_lists[i], container)) {
                written.init_peak = MAX(written.init_peak, own + written.sidecars);
                continue;
            }
            written.sum += own;
            written.count++;
            written.sidecars += i ? own : 0;
            if (own > written.largest) {
                written.largest = own;
                written.of_largest = container;
            }
        }
    }
    return written;
}

/* The container that asks for most gives way; if that is not enough, all do. */
static int64_t share_of(const struct written_requests *written, const struct value *container,
                        int64_t own, int64_t target)
{
    int64_t excess = written->sum - target;

    if (excess <= 0 || own <= 0)
        return own;
    if (written->largest > excess)
        return container == written->of_largest ? own - excess : own;
    return (int64_t)((double)own * (double)target / (double)written->sum);
}

static void lower_request(struct editor *editor, const struct spec_edit *edit)
{
    const struct value *spec = editor->spec;
    symbol resource = edit->subject;
    struct written_requests written = written_requests_of(editor, resource);
    int64_t pod_level = request_of(editor, spec, resource);
    /* Overhead and what admission adds stay as they are. */
    int64_t target = (pod_level >= 0 ? pod_level : MAX(written.sum, written.init_peak)) -
                     (edit->from - edit->to);

    if (pod_level >= 0)
        set(editor, NAMES("resources"),
            value_get(with_request(editor, spec, resource, MAX(target, 0)), "resources"));
    for (size_t i = 0; i < COUNT_OF(container_lists); i++) {
        struct item_list containers = {0};
        bool changed = false;

        FOR_EACH (container, value_items(value_get(spec, container_lists[i]))) {
            int64_t own = request_of(editor, container, resource);
            /* Without a target, what must give way is a LimitRange's defaults. */
            int64_t amount = target <= 0 ? edit->to / MAX(written.count, 1)
                             : container_runs_throughout(container_lists[i], container)
                                 ? share_of(&written, container, own, target)
                                 : MIN(own, MAX(target - written.sidecars, 0));

            changed |= amount != own;
            vector_push(&containers, amount == own
                                         ? *container
                                         : *with_request(editor, container, resource, amount));
        }
        if (changed)
            set(editor, NAMES(container_lists[i]), value_list(editor->arena, &containers));
        vector_free(&containers);
    }
}

static void tolerate(struct editor *editor, const struct taint *taint)
{
    struct arena *arena = editor->arena;
    const struct value *toleration =
        value_with_text(arena, NULL, "key", symbol_text(editor->catalog, taint->key));

    toleration = value_with_text(arena, toleration, "operator", taint->value ? "Equal" : "Exists");
    if (taint->value)
        toleration =
            value_with_text(arena, toleration, "value", symbol_text(editor->catalog, taint->value));
    toleration = value_with_text(arena, toleration, "effect", taint_effect_name(taint->effect));
    set(editor, NAMES("tolerations"),
        value_appended(arena, value_get(editor->spec, "tolerations"), toleration));
}

/* Moves the required terms of one kind of affinity among the preferred, each under `wrapper`. */
static void prefer(struct editor *editor, const char *kind, const char *wrapper)
{
    struct arena *arena = editor->arena;
    const struct value *affinity = value_get(value_get(editor->spec, "affinity"), kind);
    const struct value *required = value_get(affinity, REQUIRED);
    const struct value *preferred = value_get(affinity, PREFERRED);
    const struct value *weight =
        value_with(arena, NULL, "weight", value_integer(arena, HIGHEST_WEIGHT));

    if (value_get(required, "nodeSelectorTerms"))
        required = value_get(required, "nodeSelectorTerms");
    FOR_EACH (term, value_items(required))
        preferred = value_appended(arena, preferred, value_with(arena, weight, wrapper, term));
    set(editor, NAMES("affinity", kind, REQUIRED), &value_null);
    if (preferred)
        set(editor, NAMES("affinity", kind, PREFERRED), preferred);
}

static void prefer_spread(struct editor *editor, const char *key)
{
    struct arena *arena = editor->arena;
    struct item_list constraints = {0};

    FOR_EACH (old, value_items(value_get(editor->spec, "topologySpreadConstraints"))) {
        const struct value *constraint = old;

        if (strcmp(value_text(value_get(old, "topologyKey"), ""), key) == 0)
            constraint = value_with_text(arena, without(arena, old, "minDomains"),
                                         "whenUnsatisfiable", "ScheduleAnyway");
        vector_push(&constraints, *constraint);
    }
    set(editor, NAMES("topologySpreadConstraints"), value_list(arena, &constraints));
}

static void drop_host_ports(struct editor *editor)
{
    struct arena *arena = editor->arena;
    struct item_list containers = {0};

    FOR_EACH (container, value_items(value_get(editor->spec, "containers"))) {
        struct item_list ports = {0};

        FOR_EACH (port, value_items(value_get(container, "ports")))
            vector_push(&ports, *without(arena, without(arena, port, "hostPort"), "hostIP"));
        vector_push(&containers,
                    ports.count ? *value_with(arena, container, "ports", value_list(arena, &ports))
                                : *container);
    }
    set(editor, NAMES("containers"), value_list(arena, &containers));
}

static void make_edit(struct editor *editor, const struct spec_edit *edit)
{
    const char *subject = symbol_text(editor->catalog, edit->subject);

    switch (edit->type) {
    case EDIT_REQUEST:
        lower_request(editor, edit);
        break;
    case EDIT_TOLERATE:
        tolerate(editor, &edit->taint);
        break;
    case EDIT_DROP_NODE_SELECTOR:
        set(editor, NAMES("nodeSelector", subject), &value_null);
        break;
    case EDIT_PREFER_NODE_AFFINITY:
        prefer(editor, "nodeAffinity", "preference");
        break;
    case EDIT_PREFER_POD_AFFINITY:
        prefer(editor, "podAffinity", "podAffinityTerm");
        break;
    case EDIT_PREFER_ANTI_AFFINITY:
        prefer(editor, "podAntiAffinity", "podAffinityTerm");
        break;
    case EDIT_PREFER_SPREAD:
        prefer_spread(editor, subject);
        break;
    case EDIT_DROP_HOST_PORTS:
        drop_host_ports(editor);
        break;
    case EDIT_DROP_GATES:
        set(editor, NAMES("schedulingGates"), &value_null);
        break;
    case EDIT_SCHEDULER:
        set(editor, NAMES("schedulerName"), value_string(editor->arena, subject));
        break;
    case EDIT_PRIORITY_CLASS:
        set(editor, NAMES("priorityClassName"), value_string(editor->arena, subject));
        /* Admission fills these in from the class, and refuses a pod that says otherwise. */
        if (value_get(editor->spec, "priority"))
            set(editor, NAMES("priority"), &value_null);
        if (value_get(editor->spec, "preemptionPolicy"))
            set(editor, NAMES("preemptionPolicy"), &value_null);
        break;
    }
}

const struct value *spec_edits_patch(struct live_cluster *cluster, const struct spec_edits *edits,
                                     const struct value *spec)
{
    struct editor editor = {&cluster->catalog, &cluster->arena,
                            spec_trimmed(&cluster->arena, spec)};

    FOR_EACH (edit, *edits)
        make_edit(&editor, edit);
    return editor.patch;
}
