/* What dumps, watch streams, audit logs and the simulator's recordings turn into. */
#include "tests/support/transcript.h"

/* Seconds count from 12:00:00 on one day. What is OLD is from long before. */
#define AT(second) "\"2025-01-01T12:00:" second "Z\""
#define OLD "\"2024-06-01T00:00:00Z\""

#define META(name, uid, version, created)                                            \
    "\"name\":\"" name "\",\"uid\":\"" uid "\",\"resourceVersion\":\"" version "\"," \
    "\"creationTimestamp\":" created
#define POD(metadata, spec, status)                                                  \
    "{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{" metadata "},\"spec\":{" \
    "\"containers\":[{\"name\":\"c\"}]" spec "},\"status\":{" status "}}"
#define NODE(version, labels)                                            \
    "{\"kind\":\"Node\",\"metadata\":{" META("n1", "n", version,         \
                                             OLD) ",\"labels\":{" labels \
                                                  "}},\"status\":{\"allocatable\":{\"pods\":9}}}"
#define ON_N1 ",\"nodeName\":\"n1\""
#define CONDITION(type, more) \
    "\"conditions\":[{\"type\":\"" type "\",\"status\":\"True\"," more "}]"
#define SCHEDULED(time) CONDITION("PodScheduled", "\"lastTransitionTime\":" time)
#define PREEMPTED CONDITION("DisruptionTarget", "\"reason\":\"PreemptionByScheduler\"")
#define SUCCEEDED "\"phase\":\"Succeeded\""
#define DELETED(deadline, grace) \
    ",\"deletionTimestamp\":" AT(deadline) ",\"deletionGracePeriodSeconds\":" grace
#define WEB(version) META("web", "u1", version, AT("10"))
#define RESIDENT(version) META("resident", "u0", version, OLD)

#define UNTIMED(type, object) "{\"type\":\"" type "\",\"object\":" object "}\n"
#define WATCH(second, type, object) \
    "{\"time\":" AT(second) ",\"type\":\"" type "\",\"object\":" object "}\n"
#define SIMULATOR(second, event, object) \
    "{\"time\":" AT(second) ",\"event\":\"" event "\",\"resource\":" object "}\n"
#define AUDIT_WITH(second, stage, code, verb, reference, more)                                   \
    "{\"auditID\":\"a\",\"stage\":\"" stage "\",\"verb\":\"" verb "\",\"objectRef\":{" reference \
    "},\"responseStatus\":{\"code\":" code "},\"requestReceivedTimestamp\":" AT(second) more "}\n"
#define AUDIT(second, verb, reference, more) \
    AUDIT_WITH(second, "ResponseComplete", "200", verb, reference, more)
#define OF_WEB "\"resource\":\"pods\",\"name\":\"web\""
#define RESPONSE(object) ",\"responseObject\":" object

#define NODE_AT_0 WATCH("00", "ADDED", NODE("1", ""))
#define WEB_COMES WATCH("10", "ADDED", POD(WEB("2"), "", ""))
#define WEB_IS_BOUND WATCH("13", "MODIFIED", POD(WEB("3"), ON_N1, SCHEDULED(AT("13"))))
#define WEB_FINISHES WATCH("20", "MODIFIED", POD(WEB("4"), ON_N1, SUCCEEDED))
#define AUDITED_WEB                                                \
    AUDIT("10", "create", OF_WEB, RESPONSE(POD(WEB("2"), "", ""))) \
    AUDIT("13", "create", OF_WEB ",\"subresource\":\"binding\"",   \
          ",\"requestObject\":{\"target\":{\"name\":\"n1\"}}")

static const struct trace_case cases[] = {
    {"a dump is the cluster at time 0, and has no end",
     {"{\"kind\":\"List\",\"items\":[" NODE("1", "") "," POD(RESIDENT("2"), ON_N1,
                                                             "") "," POD(WEB("3"), "", "") "]}"},
     .operations = "0 load node n1\n0 load pod resident on=n1\n0 load pod web\n"},
    {"a dump in YAML, with a kind that is not modelled",
     {"kind: PodList\nitems:\n- {metadata: {name: a}, spec: {containers: [{name: c}]}}\n"
      "---\n{kind: ConfigMap, metadata: {name: b}}\n"},
     .operations = "0 load pod a\n",
     .note = "rows dropped: kind that is not modelled (1)"},
    {"without keepPlacements, a dump's pods are scheduled anew",
     {POD(RESIDENT("2"), ON_N1, "")},
     "keepPlacements: false",
     "0 load pod resident ran-on=n1\n"},
    {"a watch without --output-watch-events is no dump",
     {POD(WEB("2"), "", "") POD(WEB("3"), ON_N1, "")},
     .operations = "0 load pod web\n",
     .note = "needs --output-watch-events"},
    {"a binding is kept for comparison, and a finish becomes a run time",
     {WEB_COMES WEB_IS_BOUND WEB_FINISHES WATCH("30", "DELETED", POD(WEB("5"), ON_N1, SUCCEEDED)),
      NODE_AT_0},
     .operations = "0 load node n1\n10 create pod web runs=7 waited=3 ran-on=n1\n31 end\n",
     .note = "rows dropped: deletion of a pod that had finished (1)"},
    {"a pod that ran before the start keeps its node, for what is left of its time",
     {NODE_AT_0 WATCH("00", "ADDED", POD(RESIDENT("2"), ON_N1, SCHEDULED(OLD)))
          WATCH("08", "MODIFIED", POD(RESIDENT("3"), ON_N1, SUCCEEDED))},
     .operations = "0 load node n1\n0 load pod resident runs=8 on=n1\n9 end\n"},
    {"a pod that is created with a node keeps it",
     {NODE_AT_0 WATCH("10", "ADDED", POD(WEB("2"), ON_N1, ""))},
     .operations = "0 load node n1\n10 create pod web on=n1\n11 end\n"},
    {"a watch that was started again shows a pod late",
     {NODE_AT_0 WATCH("40", "ADDED", POD(WEB("3"), ON_N1, SCHEDULED(AT("13"))))},
     .operations = "0 load node n1\n10 create pod web waited=3 ran-on=n1\n41 end\n"},
    {"a deletion is replayed, and so is the pod's exit",
     {NODE_AT_0 WEB_COMES WEB_IS_BOUND WATCH("20", "MODIFIED",
                                             POD(WEB("4") DELETED("50", "30"), ON_N1, ""))
          WATCH("22", "DELETED", POD(WEB("5") DELETED("20", "0"), ON_N1, SUCCEEDED))},
     .operations = "0 load node n1\n10 create pod web waited=3 ran-on=n1\n20 delete pod web\n"
                   "22 delete pod web\n23 end\n"},
    {"a real preemption is not replayed, until the name is used again",
     {NODE_AT_0 WEB_COMES WEB_IS_BOUND WATCH("20", "DELETED", POD(WEB("4"), ON_N1, PREEMPTED))
          WATCH("25", "ADDED", POD(META("web", "u2", "5", AT("25")), "", ""))},
     .operations = "0 load node n1\n10 create pod web waited=3 ran-on=n1\n25 delete pod web\n"
                   "25 create pod web\n26 end\n",
     .note = "rows dropped: the real scheduler's preemption, which is simulated (1)"},
    {"a nomination is not replayed, and a new label is",
     {NODE_AT_0 WEB_COMES WATCH("11", "MODIFIED", POD(WEB("3"), "", "\"nominatedNodeName\":\"n1\""))
          WATCH("12", "MODIFIED", POD(WEB("4") ",\"labels\":{\"a\":\"b\"}", "", ""))},
     .operations = "0 load node n1\n10 create pod web\n12 update pod web a=b\n13 end\n"},
    {"without times, versions put the files in order",
     {UNTIMED("ADDED", NODE("1", "")) UNTIMED("MODIFIED", NODE("7", "\"disk\":\"ssd\"")),
      UNTIMED("ADDED", POD(META("x", "u0", "2", OLD), ON_N1, ""))
          UNTIMED("ADDED", POD(META("web", "u1", "5", AT("10")), "", ""))
              UNTIMED("MODIFIED", POD(WEB("6"), ON_N1, SCHEDULED(AT("13"))))},
     .operations = "0 load node n1\n0 load pod x on=n1\n0 create pod web waited=3 ran-on=n1\n"
                   "3 update node n1 disk=ssd\n4 end\n",
     .note = "rows repaired: no time: given that of the change before (1)"},
    {"without times, a node that is newer than a change was not there at the start",
     {UNTIMED("ADDED", "{\"kind\":\"Node\",\"metadata\":{" META("n2", "n", "9", AT("30")) "}}"),
      UNTIMED("ADDED", POD(WEB("2"), "", ""))
          UNTIMED("MODIFIED", POD(WEB("3"), ON_N1, SCHEDULED(AT("13"))))},
     .operations = "0 load pod web waited=0 ran-on=n1\n17 create node n2\n18 end\n"},
    {"a window leaves out what was over",
     {NODE_AT_0 WEB_COMES WEB_IS_BOUND WEB_FINISHES},
     "from: 21s",
     "0 load node n1\n1 end\n"},
    {"a window keeps in place what was running",
     {NODE_AT_0 WEB_COMES WEB_IS_BOUND WEB_FINISHES},
     "from: 15s",
     "0 load node n1\n0 create pod web runs=5 on=n1\n6 end\n"},
    {"a speedup hastens arrivals and not runs; nodes: 0 leaves out the nodes",
     {NODE_AT_0 WEB_COMES WEB_IS_BOUND WEB_FINISHES},
     "speedup: 2, nodes: 0",
     "5 create pod web runs=7 waited=3 ran-on=n1\n11 end\n"},
    {"a recording that was interrupted loses its last record",
     {NODE_AT_0 "{\"type\":\"ADDED\",\"object\":{\"ki"},
     .note = "rows dropped: cut short by the end of the recording (1)"},
    {"a dump that is cut short is an error",
     {"{\"kind\":\"List\",\"items\":[" NODE("1", "")},
     .error = "a:1: "},
    {"a line that is not JSON stops the reading", {NODE_AT_0 "oops\n" WEB_COMES}, .error = "a:2: "},
    {"or is counted, if the user allows",
     {NODE_AT_0 "oops\n" WEB_COMES},
     "skipBadRows: true",
     "0 load node n1\n10 create pod web\n11 end\n",
     "rows dropped: malformed (1)"},
    {"a watch that broke off",
     {NODE_AT_0 UNTIMED("ERROR", "{\"kind\":\"Status\"}")},
     .note = "warning: a watch broke off"},
    {"a scenario in place of a dump is pointed out",
     {"{\"kind\":\"List\",\"items\":[{\"kind\":\"Scenario\"}]}"},
     .note = "Scenario (which `schedsim run` plays)"},
    {"an unknown type of event", {UNTIMED("CHANGED", NODE("1", ""))}, .error = "a:1: type must be"},
    {"the simulator's deletions hold only a name",
     {SIMULATOR("00", "Add", NODE("1", "")) SIMULATOR("10", "Add", POD(WEB("2"), "", ""))
          SIMULATOR("15", "Delete", "{\"kind\":\"Pod\",\"metadata\":{\"name\":\"web\"}}")},
     .operations = "0 load node n1\n10 create pod web\n15 delete pod web\n16 end\n"},
    {"an audit log goes on from a dump, and an eviction is a deletion",
     {AUDITED_WEB AUDIT("20", "create", OF_WEB ",\"subresource\":\"eviction\"", ""), NODE("1", "")},
     .operations =
         "0 load node n1\n0 create pod web waited=3 ran-on=n1\n10 delete pod web\n11 end\n"},
    {"a watch and an audit log of the same changes count once",
     {AUDITED_WEB, NODE_AT_0 WEB_COMES WEB_IS_BOUND},
     .operations = "0 load node n1\n10 create pod web waited=3 ran-on=n1\n14 end\n"},
    {"the scheduler's deletion is a preemption",
     {AUDITED_WEB AUDIT("20", "delete", OF_WEB,
                        ",\"user\":{\"username\":\"system:kube-scheduler\"}")},
     .operations = "0 create pod web waited=3 ran-on=n1\n11 end\n"},
    {"a collection is deleted item by item",
     {AUDITED_WEB AUDIT(
         "20", "deletecollection", "\"resource\":\"pods\"",
         RESPONSE("{\"kind\":\"PodList\",\"items\":[" POD(WEB("3"), ON_N1, "") "]}"))},
     .operations = "0 create pod web waited=3 ran-on=n1\n10 delete pod web\n11 end\n"},
    {"requests that changed nothing",
     {AUDIT("10", "get", OF_WEB, "") AUDIT_WITH("10", "RequestReceived", "0", "create", OF_WEB, "")
          AUDIT_WITH("10", "ResponseComplete", "409", "create", OF_WEB, "")
              AUDIT("10", "create", OF_WEB, ",\"requestURI\":\"/pods?dryRun=All\"")
                  AUDIT("10", "update", "\"resource\":\"leases\"", "")},
     .operations = "",
     .note = "rows dropped: request that only reads (1)\n"
             "rows dropped: audit stage other than ResponseComplete (1)\n"
             "rows dropped: request that failed (1)\nrows dropped: dry run (1)\n"
             "rows dropped: kind that is not modelled (1)\n"},
    {"an audit log at level Metadata",
     {AUDIT("10", "create", OF_WEB, "")},
     .note = "the audit policy needs level RequestResponse"},
};

START_TEST(a_recording_becomes_operations)
{
    check_trace_case(&cases[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, a_recording_becomes_operations, 0, COUNT_OF(cases));
}
