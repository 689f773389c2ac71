"""Put one scenario to the real scheduler and read the probe's first attempt from its log."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from kubelab import devices
from kubelab.api import ApiError, Json, collection
from kubelab.control_plane import ControlPlane
from kubelab.decisions.case import name_of
from kubelab.decisions.case import pod as plain_pod

#: Left in place between cases: admission caches them, and their names determine their content.
PERMANENT_KINDS = {"Namespace", "PriorityClass", "RuntimeClass"}
VERBOSE_FILES = "--vmodule=schedule_one=10,preemption=10,default_preemption=10,binder=4"
DRY_RUN_VICTIM = "Pod is a potential preemption victim on node"
DEVICE_ERROR = 'running "DynamicResources" filter plugin'
PATIENCE_SECONDS = 20
#: Before this minor version, the victims are deleted before the attempt fails.
ASYNC_PREEMPTION_SINCE = 33

LOG_LINE = re.compile(r'^[IWE]\d{4} [^\]]+\] "([^"]+)"(.*)\n', re.MULTILINE)
LOG_FIELD = re.compile(r'(\w+)=("(?:[^"\\]|\\.)*"|\S+)')


class Inconclusive(Exception):
    """The attempt ended in an unforeseen error, or its traces do not add up."""


@dataclass
class Attempt:
    """What the scheduler reported.

    `node` is where it bound the probe or, with a `message`, which node it nominated.
    """

    pod: str
    node: str | None = None
    message: str | None = None
    scores: dict[str, dict[str, int]] = field(default_factory=dict)
    totals: dict[str, int] = field(default_factory=dict)
    victims: list[str] = field(default_factory=list)
    error: str | None = None
    devices: list[list[str]] = field(default_factory=list)  # each a request and its device


def observe(plane: ControlPlane, scenario: Json) -> Attempt:
    """The first attempt on the last pod to arrive, each arriving once the one before was tried."""
    objects, events = scenario["objects"], scenario["events"]
    arrivals = [event["create"] for event in events if "create" in event]
    with _cleared_afterwards(plane, [*objects, *arrivals]):
        for item in objects:
            _create(plane, item)
            if item.get("globalDefault"):
                _await_default_class(plane, name_of(item))
            if "deletionTimestamp" in item["metadata"]:  # without a kubelet it stays terminating
                plane.request("DELETE", f"{_path(item)}/{name_of(item)}")
        for target in (event["delete"] for event in events if "delete" in event):
            plane.request(
                "DELETE", f"{collection('v1', 'Pod', target['namespace'])}/{target['name']}"
            )
        settings = scenario.get("scheduler", {})
        gates = [f"--feature-gates={k}={on}" for k, on in settings.get("featureGates", {}).items()]
        plane.start_scheduler(settings.get("config"), 0, VERBOSE_FILES, *gates)
        for item in arrivals:
            _create(plane, item)
            _await_attempt(plane, item)
        attempt = _await_attempt(plane, (arrivals or objects)[-1])
        if _has_devices(objects):
            attempt.devices = _devices_given(plane, objects, attempt.pod.partition("/")[2])
        return attempt


def _has_devices(items: list[Json]) -> bool:
    return any(item["apiVersion"] == devices.API for item in items)


def _devices_given(plane: ControlPlane, objects: list[Json], pod: str) -> list[list[str]]:
    """Those of the pod's claims that had none before. Upstream numbers an extended resource."""
    before = {name_of(item) for item in objects if "allocation" in item.get("status", {})}
    return sorted(
        [
            "extended" if result["request"].startswith("container-") else result["request"],
            f"{result['driver']}/{result['pool']}/{result['device']}",
        ]
        for claim in devices.list_claims(plane)
        if name_of(claim) not in before
        and any(user["name"] == pod for user in claim["status"].get("reservedFor", []))
        for result in claim["status"]["allocation"]["devices"]["results"]
    )


def _await_attempt(plane: ControlPlane, pod: Json) -> Attempt:
    key = f"{pod['metadata'].get('namespace', 'default')}/{name_of(pod)}"
    for _ in _polls("the attempt did not finish"):
        if attempt := first_attempt(plane.scheduler_log.read_text(), key, plane.minor):
            break
    assert attempt
    return attempt


def _await_default_class(plane: ControlPlane, name: str | None) -> None:
    """Admission reads the classes from a cache."""
    trial = plain_pod("trial", {})
    for _ in _polls("admission did not notice the default PriorityClass"):
        admitted = plane.request("POST", f"{_path(trial)}?dryRun=All", trial)
        if admitted["spec"].get("priorityClassName") == name:
            return


def _polls(complaint: str) -> Iterator[None]:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        yield
        time.sleep(0.02)
    raise Inconclusive(complaint)


def first_attempt(log: str, pod: str, minor: int) -> Attempt | None:
    """The outcome, or None while the log is incomplete."""
    attempt = Attempt(pod)
    planned: dict[str, list[str]] = {}  # victims by node in the dry run
    in_cycle = None
    for text, fields in _entries(log):
        if text == "Attempting to schedule pod":
            in_cycle = fields["pod"]
        # A dry run's lines name the victim and not the preemptor.
        if (
            in_cycle if text == DRY_RUN_VICTIM else fields.get("preemptor", fields.get("pod"))
        ) != pod:
            continue
        match text:
            case "Preemptor Pod preempted victim Pod":
                attempt.victims.append(fields["victim"])
                attempt.node = fields["node"]
            case "Async Preemption finished completely":
                if fields["result"] != "success" or sorted(attempt.victims) != sorted(
                    planned[fields["node"]]
                ):
                    raise Inconclusive("the pods deleted are not the victims chosen")
                planned.clear()
            case _ if attempt.message:
                continue  # a later attempt
            case "Plugin scored node for pod":
                attempt.scores.setdefault(fields["node"], {})[fields["plugin"]] = int(
                    fields["score"]
                )
            case "Calculated node's final score for pod":
                attempt.totals[fields["node"]] = int(fields["score"])
            case "Successfully bound pod to node":
                if int(fields["feasibleNodes"]) != max(1, len(attempt.totals)):
                    raise Inconclusive("not every feasible node was scored")
                attempt.node = fields["node"]
                return attempt
            case "BindPodVolumes":  # no controller runs that would let the binding finish
                attempt.node = fields["node"]
                return attempt
            case _ if text == DRY_RUN_VICTIM:
                planned.setdefault(fields["node"], []).append(fields["pod"])
            case "the target node for the preemption is determined":
                attempt.node = fields["node"]
            case "Unable to schedule pod; no fit; waiting":
                attempt.message = fields["err"]
            case "Error scheduling pod; retrying" if DEVICE_ERROR in fields["err"]:
                attempt.error = fields["err"]
                return attempt
            case "Error scheduling pod; retrying":
                raise Inconclusive(fields["err"])
        if attempt.message and not (attempt.node and planned and minor >= ASYNC_PREEMPTION_SINCE):
            return attempt
    return None


def _entries(log: str) -> Iterator[tuple[str, dict[str, str]]]:
    for text, rest in LOG_LINE.findall(log):
        yield (
            text,
            {
                key: json.loads(value) if value.startswith('"') else value
                for key, value in LOG_FIELD.findall(rest)
            },
        )


def _path(item: Json) -> str:
    return collection(
        item["apiVersion"], item["kind"], item["metadata"].get("namespace", "default")
    )


def _create(plane: ControlPlane, item: Json, retries: int = 20) -> None:
    try:
        plane.create(item)
    except ApiError as error:
        if (
            error.status == 403 and retries
        ):  # admission has yet to see a class that was just created
            time.sleep(0.05)
            _create(plane, item, retries - 1)
        elif not (error.status == 409 and item["kind"] in PERMANENT_KINDS):
            raise
        elif labels := item["metadata"].get("labels"):
            path = f"{_path(item)}/{name_of(item)}"
            plane.request("PATCH", path, {"metadata": {"labels": labels}})


@contextmanager
def _cleared_afterwards(plane: ControlPlane, items: list[Json]) -> Iterator[None]:
    try:
        yield
    finally:
        plane.stop("kube-scheduler")
        if _has_devices(items):
            devices.clear_claims(plane)
        for path in {_path(item) for item in items if item["kind"] not in PERMANENT_KINDS}:
            plane.request("DELETE", f"{path}?gracePeriodSeconds=0")
        for item in items:
            if item.get("globalDefault"):
                with suppress(ApiError):  # the case ended before it was created
                    plane.request("DELETE", f"{_path(item)}/{name_of(item)}")
                _await_default_class(plane, None)
