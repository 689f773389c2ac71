"""schedsim's targets for speed and memory, and how each is measured."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from kubelab.benchmarks import generated
from kubelab.benchmarks.consolidation import consolidation
from kubelab.benchmarks.growth import growth
from kubelab.benchmarks.questions import questions
from kubelab.benchmarks.queues import kueue
from kubelab.benchmarks.rows import GROWTH, MOST_GROWTH, Figure, Row, growth_figures
from kubelab.benchmarks.timing import Bench, Timing, time_process
from kubelab.benchmarks.workloads import ZONE
from kubelab.errors import LabError

#: The workloads that the real control plane runs too.
SHARED = ("basic", "mixed", "spread", "anti-affinity", "preemption")
LEAST_SPEEDUP = {name: 800 if name == "preemption" else 400 for name in SHARED}
EXPERIMENT_SEEDS = 8
HUNT_CASES = 200_000
#: The nodes and pods of the largest cluster that Kubernetes supports.
LARGEST_CLUSTER = (5000, 150_000)


def speedup(real_seconds: float, seconds: float, least: float) -> Figure:
    return Figure(real_seconds / seconds, f"× as fast as the real {real_seconds:.3g} s", least)


def against_real(name: str, bench: Bench) -> Iterator[Row]:
    path = bench.workload(name)
    timing = bench.timings[path] = bench.time("run", path)
    floor = bench.floor_seconds(path)
    real = bench.real(name)
    figures = [speedup(real["wall_s"], timing.seconds, LEAST_SPEEDUP[name])] if real else []
    yield Row(name, timing, figures, floor)


def grown(name: str, bench: Bench) -> Iterator[Row]:
    small_path, large_path = bench.workload(name), bench.workload(name, GROWTH)
    small = bench.timings.get(small_path) or bench.time("run", small_path)
    large = bench.time("run", large_path)
    floor = bench.floor_seconds(large_path)
    slowdown, unit = large.seconds / small.seconds, "× the time"
    if name == "preemption":  # its nodes grow too, and with them the candidates of each attempt
        candidates = "SELECT avg(nodes_dry_run) FROM attempts"
        slowdown /= bench.number(candidates)
        bench.time("run", small_path)
        slowdown *= bench.number(candidates)
        unit += " for as many candidates a pod"
    figures = [
        Figure(slowdown, unit, most=MOST_GROWTH),
        Figure(large.peak_mb / small.peak_mb, "× the memory", most=MOST_GROWTH),
    ]
    yield Row(f"{name}, {GROWTH}× the pods", large, figures, floor)


def microseconds_a_pod(bench: Bench, timing: Timing) -> Figure:
    return Figure(1e6 * timing.seconds / bench.total("pods"), " µs a pod")


def million(bench: Bench) -> Iterator[Row]:
    timing = bench.time("run", bench.write("million", generated.million(bench.scale)))
    floor = bench.floor_seconds()
    figures = [
        Figure(timing.seconds / floor, "× the floor", most=4),
        Figure(timing.peak_mb, " MB", most=500),
    ]
    yield Row(f"{bench.total('pods'):,.0f} pods on 5,000 nodes", timing, figures, floor)


def varied(bench: Bench) -> Iterator[Row]:
    timing = bench.time("run", bench.write("varied", generated.varied(bench.scale)))
    label = f"{bench.total('pods'):,.0f} unlike pods with 5,000 selectors"
    yield Row(label, timing, [microseconds_a_pod(bench, timing)], bench.floor_seconds())


def stuck(bench: Bench) -> Iterator[Row]:
    path = bench.write("stuck", generated.stuck(bench.scale))
    timing = bench.time("run", path, "--requeue", "unconditional")
    each = timing.seconds / bench.total("failed_attempts")
    figures = [Figure(1e6 * each, " µs a failed attempt")]
    if real := bench.real("stuck", "unconditional"):
        busy_seconds = min(real["wall_s"], real["scheduler_cpu_s"])
        figures.append(speedup(busy_seconds / real["attempts"]["unschedulable"], each, least=1000))
    yield Row(f"{50_000 * bench.scale:,.0f} stuck pods under churn", timing, figures)


def trace(bench: Bench) -> Iterator[Row]:
    if not bench.trace:
        raise LabError("the benchmark `trace` needs --trace")
    for policy in ("unconditional", "events", "hints"):
        timing = bench.time("replay", bench.trace, "--requeue", policy)
        span = bench.number("SELECT sim_ns / 1e9 FROM runs")
        ratio = Figure(span / timing.seconds, f"× as fast as its {span / 60:.0f} min", least=1000)
        yield Row(f"{bench.trace.name}, {policy}", timing, [ratio], bench.floor_seconds())


def month(bench: Bench) -> Iterator[Row]:
    tenth = bench.time("run", bench.write("month", generated.month(bench.scale / GROWTH)))
    timing = bench.time("run", bench.write("month", generated.month(bench.scale)))
    samples = timing.resident_mb or [timing.peak_mb]
    early_mb = samples[len(samples) // 4]
    figures = [
        microseconds_a_pod(bench, timing),
        Figure(timing.seconds / tenth.seconds, "× the time of a tenth", most=MOST_GROWTH),
        Figure(timing.peak_mb, " MB", most=2000),
        Figure(timing.peak_mb / early_mb, "× the memory of a quarter of the way in", most=1.2),
    ]
    yield Row(f"{bench.total('pods'):,.0f} pods on 12,500 nodes", timing, figures)


def devices(bench: Bench) -> Iterator[Row]:
    timing = bench.time("run", bench.workload("devices"))
    real = bench.real("devices")
    figures = [speedup(real["wall_s"], timing.seconds, least=200)] if real else []
    yield Row("5,000 pods with claims on 500 nodes", timing, figures, bench.floor_seconds())
    tenth = bench.time("run", bench.write("claims", generated.claim_churn(bench.scale / GROWTH)))
    timing = bench.time("run", bench.write("claims", generated.claim_churn(bench.scale)))
    figures = [
        microseconds_a_pod(bench, timing),
        Figure(timing.peak_mb / tenth.peak_mb, "× the memory of a tenth", most=1.5),
    ]
    yield Row(f"{bench.total('pods'):,.0f} pods whose claims come and go", timing, figures)


def audit(bench: Bench) -> Iterator[Row]:
    for name, scenario in (
        ("a full cluster", generated.busy(bench.scale)),
        ("stuck pods", generated.stuck(bench.scale / GROWTH, until="15m")),
    ):
        path = bench.write("audited", scenario)
        plain, audited = bench.time("run", path), bench.time("run", path, "--audit")
        ratio = Figure(audited.seconds / plain.seconds, "× the plain run", most=2)
        yield Row(f"`--audit` of {name}", audited, [ratio])


def experiment(bench: Bench) -> Iterator[Row]:
    plan = {
        "apiVersion": "schedsim/v1",
        "kind": "Experiment",
        "scenario": str(bench.workload("mixed")),
        "seeds": EXPERIMENT_SEEDS,
        "baseline": "events",
        "variants": {"events": {"scheduler.requeue": "events"}, "hints": {}},
    }
    path = bench.write("experiment", plan)
    one, two = (bench.time("experiment", path, "--jobs", jobs) for jobs in (1, 2))
    ratio = Figure(one.seconds / two.seconds, "× as fast as on one", least=1.7)
    yield Row(f"{2 * EXPERIMENT_SEEDS} runs of mixed on two cores", two, [ratio])


def hunt(bench: Bench) -> Iterator[Row]:
    cases = max(round(HUNT_CASES * bench.scale), 1)
    flags = ("--cases", str(cases), "--jobs", "1", "--out", str(bench.folder / "findings"))
    timing = time_process([str(bench.build / "schedsim"), "hunt", *flags])
    rate = Figure(cases / timing.cpu_seconds, " cases a second", least=5000)
    yield Row(f"a hunt of {cases:,} cases on one core, shrinking included", timing, [rate])


def scaled_dump(bench: Bench, share: float = 1, suffix: str = ".json") -> Path:
    nodes, pods = (max(round(count * bench.scale * share), 1) for count in LARGEST_CLUSTER)
    return bench.dump(nodes, pods, suffix)


def dump(bench: Bench) -> Iterator[Row]:
    path = scaled_dump(bench)
    tenth = bench.time("replay", scaled_dump(bench, 1 / GROWTH))
    timing = bench.time("replay", path)
    load = "import json, os, sys; kept = json.load(open(sys.argv[1])); os._exit(0)"
    python = time_process([sys.executable, "-c", load, str(path)])
    figures = [
        Figure(python.seconds / timing.seconds, "× as fast as Python's `json.load`", least=5),
        Figure(timing.peak_mb, " MB", most=600),
        *growth_figures(timing, tenth),
    ]
    yield Row(f"a dump of {path.stat().st_size / 1e6:,.0f} MB of JSON", timing, figures)
    anew = bench.time("replay", path, "--set", "trace.keepPlacements=false")
    ratio = Figure(anew.seconds / timing.seconds, "× that replay", most=3)
    yield Row("the same, with every pod placed anew", anew, [ratio])
    failure = {"at": "1m", "failNode": {"selector": {"matchLabels": {ZONE: "zone-0"}}}}
    lost = bench.time("run", bench.write("zone", {"objects": [str(path)], "events": [failure]}))
    ratio = Figure(lost.seconds / timing.seconds, "× that replay", most=3)
    yield Row("the same, with a zone lost", lost, [ratio])


def dump_yaml(bench: Bench) -> Iterator[Row]:
    path = scaled_dump(bench, suffix=".yaml")
    timing, scan = bench.time("replay", path), bench.scan_seconds(path)
    ratio = Figure(timing.seconds / scan, "× a bare scan", most=1.5)
    yield Row(f"a dump of {path.stat().st_size / 1e6:,.0f} MB of YAML", timing, [ratio], scan)


BENCHMARKS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    **{name: partial(against_real, name) for name in SHARED},
    **{f"{name}-x{GROWTH}": partial(grown, name) for name in SHARED},
    "dump": dump,
    "dump-yaml": dump_yaml,
    "growth": growth,
    "hunt": hunt,
    "questions": questions,
    "devices": devices,
    "kueue": kueue,
    "consolidation": consolidation,
    **{each.__name__: each for each in (million, varied, stuck, trace, audit, experiment, month)},
}
