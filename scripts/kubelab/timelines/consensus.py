"""Reduces several takes of a case to what any faithful simulator must reproduce."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from kubelab.api import Json
from kubelab.timelines.case import Case
from kubelab.timelines.playback import Attempt, Take

#: An attempt this near the end of its window could fall into the next under other latencies.
MARGIN_SECONDS = 0.5

T = TypeVar("T")


class Unstable(Exception):
    """The outcome rests on a race or a random choice, so it cannot be expected of anyone."""


def agreed(what: str, values: Iterable[T]) -> T:
    first, *others = values
    if any(other != first for other in others):
        raise Unstable(f"takes disagree on {what}: {[first, *others]}")
    return first


def consensus(case: Case, takes: list[Take]) -> Json:
    """The expectation under one policy."""
    pods = {pod: pod_consensus(case, pod, takes) for pod in takes[0].pods}
    if takes[0].drains:  # their calls come in no particular order
        return {"pods": pods, "drains": agreed("drains", (take.drains for take in takes))}
    return {"pods": pods, "evictions": agreed("evictions", (take.evictions for take in takes))}


def pod_consensus(case: Case, pod: str, takes: list[Take]) -> Json:
    lengths = [end - start for start, end in zip(case.windows, [*case.windows[1:], case.until])]
    histories = [[attempt for attempt in take.attempts if attempt.pod == pod] for take in takes]
    counts = [
        [sum(attempt.window == window for attempt in history) for window in range(len(lengths))]
        for history in histories
    ]
    attempted = [all(column) if all(column) == any(column) else None for column in zip(*counts)]
    for history in histories:
        for index, attempt in enumerate(history):
            if attempt.delay < lengths[attempt.window] - MARGIN_SECONDS:
                continue
            if attempt.node:
                raise Unstable(f"{pod} was bound at the edge of window {attempt.window}")
            if index == 0 or history[index - 1].window != attempt.window:
                attempted[attempt.window] = None
            if attempt.window + 1 < len(attempted) and not attempted[attempt.window + 1]:
                attempted[attempt.window + 1] = None
    return {
        "attempted": attempted,
        "bound": agreed(f"the binding of {pod}", map(binding, histories)),
        "counts": counts,
    }


def binding(history: list[Attempt]) -> Json | None:
    for attempt in history:
        if attempt.feasible_nodes > 1:
            raise Unstable(f"{attempt.pod} had {attempt.feasible_nodes} nodes to choose from")
        if attempt.node:
            return {"window": attempt.bound_window, "node": attempt.node}
    return None
