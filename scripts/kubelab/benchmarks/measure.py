"""Run a benchmark scenario (see `workloads`) on the real control plane; print its cost as JSON.

The objects are loaded first and untimed. The clock starts when the scheduler is ready, and stops
at `until` or, without one, when every pod is bound, or has been tried once the devices ran out. Run
it on an otherwise idle machine.
"""

from __future__ import annotations

import argparse
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kubelab import devices
from kubelab.api import Json
from kubelab.binaries import RELEASES
from kubelab.control_plane import ControlPlane
from kubelab.errors import LabError
from kubelab.timelines.case import Case, seconds
from kubelab.timelines.playback import Playback, is_pending

PATIENCE_SECONDS = 900


def total(plane: ControlPlane, metric: str, **wanted: str) -> float:
    return sum(value for labels, value in plane.metrics(metric) if wanted.items() <= labels.items())


def mean_ms(plane: ControlPlane, histogram: str, **wanted: str) -> float | None:
    count = total(plane, f"{histogram}_count", **wanted)
    return round(1000 * total(plane, f"{histogram}_sum", **wanted) / count, 4) if count else None


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def load(playback: Playback, objects: list[Json]) -> None:
    """Nodes keep their order, which sampling depends on; pods go in side by side."""
    for manifest in objects:
        if manifest["kind"] != "Pod":
            playback.create(manifest)
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                playback.create, (manifest for manifest in objects if manifest["kind"] == "Pod")
            )
        )


def read_workload(path: Path, policy: str) -> tuple[str, Case]:
    """The name of a benchmark scenario, and its content."""
    try:
        scenario = json.loads(path.read_text())
        return scenario["name"], Case(
            path,
            [policy],
            scenario["scheduler"]["config"],
            scenario["objects"],
            scenario.get("events", []),
            seconds(scenario.get("until", 0)),
        )
    except (ValueError, KeyError, TypeError) as error:
        raise LabError(f"{path}: not a benchmark scenario in JSON: {error!r}") from None


def is_done(plane: ControlPlane, case: Case) -> bool:
    pending = sum(map(is_pending, case.objects))
    slices = [item for item in case.objects if item["kind"] == "ResourceSlice"]
    room = sum(len(item["spec"]["devices"]) for item in slices) if slices else pending
    attempts = plane.metrics("scheduler_schedule_attempts_total")
    bound = sum(count for labels, count in attempts if labels["result"] == "scheduled")
    return bound >= min(pending, room) and sum(count for _, count in attempts) >= pending


def measure(path: Path, policy: str, gates: str, scrape: Path | None = None) -> Json:
    name, case = read_workload(path, policy)
    with ControlPlane(RELEASES[policy]) as plane:
        playback = Playback(plane, case)
        load(playback, case.objects)
        plane.start_scheduler(case.config, 0, *([f"--feature-gates={gates}"] if gates else []))
        if playback.has_devices:
            devices.start_claim_controller(plane)
        zero = time.monotonic()
        for event in case.events:
            time.sleep(max(zero + seconds(event["at"]) - time.monotonic(), 0))
            playback.apply(event)
        time.sleep(max(zero + case.until - time.monotonic(), 0))
        while not case.until and not is_done(plane, case):
            if time.monotonic() - zero > PATIENCE_SECONDS:
                raise LabError(f"{path}: pods still pending")
            time.sleep(0.25)
        wall = time.monotonic() - zero
        if scrape:
            scrape.write_text(plane.scrape())
        points = "scheduler_framework_extension_point_duration_seconds"
        return {
            "scenario": name,
            "requeue": policy,
            "release": plane.version,
            "feature_gates": gates,
            "wall_s": round(wall, 2),
            "scheduler_cpu_s": cpu_seconds(plane.pid("kube-scheduler")),
            "attempts": {
                result: int(total(plane, "scheduler_schedule_attempts_total", result=result))
                for result in ("scheduled", "unschedulable", "error")
            },
            "mean_ms": {
                "attempt_scheduled": mean_ms(
                    plane, "scheduler_scheduling_attempt_duration_seconds", result="scheduled"
                ),
                "attempt_unschedulable": mean_ms(
                    plane, "scheduler_scheduling_attempt_duration_seconds", result="unschedulable"
                ),
                "hint": mean_ms(plane, "scheduler_queueing_hint_execution_duration_seconds"),
                **{
                    point: mean_ms(plane, points, extension_point=point)
                    for point in ("PreFilter", "Filter", "PostFilter", "PreScore", "Score", "Bind")
                },
            },
        }


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", type=Path)
    parser.add_argument("--requeue", choices=RELEASES, default="hints")
    parser.add_argument(
        "--feature-gates",
        default="",
        help="as kube-scheduler takes them: SchedulerPopFromBackoffQ=false",
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="also append the line here")
    parser.add_argument("--scrape", type=Path, metavar="FILE", help="save the final /metrics here")


def run(args: argparse.Namespace) -> int:
    line = json.dumps(measure(args.scenario, args.requeue, args.feature_gates, args.scrape))
    print(line)
    if args.out:
        args.out.parent.mkdir(parents=True, exist_ok=True)
        with args.out.open("a") as file:
            print(line, file=file)
    return 0
