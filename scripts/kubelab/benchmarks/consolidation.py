"""A day under Karpenter, against the same day on fixed nodes that hold its peak."""

from __future__ import annotations

from collections.abc import Iterator

from kubelab.api import Json
from kubelab.benchmarks.generated import COMMON_SIZES, scenario
from kubelab.benchmarks.rows import Figure, Row
from kubelab.benchmarks.timing import Bench
from kubelab.benchmarks.workloads import ZONE

NODES = 500
TYPES = [
    {"name": f"c{cpus}", "cpu": cpus, "memory": f"{4 * cpus}Gi", "price": 0.05 * cpus + 0.01}
    for cpus in (8, 16, 32)
]
NODE_POOL = {
    "apiVersion": "karpenter.sh/v1",
    "kind": "NodePool",
    "metadata": {"name": "general"},
    "spec": {"template": {"spec": {}}, "disruption": {"consolidateAfter": "0s"}},
}


def day(nodes: int, per_second: float) -> Json:
    """About 3,500 pods at noon, and half as many at night. A fifth are spread over zones."""
    spread = {"topologyKey": ZONE, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
    spread |= {"labelSelector": {}, "matchLabelKeys": ["app"]}
    web = {"apps": 50, "template": {"spec": {"topologySpreadConstraints": [spread]}}}
    pods = {
        "rate": per_second,
        "arrivals": "daily",
        "amplitude": 0.33,
        "lifetime": {"type": "exponential", "mean": "20m"},
        "requests": COMMON_SIZES,
        "templates": {"job": {"weight": 4}, "web": web},
    }
    return scenario(
        nodes, {"load": pods}, until="1d", instanceTypes=TYPES, model={"resubmitOwnerless": True}
    )


def consolidation(bench: Bench) -> Iterator[Row]:
    nodes = max(round(NODES * bench.scale), 1)
    made = day(nodes, nodes / 225)
    labels = {"node.kubernetes.io/instance-type": "c16", "karpenter.sh/nodepool": "general"}
    made["generate"]["nodes"]["worker"]["template"]["metadata"] = {"labels": labels}
    fixed = bench.time("run", bench.write("fixed-day", made))
    yield Row(f"a day on {nodes} fixed nodes", fixed, [])
    timing = bench.time("run", bench.write("karpenter-day", made | {"objects": [NODE_POOL]}))
    ratio = Figure(timing.cpu_seconds / fixed.cpu_seconds, "× the CPU time of that day", most=5)
    yield Row("the same with consolidation", timing, [ratio])
