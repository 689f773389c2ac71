"""Record one workload on a real control plane in two ways at once, in about a minute.

OUT/watch/KIND.jsonl has `kubectl get KIND --watch --output-watch-events`, with a time added to
each event. OUT/audit has `cluster.json`, a dump from the start, and `audit.log` from then on.
Records lose their managedFields, and are otherwise as written.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import IO

from kubelab.api import Json
from kubelab.control_plane import ControlPlane
from kubelab.recordings import workload

KINDS = ["nodes", "pods", "priorityclasses", "replicasets"]
SETTLE_SECONDS = 5.0
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "omitManagedFields": True,
    "rules": [
        {
            "level": "RequestResponse",
            "verbs": ["create", "update", "patch", "delete", "deletecollection"],
            "resources": [
                {"group": "", "resources": ["pods", "pods/*", "nodes", "nodes/status"]},
                {"group": "apps", "resources": ["replicasets"]},
                {"group": "scheduling.k8s.io"},
            ],
        }
    ],
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT", help="the folder to write")


def compact(record: Json) -> str:
    return json.dumps(record, separators=(",", ":")) + "\n"


def kubectl_get(plane: ControlPlane, *words: str) -> list[str]:
    program = str(plane.programs["kubectl"])
    places = [f"--kubeconfig={plane.kubeconfig}", f"--cache-dir={plane.dir}/cache"]
    return [program, *places, "get", *words, "--all-namespaces", "--output=json"]


def stamp_events(events: IO[str], path: Path) -> None:
    with path.open("w") as out:
        for line in events:
            event: Json = {"time": time.time(), **json.loads(line)}
            event["object"]["metadata"].pop("managedFields", None)
            out.write(compact(event))


def start_watch(plane: ControlPlane, kind: str, folder: Path, stack: ExitStack) -> None:
    command = kubectl_get(plane, kind, "--watch", "--output-watch-events")
    process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    copier = threading.Thread(target=stamp_events, args=(process.stdout, folder / f"{kind}.jsonl"))
    copier.start()
    stack.callback(copier.join)
    stack.callback(process.terminate)


def start_cluster(plane: ControlPlane) -> None:
    plane.start_controllers("deployment,replicaset,job")
    plane.start_scheduler()
    threading.Thread(target=workload.act_as_kubelet, args=(plane,), daemon=True).start()
    workload.set_up(plane)
    time.sleep(SETTLE_SECONDS)


def copy_audit_log(log: Path, since: float, path: Path) -> None:
    with log.open() as lines, path.open("w") as out:
        for event in map(json.loads, lines):
            if datetime.fromisoformat(event["requestReceivedTimestamp"]).timestamp() >= since:
                out.write(compact(event))


def run(args: argparse.Namespace) -> int:
    watch, audit = args.out / "watch", args.out / "audit"
    for folder in watch, audit:
        folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        policy, log = scratch / "policy.json", scratch / "audit.log"
        policy.write_text(json.dumps(AUDIT_POLICY))
        flags = [f"--audit-policy-file={policy}", f"--audit-log-path={log}"]
        plane = stack.enter_context(ControlPlane(api_flags=flags))
        start_cluster(plane)
        since = time.time()
        dump = subprocess.check_output(kubectl_get(plane, ",".join(KINDS)))
        (audit / "cluster.json").write_text(compact(json.loads(dump)))
        for kind in KINDS:
            start_watch(plane, kind, watch, stack)
        time.sleep(SETTLE_SECONDS)
        workload.play(plane)
        copy_audit_log(log, since, audit / "audit.log")
    print(f"compare `schedsim replay {watch}` with `schedsim replay {audit}`")
    return 0
