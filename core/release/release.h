/* The Kubernetes releases that are modelled, and their names. */
#ifndef SCHEDSIM_CORE_RELEASE_RELEASE_H
#define SCHEDSIM_CORE_RELEASE_RELEASE_H

#include <stdbool.h>

/* The minor version, so that a later release compares greater. */
enum release {
    RELEASE_UNNAMED,   /* the default's plugins, with the queue of the requeue policy's release */
    RELEASE_1_20 = 20, /* only its queue is modelled, so it has no name */
    RELEASE_1_31 = 31,
    RELEASE_1_32,
    RELEASE_1_33,
    RELEASE_1_34,
    RELEASE_1_35,
    RELEASE_1_36,
    RELEASE_1_37,

    RELEASE_OLDEST = RELEASE_1_31,
    RELEASE_DEFAULT = RELEASE_1_34,
    RELEASE_NEWEST = RELEASE_1_37,
};

/* "1.34"; NULL outside RELEASE_OLDEST to RELEASE_NEWEST. */
const char *release_name(enum release release);
/* The minor version in 1.34, or in what a cluster reports, such as v1.34.2-eks-4f4; else 0. */
int release_minor_of(const char *version);
/* Takes the same forms. Fails for a release that is not modelled. */
bool release_from_name(const char *version, enum release *release);

#endif
