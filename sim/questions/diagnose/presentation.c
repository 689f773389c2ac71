/* A diagnosis as JSON, and as a document. */
#include <inttypes.h>

#include "core/api/describe.h"
#include "sim/controllers/karpenter/karpenter.h"
#include "sim/questions/diagnose/diagnosis.h"
#include "sim/questions/usage_map.h"

enum { MOST_PODS_NAMED = 3, MOST_EVENTS_SHOWN = 12, MOST_STUCK_SHOWN = 5 };

static void write_fixes(const char *key, const struct fix_list *fixes, bool with_events,
                        struct json_writer *json)
{
    struct text text = {0};

    json_open_array(json, key);
    FOR_EACH (fix, *fixes) {
        text_clear(&text);
        text_printf(&text, "%s: %s", fix->change, fix->outcome);
        json_open_object(json, NULL);
        json_string(json, "text", text_string(&text));
        json_integer(json, "places", fix->places);
        json_integer(json, "helps", fix->helped);
        if (with_events)
            json_value(json, "events", fix->events);
        json_close_object(json);
    }
    json_close_array(json);
    text_free(&text);
}

static void write_group(struct live_cluster *cluster, const struct pending_group *group,
                        struct json_writer *json)
{
    struct text name = {0};

    json_open_object(json, NULL);
    json_open_array(json, "pods");
    FOR_EACH (pod, group->pods) {
        text_clear(&name);
        describe_object(&name, &cluster->catalog, *pod);
        json_string(json, NULL, text_string(&name));
    }
    json_close_array(json);
    json_string(json, "workload",
                group->workload ? name_workload(cluster, group->workload, '/') : NULL);
    json_integer(json, "not_created", group->pods.count ? 0 : group->size);
    json_string(json, "cause", cause_on_one_line(&cluster->arena, group->cause));
    json_bool(json, "fixes_tried", group->fixes_tried);
    write_fixes("fixes", &group->fixes, true, json);
    write_fixes("tried_in_vain", &group->in_vain, false, json);
    json_close_object(json);
    text_free(&name);
}

void diagnosis_write_json(struct live_cluster *cluster, const struct diagnosis *diagnosis,
                          struct json_writer *json)
{
    json_open_array(json, "pending");
    FOR_EACH (group, *diagnosis)
        write_group(cluster, *group, json);
    json_close_array(json);
    json_open_array(json, "not_ready");
    FOR_EACH (stuck, diagnosis->stuck) {
        json_open_object(json, NULL);
        json_string(json, "workload", name_workload(cluster, stuck->workload, '/'));
        json_string(json, "cause", stuck->cause);
        json_close_object(json);
    }
    json_close_array(json);
}

/* `3 pods of Deployment shop/web`, or `shop/a and shop/b`. */
static const char *name_group(struct live_cluster *cluster, const struct pending_group *group)
{
    size_t named = MIN(group->pods.count, MOST_PODS_NAMED);
    struct text text = {0};

    if (group->workload && group->pods.count != 1) {
        describe_count(&text, group->size, "pod");
        text_append(&text, " of ");
        describe_workload(&text, &cluster->catalog, group->workload, ' ');
        return live_cluster_keep(cluster, &text);
    }
    for (size_t i = 0; i < named; i++) {
        describe_separator(&text, i, named + (group->pods.count > named));
        describe_object(&text, &cluster->catalog, group->pods.items[i]);
    }
    if (group->pods.count > named)
        text_printf(&text, " and %zu more", group->pods.count - named);
    if (group->workload)
        text_printf(&text, " of %s %s", world_text(cluster->world, group->workload->kind),
                    group->workload->name);
    return live_cluster_keep(cluster, &text);
}

static const char *advice_for(struct document *document, const struct pending_group *group)
{
    const struct fix *best = NULL;

    FOR_EACH (fix, group->fixes) {
        if (!best || fix->helped > best->helped)
            best = fix;
    }
    if (best)
        return document_printf(document, "Fix: %s. That %s.", best->change, best->outcome);
    return group->in_vain.count ? "No fix that was tried leaves fewer pods pending."
                                : "No fix was found to try.";
}

static void add_finding(struct live_cluster *cluster, const struct pending_group *group,
                        const char *section, struct document *document)
{
    const char *details = strchr(group->cause, '\n') + 1;
    const struct health *workload = group->workload;
    struct text subject = {0};

    if (workload) {
        describe_workload(&subject, &cluster->catalog, workload, '/');
    } else {
        text_append(&subject, "Pod/");
        describe_object(&subject, &cluster->catalog, group->pods.items[0]);
    }
    document_add_finding(
        document,
        (struct finding){
            .severity = SEVERITY_PROBLEM,
            .subject = live_cluster_keep(cluster, &subject),
            .headline = document_printf(document, "%s %s %s: %.*s", name_group(cluster, group),
                                        plural(group->size, "is", "are"),
                                        group->pods.count ? "pending" : "not created",
                                        (int)(details - 1 - group->cause), group->cause),
            .cause = cause_on_one_line(&cluster->arena, details),
            .next_step = advice_for(document, group),
            .section = group->fixes.count || group->in_vain.count ? section : NULL,
        });
}

static void add_rows(struct document *document, struct sheet *sheet, const struct fix_list *fixes,
                     bool help)
{
    FOR_EACH (fix, *fixes) {
        sheet_add_text(sheet,
                       help ? document_printf(document, "%td", fix - fixes->items + 1) : "-");
        sheet_add_text(sheet, document_keep(document, fix->change, MOST_CELL_BYTES));
        sheet_add_text(sheet, document_keep(document, fix->outcome, MOST_CELL_BYTES));
    }
}

/* Each is a line of YAML's list of events, as JSON, so that no name can be read as anything else.
 */
static void add_events(struct document *document, const char *section, const struct fix_list *fixes)
{
    struct text lines = {0};

    FOR_EACH (fix, *fixes) {
        text_printf(&lines, "# fix %td\n", fix - fixes->items + 1);
        if (fix->events->count > MOST_EVENTS_SHOWN) {
            text_printf(&lines, "# --json has its %" PRIu32 " events\n", fix->events->count);
            continue;
        }
        FOR_EACH (event, *fix->events) {
            text_append(&lines, "- ");
            value_write_json(event, &lines);
            text_append(&lines, "\n");
        }
    }
    if (lines.count)
        document_add_listing(document,
                             (struct sheet){.name = document_printf(document, "%s_events", section),
                                            .title = "As events: paste one fix into a scenario"},
                             text_string(&lines));
    text_free(&lines);
}

static void add_fixes(struct live_cluster *cluster, const struct pending_group *group,
                      const char *section, struct document *document)
{
    const char *who = document_keep(document, name_group(cluster, group), MOST_CELL_BYTES);

    document_begin_section(document, section, document_printf(document, "Fixes for %s", who));

    struct sheet *sheet = document_new_sheet(
        document,
        (struct sheet){.name = section,
                       .title = document_printf(document, "Each of these was tried for %s", who)});

    sheet_add_column(sheet, "number", "fix", COLUMN_PLAIN);
    sheet_add_column(sheet, "change", "change", COLUMN_PLAIN);
    sheet_add_column(sheet, "outcome", "outcome", COLUMN_PLAIN);
    add_rows(document, sheet, &group->fixes, true);
    add_rows(document, sheet, &group->in_vain, false);
    document_place_sheet(document, sheet);
    add_events(document, section, &group->fixes);
}

static void add_stuck(struct live_cluster *cluster, const struct diagnosis *diagnosis,
                      struct document *document)
{
    size_t shown = MIN(diagnosis->stuck.count, MOST_STUCK_SHOWN);

    for (size_t i = 0; i < shown; i++) {
        const struct stuck_workload *stuck = &diagnosis->stuck.items[i];
        const char *headline = document_printf(document, "%s is held up on its node.",
                                               name_workload(cluster, stuck->workload, ' '));

        document_add_finding(
            document,
            (struct finding){SEVERITY_WARNING, name_workload(cluster, stuck->workload, '/'),
                             headline, document_printf(document, "Why: %s", stuck->cause)});
    }
    document_add_rest(document, SEVERITY_WARNING, diagnosis->stuck.count - shown);
}

static const char *title_of(struct live_cluster *cluster, const struct diagnosis *diagnosis)
{
    struct text text = {0};
    int64_t pending = 0;
    int64_t not_created = 0;

    if (diagnosis->about_the_pod)
        return diagnosis->about_the_pod;
    FOR_EACH (group, *diagnosis)
        *((*group)->pods.count ? &pending : &not_created) += (*group)->size;
    if (!pending && !not_created)
        return diagnosis->stuck.count ? "Every pod gets a node, but not all become Ready."
                                      : "No pod stays pending.";
    if (pending) {
        describe_count(&text, pending, "pod");
        text_printf(&text, " %s pending", plural(pending, "stays", "stay"));
    }
    if (not_created) {
        text_append(&text, pending ? ", and " : "");
        describe_count(&text, not_created, "pod");
        text_printf(&text, " %s not created", plural(not_created, "is", "are"));
    }
    text_append(&text, ".");
    return live_cluster_keep(cluster, &text);
}

static const char *subtitle_of(struct live_cluster *cluster)
{
    const struct store *store = api_store(cluster->world->api);
    struct text text = {0};

    describe_count(&text, (int64_t)store->of_kind[KIND_POD].count, "pod");
    text_append(&text, " on ");
    describe_count(&text, (int64_t)store->of_kind[KIND_NODE].count, "node");
    if (cluster->pods_bound) {
        text_append(&text, "; the scheduler placed ");
        describe_count(&text, cluster->pods_bound, "pod");
        text_append(&text, " while the cluster settled");
    }
    if (karpenter_launches(cluster->world)) {
        text_append(&text, ", and Karpenter launched ");
        describe_count(&text, karpenter_launches(cluster->world), "node");
    }
    text_append(&text, ".");
    return live_cluster_keep(cluster, &text);
}

void diagnosis_present(struct live_cluster *cluster, const struct diagnosis *diagnosis,
                       struct document *document)
{
    size_t shown = MIN(diagnosis->count, MOST_GROUPS_FIXED);
    const struct pending_group *largest = shown ? diagnosis->items[0] : NULL;

    document->title = document_keep(document, title_of(cluster, diagnosis), MOST_CELL_BYTES);
    document->subtitle = subtitle_of(cluster);
    for (size_t i = 0; i < shown; i++) {
        const struct pending_group *group = diagnosis->items[i];
        const char *section = document_printf(document, "fixes_%zu", i + 1);

        add_finding(cluster, group, section, document);
        if (group->fixes.count || group->in_vain.count)
            add_fixes(cluster, group, section, document);
    }
    if (diagnosis->count > shown)
        document_add_finding(
            document,
            (struct finding){
                SEVERITY_PROBLEM,
                .headline = document_printf(document, "%zu more groups, all smaller, wait too.",
                                            diagnosis->count - shown),
                .next_step = "--json has the cause of each, and --pod tries fixes for one."});
    add_stuck(cluster, diagnosis, document);
    if (largest && largest->pods.count)
        document_add_usage(document, cluster, &(struct takers){largest->pods.items[0]->shape},
                           document_printf(document,
                                           "Stranded is what is free, but of no use to %s.",
                                           name_group(cluster, largest)));
    else
        document_add_usage(document, cluster, NULL, NULL);
}
