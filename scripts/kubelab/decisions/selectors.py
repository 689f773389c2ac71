"""Selector cases: an empty selector and an absent one, which each reader takes in its own way."""

from __future__ import annotations

from random import Random

from kubelab.api import Json
from kubelab.decisions import preemption, topics_pods
from kubelab.decisions.case import HOST, PREFERRED, REQUIRED, ZONE, Case, Topic, dig, manifest
from kubelab.decisions.placement import populate
from kubelab.decisions.topics_pods import HARD, SOFT, add_spread, add_term, beside_probe


def _blank(case: Case, key: str) -> Json:
    """A selector under the key, in one of the ways to say nothing, or no selector."""
    return case.pick_fields(
        {key: {}}, {key: {}}, {key: {"matchLabels": {}}}, {key: {"matchExpressions": []}}, {}
    )


def _blank_term(case: Case) -> Json:
    term: Json = {"topologyKey": case.pick(HOST, ZONE, "rack"), **_blank(case, "labelSelector")}
    if "labelSelector" in term and case.chance(0.25):
        term[case.pick("matchLabelKeys", "mismatchLabelKeys")] = ["version"]
    return term | (_blank(case, "namespaceSelector") if case.chance(0.5) else {})


def blank_spread(case: Case) -> None:
    for constraint in add_spread(case, case.pick(HARD, SOFT), *case.several((HOST, ZONE), 1, 2)):
        del constraint["labelSelector"]
        constraint.update(_blank(case, "labelSelector"))
        if "labelSelector" in constraint and case.chance(0.35):
            constraint["matchLabelKeys"] = [case.pick("version", "absent")]


def blank_affinity(case: Case) -> None:
    topics_pods.namespaces(case)
    for holder in [case.probe, *case.several(case.pods, 0, 3)]:
        kind = case.pick("podAffinity", "podAntiAffinity")
        if case.chance(0.5):
            add_term(holder, kind, REQUIRED, _blank_term(case))
        else:
            weighted = {"weight": case.rng.randint(1, 100), "podAffinityTerm": _blank_term(case)}
            add_term(holder, kind, PREFERRED, weighted)


def blank_node_terms(case: Case) -> None:
    blank = case.pick_fields({}, {"matchExpressions": []})
    ssd = {"matchExpressions": [{"key": "disk", "operator": "In", "values": ["ssd"]}]}
    affinity = dig(case.probe, "spec", "affinity", "nodeAffinity")
    affinity[PREFERRED] = [{"weight": 30, "preference": blank}, {"weight": 5, "preference": ssd}]
    if case.chance(0.5):
        affinity[REQUIRED] = {"nodeSelectorTerms": [blank, *case.share([ssd], 0.7)]}


def blank_service(case: Case) -> None:
    selector = case.pick_fields({"selector": {}}, {})
    beside_probe(
        case, manifest("v1", "Service", "blank", spec={"ports": [{"port": 80}], **selector})
    )
    if case.chance(0.5):
        topics_pods.service_spreading(case)


def blank_budget(case: Case) -> None:
    """Some pods have no labels, and a selector that asks for the lack of one would match them."""
    preemption.fill_all(case, preemption.LOWER)
    preemption.stagger_starts(case)
    for member in case.share(case.pods, 0.4):
        del member["metadata"]["labels"]
    unlabelled = {"matchExpressions": [{"key": "app", "operator": "DoesNotExist"}]}
    preemption.add_budget(case, "blank", case.pick_fields({}, unlabelled), case.pods)
    if case.chance(0.2):
        del case.supporting[-1]["spec"]["selector"]


TOPICS: list[Topic] = [
    blank_spread,
    blank_affinity,
    blank_budget,
    blank_spread,
    blank_affinity,
    blank_node_terms,
    blank_service,
]


def selectors_case(rng: Random, serial: int) -> Case:
    topic = TOPICS[serial % len(TOPICS)]
    if topic is blank_budget:
        case = preemption.contest(rng)
    else:
        case = Case(rng)
        populate(case, rng.randint(4, 7))
    case.cover(topic)
    return case
