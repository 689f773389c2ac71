"""Stands in for the kubelets, as schedsim models them, and notes what becomes of every pod."""

from __future__ import annotations

import contextlib
import http.client
import sched
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from kubelab.api import ApiError, Json, collection
from kubelab.control_plane import ControlPlane
from kubelab.controllers.record import state_of
from kubelab.timelines.case import seconds

STARTUP_SECONDS = 3
HEARTBEAT_SECONDS = 2
POLL_SECONDS = 0.02
NODES = collection("v1", "Node")
PODS = collection("v1", "Pod")
LEASES = collection("coordination.k8s.io/v1", "Lease", "kube-node-lease")


def timestamp() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def condition(kind: str, holds: bool) -> Json:
    return {"type": kind, "status": str(holds), "lastTransitionTime": timestamp()}


def ready_status() -> Json:
    return {"conditions": [condition("Ready", True) | {"lastHeartbeatTime": timestamp()}]}


@dataclass
class Life:
    """One pod. `steps` has the wall-clock time at which it was first seen in each state."""

    pod: Json  # its last version
    steps: dict[str, float]
    preempted: bool = False

    @property
    def workload(self) -> str:
        return str(self.pod["metadata"]["name"].split("-")[0])

    @property
    def state(self) -> str:
        if "gone" in self.steps:
            return "gone"
        return state_of(self.pod) if "nodeName" in self.pod["spec"] else "pending"


class Kubelets:
    """Their threads end with the control plane."""

    def __init__(self, plane: ControlPlane) -> None:
        self.plane = plane
        self.up: set[str] = set()
        self.lives: dict[str, Life] = {}  # by UID
        self.agenda = sched.scheduler(time.time)
        for task in (self.follow_pods, self.work, self.send_heartbeats):
            threading.Thread(target=self.until_disconnected, args=[task], daemon=True).start()

    @staticmethod
    def until_disconnected(task: Callable[[], None]) -> None:
        with contextlib.suppress(OSError, http.client.HTTPException):
            task()

    def register(self, node: Json) -> None:
        """The lease comes first, as the controller remembers an earlier node of this name."""
        name = node["metadata"]["name"]
        lease = {"metadata": {"name": name}, "spec": {"renewTime": timestamp()}}
        self.plane.request("POST", LEASES, lease)
        self.plane.create(node | {"status": node["status"] | ready_status()})
        self.up.add(name)

    def recover(self, node: str) -> None:
        self.up.add(node)
        self.renew_lease(node)
        self.plane.request("PATCH", f"{NODES}/{node}/status", {"status": ready_status()})
        for life in list(self.lives.values()):
            if life.pod["spec"].get("nodeName") == node and life.state == "terminating":
                self.after(0, self.remove, life)
            elif life.pod["spec"].get("nodeName") == node:
                self.after(STARTUP_SECONDS, self.report_ready, life)

    def fail(self, node: str) -> None:
        """Its last heartbeat is now, so that the grace period counts from the failure."""
        self.up.remove(node)
        self.renew_lease(node)

    def renew_lease(self, node: str) -> None:
        with contextlib.suppress(ApiError):  # the run is over
            self.plane.request("PATCH", f"{LEASES}/{node}", {"spec": {"renewTime": timestamp()}})

    def send_heartbeats(self) -> None:
        while True:
            for node in list(self.up):
                self.renew_lease(node)
            time.sleep(HEARTBEAT_SECONDS)

    def work(self) -> None:
        while True:
            self.agenda.run(blocking=False)
            time.sleep(POLL_SECONDS)

    def follow_pods(self) -> None:
        while True:  # the server ends a watch after half an hour or so
            for event in self.plane.watch(PODS):
                self.observe(event["object"], event["type"] == "DELETED")

    def observe(self, pod: Json, gone: bool) -> None:
        meta = pod["metadata"]
        life = self.lives.setdefault(meta["uid"], Life(pod, {"created": time.time()}))
        life.pod = pod
        reasons = {each.get("reason") for each in pod["status"].get("conditions", [])}
        # One that was leaving anyway is nobody's victim, although the scheduler marks it so.
        life.preempted |= "PreemptionByScheduler" in reasons and "deleted" not in life.steps
        if "nodeName" in pod["spec"] and "bound" not in life.steps:
            life.steps["bound"] = time.time()
            self.after(0, self.start, life)
            self.after(STARTUP_SECONDS, self.report_ready, life)
            if duration := meta.get("annotations", {}).get("schedsim/duration"):
                self.after(seconds(duration), self.succeed, life)
        if "deletionTimestamp" in meta and "deleted" not in life.steps:
            life.steps["deleted"] = time.time()
            self.after(meta["deletionGracePeriodSeconds"], self.remove, life)
        life.steps.setdefault("gone" if gone else life.state, time.time())

    def after(self, delay: float, action: Callable[[Life], None], life: Life) -> None:
        def act() -> None:
            if life.pod["spec"].get("nodeName") in self.up and life.state != "gone":
                with contextlib.suppress(ApiError):  # it has gone meanwhile
                    action(life)

        self.agenda.enter(delay, 0, act)

    def report(self, life: Life, phase: str, ready: bool, **more: str) -> None:
        if life.state in ("succeeded", "failed"):
            return
        meta = life.pod["metadata"]
        others = [c for c in life.pod["status"].get("conditions", []) if c["type"] != "Ready"]
        status = {"phase": phase, "conditions": [*others, condition("Ready", ready)], **more}
        body = {"metadata": {"uid": meta["uid"]}, "status": status}
        self.plane.request("PATCH", f"{PODS}/{meta['name']}/status", body)

    def start(self, life: Life) -> None:
        self.report(life, "Running", False, startTime=timestamp())

    def report_ready(self, life: Life) -> None:
        if life.state == "unready":
            self.report(life, "Running", True)

    def succeed(self, life: Life) -> None:
        self.report(life, "Succeeded", False)

    def remove(self, life: Life) -> None:
        meta = life.pod["metadata"]
        self.report(life, "Failed", False)
        options = {"gracePeriodSeconds": 0, "preconditions": {"uid": meta["uid"]}}
        self.plane.request("DELETE", f"{PODS}/{meta['name']}", options)
