/* Applies a file, and tells what it changed: a check that played nothing must not pass unseen. */
#include <inttypes.h>

#include "core/api/describe.h"
#include "sim/cluster/api/applying.h"
#include "sim/questions/check/check.h"
#include "sim/values/building.h"

enum { MOST_CHANGES_TOLD = 4 };

/* kubectl would fail, and nothing getting worse would be no sign of safety. */
static bool check_nothing_refused(const struct live_cluster *cluster, struct error *error)
{
    FOR_EACH (note, cluster->notes) {
        if (strstr((*note)->text, NOT_APPLIED))
            return error_at(error, (struct origin){(*note)->first_at}, "%s", (*note)->text);
    }
    return true;
}

/* What keeps pods of the old template running; or NULL. */
static const char *brake_of(const struct workload *workload)
{
    if (workload->update.paused)
        return "it is paused";
    if (workload->update.strategy == UPDATE_ON_DELETE)
        return "its update strategy is OnDelete";
    return workload->update.partition ? "it has a partition" : NULL;
}

/* Appends a clause, unless the workload is as it was. `before` is NULL for a new one. */
static void tell_change(struct live_cluster *cluster, const char *path, const struct health *before,
                        const struct health *after, struct text *text)
{
    const struct catalog *catalog = &cluster->catalog;
    bool is_updated = before && after->object && after->revision != before->revision;
    bool is_scaled =
        before && after->desired != before->desired && !health_is_of_kind(after, catalog, KIND_JOB);

    if (before && !is_updated && !is_scaled)
        return;
    text_append(text, !before ? "creates " : is_updated ? "updates " : "scales ");
    describe_workload(text, catalog, after, ' ');
    if (is_scaled)
        text_printf(text, "%s from %" PRId32 " to %" PRId32, is_updated ? " and scales it" : "",
                    before->desired, after->desired);
    if (is_updated && brake_of(after->object))
        notes_add(cluster->world->notes, NOTE_WARNING, (struct origin){path}, 1,
                  "%s %s/%s keeps old pods, since %s, so its rollout is not checked to the end",
                  symbol_text(catalog, after->kind), symbol_text(catalog, after->namespace),
                  after->name, brake_of(after->object));
}

static const char *tell_changes(struct live_cluster *cluster, const char *path,
                                const struct health_census *before)
{
    struct health_census after = {0};
    struct text change = {0};
    struct text text = {0};
    int64_t changes = 0;

    health_census_take(&after, cluster, EVERY_WORKLOAD);
    FOR_EACH (health, after) {
        text_clear(&change);
        tell_change(cluster, path, health_census_find(before, *health), *health, &change);
        if (change.count && changes++ < MOST_CHANGES_TOLD)
            text_printf(&text, "%s%s", text.count ? "; " : "", text_string(&change));
    }
    if (changes > MOST_CHANGES_TOLD) {
        text_append(&text, "; changes ");
        describe_count(&text, changes - MOST_CHANGES_TOLD, "more workload");
    }
    if (!changes)
        text_append(&text, "starts no rollout");
    text_free(&change);
    health_census_free(&after);
    return live_cluster_keep(cluster, &text);
}

bool check_apply(struct live_cluster *cluster, const char *path, struct check_outcomes *outcomes,
                 struct error *error)
{
    const struct store *store = api_store(cluster->world->api);
    uint64_t cron_jobs = store->revisions[KIND_CRON_JOB];
    struct check_outcome outcome = {CHECK_APPLY, path};
    struct health_census census = {0};
    const struct value *event =
        live_cluster_event(cluster, 0, "apply", value_string(&cluster->arena, path));

    health_census_take(&census, cluster, EVERY_WORKLOAD);
    live_cluster_begin_watch(cluster);
    if (simulation_play_events(cluster->simulation, value_appended(&cluster->arena, NULL, event),
                               "--apply", error) &&
        live_cluster_settle(cluster, error) && check_nothing_refused(cluster, error)) {
        outcome.remark = tell_changes(cluster, path, &census);
        outcome_judge(&outcome, cluster, &census);
        vector_push(outcomes, outcome);
    }
    if (store->revisions[KIND_CRON_JOB] != cron_jobs)
        notes_add(cluster->world->notes, NOTE_WARNING, (struct origin){path}, 1,
                  "a CronJob's Jobs are not played; `capacity --of` says whether their pods fit");
    health_census_free(&census);
    return !error_is_set(error);
}
