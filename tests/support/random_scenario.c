#include "tests/support/random_scenario.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/random.h"

#define ONE_OF(...)                                    \
    one_of(writer, (const char *const[]){__VA_ARGS__}, \
           sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))

#define SELECTS(app) "{matchLabels: {app: " app "}}"
#define CONTAINER "containers: [{name: c, resources: {requests: {cpu: 1}}}]"

enum { NODES = 6, RUN_SECONDS = 400, EVENTS = 12 };

struct writer {
    struct random random;
    struct text *yaml;
};

static const char *one_of(struct writer *writer, const char *const *choices, size_t count)
{
    return choices[random_below(&writer->random, count)];
}

static int below(struct writer *writer, int bound)
{
    return (int)random_below(&writer->random, (uint64_t)bound);
}

/* One draw a call: the order in which arguments are evaluated is the compiler's to choose. */
static void put(struct writer *writer, const char *before, const char *choice)
{
    text_printf(writer->yaml, "%s%s", before, choice);
}

static void write_scheduler(struct writer *writer)
{
    put(writer,
        "scheduler:\n  requeue: ", ONE_OF("unconditional", "events", "hints", "hints", "ideal"));
    put(writer, "\n  config: {clientConnection: {burst: 5, qps: ", ONE_OF("5", "50", "500"));
    put(writer, "}}\n  preemption: {mode: ", ONE_OF("sync", "async", "async"));
    put(writer, ", budgets: ", ONE_OF("soft", "soft", "hard"));
    put(writer, ", victimOrder: ", ONE_OF("upstream", "leastWorkLost", "fewestPods"));
    put(writer, "",
        ONE_OF("}\n  release: '1.32'\n  featureGates: {DynamicResourceAllocation: true}",
               "}\n  release: '1.35'", "}\n  release: '1.36'",
               "}\n  release: '1.37'\n  featureGates: {GenericWorkload: true}",
               "}\n  gangs: {mode: permit, timeout: 20s}", "}\n  gangs: {mode: oneCycle}", "}",
               ", delayed: true}", "}\n  featureGates: {WorkloadAwarePreemption: true}"));
    put(writer, "\n  hints: {NodeResourcesFit: ", ONE_OF("upstream", "corrected", "off"));
    put(writer, ", InterPodAffinity: ", ONE_OF("upstream", "corrected"));
    put(writer, "}\nmodel: {costs: {attempt: ", ONE_OF("0s", "1ms", "100ms"));
    put(writer, ", apiCall: ", ONE_OF("0s", "3ms", "300ms"));
    put(writer, ", watch: ", ONE_OF("0s", "1ms", "500ms"));
    text_append(writer->yaml, "}}\n");
}

static const char *constraint(struct writer *writer)
{
    return ONE_OF("", "nodeSelector: {disk: ssd}", "tolerations: [{operator: Exists}]",
                  "preemptionPolicy: Never",
                  "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                  "[{topologyKey: kubernetes.io/hostname, labelSelector: " SELECTS("a") "}]}}",
                  "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                  "[{topologyKey: topology.kubernetes.io/zone, labelSelector: " SELECTS("b") "}]}}",
                  "topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: "
                  "1, whenUnsatisfiable: DoNotSchedule, labelSelector: " SELECTS("a") "}]",
                  "initContainers: [{name: s, restartPolicy: Always, ports: [{containerPort: 80, "
                  "hostPort: 80}]}]");
}

static void write_spec(struct writer *writer)
{
    put(writer, "spec: {" CONTAINER ", priority: ", ONE_OF("0", "0", "10", "20"));
    put(writer, ", terminationGracePeriodSeconds: ", ONE_OF("0", "5", "30"));
    put(writer, ", ", constraint(writer));
    text_append(writer->yaml, "}");
}

static void write_workload(struct writer *writer, const char *api, const char *name,
                           const char *more)
{
    text_printf(writer->yaml,
                "- {%s, metadata: {name: %s}, spec: {%s selector: " SELECTS(
                    "%s") ", template: {metadata: {labels: {app: %s}}, ",
                api, name, more, name, name);
    write_spec(writer);
    text_append(writer->yaml, "}}}\n");
}

static void write_objects(struct writer *writer)
{
    text_append(
        writer->yaml,
        "objects:\n- {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}}\n");
    write_workload(writer, "apiVersion: apps/v1, kind: Deployment", "web", "replicas: 4,");
    write_workload(writer, "apiVersion: apps/v1, kind: StatefulSet", "db", "replicas: 2,");
    text_append(
        writer->yaml,
        "- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: "
        "{maxUnavailable: 1, selector: " SELECTS(
            "web") "}}\n"
                   "- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: zonal}, "
                   "provisioner: csi.example.com, volumeBindingMode: WaitForFirstConsumer}\n"
                   "- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: "
                   "{storageClassName: zonal, accessModes: [ReadWriteOnce], resources: {requests: "
                   "{storage: 1Gi}}}}\n"
                   "- {apiVersion: v1, kind: Pod, metadata: {name: keeper}, spec: {" CONTAINER
                   ", volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}\n"
                   "- {apiVersion: v1, kind: Pod, metadata: {name: gated}, spec: {" CONTAINER
                   ", schedulingGates: [{name: hold}]}}\n");
}

static void write_pod_generator(struct writer *writer, const char *name, const char *gang)
{
    text_printf(writer->yaml, "    %s:\n      lifetime: {type: exponential, mean: 40s}\n%s", name,
                gang);
    put(writer, "      rate: ", *gang ? "2/m" : ONE_OF("3/m", "8/m"));
    put(writer, "",
        ONE_OF("", "",
               "\n      devices: {deviceClassName: gpu, count: {type: uniform, min: 1, max: 2}}"));
    put(writer, "\n      requests: {cpu: ", ONE_OF("1", "2", "{type: uniform, min: 100m, max: 4}"));
    put(writer, "}\n      template: {metadata: {labels: {app: ", ONE_OF("a", "b"));
    text_append(writer->yaml, "}}, ");
    write_spec(writer);
    text_append(writer->yaml, "}\n");
}

static void write_generators(struct writer *writer)
{
    text_printf(writer->yaml,
                "generate:\n  services: {svc: {rate: 2/m, lifetime: 30s, template: {spec: "
                "{selector: {app: a}}}}}\n"
                "  nodes:\n    node:\n      count: %d\n      zones: 3\n"
                "      template: {status: {allocatable: {cpu: 4, memory: 8Gi, pods: 6}}}\n"
                "      devices: {driver: gpu.example.com, count: 2}\n"
                "      joins: {rate: 1/m, readyAfter: 10s, lifetime: 1m}\n"
                "      failures: {rate: 1/3m, downtime: 1m}\n"
                "      labelChurn: {rate: 3/m, key: disk, values: [ssd, hdd]}\n  pods:\n",
                NODES);
    write_pod_generator(writer, "first", "");
    write_pod_generator(writer, "second", "");
    write_pod_generator(writer, "third", "");
    write_pod_generator(writer, "train",
                        "      gang: {size: 3, podGroup: {spec: {disruptionMode: {all: {}}}}}\n");
    write_pod_generator(
        writer, "mpi",
        "      gang: {size: 2, podGroup: {apiVersion: scheduling.x-k8s.io/v1alpha1}}\n");
}

static void write_event(struct writer *writer)
{
    const char *about_node = ONE_OF("with: {spec: {unschedulable: true}}",
                                    "with: {spec: {unschedulable: false, taints: null}}",
                                    "with: {spec: {taints: [{key: t, effect: NoSchedule}]}}",
                                    "with: {spec: {taints: [{key: t, effect: NoExecute}]}}");
    const char *other =
        ONE_OF("patch: {kind: Pod, name: gated}, with: {spec: {schedulingGates: null}}",
               "patch: {kind: Pod, name: keeper}, with: {metadata: {labels: {app: a}}}",
               "patch: {kind: Deployment, name: web}, with: {spec: {replicas: 7}}",
               "patch: {kind: Deployment, name: web}, with: {spec: {template: {metadata: {labels: "
               "{v: two}}}}}",
               "evict: {kind: Pod, name: db-1}", "delete: {kind: Pod, name: db-0}",
               "drain: {kind: Node, name: node-0}, by: karpenter");

    text_printf(writer->yaml, "- {at: %d, ", below(writer, RUN_SECONDS));
    if (below(writer, 2))
        text_printf(writer->yaml, "patch: {kind: Node, name: node-%d}, %s}\n",
                    1 + below(writer, NODES - 1), about_node);
    else
        text_printf(writer->yaml, "%s}\n", other);
}

void random_scenario_write(uint64_t seed, struct text *yaml)
{
    struct writer writer = {random_stream(seed, "random scenario"), yaml};

    text_printf(yaml, "apiVersion: schedsim/v1\nkind: Scenario\nseed: %" PRIu64 "\nuntil: %d\n",
                seed, RUN_SECONDS);
    write_scheduler(&writer);
    write_objects(&writer);
    write_generators(&writer);
    text_append(yaml, "events:\n");
    for (int i = 0; i < EVENTS; i++)
        write_event(&writer);
}

int random_scenario_count(int usual)
{
    const char *seeds = getenv("SCHEDSIM_TEST_SEEDS");

    return seeds ? (int)strtol(seeds, NULL, 10) : usual;
}
