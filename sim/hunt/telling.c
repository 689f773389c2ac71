#include "sim/hunt/telling.h"

#include "core/base/clock.h"
#include "results/text/table.h"
#include "sim/formats/yaml_writer.h"

/* Down to the members of each object and event. */
enum { SCENARIO_BLOCK_DEPTH = 3 };

const char *problem_name(enum problem problem)
{
    return NAMES("", "missed wake-up", "endless retries", "preemption loop")[problem];
}

void finding_write_title(const struct specimen *finding, struct text *out)
{
    const struct symptom *symptom = &finding->symptom;

    text_append_printable(out, *symptom->plugin ? symptom->plugin : "The queue");
    text_printf(out, ": %s%s", problem_name(symptom->problem), *symptom->event ? " on " : "");
    text_append_printable(out, symptom->event);
}

/* The last event up to that time, or NULL. */
static const struct value *event_before(const struct value *scenario, int64_t time_ns)
{
    const struct value *found = NULL;

    FOR_EACH (event, value_items(value_get(scenario, "events"))) {
        int64_t at_ns = 0;

        if (value_read_duration(value_get(event, "at"), &at_ns, &(struct error){0}) &&
            at_ns <= time_ns)
            found = event;
    }
    return found;
}

static void write_event(const struct value *event, struct text *out)
{
    const struct value *created = value_get(event, "create");
    const struct value *patch = value_get(event, "with");
    const struct value *target = value_get(event, patch ? "patch" : "delete");
    bool is_graceful = strcmp(value_text(value_get(event, "gracePeriod"), "0s"), "0s") != 0;

    text_printf(
        out, "At %s, %s %s ", value_text(value_get(event, "at"), ""),
        value_text(value_get(created ? created : target, "kind"), ""),
        value_text(created ? value_at(created, "metadata.name") : value_get(target, "name"), ""));
    if (patch) {
        text_append(out, "is patched with ");
        value_write_yaml(patch, 0, out);
        out->count--;
    } else {
        text_append(out, created       ? "is created"
                         : is_graceful ? "starts to terminate"
                                       : "is deleted");
    }
    text_append(out, ".");
}

static void write_dropping(const struct symptom *symptom, struct text *out)
{
    if (strcmp(symptom->dropped_by, "hint") == 0)
        text_printf(out, "%s's hint says Skip", symptom->plugin);
    else if (strcmp(symptom->dropped_by, "preCheck") == 0)
        text_append(out, "preCheck keeps the event from it");
    else if (strcmp(symptom->dropped_by, "gate") == 0)
        text_append(out, "nothing wakes it when its gate opens");
    else
        text_printf(out, "%s does not hear of %s", symptom->plugin, symptom->event);
}

/* Its lines end with a NUL each, since a plugin's words may hold a line's end. */
static void write_lines(const struct specimen *finding, struct text *out)
{
    const struct symptom *symptom = &finding->symptom;
    const struct value *event = event_before(finding->scenario, symptom->placeable_ns);
    const struct value *hidden = event_before(finding->scenario, symptom->pre_checked_ns);

    text_printf(out, "Pod %s/%s ", symptom->namespace, symptom->name);
    if (symptom->problem == PROBLEM_PREEMPTION_LOOP) {
        text_printf(out, "preempts without end%s%s.",
                    *symptom->reason ? ", and is rejected each time by " : "", symptom->reason);
    } else if (symptom->problem == PROBLEM_ENDLESS_RETRIES) {
        text_printf(out, "is tried again and again while the cluster stays as it is%s%s.",
                    *symptom->reason ? ": " : "", symptom->reason);
    } else {
        text_printf(out, "is %s by %s%s%s.%c", symptom->was_gated ? "gated" : "rejected",
                    symptom->plugin, *symptom->reason ? ": " : "", symptom->reason, '\0');
        if (symptom->pre_checked_ns < symptom->placeable_ns && hidden && hidden != event) {
            write_event(hidden, out);
            text_printf(out, " preCheck keeps that from the pod.%c", '\0');
        }
        if (event) {
            write_event(event, out);
            text_append_bytes(out, "", 1);
        } else {
            text_printf(out, "The scheduler or a controller brings about %s.%c", symptom->event,
                        '\0');
        }
        text_printf(out, "The pod then %s%s, but ",
                    *symptom->node ? "fits on " : "can be placed with its gang", symptom->node);
        write_dropping(symptom, out);
        text_append(out, ".");
    }
}

void finding_write_story(const struct specimen *finding, const char *indent, struct text *out)
{
    struct text lines = {0};

    write_lines(finding, &lines);
    for (const char *line = lines.items; line < lines.items + lines.count;
         line += strlen(line) + 1) {
        text_append(out, indent);
        text_append_printable(out, line);
        text_append(out, "\n");
    }
    text_free(&lines);
}

void finding_write_file(const struct specimen *finding, struct text *out)
{
    text_append(out, FINDING_SIGNATURE ". ");
    finding_write_title(finding, out);
    text_append(out, ".\n");
    finding_write_story(finding, "# ", out);
    value_write_yaml(finding->scenario, SCENARIO_BLOCK_DEPTH, out);
}
