/*
 * What Karpenter launches. Each situation restates a spec of its provisioning, instance selection
 * or topology tests, or a rule of its documentation, on a cluster of our own.
 */
#include "tests/support/karpenter_story.h"

/* clang-format off */
#define STILL_POOL(template) NODE_POOL(template, NEVER_CONSOLIDATE)
#define LIMITED_POOL(limits) NODE_POOL("", NEVER_CONSOLIDATE ", limits: {" limits "}")
#define TAINT(effect) "taints: [{key: k, effect: " effect "}]"
#define MIN_TYPES(count) "requirements: [{key: " TYPE_LABEL ", operator: Exists, minValues: " count "}]"
#define WANTS_ZONE(weight, zone) \
    "{weight: " weight ", preference: {matchExpressions: [{key: " ZONE ", operator: In, values: [" zone "]}]}}"
#define MARKETS \
    CLUSTER_OF(TYPE("2", "2", "capacityType: on-demand") TYPE("2", "1.5", "capacityType: spot") \
               TYPE("4", "3", "capacityType: on-demand") TYPE("4", "1", "capacityType: spot"))
#define AWS_TYPE(name, price, more) "- {name: " name ", cpu: 2, memory: 8Gi, price: " price ", " more "}\n"
#define AWS_CLUSTER \
    CLUSTER_OF(AWS_TYPE("m6g.large", "1", "") AWS_TYPE("g4dn.large", "2", "gpu: 1") AWS_TYPE("m6i.large", "3", ""))
#define SELECTING(name, label) POD_WITH(name, "1", "", "nodeSelector: {" label "}")
#define UNREADY_POOL \
    "- {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {template: {spec: {}}}, " \
    "status: {conditions: [{type: Ready, status: \"False\", message: no node class}]}}\n"
#define LATER(at, manifest) "events:\n- {at: " at ", create: " manifest "}\n"

static const struct situation situations[] = {
    {"the cheapest type is launched", CLUSTER STILL_POOL("") POD("a", "1"), "+c2"},
    {"the cheapest with enough room", CLUSTER STILL_POOL("") POD("a", "3"), "+c4"},
    {"no node for a pod that fits no type", CLUSTER STILL_POOL("") POD("a", "9"), "1 pending"},
    {"pods are packed while any type holds them", CLUSTER STILL_POOL("") WEB("10", "1", ""), "+c8 +c2"},
    {"price does not steer packing",
     CLUSTER_OF(TYPE("2", "1", "") TYPE("4", "9", "")) STILL_POOL("") WEB("2", "2", ""), "+c4"},
    {"small and large pods are packed together",
     CLUSTER STILL_POOL("") WEB("2", "6", "") POD("a", "2") POD("b", "2"), "+c8 +c8"},
    {"nothing is launched while a node has room", CLUSTER STILL_POOL("") NODE("n1", "4") POD("a", "1"), ""},
    {"no second node while one in flight has room",
     CLUSTER STILL_POOL("") POD("a", "1") LATER("20s", POD_MANIFEST("b", "1", "", "")), "+c2"},
    {"a second node if the one in flight is full",
     CLUSTER STILL_POOL("") POD("a", "2") LATER("20s", POD_MANIFEST("b", "1", "", "")), "+c2 +c2"},
    {"a batch waits a second for more pods",
     CLUSTER STILL_POOL("") POD("a", "2") LATER("800ms", POD_MANIFEST("b", "1", "", "")), "+c4"},
    {"DaemonSets are counted", CLUSTER STILL_POOL("") AGENT("1500m", "") POD("a", "1"), "+c4"},
    {"no node if DaemonSets leave no room", CLUSTER STILL_POOL("") AGENT("7500m", "") POD("a", "1"), "1 pending"},
    {"a DaemonSet that does not tolerate the pool is not counted",
     CLUSTER STILL_POOL(TAINT("NoSchedule")) AGENT("1500m", "")
     POD_WITH("a", "1", "", "tolerations: [{operator: Exists}]"), "+c2"},
    {"a pod must tolerate the pool's taints", CLUSTER STILL_POOL(TAINT("NoSchedule")) POD("a", "1"), "1 pending"},
    {"it need not tolerate startup taints",
     CLUSTER STILL_POOL("startupTaints: [{key: k, effect: NoSchedule}]") POD("a", "1"), "+c2"},
    {"a pool with PreferNoSchedule comes last",
     CLUSTER NODE_POOL(TAINT("PreferNoSchedule"), "weight: 9") NAMED_POOL("q", "", "") POD("a", "1"), "+c2@q"},
    {"but it is used", CLUSTER STILL_POOL(TAINT("PreferNoSchedule")) POD("a", "1"), "+c2"},
    {"the heaviest pool comes first, whatever its prices",
     CLUSTER NODE_POOL(REQUIRE(TYPE_LABEL, "In", "c8"), "weight: 9, " NEVER_CONSOLIDATE)
     NAMED_POOL("q", "", "") POD("a", "1"), "+c8"},
    {"of equal weights, the later name", CLUSTER NODE_POOL("", "") NAMED_POOL("q", "", "") POD("a", "1"), "+c2@q"},
    {"a pod may name its pool",
     CLUSTER NODE_POOL("", "weight: 9") NAMED_POOL("q", "", "")
     POD_WITH("a", "1", "", "nodeSelector: {karpenter.sh/nodepool: q}"), "+c2@q"},
    {"NotIn rules types out", CLUSTER STILL_POOL(REQUIRE(TYPE_LABEL, "NotIn", "c2")) POD("a", "1"), "+c4"},
    {"Gt and Gte compare numbers",
     CLUSTER_OF(TYPE("2", "1", "labels: {gen: \"4\"}") TYPE("4", "2", "labels: {gen: \"5\"}") TYPE("8", "3", "labels: {gen: \"10\"}"))
     STILL_POOL(REQUIRE("gen", "Gte", "\"5\"")) NAMED_POOL("a", REQUIRE("gen", "Gt", "\"5\""), NEVER_CONSOLIDATE)
     POD("a", "1") POD_WITH("b", "1", "", "nodeSelector: {karpenter.sh/nodepool: a}"), "+c8@a +c4"},
    {"the pod's zone", ZONED_CLUSTER STILL_POOL("") POD_WITH("a", "1", "", "nodeSelector: {" ZONE ": b}"), "+c2/b"},
    {"the pool's and the pod's requirements must meet",
     ZONED_CLUSTER STILL_POOL(REQUIRE(ZONE, "In", "a")) POD_WITH("a", "1", "", "nodeSelector: {" ZONE ": b}"), "1 pending"},
    {"a label that the pool does not define", CLUSTER STILL_POOL("") POD_WITH("a", "1", "", "nodeSelector: {team: x}"), "1 pending"},
    {"with Exists, a node gets the value that its pod asks for",
     CLUSTER STILL_POOL("requirements: [{key: team, operator: Exists}]")
     POD_WITH("a", "1", "", "nodeSelector: {team: x}") POD_WITH("b", "1", "", "nodeSelector: {team: z}"), "+c2 +c2"},
    {"spot is taken where it is cheapest", MARKETS STILL_POOL("") POD("a", "1"), "+c4/spot"},
    {"on-demand goes by its own prices", MARKETS STILL_POOL(REQUIRE(MARKET, "In", "on-demand")) POD("a", "1"), "+c2"},
    {"a GPU pod gets a GPU type",
     CLUSTER_OF(TYPE("2", "1", "") TYPE("4", "9", "gpu: 1")) STILL_POOL("")
     "- {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, resources: {limits: {nvidia.com/gpu: 1}}}]}}\n", "+c4"},
    {"a type's pod limit counts", CLUSTER_OF(TYPE("8", "1", "pods: 2")) STILL_POOL("") WEB("3", "1", ""), "+c8 +c8"},
    {"minValues keeps a claim from narrowing", CLUSTER STILL_POOL(MIN_TYPES("2")) WEB("2", "3", ""), "+c4 +c4"},
    {"no node if minValues cannot be met", CLUSTER STILL_POOL(MIN_TYPES("2")) POD("a", "5"), "1 pending"},
    {"no node past the limits", CLUSTER LIMITED_POOL("cpu: 3") POD("a", "3"), "1 pending"},
    {"limits may be met exactly", CLUSTER LIMITED_POOL("cpu: 4") POD("a", "3"), "+c4"},
    {"as many pods as the limits allow", CLUSTER LIMITED_POOL("cpu: 10") WEB("12", "1", ""), "+c8 +c2 2 pending"},
    {"a limit on nodes", CLUSTER LIMITED_POOL("nodes: 2") WEB("3", "5", ""), "+c8 +c8 1 pending"},
    {"nodes that are there count against the limits",
     CLUSTER LIMITED_POOL("cpu: 5") OWN_NODE("n1", "4") WEB("5", "1", ""), "1 pending"},
    {"a full pool gives way to the next",
     CLUSTER NODE_POOL("", "weight: 9, limits: {cpu: 0}") NAMED_POOL("q", "", "") POD("a", "1"), "+c2@q"},
    {"pods are spread over zones that have no node yet",
     ZONED_CLUSTER STILL_POOL("") WEB("3", "1", SPREAD(ZONE, "app: web")), "+c2/a +c2/b +c2/c"},
    {"only over the pool's zones",
     ZONED_CLUSTER STILL_POOL(REQUIRE(ZONE, "In", "a, c")) WEB("4", "1", SPREAD(ZONE, "app: web")), "+c2/a +c2/c"},
    {"over capacity types", MARKETS STILL_POOL("") WEB("2", "1", SPREAD(MARKET, "app: web")), "+c4/spot +c2"},
    {"over a label of the pool's own",
     CLUSTER STILL_POOL(REQUIRE("rack", "In", "r1, r2")) WEB("2", "1", SPREAD("rack", "app: web")), "+c2 +c2"},
    {"spread by hostname takes a node each", CLUSTER STILL_POOL("") WEB("3", "500m", SPREAD(HOST, "app: web")), "+c2 +c2 +c2"},
    {"so does anti-affinity", CLUSTER STILL_POOL("") WEB("3", "500m", APART(HOST, "app: web")), "+c2 +c2 +c2"},
    {"anti-affinity by zone runs out of zones",
     ZONED_CLUSTER STILL_POOL("") WEB("4", "1", APART(ZONE, "app: web")), "+c2/a +c2/b +c2/c 1 pending"},
    {"a pod follows the one that it has affinity to",
     ZONED_CLUSTER STILL_POOL("") POD_WITH("db", "5", "labels: {app: db}", "nodeSelector: {" ZONE ": c}")
     POD_WITH("a", "6", "", "affinity: {podAffinity: {" REQUIRED ": [{" TERM(ZONE, "app: db") "}]}}"), "+c8/c +c8/c"},
    {"equal host ports take a node each",
     CLUSTER STILL_POOL("")
     "- {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: &s {containers: [{name: c, ports: [{hostPort: 80, containerPort: 80}]}]}}\n"
     "- {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: *s}\n", "+c2 +c2"},
    {"a node is launched where the pod's volume is",
     ZONED_CLUSTER STILL_POOL("")
     "- {apiVersion: v1, kind: PersistentVolume, metadata: {name: v}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], "
     "claimRef: {namespace: default, name: d}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: " ZONE ", operator: In, values: [c]}]}]}}}}\n"
     "- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: d, annotations: {pv.kubernetes.io/bind-completed: \"yes\"}}, "
     "spec: {volumeName: v, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}, status: {phase: Bound}}\n"
     POD_WITH("a", "1", "", "volumes: [{name: d, persistentVolumeClaim: {claimName: d}}]"), "+c2/c"},
    {"a preference is met if it can be", CLUSTER STILL_POOL("") WEB("2", "1", RATHER_APART(HOST, "app: web")), "+c2 +c2"},
    {"unless preferences are ignored",
     "karpenter: {preferencePolicy: Ignore}\n" CLUSTER STILL_POOL("") WEB("2", "1", RATHER_APART(HOST, "app: web")), "+c2"},
    {"the heaviest preference that can be met counts",
     ZONED_CLUSTER STILL_POOL("") POD_WITH("a", "1", "", "affinity: {nodeAffinity: {" PREFERRED ": ["
         WANTS_ZONE("1", "a") ", " WANTS_ZONE("100", "nowhere") ", " WANTS_ZONE("50", "b") "]}}"), "+c2/b"},
    {"required terms are tried in their order",
     CLUSTER STILL_POOL("") POD_WITH("a", "1", "", "affinity: {nodeAffinity: {" REQUIRED ": {nodeSelectorTerms: ["
         "{matchExpressions: [{key: " TYPE_LABEL ", operator: In, values: [c8]}]}, "
         "{matchExpressions: [{key: " TYPE_LABEL ", operator: In, values: [c2]}]}]}}}"), "+c8"},
    {"a pod that preempts gets no node, and its victim does",
     CLUSTER STILL_POOL("") NODE("n1", "4") SITTER("a", "n1", "2") POD_WITH("b", "4", "", "priority: 9"), "+c2"},
    {"an AWS type's name tells its architecture",
     AWS_CLUSTER STILL_POOL(REQUIRE("kubernetes.io/arch", "In", "amd64")) POD("a", "1"), "+g4dn.large"},
    {"to pods too", AWS_CLUSTER STILL_POOL("") SELECTING("a", "kubernetes.io/arch: arm64"), "+m6g.large"},
    {"an architecture has several spellings",
     CLUSTER_OF(TYPE("2", "1", "arch: X86_64") TYPE("4", "2", "arch: aarch64")) STILL_POOL("")
     SELECTING("a", "kubernetes.io/arch: arm64"), "+c4"},
    {"a pool may rule out GPUs by their count",
     AWS_CLUSTER STILL_POOL(REQUIRE("karpenter.k8s.aws/instance-gpu-count", "DoesNotExist", ""))
     SELECTING("a", "kubernetes.io/arch: amd64"), "+m6i.large"},
    {"a pod may ask for spot where nothing rules it out", CLUSTER STILL_POOL("") SELECTING("a", MARKET ": spot"), "+c2/spot"},
    {"beta labels stand for today's",
     ZONED_CLUSTER STILL_POOL("") SELECTING("a", "beta.kubernetes.io/os: linux, failure-domain.beta.kubernetes.io/zone: b"), "+c2/b"},
    {"so does the zone of EBS", ZONED_CLUSTER STILL_POOL("") SELECTING("a", "topology.ebs.csi.aws.com/zone: c"), "+c2/c"},
    {"a DaemonSet for initialised nodes is counted",
     CLUSTER STILL_POOL("") AGENT("1500m", "nodeSelector: {karpenter.sh/initialized: \"true\"}") POD("a", "1"), "+c4"},
    {"a type that runs Windows in one pool runs Linux in another",
     CLUSTER STILL_POOL("") NAMED_POOL("q", "", "") POOL_NODE("n1", "p", "2", "kubernetes.io/os: windows", "")
     SITTER("a", "n1", "2") SELECTING("b", "kubernetes.io/os: linux") SELECTING("c", "kubernetes.io/os: windows"), "+c2 +c2@q"},
    {"a pool that is not Ready launches nothing", CLUSTER UNREADY_POOL POD("a", "1"), "1 pending"},
    {"until it is changed",
     CLUSTER UNREADY_POOL POD("a", "1")
     "events: [{at: 1m, patch: {kind: NodePool, name: p}, with: {spec: {weight: 2}}}]\n", "+c2"},
};

static const struct {
    const char *yaml;
    const char *note;
} doubts[] = {
    {CLUSTER STILL_POOL("") WEB("2", "1", SPREAD(ZONE, "app: web")),
     "none would have the label " ZONE ", which the instance types do not give"},
    {CLUSTER STILL_POOL("") SELECTING("a", "team: x"), "none would have the label team"},
    {CLUSTER STILL_POOL(MIN_TYPES("4")) POD("a", "1"), "too few for its minValues"},
    {CLUSTER STILL_POOL("") POD("a", "9"), "NodePool p has room for at most 8 CPUs on a node"},
    {CLUSTER STILL_POOL("taints: [{key: k, effect: NoSchedule}]") POD("a", "1"), "NodePool p has the taint k:NoSchedule"},
    {CLUSTER UNREADY_POOL, "since it is not Ready: no node class"},
    {CLUSTER UNREADY_POOL POD("a", "1"), "a suitable node; NodePool p is not Ready"},
    {CLUSTER STILL_POOL(REQUIRE(MARKET, "In", "spot")) POD("a", "1"), "spot nodes are charged the full price"},
    {CLUSTER_OF(TYPE("2", "1", "capacityType: spot")) OWN_NODE("n1", "2"), "on-demand nodes are charged the spot price"},
    {CLUSTER STILL_POOL(REQUIRE(MARKET, "In", "spot, on-demand")) POD("a", "1"), "are launched on demand"},
    {CLUSTER STILL_POOL("startupTaints: &t [{key: k, effect: NoSchedule}]")
     "- {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {karpenter.sh/nodepool: p}}, spec: {taints: *t}}\n",
     "still have the startup taint k"},
    {CLUSTER "- {apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: c}, spec: {kubelet: {maxPods: 3}}}\n",
     "whatever its kubelet settings"},
    {CLUSTER "- {apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: c}, status: {conditions: [{type: Drifted}]}}\n",
     "drifts only from its NodePool"},
    {CLUSTER "- {apiVersion: karpenter.sh/v1alpha1, kind: NodeOverlay, metadata: {name: c}}\n", "prices and sizes stay"},
};
/* clang-format on */

START_TEST(karpenter_launches_what_it_says_it_does)
{
    assert_outcome(&situations[_i]);
}
END_TEST

START_TEST(a_node_is_paid_for_from_its_launch)
{
    struct story *story =
        story_play("until: 1801s\nkarpenter: {bootTime: 90s}\n" CLUSTER STILL_POOL("")
                       OWN_NODE("n1", "2") SITTER("a", "n1", "2") POD("b", "3"));

    assert_soon_after(story_pod(story, "b")->bound_ns, 91);
    ck_assert_double_eq(story_total(story, "node_cost_per_hour"), 2 + 3.5);
    ck_assert_double_eq_tol(story_total(story, "node_cost"), (2 * 1801 + 3.5 * 1800) / 3600, 1e-4);
    ck_assert_double_eq_tol(story_total(story, "idle_node_cost"), 3.5 * (90 + 1710 / 4.0) / 3600,
                            1e-3);
    story_free(story);
}
END_TEST

START_TEST(without_a_catalogue_the_types_are_those_of_the_nodes)
{
    const char *yaml = "objects:\n" STILL_POOL("") OWN_NODE("n1", "2") OWN_NODE("n2", "8")
        SITTER("a", "n1", "2") SITTER("b", "n2", "8") POD("c", "3") POD("d", "9");
    struct story *story = story_play(yaml);

    assert_outcome(&(struct situation){"", yaml, "+c8 1 pending"});
    ck_assert_int_eq(story_count_notes(story, "made-up prices"), 1);
    ck_assert_int_eq(story_count_notes(story, "among the types that the cluster has now"), 1);
    story_free(story);
}
END_TEST

START_TEST(a_pod_left_pending_is_told_why)
{
    struct story *story = story_play(CLUSTER LIMITED_POOL("cpu: 2") POD("a", "3") POD("b", "9"));

    ck_assert_int_eq(story_count_notes(story, "NodePool p is at its limits"), 1);
    ck_assert_int_eq(story_count_notes(story, "no NodePool has a suitable node"), 1);
    story_free(story);
}
END_TEST

START_TEST(what_could_make_the_answer_wrong_is_noted)
{
    struct story *story = story_play(doubts[_i].yaml);

    ck_assert_msg(story_count_notes(story, doubts[_i].note) > 0, "no note: %s", doubts[_i].note);
    story_free(story);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, what_could_make_the_answer_wrong_is_noted, 0, COUNT_OF(doubts));
    tcase_add_loop_test(tests, karpenter_launches_what_it_says_it_does, 0, COUNT_OF(situations));
    tcase_add_test(tests, a_node_is_paid_for_from_its_launch);
    tcase_add_test(tests, without_a_catalogue_the_types_are_those_of_the_nodes);
    tcase_add_test(tests, a_pod_left_pending_is_told_why);
}
