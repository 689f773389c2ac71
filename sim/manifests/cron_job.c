#include "sim/manifests/cron_job.h"

#include <string.h>

#include "core/base/clock.h"
#include "sim/manifests/readers.h"

enum { DEFAULT_HISTORY_LIMIT = 3 };

#define SPEC_FIELDS                                                              \
    NAMES("schedule", "timeZone", "jobTemplate", "concurrencyPolicy", "suspend", \
          "startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit")

static bool read_schedule(const struct value *spec, struct cron_job *cron_job, struct error *error)
{
    const struct value *written = value_require(spec, "schedule", error);
    const struct value *zone = value_get(spec, "timeZone");
    const char *text = "";

    if (!written || !value_read_string(written, &text, error))
        return false;
    cron_job->has_time_zone =
        !names_include(NAMES("UTC", "Etc/UTC", "GMT", "Etc/GMT"), value_text(zone, "UTC"));
    if (strncmp(text, "TZ=", strlen("TZ=")) == 0 ||
        strncmp(text, "CRON_TZ=", strlen("CRON_TZ=")) == 0) {
        cron_job->has_time_zone = true;
        text += strcspn(text, " ");
        text += strspn(text, " ");
    }
    return cron_parse(text, &cron_job->schedule) ||
           value_refuse(written, error, "a cron schedule such as \"*/5 * * * *\" or @daily");
}

/* The Job is decoded here too, so that a mistake in it shows before its time has come. */
static bool read_job(struct decoder *decoder, const struct value *spec, struct cron_job *cron_job,
                     struct error *error)
{
    const struct value *job = value_require(spec, "jobTemplate", error);
    struct arena *arena = &decoder->arena;
    struct object *decoded = NULL;

    if (!job || !value_expect(job, VALUE_MAP, error) ||
        !value_expect(value_get(job, "metadata"), VALUE_MAP, error))
        return false;

    const struct value *metadata = value_get(job, "metadata");
    const char *name = arena_copy_string(arena, cron_job->meta.name, strlen(cron_job->meta.name));
    const char *namespace = symbol_text(decoder->catalog, cron_job->meta.namespace);

    metadata = value_with(arena, metadata, "name", value_of_text(arena, name, job));
    metadata = value_with(arena, metadata, "namespace", value_of_text(arena, namespace, job));
    job = value_with(arena, job, "metadata", metadata);
    cron_job->job = value_with(arena, job, "kind", value_of_text(arena, "Job", job));
    if (!manifest_decode(decoder, cron_job->job, &decoded, error))
        return false;
    object_release(decoded);
    return decoded || value_refuse(job, error, "a Job's metadata and spec");
}

static bool read_cron_job(struct decoder *decoder, struct field manifest, void *object,
                          struct error *error)
{
    struct cron_job *cron_job = as_editable_cron_job(object);
    struct field spec = field_get(manifest, "spec");
    struct field status = field_get(manifest, "status");
    int concurrency = (int)cron_job->concurrency;

    if (!manifest_expect_fields(decoder, manifest.value, OBJECT_FIELDS, error) ||
        !manifest_expect_fields(decoder, spec.value, SPEC_FIELDS, error) ||
        !field_read_choice(field_get(spec, "concurrencyPolicy"),
                           NAMES("Allow", "Forbid", "Replace"), &concurrency, error))
        return false;
    cron_job->concurrency = (enum concurrency_policy)concurrency;
    if (spec.mention && (!value_require(manifest.value, "spec", error) ||
                         !read_schedule(spec.value, cron_job, error) ||
                         !read_job(decoder, spec.value, cron_job, error)))
        return false;
    return field_read_bool(field_get(spec, "suspend"), &cron_job->suspended, error) &&
           field_read_seconds(field_get(spec, "startingDeadlineSeconds"), NEVER,
                              &cron_job->deadline_ns, error) &&
           field_read_int32(field_get(spec, "successfulJobsHistoryLimit"), 0, DEFAULT_HISTORY_LIMIT,
                            &cron_job->history_limit, error) &&
           field_read_time(decoder, field_get(status, "lastScheduleTime"), NEVER,
                           &cron_job->last_schedule_ns, error) &&
           field_read_time(decoder, field_get(status, "lastSuccessfulTime"), NEVER,
                           &cron_job->last_success_ns, error);
}

DEFINE_DECODER(cron_job, cron_job, read_cron_job);
