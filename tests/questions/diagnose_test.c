#include "tests/support/answers.h"

#define TWO_ZONES ZONAL_NODE("a1", "a", "4", "") ZONAL_NODE("b1", "b", "4", "")
#define FILLER(name, node, cpu) POD_WITH(name, cpu, "labels: {app: filler}", "nodeName: " node)
#define TAINT "taints: [{key: team, value: ml, effect: NoSchedule}]"
#define ON_PORT(name, spec)                                                                    \
    "- {apiVersion: v1, kind: Pod, metadata: {name: " name "}, spec: {containers: [{name: c, " \
    "ports: [{containerPort: 80, hostPort: 80}]}], " spec "}}\n"
#define VOLUME_IN_B                                                                              \
    "- {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {capacity: "       \
    "{storage: 1Gi}, accessModes: [ReadWriteOnce], claimRef: {namespace: default, name: data}, " \
    "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: " ZONE_KEY          \
    ", operator: In, values: [b]}]}]}}}}\n"
#define CLAIM                                                                                      \
    "- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: " \
    "[ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}\n"
#define MOUNTS "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"
#define JOB(cpu)                                                                          \
    "- {apiVersion: batch/v1, kind: Job, metadata: {name: etl}, spec: {template: {spec: " \
    "{restartPolicy: Never, " CONTAINERS(cpu) "}}}}\n"
#define GANG(size)                                                                             \
    "- {apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: g}, spec: " \
    "{minMember: " size "}}\n"
#define MEMBER(name) POD_WITH(name, "3", "labels: {scheduling.x-k8s.io/pod-group: g}", "")
#define ONE_GPU(request)                                                                         \
    "- {kind: DeviceClass, metadata: {name: gpu}}\n"                                             \
    "- {kind: ResourceSlice, metadata: {name: s}, spec: {driver: d, nodeName: a1, pool: {name: " \
    "p}, devices: [{name: a, attributes: {cores: {int: 4}}}]}}\n"                                \
    "- {kind: ResourceClaimTemplate, metadata: {name: t}, spec: {spec: {devices: {requests: "    \
    "[{name: card, exactly: {deviceClassName: gpu, " request "}}]}}}}\n"
#define CLAIMANT(name, metadata) \
    POD_WITH(name, "1", metadata, "resourceClaims: [{name: c, resourceClaimTemplateName: t}]")
#define ASKING(name, containers) \
    "- {apiVersion: v1, kind: Pod, metadata: {name: " name "}, spec: {" containers "}}\n"
#define ASKS(name, cpu) "{name: " name ", resources: {requests: {cpu: " cpu "}}}"
#define GPU_NODE                                                        \
    "- {apiVersion: v1, kind: Node, metadata: {name: g}, spec: {" TAINT \
    "}, status: {allocatable: "                                         \
    "{cpu: 4, pods: 9, example.com/gpu: 1}}}\n"
#define TWO_LIMITS                                                                                 \
    "- {apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {pods: 1, "      \
    "requests.memory: 5Gi}}}\n"                                                                    \
    "- {apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, " \
    "defaultRequest: {memory: 4500M}}]}}\n"
#define FULL_POOL                                                                            \
    "- {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {template: " \
    "{spec: "                                                                                \
    "{}}, limits: {cpu: 2}}}\n"
#define APPLIED(manifest) "events: [{at: 1m, apply: " manifest "}]\n"
#define DAEMONS(cpu) "- " WORKLOAD_MANIFEST("DaemonSet", "agent", "", cpu, "") "\n"
#define IN_GANG "labels: {scheduling.x-k8s.io/pod-group: g}"

static const struct {
    const char *objects;
    const char *cause;
    const char *fix; /* one of them; NULL if there is none */
} cases[] = {
    {TWO_ZONES FILLER("f1", "a1", "2300m") FILLER("f2", "b1", "2500m")
         DEPLOYMENT("web", "2", "2", ""),
     "a1 is 300m CPU short", "ask for 1500m CPU: places 2 of 2"},
    {TWO_ZONES FILLER("f1", "a1", "2300m") FILLER("f2", "b1", "2500m") POD("web", "2"),
     "have 3200m CPU free between them, in pieces of at most 1700m", "add 1 node like a1"},
    {TWO_ZONES HIGH_CLASS FILLER("f1", "a1", "3") FILLER("f2", "b1", "4") POD("web", "2"),
     "has a priority below 0", "priority class high: places 1 of 1, and preempts Pod default/f"},
    {ZONAL_NODE("a1", "a", "4", "") HIGH_CLASS FILLER("f1", "a1", "1")
         POD_WITH("web", "5", "", "priorityClassName: high"),
     "even without the pods of lower priority, a1 is 1 CPU short", "ask for 3 CPUs"},
    {ZONAL_NODE("a1", "a", "4", "") HIGH_CLASS FILLER("f1", "a1", "1") ON_PORT(
         "old", "nodeName: a1, priorityClassName: high") ON_PORT("web", "priorityClassName: high"),
     "even without the pods of lower priority, that stays so", "drop the hostPort"},
    {ZONAL_NODE("a1", "a", "4", TAINT) DEPLOYMENT("web", "2", "1", ""),
     "a1 has the taint team=ml:NoSchedule", "tolerate team=ml:NoSchedule: places 2 of 2"},
    {ZONAL_NODE("a1", "a", "4", "unschedulable: true") POD("web", "1"), "a1 is cordoned",
     "uncordon a1"},
    {TWO_ZONES POD_WITH("web", "1", "", "nodeSelector: {disk: ssd}"),
     "wants disk=ssd, which no node has", "drop the nodeSelector on disk"},
    {ZONAL_NODE("a1", "a", "4", "") ON_PORT("old", "nodeName: a1") ON_PORT("web", ""),
     "host port 80/TCP held by default/old", "drop the hostPort"},
    {TWO_ZONES DEPLOYMENT("web", "3", "1", POD_TERM("podAntiAffinity", "web", HOST_KEY)),
     "runs default/web-", "add 1 node"},
    {ZONAL_NODE("a1", "a", "4", "")
         POD_WITH("shy", "1", "", "nodeName: a1, " POD_TERM("podAntiAffinity", "web", ZONE_KEY))
             DEPLOYMENT("web", "1", "1", ""),
     "a1 runs default/shy, whose anti-affinity forbids pods with app=web",
     "preempts Pod default/shy"},
    {TWO_ZONES POD_WITH("web", "1", "", POD_TERM("podAffinity", "db", HOST_KEY)),
     "no such pod runs anywhere", "make the pod affinity preferred"},
    {TWO_ZONES POD_WITH("db", "1", "namespace: data, labels: {app: db}", "nodeName: a1")
         POD_WITH("web", "1", "", POD_TERM("podAffinity", "db", HOST_KEY)),
     "that it looks at, but there is data/db)", "make the pod affinity preferred"},
    {TWO_ZONES FILLER("f", "b1", "4") DEPLOYMENT("web", "3", "1", SPREAD("web", ZONE_KEY)),
     "skew of 2 where maxSkew is 1 (of pods with app=web, b has 0, a has 1)",
     "add 1 node like b1 (b): places 2 of 2"},
    {TWO_ZONES FILLER("f", "b1", "4") VOLUME_IN_B CLAIM POD_WITH("db", "1", "", MOUNTS),
     "a1 cannot reach volume disk of claim data, which is tied to " ZONE_KEY "=b", "like b1"},
    {ZONAL_NODE("a1", "a", "4", "") VOLUME_IN_B CLAIM POD_WITH("db", "1", "", MOUNTS),
     "its volume is out of reach", "add 1 node like a1 but with " ZONE_KEY "=b: places 1 of 1"},
    {TWO_ZONES DAEMONS("1") POD_WITH("web", "64", "", "nodeSelector: {pool: big}"),
     "wants pool=big", "but with pool=big and 65 CPUs: places 1 of 1"},
    {TWO_ZONES ASKING("ml", "containers: [{name: c, resources: {limits: {example.com/gpu: 2}}}]"),
     "offers no example.com/gpu", "but with 2 example.com/gpu: places 1 of 1"},
    {TWO_ZONES FILLER("f1", "a1", "2500m") FILLER("f2", "b1", "3") DAEMONS("2"),
     "the same holds on the node of each of the others", "ask for 1 CPU: places 2 of 2"},
    {TWO_ZONES CLAIM POD_WITH("db", "1", "", MOUNTS),
     "claim data (1Gi, without a storage class) is unbound", NULL},
    {TWO_ZONES POD_WITH("web", "1", "", "schedulingGates: [{name: example.com/quota}]"),
     "example.com/quota", "remove the scheduling gates"},
    {TWO_ZONES POD_WITH("web", "1", "", "schedulerName: volcano"), "\"volcano\"",
     "use the scheduler default-scheduler"},
    {TWO_ZONES JOB("5"), "1 CPU short", "ask for 4 CPUs, in a Job that is made anew"},
    {TWO_ZONES "- " WORKLOAD_MANIFEST("StatefulSet", "db", "replicas: 1", "5", "") "\n",
     "1 CPU short", "ask for 4 CPUs"},
    {TWO_ZONES GANG("3") MEMBER("m1") MEMBER("m2"), "needs 3 pods at once, and has only 2", NULL},
    {TWO_ZONES CLAIMANT("web", "") ONE_GPU("count: 2"),
     "a1 has 1 device for request card (class gpu), which asks for 2", NULL},
    {TWO_ZONES CLAIMANT("web", "")
         ONE_GPU("selectors: [{cel: {expression: device.attributes.d.cores > 8}}]"),
     "none for request card with the selector `device.attributes.d.cores > 8`", NULL},
    {TWO_ZONES ONE_GPU("") GANG("2") CLAIMANT("m1", IN_GANG)
         CLAIMANT("m2", IN_GANG) "scheduler: {gangs: {mode: oneCycle}}\n",
     "1 of its 2 fit", "add 1 node like a1 (a): places 2 of 2"},
    {TWO_ZONES ONE_GPU("") CLAIMANT("w1", "") CLAIMANT("w2", "") CLAIMANT("w3", ""), "none is free",
     "add 2 nodes like a1 (a): places 2 of 2"},
    {FULL_POOL POD("web", "3") "instanceTypes: [{name: c4, cpu: 4, memory: 8Gi, price: 1}]\n",
     "NodePool p is at its limits",
     "lift the limits of NodePool p: places 1 of 1, and Karpenter launches 1 node"},
    {TWO_ZONES GPU_NODE ASKING(
         "ml", "containers: [{name: c, resources: {limits: {example.com/gpu: 1}}}]"),
     "the untolerated taint team, on g, the only node that comes near", "tolerate team=ml"},
    {TWO_ZONES ASKING("web",
                      "containers: [" ASKS("a", "4") ", " ASKS("b", "4") ", " ASKS("c", "4") "]"),
     "8 CPUs short", "ask for 4 CPUs: places 1 of 1"},
    {TWO_ZONES ASKING("web",
                      "containers: [" ASKS("a", "1") "], initContainers: [{name: s, restartPolicy: "
                                                     "Always, resources: {requests: {cpu: 5}}}]"),
     "2 CPUs short", "ask for 4 CPUs: places 1 of 1"},
    {TWO_ZONES DEPLOYMENT("web", "2", "3", "")
         APPLIED(WORKLOAD_MANIFEST("Deployment", "web", "", "3500m", "")),
     "not enough CPU", "set maxUnavailable to 1: places 1 of 1"},
    {TWO_ZONES DEPLOYMENT("web", "3", "1", POD_TERM("podAntiAffinity", "web", ZONE_KEY)),
     "its own anti-affinity", "set maxUnavailable to 2, and make the pod anti-affinity preferred"},
    {TWO_ZONES "- " WORKLOAD_MANIFEST("StatefulSet", "db", "replicas: 5", "3", "") "\n",
     "the StatefulSet holds back 2 more pods", "add 3 nodes"},
    {TWO_ZONES "- " WORKLOAD_MANIFEST("Deployment", "web",
                                      "replicas: 3, strategy: {type: Recreate}", "3", "") "\n",
     "not enough CPU", "ask for 1 CPU: places 1 of 1; the workload has no Ready pod for a time"},
    {TWO_ZONES TWO_LIMITS DEPLOYMENT("web", "3", "1", ""), "ResourceQuota default/team",
     "to 13Gi: starts 2 of 2"},
    {TWO_ZONES CPU_QUOTA("2") DEPLOYMENT("web", "4", "1", ""), "ResourceQuota default/team",
     "raise requests.cpu of ResourceQuota team to 4: starts 2 of 2"},
};

START_TEST(a_cause_names_what_is_in_the_way_and_a_fix_does_what_it_claims)
{
    struct arena arena = {0};
    bool offered = false;

    write_cluster(cases[_i].objects);

    const struct value *groups = value_get(ANSWER(&arena, "diagnose", CLUSTER), "pending");

    ck_assert_uint_eq(groups->count, 1);
    assert_contains(text_at(groups->items, "cause"), cases[_i].cause);
    FOR_EACH (fix, *value_get(groups->items, "fixes")) {
        struct story *story = play_cluster_with(value_get(fix, "events"));

        ck_assert_int_eq(story_count_pending(story),
                         value_get(groups->items, "pods")->count - number_at(fix, "places"));
        ck_assert_msg(cases[_i].fix, "%s", text_at(fix, "text"));
        offered |= strstr(text_at(fix, "text"), cases[_i].fix) != NULL;
        story_free(story);
    }
    ck_assert_msg(offered || !cases[_i].fix, "%s", SCHEDSIM_OK("diagnose", CLUSTER));
    arena_free(&arena);
}
END_TEST

START_TEST(a_preemption_that_only_moves_the_wait_is_no_fix)
{
    struct arena arena = {0};

    write_cluster(ZONAL_NODE("a1", "a", "4", "") HIGH_CLASS DEPLOYMENT(
        "etl", "1", "4",
        "nodeSelector: {}") "events: [{at: 1m, create: " POD_MANIFEST("web", "4", "", "") "}]\n");

    const struct value *group = value_get(ANSWER(&arena, "diagnose", CLUSTER), "pending")->items;

    assert_contains(text_at(value_get(group, "tried_in_vain")->items, "text"),
                    "preempts 1 pod of Deployment default/etl; 1 other pod is then pending");
    arena_free(&arena);
}
END_TEST

START_TEST(a_lower_request_raises_none)
{
    write_cluster(TWO_ZONES ASKING(
        "web", "containers: [" ASKS("a", "1") "], initContainers: [" ASKS("i", "6") "]"));

    const char *answer = SCHEDSIM_OK("diagnose", CLUSTER);

    assert_contains(answer, "{\"name\":\"a\",\"resources\":{\"requests\":{\"cpu\":1}}}");
    assert_contains(answer, "{\"name\":\"i\",\"resources\":{\"requests\":{\"cpu\":\"4\"}}}");
}
END_TEST

START_TEST(a_node_that_is_leaving_is_replaced_and_not_tolerated)
{
    write_cluster(ZONAL_NODE("a1", "a", "4",
                             "taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]")
                      POD("web", "1"));

    const char *answer = SCHEDSIM_OK("diagnose", CLUSTER);

    assert_contains(answer, "Fix: add 1 node like a1");
    ck_assert_ptr_null(strstr(answer, "tolerations"));
}
END_TEST

START_TEST(a_surge_or_a_pod_that_time_would_place_is_no_other_pod)
{
    write_cluster(ZONAL_NODE("a1", "a", "4", TAINT) DEPLOYMENT("web", "2", "3", ""));
    assert_contains(SCHEDSIM_OK("diagnose", CLUSTER),
                    "places 1 of 2; its rollout does not finish\n");
    write_cluster(ZONAL_NODE("a1", "a", "4", "")
                      POD_WITH("f", "4", "annotations: {schedsim/duration: 5m}", "nodeName: a1")
                          POD("w1", "4") POD("w2", "4") "until: 1m\n");
    assert_contains(SCHEDSIM_OK("diagnose", CLUSTER), "places 2 of 2; time alone places 1 pod\n");
}
END_TEST

START_TEST(a_pod_that_has_a_node_and_does_not_start_is_told_apart)
{
    const char *cause = "pod default/web on a1 is in ImagePullBackOff";
    struct arena arena = {0};

    write_cluster(
        TWO_ZONES
        "- {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {nodeName: a1, " CONTAINERS(
            "1") "}, status: {phase: Pending, conditions: [], containerStatuses: [{name: c, state: "
                 "{waiting: {reason: ImagePullBackOff}}}]}}\n");
    assert_contains(SCHEDSIM_OK("diagnose", CLUSTER), "Every pod gets a node, but not all");
    assert_contains(SCHEDSIM_OK("diagnose", CLUSTER, "--pod", "web"), cause);

    const struct value *answer = ANSWER(&arena, "diagnose", CLUSTER);

    ck_assert_uint_eq(value_get(answer, "pending")->count, 0);
    assert_contains(text_at(value_get(answer, "not_ready")->items, "cause"), cause);
    arena_free(&arena);
}
END_TEST

START_TEST(one_pod_can_be_asked_about)
{
    write_cluster(TWO_ZONES POD("big", "9") POD("bigger", "10") POD("small", "1"));
    assert_contains(SCHEDSIM_OK("diagnose", CLUSTER), "2 pods stay pending");
    assert_contains(SCHEDSIM_OK("diagnose", CLUSTER, "--pod", "default/big"),
                    "1 pod stays pending");
    assert_contains(SCHEDSIM_OK("diagnose", CLUSTER, "--pod", "small"), "is not pending");
    ck_assert_int_eq(SCHEDSIM("diagnose", CLUSTER, "--pod", "a/b").status, EXIT_BAD_INPUT);
}
END_TEST

START_TEST(explain_and_why_give_the_same_cause)
{
    const char *cause = "a1 is 5 CPUs short (it asks for 9, with 4 of 4 free)";

    write_cluster(TWO_ZONES POD("big", "9"));
    SCHEDSIM_OK("run", CLUSTER, "--db", "runs.db");
    assert_contains(SCHEDSIM_OK("diagnose", CLUSTER), cause);
    assert_contains(SCHEDSIM_OK("explain", CLUSTER, "--pod", "default/big"), cause);
    assert_contains(SCHEDSIM_OK("why", "runs.db", "default/big"), cause);
}
END_TEST

START_TEST(a_question_leaves_no_file_unless_asked)
{
    write_cluster(TWO_ZONES POD("big", "9"));
    SCHEDSIM_OK("diagnose", CLUSTER);
    ck_assert_str_eq(outcome_of(shell_start("ls")).out, CLUSTER "\n");
    SCHEDSIM_OK("diagnose", CLUSTER, "-o", "answer.html");
    assert_contains(read_file("answer.html"), "default/big is pending");
    ck_assert_int_eq(SCHEDSIM("diagnose", CLUSTER, "-o", CLUSTER).status, EXIT_BAD_INPUT);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, a_cause_names_what_is_in_the_way_and_a_fix_does_what_it_claims, 0,
                        COUNT_OF(cases));
    tcase_add_test(tests, a_preemption_that_only_moves_the_wait_is_no_fix);
    tcase_add_test(tests, a_lower_request_raises_none);
    tcase_add_test(tests, a_node_that_is_leaving_is_replaced_and_not_tolerated);
    tcase_add_test(tests, a_surge_or_a_pod_that_time_would_place_is_no_other_pod);
    tcase_add_test(tests, a_pod_that_has_a_node_and_does_not_start_is_told_apart);
    tcase_add_test(tests, one_pod_can_be_asked_about);
    tcase_add_test(tests, explain_and_why_give_the_same_cause);
    tcase_add_test(tests, a_question_leaves_no_file_unless_asked);
}
