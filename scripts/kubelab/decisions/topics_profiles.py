"""Placement topics: scheduler profiles other than the default."""

from __future__ import annotations

from kubelab.api import Json
from kubelab.decisions.case import (
    GPU,
    PREFERRED,
    REQUIRED,
    Case,
    Topic,
    allocatable_of,
    dig,
    resources_of,
)
from kubelab.decisions.topics_nodes import cordoned_nodes, node_term, preferred_node_terms

SCORERS = (
    "TaintToleration",
    "NodeAffinity",
    "NodeResourcesFit",
    "PodTopologySpread",
    "InterPodAffinity",
    "NodeResourcesBalancedAllocation",
    "ImageLocality",
)
SHAPES = (
    [(0, 0), (100, 10)],
    [(0, 10), (100, 0)],
    [(0, 2), (40, 10), (100, 0)],
    [(20, 0), (50, 7), (80, 10)],
)


def _scored_resources(case: Case) -> list[str]:
    """CPU and memory, and at times a third resource that the cluster is then given."""
    if case.chance(0.5):
        return ["cpu", "memory"]
    third, unit = case.pick((GPU, ""), ("ephemeral-storage", "0Gi"))
    for node in case.share(case.nodes, 0.9):
        allocatable_of(node).setdefault(third, f"{case.pick(4, 6, 8)}{unit}")
    for user in case.share([case.probe], 0.75) + case.share(case.pods, 0.3):
        if third not in resources_of(user, "requests"):
            resources_of(user, "limits")[third] = f"{case.pick(1, 2)}{unit}"
    return ["cpu", "memory", third]


def _score_by(case: Case, strategy: str, **extra: Json) -> None:
    resources = [
        {"name": name, "weight": case.pick(1, 1, 2, 3, 5)} for name in _scored_resources(case)
    ]
    case.configure(
        "NodeResourcesFit", scoringStrategy={"type": strategy, "resources": resources, **extra}
    )


def weighted_least_allocated(case: Case) -> None:
    _score_by(case, "LeastAllocated")


def most_allocated(case: Case) -> None:
    _score_by(case, "MostAllocated")


def requested_to_capacity_ratio(case: Case) -> None:
    shape = [
        {"utilization": utilization, "score": score} for utilization, score in case.pick(*SHAPES)
    ]
    _score_by(case, "RequestedToCapacityRatio", requestedToCapacityRatio={"shape": shape})


def balanced_resources(case: Case) -> None:
    case.configure(
        "NodeResourcesBalancedAllocation",
        resources=[{"name": name, "weight": 1} for name in _scored_resources(case)],
    )


def custom_weights(case: Case) -> None:
    dig(case.profile, "plugins", case.pick("score", "multiPoint"))["enabled"] = [
        {"name": name, "weight": case.rng.randint(1, 10)} for name in case.several(SCORERS, 2, 5)
    ]


def disabled_plugins(case: Case) -> None:
    plugins = dig(case.profile, "plugins")
    if case.chance(0.25):
        plugins["score"] = {
            "disabled": [{"name": "*"}],
            "enabled": [{"name": "NodeResourcesFit", "weight": 2}],
        }
    else:
        dig(plugins, case.pick("score", "multiPoint"))["disabled"] = [
            {"name": name} for name in case.several(SCORERS, 1, 3)
        ]
    if case.chance(0.4) and cordoned_nodes.__name__ not in case.topics:
        cordoned_nodes(case)
        plugins["filter"] = {"disabled": [{"name": "NodeUnschedulable"}]}


def added_affinity(case: Case) -> None:
    required: Json = {REQUIRED: {"nodeSelectorTerms": [node_term(case)]}}
    preferred: Json = {PREFERRED: preferred_node_terms(case)}
    case.configure(
        "NodeAffinity",
        addedAffinity=required if case.tight else case.pick(preferred, required | preferred),
    )


TOPICS: list[Topic] = [
    weighted_least_allocated,
    most_allocated,
    requested_to_capacity_ratio,
    balanced_resources,
    custom_weights,
    disabled_plugins,
    added_affinity,
]
