"""A `drain` event, played by the real `kubectl drain` in the background."""

from __future__ import annotations

import re
import subprocess
import threading
import time
from collections import Counter

from kubelab.api import Json
from kubelab.control_plane import ControlPlane
from kubelab.timelines.case import seconds, window_of

SWITCHES = {
    "ignoreDaemonSets": "ignore-daemonsets",
    "deleteEmptyDirData": "delete-emptydir-data",
    "force": "force",
    "disableEviction": "disable-eviction",
}
REQUEST_VERBOSITY = 6
EVICTION = re.compile(r'/eviction(?:" status="| )(\d{3})')
LISTING = "fieldSelector=spec.nodeName"
#: How long kubectl may take to start and list the node's pods before it counts as late.
START_SECONDS = 1.2


def flags_of(event: Json) -> list[str]:
    known = {"at", "drain", "gracePeriod", "timeout", *SWITCHES}
    if event.keys() - known or "name" not in event["drain"]:
        raise ValueError(f"cannot play {event} with one call of kubectl drain")
    flags = [f"--{flag}" for key, flag in SWITCHES.items() if event.get(key)]
    if "gracePeriod" in event:
        flags.append(f"--grace-period={int(seconds(event['gracePeriod']))}")
    if "timeout" in event:
        flags.append(f"--timeout={seconds(event['timeout'])}s")
    return flags


class Drain:
    def __init__(self, plane: ControlPlane, event: Json) -> None:
        flags = flags_of(event)
        self.node: str = event["drain"]["name"]
        self.calls: Counter[str] = Counter()
        self.lag = 0.0
        self.began = self.ended = time.time()
        self.process = subprocess.Popen(
            [
                str(plane.programs["kubectl"]),
                f"--kubeconfig={plane.kubeconfig}",
                f"--cache-dir={plane.dir}/kubectl",
                f"--v={REQUEST_VERBOSITY}",
                "drain",
                self.node,
                *flags,
            ],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.reader = threading.Thread(target=self.read_log)
        self.reader.start()

    def read_log(self) -> None:
        with self.process:
            for line in self.process.stderr or []:
                if match := EVICTION.search(line):
                    self.calls[match[1]] += 1
                elif LISTING in line:
                    self.lag = time.time() - self.began - START_SECONDS
        self.ended = time.time()

    def stop(self) -> None:
        self.process.kill()
        self.reader.join()

    def course(self, starts: list[float]) -> Json:
        """How it went, once stopped, given the wall-clock start of each window."""
        calls = dict(sorted(self.calls.items()))
        if self.process.returncode < 0:
            return {"outcome": "open", "window": None, "calls": calls}
        outcome = "failed" if self.process.returncode else "drained"
        return {"outcome": outcome, "window": window_of(starts, self.ended), "calls": calls}
