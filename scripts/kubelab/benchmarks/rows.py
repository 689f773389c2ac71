"""A row of the benchmark's table, and its figures with their targets."""

from __future__ import annotations

from dataclasses import dataclass

from kubelab.benchmarks.timing import Timing

GROWTH = 10
MOST_GROWTH = 12


@dataclass(frozen=True)
class Figure:
    value: float
    unit: str
    least: float | None = None
    most: float | None = None

    @property
    def is_met(self) -> bool:
        return (self.least is None or self.value >= self.least) and (
            self.most is None or self.value <= self.most
        )


@dataclass(frozen=True)
class Row:
    label: str
    timing: Timing
    figures: list[Figure]
    floor_seconds: float | None = None


def growth_figures(timing: Timing, tenth: Timing) -> list[Figure]:
    return [
        Figure(timing.seconds / tenth.seconds, "× the time of a tenth", most=MOST_GROWTH),
        Figure(timing.peak_mb / tenth.peak_mb, "× its memory", most=MOST_GROWTH),
    ]
