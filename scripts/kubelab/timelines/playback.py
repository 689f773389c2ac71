"""Plays one case against a real control plane, in real time."""

from __future__ import annotations

import contextlib
import copy
import re
import time
from dataclasses import dataclass, field
from datetime import datetime
from http import HTTPStatus

from kubelab import devices
from kubelab.api import ApiError, Json, collection
from kubelab.control_plane import ControlPlane
from kubelab.timelines.case import Case, seconds, window_of
from kubelab.timelines.kubectl import Drain

ATTEMPT_VERBOSITY = 3
#: Before 1.31 the scheduler reports itself healthy ahead of its informers.
WARM_UP_SECONDS = 0.4
ATTEMPTED = re.compile(r'^I\d{4} .*Attempting to schedule pod(?:: |" pod=")([^\s"]+)')
BOUND = re.compile(
    r'"Successfully bound pod to node" pod="(.+?)" node="(.+?)".* feasibleNodes=(\d+)'
)
REJECTED = re.compile(r'"Unable to schedule pod; no fit; waiting" pod="(.+?)" err="(.*)"')


@dataclass
class Attempt:
    pod: str
    window: int
    delay: float  # seconds into the window
    node: str | None = None
    bound_window: int | None = None  # later than `window` if the pod waited for a volume
    feasible_nodes: int = 0
    rejection: str | None = None


@dataclass
class Take:
    """One playing of a case."""

    pods: list[str]  # those that the scheduler was to place
    attempts: list[Attempt]
    evictions: list[int]
    lag: float  # the longest that an event took effect behind its time
    drains: Json = field(default_factory=dict)  # by node


def is_pending(manifest: Json) -> bool:
    return manifest["kind"] == "Pod" and not manifest["spec"].get("nodeName")


def reference(manifest: Json) -> tuple[str, str, str]:
    """Kind, namespace and name of a manifest, or of the target of an event."""
    meta = manifest.get("metadata", manifest)
    return manifest["kind"], meta.get("namespace", "default"), meta["name"]


class Playback:
    """Leaves the control plane as empty as it found it, since starting a new one costs far more."""

    def __init__(self, plane: ControlPlane, case: Case) -> None:
        self.plane, self.case = plane, case
        self.paths: dict[tuple[str, str, str], str] = {}
        self.pods: list[str] = []
        self.evictions: list[int] = []
        self.drains: list[Drain] = []
        self.has_devices = any(item["apiVersion"] == devices.API for item in case.objects)

    def run(self) -> Take:
        try:
            self.set_stage()
            starts, lag = self.play()
            self.stop_drains()
            return Take(
                self.pods,
                read_attempts(self.plane.scheduler_log.read_text(), starts),
                self.evictions,
                max([lag, *(drain.lag for drain in self.drains)]),
                {drain.node: drain.course(starts) for drain in self.drains},
            )
        finally:
            self.clear_stage()

    def set_stage(self) -> None:
        if self.has_devices:
            devices.start_claim_controller(self.plane)
        for manifest in self.case.objects:
            if not is_pending(manifest):
                self.create(manifest)
        gates = [f"--feature-gates={gate}={on}" for gate, on in self.case.feature_gates.items()]
        self.plane.start_scheduler(self.case.config, ATTEMPT_VERBOSITY, *gates)
        time.sleep(WARM_UP_SECONDS)

    def play(self) -> tuple[list[float], float]:
        """Return the wall-clock start of each window, and the lag."""
        arrivals: list[Json] = [
            {"at": 0, "create": manifest} for manifest in self.case.objects if is_pending(manifest)
        ]
        zero, lag = time.time(), 0.0
        starts = {0.0: zero}
        for event in arrivals + self.case.events:
            at = seconds(event["at"])
            time.sleep(max(zero + at - time.time(), 0))
            starts.setdefault(at, time.time())
            self.apply(event)
            lag = max(lag, time.time() - zero - at)
        time.sleep(max(zero + self.case.until - time.time(), 0))
        return list(starts.values()), lag

    def stop_drains(self) -> None:
        for drain in self.drains:
            drain.stop()

    def clear_stage(self) -> None:
        self.stop_drains()
        self.plane.stop("kube-scheduler")
        if self.has_devices:
            self.plane.stop("kube-controller-manager")
            devices.clear_claims(self.plane)
        for (kind, _, name), path in reversed(self.paths.items()):
            with contextlib.suppress(ApiError):  # already deleted
                self.plane.request("DELETE", path, {"gracePeriodSeconds": 0})
                if kind == "Namespace":  # no controller runs to finalize it
                    self.plane.request(
                        "PUT",
                        f"{path}/finalize",
                        {"metadata": {"name": name}, "spec": {"finalizers": []}},
                    )

    def apply(self, event: Json) -> None:
        match event:
            case {"create": manifest}:
                self.create(manifest)
            case {"patch": target, "with": changes}:
                self.patch(self.path_of(target), changes)
            case {"delete": target}:
                options = (
                    {"gracePeriodSeconds": int(seconds(event["gracePeriod"]))}
                    if "gracePeriod" in event
                    else {}
                )
                self.plane.request("DELETE", self.path_of(target), options)
            case {"evict": target}:
                self.evictions.append(self.evict(*reference(target)[1:]))
            case {"drain": _}:
                self.drains.append(Drain(self.plane, event))
            case _:
                raise ValueError(f"cannot play {event} without kubelets or controllers")

    def path_of(self, target: Json) -> str:
        if reference(target) not in self.paths:
            raise ValueError(f"{target} was never created")
        return self.paths[reference(target)]

    def create(self, manifest: Json) -> None:
        kind, namespace, name = key = reference(manifest)
        self.paths[key] = f"{collection(manifest['apiVersion'], kind, namespace)}/{name}"
        if is_pending(manifest):
            self.pods.append(f"{namespace}/{name}")
        manifest = copy.deepcopy(manifest)
        if kind == "Pod":
            for container in manifest["spec"]["containers"] + manifest["spec"].get(
                "initContainers", []
            ):
                container.setdefault("image", "none")
        try:
            self.plane.create(manifest)
        except ApiError as error:
            if error.status != HTTPStatus.FORBIDDEN:
                raise
            time.sleep(0.3)  # admission has yet to see a new PriorityClass or Namespace
            self.plane.create(manifest)

    def patch(self, path: str, changes: Json) -> None:
        if rest := {key: value for key, value in changes.items() if key != "status"}:
            self.plane.request("PATCH", path, rest)
        if "status" in changes:
            self.plane.request("PATCH", f"{path}/status", {"status": changes["status"]})

    def evict(self, namespace: str, name: str) -> int:
        body = {
            "apiVersion": "policy/v1" if self.plane.minor >= 22 else "policy/v1beta1",
            "kind": "Eviction",
            "metadata": {"namespace": namespace, "name": name},
        }
        try:
            return int(
                self.plane.request(
                    "POST", f"{collection('v1', 'Pod', namespace)}/{name}/eviction", body
                )["code"]
            )
        except ApiError as error:
            return error.status


def time_of(line: str, year: int) -> float:
    day, clock = line[1:].split()[:2]
    return datetime.strptime(f"{year}{day} {clock}", "%Y%m%d %H:%M:%S.%f").timestamp()


def read_attempts(log: str, starts: list[float]) -> list[Attempt]:
    """The attempts in a kube-scheduler log, given the wall-clock start of each window."""
    year = datetime.fromtimestamp(starts[0]).year
    attempts: list[Attempt] = []
    latest: dict[str, Attempt] = {}
    for line in log.splitlines():
        if match := ATTEMPTED.search(line):
            at = time_of(line, year)
            window = window_of(starts, at)
            latest[match[1]] = Attempt(match[1], window, round(at - starts[window], 3))
            attempts.append(latest[match[1]])
        elif match := BOUND.search(line):
            latest[match[1]].node, latest[match[1]].feasible_nodes = match[2], int(match[3])
            latest[match[1]].bound_window = window_of(starts, time_of(line, year))
        elif match := REJECTED.search(line):
            latest[match[1]].rejection = match[2]
    return attempts
