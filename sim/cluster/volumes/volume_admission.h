/* What the API server adds for volumes: default storage classes, and the names of pods' claims. */
#ifndef SCHEDSIM_SIM_CLUSTER_VOLUMES_VOLUME_ADMISSION_H
#define SCHEDSIM_SIM_CLUSTER_VOLUMES_VOLUME_ADMISSION_H

#include "core/api/volume.h"

/* The newest default StorageClass, or SYMBOL_ABSENT. */
symbol default_storage_class(const struct store *store, struct catalog *catalog);
/* For a pod or a claim, new or updated. Any other object is left alone. */
void admit_volumes(const struct store *store, struct catalog *catalog, struct object *object);

#endif
