"""Preemption cases: full nodes and a probe of priority 1000.

Distinct start times leave no tie to chance.
"""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from kubelab.api import Json
from kubelab.decisions.case import (
    APPS,
    GPU,
    HOST,
    MAX_PODS,
    REQUIRED,
    ZONE,
    Case,
    Topic,
    allocatable_of,
    dig,
    labels_of,
    manifest,
    name_of,
    pod,
    resources_of,
)

PROBE_PRIORITY = 1000
LOWER = (-10, 0, 10, 100, 500)
MIXED = (*LOWER, *LOWER, PROBE_PRIORITY, 2000)
LOWEST = -(2**31)
NODE_MILLICORES = 4000


def prioritise(case: Case, member: Json, priority: int, policy: str | None = None) -> None:
    """A class's name determines its content, so that cases never contradict each other."""
    sign = "minus" if priority < 0 else "plus"
    name = f"{sign}-{abs(priority)}" + (f"-{policy.lower()}" if policy else "")
    case.support(
        manifest(
            "scheduling.k8s.io/v1",
            "PriorityClass",
            name,
            value=priority,
            **({"preemptionPolicy": policy} if policy else {}),
        )
    )
    member["spec"]["priorityClassName"] = name


def place_ranked(
    case: Case, node: Json, priority: int, millicores: int, app: str | None = None
) -> Json:
    placed = case.place(
        node,
        {"app": app or case.pick(*APPS)},
        requests={"cpu": f"{millicores}m", "memory": case.pick("512Mi", "1Gi", "1536Mi")},
    )
    if priority != 0:
        prioritise(case, placed, priority)
    return placed


def _fill(case: Case, node: Json, priorities: Sequence[int]) -> None:
    """Share out all of a node's CPU among pods of these priorities."""
    cuts = sorted(case.rng.sample(range(250, NODE_MILLICORES, 250), len(priorities) - 1))
    for priority, start, end in zip(priorities, [0, *cuts], [*cuts, NODE_MILLICORES], strict=True):
        place_ranked(case, node, priority, end - start)


def fill_all(case: Case, priorities: Sequence[int]) -> None:
    for node in case.nodes:
        _fill(
            case,
            node,
            case.rng.choices(
                priorities, k=case.rng.randint(2, min(6, MAX_PODS // len(case.nodes)))
            ),
        )


def _sprinkle(case: Case) -> None:
    """Small pods that leave resources no reason to preempt."""
    want(case, 500)
    for node in case.nodes:
        for _ in range(case.pick(1, 2)):
            place_ranked(case, node, case.pick(*MIXED), 250)


def want(case: Case, millicores: int) -> None:
    resources_of(case.probe, "requests")["cpu"] = f"{millicores}m"


def pod_term(app: str, topology_key: str) -> list[Json]:
    return [{"topologyKey": topology_key, "labelSelector": {"matchLabels": {"app": app}}}]


def mixed_priorities(case: Case) -> None:
    fill_all(case, MIXED)


def reprieve(case: Case) -> None:
    """Every pod could go, but those that fit beside the probe stay."""
    fill_all(case, case.several(LOWER, 2, 4))
    want(case, case.pick(2250, 2750, 3250))


def lowest_top_priority(case: Case) -> None:
    for node in case.nodes:
        _fill(
            case, node, case.rng.choices((-10, 0, 10, 50, 100, 200, 500, 999), k=case.pick(1, 2, 3))
        )
    want(case, NODE_MILLICORES)


def lowest_priority_sum(case: Case) -> None:
    for node in case.nodes:
        _fill(case, node, [500, *case.rng.choices(LOWER, k=case.pick(1, 2, 2, 3))])
    want(case, NODE_MILLICORES)


def fewest_victims(case: Case) -> None:
    """Equal sums with unequal counts need pods of the lowest priority, which add nothing."""
    fewest = case.pick(*case.nodes)
    for node in case.nodes:
        _fill(
            case, node, [100] + [LOWEST] * (case.pick(0, 1) if node is fewest else case.pick(2, 3))
        )
    want(case, NODE_MILLICORES)


def latest_start(case: Case) -> None:
    priorities = case.pick([10], [100, 100], [100, 100, 10], [500, 0, 0])
    for node in case.nodes:
        _fill(case, node, priorities)
    want(case, NODE_MILLICORES)


def one_lower_priority(case: Case) -> None:
    fill_all(case, [case.pick(*LOWER)])


def equal_priorities(case: Case) -> None:
    fill_all(case, case.pick([PROBE_PRIORITY], [PROBE_PRIORITY, PROBE_PRIORITY, 999]))


def victims_too_small(case: Case) -> None:
    for node in case.nodes:
        place_ranked(case, node, 2000, case.pick(3000, 3250, 3500))
        place_ranked(case, node, case.pick(*MIXED), 500)
    want(case, case.pick(1250, 2000))


def never_preempts(case: Case) -> None:
    """The policy binds the preemptor only: it does not protect a victim."""
    fill_all(case, LOWER)
    for member in case.share(case.pods, 0.4):
        prioritise(case, member, 5, "Never")
    if case.chance(0.75):
        prioritise(case, case.probe, PROBE_PRIORITY, "Never")


def add_budget(case: Case, name: str, selector: Json, covered: list[Json]) -> None:
    allowed = min(len(covered), case.pick(0, 0, 0, 1, 1, 2))
    status: Json = {
        "observedGeneration": 1,
        "disruptionsAllowed": allowed,
        "expectedPods": len(covered),
        "currentHealthy": len(covered),
        "desiredHealthy": len(covered) - allowed,
    }
    if covered and case.chance(0.25):
        status["disruptedPods"] = {
            name_of(member): "2020-01-02T00:00:00Z" for member in case.several(covered, 1, 3)
        }
    case.support(
        manifest(
            "policy/v1",
            "PodDisruptionBudget",
            name,
            status=status,
            spec={"minAvailable": len(covered) - allowed, "selector": selector},
        )
    )


def budgets(case: Case) -> None:
    if not case.pods:
        fill_all(case, LOWER)
    for app in case.several(APPS, 1, 3):
        add_budget(
            case,
            app,
            {"matchLabels": {"app": app}},
            [member for member in case.pods if labels_of(member)["app"] == app],
        )
    if case.chance(
        0.3
    ):  # overlaps the others; preemption reads the empty selector as matching nothing
        add_budget(
            case,
            "all",
            case.pick_fields({}, {"matchExpressions": [{"key": "app", "operator": "Exists"}]}),
            case.pods,
        )


def host_port_victims(case: Case) -> None:
    case.pick(_sprinkle, _sprinkle, mixed_priorities)(case)
    for listener in [case.probe, *(case.pick(*case.pods_on(node)) for node in case.nodes)]:
        listener["spec"]["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": 8080}]


def anti_affinity_victims(case: Case) -> None:
    """Victims come from one node only, so rivals elsewhere in a zone cannot be cleared."""
    _sprinkle(case)
    for node in case.nodes:
        for _ in range(case.pick(1, 1, 2)):
            place_ranked(case, node, case.pick(*MIXED), 250, "rival")
    dig(case.probe, "spec", "affinity", "podAntiAffinity")[REQUIRED] = pod_term(
        "rival", case.pick(HOST, HOST, ZONE)
    )


def repelling_victims(case: Case) -> None:
    _sprinkle(case)
    for node in case.nodes:
        for holder in case.several(case.pods_on(node), 1, 2):
            dig(holder, "spec", "affinity", "podAntiAffinity")[REQUIRED] = pod_term(
                "probe", case.pick(HOST, HOST, HOST, ZONE)
            )


def affinity_to_victims(case: Case) -> None:
    """A node is no candidate when the pods that the probe needs would be removed."""
    fill_all(case, (*LOWER, 2000, 2000))
    dig(case.probe, "spec", "affinity", "podAffinity")[REQUIRED] = pod_term(
        case.pick(*APPS), case.pick(HOST, HOST, ZONE)
    )


def spread_victims(case: Case) -> None:
    """The emptiest domain is full of untouchable pods, so siblings elsewhere have to go."""
    blocked, *others = case.nodes
    labels_of(blocked)[ZONE] = "d"
    place_ranked(case, blocked, 2000, NODE_MILLICORES)
    for node in others:
        for app in ["probe", "probe", *case.several(("probe", "web", "db"), 0, 2)]:
            place_ranked(case, node, case.pick(*MIXED), 250, app)
    topology_key = case.pick(HOST, HOST, ZONE)
    case.probe["spec"]["topologySpreadConstraints"] = [
        {
            "maxSkew": case.pick(1, 2),
            "whenUnsatisfiable": "DoNotSchedule",
            **pod_term("probe", topology_key)[0],
        }
    ]


def unresolvable_nodes(case: Case) -> None:
    if not case.pods:
        fill_all(case, MIXED)
    case.probe["spec"]["nodeSelector"] = {"pool": "main"}
    hopeless = case.share(case.nodes, case.pick(0.4, 0.6, 0.9))
    for node in case.nodes:
        flaw = case.pick("label", "taint", "cordon", "size") if node in hopeless else None
        labels_of(node)["pool"] = "spare" if flaw == "label" else "main"
        if flaw == "taint":
            dig(node, "spec")["taints"] = [
                {"key": "dedicated", "value": "red", "effect": "NoSchedule"}
            ]
        elif flaw == "cordon":
            dig(node, "spec")["unschedulable"] = True
        elif flaw == "size":
            allocatable_of(node)["memory"] = "900Mi"


def pod_slots(case: Case) -> None:
    _sprinkle(case)
    for node in case.nodes:
        place_ranked(case, node, case.pick(*MIXED), 250)
        allocatable_of(node)["pods"] = len(case.pods_on(node)) - case.pick(0, 0, 1)


def gpus(case: Case) -> None:
    _sprinkle(case)
    resources_of(case.probe, "limits")[GPU] = case.pick(1, 2, 3)
    for node in case.nodes:
        holders = [place_ranked(case, node, case.pick(*MIXED), 250) for _ in range(2)]
        for holder in holders:
            resources_of(holder, "limits")[GPU] = case.pick(1, 2)
        allocatable_of(node)[GPU] = sum(resources_of(holder, "limits")[GPU] for holder in holders)


TOPICS: list[Topic] = [
    mixed_priorities,
    reprieve,
    budgets,
    lowest_top_priority,
    lowest_priority_sum,
    fewest_victims,
    latest_start,
    one_lower_priority,
    budgets,
    equal_priorities,
    victims_too_small,
    never_preempts,
    host_port_victims,
    anti_affinity_victims,
    repelling_victims,
    affinity_to_victims,
    budgets,
    spread_victims,
    unresolvable_nodes,
    pod_slots,
    gpus,
]


def contest(rng: Random) -> Case:
    """Empty nodes, and a probe that wants much of one."""
    case = Case(rng)
    case.probe = pod(
        "probe",
        {"app": "probe"},
        requests={"cpu": f"{case.pick(1000, 1500, 2000, 2500, 3000)}m", "memory": "1Gi"},
    )
    prioritise(case, case.probe, PROBE_PRIORITY)
    for _ in range(rng.randint(3, 7)):
        case.add_node(NODE_MILLICORES // 1000, "16Gi")
    return case


def stagger_starts(case: Case) -> None:
    for placed, minute in zip(case.pods, case.rng.sample(range(60), len(case.pods)), strict=True):
        placed["status"] = {"phase": "Running", "startTime": f"2020-01-01T00:{minute:02}:00Z"}


def preemption_case(rng: Random, serial: int) -> Case:
    case = contest(rng)
    for topic in dict.fromkeys(
        [TOPICS[serial % len(TOPICS)], *case.share([budgets, unresolvable_nodes], 0.12)]
    ):
        case.cover(topic)
    stagger_starts(case)
    return case
