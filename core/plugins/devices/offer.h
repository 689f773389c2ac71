/* The devices that one node can use, in the order in which they are tried. A zeroed offer is empty.
 */
#ifndef SCHEDSIM_CORE_PLUGINS_DEVICES_OFFER_H
#define SCHEDSIM_CORE_PLUGINS_DEVICES_OFFER_H

#include "core/plugins/devices/inventory.h"
#include "core/release/features.h"

struct offer {
    VECTOR_OF(const struct stocked_device *);
    const struct device_pool *incomplete; /* the first that lacks slices, or NULL */
    const struct device_pool *invalid;    /* the first that has a device twice, or NULL */
    struct pool_list pools;               /* scratch */
};

/* It lasts until a slice changes. */
void offer_gather(struct offer *offer, struct device_inventory *inventory,
                  const struct device_features *features, const struct node *node);
void offer_free(struct offer *offer);

#endif
