"""Check the cost model: fit it to `basic`, and predict the time to place other workloads.

Each round runs every workload once on a real control plane, so that a drift in the machine's speed
falls on all alike. Costs and real times are medians over the rounds. The check passes if `basic`
at another size is predicted within 30%. Run it on an otherwise idle machine.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median

from kubelab.api import Json
from kubelab.benchmarks import workloads
from kubelab.benchmarks.measure import measure
from kubelab.errors import LabError

FITTED, RESIZED = "basic", "basic-resized"
OTHERS = ["mixed", "spread", "anti-affinity", "preemption"]
TOLERANCE = 0.30
PODS_PER_NODE = 2


def basic_on(nodes: int) -> Json:
    pods = [workloads.pod(f"pod-{i}") for i in range(PODS_PER_NODE * nodes)]
    return {**workloads.scenario("basic"), "objects": workloads.nodes(nodes) + pods}


def schedsim_output(schedsim: Path, *arguments: str | Path) -> str:
    done = subprocess.run([schedsim.resolve(), *arguments], capture_output=True, text=True)
    if done.returncode:
        raise LabError(f"schedsim {arguments[0]}: {done.stderr.strip()}")
    return done.stdout


def median_costs_us(schedsim: Path, scrapes: list[Path]) -> dict[str, float]:
    fitted: dict[str, list[float]] = {}
    for scrape in scrapes:
        fragment = schedsim_output(schedsim, "calibrate", scrape)
        for key, value in re.findall(r"^ +(\w+): ([\d.]+)us", fragment, re.MULTILINE):
            fitted.setdefault(key, []).append(float(value))
    return {key: median(values) for key, values in fitted.items()}


def simulated_seconds(schedsim: Path, scenario: Path, costs_us: dict[str, float]) -> float:
    database = scenario.with_suffix(".db")
    settings = [f"--set=model.costs.{key}={value:.3f}us" for key, value in costs_us.items()]
    schedsim_output(schedsim, "run", scenario, "--db", database, *settings)
    with closing(sqlite3.connect(database)) as connection:
        query = "SELECT value / 1e9 FROM totals WHERE name = 'last_bound_ns'"
        return float(connection.execute(query).fetchone()[0])


def measure_rounds(
    paths: dict[str, Path], scrapes: list[Path], rounds_of_others: int
) -> dict[str, list[float]]:
    """The real seconds of each workload; there is a round for each scrape."""
    seconds: dict[str, list[float]] = {name: [] for name in paths}
    for scrape in scrapes:
        for name, path in paths.items():
            if name in OTHERS and len(seconds[name]) == rounds_of_others:
                continue
            wall = measure(path, "hints", "", scrape if name == FITTED else None)["wall_s"]
            seconds[name].append(wall)
            print(f"{name}: {wall} s, load average {os.getloadavg()[0]:.1f}", file=sys.stderr)
    return seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schedsim", type=Path)
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 10), metavar="N")
    parser.add_argument("--nodes", type=int, default=5000, help="of `basic` as it is fitted")
    parser.add_argument("--resized-nodes", type=int, default=2000, help="of `basic` as predicted")
    parser.add_argument("--others", nargs="*", choices=OTHERS, default=OTHERS)
    parser.add_argument(
        "--rounds-of-others", type=int, default=9, choices=range(1, 10), metavar="N", help="at most"
    )


def run(args: argparse.Namespace) -> int:
    scenarios = {FITTED: basic_on(args.nodes), RESIZED: basic_on(args.resized_nodes)}
    scenarios.update({name: workloads.scenario(name) for name in args.others})
    schedsim_output(args.schedsim, "--version")
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{name}.json") for name in scenarios}
        for name, path in paths.items():
            path.write_text(json.dumps(scenarios[name]))
        scrapes = [Path(folder, f"{number}.prom") for number in range(args.rounds)]
        real = measure_rounds(paths, scrapes, args.rounds_of_others)
        costs_us = median_costs_us(args.schedsim, scrapes)
        simulated = {
            name: simulated_seconds(args.schedsim, path, costs_us) for name, path in paths.items()
        }
    errors = {name: simulated[name] / median(real[name]) - 1 for name in real}
    print("costs:", ", ".join(f"{key} {value:g}us" for key, value in costs_us.items()))
    print("\n| workload | real runs, s | median | simulated | error |\n|---|---|--:|--:|--:|")
    for name, seconds in real.items():
        runs = ", ".join(f"{each:.1f}" for each in seconds)
        figures = f"{median(seconds):.1f} | {simulated[name]:.1f} | {errors[name]:+.0%}"
        print(f"| `{name}` | {runs} | {figures} |")
    return int(abs(errors[RESIZED]) > TOLERANCE)
