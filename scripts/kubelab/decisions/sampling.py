"""Sampling cases: over 100 nodes, of which the scheduler examines only enough.

Where it starts depends on the pods before. These request nothing, so that it does not matter on
which of several equal nodes they land. With `parallelism: 1` the nodes are examined in order.
"""

from __future__ import annotations

from random import Random

from kubelab.api import Json
from kubelab.decisions.case import (
    REQUIRED,
    ZONE,
    Case,
    Topic,
    dig,
    labels_of,
    manifest,
    name_of,
    pod,
)

NOTHING = {"cpu": 0, "memory": 0}


def _add_nodes(case: Case, count: int) -> None:
    """A scheduler that starts lists the nodes by name, so that is their order here too."""
    zones = case.pick("a", "abc", "aaaabbc", "aab-")
    for number in range(1, count + 1):
        allocatable = {"cpu": case.pick(2, 4, 8), "memory": "16Gi", "pods": 110}
        node = manifest("v1", "Node", f"n{number:03}", status={"allocatable": allocatable})
        if (zone := case.pick(*zones)) != "-":
            labels_of(node)[ZONE] = zone
        if case.chance(0.8):
            labels_of(node)["disk"] = "ssd"
        case.nodes.append(node)


def _add_forerunner(case: Case, requests: Json) -> Json:
    case.forerunners.append(pod(f"early{len(case.forerunners)}", {}, requests=requests))
    return case.forerunners[-1]


def plain(case: Case) -> None:
    _add_forerunner(case, NOTHING)


def choosy(case: Case) -> None:
    _add_forerunner(case, NOTHING)["spec"]["nodeSelector"] = {"disk": "ssd"}


def hopeless(case: Case) -> None:
    _add_forerunner(case, {"cpu": 64})


def pinned(case: Case) -> None:
    """Like a DaemonSet's pod, it names its nodes, and only those are examined."""
    terms = [
        {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [name_of(node)]}]}
        for node in case.several(case.nodes, 1, 3)
    ]
    affinity = dig(_add_forerunner(case, NOTHING), "spec", "affinity", "nodeAffinity")
    affinity[REQUIRED] = {"nodeSelectorTerms": terms}


FORERUNNERS: list[Topic] = [plain, choosy, hopeless, pinned]


def sampling_case(rng: Random, serial: int) -> Case:
    case = Case(rng, config={"parallelism": 1})
    _add_nodes(case, case.pick(rng.randint(101, 160), rng.randint(210, 260)))
    if percentage := case.pick(0, 0, 30, 70):
        case.pick(case.config, case.profile)["percentageOfNodesToScore"] = percentage
    case.probe = pod("probe", {}, requests={"cpu": case.pick("500m", "3"), "memory": "1Gi"})
    for topic in [FORERUNNERS[serial % len(FORERUNNERS)], *case.several(FORERUNNERS, 0, 3)]:
        case.cover(topic)
    return case
