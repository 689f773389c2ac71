#include "core/release/gates.h"

#include <string.h>

#define FEATURE(field) offsetof(struct features, field)

/* Name; the minor versions in which it was added, turned on, locked and removed; its feature. */
const struct feature_gate feature_gates[] = {
    {"SchedulerQueueingHints", 31, 32, 34, 37}, /* selects the requeue policy */
    {"SchedulerPopFromBackoffQ", 33, 33, 0, 0, FEATURE(queue.pops_from_backoff)},
    {"SchedulerAsyncPreemption", 32, 33, 0, 0, FEATURE(async_preemption)},
    {"SchedulerAsyncAPICalls", 34},
    {"NominatedNodeNameForExpectation", 34, 35, 0, 0, FEATURE(nominates_before_waiting)},
    {"ClearingNominatedNodeNameAfterBinding", 34, 35},
    {"OpportunisticBatching", 35, 35, 0, 0, FEATURE(opportunistic_batching)},

    {"GenericWorkload", 35, 0, 0, 0, FEATURE(manifests.pod_groups)},
    {"GangScheduling", 35, 0, 0, 37, FEATURE(manifests.gang_policies), "GenericWorkload"},
    {"WorkloadAwarePreemption", 36, 0, 0, 37, FEATURE(workload_aware_preemption), "GangScheduling"},
    {"TopologyAwareWorkloadScheduling", 36},
    {"WorkloadWithJob", 36},

    {"SidecarContainers", 31, 31, 33, 37},
    {"InPlacePodVerticalScaling", 31, 33, 35, 0, FEATURE(manifests.in_place_resize)},
    {"PodLevelResources", 32, 34, 0, 0, FEATURE(manifests.pod_level_resources)},
    {"InPlacePodLevelResourcesVerticalScaling", 35, 36},
    {"MatchLabelKeysInPodAffinity", 31, 31, 33},
    {"MatchLabelKeysInPodTopologySpread", 31, 31},
    {"MatchLabelKeysInPodTopologySpreadSelectorMerge", 34, 34},
    {"NodeInclusionPolicyInPodTopologySpread", 31, 31, 33},
    {"NodeDeclaredFeatures", 35, 36, 0, 0, FEATURE(manifests.declared_features)},
    {"TaintTolerationComparisonOperators", 35},

    {"VolumeAttributesClass", 31, 34, 36, 0, FEATURE(manifests.volume_attributes_classes)},
    {"VolumeCapacityPriority", 31, 0, 0, 33},
    {"StorageCapacityScoring", 33, 37, 0, 0, FEATURE(scores_storage_capacity)},
    {"VolumeLimitScaling", 35},

    {"DynamicResourceAllocation", 31, 34, 35, 0, FEATURE(manifests.resource_claims)},
    {"DRAAdminAccess", 32, 34, 36, 0, FEATURE(manifests.admin_access)},
    {"DRAResourceClaimDeviceStatus", 32, 33},
    {"DRAPrioritizedList", 33, 34, 0, 0, FEATURE(devices.prioritized_lists)},
    {"DRAPartitionableDevices", 33, 36, 0, 0, FEATURE(manifests.partitionable_devices)},
    {"DRADeviceTaints", 33, 36, 0, 0, FEATURE(manifests.device_taints)},
    {"DRADeviceTaintRules", 35},
    {"DRAExtendedResource", 34, 36, 37, 0, FEATURE(manifests.extended_resources)},
    {"DRAConsumableCapacity", 34, 36},
    {"DRADeviceBindingConditions", 34, 36},
    {"DRASchedulerFilterTimeout", 34, 34},
    {"DRAListTypeAttributes", 36},
    {"DRANodeAllocatableResources", 36},
    {"DRAWorkloadResourceClaims", 36},
    {0},
};

const struct feature_gate *gate_named(const char *name)
{
    for (const struct feature_gate *gate = feature_gates; gate->name; gate++) {
        if (strcmp(gate->name, name) == 0)
            return gate;
    }
    return NULL;
}

static bool has_reached(enum release release, enum release milestone)
{
    return milestone && release >= milestone;
}

bool gate_is_known(const struct feature_gate *gate, enum release release)
{
    return release >= gate->added_in && !has_reached(release, gate->removed_in);
}

bool gate_is_on_by_default(const struct feature_gate *gate, enum release release)
{
    return has_reached(release, gate->on_since);
}

bool gate_is_locked(const struct feature_gate *gate, enum release release)
{
    return has_reached(release, gate->locked_since);
}

bool *gate_feature(const struct feature_gate *gate, struct features *features)
{
    return gate->feature ? (bool *)((char *)features + gate->feature) : NULL;
}
