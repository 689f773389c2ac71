/* Dumps that hold more, or less, or stranger things than a run needs. */
#include "core/api/kind.h"
#include "tests/support/scratch.h"
#include "tests/support/story.h"

#define DB "schedsim.db"
#define DUMP "kind: List\nitems:\n" NODE("n1", "4") NODE("n2", "4")
#define WEB POD("web", "1")
#define BOUND "SELECT count(node) FROM pods WHERE name = 'web'"

static const char *const accepted_by_the_api_server[] = {
    "{kind: PersistentVolume, metadata: {name: v}, spec: {capacity: {storage: 8Ei}}}",
    "{kind: ResourceQuota, metadata: {name: q, namespace: a}, spec: {hard: {memory: 1e30}}}",
    POD_MANIFEST("huge", "1E", "", "initContainers: [{resources: {requests: {memory: 1Ei}}}]"),
    POD_MANIFEST("old", "0", "creationTimestamp: '0001-01-01T00:00:00Z'", ""),
    POD_MANIFEST("slow", "0", "deletionTimestamp: '2317-01-01T00:00:00Z'", "nodeName: n1"),
    POD_MANIFEST("nul", "0", "annotations: {a: \"\\0\"}", ""),
    "{kind: Node, metadata: {name: odd}, status: {allocatable: {dongle: 1, pods: 0}, conditions: "
    "[{status: ''}], images: [{names: [a], sizeBytes: -1}]}}",
    "{kind: Deployment, metadata: {name: d}, spec: {replicas: 0, strategy: {rollingUpdate: "
    "{maxSurge: 200%, maxUnavailable: 2147483647}}}}",
    "{apiVersion: a.io/v1, kind: AllowList, metadata: {name: a}, items: [a, b]}",
    "{kind: ConfigMap, metadata: {name: a}, data: {a: 'apiVersion: config.kueue.x-k8s.io/v1beta1: "
    "{{'}}",
};

static void write_dump(const char *items)
{
    struct text text = {0};

    text_printf(&text, DUMP WEB "- %s\n", items);
    write_file("dump.yaml", text.items);
    text_free(&text);
}

START_TEST(no_value_that_the_api_server_accepts_refuses_a_dump)
{
    write_dump(accepted_by_the_api_server[_i]);
    SCHEDSIM_OK("run", "dump.yaml", "--set", "until=1m");
    assert_rows(DB, BOUND, "1");
}
END_TEST

#define OF_KIND(version, kind, rest) \
    "{apiVersion: " version ", kind: " kind ", metadata: {name: a}, " rest "}"

#define WEBHOOK(sort, groups, resources)                                    \
    OF_KIND("admissionregistration.k8s.io/v1", sort "WebhookConfiguration", \
            "webhooks: [{rules: [{apiGroups: [" groups "], resources: [" resources "]}]}]")
#define WITH_DEADLINE(phase) \
    OF_KIND("v1", "Pod",     \
            "spec: {activeDeadlineSeconds: 9, " CONTAINERS("1") "}, status: {phase: " phase "}")

static const struct {
    const char *manifest;
    const char *note;
} kinds[] = {
    {OF_KIND("v1", "Secret", "data: {}")},
    {OF_KIND("rbac.authorization.k8s.io/v1", "Role", "rules: []")},
    {OF_KIND("monitoring.coreos.com/v1", "ServiceMonitor", "spec: {endpoints: []}")},
    {OF_KIND("autoscaling.k8s.io/v1", "VerticalPodAutoscaler",
             "spec: {updatePolicy: {updateMode: 'Off'}}")},
    {OF_KIND("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", "spec: {}"), "requests stay"},
    {OF_KIND("argoproj.io/v1alpha1", "Rollout", "spec: {replicas: 3}"), "an operator would make"},
    {OF_KIND("apps/v1", "Deploymnet", "spec: {}"), "did you mean Deployment?"},
    {OF_KIND("v1", "ConfigMap",
             "data: {a: '{apiVersion: kubescheduler.config.k8s.io/v1, kind: "
             "KubeSchedulerConfiguration}'}"),
     "only if scheduler.config names it"},
    {WEBHOOK("Mutating", "'*'", "'*'"), "only what its siblings"},
    {WEBHOOK("Mutating", "cert-manager.io", "'*'")},
    {WEBHOOK("Validating", "''", "pods/eviction"), "refuses no eviction"},
    {WEBHOOK("Validating", "''", "pods")},
    {"{kind: Namespace, metadata: {name: a, annotations: {openshift.io/node-selector: a=b}}}",
     "a namespace's node selector"},
    {"{kind: Namespace, metadata: {name: a, annotations: {openshift.io/node-selector: ''}}}"},
    {WITH_DEADLINE("Pending"), "past their deadline"},
    {WITH_DEADLINE("Succeeded")},
    {OF_KIND("v1", "ResourceQuota", "spec: {hard: {count/replicasets.apps: 0}}") "\n- " OF_KIND(
         "apps/v1", "Deployment", "spec: {template: {spec: {" CONTAINERS("1") "}}}"),
     "a quota on ReplicaSets"},
};

START_TEST(only_a_kind_that_could_matter_gets_a_note)
{
    write_dump(kinds[_i].manifest);
    SCHEDSIM_OK("run", "dump.yaml");

    const char *notes = sql_text(DB, "SELECT text FROM notes WHERE category = 'not modelled'");

    if (kinds[_i].note)
        assert_contains(notes, kinds[_i].note);
    else
        ck_assert_str_eq(notes, "");
}
END_TEST

#define MOUNT "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"
#define REPLICA_SET(spec)                                                                    \
    "{kind: ReplicaSet, metadata: {name: api}, spec: {selector: {matchLabels: {app: api}}, " \
    "template: {metadata: {labels: {app: api}}, spec: {" CONTAINERS(                         \
        "1") ", " spec "}}}}\n" POD_WITH("api-a", "1",                                       \
                                         "labels: {app: api}, ownerReferences: [{kind: "     \
                                         "ReplicaSet, name: api, controller: true}]",        \
                                         "nodeName: n1, " spec)

static const struct {
    const char *items;
    const char *command;
} gaps[] = {
    {REPLICA_SET(MOUNT), "get persistentvolumes,persistentvolumeclaims,storageclasses -A"},
    {REPLICA_SET(MOUNT) "- {kind: PersistentVolumeClaim, metadata: {name: data, annotations: "
                        "{pv.kubernetes.io/bind-completed: 'yes'}}, spec: {volumeName: disk}}",
     "get persistentvolumes,storageclasses -A"},
    {REPLICA_SET("runtimeClassName: kata"), "get runtimeclasses -A"},
    {REPLICA_SET("volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: "
                 "[ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]"),
     "get storageclasses -A"},
    {REPLICA_SET("affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                 "[{topologyKey: a, namespaceSelector: {matchLabels: {team: a}}}]}}"),
     "get namespaces -A"},
};

START_TEST(what_a_dump_lacks_is_named_once_and_strands_no_pod)
{
    write_dump(gaps[_i].items);
    assert_contains(SCHEDSIM_OK("run", "dump.yaml", "--set",
                                "events=[{at: 1s, delete: {kind: Pod, name: api-a}}]"),
                    gaps[_i].command);
    assert_rows(DB, "SELECT count(*) FROM pods WHERE fate = 'running'", "2");
    assert_rows(DB, "SELECT sum(count) FROM notes WHERE category = 'warning'", "1");
}
END_TEST

START_TEST(a_missing_runtime_class_has_the_overhead_that_its_pod_shows)
{
    write_dump(
        "{kind: ReplicaSet, metadata: {name: api}, spec: {replicas: 2, template: {spec: "
        "{" CONTAINERS("1") ", runtimeClassName: kata}}}}\n" POD_WITH(
            "api-a", "1", "ownerReferences: [{kind: ReplicaSet, name: api, controller: true}]",
            "nodeName: n1, runtimeClassName: kata, overhead: {cpu: 250m}"));
    SCHEDSIM_OK("run", "dump.yaml");
    assert_rows(DB, "SELECT cpu_milli FROM pods WHERE name LIKE 'api-%'", "1250\n1250");
}
END_TEST

START_TEST(a_running_stateful_set_gets_claims_in_a_dump_without_storage)
{
    write_dump(
        "{kind: StatefulSet, metadata: {name: db}, status: {readyReplicas: 1}, "
        "spec: {template: {spec: {" CONTAINERS(
            "1") "}}, volumeClaimTemplates: [{metadata: {name: data}, "
                 "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}");
    assert_contains(SCHEDSIM_OK("run", "dump.yaml"), "get storageclasses -A");
    assert_rows(DB, "SELECT fate FROM pods WHERE name = 'db-0'", "running");
}
END_TEST

START_TEST(a_waiting_claim_asks_for_the_storage_classes)
{
    write_dump("{kind: PersistentVolumeClaim, metadata: {name: a, uid: a}, spec: "
               "{storageClassName: fast}}");
    assert_contains(SCHEDSIM_OK("run", "dump.yaml"), "get storageclasses -A");
}
END_TEST

START_TEST(an_object_that_is_listed_twice_counts_once)
{
    write_file("dump.yaml",
               DUMP POD_WITH("web", "1", "uid: a", "") POD_WITH("web", "1", "uid: a", ""));
    write_file("scenario.yaml", "objects: [dump.yaml]");
    SCHEDSIM_OK("run", "scenario.yaml");
    assert_rows(DB, BOUND, "1");
}
END_TEST

START_TEST(a_dump_without_nodes_is_told_how_to_get_them)
{
    write_file("pods.yaml", POD_MANIFEST("web", "1", "", "nodeName: n1"));
    assert_contains(SCHEDSIM_OK("run", "pods.yaml"), "kubectl get nodes");
}
END_TEST

START_TEST(a_configuration_is_taken_from_its_config_map)
{
    write_dump(POD_MANIFEST("packed", "1", "", "schedulerName: packer"));
    write_file("map.yaml", "kind: ConfigMap\nmetadata: {name: packer}\ndata:\n  config.yaml: |\n"
                           "    apiVersion: kubescheduler.config.k8s.io/v1\n"
                           "    kind: KubeSchedulerConfiguration\n"
                           "    profiles: [{schedulerName: packer}]\n");
    SCHEDSIM_OK("run", "dump.yaml", "map.yaml");
    SCHEDSIM_OK("run", "dump.yaml", "--set", "scheduler.config=map.yaml");
    assert_rows(DB, "SELECT run_id, name FROM pods WHERE node NOT NULL ORDER BY 1, 2",
                "1|packed\n1|web\n2|packed");
}
END_TEST

#define ARGUMENTS(plugin, args) \
    "scheduler.config={profiles: [{pluginConfig: [{name: " plugin ", args: {" args "}}]}]}"

static const struct {
    const char *setting;
    const char *cause;
} refused[] = {
    {"scheduler.config={extenders: [{prioritizeVerb: p}]}", "needs a weight"},
    {"scheduler.config={extenders: [{bindVerb: a}, {bindVerb: b}]}", "only one extender"},
    {"scheduler.config={extenders: [{managedResources: [{name: cpu}]}]}", "extended resources"},
    {"scheduler.config={extenders: [{managedResources: [{name: a/b}, {name: a/b}]}]}", "twice"},
    {"scheduler.config={leaderElection: {leaseDuration: 5s}}", "longer than renewDeadline"},
    {"scheduler.config={leaderElection: {resourceLock: endpoints}}", "must be leases"},
    {"scheduler.config={profiles: [{pluginConfig: [{name: GCEPDLimits}]}]}", "has removed"},
    {"scheduler.config={profiles: [{plugins: {filter: {enabled: [{name: EBSLimits}]}}}]}",
     "has removed"},
    {"scheduler.config={profiles: [{plugins: {queueSort: {disabled: [{name: '*'}]}}}]}",
     "one queueSort plugin"},
    {"scheduler.config={profiles: [{schedulerName: a}, {schedulerName: b, plugins: {queueSort: "
     "{enabled: [{name: PrioritySort}]}}}]}",
     "the same in all profiles"},
    {"scheduler.config={percentageOfNodesToScore: '50'}", "a number without quotes"},
    {"scheduler.config={leaderElection: {leaderElect: 'true'}}", "true or false"},
    {"scheduler.config={extenders: [{httpTimeout: 30}]}", "a duration such as"},
    {"scheduler.config={extenders: [{tlsConfig: {insecur: true}}]}", "insecur"},
    {"scheduler.config={extenders: [{managedResources: [{name: requests.a/b}]}]}",
     "extended resources"},
    {ARGUMENTS("NodeResourcesFit", "kind: NodeAffinityArgs"), "NodeResourcesFitArgs"},
    {ARGUMENTS("NodeResourcesFit", "ignoredResources: ['a b']"), "a name such as"},
    {ARGUMENTS("InterPodAffinity", "hardPodAffinityWeight: '1'"), "a number without quotes"},
    {ARGUMENTS("NodeAffinity", "addedAffinity: {nodeAffinity: {}}"), "nodeAffinity"},
    {ARGUMENTS("DynamicResources", "filterTimeout: 10"), "a duration such as"},
    {ARGUMENTS("PodTopologySpread", "defaultingType: List, defaultConstraints: [{maxSkew: 1, "
                                    "topologyKey: 'a b', whenUnsatisfiable: DoNotSchedule}]"),
     "a name such as"},
    {"generate.pods.a={count: 5000000, requests: {cpu: 1}, "
     "gang: {size: {type: uniform, min: 1, max: 99}}}",
     "at once"},
    {"generate.pods={a: &a {count: 4000000, requests: {cpu: 1}}, b: *a, c: *a}", "at once"},
    {"objects=[{kind: ReplicaSet, metadata: {generateName: a}, spec: &s {replicas: 5000000}}, "
     "{kind: Deployment, metadata: {name: a}, spec: *s}, "
     "{kind: StatefulSet, metadata: {name: a}, spec: *s}]",
     "pods in all"},
    {"objects=[{kind: Job, metadata: {name: a}, spec: &s {parallelism: 5000000}}, "
     "{kind: Job, metadata: {name: b}, spec: *s}, {kind: Job, metadata: {name: c}, spec: *s}]",
     "pods in all"},
};

START_TEST(what_could_not_run_is_refused)
{
    write_file("empty.yaml", "{}");

    struct outcome outcome = SCHEDSIM("validate", "empty.yaml", "--set", refused[_i].setting);

    assert_contains(outcome.err, refused[_i].cause);
    ck_assert_int_eq(outcome.status, EXIT_BAD_INPUT);
}
END_TEST

START_TEST(the_documented_commands_get_every_kind)
{
    const char *page = read_file(SOURCE_DIR "/docs/your-cluster.md");
    const char *starts[] = {strstr(page, "\nkubectl get "), strstr(page, "\nfor kind in ")};

    for (enum kind kind = 0; kind < KIND_FIRST_CUSTOM; kind++) {
        const struct kind_descriptor *descriptor = kind_descriptor(kind);
        const char *start = starts[descriptor->optional] + 1;
        char *line = strndup(start, strcspn(start, "\n"));
        bool is_named = kind == KIND_KUEUE_CONFIGURATION; /* it comes in a ConfigMap */

        for (char *rest = line; rest;)
            is_named |= strcmp(strsep(&rest, " ,.;"), descriptor->plural) == 0;
        free(line);
        ck_assert_msg(is_named, "docs/your-cluster.md: add %s to the first %s", descriptor->plural,
                      descriptor->optional ? "`for kind in`" : "`kubectl get`");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, no_value_that_the_api_server_accepts_refuses_a_dump, 0,
                        COUNT_OF(accepted_by_the_api_server));
    tcase_add_loop_test(tests, only_a_kind_that_could_matter_gets_a_note, 0, COUNT_OF(kinds));
    tcase_add_loop_test(tests, what_a_dump_lacks_is_named_once_and_strands_no_pod, 0,
                        COUNT_OF(gaps));
    tcase_add_test(tests, a_missing_runtime_class_has_the_overhead_that_its_pod_shows);
    tcase_add_test(tests, a_running_stateful_set_gets_claims_in_a_dump_without_storage);
    tcase_add_test(tests, a_waiting_claim_asks_for_the_storage_classes);
    tcase_add_test(tests, an_object_that_is_listed_twice_counts_once);
    tcase_add_test(tests, a_dump_without_nodes_is_told_how_to_get_them);
    tcase_add_test(tests, the_documented_commands_get_every_kind);
    tcase_add_test(tests, a_configuration_is_taken_from_its_config_map);
    tcase_add_loop_test(tests, what_could_not_run_is_refused, 0, COUNT_OF(refused));
}
