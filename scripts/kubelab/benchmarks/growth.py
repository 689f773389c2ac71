"""Scenarios whose cost could outgrow their work, each timed against a tenth of its size."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from kubelab.api import Json
from kubelab.benchmarks import generated
from kubelab.benchmarks.rows import GROWTH, Row, growth_figures
from kubelab.benchmarks.timing import Bench, Timing
from kubelab.benchmarks.workloads import HOSTNAME

#: Of one CPU each, on the nodes of `generated.scenario`, which leaves room to move them.
PODS_A_NODE = 10
REPLICAS = 10
CPUS_A_NODE = 16
GANG_LABELS = {"app": "gang"}
EVERY_NODE = {"kind": "Node", "selector": {}}


def manifest(version: str, kind: str, name: str, **sections: object) -> Json:
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **sections}


def pod_spec(cpu: int = 1, **spec: object) -> Json:
    return {"containers": [{"name": "c", "resources": {"requests": {"cpu": cpu}}}], **spec}


def workload(kind: str, name: str, replicas: int, **spec: object) -> Json:
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": pod_spec()}
    spec |= {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    return manifest("apps/v1", kind, name, spec=spec)


def budget(name: str, selector: Json, unavailable: int | str) -> Json:
    spec = {"maxUnavailable": unavailable, "selector": selector}
    return manifest("policy/v1", "PodDisruptionBudget", name, spec=spec)


def cluster(nodes: int, objects: list[Json], *events: Json, **settings: object) -> Json:
    model = {"controllerQPS": 0}
    return generated.scenario(nodes, {}, objects=objects, events=events, model=model, **settings)


def rolling_reboot(nodes: int, **options: object) -> Json:
    turns = max(nodes // 10, 1)
    return {"at": "1h", "drain": EVERY_NODE, "maxConcurrent": turns, "then": "uncordon", **options}


def budgets_with_two_values(count: int) -> Json:
    objects: list[Json] = []
    for name in (f"app-{i}" for i in range(count)):
        either = {"key": "app", "operator": "In", "values": [name, f"{name}-canary"]}
        objects.append(workload("Deployment", name, 2))
        objects.append(budget(name, {"matchExpressions": [either]}, 1))
    nodes = max(2 * count // PODS_A_NODE, 2)
    return cluster(nodes, objects, rolling_reboot(nodes, qps=0))


def drain_under_budgets(pods: int) -> Json:
    """Half of the pods are one Deployment's, and the rest are those of many small ones."""
    sizes = {"large": pods // 2} | {f"app-{i}": REPLICAS for i in range(pods // 2 // REPLICAS)}
    objects = [workload("Deployment", name, size) for name, size in sizes.items()]
    objects += [budget(name, {"matchLabels": {"app": name}}, "10%") for name in sizes]
    nodes = max(pods // PODS_A_NODE, 2)
    return cluster(nodes, objects, rolling_reboot(nodes, qps=0))


def rolling_update(pods: int) -> Json:
    change = {"spec": {"template": {"metadata": {"annotations": {"revision": "2"}}}}}
    patch = {"at": "1h", "patch": {"kind": "Deployment", "name": "web"}, "with": change}
    return cluster(max(pods // PODS_A_NODE, 1), [workload("Deployment", "web", pods)], patch)


def gang_preemption(members: int, **rules: object) -> Json:
    """At the client's default rate, the first victims are gone long before the last are called."""
    gang = {"start": "1h", "count": 1, "gang": {"size": members}}
    spec = pod_spec(CPUS_A_NODE, priority=10, **rules)
    pods = {
        "low": {"count": members, "requests": {"cpu": CPUS_A_NODE}},
        "gang": gang | {"template": {"metadata": {"labels": GANG_LABELS}, "spec": spec}},
    }
    scheduler = {"featureGates": {"WorkloadAwarePreemption": True}}
    return generated.scenario(members, pods, scheduler=scheduler)


def gang_kept_apart(members: int) -> Json:
    term = {"topologyKey": HOSTNAME, "labelSelector": {"matchLabels": GANG_LABELS}}
    apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    return gang_preemption(members, affinity=apart)


def rival_gangs(seconds: int) -> Json:
    """Neither fits, and Coscheduling keeps the scheduler trying both for as long as it runs."""
    gang = {"size": 100, "podGroup": {"apiVersion": "scheduling.x-k8s.io/v1alpha1"}}
    pods = {"gang": {"count": 2, "gang": gang, "requests": {"cpu": 1}}}
    return generated.scenario(5, pods, scheduler={}, until=seconds)


def local_volumes(pods: int) -> Json:
    """Each pod of a StatefulSet takes one of the disks that the nodes already have."""
    size, nodes = {"storage": "100Gi"}, max(pods // PODS_A_NODE, 1)
    kind: Json = {"accessModes": ["ReadWriteOnce"], "storageClassName": "local"}
    claim = {"metadata": {"name": "data"}, "spec": {**kind, "resources": {"requests": size}}}
    objects = [
        manifest(
            "storage.k8s.io/v1",
            "StorageClass",
            "local",
            provisioner="kubernetes.io/no-provisioner",
            volumeBindingMode="WaitForFirstConsumer",
        ),
        workload(
            "StatefulSet", "db", pods, podManagementPolicy="Parallel", volumeClaimTemplates=[claim]
        ),
    ]
    for i in range(pods):
        host = {"key": HOSTNAME, "operator": "In", "values": [f"worker-{i % nodes}"]}
        affinity = {"required": {"nodeSelectorTerms": [{"matchExpressions": [host]}]}}
        spec = {**kind, "capacity": size, "local": {"path": f"/disk{i}"}, "nodeAffinity": affinity}
        objects.append(manifest("v1", "PersistentVolume", f"disk-{i}", spec=spec))
    return cluster(nodes, objects)


def node_pool(pods: int) -> Json:
    """The pool starts from one node."""
    size = {"cpu": CPUS_A_NODE, "memory": "64Gi", "pods": 110}
    pool = {"name": "general", "template": {"status": {"allocatable": size}}}
    objects = [workload("Deployment", f"app-{i}", REPLICAS) for i in range(pods // REPLICAS)]
    return cluster(1, objects, nodePools=[pool])


@dataclass(frozen=True)
class Case:
    make: Callable[[int], Json]
    size: int
    label: str


CASES = (
    Case(budgets_with_two_values, 10_000, "every node drained under {} budgets that use `In`"),
    Case(drain_under_budgets, 30_000, "{} pods drained under budgets"),
    Case(rolling_update, 30_000, "a rolling update of {} pods"),
    Case(gang_preemption, 5000, "a gang of {} that preempts as a whole"),
    Case(gang_kept_apart, 5000, "the same for {} members with anti-affinity"),
    Case(rival_gangs, 300, "two Coscheduling gangs that do not fit, for {} s"),
    Case(local_volumes, 10_000, "{} pods that take local volumes"),
    Case(node_pool, 30_000, "a node pool that grows for {} pods"),
)


def write(case: Case, size: int, path: Path) -> None:
    path.write_text(json.dumps(case.make(size)))


def time_case(bench: Bench, case: Case, size: int) -> Timing:
    """Written by a child, as a workload is."""
    path = bench.folder / "growth.json"
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write, case, size, path).result()
    return bench.time("run", path)


def growth(bench: Bench) -> Iterator[Row]:
    for case in CASES:
        size = max(round(case.size * bench.scale), GROWTH)
        tenth, timing = (time_case(bench, case, each) for each in (size // GROWTH, size))
        yield Row(case.label.format(f"{size:,}"), timing, growth_figures(timing, tenth))
