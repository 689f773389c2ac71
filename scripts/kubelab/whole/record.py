"""Play random whole runs on the real API server, controller manager and scheduler together.

A cluster is built and left to settle, and `kubectl get` dumps it to NAME.dump.json. Then the events
of NAME.yaml are played until nothing more happens, and the outcome goes to NAME.expected.json.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import subprocess
import time
from collections import Counter, defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kubelab.api import ApiError, Json, collection
from kubelab.control_plane import ControlPlane
from kubelab.controllers.record import CONTROLLERS
from kubelab.flow_yaml import one_line
from kubelab.timelines.case import Case, seconds
from kubelab.timelines.playback import Playback
from kubelab.whole.generate import Plan, plan_run
from kubelab.whole.kubelets import LEASES, NODES, PODS, STARTUP_SECONDS, Kubelets, Life
from kubelab.whole.stories import STORIES

#: The defaults of 50 s and 5 s would make a node's failure slow to record, and vague in time.
NODE_GRACE_SECONDS = 10
NODE_FLAGS = (f"--node-monitor-grace-period={NODE_GRACE_SECONDS}s", "--node-monitor-period=500ms")
MORE_CONTROLLERS = "nodelifecycle,podgc,resourcequota"
DUMPED = "nodes,priorityclasses,pdb,quota,deploy,rs,sts,ds,jobs,pods"
#: Longer than a drain's retry, and than any start-up, grace period or toleration of the suite.
QUIET_SECONDS = 7
#: While a workload lacks pods, a controller may be in its backoff: 10 s for a Job, and then 20 s.
BACKOFF_QUIET_SECONDS = 22
#: Nothing shows for this long after these events.
SILENT_SECONDS = {"failNode": NODE_GRACE_SECONDS + 2, "delete": 60}
LONGEST_SECONDS = 120
#: The steps in a pod's life that schedsim's `pods` table shows.
TIMED_STEPS = ("created", "bound", "ready", "succeeded", "gone")
COUNTED_STATES = ("ready", "pending", "succeeded")


class WholeRun(Playback):
    def __init__(self, kubelets: Kubelets, plan: Plan, path: Path) -> None:
        super().__init__(kubelets.plane, Case(path, [], {}, plan.objects, plan.events, 0))
        self.kubelets, self.plan = kubelets, plan

    def lives(self) -> list[Life]:
        return list(self.kubelets.lives.values())

    def build(self) -> None:
        """The quota comes last: its status takes a while, and until then it refuses every pod."""
        for obj in self.case.objects:
            if obj["kind"] == "ResourceQuota":
                self.await_quiet(STARTUP_SECONDS + 1)
            (self.kubelets.register if obj["kind"] == "Node" else self.create)(obj)
        self.await_quiet(STARTUP_SECONDS + 2.5)
        if any(life.preempted and life.workload.startswith("job") for life in self.lives()):
            self.await_quiet(2 * BACKOFF_QUIET_SECONDS)  # which a dump would not show

    def dump(self) -> None:
        command = [str(self.plane.programs["kubectl"]), f"--kubeconfig={self.plane.kubeconfig}"]
        command += [f"--cache-dir={self.plane.dir}/kubectl", "get", DUMPED, "-A", "-o", "json"]
        listed = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        items = ",\n".join(json.dumps(item, separators=(",", ":")) for item in listed["items"])
        self.case.path.with_suffix(".dump.json").write_text(
            f'{{"apiVersion":"v1","kind":"List","items":[\n{items}\n]}}\n'
        )

    def apply(self, event: Json) -> None:
        match event:
            case {"failNode": {"name": name}}:
                self.kubelets.fail(name)
            case {"failNode": {"selector": {"matchLabels": wanted}}}:
                for node in self.plane.request("GET", NODES)["items"]:
                    if wanted.items() <= node["metadata"]["labels"].items():
                        self.kubelets.fail(node["metadata"]["name"])
            case {"recoverNode": {"name": name}}:
                self.kubelets.recover(name)
            case {"patch": {"kind": "Node", "name": name}, "with": changes}:
                self.patch(f"{NODES}/{name}", changes)
            case {"delete": {"kind": "Node", "name": name}}:
                self.kubelets.up.remove(name)
                self.plane.request("DELETE", f"{NODES}/{name}")
            case _:
                super().apply(event)

    def lacks_pods(self) -> bool:
        states = ("pending", "unready", "ready", "succeeded")
        present = Counter(life.workload for life in self.lives() if life.state in states)
        return any(present[app.name] < app.replicas for app in self.plan.apps)

    def await_quiet(self, quiet: float, while_lacking: float = 0) -> None:
        began = time.time()
        while time.time() < began + LONGEST_SECONDS:
            last = max([began, *(at for life in self.lives() for at in list(life.steps.values()))])
            if time.time() - last > max(quiet, while_lacking * self.lacks_pods()):
                return
            time.sleep(0.25)

    def play_events(self) -> float:
        """Returns the wall-clock time that stands for time 0."""
        zero = silent_until = time.time()
        for event in self.case.events:
            time.sleep(max(zero + seconds(event["at"]) - time.time(), 0))
            self.apply(event)
            silence = max(SILENT_SECONDS.get(verb, 0) for verb in event)
            silent_until = max(silent_until, time.time() + silence)
        time.sleep(max(silent_until + self.plan.patience - time.time(), 0))
        self.await_quiet(QUIET_SECONDS, BACKOFF_QUIET_SECONDS)
        return zero

    def outcome(self, zero: float) -> Json:
        self.stop_drains()
        workloads: dict[str, Counter[str]] = defaultdict(Counter)
        moments = [drain.ended for drain in self.drains if drain.process.returncode >= 0]
        for life in self.lives():
            if life.steps.get("gone", zero) < zero:
                continue
            moments += [life.steps[step] for step in TIMED_STEPS if step in life.steps]
            if life.state in COUNTED_STATES:
                workloads[life.workload][life.state] += 1
            if life.preempted:
                workloads[life.workload]["victims"] += 1
        first_event = zero + seconds(self.case.events[0]["at"])
        return {
            "release": self.plane.version,
            "workloads": dict(sorted(workloads.items())),
            "drains": {drain.node: drain.course([zero])["outcome"] for drain in self.drains},
            "settled_after": round(max(first_event, *moments) - first_event, 2),
            "history": self.history(zero),
        }

    def history(self, zero: float) -> list[str]:
        """For the reader of a case that differs."""
        return [
            f"{life.pod['metadata']['name']} on {life.pod['spec'].get('nodeName', 'no node')}: "
            + ", ".join(f"{step} {at - zero:.1f}" for step, at in life.steps.items() if at > zero)
            for life in self.lives()
            if max(life.steps.values()) > zero
        ] + [f"drain of {drain.node}: {drain.ended - zero:.1f}" for drain in self.drains]

    def write_scenario(self, until: float) -> None:
        path, summary = self.case.path, ", then ".join(self.plan.topics)
        model = {
            "podStartup": f"{STARTUP_SECONDS}s",
            "nodeMonitorGracePeriod": f"{NODE_GRACE_SECONDS}s",
        }
        lines = [
            f"# {summary[0].upper()}{summary[1:]}.",
            "apiVersion: schedsim/v1",
            "kind: Scenario",
            f"until: {until:.1f}s",
            f"model: {one_line(model)}",
            f"objects: [{path.with_suffix('.dump.json').name}]",
            "events:",
            *(f"  - {one_line(event)}" for event in self.case.events),
        ]
        path.write_text("\n".join(lines) + "\n")

    def clear_stage(self) -> None:
        """Owners go first, so that nothing comes back."""
        self.stop_drains()
        self.kubelets.up.clear()
        at_once = {"gracePeriodSeconds": 0, "propagationPolicy": "Background"}
        owned = [collection("apps/v1", kind) for kind in ("ReplicaSet", "ControllerRevision")]
        for path in [*reversed(self.paths.values()), *owned, NODES, LEASES]:
            with contextlib.suppress(ApiError):  # already deleted
                self.plane.request("DELETE", path, at_once)
        while self.plane.request("DELETE", PODS, at_once)["items"]:
            time.sleep(0.5)
        self.kubelets.lives.clear()

    def record(self) -> None:
        try:
            self.build()
            self.dump()
            for life in self.lives():
                life.preempted = False
            zero = self.play_events()
            until, outcome = time.time() - zero, self.outcome(zero)
        finally:
            self.clear_stage()
        self.case.expected_path.write_text(json.dumps(outcome, indent=1) + "\n")
        self.write_scenario(until)
        print(f"recorded {self.case.path}", flush=True)


def record_on_one_plane(waiting: deque[tuple[Plan, Path]]) -> None:
    with ControlPlane() as plane:
        plane.start_scheduler({"clientConnection": {"qps": 50, "burst": 100}})
        plane.start_controllers(f"{CONTROLLERS},{MORE_CONTROLLERS}", NODE_FLAGS)
        kubelets = Kubelets(plane)
        await_controllers(plane)
        while waiting:
            WholeRun(kubelets, *waiting.popleft()).record()


def await_controllers(plane: ControlPlane) -> None:
    """The quota controller is the last to start."""
    path = f"{collection('v1', 'ResourceQuota')}/probe"
    quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "probe"}}
    plane.create(quota | {"spec": {"hard": {"pods": "1"}}})
    deadline = time.time() + LONGEST_SECONDS
    while not plane.request("GET", path)["status"] and time.time() < deadline:
        time.sleep(0.5)
    plane.request("DELETE", path)


def record_runs(plans: dict[str, Plan], planes: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    waiting = deque((plan, folder / f"{name}.yaml") for name, plan in plans.items())
    with ThreadPoolExecutor(planes) as pool:
        try:
            list(pool.map(record_on_one_plane, [waiting] * planes))
        finally:
            waiting.clear()  # when interrupted, each plane ends with its present run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--seed", type=int, help="record random runs")
    choice.add_argument("--designed", nargs="*", metavar="CASE", help="or these; by default all")
    parser.add_argument("--count", type=int, default=50, metavar="N")
    parser.add_argument("--planes", type=int, default=2, metavar="N", help="control planes at once")


def run(args: argparse.Namespace) -> int:
    if args.seed is None:
        plans = {name: STORIES[name] for name in args.designed or STORIES}
    else:
        plans = {f"{args.seed}-{i:03}": plan_run(args.seed, i) for i in range(args.count)}
    record_runs(plans, args.planes, args.folder)
    return 0
