"""Compare `schedsim explain` with decisions recorded from the real kube-scheduler.

NNN.expected.json holds `pod` and `result`, and whichever of these apply:
  feasible       the nodes that passed every filter
  best           the nodes with the top total; any of them may be chosen
  scores         by node, the weighted plugin scores; an absent one is 0
  totals         by node; like `scores`, left out when a lone feasible node won unscored
  filterMessage  the FailedScheduling text up to "preemption: "
  message        the whole text
  devices        for the node that was chosen, each request with a device that it was given
  preemption     null, or the nominated node and its victims
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from kubelab.api import Json
from kubelab.binaries import require_schedsim
from kubelab.suites import scenarios_in

TIMEOUT_SECONDS = 30
DIFFERENCES_SHOWN = 6


def without_dra(message: str) -> str:
    """Drop what the DynamicResources plugin adds to a failure.

    That is its remark, or its error after a PreFilter verdict.
    """
    return re.sub(r"no new claims to deallocate,? ?|(?<=\.) not found$", "", message).strip()


def filter_part(message: str) -> str:
    return without_dra(message).partition(" preemption: ")[0]


def comparisons(expected: Json, actual: Json) -> Iterator[tuple[str, object, object]]:
    """Subject, expected value and actual value of everything that the recording settles."""
    feasible = {name: node for name, node in actual["nodes"].items() if node["feasible"]}
    preemption = actual["preemption"]
    yield "pod", expected["pod"], actual["pod"]
    yield "result", expected["result"], actual["result"]
    if "feasible" in expected:
        yield "feasible", expected["feasible"], sorted(feasible)
    if actual["node"] in expected.get("devices", {}):
        granted = [
            [item["request"] if item["claim"] else "extended", item["device"]]
            for item in actual.get("devices", [])
        ]
        yield "devices", expected["devices"][actual["node"]], sorted(granted)
    for name in sorted(expected.get("scores", {}).keys() & feasible.keys()):
        wanted, given = expected["scores"][name], feasible[name].get("scores") or {}
        for plugin in sorted(wanted.keys() | given.keys()):
            yield f"{name} {plugin}", wanted.get(plugin, 0), given.get(plugin, 0)
        yield f"{name} total", expected["totals"][name], feasible[name].get("total")
    if "best" in expected and actual["node"] not in expected["best"]:
        yield "node", " or ".join(expected["best"]), actual["node"]
    if "filterMessage" in expected:
        yield "message", expected["filterMessage"], filter_part(actual["message"] or "")
    if "message" in expected:
        yield "message", expected["message"], actual["message"]
    if "preemption" in expected:
        yield (
            "preemption",
            expected["preemption"],
            preemption and {"node": preemption["node"], "victims": sorted(preemption["victims"])},
        )


def differences(schedsim: str, case: Path) -> list[str]:
    try:
        expected = json.loads(case.with_suffix(".expected.json").read_text())
        process = subprocess.run(
            [schedsim, "explain", str(case), "--pod", expected["pod"], "--json"],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        return [str(error)]
    if process.returncode != 0:
        return [f"exit status {process.returncode}: {process.stderr.strip()[:300]}"]
    try:
        return [
            f"{subject}: expected {json.dumps(wanted)}, got {json.dumps(given)}"
            for subject, wanted, given in comparisons(expected, json.loads(process.stdout))
            if wanted != given
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        return [f"not the JSON of `explain`: {error!r}"]


def check_cases(schedsim: str, cases: list[Path]) -> tuple[int, int]:
    """Print what differs. Returns how many cases passed, and how many failed."""
    failed = 0
    for case in cases:
        if found := differences(schedsim, case):
            failed += 1
            print(f"FAIL {case}", *found[:DIFFERENCES_SHOWN], sep="\n  ")
            if hidden := found[DIFFERENCES_SHOWN:]:
                print(f"  and {len(hidden)} more")
    return len(cases) - failed, failed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schedsim", metavar="SCHEDSIM")
    parser.add_argument("folders", metavar="DIR", type=Path, nargs="+")


def run(args: argparse.Namespace) -> int:
    require_schedsim(args.schedsim)
    passed, failed = check_cases(args.schedsim, scenarios_in(args.folders))
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0
