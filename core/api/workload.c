#include "core/api/workload.h"

void workload_count_references(const void *object, int change)
{
    shape_count_reference(as_workload(object)->template, change);
}
