"""A case on disk: NAME.yaml, a Scenario, beside NAME.expected.json, what Kubernetes did with it."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from kubelab.api import Json
from kubelab.binaries import RELEASES
from kubelab.errors import LabError
from kubelab.suites import scenarios_in

SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86400}
DURATION_PART = re.compile(rf"([\d.]+)({'|'.join(SECONDS)})")
#: A comment line that limits a case to some policies.
POLICIES_COMMENT = "# Recorded for: "


def seconds(duration: str | float) -> float:
    """Parse `1m30s` or a bare number of seconds."""
    if isinstance(duration, str) and duration and not DURATION_PART.sub("", duration):
        return sum(
            float(amount) * SECONDS[unit] for amount, unit in DURATION_PART.findall(duration)
        )
    return float(duration)


def window_of(starts: Sequence[float], time: float) -> int:
    """The index of the window that holds a time; each window runs up to the start of the next."""
    return max(bisect.bisect_right(starts, time) - 1, 0)


class TextualTimeLoader(yaml.SafeLoader):
    """Leaves timestamps as text, as the API server wants them."""

    yaml_constructors = {
        **yaml.SafeLoader.yaml_constructors,
        "tag:yaml.org,2002:timestamp": yaml.SafeLoader.construct_yaml_str,
    }


@dataclass(frozen=True)
class Case:
    path: Path
    policies: list[str]
    config: Json
    objects: list[Json]
    events: list[Json]  # in time order
    until: float
    includes: Sequence[str] = ()  # the files that it names, relative to its folder
    feature_gates: Json = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path) -> Case:
        text = path.read_text()
        scenario = yaml.load(text, TextualTimeLoader)
        if "until" not in scenario:
            raise ValueError("a recording needs `until`")
        limit = re.search(rf"^{POLICIES_COMMENT}(.+)$", text, re.MULTILINE)
        config = scenario.get("scheduler", {}).get("config", {})
        until = seconds(scenario["until"])
        events = sorted(scenario.get("events", []), key=lambda event: seconds(event["at"]))
        includes: list[str] = []
        return cls(
            path,
            limit[1].split(", ") if limit else list(RELEASES),
            next(manifests([config], path.parent, includes)),
            list(manifests(scenario.get("objects", []), path.parent, includes)),
            [event for event in events if seconds(event["at"]) < until],
            until,
            includes,
            scenario.get("scheduler", {}).get("featureGates", {}),
        )

    @property
    def expected_path(self) -> Path:
        return self.path.with_suffix(".expected.json")

    @property
    def windows(self) -> list[float]:
        """Window start times: one at 0 and one at every event."""
        return sorted({0.0, *(seconds(event["at"]) for event in self.events)})


def manifests(entries: Iterable[Any], folder: Path, includes: list[str]) -> Iterator[Json]:
    """Flatten inline manifests, Lists and paths to files of them; the paths go to `includes`."""
    for entry in entries:
        if isinstance(entry, str):
            includes.append(entry)
            documents = yaml.load_all((folder / entry).read_text(), TextualTimeLoader)
            yield from manifests(filter(None, documents), folder, includes)
        elif entry.get("kind", "").endswith("List"):
            yield from manifests(entry["items"], folder, includes)
        else:
            yield entry


def find_cases(paths: Iterable[Path]) -> list[Case]:
    """The scenario files named, and those in the folders named."""
    cases = []
    for path in paths:
        for file in scenarios_in([path]) if path.is_dir() else [path]:
            try:
                cases.append(Case.load(file))
            except (yaml.YAMLError, ValueError) as error:
                raise LabError(f"{file}: {error}") from None
            except (KeyError, TypeError, AttributeError) as error:
                raise LabError(f"{file}: not a Scenario: {error!r}") from None
    return cases
