/* A hunt's findings in words. */
#ifndef SCHEDSIM_SIM_HUNT_TELLING_H
#define SCHEDSIM_SIM_HUNT_TELLING_H

#include "sim/hunt/shrinking.h"

/* How a finding's scenario file begins. */
#define FINDING_SIGNATURE "# Found by schedsim hunt"

/* "missed wake-up", "endless retries" or "preemption loop". */
const char *problem_name(enum problem problem);
/* A line that names the problem, without its end. */
void finding_write_title(const struct specimen *finding, struct text *out);
/* A few lines on what happened, each after `indent`. */
void finding_write_story(const struct specimen *finding, const char *indent, struct text *out);
/* Its scenario, under both as a comment. */
void finding_write_file(const struct specimen *finding, struct text *out);

#endif
