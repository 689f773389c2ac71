"""Designed whole runs: rules of node failure and of pace that the random ones seldom reach."""

from __future__ import annotations

import random

from kubelab.api import Json
from kubelab.controllers.stories import resize, workload
from kubelab.timelines.vocabulary import (
    conditions,
    grace,
    labels,
    node,
    patch,
    requests,
    spec,
    taints,
)
from kubelab.whole.generate import ZONE, App, Plan, tolerates_silence

#: A zone evicts from one node in 10 s, and the pod collector looks every 20 s.
PATIENCE_SECONDS = 22
UNREACHABLE = [
    {"key": "node.kubernetes.io/unreachable", "effect": effect}
    for effect in ("NoSchedule", "NoExecute")
]
OUT_OF_SERVICE = {"key": "node.kubernetes.io/out-of-service", "effect": "NoExecute"}


def story(summary: str, zones: str, apps: list[App], events: dict[int, Json], **more: Json) -> Plan:
    """A node for each letter of `zones`. `more` has further fields of the workloads, by name."""
    nodes = [node(f"n{i + 1}", labels(**{ZONE: zone})) for i, zone in enumerate(zones)]
    workloads = [
        workload(
            app.kind,
            app.name,
            *app.pod_traits(),
            **{"parallelism" if app.kind == "Job" else "replicas": app.replicas},
            **more.get(app.name, {}),
        )
        for app in apps
    ]
    timed = [{"at": f"{at}s", **event} for at, event in events.items()]
    return Plan(random.Random(), {}, apps, nodes + workloads, timed, [summary], PATIENCE_SECONDS)


def large(kind: str, replicas: int, tolerated_seconds: int = 2) -> App:
    """A node has room for one of its pods."""
    traits = [grace(2), tolerates_silence(tolerated_seconds)]
    return App(kind, kind[:3].lower(), replicas, 3000, traits)


def tiny(name: str, replicas: int) -> App:
    return App("Deployment", name, replicas, 10, [grace(1), requests(memory="10Mi")])


def fail(name: str) -> Json:
    return {"failNode": {"name": name}}


def drain(name: str) -> Json:
    return {"drain": {"kind": "Node", "name": name}}


STORIES = {
    "zone-lost": story(
        "a lost zone is emptied one node in ten seconds",
        "aaab",
        [large("Deployment", 4)],
        {1: {"failNode": {"selector": {"matchLabels": {ZONE: "a"}}}}},
    ),
    "zone-mostly-lost": story(
        "a small zone that has lost most of its nodes is not emptied",
        "aaaab",
        [large("Deployment", 5)],
        {1: fail("n1"), 2: fail("n2"), 3: fail("n3")},
    ),
    "last-node-down": story(
        "the loss of the last node calls off the evictions",
        "aa",
        [large("Deployment", 2, tolerated_seconds=12)],
        {1: fail("n1"), 6: fail("n2"), 30: resize("Deployment", "dep", 3)},
    ),
    "node-recovers": story(
        "a StatefulSet's pod comes back once its failed node does",
        "aa",
        [large("StatefulSet", 2)],
        {1: fail("n1"), 20: {"recoverNode": {"name": "n1"}}},
    ),
    "out-of-service": story(
        "the out-of-service taint frees a StatefulSet's pod",
        "aa",
        [large("StatefulSet", 2)],
        {1: fail("n1"), 15: patch("Node", "n1", spec(taints=[*UNREACHABLE, OUT_OF_SERVICE]))},
    ),
    "disk-pressure": story(
        "a node under pressure takes no pods",
        "aa",
        [large("Deployment", 0)],
        {
            1: patch("Node", "n1", conditions(Ready=True, DiskPressure=True)),
            3: resize("Deployment", "dep", 2),
        },
    ),
    "index-fails": story(
        "an evicted index that may not be retried",
        "aa",
        [large("Job", 2)],
        {1: drain("n1")},
        job={"completionMode": "Indexed", "completions": 2, "backoffLimitPerIndex": 0},
    ),
    "scale-up": story(
        "a large scale-up goes at the client's rate",
        "aaa",
        [tiny("web", 0)],
        {1: resize("Deployment", "web", 300)},
    ),
    "many-workloads": story(
        "forty Deployments lose their pods at once",
        "aa",
        [tiny(f"web{i}", 2) for i in range(40)],
        {1: patch("Node", "n1", taints("closed", effect="NoExecute"))},
    ),
}
