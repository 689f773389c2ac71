"""Write the `controllers` suite, and record what the real kube-controller-manager makes of it.

After each event a case is left to settle, and its pods and budgets are written down. kubelab
stands in for the scheduler and the kubelets: a pod is bound and Ready at once, and goes at once
when deleted, unless its start-up or its grace is a day.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kubelab.api import CLUSTER_SCOPED, ApiError, Json, collection
from kubelab.control_plane import ControlPlane
from kubelab.controllers.stories import DAY_SECONDS, STEP_SECONDS, STORIES
from kubelab.timelines.case import Case
from kubelab.timelines.playback import Playback
from kubelab.timelines.vocabulary import annotated
from kubelab.timelines.vocabulary import manifest, merged

CONTROLLERS = (
    "deployment,replicaset,statefulset,daemonset,job,disruption,garbagecollector,"
    "taint-eviction-controller"
)
POLL_SECONDS = 0.5
START_SECONDS = 15
QUIET_SECONDS = 8
#: A Job waits 10 s after its first failure, and 20 s after its second.
JOB_QUIET_SECONDS = 28
VERBS = {"create", "patch", "delete", "evict"}
BUDGET_FIELDS = ("expectedPods", "desiredHealthy", "currentHealthy", "disruptionsAllowed")


def state_of(pod: Json) -> str:
    if pod["status"]["phase"] in ("Succeeded", "Failed"):
        return str(pod["status"]["phase"]).lower()
    if "deletionTimestamp" in pod["metadata"]:
        return "terminating"
    conditions = {(c["type"], c["status"]) for c in pod["status"].get("conditions", [])}
    return "ready" if ("Ready", "True") in conditions else "unready"


def counts_of(budget: Json) -> str:
    return " ".join(str(budget["status"][field]) for field in BUDGET_FIELDS)


def node_for(pod: Json) -> str:
    with contextlib.suppress(KeyError):
        affinity = pod["spec"]["affinity"]["nodeAffinity"]
        required = affinity["requiredDuringSchedulingIgnoredDuringExecution"]
        return str(required["nodeSelectorTerms"][0]["matchFields"][0]["values"][0])
    return "n1"


class Stage(Playback):
    """One case, in a namespace of its name."""

    def __init__(self, plane: ControlPlane, case: Case) -> None:
        super().__init__(plane, case)
        self.namespace = case.path.stem
        self.pods_path = collection("v1", "Pod", self.namespace)
        self.budgets_path = collection("policy/v1", "PodDisruptionBudget", self.namespace)
        self.uids: dict[str, str] = {}  # of the objects of time 0, by kind and name
        has_jobs = any(obj["kind"] == "Job" for obj in case.objects)
        self.quiet_seconds = JOB_QUIET_SECONDS if has_jobs else QUIET_SECONDS

    def load(self) -> None:
        self.plane.create(manifest("v1", "Namespace", self.namespace))
        for obj in self.case.objects:
            if obj["metadata"]["name"] == "n1":
                continue
            obj = self.at_home(obj)
            for owner in obj["metadata"].get("ownerReferences", []):
                owner["uid"] = self.uids[f"{owner['kind']}/{owner['name']}"]
            self.create(obj)
            created = self.plane.request("GET", self.path_of(obj))
            self.uids[f"{obj['kind']}/{obj['metadata']['name']}"] = created["metadata"]["uid"]

    def at_home(self, obj: Json) -> Json:
        if obj["kind"] in CLUSTER_SCOPED:
            return obj
        home = {"namespace": self.namespace}
        return merged(obj, {"metadata": home} if "metadata" in obj else home)

    def path_of(self, target: Json) -> str:
        if target["kind"] == "Pod":  # it may be one that a controller made
            return f"{self.pods_path}/{target.get('metadata', target)['name']}"
        return super().path_of(target)

    def tend(self, pod: Json) -> None:
        meta = pod["metadata"]
        path, notes = f"{self.pods_path}/{meta['name']}", meta.get("annotations", {})
        if "deletionTimestamp" in meta:
            if meta["deletionGracePeriodSeconds"] < DAY_SECONDS:
                if state_of(pod) == "terminating":
                    self.patch(path, {"status": {"phase": "Failed"}})
                options = {"gracePeriodSeconds": 0, "preconditions": {"uid": meta["uid"]}}
                self.plane.request("DELETE", path, options)
        elif "nodeName" not in pod["spec"]:
            binding = {"metadata": {"name": meta["name"]}, "target": {"name": node_for(pod)}}
            self.plane.request("POST", f"{path}/binding", binding)
        elif pod["status"]["phase"] == "Pending":
            ready = {"type": "Ready", "status": str(notes.get("schedsim/startup") != "1d")}
            phase = "Succeeded" if "schedsim/duration" in notes else "Running"
            self.patch(path, {"status": {"phase": phase, "conditions": [ready]}})

    def group_of(self, pod: Json) -> str:
        """Only what does not depend on chance: a name in a StatefulSet, and otherwise a label."""
        meta = pod["metadata"]
        owner = meta.get("ownerReferences", [{"kind": "none"}])[0]["kind"]
        name = meta["name"] if owner == "StatefulSet" else meta["labels"]["app"]
        origin = "loaded" if meta["uid"] in self.uids.values() else "new"
        return f"{owner} {name} {pod['spec']['containers'][0]['image']} {origin} {state_of(pod)}"

    def look(self) -> tuple[str, Json]:
        """Tends the pods. Returns a mark that any change alters, and what is to be written down."""
        pods = self.plane.request("GET", self.pods_path)["items"]
        budgets = self.plane.request("GET", self.budgets_path)["items"]
        for pod in pods:
            with contextlib.suppress(ApiError):  # a controller came first
                self.tend(pod)
        return json.dumps([pods, budgets]), {
            "pods": dict(sorted(Counter(map(self.group_of, pods)).items())),
            "budgets": {budget["metadata"]["name"]: counts_of(budget) for budget in budgets},
        }

    def await_quiet(self) -> Json:
        last_mark, since = "", time.monotonic()
        while True:
            mark, state = self.look()
            if mark != last_mark:
                last_mark, since = mark, time.monotonic()
            elif time.monotonic() - since > self.quiet_seconds:
                return state
            time.sleep(POLL_SECONDS)

    def settle(self) -> Json:
        """A pod's change refreshes only one of the budgets that select it, so all are touched."""
        state = self.await_quiet()
        if len(state["budgets"]) < 2:
            return state
        for name in state["budgets"]:
            self.patch(f"{self.budgets_path}/{name}", annotated(touched=str(time.time())))
        return self.await_quiet()

    def record(self) -> None:
        states = [self.settle()]
        for event in self.case.events:
            self.apply(event | {verb: self.at_home(event[verb]) for verb in VERBS & set(event)})
            states.append(self.settle())
        recording = {
            "release": self.plane.version,
            "states": {f"{(i + 1) * STEP_SECONDS - 1}s": state for i, state in enumerate(states)},
            "evictions": self.evictions,
        }
        self.case.expected_path.write_text(json.dumps(recording, indent=1) + "\n")
        print(f"recorded {self.case.path}", flush=True)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    names = [story.name for story in STORIES]
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="CASE")


def run(args: argparse.Namespace) -> int:
    args.folder.mkdir(parents=True, exist_ok=True)
    cases = []
    for story in STORIES:
        if story.name in args.only:
            (path := args.folder / f"{story.name}.yaml").write_text(story.scenario())
            cases.append(Case.load(path))
    with ControlPlane() as plane:
        plane.create(cases[0].objects[0])  # n1
        stages = [Stage(plane, case) for case in cases]
        for stage in stages:
            stage.load()
        plane.start_controllers(CONTROLLERS)
        time.sleep(START_SECONDS)
        with ThreadPoolExecutor(len(stages)) as pool:
            list(pool.map(Stage.record, stages))
    return 0
