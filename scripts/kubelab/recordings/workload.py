"""A small workload with one of each thing that a replay must understand, and its kubelet."""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from http.client import HTTPException

from kubelab.api import ApiError, Json
from kubelab.benchmarks.workloads import node, pod
from kubelab.control_plane import ControlPlane

PODS = "/api/v1/namespaces/default/pods"
DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments"
JOB_SECONDS = 3.0
SHUTDOWN_SECONDS = 1.0
STEP_SECONDS = 2.0
#: Tests look for this in everything that a replay writes.
PRIVATE = "hunter2"


def private_pod(name: str, cpu: str, **spec: object) -> Json:
    manifest = pod(name, cpu, app=name)
    manifest["spec"].update(spec, terminationGracePeriodSeconds=30)
    manifest["metadata"]["annotations"] = {"example.com/token": PRIVATE}
    manifest["spec"]["containers"][0]["env"] = [{"name": "PASSWORD", "value": PRIVATE}]
    return manifest


def controller(api_version: str, kind: str, template: Json, **spec: object) -> Json:
    metadata = dict(template["metadata"])
    return {
        "apiVersion": api_version,
        "kind": kind,
        "metadata": {"name": metadata.pop("name")},
        "spec": {"template": {"metadata": metadata, "spec": template["spec"]}, **spec},
    }


def set_up(plane: ControlPlane) -> None:
    """What is there before the recording starts."""
    plane.create(node(0))
    plane.create(
        {
            "apiVersion": "scheduling.k8s.io/v1",
            "kind": "PriorityClass",
            "metadata": {"name": "high"},
            "value": 1000,
        }
    )
    plane.create(private_pod("resident", "1", priorityClassName="high"))


def play(plane: ControlPlane) -> None:
    """Nodes have 4 CPUs, and the sizes leave the scheduler one choice at each step."""
    web = controller(
        "apps/v1",
        "Deployment",
        private_pod("web", "1"),
        replicas=2,
        selector={"matchLabels": {"app": "web"}},
    )
    job = controller("batch/v1", "Job", private_pod("batch", "1", restartPolicy="Never"))
    gated = private_pod("gated", "2", schedulingGates=[{"name": "example.com/quota"}])
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "resident"}}
    steps: list[tuple[str, str, Json | None] | Json] = [
        web,
        job,
        private_pod("large", "3"),  # waits for the second node
        node(1),
        gated,
        private_pod("urgent", "4", priorityClassName="high"),  # preempts `large`
        ("PATCH", f"{DEPLOYMENTS}/web", {"spec": {"replicas": 1}}),
        ("PATCH", f"{PODS}/gated", {"spec": {"schedulingGates": None}}),
        ("POST", f"{PODS}/resident/eviction", eviction),
        ("DELETE", f"{PODS}/urgent", None),
        private_pod("urgent", "4"),  # the same name, another pod
    ]
    for step in steps:
        if isinstance(step, tuple):
            plane.request(*step)
        else:
            plane.create(step)
        time.sleep(STEP_SECONDS)


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def act_as_kubelet(plane: ControlPlane) -> None:
    """Start bound pods, finish those of Jobs, and remove deleted ones, until the server stops."""
    done: set[tuple[str, str]] = set()

    def call(method: str, path: str, body: Json) -> None:
        with suppress(ApiError, OSError):
            plane.request(method, path, body)

    def once(meta: Json, what: str) -> bool:
        first = (meta["uid"], what) not in done
        done.add((meta["uid"], what))
        return first

    def finish(path: str) -> None:
        ended = {"terminated": {"exitCode": 0, "finishedAt": now()}}
        container = {"name": "c", "image": "pause", "state": ended}
        call("PATCH", path, {"status": {"phase": "Succeeded", "containerStatuses": [container]}})

    with suppress(ApiError, OSError, HTTPException):
        for event in plane.watch("/api/v1/pods"):
            meta, spec = event["object"]["metadata"], event["object"]["spec"]
            path = f"{PODS}/{meta['name']}"
            if "nodeName" not in spec:
                continue
            if "deletionTimestamp" in meta and once(meta, "remove"):
                options = {"gracePeriodSeconds": 0, "preconditions": {"uid": meta["uid"]}}
                threading.Timer(SHUTDOWN_SECONDS, call, ["DELETE", path, options]).start()
            elif once(meta, "start"):
                running = {"phase": "Running", "startTime": now()}
                call("PATCH", f"{path}/status", {"status": running})
                if spec["restartPolicy"] == "Never":
                    threading.Timer(JOB_SECONDS, finish, [f"{path}/status"]).start()
