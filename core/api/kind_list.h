/*
 * Every built-in kind, as KIND(enumerator, decoder, fields of its struct kind_descriptor).
 * `decoder` is what DEFINE_DECODER in sim/manifests/readers.h was given. An includer defines KIND.
 */
KIND(KIND_NODE, node, .name = "Node", .plural = "nodes", .groups = GROUPS("core"),
     .cluster_scoped = true,
     .unconditional_actions = ACTION_ALL & ~(ACTION_DELETE | ACTION_NODE_ANNOTATION))
KIND(KIND_POD, pod, .name = "Pod", .plural = "pods", .groups = GROUPS("core"),
     .load_stage = LOAD_PLACED_PODS, .event_name = "AssignedPod",
     .event_name_before_hints = "AssignedPod", .unconditional_actions = ACTION_ALL,
     .count_references = pod_count_references)
KIND(KIND_SERVICE, service, .name = "Service", .plural = "services", .groups = GROUPS("core"),
     .unconditional_actions = ACTION_ALL)
KIND(KIND_NAMESPACE, namespace, .name = "Namespace", .plural = "namespaces",
     .groups = GROUPS("core"), .cluster_scoped = true, .load_stage = LOAD_CLASSES)
KIND(KIND_PRIORITY_CLASS, priority_class, .name = "PriorityClass", .plural = "priorityclasses",
     .groups = GROUPS("scheduling.k8s.io"), .cluster_scoped = true, .load_stage = LOAD_CLASSES)
KIND(KIND_RUNTIME_CLASS, runtime_class, .name = "RuntimeClass", .plural = "runtimeclasses",
     .groups = GROUPS("node.k8s.io"), .cluster_scoped = true, .load_stage = LOAD_CLASSES)
KIND(KIND_BUDGET, budget, .name = "PodDisruptionBudget", .plural = "poddisruptionbudgets",
     .groups = GROUPS("policy"))
/* Its groups are in the order of enum group_form; the last is scheduler-plugins' earlier name. */
KIND(KIND_POD_GROUP, pod_group, .name = "PodGroup", .plural = "podgroups",
     .groups = GROUPS("scheduling.k8s.io", "scheduling.x-k8s.io", "scheduling.volcano.sh",
                      "scheduling.sigs.k8s.io"),
     .optional = true, .unconditional_actions = ACTION_ADD | ACTION_UPDATE)

/* Workloads: kind_is_workload takes the range from the first to the last. */
KIND(KIND_DEPLOYMENT, workload, .name = "Deployment", .plural = "deployments",
     .groups = GROUPS("apps", "extensions"), .count_references = workload_count_references)
KIND(KIND_REPLICA_SET, workload, .name = "ReplicaSet", .plural = "replicasets",
     .groups = GROUPS("apps", "extensions"), .count_references = workload_count_references)
KIND(KIND_REPLICATION_CONTROLLER, workload, .name = "ReplicationController",
     .plural = "replicationcontrollers", .groups = GROUPS("core"),
     .count_references = workload_count_references)
KIND(KIND_STATEFUL_SET, workload, .name = "StatefulSet", .plural = "statefulsets",
     .groups = GROUPS("apps"), .count_references = workload_count_references)
KIND(KIND_DAEMON_SET, workload, .name = "DaemonSet", .plural = "daemonsets",
     .groups = GROUPS("apps", "extensions"), .count_references = workload_count_references)
KIND(KIND_JOB, workload, .name = "Job", .plural = "jobs", .groups = GROUPS("batch"),
     .count_references = workload_count_references)

/* What a namespace allows. */
KIND(KIND_RESOURCE_QUOTA, resource_quota, .name = "ResourceQuota", .plural = "resourcequotas",
     .groups = GROUPS("core"), .load_stage = LOAD_CLASSES)
KIND(KIND_LIMIT_RANGE, limit_range, .name = "LimitRange", .plural = "limitranges",
     .groups = GROUPS("core"), .load_stage = LOAD_CLASSES)

/* Kueue: kind_is_kueues takes the range from the first to the last. */
KIND(KIND_RESOURCE_FLAVOR, resource_flavor, .name = "ResourceFlavor", .plural = "resourceflavors",
     .groups = GROUPS("kueue.x-k8s.io"), .of_add_on = true, .cluster_scoped = true,
     .optional = true, .load_stage = LOAD_CLASSES)
KIND(KIND_CLUSTER_QUEUE, cluster_queue, .name = "ClusterQueue", .plural = "clusterqueues",
     .groups = GROUPS("kueue.x-k8s.io"), .of_add_on = true, .cluster_scoped = true,
     .optional = true, .load_stage = LOAD_CLASSES)
KIND(KIND_COHORT, cohort, .name = "Cohort", .plural = "cohorts", .groups = GROUPS("kueue.x-k8s.io"),
     .of_add_on = true, .cluster_scoped = true, .optional = true, .load_stage = LOAD_CLASSES)
KIND(KIND_LOCAL_QUEUE, local_queue, .name = "LocalQueue", .plural = "localqueues",
     .groups = GROUPS("kueue.x-k8s.io"), .of_add_on = true, .optional = true,
     .load_stage = LOAD_CLASSES)
KIND(KIND_WORKLOAD_PRIORITY_CLASS, workload_priority_class, .name = "WorkloadPriorityClass",
     .plural = "workloadpriorityclasses", .groups = GROUPS("kueue.x-k8s.io"), .of_add_on = true,
     .cluster_scoped = true, .optional = true, .load_stage = LOAD_CLASSES)
KIND(KIND_KUEUE_WORKLOAD, kueue_workload, .name = "Workload", .plural = "workloads",
     .groups = GROUPS("kueue.x-k8s.io"), .of_add_on = true, .optional = true)
/* No cluster serves this: see `kueue_config_as_manifest`. */
KIND(KIND_KUEUE_CONFIGURATION, kueue_configuration, .name = "KueueConfiguration",
     .plural = "kueueconfigurations", .groups = GROUPS("config.kueue.x-k8s.io"), .of_add_on = true,
     .cluster_scoped = true, .optional = true, .load_stage = LOAD_CLASSES)

/* What makes and scales workloads. */
KIND(KIND_CRON_JOB, cron_job, .name = "CronJob", .plural = "cronjobs", .groups = GROUPS("batch"))
KIND(KIND_AUTOSCALER, autoscaler, .name = "HorizontalPodAutoscaler",
     .plural = "horizontalpodautoscalers", .groups = GROUPS("autoscaling"))

/* Storage. */
KIND(KIND_VOLUME, volume, .name = "PersistentVolume", .plural = "persistentvolumes",
     .groups = GROUPS("core"), .cluster_scoped = true, .event_name_before_hints = "Pv",
     .count_references = volume_count_references,
     .unconditional_actions = ACTION_ADD | ACTION_UPDATE)
KIND(KIND_CLAIM, claim, .name = "PersistentVolumeClaim", .plural = "persistentvolumeclaims",
     .groups = GROUPS("core"), .event_name_before_hints = "Pvc",
     .count_references = claim_count_references,
     .unconditional_actions = ACTION_ADD | ACTION_UPDATE)
KIND(KIND_STORAGE_CLASS, storage_class, .name = "StorageClass", .plural = "storageclasses",
     .groups = GROUPS("storage.k8s.io"), .cluster_scoped = true, .load_stage = LOAD_CLASSES,
     .event_name = "storage.k8s.io/StorageClass", .unconditional_actions = ACTION_ADD)
KIND(KIND_CSI_DRIVER, csi_driver, .name = "CSIDriver", .plural = "csidrivers",
     .groups = GROUPS("storage.k8s.io"), .cluster_scoped = true, .load_stage = LOAD_CLASSES,
     .event_name = "storage.k8s.io/CSIDriver")
KIND(KIND_CSI_NODE, csi_node, .name = "CSINode", .plural = "csinodes",
     .groups = GROUPS("storage.k8s.io"), .cluster_scoped = true,
     .event_name = "storage.k8s.io/CSINode", .unconditional_actions = ACTION_ADD | ACTION_UPDATE)

/* Dynamic resource allocation. */
KIND(KIND_DEVICE_CLASS, device_class, .name = "DeviceClass", .plural = "deviceclasses",
     .groups = GROUPS("resource.k8s.io"), .cluster_scoped = true, .optional = true,
     .load_stage = LOAD_CLASSES, .event_name = "resource.k8s.io/DeviceClass",
     .unconditional_actions = ACTION_ADD | ACTION_UPDATE)
KIND(KIND_RESOURCE_SLICE, resource_slice, .name = "ResourceSlice", .plural = "resourceslices",
     .groups = GROUPS("resource.k8s.io"), .cluster_scoped = true, .optional = true,
     .event_name = "resource.k8s.io/ResourceSlice",
     .unconditional_actions = ACTION_ADD | ACTION_UPDATE)
KIND(KIND_RESOURCE_CLAIM, resource_claim, .name = "ResourceClaim", .plural = "resourceclaims",
     .groups = GROUPS("resource.k8s.io"), .optional = true,
     .event_name = "resource.k8s.io/ResourceClaim",
     .unconditional_actions = ACTION_ADD | ACTION_UPDATE,
     .count_references = resource_claim_count_references)
KIND(KIND_RESOURCE_CLAIM_TEMPLATE, resource_claim_template, .name = "ResourceClaimTemplate",
     .plural = "resourceclaimtemplates", .groups = GROUPS("resource.k8s.io"), .optional = true)
KIND(KIND_DEVICE_TAINT_RULE, device_taint_rule, .name = "DeviceTaintRule",
     .plural = "devicetaintrules", .groups = GROUPS("resource.k8s.io"), .cluster_scoped = true,
     .optional = true, .unconditional_actions = ACTION_UPDATE | ACTION_DELETE)

/* What launches and removes nodes. */
KIND(KIND_NODE_POOL, karpenter_pool, .name = "NodePool", .plural = "nodepools",
     .groups = GROUPS("karpenter.sh"), .of_add_on = true, .cluster_scoped = true, .optional = true)
