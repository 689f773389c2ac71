"""Start schedsim from the dump of each recorded whole run, and compare how the two settle.

Compared are each workload's Ready, pending and succeeded pods and its victims of preemption, and
how each drain ends. Ties can change those: between nodes, between pods that are alike in priority,
and between things that happen within moments of each other. So a run that differs is played again
with other seeds, each with the dump's objects in another order and with other latencies, and agrees
if one of them gives all of the real outcome.
"""

from __future__ import annotations

import argparse
import json
import random
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from kubelab.api import Json
from kubelab.binaries import require_schedsim
from kubelab.errors import LabError
from kubelab.suites import scenarios_in
from kubelab.timelines.case import Case, seconds
from kubelab.whole.kubelets import STARTUP_SECONDS

SEEDS = 200
#: The most that each latency is drawn as.
LONGEST_MS = {"costs.apiCall": 60, "costs.watch": 30, "controllerLatency": 60}
#: kubectl takes time to start.
LATEST_EVENT_MS = 300
TOLERATED_ERROR = 0.15
#: A run that settles sooner did nothing, and has no time to compare.
SHORTEST_TIMED_SECONDS = 1
COUNTS = """
SELECT name, 'ready', ready FROM workloads
UNION ALL SELECT name, 'pending', 1 FROM pods WHERE fate = 'waiting'
UNION ALL SELECT name, 'succeeded', 1 FROM pods WHERE fate = 'succeeded'
UNION ALL SELECT name, 'victims', 1 FROM pods WHERE uid IN (SELECT victim_uid FROM preemptions)
"""
LAST_MOMENT = """
SELECT coalesce(max(at_ns), 0) / 1e9 FROM (
    SELECT created_ns AS at_ns FROM pods
    UNION ALL SELECT ended_ns FROM pods
    UNION ALL SELECT bound_ns + ? FROM pods WHERE NOT preplaced AND fate = 'running'
    UNION ALL SELECT end_ns FROM drains)
"""


@dataclass
class Outcome:
    facts: Json  # such as {"web ready": 3, "drain of n1": "failed"}
    settled_after: float

    def differences(self, real: Outcome) -> list[str]:
        return [
            f"{fact}: {real.facts.get(fact, 0)} on Kubernetes, {self.facts.get(fact, 0)} here"
            for fact in sorted(self.facts | real.facts)
            if self.facts.get(fact, 0) != real.facts.get(fact, 0)
        ]


def recorded(case: Case) -> Outcome:
    recording = json.loads(case.expected_path.read_text())
    facts = {f"drain of {node}": outcome for node, outcome in recording["drains"].items()}
    for name, counts in recording["workloads"].items():
        facts |= {f"{name} {state}": count for state, count in counts.items()}
    return Outcome(facts, recording["settled_after"])


def shuffled(case: Case, seed: int, folder: Path) -> Path:
    items = random.Random(seed).sample(case.objects, len(case.objects))
    (folder / case.includes[0]).write_text(json.dumps({"kind": "List", "items": items}))
    return Path(shutil.copy(case.path, folder))


def jittered(case: Case, seed: int) -> list[str]:
    rng = random.Random(seed)
    settings = {f"model.{key}": rng.uniform(1, most) for key, most in LONGEST_MS.items()}
    settings["model.podStartup"] = 1000 * STARTUP_SECONDS + settings["model.costs.apiCall"]
    for index, event in enumerate(case.events):
        late_ms = rng.uniform(0, LATEST_EVENT_MS)
        settings[f"events.{index}.at"] = 1000 * seconds(event["at"]) + late_ms
    return [f"--set={key}={ms:.0f}ms" for key, ms in settings.items()]


def simulated(schedsim: str, case: Case, seed: int) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/run.db"
        scenario = case.path if seed == 1 else shuffled(case, seed, Path(folder))
        command = [schedsim, "run", str(scenario), "--db", path, "--seed", str(seed)]
        command += jittered(case, seed) if seed > 1 else []
        played = subprocess.run(command, capture_output=True, text=True, check=False)
        if played.returncode != 0:
            raise LabError(f"schedsim failed on {case.path}: {played.stderr.strip()}")
        with closing(sqlite3.connect(path)) as db:
            counts: Counter[str] = Counter()
            for name, state, count in db.execute(COUNTS):
                counts[f"{name.split('-')[0]} {state}"] += count
            drains = {
                f"drain of {node}": outcome if outcome in ("drained", "failed") else "open"
                for node, outcome in db.execute("SELECT node, outcome FROM drains")
            }
            [(last,)] = db.execute(LAST_MOMENT, [STARTUP_SECONDS * 1e9])
    return Outcome({**counts, **drains}, max(last - seconds(case.events[0]["at"]), 0))


def nearest(schedsim: str, case: Case, real: Outcome) -> tuple[int, Outcome]:
    """The first seed that agrees, or else the one that differs least."""
    tried = {}
    for seed in range(1, SEEDS + 1):
        tried[seed] = simulated(schedsim, case, seed)
        if not tried[seed].differences(real):
            break
    return min(tried.items(), key=lambda each: len(each[1].differences(real)))


def check_runs(schedsim: str, scenarios: list[Path]) -> bool:
    agreed, after_a_tie, errors = 0, 0, []
    for case in map(Case.load, scenarios):
        real = recorded(case)
        seed, ours = nearest(schedsim, case, real)
        differences = ours.differences(real)
        agreed += not differences
        after_a_tie += not differences and seed > 1
        if real.settled_after >= SHORTEST_TIMED_SECONDS:
            errors.append(abs(ours.settled_after / real.settled_after - 1))
        verdict = "DIFFERS" if differences else f"agrees with seed {seed}"
        times = f"{real.settled_after:.1f} s on Kubernetes, {ours.settled_after:.1f} s here"
        print(f"{case.path}: {verdict}; {times}", *differences, sep="\n    ")
    error = statistics.median(errors or [0])
    print(f"{agreed} of {len(scenarios)} runs agree, {after_a_tie} of them only with another seed")
    print(f"the median error of the time to settle is {error:.1%}, over {len(errors)} runs")
    return agreed == len(scenarios) and error <= TOLERATED_ERROR


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schedsim", metavar="SCHEDSIM")
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR")


def run(args: argparse.Namespace) -> int:
    require_schedsim(args.schedsim)
    return 0 if check_runs(args.schedsim, scenarios_in(args.folders)) else 1
