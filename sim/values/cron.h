/* Cron schedules, as Kubernetes reads them: five fields, `@daily` and the like, or `@every 90s`. */
#ifndef SCHEDSIM_SIM_VALUES_CRON_H
#define SCHEDSIM_SIM_VALUES_CRON_H

#include <stdbool.h>
#include <stdint.h>

enum cron_field { CRON_MINUTE, CRON_HOUR, CRON_DAY, CRON_MONTH, CRON_WEEKDAY, CRON_FIELD_COUNT };

struct cron {
    uint64_t allowed[CRON_FIELD_COUNT]; /* a bit for each number */
    bool needs_both_days; /* the day or the weekday is `*`; otherwise either will do */
    int64_t every_ns;     /* in place of the rest, or 0 */
};

bool cron_parse(const char *text, struct cron *cron);
/* The first time after this one, both as Unix time, in UTC. NEVER for a date that does not exist.
 */
int64_t cron_next_ns(const struct cron *cron, int64_t after_ns);

#endif
