"""Confirm the answers of `capacity` and `diagnose` on a real control plane.

Each random cluster is built with more pods than fit, and dumped. The copies that `capacity --of`
counts, and a few more, are created and taken away again. Then one of the fixes of `diagnose` is
played. The exit status is 1 if the real cluster contradicts an answer.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import random
import tempfile
import time
from pathlib import Path

from kubelab.api import ApiError, Json, collection
from kubelab.benchmarks.timing import output_of
from kubelab.binaries import require_schedsim
from kubelab.control_plane import ControlPlane
from kubelab.controllers.record import CONTROLLERS
from kubelab.timelines.case import seconds
from kubelab.timelines.vocabulary import labels, pod, requests, spec
from kubelab.whole.generate import Plan, build_cluster, manifest_of, new_app, placement_rule
from kubelab.whole.kubelets import STARTUP_SECONDS, Kubelets
from kubelab.whole.record import MORE_CONTROLLERS, NODE_FLAGS, WholeRun, await_controllers

SPARE_COPIES = 3
#: Longer than a start-up, a grace period and a minReadySeconds of the suite.
QUIET_SECONDS = STARTUP_SECONDS + 6


def crowded_plan(seed: int, index: int) -> Plan:
    """Jobs are left out: their pods finish, and would free room by themselves."""
    plan = Plan(random.Random(f"answers {seed} {index}"))
    build_cluster(plan)
    plan.objects = [obj for obj in plan.objects if obj["kind"] not in ("Job", "ResourceQuota")]
    big = new_app(plan, plan.rng.choice(["Deployment", "StatefulSet"]), "low")
    big.cpu_milli = max(plan.nodes.values()) * plan.rng.randint(60, 90) // 100
    big.replicas = len(plan.nodes) + 1
    plan.objects.append(manifest_of(plan, big))
    return plan


class Confirmation(WholeRun):
    def __init__(self, kubelets: Kubelets, plan: Plan, path: Path, schedsim: str) -> None:
        super().__init__(kubelets, plan, path)
        self.schedsim = schedsim

    def ask(self, command: str, *flags: object) -> Json:
        dump = self.case.path.with_suffix(".dump.json")
        answer: Json = json.loads(output_of(self.schedsim, command, dump, "--json", *flags))
        return answer

    def count_pending(self) -> int:
        return sum(life.state == "pending" for life in self.lives())

    def confirm_count(self) -> tuple[str, int, int]:
        rng = self.plan.rng
        cpu = f"{rng.choice([150, 300, 450])}m"
        traits = [labels(app="copy"), requests(cpu=cpu), placement_rule(rng, "copy")]
        traits.append(spec(priorityClassName="low"))
        path = self.case.path.with_suffix(".pod.json")
        path.write_text(json.dumps(pod("copy", *traits)))
        fits = self.ask("capacity", "--of", path)["fits"]
        names = [f"copy-{number}" for number in range(fits + SPARE_COPIES)]
        for name in names:
            self.plane.create(pod(name, *traits))
        self.await_quiet(STARTUP_SECONDS + 2)
        bound = sum(life.workload == "copy" and life.state != "pending" for life in self.lives())
        for name in reversed(names):
            path_of_copy = f"{collection('v1', 'Pod')}/{name}"
            self.plane.request("DELETE", path_of_copy, {"gracePeriodSeconds": 0})
        self.await_quiet(STARTUP_SECONDS + 1)
        return f"copies of {cpu} that fit", fits, bound

    def confirm_fix(self) -> tuple[str, int, int] | None:
        self.dump()
        fixes = [fix for group in self.ask("diagnose")["pending"] for fix in group["fixes"]]
        if not fixes:
            return None
        fix, before = self.plan.rng.choice(fixes), self.count_pending()
        zero = time.time() - seconds(fix["events"][0]["at"])
        for event in fix["events"]:
            time.sleep(max(zero + seconds(event["at"]) - time.time(), 0))
            self.play_event(event)
        self.await_quiet(QUIET_SECONDS)
        return fix["text"], fix["places"], before - self.count_pending()

    def play_event(self, event: Json) -> None:
        if event.get("create", {}).get("kind") == "Node":
            self.kubelets.register(event["create"])
        elif event.get("delete", {}).get("kind") == "Pod":
            with contextlib.suppress(ApiError):  # its controller was quicker
                self.plane.request("DELETE", f"{collection('v1', 'Pod')}/{event['delete']['name']}")
        else:
            self.apply(event)

    def confirm(self) -> list[tuple[str, int, int]]:
        try:
            self.build()
            self.dump()
            return [each for each in (self.confirm_count(), self.confirm_fix()) if each]
        finally:
            self.clear_stage()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schedsim", metavar="SCHEDSIM")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=12, metavar="N", help="clusters")
    parser.add_argument("--out", type=Path, metavar="DIR", help="keep the dumps here")


def run(args: argparse.Namespace) -> int:
    require_schedsim(args.schedsim)
    confirmed = asked = 0
    with tempfile.TemporaryDirectory() as scratch, ControlPlane() as plane:
        folder = args.out or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        plane.start_scheduler()
        plane.start_controllers(f"{CONTROLLERS},{MORE_CONTROLLERS}", NODE_FLAGS)
        kubelets = Kubelets(plane)
        await_controllers(plane)
        for index in range(args.count):
            plan, path = crowded_plan(args.seed, index), folder / f"{index:03}.yaml"
            for what, ours, real in Confirmation(kubelets, plan, path, args.schedsim).confirm():
                asked += 1
                confirmed += ours == real
                verdict = "confirmed" if ours == real else "DIFFERS"
                print(f"{index}: {verdict}: {what}: {ours} here, {real} on Kubernetes", flush=True)
    print(f"{confirmed} of {asked} answers are confirmed")
    return 0 if confirmed == asked else 1
