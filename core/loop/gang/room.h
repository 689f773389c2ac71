/* A quick bound, which spares a probe from placing a large gang anew after every event. */
#ifndef SCHEDSIM_CORE_LOOP_GANG_ROOM_H
#define SCHEDSIM_CORE_LOOP_GANG_ROOM_H

#include "core/loop/gang/trial.h"

/* Whether the free resources alone rule the gang out. The trial need not have begun. */
bool gang_lacks_room(const struct gang_trial *trial);

#endif
