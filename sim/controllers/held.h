/* A family's dealings with admission: see sim/cluster/admission/holds.h. */
#ifndef SCHEDSIM_SIM_CONTROLLERS_HELD_H
#define SCHEDSIM_SIM_CONTROLLERS_HELD_H

#include "sim/controllers/family.h"

/* As `api_create`, for a pod of the family or a claim that one needs. A refusal holds the family.
 */
enum http_status family_submit(struct family *family, void *object);
/* After each sync: begins, updates or ends the family's hold. */
void family_review_hold(struct family *family);

#endif
