"""Write the benchmark scenarios. schedsim and the real control plane both run these same files."""

from __future__ import annotations

import argparse
import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kubelab import devices as dra
from kubelab.api import Json

HOSTNAME, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
CLIENT = {"clientConnection": {"qps": 5000, "burst": 5000}}


def node(index: int) -> Json:
    name, size = f"node-{index}", {"cpu": "4", "memory": "32Gi", "pods": "110"}
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {HOSTNAME: name, ZONE: f"zone-{index % 3}"}},
        "status": {"capacity": size, "allocatable": size},
    }


def pod(
    name: str,
    cpu: str = "100m",
    memory: str = "500Mi",
    app: str = "bench",
    port: int = 0,
    **spec: Any,
) -> Json:
    container: Json = {
        "name": "c",
        "image": "pause",
        "resources": {"requests": {"cpu": cpu, "memory": memory}},
    }
    if port:
        container["ports"] = [{"containerPort": port, "hostPort": port}]
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "labels": {"app": app}},
        "spec": {"terminationGracePeriodSeconds": 0, "containers": [container], **spec},
    }


def nodes(count: int) -> list[Json]:
    return [node(i) for i in range(count)]


def basic(scale: int) -> Json:
    return {"objects": nodes(5000) + [pod(f"pod-{i}") for i in range(10000 * scale)]}


def mixed(scale: int) -> Json:
    """Hardly two pods alike, so a per-shape cache cannot answer."""
    rng = random.Random(1)
    return {
        "objects": nodes(5000)
        + [
            pod(f"pod-{i}", f"{rng.randint(10, 250)}m", f"{rng.randint(16, 1024)}Mi")
            for i in range(10000 * scale)
        ]
    }


def spread(scale: int) -> Json:
    def member(i: int) -> Json:
        app = f"app-{i // 500}"
        rule = {
            "maxSkew": 2,
            "topologyKey": ZONE,
            "whenUnsatisfiable": "DoNotSchedule",
            "labelSelector": {"matchLabels": {"app": app}},
        }
        return pod(f"pod-{i}", app=app, topologySpreadConstraints=[rule])

    return {"objects": nodes(5000) + [member(i) for i in range(5000 * scale)]}


def anti_affinity(scale: int) -> Json:
    def member(i: int) -> Json:
        app = f"app-{i // 1000}"
        term = {"topologyKey": HOSTNAME, "labelSelector": {"matchLabels": {"app": app}}}
        return pod(
            f"pod-{i}",
            app=app,
            affinity={
                "podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}
            },
        )

    return {"objects": nodes(5000) + [member(i) for i in range(3000 * scale)]}


def preemption(scale: int) -> Json:
    count = 1000 * scale
    high = {
        "apiVersion": "scheduling.k8s.io/v1",
        "kind": "PriorityClass",
        "metadata": {"name": "high"},
        "value": 10,
    }
    low = [pod(f"low-{i}", "900m", nodeName=f"node-{i // 4}") for i in range(4 * count)]
    return {
        "objects": [
            high,
            *nodes(count),
            *low,
            *(pod(f"high-{i}", "3", priorityClassName="high") for i in range(count)),
        ]
    }


def backlog_ports(scale: int) -> Json:
    """Stuck pods under a minute of useless churn, all of which their hints can rule out."""
    count, stuck = 200, 100 * scale
    objects = nodes(count) + [
        pod(f"holder-{i}", port=8080, nodeName=f"node-{i}") for i in range(count)
    ]
    objects += [pod(f"port-{i}", port=8080) for i in range(stuck)]
    objects += [pod(f"ssd-{i}", nodeSelector={"disk": "ssd"}) for i in range(stuck)]
    events: list[Json] = []
    for i in range(100):
        at = 5000 + 500 * i
        service = {
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": {"name": f"svc-{i}"},
            "spec": {"ports": [{"port": 80}]},
        }
        events += [
            {"at": at, "create": pod(f"job-{i}")},
            {"at": at + 100, "create": service},
            {
                "at": at + 200,
                "patch": {"kind": "Node", "name": f"node-{i}"},
                "with": {"metadata": {"labels": {"rev": "2"}}},
            },
            {"at": at + 5300, "delete": {"kind": "Pod", "name": f"job-{i}"}, "gracePeriod": "0s"},
        ]
    events.sort(key=lambda event: int(event["at"]))
    return {
        "until": "62s",
        "objects": objects,
        "events": [{**event, "at": f"{event['at']}ms"} for event in events],
    }


def backlog(scale: int) -> Json:
    """The same, plus oversized pods: NodeResourcesFit's hint wakes those on every deletion."""
    body = backlog_ports(scale)
    body["objects"] += [pod(f"large-{i}", "9") for i in range(100 * scale)]
    return body


def stuck(scale: int) -> Json:
    """Enough oversized pods, woken every second, to keep a real scheduler failing all the time."""
    events: list[Json] = []
    for i in range(30):
        events += [
            {"at": i, "create": pod(f"job-{i}", nodeName=f"node-{i}")},
            {"at": i + 0.5, "delete": {"kind": "Pod", "name": f"job-{i}"}, "gracePeriod": "0s"},
        ]
    oversized = [pod(f"large-{i}", "9") for i in range(5000 * scale)]
    return {"until": "30s", "objects": nodes(5000) + oversized, "events": events}


def devices(scale: int) -> Json:
    """Each pod claims one device from a template, and a fifth of them find none left."""
    size = {"memory": {"value": "80Gi"}}
    cards = [
        {"name": f"gpu-{i}", "attributes": {"index": {"int": i}}, "capacity": size}
        for i in range(8)
    ]
    large = f"device.capacity['{dra.DRIVER}'].memory.isGreaterThan(quantity('40Gi'))"
    claims = [{"name": "gpu", "resourceClaimTemplateName": "gpu"}]
    names = [f"node-{i}" for i in range(500 * scale)]
    return {
        "model": {"kubelet": False, "controllerQPS": 500, "controllerBurst": 500},
        "objects": [
            dra.device_class("gpu", f"device.driver == '{dra.DRIVER}'"),
            dra.claim_template("gpu", dra.request("gpu", dra.ask("gpu", large))),
            *nodes(len(names)),
            *(dra.resource_slice(name, cards, nodeName=name) for name in names),
            *(pod(f"pod-{i}", resourceClaims=claims) for i in range(5000 * scale)),
        ],
    }


WORKLOADS: dict[str, Callable[[int], Json]] = {
    make.__name__.replace("_", "-"): make
    for make in (
        basic,
        mixed,
        spread,
        anti_affinity,
        preemption,
        backlog_ports,
        backlog,
        stuck,
        devices,
    )
}


def scenario(name: str, scale: int = 1) -> Json:
    return {
        "apiVersion": "schedsim/v1",
        "kind": "Scenario",
        "name": name,
        "seed": 1,
        "scheduler": {"config": CLIENT},
        "model": {"kubelet": False, "controllers": False},
        **WORKLOADS[name](scale),
    }


def write(name: str, scale: int, path: Path) -> None:
    path.write_text(json.dumps(scenario(name, scale)) + "\n")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, help="folder for NAME.json")
    parser.add_argument("--scale", type=int, default=1, help="multiply the pods by this")


def run(args: argparse.Namespace) -> int:
    args.out.mkdir(parents=True, exist_ok=True)
    for name in WORKLOADS:
        write(name, args.scale, args.out / f"{name}.json")
    return 0
