/* A CronJob. */
#ifndef SCHEDSIM_SIM_MANIFESTS_CRON_JOB_H
#define SCHEDSIM_SIM_MANIFESTS_CRON_JOB_H

#include "core/api/workload.h"
#include "sim/values/cron.h"

enum concurrency_policy { CONCURRENCY_ALLOW, CONCURRENCY_FORBID, CONCURRENCY_REPLACE };

struct cron_job {
    struct object meta;
    struct cron schedule;
    const struct value *job; /* the manifest of the Jobs that it makes, under its own name */
    enum concurrency_policy concurrency;
    bool has_time_zone; /* other than UTC */
    bool suspended;
    bool is_recorded;    /* its Jobs come from a recording */
    int64_t deadline_ns; /* startingDeadlineSeconds, or NEVER */
    int32_t history_limit;

    /* The status that it was read with, or NEVER. */
    int64_t last_schedule_ns;
    int64_t last_success_ns;
};

DEFINE_DOWNCASTS(cron_job, kind == KIND_CRON_JOB)

#endif
