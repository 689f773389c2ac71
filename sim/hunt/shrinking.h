/* Cuts a case down for as long as it shows the same problem. */
#ifndef SCHEDSIM_SIM_HUNT_SHRINKING_H
#define SCHEDSIM_SIM_HUNT_SHRINKING_H

#include "sim/hunt/case.h"
#include "sim/hunt/judging.h"

/* A case that went wrong. */
struct specimen {
    struct hunt_case shown_by;
    int64_t number; /* of the case that was drawn */
    struct symptom symptom;
    const struct value *scenario;
    struct arena arena; /* of those two */
};

/* Plays `shown_by` again, for a symptom and a scenario of the specimen's own. */
void specimen_judge(struct specimen *specimen, const struct value *settings);
/* Afterwards no object, event or field can go. False if the cause has become a plainer one. */
bool specimen_shrink(struct specimen *specimen, const struct value *settings);
void specimen_free(struct specimen *specimen);

#endif
