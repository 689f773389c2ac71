/* A pod's claims from Reserve, which holds their devices in memory, to PreBind, which writes them.
 */
#ifndef SCHEDSIM_CORE_PLUGINS_DEVICES_RESERVATION_H
#define SCHEDSIM_CORE_PLUGINS_DEVICES_RESERVATION_H

#include "core/framework/plugin.h"
#include "core/plugins/devices/claim_store.h"

/* Each works on the cache's inventory. `store` is scratch. */
enum status reservation_make(const struct handle *handle, struct claim_store *store,
                             const struct pod *pod, struct text *message);
enum status reservation_write(const struct handle *handle, const struct pod *pod, int64_t *retry_ns,
                              struct text *message);
void reservation_cancel(const struct handle *handle, const struct pod *pod);
/* The same for one that was made in a trial, and only for that. */
void reservation_cancel_trial(const struct handle *handle, const struct pod *pod);
/* Once the pod is bound. */
void reservation_forget(const struct handle *handle, const struct pod *pod);
/* When the run ends. */
void reservations_free(struct device_inventory *inventory);

#endif
