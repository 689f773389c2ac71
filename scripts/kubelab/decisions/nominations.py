"""Nomination cases: the probe meets preemptions that are under way, and default priorities."""

from __future__ import annotations

from random import Random

from kubelab.api import Json
from kubelab.decisions.case import (
    HOST,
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
)
from kubelab.decisions.preemption import (
    LOWER,
    MIXED,
    PROBE_PRIORITY,
    budgets,
    contest,
    fill_all,
    place_ranked,
    pod_term,
    prioritise,
    stagger_starts,
    want,
)

PREEMPTED = {"type": "DisruptionTarget", "status": "True", "reason": "PreemptionByScheduler"}
EVICTED = PREEMPTED | {"reason": "EvictionByEvictionAPI"}


def _add_nominee(case: Case, node: Json, millicores: int) -> Json:
    """A pod that has to preempt on the node, and then waits, as its victims never leave."""
    nominee = pod(
        f"nominee-{name_of(node)}", {"app": "nominee"}, requests={"cpu": f"{millicores}m"}
    )
    nominee["spec"]["nodeSelector"] = {HOST: name_of(node)}
    prioritise(case, nominee, case.pick(999, PROBE_PRIORITY, PROBE_PRIORITY, 1500))
    case.forerunners.append(nominee)
    return nominee


def _half_full(case: Case) -> None:
    for node in case.nodes:
        place_ranked(case, node, case.pick(*LOWER), case.pick(1500, 2000))


def room_held_for_nominees(case: Case) -> None:
    _half_full(case)
    want(case, case.pick(250, 750, 1000))
    for node in case.several(case.nodes, 1, 4):
        _add_nominee(case, node, case.pick(2750, 3500))


def preempting_beside_nominees(case: Case) -> None:
    fill_all(case, LOWER)
    stagger_starts(case)
    for node in case.several(case.nodes, 2, 3):
        _add_nominee(case, node, case.pick(1000, 2000, 3000))


def rules_about_nominees(case: Case) -> None:
    """A nominee counts against the probe on its own node, and never in its favour."""
    _half_full(case)
    want(case, 250)
    for node in case.nodes:
        allocatable_of(node)["example.com/token"] = 1
        dig(case.pods_on(node)[0]["spec"]["containers"][0], "resources", "limits").update(
            {"example.com/token": 1}
        )
    nominees = [_add_nominee(case, node, 250) for node in case.several(case.nodes, 1, 3)]
    for nominee in nominees:
        nominee["spec"]["containers"][0]["resources"]["limits"] = {"example.com/token": 1}
    key = case.pick(HOST, ZONE)
    match case.pick("shuns", "is shunned", "seeks", "spreads", "port"):
        case "shuns":
            dig(case.probe, "spec", "affinity", "podAntiAffinity")[REQUIRED] = pod_term(
                "nominee", key
            )
        case "is shunned":
            for nominee in nominees:
                dig(nominee, "spec", "affinity", "podAntiAffinity")[REQUIRED] = pod_term(
                    "probe", key
                )
        case "seeks":
            dig(case.probe, "spec", "affinity", "podAffinity")[REQUIRED] = pod_term("nominee", key)
        case "spreads":
            labels_of(case.probe)["app"] = "nominee"
            case.probe["spec"]["topologySpreadConstraints"] = [
                {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", **pod_term("nominee", key)[0]}
            ]
        case "port":
            for listener in [case.probe, *nominees]:
                listener["spec"]["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": 80}]


def terminating_victims(case: Case) -> None:
    fill_all(case, MIXED)
    stagger_starts(case)
    case.terminating = case.share(case.pods, 0.4)
    if case.chance(0.5):
        budgets(case)


def nominated_probe(case: Case) -> None:
    """It tries its node first, and preempts again unless that node has victims on their way out."""
    fill_all(case, MIXED)
    node = case.pick(*case.nodes)
    for emptied in case.share([node, case.pick(*case.nodes)], 0.2):
        case.pods = [member for member in case.pods if member not in case.pods_on(emptied)]
    stagger_starts(case)
    for leaving in case.share(case.pods_on(node), 0.6):
        leaving["metadata"].update(
            deletionTimestamp="2020-01-02T00:00:30Z", deletionGracePeriodSeconds=30
        )
        leaving["status"]["conditions"] = case.pick([PREEMPTED], [PREEMPTED], [EVICTED], [])
    if case.chance(0.2):
        dig(node, "spec")["unschedulable"] = True
    case.probe["status"] = {"nominatedNodeName": name_of(node) if case.chance(0.9) else "gone"}


def global_default(case: Case) -> None:
    fill_all(case, (0, 0, 0, 100, 500, 2000))
    stagger_starts(case)
    default = manifest(
        "scheduling.k8s.io/v1",
        "PriorityClass",
        "everyone",
        value=case.pick(-5, 200, 700, 1500),
        globalDefault=True,
        preemptionPolicy=case.pick("PreemptLowerPriority", "PreemptLowerPriority", "Never"),
    )
    case.support(default)
    if case.chance(0.5):
        del case.probe["spec"]["priorityClassName"]


TOPICS: list[Topic] = [
    room_held_for_nominees,
    nominated_probe,
    preempting_beside_nominees,
    rules_about_nominees,
    terminating_victims,
    nominated_probe,
    global_default,
    rules_about_nominees,
]


def nominations_case(rng: Random, serial: int) -> Case:
    case = contest(rng)
    case.cover(TOPICS[serial % len(TOPICS)])
    return case
