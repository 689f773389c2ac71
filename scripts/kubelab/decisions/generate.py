"""Seeded random scenarios that each put one decision to the scheduler."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from random import Random

from kubelab.api import Json
from kubelab.decisions.case import Case
from kubelab.decisions.devices import devices_case
from kubelab.decisions.late_binding import late_binding_case
from kubelab.decisions.nominations import nominations_case
from kubelab.decisions.placement import placement_case
from kubelab.decisions.preemption import preemption_case
from kubelab.decisions.requests import requests_case
from kubelab.decisions.sampling import sampling_case
from kubelab.decisions.selectors import selectors_case
from kubelab.decisions.volumes import volumes_case
from kubelab.flow_yaml import one_line

GENERATORS: dict[str, Callable[[Random, int], Case]] = {
    "placement": placement_case,
    "preemption": preemption_case,
    "volumes": volumes_case,
    "late-binding": late_binding_case,
    "nominations": nominations_case,
    "selectors": selectors_case,
    "requests": requests_case,
    "sampling": sampling_case,
    "devices": devices_case,
}


def scenarios(suite: str, seed: int) -> Iterator[Json]:
    """An endless, repeatable series."""
    for serial in itertools.count():
        yield GENERATORS[suite](Random(f"{suite}/{seed}/{serial}"), serial).scenario()


def to_yaml(scenario: Json) -> str:
    """One line per object or event."""
    lines = []
    for key, value in scenario.items():
        lines += (
            [f"{key}:", *(f"  - {one_line(item)}" for item in value)]
            if isinstance(value, list) and value
            else [f"{key}: {one_line(value)}"]
        )
    return "\n".join(lines) + "\n"
