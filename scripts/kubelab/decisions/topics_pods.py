"""Placement topics: where a pod goes relative to other pods."""

from __future__ import annotations

from kubelab.api import Json
from kubelab.decisions.case import (
    APPS,
    HOST,
    PREFERRED,
    REQUIRED,
    ZONE,
    Case,
    Topic,
    container,
    dig,
    labels_of,
    manifest,
)
from kubelab.decisions.topics_nodes import node_selector, required_node_affinity

TEAMS = {"red": "prod", "blue": "test"}  # namespace: its `stage` label
TOPOLOGY_KEYS = (HOST, ZONE, "rack")
HARD, SOFT = "DoNotSchedule", "ScheduleAnyway"


def namespaces(case: Case) -> None:
    for team, stage in TEAMS.items():
        namespace = manifest("v1", "Namespace", team)
        labels_of(namespace)["stage"] = stage
        case.support(namespace)
    for member in case.share([case.probe, *case.pods], 0.55):
        member["metadata"]["namespace"] = case.pick(*TEAMS)


def _own_app(case: Case) -> Json:
    return {"app": labels_of(case.probe)["app"]}


def _selector(case: Case) -> Json:
    if case.chance(0.55):
        return {"matchLabels": {"app": case.pick(*APPS)}}
    if case.chance(0.1):
        return {}
    return {
        "matchExpressions": [
            case.pick_fields(
                {"key": "app", "operator": "In", "values": case.several(APPS, 2, 2)},
                {"key": "app", "operator": "NotIn", "values": case.several(APPS, 1, 2)},
                {"key": "canary", "operator": "Exists"},
                {"key": "canary", "operator": "DoesNotExist"},
            )
        ]
    }


def _term(case: Case, *topology_keys: str) -> Json:
    term: Json = {"topologyKey": case.pick(*(topology_keys or TOPOLOGY_KEYS))}
    if case.chance(0.04):
        return term  # no selector matches nothing
    term["labelSelector"] = _selector(case)
    if case.chance(0.15):
        term[case.pick("matchLabelKeys", "mismatchLabelKeys")] = ["version"]
    if namespaces.__name__ in case.topics:
        by_stage = {"namespaceSelector": {"matchLabels": {"stage": case.pick(*TEAMS.values())}}}
        by_name = {
            "namespaceSelector": {
                "matchLabels": {"kubernetes.io/metadata.name": case.pick("default", *TEAMS)}
            }
        }
        term |= case.pick_fields(
            {},
            {"namespaces": case.several(["default", *TEAMS], 1, 2)},
            {"namespaceSelector": {}},
            by_stage,
            by_name,
            {"namespaces": ["default"], **by_stage},
        )
    return term


def add_term(holder: Json, kind: str, strength: str, term: Json) -> None:
    dig(holder, "spec", "affinity", kind).setdefault(strength, []).append(term)


def _prefer(case: Case, holder: Json) -> None:
    add_term(
        holder,
        case.pick("podAffinity", "podAntiAffinity"),
        PREFERRED,
        {"weight": case.rng.randint(1, 100), "podAffinityTerm": _term(case)},
    )


def required_affinity(case: Case) -> None:
    for _ in range(case.pick(1, 1, 2)):
        add_term(case.probe, "podAffinity", REQUIRED, _term(case))


def self_affinity(case: Case) -> None:
    """The first pod of a group that wants its own kind may go to any node that has the key."""
    labels_of(case.probe)["group"] = "solo"
    for member in case.several(case.pods, 0, 1):
        labels_of(member)["group"] = "solo"
    add_term(
        case.probe,
        "podAffinity",
        REQUIRED,
        {
            "topologyKey": case.pick(ZONE, "rack"),
            "labelSelector": {"matchLabels": {"group": "solo"}},
        },
    )


def required_anti_affinity(case: Case) -> None:
    for _ in range(case.pick(1, 1, 2)):
        add_term(
            case.probe,
            "podAntiAffinity",
            REQUIRED,
            _term(case) if case.tight else _term(case, HOST, HOST, "rack"),
        )


def preferred_affinity(case: Case) -> None:
    for _ in range(case.pick(1, 2, 3)):
        _prefer(case, case.probe)


def existing_anti_affinity(case: Case) -> None:
    for holder in case.several(case.pods, *((3, 6) if case.tight else (1, 3))):
        aimed: Json = case.pick_fields({}, {"labelSelector": {"matchLabels": _own_app(case)}})
        add_term(holder, "podAntiAffinity", REQUIRED, _term(case) | aimed)


def existing_preferences(case: Case) -> None:
    for holder in case.several(case.pods, 3, 7):
        if case.chance(0.35):
            add_term(holder, "podAffinity", REQUIRED, _term(case))
        else:
            _prefer(case, holder)
    if case.chance(0.35):
        case.configure(
            "InterPodAffinity",
            hardPodAffinityWeight=case.pick(0, 1, 20, 100),
            ignorePreferredTermsOfExistingPods=case.chance(0.35),
        )


def _add_replicas(case: Case) -> None:
    """Give the probe unevenly spread siblings."""
    for sibling in case.share(case.pods, 0.5):
        labels_of(sibling).update(_own_app(case))


def add_spread(case: Case, action: str, *topology_keys: str) -> list[Json]:
    """Add and return one constraint per key that has none yet for this action."""
    _add_replicas(case)
    constraints = case.probe["spec"].setdefault("topologySpreadConstraints", [])
    taken = [
        constraint["topologyKey"]
        for constraint in constraints
        if constraint["whenUnsatisfiable"] == action
    ]
    constraints += [
        {
            "maxSkew": 1 if case.tight else case.pick(1, 1, 2, 3),
            "topologyKey": key,
            "whenUnsatisfiable": action,
            "labelSelector": {"matchLabels": _own_app(case)}
            if case.chance(0.8)
            else _selector(case),
        }
        for key in topology_keys
        if key not in taken
    ]
    return [constraint for constraint in constraints if constraint["whenUnsatisfiable"] == action]


def hard_spread(case: Case) -> None:
    add_spread(case, HARD, *case.several(TOPOLOGY_KEYS, 1, 3 if case.tight else 2))


def soft_spread(case: Case) -> None:
    add_spread(case, SOFT, *case.several(TOPOLOGY_KEYS, 1, 3))


def spread_min_domains(case: Case) -> None:
    for constraint in add_spread(case, HARD, case.pick(ZONE, "rack")):
        constraint.update(
            minDomains=case.pick(3, 4, 5), maxSkew=1 if case.tight else case.pick(2, 3, 4)
        )


def spread_label_keys(case: Case) -> None:
    for constraint in add_spread(case, case.pick(HARD, SOFT), case.pick(*TOPOLOGY_KEYS)):
        constraint["matchLabelKeys"] = case.pick(["version"], ["version", "absent"])


def spread_affinity_policy(case: Case) -> None:
    case.pick(node_selector, required_node_affinity)(case)
    for constraint in add_spread(case, case.pick(HARD, SOFT), case.pick(ZONE, ZONE, "rack")):
        if policy := case.pick("Ignore", "Ignore", "Ignore", "Honor", ""):
            constraint["nodeAffinityPolicy"] = policy


def spread_taints_policy(case: Case) -> None:
    for node in case.several(case.nodes, 2, 3):
        dig(node, "spec").setdefault("taints", []).append(
            {"key": "reserved", "effect": "NoSchedule"}
        )
        for sibling in case.pods_on(node):
            labels_of(sibling).update(_own_app(case))
    for constraint in add_spread(case, case.pick(HARD, SOFT), case.pick(ZONE, ZONE, "rack")):
        if policy := case.pick("Honor", "Honor", "Honor", "Ignore", ""):
            constraint["nodeTaintsPolicy"] = policy


def terminating_pods(case: Case) -> None:
    """Spreading ignores them; resources and affinity do not."""
    add_spread(case, case.pick(HARD, SOFT), case.pick(ZONE, HOST))
    case.terminating = case.share([member for member in case.pods if "status" not in member], 0.35)


def beside_probe(case: Case, item: Json) -> None:
    item["metadata"]["namespace"] = case.probe["metadata"].get("namespace", "default")
    case.support(item)


def service_spreading(case: Case) -> None:
    _add_replicas(case)
    selectors = [_own_app(case), *case.share([{"version": "v1"}, {"app": "other"}], 0.35)]
    for index, selector in enumerate(selectors):
        beside_probe(
            case,
            manifest(
                "v1",
                "Service",
                f"service{index}",
                spec={"selector": selector, "ports": [{"port": 80}]},
            ),
        )


def owner_spreading(case: Case) -> None:
    _add_replicas(case)
    kind = case.pick("ReplicaSet", "ReplicaSet", "ReplicaSet", "StatefulSet")
    labels = _own_app(case) | case.pick_fields({}, {"version": labels_of(case.probe)["version"]})
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container()]}}
    owner = manifest(
        "apps/v1", kind, "owner", spec={"selector": {"matchLabels": labels}, "template": template}
    )
    owner["metadata"]["uid"] = "owner-uid"
    beside_probe(case, owner)
    case.probe["metadata"]["ownerReferences"] = [
        {
            "apiVersion": "apps/v1",
            "kind": kind,
            "name": "owner",
            "uid": "owner-uid",
            "controller": True,
        }
    ]


def listed_default_spreading(case: Case) -> None:
    service_spreading(case)
    case.configure(
        "PodTopologySpread",
        defaultingType="List",
        defaultConstraints=[
            {
                "maxSkew": case.pick(1, 2),
                "topologyKey": key,
                "whenUnsatisfiable": case.pick(HARD, SOFT),
            }
            for key in case.several(TOPOLOGY_KEYS, 1, 2)
        ],
    )


AFFINITY_TOPICS: list[Topic] = [
    required_affinity,
    self_affinity,
    required_anti_affinity,
    preferred_affinity,
    existing_anti_affinity,
    existing_preferences,
]
TOPICS: list[Topic] = [
    namespaces,
    *AFFINITY_TOPICS,
    hard_spread,
    soft_spread,
    spread_min_domains,
    spread_label_keys,
    spread_affinity_policy,
    spread_taints_policy,
    terminating_pods,
    service_spreading,
    owner_spreading,
    listed_default_spreading,
]
