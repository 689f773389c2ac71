"""A case as it is designed, and its text as a Scenario."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from kubelab.api import Json
from kubelab.flow_yaml import one_line
from kubelab.timelines.case import POLICIES_COMMENT

#: With this backoff, and a backoff queue flushed every second, a retry lands within 2 s of its
#: cause.
SHORT_BACKOFF = {"podInitialBackoffSeconds": 1, "podMaxBackoffSeconds": 1}


@dataclass(frozen=True)
class Story:
    name: str
    summary: str
    objects: list[Json]
    events: list[Json]  # one `step` after the other, unless they have an `at` in seconds
    policies: Sequence[str] = ()  # none: all
    step: float = 3
    config: Json = field(default_factory=SHORT_BACKOFF.copy)
    model: Json = field(default_factory=lambda: {"kubelet": False, "controllers": False})
    feature_gates: Json = field(default_factory=dict)

    def scenario(self) -> str:
        now, timed = 0.0, []
        for event in self.events:
            now = event.get("at", now + self.step)
            timed.append({"at": None, **event} | {"at": f"{now:g}s"})
        settings = {"featureGates": self.feature_gates, "config": self.config}
        scheduler = {key: value for key, value in settings.items() if value}
        return "\n".join(
            [
                *textwrap.wrap(self.summary, 110, initial_indent="# ", subsequent_indent="# "),
                *([POLICIES_COMMENT + ", ".join(self.policies)] if self.policies else []),
                "apiVersion: schedsim/v1",
                "kind: Scenario",
                f"name: {self.name}",
                f"until: {now + self.step:g}s",
                *([f"scheduler: {one_line(scheduler)}"] if scheduler else []),
                f"model: {one_line(self.model)}",
                "objects:",
                *(f"  - {one_line(obj)}" for obj in self.objects),
                "events:",
                *(f"  - {one_line(event)}" for event in timed),
                "",
            ]
        )
