"""Placement cases: a random cluster with a few topics worked in."""

from __future__ import annotations

from random import Random

from kubelab.api import Json
from kubelab.decisions import topics_nodes, topics_pods, topics_profiles, topics_resources
from kubelab.decisions.case import APPS, MAX_PODS, ZONE, Case, Topic, labels_of, pod
from kubelab.decisions.topics_resources import demand

TOPICS = topics_resources.TOPICS + topics_nodes.TOPICS + topics_pods.TOPICS + topics_profiles.TOPICS
LEADS = TOPICS + topics_nodes.DEAD_ENDS

#: The topics that tight cases lean on.
OBSTACLES: list[Topic] = [
    topics_resources.large_request,
    topics_resources.extended_resources,
    topics_resources.ephemeral_storage,
    topics_resources.pod_count,
    topics_nodes.required_node_affinity,
    topics_nodes.match_fields,
    topics_nodes.taints,
    topics_nodes.cordoned_nodes,
    topics_nodes.host_ports,
    topics_pods.required_affinity,
    topics_pods.required_anti_affinity,
    topics_pods.existing_anti_affinity,
    topics_pods.hard_spread,
    topics_pods.spread_min_domains,
    topics_profiles.added_affinity,
]

#: Topics that show in the scores; they keep a case from being decided by resources alone.
PREFERENCES: list[Topic] = [
    topics_nodes.preferred_node_affinity,
    topics_nodes.soft_taints,
    topics_nodes.image_locality,
    topics_pods.preferred_affinity,
    topics_pods.existing_preferences,
    topics_pods.soft_spread,
    topics_pods.service_spreading,
    topics_pods.owner_spreading,
]

#: Filters with many corners, which deserve more than their turn.
INTRICATE: list[Topic] = [
    topics_nodes.taints,
    topics_nodes.host_ports,
    topics_nodes.host_ports,
    topics_pods.required_anti_affinity,
    topics_pods.spread_label_keys,
    topics_pods.spread_affinity_policy,
    topics_pods.spread_taints_policy,
    topics_pods.terminating_pods,
]

#: Topics that change how a request is added up.
ACCOUNTING: list[Topic] = [
    topics_resources.no_requests,
    topics_resources.limits_only,
    topics_resources.odd_quantities,
    topics_resources.init_containers,
    topics_resources.sidecars,
    topics_resources.pod_level_resources,
    topics_resources.overhead,
]


def _pod_labels(case: Case) -> Json:
    return {
        "app": case.pick(*APPS),
        "version": case.pick("v1", "v2"),
        **({"canary": "true"} if case.chance(0.2) else {}),
    }


def populate(case: Case, node_count: int) -> None:
    """Unevenly labelled and loaded nodes, and a plain probe."""
    for _ in range(node_count):
        labels = labels_of(
            case.add_node(
                case.pick(2, 4, 4, 8, 16, "3920m"),
                case.pick("4Gi", "8Gi", "16Gi", "32Gi", "7901Mi"),
            )
        )
        optional = {
            "disk": case.pick("ssd", "hdd"),
            "rack": case.pick("r1", "r2", "r3", "r4"),
            "generation": case.pick("1", "3", "5", "8", "10", "12", "new"),
        }
        labels.update(
            case.share(list(optional.items()), 0.85) + case.share([("spot", "true")], 0.35)
        )
        if case.chance(0.1):
            del labels[ZONE]
    for _ in range(
        case.rng.randint(node_count, min(2 * node_count + 2, MAX_PODS - node_count // 2))
    ):
        case.place(
            case.pick(*case.nodes),
            _pod_labels(case),
            **({"requests": demand(case)} if case.chance(0.85) else {}),
        )
    case.probe = pod("probe", _pod_labels(case), requests=demand(case))


def _topics(case: Case, lead: Topic) -> set[Topic]:
    chosen = [lead]
    if lead in topics_nodes.DEAD_ENDS:
        return set(chosen)
    if case.tight:
        chosen += case.several(OBSTACLES, 2, 3)
    else:
        chosen += (
            case.several(TOPICS, 0, 1)
            + case.several(PREFERENCES, 1, 2)
            + case.several(INTRICATE, 0, 1)
        )
        chosen += case.several(ACCOUNTING, 0, 1) + case.share(topics_profiles.TOPICS, 0.05)
    if topics_pods.namespaces in chosen:
        chosen += case.several(topics_pods.AFFINITY_TOPICS, 1, 2)
    elif any(topic in topics_pods.AFFINITY_TOPICS for topic in chosen):
        chosen += case.share([topics_pods.namespaces], 0.25)
    return set(chosen)


def placement_case(rng: Random, serial: int) -> Case:
    """Topics take turns to lead, so that even a small set covers them all."""
    case = Case(rng, tight=rng.random() < 0.28)
    populate(case, rng.randint(3, 7) if case.tight else rng.randint(5, 12))
    for topic in sorted(_topics(case, LEADS[serial % len(LEADS)]), key=LEADS.index):
        case.cover(topic)
    if case.chance(0.1):  # allocatable defaults to capacity
        status = case.nodes[0]["status"]
        status["capacity"] = status.pop("allocatable")
    return case
