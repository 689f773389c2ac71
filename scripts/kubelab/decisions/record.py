"""Record conformance cases, NNN.yaml and NNN.expected.json, from the real kube-scheduler."""

from __future__ import annotations

import argparse
import json
from collections import Counter
from pathlib import Path

import yaml

from kubelab import devices
from kubelab.api import ApiError, Json
from kubelab.binaries import RELEASES, SCHEDULERS, VERSIONS
from kubelab.control_plane import ControlPlane
from kubelab.decisions.check import filter_part, without_dra
from kubelab.decisions.generate import GENERATORS, scenarios, to_yaml
from kubelab.decisions.observe import Attempt, Inconclusive, observe
from kubelab.errors import LabError

#: The largest share of a suite that each outcome may take; 1 for those not listed.
QUOTAS = {
    "placement": {"unschedulable": 0.32, "lone node": 0.06},
    "volumes": {"unschedulable": 0.48, "lone node": 0.12},
    "preemption": {"scored": 0, "lone node": 0, "unschedulable": 0.3},
    "late-binding": {"unschedulable": 0.35},
    "requests": {"unschedulable": 0.1, "lone node": 0.1},
}
#: The suites in which the probe may preempt: its whole message counts, and a failure is
#: recorded twice.
PREEMPTING = {"preemption", "nominations", "selectors", "devices"}


def expectation(suite: str, attempt: Attempt) -> Json:
    """The fields are described in check.py."""
    if attempt.error:
        return {"pod": attempt.pod, "result": "error", "message": attempt.error}
    if attempt.message is None:
        scheduled: Json = {"pod": attempt.pod, "result": "scheduled"}
        if suite == "devices":
            scheduled["devices"] = {attempt.node: attempt.devices}
        if not attempt.totals:
            return {**scheduled, "feasible": [attempt.node], "best": [attempt.node]}
        nodes, top = sorted(attempt.totals), max(attempt.totals.values())
        return {
            **scheduled,
            "feasible": nodes,
            "best": [node for node in nodes if attempt.totals[node] == top],
            "totals": {node: attempt.totals[node] for node in nodes},
            "scores": {node: attempt.scores[node] for node in nodes},
        }
    failed = {"pod": attempt.pod, "result": "unschedulable", "feasible": []}
    if attempt.node:
        return {
            **failed,
            "filterMessage": filter_part(attempt.message),
            "preemption": {"node": attempt.node, "victims": sorted(attempt.victims)},
        }
    if suite in PREEMPTING:
        message = attempt.message if suite == "devices" else without_dra(attempt.message)
        return {**failed, "message": message, "preemption": None}
    return {**failed, "filterMessage": filter_part(attempt.message)}


def outcome(expected: Json) -> str:
    if expected["result"] == "scheduled":
        return "scored" if "scores" in expected else "lone node"
    return "preempting" if expected.get("preemption") else str(expected["result"])


def record(plane: ControlPlane, suite: str, text: str) -> Json:
    """Record from the text that will be stored, so that the two cannot differ."""
    scenario = yaml.safe_load(text)
    expected = expectation(suite, observe(plane, scenario))
    if "preemption" in expected and expected != expectation(suite, observe(plane, scenario)):
        raise Inconclusive("two recordings disagree")
    return expected


def to_json(expected: Json) -> str:
    """One line per field, and one per node's scores."""

    def render(key: str, value: Json) -> str:
        if key != "scores":
            return json.dumps(value)
        return (
            "{\n"
            + ",\n".join(f'  "{node}": {json.dumps(scores)}' for node, scores in value.items())
            + "}"
        )

    return (
        "{"
        + ",\n ".join(f'"{key}": {render(key, value)}' for key, value in expected.items())
        + "}\n"
    )


def decision_plane(release: str | None) -> ControlPlane:
    version = SCHEDULERS[release or "hints"]
    return ControlPlane(version, devices.api_flags(version))


def serves(plane: ControlPlane, suite: str) -> bool:
    return suite != "devices" or plane.minor >= devices.FIRST_MINOR


def record_suite(
    plane: ControlPlane, suite: str, seed: int, count: int, out: Path, release: str | None = None
) -> Counter[str]:
    """Each scenario names `release`, which is the plane's."""
    kept: Counter[str] = Counter()
    series = scenarios(suite, seed)
    while kept.total() < count:
        scenario = next(series)
        if release:
            scenario["scheduler"] = {"release": release, **scenario.get("scheduler", {})}
        text = to_yaml(scenario)
        try:
            expected = record(plane, suite, text)
        except (ApiError, Inconclusive) as error:
            print(f"dropped {scenario['name']}: {error}", flush=True)
            continue
        kind = outcome(expected)
        if kept[kind] >= QUOTAS.get(suite, {}).get(kind, 1) * count:
            print(f"dropped {scenario['name']}: enough {kind} cases", flush=True)
            continue
        kept[kind] += 1
        (out / f"{kept.total():03}.yaml").write_text(text)
        (out / f"{kept.total():03}.expected.json").write_text(to_json(expected))
    return kept


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--suite", choices=GENERATORS, required=True)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("--out", metavar="DIR", type=Path, required=True)
    parser.add_argument("--release", choices=VERSIONS, help=f"default: {RELEASES['hints']}")


def run(args: argparse.Namespace) -> int:
    with decision_plane(args.release) as plane:
        if not serves(plane, args.suite):
            raise LabError(f"{plane.version} does not serve the objects of {args.suite}")
        args.out.mkdir(parents=True, exist_ok=True)
        kept = record_suite(plane, args.suite, args.seed, args.count, args.out, args.release)
    print(", ".join(f"{number} {kind}" for kind, number in kept.most_common()))
    return 0
