#include "core/api/devices/slice.h"

static bool comes_before(const struct object *a, const struct object *b)
{
    return a->created_ns != b->created_ns ? a->created_ns > b->created_ns
                                          : strcmp(a->name, b->name) < 0;
}

const struct device_class *device_class_for_resource(const struct store *store, symbol resource)
{
    const struct device_class *best = NULL;

    LIST_FOR_EACH (link, store->of_kind[KIND_DEVICE_CLASS]) {
        const struct device_class *class = as_device_class(store_object_at(link));

        if ((class->extended_resource == resource || class->implicit_resource == resource) &&
            (!best || comes_before(&class->meta, &best->meta)))
            best = class;
    }
    return best;
}
