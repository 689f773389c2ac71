/* When host ports conflict: the rule of NodePorts and of preCheck. */
#ifndef SCHEDSIM_CORE_PLUGINS_HOST_PORTS_H
#define SCHEDSIM_CORE_PLUGINS_HOST_PORTS_H

#include "core/cache/cache.h"

static inline bool host_port_blocks(const struct host_port *taken, const struct pod_shape *shape)
{
    FOR_EACH (wanted, shape->host_ports) {
        if (wanted->port == taken->port && wanted->protocol == taken->protocol &&
            (wanted->address == taken->address || wanted->address == SYMBOL_ANY_ADDRESS ||
             taken->address == SYMBOL_ANY_ADDRESS))
            return true;
    }
    return false;
}

static inline bool host_ports_are_free(const struct node_info *info, const struct pod_shape *shape)
{
    FOR_EACH (taken, info->host_ports) {
        if (host_port_blocks(taken, shape))
            return false;
    }
    return true;
}

#endif
