"""Run schedsim on recorded timelines and compare its results database with what Kubernetes did."""

from __future__ import annotations

import argparse
import json
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from kubelab.api import Json
from kubelab.binaries import SCHEDULERS, flag_of, policy_of, require_schedsim
from kubelab.errors import LabError
from kubelab.suites import scenarios_in
from kubelab.timelines.case import window_of

TIMEOUT_SECONDS = 60
CALL_STATUSES = ("201", "403", "404", "409", "429", "500")
MARKS = {True: "x", False: ".", None: "?"}
LEGEND = "One mark per window, from one event to the next: x attempted, . not attempted, ? either."


def check(schedsim: str, scenario: Path, policy: str, recording: Json) -> list[str]:
    """Everything that is wrong with one run."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.db"
        try:
            process = subprocess.run(
                [schedsim, "run", scenario, "--db", path, flag_of(policy), policy],
                capture_output=True,
                text=True,
                errors="replace",
                timeout=TIMEOUT_SECONDS,
            )
            if process.returncode != 0:
                return [f"exit status {process.returncode}: {process.stderr.strip()[-300:]}"]
            with closing(sqlite3.connect(path)) as db:
                return list(differences(db, policy, recording))
        except (OSError, subprocess.TimeoutExpired, sqlite3.Error) as error:
            return [str(error)]


def differences(db: sqlite3.Connection, policy: str, recording: Json) -> Iterator[str]:
    runs = db.execute("SELECT requeue, status FROM runs").fetchall()
    if runs != [(policy_of(policy), "complete")]:
        yield f"runs: expected one complete run of {policy}, got {runs}"
        return
    expected = recording["policies"][policy]
    starts = [round(start * 1e9) for start in recording["windows"]]
    for pod, course in expected["pods"].items():
        yield from pod_differences(db, pod, course, starts)
    for node, course in expected.get("drains", {}).items():
        if (actual := drain_course(db, node, starts)) != course:
            yield f"drain of {node}: expected {course}, got {actual}"
    statuses = [status for (status,) in db.execute("SELECT status FROM evictions ORDER BY at_ns")]
    if statuses != expected.get("evictions", statuses):
        yield f"evictions: expected {expected['evictions']}, got {statuses}"


def drain_course(db: sqlite3.Connection, node: str, starts: list[int]) -> Json | None:
    columns = ", ".join(f"status_{status}" for status in CALL_STATUSES)
    query = f"SELECT outcome, end_ns, {columns} FROM drains WHERE node = ?"
    if not (row := db.execute(query, [node]).fetchone()):
        return None
    outcome, end_ns, *counts = row
    calls = {status: count for status, count in zip(CALL_STATUSES, counts) if count}
    if outcome in ("blocked", "unfinished"):
        return {"outcome": "open", "window": None, "calls": calls}
    return {"outcome": outcome, "window": window_of(starts, end_ns), "calls": calls}


def pod_differences(
    db: sqlite3.Connection, pod: str, course: Json, starts: list[int]
) -> Iterator[str]:
    named = "namespace || '/' || name = ?"
    rows = db.execute(
        f"SELECT bound_ns, node FROM pods WHERE {named} ORDER BY created_ns", [pod]
    ).fetchall()
    if not rows:
        yield f"{pod}: not in pods"
        return
    times = db.execute(
        f"SELECT start_ns FROM attempts JOIN pods USING (run_id, uid) WHERE {named}", [pod]
    )
    busy = {window_of(starts, time) for (time,) in times}
    attempted = [window in busy for window in range(len(starts))]
    if any(wanted not in (None, got) for wanted, got in zip(course["attempted"], attempted)):
        yield f"{pod}: expected attempts {marks(course['attempted'])} got {marks(attempted)}"
    bound = next(
        (
            {"window": window_of(starts, time), "node": node}
            for time, node in rows
            if time is not None
        ),
        None,
    )
    if bound != course["bound"]:
        yield f"{pod}: expected {fate(course['bound'], starts)}, got {fate(bound, starts)}"


def marks(attempted: Sequence[bool | None]) -> str:
    return f"[{''.join(MARKS[state] for state in attempted)}]"


def fate(bound: Json | None, starts: list[int]) -> str:
    return (
        f"a bind to {bound['node']} in the window from {starts[bound['window']] / 1e9:g}s"
        if bound
        else "no bind"
    )


def check_cases(schedsim: str, scenarios: list[Path], only: str | None = None) -> tuple[int, int]:
    """Print what differs. Returns how many runs passed, and how many failed."""
    passed = failed = 0
    for scenario in scenarios:
        if not (file := scenario.with_suffix(".expected.json")).exists():
            raise LabError(f"{scenario} has not been recorded")
        recording = json.loads(file.read_text())
        for policy in recording["policies"]:
            if only not in (None, policy):
                continue
            if problems := check(schedsim, scenario, policy, recording):
                failed += 1
                print(f"FAIL {scenario} {flag_of(policy)} {policy}", *problems, sep="\n  ")
            else:
                passed += 1
    return passed, failed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = LEGEND
    parser.add_argument("schedsim", type=Path, metavar="SCHEDSIM")
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    parser.add_argument(
        "--requeue", "--release", choices=SCHEDULERS, help="check only this policy or release"
    )


def run(args: argparse.Namespace) -> int:
    schedsim = str(args.schedsim.resolve())
    require_schedsim(schedsim)
    passed, failed = check_cases(schedsim, scenarios_in(args.folders), args.requeue)
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1
