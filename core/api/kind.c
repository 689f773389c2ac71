#include "core/api/kind.h"

#include <string.h>

#include "core/api/devices/claim.h"
#include "core/api/event.h"
#include "core/api/volume.h"
#include "core/api/workload.h"

#define GROUPS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct kind_descriptor descriptors[] = {
#define KIND(enumerator, decoder, ...) [enumerator] = {__VA_ARGS__},
#include "core/api/kind_list.h"
#undef KIND
    [KIND_FIRST_CUSTOM] = {.unconditional_actions = ACTION_ALL},
};

const struct kind_descriptor *kind_descriptor(enum kind kind)
{
    return &descriptors[MIN(kind, KIND_FIRST_CUSTOM)];
}

const char *kind_name(enum kind kind)
{
    assert(kind < KIND_FIRST_CUSTOM);
    return descriptors[kind].name;
}

bool kind_from_name(const char *name, enum kind *kind)
{
    for (enum kind candidate = 0; candidate < KIND_FIRST_CUSTOM; candidate++) {
        if (strcmp(descriptors[candidate].name, name) == 0) {
            *kind = candidate;
            return true;
        }
    }
    return false;
}
