/* The places where a pod waits, in words. */
#ifndef SCHEDSIM_RESULTS_TEXT_PLACES_H
#define SCHEDSIM_RESULTS_TEXT_PLACES_H

#include "core/api/record.h"

/* It completes "the pod is ...". */
static inline const char *place_meaning(enum place place)
{
    static const char *const meanings[PLACE_COUNT] = {
        [PLACE_ARRIVING] = "not yet seen by the scheduler",
        [PLACE_ACTIVE] = "in line for the scheduler",
        [PLACE_BACKOFF] = "waiting out its backoff",
        [PLACE_POOL] = "unschedulable, waiting for an event",
        [PLACE_GATED] = "held by a gate",
        [PLACE_VICTIMS] = "nominated, waiting for victims to leave",
        [PLACE_ATTEMPT] = "being scheduled",
        [PLACE_PERMIT] = "waiting for its gang",
        [PLACE_BINDING] = "being bound, or held by the client's rate limit",
    };

    return meanings[place];
}

#endif
