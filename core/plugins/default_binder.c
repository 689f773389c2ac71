/* DefaultBinder: binds a pod through the API server. */
#include "core/plugins/plugins.h"

static enum status bind(void *self, const struct pod *pod)
{
    const struct api_client *client = ((const struct handle *)self)->client;

    return client->bind(client->context, pod, pod->node) == HTTP_CREATED ? STATUS_SUCCESS
                                                                         : STATUS_ERROR;
}

const struct plugin default_binder_plugin = {
    .name = "DefaultBinder",
    .bind = bind,
};
