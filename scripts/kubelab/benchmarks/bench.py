"""Measure schedsim against its targets for speed and memory, and print a Markdown table.

Times are of the whole process, with a new database file, and the median of a few runs. The floor
is what scanning the input and inserting the rows take alone. Run it on an otherwise idle machine.
The exit status is 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from kubelab.benchmarks.rows import Figure, Row
from kubelab.benchmarks.targets import BENCHMARKS
from kubelab.benchmarks.timing import KUBELAB, Bench, output_of
from kubelab.errors import LabError

COLUMNS = ("workload", "time", "CPU time", "floor", "peak memory", "result (target)", "met")


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{rounded(seconds)} s" if seconds >= 1 else f"{rounded(1000 * seconds)} ms"


def described(figure: Figure) -> str:
    bounds = (("≥", figure.least), ("≤", figure.most))
    target = "".join(f" ({sign} {rounded(bound)})" for sign, bound in bounds if bound)
    return f"{rounded(figure.value)}{figure.unit}{target}"


def print_cells(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_row(row: Row) -> bool:
    """Returns whether the row meets its targets."""
    met = all(figure.is_met for figure in row.figures)
    has_target = any(figure.least or figure.most for figure in row.figures)
    print_cells(
        row.label,
        *map(duration, (row.timing.seconds, row.timing.cpu_seconds, row.floor_seconds)),
        f"{row.timing.peak_mb:,.0f} MB",
        "; ".join(map(described, row.figures)),
        ("yes" if met else "**no**") if has_target else "",
    )
    return met


def chosen(args: argparse.Namespace) -> list[str]:
    for name in args.names:
        if name not in BENCHMARKS:
            raise LabError(f"no benchmark is named {name}; choose from {', '.join(BENCHMARKS)}")
    left_out = {"month"} if args.trace else {"month", "trace"}
    return args.names or [name for name in BENCHMARKS if name not in left_out]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"of {', '.join(BENCHMARKS)}; by default all but month, which takes minutes",
    )
    parser.add_argument(
        "--real",
        action="store_true",
        help="time the real control plane now, a minute or two for each workload, "
        "in place of reading baseline.jsonl",
    )
    parser.add_argument("--trace", type=Path, metavar="PATH", help="the trace to replay")
    parser.add_argument(
        "--scale",
        type=float,
        default=1,
        help="multiply the size of all but the five workloads and the questions by this",
    )
    parser.add_argument("--repeats", type=int, default=5, help="the most runs of each command")
    parser.add_argument(
        "--build",
        type=Path,
        default=KUBELAB.parent.parent / "build",
        metavar="DIR",
        help="a configured build folder, which is brought up to date",
    )


def run(args: argparse.Namespace) -> int:
    names = chosen(args)
    if args.scale <= 0 or args.repeats < 1:
        raise LabError("--scale and --repeats must be above 0")
    output_of("cmake", "--build", args.build, "--target", "schedsim", "bench_floor")
    print_cells(*COLUMNS)
    print_cells(*("---" for _ in COLUMNS))
    with tempfile.TemporaryDirectory(prefix="schedsim-bench-") as folder:
        bench = Bench(
            args.build.resolve(), Path(folder), args.scale, args.repeats, args.real, args.trace
        )
        met = [print_row(row) for name in names for row in BENCHMARKS[name](bench)]
    return 0 if all(met) else 1
